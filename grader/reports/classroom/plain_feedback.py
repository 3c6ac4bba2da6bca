"""A student's feedback as plain text: for an e-mail, and as comments in their own source."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.classroom.gradebook.database import Graded
from grader.classroom.standings import PlacedComment
from grader.reports.classroom.source_listing import list_sources, source_lines
from grader.reports.classroom.student_page import Feedback, still_lost
from grader.reports.escaping import printable
from grader.reports.submission.feedback import first_thing
from grader.reports.submission.overview import overview
from grader.reports.submission.text_report import Writer
from grader.results import for_student
from grader.text import counted, points

_SLASHED = (".c", ".h", ".cc", ".cpp", ".cs", ".java", ".js", ".ts", ".go", ".rs", ".kt", ".swift")


def feedback_text(feedback: Feedback, graded: Graded | None) -> str:
    on_lines = [_with_place(comment) for comment in feedback.line_comments]
    return _joined([*_paragraphs(feedback, graded), *on_lines])


def commented_source(feedback: Feedback, graded: Graded, name: str) -> str:
    """The file `name` below the feedback, with each remark under its line."""
    listings, _ = list_sources(
        Graded(for_student(graded.result), graded.sources), feedback.line_comments
    )
    listing = next(listing for listing in listings if listing.name == name)
    here = [comment for comments in listing.comments.values() for comment in comments]
    elsewhere = [_with_place(comment) for comment in feedback.line_comments if comment not in here]
    mark = "//" if PurePosixPath(listing.graded_as).suffix in _SLASHED else "#"
    head = _joined([*_paragraphs(feedback, graded), *elsewhere, "Your program follows."])
    lines = [f"{mark} {line}".rstrip() for line in source_lines(head)] + [""]
    for number, line in enumerate(source_lines(listing.text), 1):
        lines.append(line)
        said = [*listing.remarks.get(number, ()), *map(_said, listing.comments.get(number, ()))]
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        lines += [
            f"{indent}{mark} ^^^ {part}" for text in said for part in printable(text).split("\n")
        ]
    return "\n".join(lines) + "\n"


def _joined(paragraphs: list[str]) -> str:
    return printable("\n\n".join(filter(None, paragraphs))) + "\n"


def _paragraphs(feedback: Feedback, graded: Graded | None) -> Iterator[str]:
    score = "no grade yet"
    if feedback.score is not None:
        score = f"{points(feedback.score)} / {points(feedback.max_score)}"
    yield f"{feedback.title}, {feedback.name}: {score}{' so far' * bool(feedback.pending)}"
    yield feedback.reason and f"Your instructor set this score: {feedback.reason}"
    yield feedback.provisional
    if feedback.deduction:
        yield f"{counted(feedback.days_late or 0, 'day')} late: {points(feedback.deduction)} off."
    if feedback.adjustment:
        yield f"The comments on your lines come to {feedback.adjustment:+g}."
    yield from feedback.comments
    if not (graded and graded.result.graded_files):
        yield "\n".join(feedback.notes)
        return
    result = still_lost(feedback, graded.result)
    view = overview(result)
    yield first_thing(result)
    yield from ("\n".join(Writer(colour=False).problem(problem)) for problem in view.others)
    told = view.notes if view.strayed else ()
    yield "\n".join(note for note in feedback.notes if note not in told)
    yield view.tally
    for rule in (*graded.result.rules, *graded.result.manual):
        if rule.id in feedback.pending:
            yield f"{rule.title}: not yet marked, out of {points(rule.points)}"
        elif rule.id in feedback.given_back:
            yield f"{rule.title}: given back. {feedback.given_back[rule.id]}"
        elif rule.id in feedback.earned and rule.status == "pending":
            yield f"{rule.title}: {points(feedback.earned[rule.id])} / {points(rule.points)}"


def _said(comment: PlacedComment) -> str:
    return comment.text + (f" ({comment.points:+g})" if comment.points else "")


def _with_place(comment: PlacedComment) -> str:
    place = "in an earlier version" if comment.earlier else f"line {comment.line}"
    return f"{comment.file}, {place}: {comment.code}\n  {_said(comment)}"
