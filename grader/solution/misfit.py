"""How far the values that a solution prints are from those on a screen, whatever its words."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence, Set
from functools import lru_cache
from itertools import accumulate
from math import inf, isclose
from typing import NamedTuple

from grader.solution.budgets import NOISE
from grader.solution.on_screen import NUMBER_SHOWN
from grader.solution.trace import OutputLine
from grader.text import shared_start

# A number, a word, or a run of one sign, such as a bar of stars.
_TOKEN = re.compile(rf"{NUMBER_SHOWN.pattern}|[^\W\d_]+|([^\s.,:;!?'\"()\[\]])\1*")
# A value or a number that nothing stands for costs 1. Words matter less, as a program may have its
# own. Any wrong value is nearer than none, and the right letters in another order are nearer yet.
_WORD, _WRONG, _JUMBLED = 0.1, 0.8, 0.2
# A number that is known to go wrong must not draw the others away from theirs.
_DOUBTED = 0.001
# How far a token may stand from its place, beyond the difference in length.
_BAND = 6


class Wanted(NamedTuple):
    token: str
    # False for the handout's words, which a program may leave out.
    is_value: bool
    # None for a word, and for digits that are only a text, as those of a code are.
    number: float | None = None
    # Whether the program is known to get its line wrong.
    is_doubted: bool = False


class Misfit(NamedTuple):
    distance: float
    # By its place among the tokens, each value that is not on the screen, and what stands there.
    wrong: dict[int, tuple[str, str]]
    # How many of those a search might mend: something stands there, and they are not doubted.
    news: int
    # The numbers on the screen that are not due.
    spare: int

    @property
    def rank(self) -> tuple[int, int, float]:
        """To come nearer to a value that cannot be had is no better an explanation."""
        return len(self.wrong) + self.spare, self.news, 0 if self.wrong else self.distance


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[str, ...]:
    return tuple(found[0] for found in _TOKEN.finditer(text.casefold()))


@lru_cache(maxsize=4096)
def number_of(token: str) -> float | None:
    return float(token.replace(",", "")) if NUMBER_SHOWN.fullmatch(token) else None


def without_noise(text: str, most: int) -> str:
    """Blanks the lines that show more than the `most` values of a turn, alone or with their like.

    A program may list every draw, and any count would be found among those numbers by chance.
    """
    lines = text.split("\n")
    shapes = Counter(NUMBER_SHOWN.sub("0", line) for line in lines)

    def is_noise(line: str) -> bool:
        shape, numbers = NUMBER_SHOWN.subn("0", line)
        return shapes[shape] > most or numbers > _BAND + most

    return "\n".join("" if is_noise(line) else line for line in lines)


def in_order_shown(lines: Sequence[OutputLine], text: str) -> Sequence[OutputLine]:
    """The lines with values, in the order of the screen if their words tell what that is."""
    valued = [line for line in lines if line.values]
    homes = [_home(line.words, text) for line in valued]
    if None in homes or len(set(homes)) < len(homes):
        return lines
    is_same = homes == (order := sorted(filter(None, homes)))
    return lines if is_same else [valued[homes.index(home)] for home in order]


@lru_cache(maxsize=4096)
def _home(words: tuple[str, ...], text: str) -> int | None:
    """Counting from 1, the one line of the text that has the most of these words."""
    own = set(tokens(" ".join(words)))
    shares = [len("".join(own.intersection(tokens(line)))) for line in text.split("\n")]
    return shares.index(max(shares)) + 1 if shares.count(max(shares)) == 1 else None


def wanted_by(lines: Sequence[OutputLine], doubted: Set[Hashable]) -> Iterator[Wanted]:
    for line in lines:
        for words, value in zip(line.words, [*line.values, None], strict=True):
            yield from (Wanted(token, False) for token in tokens(words))
            is_code = value and isinstance(value.raw, str) and value.raw.isalnum()
            for token in tokens(value.shown) if value else ():
                yield Wanted(
                    token, True, None if is_code else number_of(token), line.kind in doubted
                )


def misfit(wanted: Sequence[Wanted], shown: Sequence[str]) -> Misfit:
    """Edit distance, in which a value may be taken for one that is near it."""
    values = {own.token for own in wanted if own.is_value}
    if None not in map(number_of, values):
        shown = [token for token in shown if number_of(token) is not None]
    wanted = [own for own in wanted if own.is_value or own.token in shown]
    # A bar that nothing stands for is as much a value as a number is.
    signs = {token[0] for token in values if not token[0].isalnum()}
    left_over = [_WORD if number_of(x) is None and x[0] not in signs else 1 for x in shown]
    table = [list(accumulate(left_over, initial=0.0))]
    band = abs(len(wanted) - len(shown)) + _BAND
    for place, own in enumerate(wanted):
        above, left_out = table[-1], 1 if own.is_value else _WORD
        table.append(row := [above[0] + left_out, *[inf] * len(shown)])
        for at in range(max(place - band, 0), min(place + band, len(shown))):
            taken = above[at] + _cost(own, shown[at])
            row[at + 1] = min(taken, above[at + 1] + left_out, row[at] + left_over[at])
    wrong, spare, place, at = dict[int, tuple[str, str]](), 0, len(wanted), len(shown)
    while place or at:
        if at and table[place][at] == table[place][at - 1] + left_over[at - 1]:
            spare += number_of(shown[at := at - 1]) is not None
            continue
        own = wanted[place := place - 1]
        if at and table[place + 1][at] == table[place][at - 1] + _cost(own, shown[at - 1]):
            if _cost(own, shown[at := at - 1]):
                wrong[place] = own.token, shown[at]
        elif own.is_value:
            wrong[place] = own.token, ""
        elif own.token in values and number_of(own.token) is None:
            wrong[place] = own.token, own.token  # A value has taken the handout's word.
    news = sum(bool(got) and not wanted[place].is_doubted for place, (_, got) in wrong.items())
    return Misfit(round(table[-1][-1], 12), dict(reversed(wrong.items())), news, spare)


@lru_cache(maxsize=65536)
def _cost(wanted: Wanted, token: str) -> float:
    own, number = wanted.token, number_of(token)
    if own == token or not wanted.is_value:
        return 0 if own == token else inf
    if wanted.number is not None and number is not None:
        is_equal = isclose(wanted.number, number, rel_tol=NOISE, abs_tol=NOISE)
        gap = 0 if is_equal else abs(wanted.number - number)
        # Numbers of like size have one scale, so that a count can move among them at no cost.
        share = gap / 10 ** len(str(int(abs(number)) + 10))
        far = share if share < 1 / 2 else 1 - 1 / (4 * share)
        return (_DOUBTED if wanted.is_doubted else _WRONG) * float(far)
    # What is drawn a character at a time is built from the left, so a right start counts.
    share = len(shared_start(own, token)) / max(len(own), len(token))
    is_jumbled = own.isalpha() and sorted(own) == sorted(token)
    return (1 - share) * (_JUMBLED if is_jumbled else _WRONG)
