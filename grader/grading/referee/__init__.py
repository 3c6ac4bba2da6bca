"""Grades a program that plays a game against a spec's referee. See docs/referees.md."""

from grader.grading.referee.marking import judge
from grader.grading.referee.match import check_examples

__all__ = ["check_examples", "judge"]
