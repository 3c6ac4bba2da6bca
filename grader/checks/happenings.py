"""Weighs the evidence that a program lacks an event, such as a six, whose chance is known.

It grows while the event fails to come, by a martingale bound, so it holds however long play goes
on.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from grader.solution.undecided import Place

# What each time that an event does come takes off the evidence.
_RELIEF = 2.0
# Less, where the solution states the odds, as in `random() < 0.7`. Then fair odds are asked for.
_RELIEF_OF_ODDS = 0.7
ODDS = "odds"
SAME_START = (
    "the first draw was always the same. Look for a fixed seed, a missing shuffle, or a value that "
    "is not drawn at all"
)


class Happening(NamedTuple):
    place: Place
    # It ends a sentence, and says what a program does that lacks the event.
    lack: str
    detail: tuple[Hashable, ...] = ()


def lacking_end(*, is_top: bool, is_numbers: bool) -> str:
    name = (("first", "last"), ("lowest", "highest"))[is_numbers][is_top]
    return f"the {name} of the possible outcomes never came up"


class Opportunity(NamedTuple):
    event: Happening
    probability: float
    # Where the output leaves a draw in doubt, it may have.
    may_have_come: bool


class Bet(NamedTuple):
    """One at fair odds against the program. `gain` is the logarithm of what it returns on 1."""

    event: Happening
    gain: float


class Tally:
    def __init__(self, chances: Iterable[Opportunity | Bet] = ()) -> None:
        self.expected: dict[Happening, float] = defaultdict(float)
        self.came: Counter[Happening] = Counter()
        # All the evidence about each event, until it first comes.
        self.gains: dict[Happening, float] = defaultdict(float)
        self.add(chances)

    def add(self, chances: Iterable[Opportunity | Bet]) -> None:
        for chance in chances:
            if isinstance(chance, Bet):
                self.gains[chance.event] += chance.gain
            elif 0 < chance.probability < 1:
                self.expected[chance.event] += chance.probability
                self.came[chance.event] += chance.may_have_come
                self.gains[chance.event] -= math.log(1 - chance.probability)

    def lack(self, event: Happening) -> str:
        starts = [own for own in self.expected if own.lack == SAME_START]
        if any(self.came[start] <= 1 < self.expected[start] for start in starts):
            return SAME_START
        seldom = event.lack.replace("never", "seldom").replace("always", "nearly always")
        return seldom if self.came[event] else event.lack

    def evidence(self, event: Happening) -> float:
        if not self.came[event]:
            return self.gains[event]
        relief = _RELIEF_OF_ODDS if event.detail and event.detail[0] == ODDS else _RELIEF
        return self.expected[event] * (1 - math.exp(-relief)) - relief * self.came[event]
