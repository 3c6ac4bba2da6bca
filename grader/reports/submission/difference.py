"""Marks where two lines differ, so that they never look alike."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from grader.readable import INVISIBLE
from grader.reports.escaping import one_line
from grader.results import Fault
from grader.text import counted

_PIECES = re.compile(r"[^\W_]+|.", re.DOTALL)
_RELATED = 0.6
_VISIBLE = {" ": "␣", "\n": "↵", "\t": "⇥"}
_MEANINGS = {"␣": "a space", "↵": "a line break", "⇥": "a tab"}


class Span(NamedTuple):
    text: str
    differs: bool


class ComparedLine(NamedTuple):
    """One line of a comparison. Where there is no text to show, `remark` says why."""

    is_expected: bool
    # Empty on a side's later lines.
    label: str
    spans: list[Span]
    remark: str = ""


def compare(fault: Fault, most: int | None = None) -> list[ComparedLine]:
    """What was expected, then what came. Of longer texts, `most` lines about the difference."""
    expected, actual = fault.expected, fault.actual
    if expected is None and actual is None:
        return []
    # What is at no line of the screen is a file's text or a function's value.
    labels = ("expected", "found" if fault.line is None else "you printed")
    if fault.line is None and "\n" in (expected or "").rstrip() + (actual or "").rstrip():
        return _compare_texts(expected, actual, labels, most)
    if expected is not None and actual is not None:
        spans = mark(expected, actual)
    else:
        spans = [Span(one_line(expected or ""), False)], [Span(one_line(actual or ""), False)]
    return [
        ComparedLine(side == 0, labels[side], spans[side])
        if text
        else ComparedLine(
            side == 0, labels[side], [], "empty" if fault.line is None else "an empty line"
        )
        for side, text in enumerate((expected, actual))
        if text is not None
    ]


def _compare_texts(
    expected: str | None, actual: str | None, labels: tuple[str, str], most: int | None
) -> list[ComparedLine]:
    sides = [re.findall(r".*\n|.+", text or "") for text in (expected, actual)]
    pairs = enumerate(zip(*sides, strict=False))
    first = next((at for at, (one, other) in pairs if one != other), min(map(len, sides)))
    differing = ["".join(lines[first : first + 1]) for lines in sides]
    if all(line.endswith("\n") for line in differing):
        differing = [line[:-1] for line in differing]
    marked = mark(*differing) if all(lines[first:] for lines in sides) else None
    start = max(first - 1, 0) if most and max(map(len, sides)) > most else 0
    rows = []
    for side, lines in enumerate(sides):
        if (expected, actual)[side] is None:
            continue
        stop = min(start + (most or len(lines)), len(lines))
        own: list[tuple[list[Span], str]] = [([], counted(start, "earlier line"))] * bool(start)
        for at in range(start, stop):
            whole = [Span(one_line(lines[at].removesuffix("\n")), False)]
            own.append((marked[side] if marked and at == first else whole, ""))
            if at == first and lines[at] == "\n":
                own[-1] = ([], "an empty line")
        if stop < len(lines):
            own.append(([], counted(len(lines) - stop, "more line")))
        elif first >= len(lines):
            own.append(([], "nothing more" if lines else "nothing"))
        rows += [
            ComparedLine(side == 0, "" if at else labels[side], *row) for at, row in enumerate(own)
        ]
    return rows


def legend(rows: Iterable[ComparedLine]) -> str:
    """Explains the signs that stand for white space in these rows, if there are any."""
    marked = "".join(span.text for row in rows for span in row.spans if span.differs)
    return ", ".join(f"{sign} is {name}" for sign, name in _MEANINGS.items() if sign in marked)


def mark(expected: str, actual: str) -> tuple[list[Span], list[Span]]:
    """Each line in full, as safe text. Lines that have little in common differ as wholes."""
    if SequenceMatcher(None, expected.lower(), actual.lower()).ratio() < _RELATED:
        return [Span(_spell(expected, ""), True)], [Span(_spell(actual, ""), True)]
    left, right = _PIECES.findall(expected), _PIECES.findall(actual)
    spans: tuple[list[Span], list[Span]] = [], []
    for tag, *bounds in SequenceMatcher(None, left, right).get_opcodes():
        texts = "".join(left[bounds[0] : bounds[1]]), "".join(right[bounds[2] : bounds[3]])
        # Within a line, the space beside a word that is added or lost is no news.
        is_within = bounds[0] and bounds[1] < len(left)
        for side, text, other in zip(spans, texts, texts[::-1], strict=True):
            if tag == "equal":
                side.append(Span(one_line(text), False))
            elif text:
                spelt = _spell(text, other)
                is_word = is_within and text.strip() and "␣" not in text
                side.append(Span(spelt.replace("␣", " ") if is_word else spelt, True))
    return spans


def _spell(text: str, other: str) -> str:
    """Spaces show where they are the difference; a look-alike letter is given by its number."""
    edges = len(text) - len(text.lstrip(" ")), len(text.rstrip(" "))
    shown = ""
    for at, char in enumerate(text):
        if char in _VISIBLE and (char != " " or not edges[0] <= at < edges[1]):
            shown += _VISIBLE[char]
        elif not char.isascii() and (
            char.isspace() or char in INVISIBLE or (other.isascii() and len(other) == len(text))
        ):
            shown += f"{one_line(char)}<U+{ord(char):04X}>"
        else:
            shown += one_line(char)
    return shown
