"""Follows a spec: output in, replies and observations out. No I/O and no clock."""
