"""Replies that are commands: a keyword of the solution's, and then what it applies to."""

import re
from collections.abc import Sequence, Set
from random import Random
from typing import NamedTuple

from grader.solution.variation import NUMBER, number_like, text_like

# The minus of a number is no part of it.
_SEPARATOR = re.compile(r"[|;,: -]+?(?=-?[^|;,: -])|$")


class Command(NamedTuple):
    keyword: str
    # What follows the keyword also stands between the other parts.
    separator: str
    parts: list[str]

    @property
    def text(self) -> str:
        return self.separator.join([self.keyword, *self.parts])


def as_command(text: str, keywords: Set[str]) -> Command | None:
    """By the longest keyword that it starts with, which may have several words."""
    for gap in reversed([*_SEPARATOR.finditer(text)]):
        if (keyword := text[: gap.start()]).lower() in keywords:
            return Command(keyword, gap[0], text[gap.end() :].split(gap[0]) if gap[0] else [])
    return None


def commands_among(samples: Sequence[str], keywords: Set[str]) -> list[Command]:
    """Empty unless one of them goes on to say more than its keyword."""
    commands = list(filter(None, (as_command(text, keywords) for text in samples)))
    return commands if any(command.parts for command in commands) else []


def command_like(sample: Command, samples: Sequence[Command], random: Random) -> str:
    """Each part is mostly one that some sample has in that place, so that a name comes again with
    other things.
    """
    # That one command takes zero or less says nothing of another.
    rows = [x.parts for x in samples if x.keyword == sample.keyword or _is_positive(x.parts)]
    parts = []
    for place, part in enumerate(sample.parts):
        alike = [row[place] for row in rows if row[place:] and _form(row[place]) == _form(part)]
        is_fresh = NUMBER.fullmatch(part) or random.random() < 0.2
        parts.append(_part_like(alike, random) if is_fresh else random.choice(alike))
    return sample._replace(parts=parts).text


def _form(part: str) -> tuple[bool, bool]:
    """Whether it has a number, and whether parts of its own."""
    return bool(NUMBER.search(part)), not set(part).isdisjoint("|;:")


def _is_positive(parts: Sequence[str]) -> bool:
    return all(float(part) > 0 for part in parts if NUMBER.fullmatch(part))


def _part_like(parts: Sequence[str], random: Random) -> str:
    are_numbers = all(map(NUMBER.fullmatch, parts))
    return number_like(parts, random) if are_numbers else text_like(parts, random, None)
