"""Compares a printed line with one that is due, by the handout's words and the program's own.

Once a step's frame is known, a line that has its words must have the values in its places. A line
in another step's words is that step's. Only a line in words never seen is taken on trust.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.judge import bounds
from grader.judge.model import Form, Role, Step
from grader.judge.observations import Kind
from grader.judge.wording.frames import (
    Frame,
    essence,
    fits,
    has_words,
    placings,
    shape,
    shaped,
    shared_start,
)
from grader.judge.wording.values import numbers_in

# A step with a kind of fault, or with the shape of its new words.
Habit = tuple[Step, Kind | str]


class Match(NamedTuple):
    kind: Kind
    cost: int
    # Whether the text shows that it is this step's: by its words, or by its values.
    is_recognised: bool = True


class Learnt(NamedTuple):
    """What the runs have shown of one step."""

    # Where several of its own fit a line, the first is the one meant.
    own: tuple[Frame, ...] = ()
    # These came with the step at times, and belong to another, or hide a wrong value.
    foreign: frozenset[Frame] = frozenset()


class Wording:
    def __init__(
        self,
        steps: Sequence[Step],
        learnt: Mapping[Step, Learnt] | None = None,
        habits: frozenset[Habit] = frozenset(),
    ) -> None:
        self.learnt = learnt or {}
        # The lines that are never printed when due, and the faults that most runs have.
        self.habits = habits
        self._handout = [(step, shaped(words)) for step in steps for words in step.words]
        self._own = [
            (step, frame.words) for step, known in self.learnt.items() for frame in known.own
        ]
        lines = [step for step in steps if step.role is Role.SAY]
        self.most_due = None if any(step.is_row for step in lines) else len(lines)
        self._owners: dict[tuple[str, bool], frozenset[Step]] = {}
        self._matches: dict[tuple[Step, tuple[Form, ...], str], Match] = {}

    def owners(self, text: str, *, by_handout: bool = False) -> frozenset[Step]:
        """The steps whose words the text has, whatever its values. The closest fit decides."""
        if (key := (text, by_handout)) not in self._owners:
            line = text.strip() if len(text) <= bounds.LONGEST_LINE else ""
            closeness = [
                (len(essence("".join(words))), step)
                for step, words in (self._handout if by_handout else self._handout + self._own)
                if line and "\n" not in line and any(words)
                if fits(words, line)
                or (not words[1:] and essence(words[0]) == essence(shape(line)))
            ]
            closest = max((length for length, _ in closeness), default=0)
            self._owners[key] = frozenset(step for length, step in closeness if length == closest)
        return self._owners[key]

    def is_anothers(self, step: Step, text: str, *, by_handout: bool = False) -> bool:
        owners = self.owners(text, by_handout=by_handout)
        return bool(owners) and all(owner.words[0] != step.words[0] for owner in owners)

    def starts_as(self, step: Step, text: str) -> bool:
        known = self.learnt.get(step, Learnt()).own
        starts = [*(shape(words[0]) for words in step.words), *(frame.words[0] for frame in known)]
        return shape(text).startswith(tuple(filter(None, starts)))

    def is_only_anothers(self, step: Step, text: str) -> bool:
        """Whether the handout gives the text to another step, and no part of it is this one's."""
        is_bare = step.has_values and not has_words("".join(step.words[0]))
        return (
            self.is_anothers(step, text, by_handout=True)
            and has_words(text)
            and not (is_bare or self.starts_as(step, text) or step in self.owners(text))
        )

    def compare(self, step: Step, forms: tuple[Form, ...], text: str) -> Match:
        if (key := (step, forms, text)) not in self._matches:
            self._matches[key] = self._compare(step, forms, text)
        return self._matches[key]

    def _compare(self, step: Step, forms: tuple[Form, ...], text: str) -> Match:
        if not forms:
            is_own = step in self.owners(text)
            cost = (
                bounds.WRONG_LINE
                if self.owners(text)
                else bounds.WRONG_VALUE_IN_NEW_WORDS + bounds.OTHER_COUNT
            )
            return Match(Kind.UNJUDGED, bounds.WRONG_VALUE if is_own else cost, is_own)
        for form in forms:
            if text == form.text:
                return (
                    Match(Kind.COSMETIC, bounds.KNOWN_WORDS)
                    if form.is_slip
                    else Match(Kind.EXACT, 0)
                )
        known = self.learnt.get(step, Learnt())
        found = [way for form in forms for way in placings(form, text, strict=step.is_strict)]
        if any(way.is_cosmetic for way in found):
            return Match(Kind.COSMETIC, bounds.KNOWN_WORDS)
        frames = [way.frame for way in found if way.frame not in known.foreign]
        usual = [frame for frame in known.own if fits(frame.words, text)]
        if (usual and frames and not forms[0].values) or any(
            is_meant(frame, usual) for frame in frames if frame in usual
        ):
            return Match(Kind.REWORDED, bounds.KNOWN_WORDS)
        frames = [frame for frame in frames if is_meant(frame, usual)]
        distance = _distance(forms[0].text, text)
        is_prompt = step.role is Role.ASK
        if self.is_anothers(step, text):
            is_new = frames and not known.own and step.rivals.isdisjoint(self.owners(text))
            if (
                frames and not known.own
                if is_prompt
                else is_new and not self.is_anothers(step, text, by_handout=True)
            ):
                return Match(Kind.REWORDED, bounds.BORROWED_WORDS, False)
            return Match(
                Kind.WRONG_PROMPT if is_prompt else Kind.WRONG_LINE, bounds.WRONG_LINE, False
            )
        is_own = bool(self.owners(text)) or (not has_words(text) and not has_words(forms[0].text))
        other_count = len(numbers_in(text)) != len(numbers_in(forms[0].text))
        if any(place is not None for frame in frames for place in frame.places):
            return Match(Kind.REWORDED, bounds.NEW_WORDS + distance)
        if frames:
            doubt = bounds.OTHER_COUNT * (other_count and not is_prompt and not is_own)
            return Match(
                Kind.REWORDED, bounds.ANY_WORDS + distance + doubt, bool(self.owners(text))
            )
        if not forms[0].values:
            return Match(
                Kind.WRONG_PROMPT if is_prompt else Kind.WRONG_LINE,
                bounds.WRONG_LINE if found else bounds.WRONG_VALUE_IN_NEW_WORDS + distance,
                False,
            )
        if is_own:
            return Match(Kind.WRONG_VALUE, bounds.WRONG_VALUE + distance)
        cost = bounds.WRONG_VALUE_IN_NEW_WORDS + distance + bounds.OTHER_COUNT * other_count
        return Match(Kind.WRONG_VALUE, cost, False)


def is_meant(frame: Frame, usual: Sequence[Frame]) -> bool:
    """Whether no likelier frame has other places for the same values. `usual` all fit the text."""
    shown = [place is None for place in frame.places]
    alike = (other for other in usual if [place is None for place in other.places] == shown)
    return next(alike, frame) == frame


def _distance(due: str, text: str) -> int:
    """By the share that is left without their common start and end."""
    start = len(shared_start(due, text))
    end = len(shared_start(due[start:][::-1], text[start:][::-1]))
    return round(bounds.DISTANCE * (1 - (start + end) / max(len(due), len(text), 1)))
