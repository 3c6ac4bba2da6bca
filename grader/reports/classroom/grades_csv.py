"""grades.csv, with a row for each student and a column for each rule; and similar.csv."""

import csv
import io
from collections.abc import Mapping

from grader.classroom.copy_decisions import weighed_pairs
from grader.classroom.graded_class import GradedClass
from grader.intake.dates import show_time
from grader.reports.spreadsheet import text_cell
from grader.text import points

_BEFORE_RULES = ("student", "score", "max_score", "status", "pending", "name", "id", "automatic")
_AFTER_RULES = (
    *("handed_in", "days_late", "late_deduction", "attention", "notes", "feedback"),
    *("comment_points", "group"),
)


def render_grades(graded: GradedClass, pages: Mapping[str, str]) -> str:
    """`pages` gives the path of each student's page, by key."""
    rules = [line.id for line in graded.rubric]
    taken = {*_BEFORE_RULES, *_AFTER_RULES}
    text = io.StringIO()
    writer = csv.writer(text)
    headings = (f"rule: {rule}" if rule in taken else text_cell(rule) for rule in rules)
    writer.writerow((*_BEFORE_RULES, *headings, *_AFTER_RULES))
    for standing in graded.standings:
        student, lateness = standing.student, standing.lateness
        reason = [f"Override: {standing.entries.reason}"] * (standing.status == "overridden")
        reason += [f"Given back, {rule}: {why}" for rule, why in standing.given_back.items()]
        writer.writerow(
            (
                text_cell(student.label),
                _number(standing.score),
                _number(standing.max_score),
                standing.status,
                text_cell(" ".join(standing.pending)),
                text_cell(student.name),
                text_cell(student.id),
                _number(standing.automatic),
                *(_number(standing.earned.get(rule)) for rule in rules),
                show_time(lateness.handed_in) if lateness.handed_in else "",
                "unknown" if lateness.days is None else lateness.days or "",
                _number(standing.deduction or None),
                text_cell(" ".join(standing.attention)),
                text_cell(" ".join((*reason, *standing.notes, *student.guesses))),
                text_cell(pages[student.key]),
                _number(standing.adjustment or None),
                text_cell(student.group),
            )
        )
    return text.getvalue()


def render_similar(graded: GradedClass) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(("student_a", "student_b", "share", "decision", "note"))
    for pair in weighed_pairs(graded):
        labels = (text_cell(standing.student.label) for standing in (pair.first, pair.second))
        share = "" if pair.share is None else f"{pair.share:.2f}"
        writer.writerow((*labels, share, text_cell(pair.decision), text_cell(pair.note)))
    return text.getvalue()


def _number(value: float | None) -> str:
    return "" if value is None else points(value)
