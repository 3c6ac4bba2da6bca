"""Finds the outcomes of a draw in the text on the screen."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Set
from math import copysign
from typing import Any, NamedTuple

from grader.solution.budgets import FAR_OUT, OUTCOMES
from grader.solution.undecided import Need, Split

_SIGN, _DECIMALS = r"(?:(?<![\w-])-)?", r"(?:\.\d{1,20})?(?:e-\d\d\b)?"
NUMBER_SHOWN = re.compile(_SIGN + r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,18})" + _DECIMALS)
_UNGROUPED = re.compile(_SIGN + r"\d{1,18}" + _DECIMALS)
# Fewer digits side by side are more likely one number.
DIGITS_IN_A_ROW = 3


class Sighting(NamedTuple):
    part: Split
    # Where the next draw is to be looked for.
    end: int


def without_counters(text: str) -> str:
    """Blanks the numbers that count alike lines off, as in `Roll 1: 4` and `Roll 2: 6`."""
    if sum(map(str.isdecimal, text)) < 4:
        return text  # It takes two lines, each with a count and another number.
    rows = defaultdict(list)
    for line in re.finditer(r".+", text):
        rows[NUMBER_SHOWN.sub("0", line[0])].append(list(NUMBER_SHOWN.finditer(text, *line.span())))
    chars = list(text)
    for alike in (alike for alike in rows.values() if alike[1:] and alike[0][1:]):
        for column in zip(*alike, strict=False):
            if all(number[0] == str(count) for count, number in enumerate(column, 1)):
                for number in column:
                    chars[number.start() : number.end()] = " " * len(number[0])
                break
    return "".join(chars)


def is_run_together(line: str) -> bool:
    """Whether a line that should have a row of digits has one long number in their place."""
    lengths = [len(number) for number in re.findall(r"\d+", line)]
    return lengths.count(1) < DIGITS_IN_A_ROW <= max(lengths, default=0)


def sightings(
    need: Need, text: str, at: int, *, past_ends: bool = False, run_together: bool = False
) -> Iterator[Sighting]:
    """The outcomes whose text is on the screen, in order from `at` and then from the top.

    With `past_ends`, also the numbers that lie outside a range of numbers. With `run_together`,
    each digit is a number of its own.
    """
    options, domain = need.draw.options, need.draw.domain
    is_range = need.is_whole and type(options) is range
    if not (is_range or len(domain) > OUTCOMES):
        found = [(places_of(part.answer, text, at), part) for part in need.parts()]
        seen = sorted((pair for pair in found if pair[0]), key=lambda p: (-len(p[0]), sorted(p[0])))
        # "Virginia" is not what the screen shows if it stands only in "West Virginia".
        leaves = {leaf for _, part in seen for leaf in leaves_of(part.answer) if " " in leaf}
        seen.sort(key=lambda pair: _is_only_inside(pair[1].answer, leaves, text.lower()))
        yield from (Sighting(part, _end_of(places, text)) for places, part in seen)
        return
    given: set[int] = set()
    is_digit = run_together and is_range and options[0] >= 0 and options[-1] <= 9
    # In `12,345`, there are two draws if none can reach a thousand.
    is_small = is_range and max(abs(options[0]), abs(options[-1])) < 1000
    numbers = re.finditer(r"\d" if is_digit else _UNGROUPED if is_small else NUMBER_SHOWN, text)
    for number in sorted(numbers, key=lambda found: found.start() < at):
        value = float(number[0].replace(",", ""))
        if isinstance(options, range) and is_range:
            index, rest = divmod(value - options.start, options.step)
            is_outside = not 0 <= index < len(options) and abs(index) < FAR_OUT * len(options)
            is_wanted = int(index) in domain or (past_ends and is_outside)
            part = Split((int(index),), value) if is_wanted and not rest else None
        else:
            part = _part_showing(need, value)
        if part and part.domain[0] not in given:
            given.add(part.domain[0])
            yield Sighting(part, number.end())


def _is_only_inside(answer: Any, phrases: Set[str], text: str) -> bool:
    return bool(phrases) and any(
        0 < text.count(leaf) == sum(text.count(x) for x in phrases if leaf in x and leaf != x)
        for leaf in leaves_of(answer)
    )


def _end_of(places: list[tuple[bool, bool, int]], text: str) -> int:
    """Of an outcome's first part, or of another that follows on its line, as a card's suit does."""
    *how, end = min(places)
    return max(last for *own, last in places if own == how and "\n" not in text[end:last])


def _part_showing(need: Need, value: float) -> Split | None:
    def number_at(index: int) -> float:
        if type(answer := need.answer(index)) in (int, float):
            return float(answer)
        found = NUMBER_SHOWN.search(str(answer))
        return float(found[0].replace(",", "")) if found else 0.0

    domain = need.draw.domain
    first, last = number_at(domain[0]), number_at(domain[-1])
    if not min(first, last) <= value <= max(first, last):
        return None
    sign = 1 if first <= last else -1

    def rank(number: float) -> tuple[float, float]:
        """`-0.0` is shown for what is just below zero."""
        return sign * number, sign * copysign(1, number)

    at = bisect_left(domain, rank(value), key=lambda at: rank(number_at(at)))
    return need.part_at(min(at, len(domain) - 1))


def phrase_in(phrase: str, text: str, at: int = 0) -> re.Match[str] | None:
    """Its words, whatever the punctuation between them. One word is no phrase."""
    words = (r"\W?".join(map(re.escape, re.findall(r"[^\W_]+", own))) for own in phrase.split())
    pattern = r"\W*".join(known := list(filter(None, words)))
    if not (known[1:] and all(word.isalpha() for word in re.findall(r"\w+", phrase))):
        return None
    return re.compile(rf"(?<!\w){pattern}(?!\w)", re.IGNORECASE).search(text, at)


def places_of(answer: Any, text: str, at: int) -> list[tuple[bool, bool, int]]:
    """For each part of an outcome that shows: if in a longer word, if before `at`, and its end."""
    places, lower = [], text.lower()
    for leaf in (leaf for leaf in leaves_of(answer) if leaf in lower or " " in leaf):
        edge = r"\d" if leaf[0].isdecimal() else r"[^\W\d]"
        # An amount of 7.5 may be shown as 7.50.
        zeros = "0*" if "." in leaf and NUMBER_SHOWN.fullmatch(leaf) else ""
        # And a code of 42 as 0042.
        padding = r"(?:(?<!\d\.)0+)?" * leaf.isdecimal()
        whole = re.compile(rf"(?<!{edge}){padding}{re.escape(leaf)}{zeros}(?!{edge})")
        found = whole.search(lower, at) or whole.search(lower)
        if not found and " " in leaf:
            found = phrase_in(leaf, lower, at) or phrase_in(leaf, lower)
        start = found.start() if found else max(lower.find(leaf, at), -1)
        start = lower.find(leaf) if start < 0 else start
        if found or (start >= 0 and len(leaf) == 1):
            places.append((not found, start < at, found.end() if found else start + 1))
    return places


def leaves_of(value: Any, depth: int = 2) -> Iterator[str]:
    if isinstance(value, str | int | float):
        if not isinstance(value, bool) and (text := str(value).strip().lower()):
            yield text.removesuffix(".0")
    elif depth:
        inner = value if isinstance(value, dict) else getattr(value, "__dict__", value)
        items = inner.values() if isinstance(inner, dict) else inner
        for item in items if isinstance(inner, dict | list | tuple) else ():
            yield from leaves_of(item, depth - 1)
