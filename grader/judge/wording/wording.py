"""Compares a printed line with one that is due, by the handout's words and the program's own.

Once a step's frame is known, a line that has its words must have the values in its places. A line
in another step's words is that step's. Only a line in words never seen is taken on trust.
"""

import re
from collections.abc import Mapping, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from grader.judge import bounds
from grader.judge.due import Form, Role, Step, Words
from grader.judge.observations import Kind
from grader.judge.wording.frames import (
    Frame,
    essence,
    fits,
    has_words,
    letters,
    placings,
    shape,
    shaped,
    share_kept,
)
from grader.judge.wording.values import numbers_in
from grader.text import shared_start

# A step with a kind of fault, with the shape of its new words, or with the outcome that it misses.
Habit = tuple[Step, Kind | str | bool]


class Likeness(NamedTuple):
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
    # The words of those of its own that had the right values whenever it was due.
    always_right: frozenset[Words] = frozenset()

    def without(self, others: Set[Words]) -> "Learnt":
        own = tuple(frame for frame in self.own if frame.words not in others - self.always_right)
        return self._replace(own=own, foreign=self.foreign | {*self.own} - {*own})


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
        self._handout = [
            (step, shaped(words)) for step in steps for words in filter(_is_telling, step.words)
        ]
        self._own = [
            (step, frame.words)
            for step, known in self.learnt.items()
            for frame in known.own
            if _is_telling(frame.words)
        ]
        lines = [step for step in steps if step.role is Role.SAY]
        self.most_due = None if any(step.is_row for step in lines) else len(lines)
        self.bare = frozenset(step for step in lines if step.is_outcome and is_bare(step))
        self._owners: dict[tuple[str, bool], frozenset[Step]] = {}
        self._matches: dict[tuple[Step, tuple[Form, ...], str], Likeness] = {}

    def owners(self, text: str, *, by_handout: bool = False) -> frozenset[Step]:
        """The steps whose words the text has, whatever its values. The closest fit decides."""
        if (key := (text, by_handout)) not in self._owners:
            line = text.strip() if len(text) <= bounds.LONGEST_LINE else ""
            # A rule of dashes is no minus sign with a value after it.
            is_rule = len(set(line)) == 1
            closeness = [
                (len(essence("".join(words))), step)
                for step, words in (self._handout if by_handout else self._handout + self._own)
                if line and "\n" not in line and any(words) and not (is_rule and words[1:])
                if fits(words, line)
                or (not words[1:] and essence(words[0]) == essence(shape(line)))
            ]
            closest = max((length for length, _ in closeness), default=0)
            owners = frozenset(step for length, step in closeness if length == closest)
            is_open = any(owner.has_values for owner in owners) and len(letters(line)) > closest
            is_longer = is_open and self._most_kept(line, owners) > closest
            self._owners[key] = frozenset() if is_longer else owners
        return self._owners[key]

    def _most_kept(self, line: str, owners: Set[Step]) -> float:
        """The letters that a line has of some other step's words. What stands where a short line
        has its value may be most of a longer one.
        """
        others = {step.fixed_text for step, _ in self._handout if step not in owners}
        shares = {x: max(share_kept(x, line), essence(x) in essence(line)) for x in others}
        return max((share * len(letters(words)) for words, share in shares.items()), default=0)

    def is_anothers(self, step: Step, text: str, *, by_handout: bool = False) -> bool:
        owners = self.owners(text, by_handout=by_handout)
        is_alike = any(owner.words[0] == step.words[0] for owner in owners)
        return bool(owners) and not is_alike and owners.isdisjoint(twins_of(step))

    def starts_as(self, step: Step, text: str) -> bool:
        known = self.learnt.get(step, Learnt()).own
        starts = [*(shape(words[0]) for words in step.words), *(frame.words[0] for frame in known)]
        # A line that opens with a value is known by all its words.
        has_all = not is_bare(step) and fits((*shaped(step.words[0]), ""), text)
        return has_all or shape(text).startswith(tuple(filter(None, starts)))

    def is_only_anothers(self, step: Step, text: str) -> bool:
        """Whether the handout gives the text to another step, and no part of it is this one's."""
        return (
            self.is_anothers(step, text, by_handout=True)
            and has_words(text)
            and not (
                is_bare(step)
                or step.asks
                or self.starts_as(step, text)
                or step in self.owners(text)
            )
        )

    def compare(self, step: Step, forms: tuple[Form, ...], text: str) -> Likeness:
        if (key := (step, forms, text)) not in self._matches:
            self._matches[key] = self._compare(step, forms, text)
        return self._matches[key]

    def _compare(self, step: Step, forms: tuple[Form, ...], text: str) -> Likeness:
        if not forms:
            return self._wrong(step, text, Kind.UNJUDGED, has_other_count=True)
        if any(text == form.text and not form.is_slip for form in forms):
            return Likeness(Kind.EXACT, 0)
        if _has_other_number(step, forms[0], text):
            return Likeness(Kind.WRONG_LINE, bounds.WRONG_LINE, False)
        # A wrong value in one form's words is no rewording of a shorter form.
        framed = [form for form in forms if any(form.words) and fits(shaped(form.words), text)]
        found = [
            way for form in framed or forms for way in placings(form, text, strict=step.is_strict)
        ]
        if any(way.is_cosmetic for way in found) or any(text == form.text for form in forms):
            return Likeness(Kind.COSMETIC, bounds.KNOWN_WORDS)
        known = self.learnt.get(step, Learnt())
        usual = [frame for frame in known.own if fits(frame.words, text)]
        frames = [way.frame for way in found if way.frame not in known.foreign]
        if forms[0].values:
            frames = [frame for frame in frames if is_meant(frame, usual)]
        if any(frame in usual or (usual and not frame.places) for frame in frames):
            return Likeness(Kind.REWORDED, bounds.KNOWN_WORDS)
        wrong_line = Kind.WRONG_PROMPT if step.role is Role.ASK else Kind.WRONG_LINE
        if not step.asked_by.isdisjoint(self.owners(text)):
            return Likeness(Kind.REWORDED, bounds.BORROWED_WORDS, False)
        if self.is_anothers(step, text):
            if frames and not known.own and self._may_borrow(step, text):
                return Likeness(Kind.REWORDED, bounds.BORROWED_WORDS, False)
            return Likeness(wrong_line, bounds.WRONG_LINE, False)
        if found and not frames and not forms[0].values:
            return Likeness(wrong_line, bounds.WRONG_LINE, False)
        has_other_count = all(len(numbers_in(text)) != len(numbers_in(x.text)) for x in forms)
        if any(place is not None for frame in frames for place in frame.places):
            # A number to spare may be another line's, which is joined to this one.
            has_spare = len(numbers_in(text)) > len(numbers_in(forms[0].text))
            # Where a hidden choice gives the values in their own order, that one is likelier.
            is_odd = has_spare or not any(frame.is_in_order for frame in frames)
            match = Likeness(Kind.REWORDED, bounds.NEW_WORDS + bounds.LAYOUT * is_odd)
        elif frames:
            is_own = bool(self.owners(text))
            kept = share_kept(forms[0].text, text)
            is_wordless = has_words(forms[0].text) and not has_words(text)
            is_quoted = has_words(forms[0].text) and forms[0].text in text
            is_odd = (has_other_count or is_wordless) and not (step.asks or is_own or is_quoted)
            cost = bounds.ANY_WORDS + 2 * bounds.OTHER_COUNT * is_odd
            likeness = round(bounds.NEW_WORDS * kept)
            match = Likeness(Kind.REWORDED, cost - likeness * (not has_other_count), is_own)
        elif not forms[0].values:
            match = Likeness(wrong_line, bounds.WRONG_VALUE_IN_NEW_WORDS, False)
        elif not has_words(text) and not has_words(forms[0].text):
            match = Likeness(Kind.WRONG_VALUE, bounds.WRONG_VALUE)
        else:
            match = self._wrong(step, text, Kind.WRONG_VALUE, has_other_count=has_other_count)
        return match._replace(cost=match.cost + _distance(forms[0].text, text))

    def _may_borrow(self, step: Step, text: str) -> bool:
        """A prompt may have any other's words. A line may share only the program's own words, and
        not with a rival. Nor is a plain line one that always has another's values.
        """
        owners = self.owners(text)
        is_shown = not step.has_values and any(
            self.learnt[owner].always_right for owner in owners & self.learnt.keys()
        )
        is_handouts = self.is_anothers(step, text, by_handout=True) and not is_bare(step)
        is_taken = is_shown or step.rivals & owners or is_handouts
        return step.asks or not is_taken

    def _wrong(self, step: Step, text: str, kind: Kind, *, has_other_count: bool) -> Likeness:
        if self.is_anothers(step, text):
            return Likeness(kind, bounds.WRONG_LINE, False)
        if self.owners(text):
            return Likeness(kind, bounds.WRONG_VALUE)
        cost = bounds.WRONG_VALUE_IN_NEW_WORDS + bounds.OTHER_COUNT * has_other_count
        return Likeness(kind, cost, False)


