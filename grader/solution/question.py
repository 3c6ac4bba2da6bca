"""One question of a solution, and the kinds of reply that it is known to take."""

import re
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from grader.solution.comparisons import Comparison, Operator
from grader.solution.syntax import Names
from grader.solution.trace import OutputLine
from grader.solution.variation import NUMBER
from grader.solution.watched import Watched, held_by
from grader.spec.language.functions import END_OF_INPUT
from grader.text import choices_in


class Link(NamedTuple):
    """A comparison of which one operand is the reply."""

    operator: Operator
    other: int
    # What has been taken from the reply first, as 1 is from a place that people count from 1.
    shift: int = 0


class ReplyKind(NamedTuple):
    """A kind of reply."""

    kind: Literal["like", "text", "operand", "near", "held", "earlier"]
    # The reply itself, the bound if it is fixed, or the name of the variable that holds the reply.
    text: str = ""
    link: Link | None = None


class Question:
    """One question, as reached through one chain of calls."""

    def __init__(self, line: OutputLine, number: int, into: Names) -> None:
        self.line = line
        # The text that asks, which may stand above a prompt that has none.
        self.text = "".join(line.words)
        self.into = into
        self.number = number
        self.samples: list[str] = []
        self.moves: list[ReplyKind] = []
        # The moves that the survey has let in: right replies, and wrong ones.
        self.also: list[ReplyKind] = []
        self.odd: list[ReplyKind] = []
        # How much more often than not a reply that looks like a number is parsed as one.
        self.parsed = 0
        # The characters that replies are compared with. None if a reply is only passed on.
        self.alphabet: set[str] | None = None
        self.constants: list[str] = []
        self.holders: list[str] = []
        # Where a loop works a number up to a bound, any number below that is in order.
        self.below_bound: str | None = None
        # What it took to reach the solution's bounds: the furthest numbers, or texts of new forms.
        self.furthest: list[str] = []
        # For each dict, how many of the sample replies were keys of it.
        self.keys: Counter[str] = Counter()
        self.matches: dict[Link, dict[str, Comparison]] = defaultdict(dict)
        self.tally: Counter[tuple[Link, bool]] = Counter()

    @property
    def is_number(self) -> bool:
        return self.parsed > 0

    @property
    def ordinary(self) -> list[str]:
        """The samples that others may be modelled on."""
        own = [text for text in self.samples if text not in (*self.constants, END_OF_INPUT, "")]
        return [text for text in own if NUMBER.fullmatch(text.strip())] if self.is_number else own

    @property
    def is_open(self) -> bool:
        """Whether it takes more than a few fixed replies."""
        return ReplyKind("like") in (*self.moves, *self.odd)

    @property
    def takes_keys(self) -> bool:
        """Whether every sample names a thing that is there. Nothing rules on one that is not."""
        return len(self.samples) in self.keys.values()

    def widen(self, reply: str) -> bool:
        known = [*self.ordinary, *self.furthest]
        if not (known and self.is_open) or reply in (
            "",
            *(x.text for x in (*self.moves, *self.odd)),
        ):
            return False
        if not self.is_number:
            is_new = _form_of(reply) not in map(_form_of, known)
            self.furthest += [reply] * is_new
            return is_new
        if not NUMBER.fullmatch(reply) or float(reply) <= 0:
            return False
        if is_new := not min(map(float, known)) / 2 <= float(reply) <= max(map(float, known)):
            first, *others = sorted([*self.furthest, reply], key=float)
            self.furthest = [first, *others[-1:]]
        return is_new

    def extend_alphabet(self, text: str | None) -> None:
        self.alphabet = {*(self.alphabet or ()), *(text or "")}

    def takes(self, reply: str, game: Watched) -> bool:
        if self.is_open or not self.takes_keys:
            return True
        return any(reply in map(str, held_by(game).get(name, ())) for name in self.keys)

    def allows(self, number: float) -> bool:
        """Zero and negative numbers are typed only where such a one is known to be in order."""
        known = [*self.samples, *self.constants, *(move.text for move in self.odd)]
        signs = {_sign(float(text)) for text in known if NUMBER.fullmatch(text)}
        bounds = (float(move.text) for move in self.moves if move.kind == "near" and move.text)
        return number > 0 or _sign(number) in signs or min(bounds, default=1) <= 0

    def offered(self) -> list[ReplyKind]:
        """The choices that it names. If no reply is one of those, they are a form, as DD/MM is."""
        words = choices_in(self.text)
        known = {text.lower() for text in (*self.samples, *self.constants)}
        is_form = self.samples and known.isdisjoint(map(str.lower, words))
        return [] if is_form else [ReplyKind("text", word) for word in words]

    def junk(self) -> list[ReplyKind]:
        """Wrong replies, of the same kind as right ones unless the solution parses a number."""
        known = [*self.constants, *self.samples]
        if self.is_number:
            texts = ["0", "-3", "abc", str(len(self.constants) + 4)][: 3 + bool(self.constants[1:])]
        elif known and all(map(str.isdecimal, known)):
            texts = [str(max(map(int, known)) + 2)]
        else:
            word = "x" if all(len(text) == 1 for text in known) else "xyzzy"
            texts = [word.upper() if known and all(map(str.isupper, known)) else word]
        return [ReplyKind("text", text) for text in texts]


def _form_of(text: str) -> str:
    """The signs and spaces between its words and numbers."""
    return re.sub(r"[\w.]+", "a", text)


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
