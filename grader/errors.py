"""Failures that are not the student's. They end a command with status 2 and cost no points."""


class GraderError(Exception):
    """Grading could not go ahead. The message is a whole sentence that names the cause."""


class SpecError(GraderError):
    """The spec is at fault. The message starts with the file and line."""
