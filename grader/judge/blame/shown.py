"""Which values of the model's variables a run has on its screen, and what it shows for them."""

from collections import defaultdict
from collections.abc import Hashable, Set
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from grader.judge.bounds import FAR_OFF
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.player import Played
from grader.judge.retrace import Assignment, Retrace
from grader.judge.wording.values import GROUPED_NUMBER, canonical
from grader.text import values_in


class Number(NamedTuple):
    """As it is printed. With decimals, it stands for whatever is within `margin` of it."""

    value: Fraction
    margin: Fraction


class Figure(NamedTuple):
    """What a program shows for a variable."""

    seen: Observation
    number: Number


class _Known(NamedTuple):
    """At a line, the variables whose values the run shows, before or later, and for how long."""

    now: Set[str] = frozenset()
    since_last_line: Set[str] = frozenset()
    since_first_value: Set[str] = frozenset()


class ShownRun:
    def __init__(self, game: Played) -> None:
        self.game = game
        game.run.model.retrace(game, true := Retrace())
        self.true = true
        # For each observation, the due line that it is, or else that comes next.
        self.line_of: dict[Observation, Observation] = {}
        line = game.observations[-1]
        for seen in reversed(game.observations):
            line = self.line_of[seen] = seen if seen.due else line
        self.wrong_numbers = {fault: _wrong_numbers(fault) for fault in game.faults}
        # The first wrong figure for each assignment, and the first right one.
        self.wrong: dict[Assignment, Figure] = {}
        self.right: dict[Assignment, Figure] = {}
        for seen, values in true.values.items():
            wrong = self.wrong_numbers.get(seen, {})
            for place, (text, assignment) in enumerate(values):
                if assignment and place in wrong:
                    self.wrong.setdefault(assignment, Figure(seen, wrong[place]))
                elif assignment and (wrong or seen.kind in HOLDS) and numbers(text):
                    self.right.setdefault(assignment, Figure(seen, numbers(text)[0]))

    def variables_of(self, fault: Observation) -> set[str]:
        """Those that it is the first to show wrongly."""
        return {assignment.name for assignment, own in self.wrong.items() if own.seen is fault}

    def unshown(self, fault: Observation) -> set[str]:
        """The variables that it goes by, however far back, whose values are not on the screen."""
        step, uses = fault.step, self.game.run.model.uses
        known = self._known.get(self.line_of[fault], _Known())
        if fault.kind is Kind.WRONG_VALUE:
            waiting = [*(step.reads - known.now), *self.variables_of(fault)]
        else:
            waiting = list((step.reads | step.guards) - known.since_last_line)
        found = set()
        while waiting:
            if (name := waiting.pop()) not in found and name in uses:
                found.add(name)
                waiting += uses[name] - known.since_first_value
        return found

    @cached_property
    def _known(self) -> dict[Observation, _Known]:
        before = defaultdict(list)
        for assignment in self.true.assigned:
            before[assignment.line].append(assignment)
        shown = {*self.wrong, *self.right, *self.true.given}
        known, gaps = {}, set()
        # For each variable, the entries whose latest values are not shown.
        hidden: dict[str, set[Hashable]] = {}
        for line in self.true.values:
            lately = {name for name, entries in hidden.items() if entries}
            for assignment in before[line]:
                name, _, _, entry = assignment
                if assignment in shown:
                    hidden.setdefault(name, set()).discard(entry)
                else:
                    lately.add(name)
                    gaps |= {name} & hidden.keys()
                    hidden.setdefault(name, set()).add(entry)
            now = frozenset(name for name, entries in hidden.items() if not entries)
            known[line] = _Known(now, now - lately, now - gaps)
        return known


@lru_cache(maxsize=4096)
def numbers(text: str) -> list[Number]:
    found = ((number, len(number.partition(".")[2])) for number in GROUPED_NUMBER.findall(text))
    return [
        Number(Fraction(canonical(number)), Fraction(bool(decimals), 2 * 10**decimals))
        for number, decimals in found
    ]


def printed_numbers(seen: Observation) -> dict[int, str]:
    """By its place among a line's values, what is printed for each number, if that can be told."""
    assert seen.due
    form = seen.due.sketch(is_printed=True)
    due, printed = (
        list(GROUPED_NUMBER.finditer(form.text)),
        GROUPED_NUMBER.findall(seen.actual or ""),
    )
    places, at = {}, 0
    for place, (words, value) in enumerate(zip(form.words, form.values, strict=False)):
        start, at = at + len(words), at + len(words) + len(value.shown)
        if value.type == "number":
            places[place] = sum(found.end() <= start for found in due)
    if len(printed) == len(due):
        printed = [printed[index] for index in places.values() if index < len(due)]
    else:
        # A number of the handout's own words is no value, though the value is left out.
        printed = [number for number in printed if number not in "".join(form.words).split()]
    return dict(zip(places, printed, strict=True)) if len(printed) == len(places) else {}


def wrong_text(fault: Observation) -> dict[str, str]:
    """For each text that is due in a line with the handout's words, any other in its place."""
    if not (fault.kind is Kind.WRONG_VALUE and fault.due):
        return {}
    form = fault.due.sketch(is_printed=True)
    printed = map(str.strip, values_in(form.words, fault.actual or "") or ())
    pairs = (
        (x.shown.strip(), own)
        for x, own in zip(form.values, printed, strict=False)
        if x.type == "text"
    )
    return {due: own for due, own in pairs if own not in ("", due)}


def is_unrounded(fault: Observation) -> bool:
    """Whether its wrong numbers have only more decimals than are due."""
    values = fault.due.sketch(is_printed=True).values if fault.due else ()
    pairs = [(got, numbers(values[place].shown)[0]) for place, got in _wrong_numbers(fault).items()]
    return bool(pairs) and all(abs(got.value - due.value) <= due.margin for got, due in pairs)


def _wrong_numbers(seen: Observation) -> dict[int, Number]:
    if seen.kind is not Kind.WRONG_VALUE or not seen.due:
        return {}
    values = seen.due.sketch(is_printed=True).values
    found = [
        (place, numbers(got)[0], Fraction(values[place].atoms[0]))
        for place, got in printed_numbers(seen).items()
    ]
    whole = [(got.value, value) for place, got, value in found if "." not in values[place].shown]
    if any(abs(got) > FAR_OFF * (abs(value) + 1) for got, value in whole):
        return {}
    return {place: got for place, got, value in found if got.value != value}
