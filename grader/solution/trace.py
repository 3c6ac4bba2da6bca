"""What one execution of a solution has printed, tested and drawn."""

from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from grader.solution.budgets import LONGER_ASTRAY, STEPS
from grader.solution.pieces import Filled, Gap, Piece
from grader.solution.undecided import Draw, Need, Place

# The calls that led to a place, innermost first.
Stack = tuple[Place, ...]


class Passed(NamedTuple):
    """A judged test. `outcome` is the solution's, even if it was then made to go the other way."""

    site: int
    ordinal: int
    outcome: bool
    # How many draws had been made.
    draws: int
    # And how many calls had printed, if they had left no line unfinished.
    calls: int | None


class OutputLine(NamedTuple):
    """A printed line, a prompt or, with no stack, the end."""

    stack: Stack
    text: str
    words: tuple[str, ...]
    values: tuple[Filled, ...]
    is_prompt: bool
    # Since the line before.
    tests: tuple[Passed, ...]

    @property
    def kind(self) -> Hashable:
        return self.stack[:1], self.words, self.is_prompt


def line_of_file(name: str, text: str) -> OutputLine:
    """As if it were printed as one value, after the file's name."""
    return OutputLine((), text, (f"{name}: ", ""), (Filled(Gap(), text, text),), False, ())


class Breakdown(NamedTuple):
    place: Place
    # It ends the sentence "The solution ...".
    text: str
    is_crash: bool = True


class Trace(Struct, kw_only=True):
    lines: list[OutputLine] = []
    need: Need | None = None
    need_stack: Stack = ()
    failure: Breakdown | None = None
    draws: list[Draw] = []
    written: dict[str, str] = {}
    # The tests that it made, judged or not.
    steps: int = 0
    # What lets the next execution pass over the output that this one has worked out.
    calls: int = 0
    tests: int = 0
    passed: list[Passed] = []
    unfinished: list[tuple[Place, list[Piece]]] = []
    # Whether it was stopped because enough lines were known for now.
    is_paused: bool = False
    # The lines of the same game with each amount rounded as soon as it is set, once that is played.
    rounded: list[OutputLine] | None = None

    def until(self, test: Passed, line: int) -> "Trace | None":
        """As it was just before one of the tests that led to this line, if that can be told."""
        tests = self.lines[line].tests
        if test.calls is None:
            return None
        return Trace(
            lines=self.lines[:line],
            draws=self.draws[: test.draws],
            calls=test.calls,
            tests=test.ordinal - 1,
            passed=list(tests[: tests.index(test)]),
        )

    @property
    def steps_astray(self) -> int:
        """The most that the same game may take once it is led astray."""
        return min(LONGER_ASTRAY * (self.steps + LONGER_ASTRAY), STEPS)

    def lines_of(self, files: Sequence[str]) -> list[OutputLine]:
        texts = {name: self.written.get(name, "").splitlines() for name in files}
        return [line_of_file(name, text) for name, lines in texts.items() for text in lines]

    @property
    def longest_turn(self) -> int:
        """In lines."""
        runs = groupby(self.lines, lambda line: line.is_prompt)
        return max((len([*lines]) for is_prompt, lines in runs if not is_prompt), default=0)

    @property
    def is_over(self) -> bool:
        return bool(self.lines) and not self.lines[-1].stack
