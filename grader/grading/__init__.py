"""Grades one submission: plans scenarios, plays them, reads the source, and scores."""
