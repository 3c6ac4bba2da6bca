"""Turns a download into one hand-in for each student. Nothing is unpacked to disk by name."""
