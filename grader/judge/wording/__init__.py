"""Tells a program's words from its values, and learns its words from all its runs."""
