"""Turns YAML into frozen, typed data, with errors at file and line."""
