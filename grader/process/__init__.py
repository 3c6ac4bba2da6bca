"""Runs a program, confined and within limits. Knows nothing of specs."""