def is_bare(step: Step) -> bool:
    """Whether it is a line of values with no words."""
    return step.has_values and not has_words("".join(step.words[0]))


def _is_telling(words: Words) -> bool:
    """A little word between two values, as in `{number} is {kind}`, may be in any line."""
    return not (words[2:] and re.fullmatch(r"\n[^\W\d]{2,3}\n\W?", "\n".join(shaped(words))))


@lru_cache(maxsize=1024)
def twins_of(step: Step) -> frozenset[Step]:
    """The outcomes from which a number is enough to tell it apart, as `$20` from `$100`."""
    if step.has_values or step.role is Role.ASK or not (own := set(numbers_in(step.fixed_text))):
        return frozenset()
    return frozenset(
        rival
        for rival in step.rivals
        if shaped(rival.words[0]) == shaped(step.words[0])
        or (not rival.has_values and own.isdisjoint(numbers_in(rival.fixed_text) or own))
    )


def _has_other_number(step: Step, form: Form, text: str) -> bool:
    """A number that tells outcomes apart is no part of the wording."""
    printed = set(numbers_in(text))
    return bool(printed and twins_of(step)) and not printed.issuperset(numbers_in(form.text))


def is_meant(frame: Frame, usual: Sequence[Frame]) -> bool:
    """Whether no likelier frame has other places for the same values. `usual` all fit the text."""
    shown = [place is None for place in frame.places]
    alike = (other for other in usual if [place is None for place in other.places] == shown)
    likelier = next(alike, frame)
    # The same place may hold a number in one run and text in another.
    return ("0".join(likelier.words), likelier.places) == ("0".join(frame.words), frame.places)


def _distance(due: str, text: str) -> int:
    """By the share that is left without their common start and end, or their common words."""
    start = len(shared_start(due, text))
    end = len(shared_start(due[start:][::-1], text[start:][::-1]))
    words = set(map(essence, due.split())).intersection(map(essence, text.split()))
    shared = max(start + end, sum(len(word) for word in words if word.isalpha()))
    return round(bounds.DISTANCE * (1 - shared / max(len(due), len(text), 1)))
