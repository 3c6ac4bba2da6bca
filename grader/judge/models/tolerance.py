"""Takes a printed number for the one that is due, where it is near enough.

A line is then judged as if the program's number had been due, so its words and its format still
count as they do anywhere else.
"""

import re
from decimal import Decimal
from itertools import islice, product
from typing import Any

from grader.judge.bounds import WAYS
from grader.judge.due import Value
from grader.judge.wording.values import GROUPED_NUMBER, NUMBER, canonical, numbers_in
from grader.spec.language.templates import Hole


def tolerated(hole: Hole, raw: Any, value: Value, text: str, tolerance: float) -> list[Value]:
    """The value with numbers of `text` in the place of its own, nearest first."""
    due = list(dict.fromkeys(filter(NUMBER.fullmatch, value.atoms)))
    printed = {*numbers_in(text), *map(canonical, NUMBER.findall(text))}
    options = [_near(number, printed, Decimal(repr(tolerance))) or [number] for number in due]
    found = []
    for picks in islice(product(*options), WAYS):
        swaps = {number: pick for number, pick in zip(due, picks, strict=True) if number != pick}
        atoms = tuple(swaps.get(atom, atom) for atom in value.atoms)
        found.append(value._replace(shown=_shown(hole, raw, value.shown, swaps), atoms=atoms))
    if value.atoms == ("0",) and isinstance(raw, float):
        found.append(value._replace(shown=hole.show(-0.0)))
    return found


def _near(due: str, printed: set[str], tolerance: Decimal) -> list[str]:
    gaps = sorted((abs(Decimal(number) - Decimal(due)), number) for number in printed)
    return [number for gap, number in gaps if gap <= tolerance]


def _shown(hole: Hole, raw: Any, shown: str, swaps: dict[str, str]) -> str:
    if swaps and isinstance(raw, float) and not hole.format.endswith(("%", "e", "E")):
        return hole.show(float(*swaps.values()))

    def swapped(found: re.Match[str]) -> str:
        number = swaps.get(canonical(found[0]))
        if number is None:
            return found[0]
        places = len(found[0].partition(".")[2])
        if places and not (isinstance(raw, str) or hole.format):
            return repr(float(number))
        return format(Decimal(number), f"{',' * (',' in found[0])}.{places}f")

    return GROUPED_NUMBER.sub(swapped, shown)
