"""Keeps free text from being run as a formula by a spreadsheet."""

from grader.intake.tables import guard_formulas
from grader.reports.escaping import one_line


def text_cell(text: str) -> str:
    """For names and messages only: the prefix would break numbers and identifiers."""
    return guard_formulas(one_line(text))
