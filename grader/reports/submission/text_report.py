"""A grade as text for a beginner: the one thing to fix first, then the rest in brief."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TextIO

from grader.grading.replay import Replay
from grader.reports.escaping import one_line, printable
from grader.reports.submission.difference import Span, compare, legend
from grader.reports.submission.overview import (
    STRAYED,
    Overview,
    ThingToFix,
    caption,
    gist,
    last_turns,
    openings,
    other_source,
    overview,
    place_of,
)
from grader.results import Evidence, Fault, Result, RuleResult, ScreenLine, Strayed
from grader.text import counted, points

MOST_LINES = 40
_WIDTH = 80
_MAX_FILE_LINES = 6
_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "typed": "1;36"}
_STATUS = {
    "passed": ("ok", "green"),
    "failed": ("LOST", "red"),
    "unseen": ("not tested", "yellow"),
    "pending": ("manual", "dim"),
}


class Room(NamedTuple):
    """How many lines the parts of the short report may take."""

    transcript: int
    # Of a message, and of each side of a comparison.
    text: int
    each_other: int
    others: int


# Tried in turn, until the report fits.
_ROOMS = (
    Room(12, 8, 3, 12),
    Room(12, 8, 2, 12),
    Room(8, 6, 2, 12),
    Room(8, 6, 1, 12),
    Room(6, 4, 1, 6),
    Room(4, 3, 1, 3),
    Room(2, 2, 1, 0),
)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def render_result(result: Result, *, colour: bool, everything: bool = False) -> str:
    writer = Writer(colour)
    return "\n".join(writer.everything(result) if everything else writer.short(result)) + "\n"


class Writer:
    """Yields lines. All text that a student wrote or a program printed is made printable here."""

    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self._colour and text else text

    def short(self, result: Result) -> list[str]:
        view = overview(result)
        more = "Add --all to see every rule and fault." * bool(view.tally and result.lost())
        closing = _paragraph([*_wrap(view.tally), *_wrap(more)])
        for room in _ROOMS:
            lines = [self._score(result), *self.lead(view, room), *self._others(view, room)]
            lines += self._notes(view)
            if len(lines) + len(closing) <= MOST_LINES:
                break
        else:
            lines[MOST_LINES - len(closing) - 1 :] = ["..."]
        return lines + closing

    def everything(self, result: Result) -> Iterator[str]:
        view = overview(result)
        yield self._score(result)
        yield from self.lead(view, None)
        for problem in view.others:
            yield from ("", *self._heading("Then", problem), *self._problem(problem, None))
        yield from (*self._notes(view), "")
        # What was not judged was not found wanting, so it is not listed as if it had been.
        rules = [rule for rule in result.rules if result.followed or rule.status != "unseen"]
        width = max((len(rule.id) for rule in (*rules, *result.manual)), default=0)
        for rule in (*rules, *result.manual):
            label, style = ("let off", "green") if rule.excused_by else _STATUS[rule.status]
            earned = "-" if rule.status == "pending" else points(rule.earned)
            share = f"{earned}/{points(rule.points)}"
            row = f"{share:>7}  {rule.id:<{width}}  {one_line(rule.title)}"
            yield f"  {self.paint(f'{label:<10}', style)}{row}"
        yield from _paragraph(_wrap(view.tally))
        yield self.paint(f"{counted(result.runs, 'run')}, seed {result.seed}", "dim")

    def lead(self, view: Overview, room: Room | None = _ROOMS[0]) -> Iterator[str]:
        """The one thing to fix first, after a blank line. With no `room`, nothing is left out."""
        if view.first:
            label = "Your next step" if view.first.fault.stage == "unwritten" else "Fix this first"
            yield from ("", *self._heading(label, view.first), *self._problem(view.first, room))
        elif view.strayed:
            yield ""
            yield self.paint(f"Fix this first: {STRAYED}", "red")
            yield from _paragraph(line for note in view.notes for line in _wrap(note))
            yield from self._strayed(view.strayed, room)

    def problem(self, problem: ThingToFix) -> Iterator[str]:
        """One of those after the first, told as fully as the first is."""
        yield from (*self._heading("Then", problem), *self._problem(problem, _ROOMS[0]))

    def replay(self, replay: Replay) -> Iterator[str]:
        marked = [fault.line for fault in replay.faults]
        yield from self._start(replay.command, replay.files)
        yield from self._screen(replay.transcript, marked)
        for fault in replay.faults:
            yield from ("", *self.fault(fault, in_full=False))
        if not replay.faults:
            yield from ("", "This run lost no points.")

    def rule(self, rule: RuleResult) -> Iterator[str]:
        """All that is known of one lost rule."""
        for number, fault in enumerate(rule.faults):
            yield from ("", *self.fault(fault, in_full=number == 0))
        yield from self._evidence(rule.evidence, rule.faults)
        if rule.hint and any(fault.hint_applies for fault in rule.faults):
            yield from ("", *_wrap(f"Hint: {rule.hint}"))
        yield from (line for fault in rule.faults[:1] for line in _again(fault))

    def fault(
        self, fault: Fault, *, in_full: bool = True, room: Room | None = None
    ) -> Iterator[str]:
        message = _at_most(list(_wrap(fault.message)), room and room.text)
        yield from (self.paint(line, "bold") for line in message)
        if in_full and fault.transcript:
            shown = last_turns(fault, room.transcript) if room else range(len(fault.transcript))
            yield from ("", *self._start(fault.command, fault.files))
            if shown.start:
                yield self.paint("    ...", "dim")
            marked = [] if fault.line is None else [fault.line - shown.start]
            yield from self._screen(fault.transcript[shown.start : shown.stop], marked)
        elif in_full and fault.stage in ("crash", "runaway"):
            yield from _paragraph(self._start(fault.command, fault.files))
        yield from _paragraph(self._comparison(fault, room))
        yield from ("", "Where to look:") * bool(fault.causes)
        for cause in fault.causes:
            yield from _code(cause)
            yield from _shortened(cause.message, "    ", None)
        if source := other_source(fault):
            yield from ("", *_wrap(caption(fault)), *_code(source))

    def _score(self, result: Result) -> str:
        total = f"{points(result.score)}/{points(result.max_score)}"
        return self.paint(f"{one_line(result.title)}: {total}", "bold")

    def _heading(self, label: str, problem: ThingToFix) -> Iterator[str]:
        style = "bold" if problem.fault.stage == "unwritten" else "red"
        return (self.paint(line, style) for line in _wrap(f"{label}: {_title(problem)}"))

    def _problem(self, problem: ThingToFix, room: Room | None) -> Iterator[str]:
        yield from ("", *self.fault(problem.fault, room=room))
        evidence = problem.rule.evidence if problem.rule else ()
        yield from self._evidence(evidence[: 1 if room else None], problem.faults)
        yield from _paragraph(_wrap(problem.hint and f"Hint: {problem.hint}"))
        yield from _again(problem.fault)
        for fault in () if room else problem.faults[1:]:
            yield from ("", *self.fault(fault), *_again(fault))

    def _evidence(self, evidence: Iterable[Evidence], faults: Sequence[Fault]) -> Iterator[str]:
        for piece in evidence:
            if all(piece != fault.source for fault in faults):
                yield from ("", *_wrap(piece.message), *_code(piece))

    def _others(self, view: Overview, room: Room) -> Iterator[str]:
        # The first rule's other faults are news only if they are in other lines of the source.
        first = view.first.faults if view.first else ()
        by_place = {_place(fault): fault for fault in reversed(first)}
        items = [
            ("", other) for other in first[1:] if _place(other) and by_place[_place(other)] is other
        ]
        items += [(_title(problem, _WIDTH - 4), problem.fault) for problem in view.others]
        if items:
            yield from ("", self.paint("After that:", "bold"))
        for title, fault in items[: room.others]:
            told = _place(fault) + gist(fault)
            yield from _shortened(title or told, "  - ", 1 if title else room.each_other)
            if title and room.each_other > 1:
                lines = _shortened(told, "    ", room.each_other - 1)
                yield from (self.paint(line, "dim") for line in lines)
        if left := items[room.others :]:
            yield f"  - and {len(left)} more"

    def _notes(self, view: Overview) -> Iterable[str]:
        label = "Note: " if view.first or view.tally else ""
        notes = () if view.strayed else view.notes
        return _paragraph(line for note in notes for line in _wrap(label + one_line(note)))

    def _strayed(self, strayed: Strayed, room: Room | None) -> Iterator[str]:
        longest = max(len(strayed.transcript), len(strayed.example))
        for name, lines, more in openings(strayed, room.transcript if room else longest):
            yield from ("", self.paint(f"  {name}:", "bold"), *self._screen(lines, ()))
            if more:
                yield self.paint(f"    [{counted(more, 'more line')}]", "dim")

    def _start(self, command: str, files: dict[str, str]) -> Iterator[str]:
        by_content = {content: name for name, content in reversed(files.items())}
        for content, name in by_content.items():
            yield self.paint(f"    {one_line(name)} holds: {_summary(content)}", "dim")
        if command:
            yield f"    $ {one_line(command)}"

    def _screen(self, lines: Iterable[ScreenLine], marked: Sequence[int | None]) -> Iterator[str]:
        for number, line in enumerate(lines):
            gutter = self.paint("  > ", "red") if number in marked else "    "
            printed = one_line(line.printed.expandtabs())
            yield gutter + printed + self.paint(one_line(line.typed or ""), "typed")

    def _comparison(self, fault: Fault, room: Room | None) -> Iterator[str]:
        rows = compare(fault, room and room.text)
        for row in rows:
            style = "green" if row.is_expected else "red"
            text = "".join(self.paint(s.text, style) if s.differs else s.text for s in row.spans)
            yield f"  {row.label:<13}{f'({row.remark})' if row.remark else text}"
            if len(row.spans) > 1 and (carets := _carets(row.spans)):
                yield f"{'':15}{self.paint(carets, style)}"
        if signs := legend(rows):
            yield self.paint(f"  ({signs})", "dim")


def _title(problem: ThingToFix, width: int = 0) -> str:
    """If it is cut to a width, it keeps its cost."""
    cost = f" (-{points(problem.lost)})" * bool(problem.rule or problem.lost)
    heading = one_line(problem.heading)
    return (
        textwrap.shorten(heading, width - len(cost), placeholder=" ...") if width else heading
    ) + cost


def _place(fault: Fault) -> str:
    place = place_of(fault, if_sure=True)
    return f"{place.file}, line {place.line}: " if place else ""


def _again(fault: Fault) -> list[str]:
    return ["", f"See it again: {one_line(fault.replay)}"] if fault.replay else []


def _code(place: Evidence) -> Iterator[str]:
    if place.line:
        yield f"  {one_line(place.file)}, line {place.line}:  {one_line(place.code)}"


def _carets(spans: list[Span]) -> str:
    return "".join(("^" if span.differs else " ") * len(span.text) for span in spans).rstrip()


def _summary(content: str) -> str:
    if not (lines := content.splitlines()):
        return "nothing"
    more = f" and {len(lines) - _MAX_FILE_LINES} more" if lines[_MAX_FILE_LINES:] else ""
    ending = " (a newline at the end)" if content.endswith("\n") else " (no newline at the end)"
    return " / ".join(map(one_line, lines[:_MAX_FILE_LINES])) + more + ending


def _paragraph(lines: Iterable[str]) -> list[str]:
    """The lines after a blank one, unless there are none."""
    own = list(lines)
    return ["", *own] if own else []


def _at_most(lines: list[str], most: int | None) -> list[str]:
    if most is None or len(lines) <= most + 1:
        return lines
    return [*lines[:most], f"    [{counted(len(lines) - most, 'more line')}]"]


def _shortened(text: str, indent: str, most: int | None) -> list[str]:
    return textwrap.wrap(
        one_line(text),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent="    ",
        max_lines=most,
        placeholder=" ...",
    )


def _wrap(text: str) -> Iterator[str]:
    """Only the first line is prose; any others, such as a compiler's, keep their layout."""
    first, *rest = printable(text).split("\n")
    yield from textwrap.wrap(first, _WIDTH, break_long_words=False, break_on_hyphens=False)
    yield from (f"    {line}" for line in rest)
