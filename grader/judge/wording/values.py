"""The places where a line shows a value.

Numbers must be equal, however they are spelt. Text must have the same characters, spaces aside. A
sequence must have the same items in order, with anything but another item between them.
"""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from grader.judge.due import Value
from grader.readable import INVISIBLE

# A dash is a sign unless it follows a digit or a letter, as in `7-1` and `Question-1`.
_SIGN = r"(?:(?<![\w-])[-\u2212])?"
_DIGITS = r"(?:\d{1,300}(?:\.\d{1,40})?|(?<![\w.])\.\d{1,40})(?:e[-+][12]?\d\d\b)?"
NUMBER = re.compile(_SIGN + _DIGITS)
# `1,200` may be one number or two.
GROUPED_NUMBER = re.compile(rf"{_SIGN}(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|{_DIGITS})")
_ATOMS = {
    False: re.compile(rf"{NUMBER.pattern}|[^\s{INVISIBLE}]"),
    True: re.compile(rf"{GROUPED_NUMBER.pattern}|[^\s{INVISIBLE}]"),
}
# Written out in full, it has digits past those that a float holds.
_HUGE_FLOAT = re.compile(r"-?\d{17,}\.0+")
_TWO_LETTERS = re.compile(r"[^\W\d]{2}")

Span = tuple[int, int]


class Atom(NamedTuple):
    """A number, or any other character that shows."""

    text: str
    start: int
    end: int


@lru_cache(maxsize=8192)
def atoms(text: str, *, grouped: bool = False) -> tuple[Atom, ...]:
    found = _ATOMS[grouped].finditer(text)
    return tuple(Atom(canonical(atom[0]), *atom.span()) for atom in found)


@lru_cache(maxsize=8192)
def canonical(atom: str) -> str:
    if len(atom) == 1:
        return atom
    number = atom.replace(",", "").replace("\u2212", "-")
    if _HUGE_FLOAT.fullmatch(number):
        number = repr(float(number))
    number = f"{Decimal(number):f}"
    number = number.rstrip("0").rstrip(".") if "." in number else number
    return "0" if number == "-0" else number


@lru_cache(maxsize=8192)
def numbers_in(text: str) -> list[str]:
    return [canonical(number) for number in GROUPED_NUMBER.findall(text)]


@lru_cache(maxsize=8192)
def places(value: Value, text: str) -> list[Span]:
    """Where the text shows the value, and not merely a part of a longer one."""
    if not value.atoms:
        return []
    if value.type == "number":
        found = (*GROUPED_NUMBER.finditer(text), *NUMBER.finditer(text))
        return sorted({number.span() for number in found if canonical(number[0]) == value.atoms[0]})
    line = atoms(text)
    if value.type == "sequence":
        line = tuple(a for a in line if a.text[-1].isalnum() or a.text in ("_", *value.atoms))
    fold = str.casefold if value.any_case else str
    wanted, printed = [fold(atom) for atom in value.atoms], [fold(atom.text) for atom in line]
    spans = [
        (line[first].start, line[last].end)
        for first, last in enumerate(range(len(wanted) - 1, len(printed)))
        if printed[first] == wanted[0]
        and printed[first : last + 1] == wanted
        and not (value.type == "sequence" and _has_more_items(value, text, line, first, last))
    ]
    named = (found.span() for name in value.short_names for found in re.finditer(name, text))
    return [
        (start, end)
        for start, end in spans or sorted(named)
        if not runs_on(text[start], text[start - 1 : start])
        and not runs_on(text[end - 1], text[end : end + 1])
    ]


def runs_on(edge: str, beyond: str) -> bool:
    """Whether the character beyond a value's edge makes it another word, or another count."""
    return not edge.isdecimal() and (edge == beyond or bool(_TWO_LETTERS.fullmatch(edge + beyond)))


def _has_more_items(value: Value, text: str, line: tuple[Atom, ...], first: int, last: int) -> bool:
    """A word beside a list is its label, but a lone letter, number or mark is one item more,
    unless another sign sets it apart than those between the items.
    """
    joints = {*text[line[first].start : line[last].end], *", "}
    has_numbers = any(atom[-1].isdecimal() for atom in value.atoms)
    for atom in (*line[max(first - 1, 0) : first], *line[last + 1 : last + 2]):
        around = text[max(atom.start - 1, 0) : atom.start] + text[atom.end : atom.end + 1]
        in_a_word = atom.text.isalpha() and any(map(str.isalpha, around))
        before, after = text[atom.end : line[first].start], text[line[last].end : atom.start]
        is_apart = ":" in before or "(" in after or "=" in after
        is_apart |= first < last and not set(before + after) <= joints
        if atom.text[-1].isdecimal() == has_numbers and not (in_a_word or is_apart):
            return True
    return False
