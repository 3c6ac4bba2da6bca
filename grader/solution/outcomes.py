"""Finds the outcomes of the solution's draws that could have given one turn of output."""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from grader.solution import budgets
from grader.solution.game_history import History
from grader.solution.on_screen import (
    NUMBER_SHOWN,
    Sighting,
    is_run_together,
    sightings,
    without_counters,
)
from grader.solution.showing import Showing
from grader.solution.trace import OutputLine, Passed
from grader.solution.undecided import Need, Split

# Draws that show are read in the order in which they stand, but for so many.
_OUT_OF_ORDER = range(3)
_LINE = re.compile(".+")


class Sweep(NamedTuple):
    """Where draws are looked for. If they have at most `most` outcomes, all of those are tried."""

    start: int
    end: int
    most: int


class Outcomes:
    """`blurred` gains the draws about which a history that is kept stands for others too."""

    def __init__(self, showing: Showing, text: str, blurred: set[int], effort: int = 0) -> None:
        self.text = text
        # The number that the turn's last line would have, if every line were due.
        self.last_line = 0
        # The executions so far, and how many may go on readings that are not the likeliest.
        self.work, self._effort = 0, effort
        self._limit = budgets.WORK_FOR_A_TURN
        # Whether it has left out outcomes that the line in hand does not show, and whether it has
        # read any off a later line.
        self.has_guessed = self.has_looked_ahead = False
        self._showing = showing
        self._blurred = blurred
        self._children: dict[tuple[History, Hashable], History] = {}
        # How far the text has been matched, and whether other values could mend the next line.
        self._furthest = -1, True
        self._fitted: set[int] = set()
        self._met: dict[Hashable, tuple[History, bool]] = {}
        # The text as it is being searched for draws.
        self._legible = text

    def exact(self, histories: Sequence[History], line: int) -> list[History]:
        """Those that print just this text from that line on."""
        # Last, where the draws cannot be read, a few outcomes can still be tried one by one.
        has_draws = any(history.trace.need for history in histories)
        for liberties in chain(self._passes(0, len(self.text)), [None]) if has_draws else [0]:
            self._met.clear()
            self._allow(liberties)
            found: list[History] = []
            for history in histories:
                self._fit(history, line, 0, 0, liberties, len(histories) > 1, found)
            if found:
                self._children.clear()
                return found
            if not self._furthest[1]:
                break
        return []

    def possible(self, histories: Sequence[History], line: int, at: int) -> list[History]:
        """Each way to get as far as that line, if the program is wrong or uses other words."""
        for history in histories:
            history.go_past(line)
        histories = self._distinct(histories, line)
        is_known = all(len(history.trace.lines) > line for history in histories)
        # Of very many texts, such as a word's jumbles, only those on the screen are worth a look.
        if is_known and len({x.trace.lines[line].text for x in histories}) <= budgets.MANY_OUTCOMES:
            return list(histories)
        near: list[History] = []
        # A line with wrong values may stand before one that fits, and so may extra lines.
        fitted, before = False, self.work
        for start, end, is_split in self._spans(at):
            if is_split and fitted:
                continue
            # What fits may be a heading with a number in it, but only at the top of a turn.
            only_exact = fitted and at > 0
            read, fits = self._read(histories, line, start, end, only_exact=only_exact)
            near += read if fits or not is_split else ()
            # A program that only has words of its own must be followed however long the turn is.
            self._effort += (self.work - before) * (fits and start not in self._fitted)
            self._fitted.update([start] * fits)
            is_exact = any(own.trace.lines[line].text == self.text[start:end] for own in read)
            if fitted or is_exact:
                return list(dict.fromkeys(near))
            fitted = fits
            if near and self.is_spent:
                break
        if fitted:
            return list(dict.fromkeys(near))
        most = budgets.NEAR_OUTCOMES if self.has_time else 1
        # The line may be missing. Were its draws always read off the same stray number, a game
        # might never come to its next prompt.
        start = len(self.text) if self.is_spent else at
        self._legible = self._uncounted
        wide = self._spread_all(histories, line, Sweep(start, len(self.text), most), 0)
        return list(dict.fromkeys([*near, *wide]))

    def _spans(self, at: int) -> list[tuple[int, int, bool]]:
        """Where the next line may stand, and whether it is then split over two."""
        ahead = (x for x in _LINE.finditer(self.text, at) if self._showing.telling(x[0]))
        spans = [(*found.span(), False) for found in ahead]
        del spans[budgets.LINES_AHEAD : -1]
        split = [(spans[0][0], end, True) for _, end, _ in spans[1:2]]
        return [*spans[:2], *split, *spans[2:]]

    def _read(
        self, histories: Sequence[History], line: int, start: int, end: int, *, only_exact: bool
    ) -> tuple[list[History], bool]:
        """The outcomes that one printed line may show, and whether it has all their values."""
        text, dues, fitting = (
            self.text[start:end],
            list[tuple[History, OutputLine]](),
            list[History](),
        )
        for liberties in self._passes(start, end):
            found = self._spread_all(histories, line, Sweep(start, end, 0), liberties)
            shown = self._shown_below(found, line, start) if self.has_looked_ahead else found
            dues = [(own, due) for own in shown or found for due in own.trace.lines[line:][:1]]
            is_settled = bool(shown) or self.is_spent or liberties == _OUT_OF_ORDER[-1]
            if is_settled and (kinds := {due.kind for _, due in dues if due.text == text}):
                self.has_guessed |= any(due.text != text for _, due in dues)
                # The other outcomes of a hidden draw stay, as they may print a line before it.
                return [own for own, due in dues if due.text == text or due.kind not in kinds], True
            if only_exact:
                return [], False
            fitting += (x for x, due in dues if x not in fitting and self._has_values(text, due))
            # A number of the program's own, as in "Roll 2", may have been taken for a draw, or one
            # draw for another.
            lines = [own.trace.lines[line] for own in fitting]
            has_more = any(_digits(text) > _digits(due.text) for due in lines)
            has_more |= bool(lines) and not any(_is_in_order(due, text) for due in lines)
            may_go_on = not (liberties or self.is_spent) if has_more else self.has_time
            is_last = self._legible[start:end] == text and not may_go_on
            if is_settled and (is_last or (fitting and not has_more)):
                break
        kinds = {own.trace.lines[line].kind for own in fitting}
        others = [(own, due) for own, due in dues if due.kind not in kinds]
        if len(histories) == 1:
            others = _closest(others, text)
        # A number outside the range is no proof that this is the draw's line.
        fits = any(len(own.beyond) <= len(histories[0].beyond) for own in fitting)
        return [*fitting, *(own for own, _ in others)], fits

    def _spread_all(
        self, histories: Sequence[History], line: int, sweep: Sweep, liberties: int
    ) -> list[History]:
        self._allow(liberties)
        return [
            child
            for history in histories
            for child in self._spread(history, line, sweep, sweep.start, liberties, len(histories))
        ]

    def _shown_below(self, histories: Sequence[History], line: int, start: int) -> list[History]:
        """Of draws that were read off a later line: those whose longest value is on the screen."""
        below = self.text[start:].split("\n")

        def is_shown(history: History) -> bool:
            lines = history.trace.lines[line + 1 :]
            longest = sorted(lines, key=lambda due: -sum(len(x.shown) for x in due.values))[:1]
            return any(self._has_values(text, due) for due in longest for text in below)

        return list(filter(is_shown, histories))

    def _has_values(self, text: str, due: OutputLine) -> bool:
        """In whatever words. A count of the questions may stand on another line."""
        values = [value for value in due.values if not value.hole.is_counter] or due.values
        text, *shown = map(self._showing.telling, (text, *(value.shown for value in values)))
        return bool(shown) and all(text.count(own) >= shown.count(own) for own in shown)

    def _passes(self, start: int, end: int) -> Iterator[int]:
        """The liberties for each search in turn. Draws may look like a count by chance, so a text
        that has one is searched both without it and with it.
        """
        has_count = self._uncounted[start:end] != self.text[start:end]
        for liberties in _OUT_OF_ORDER:
            for text in [self._uncounted, self.text][: 1 + has_count]:
                self._legible = text
                yield liberties

    @cached_property
    def _uncounted(self) -> str:
        return without_counters(self.text)

    @property
    def has_time(self) -> bool:
        return self.work < self._effort

    @property
    def is_spent(self) -> bool:
        """Then only the likeliest outcome of a draw that shows is followed."""
        return self.work > 3 * self._effort

    def turned(self, history: History, test: Passed, line: int) -> History:
        if (key := (history, ("turned", test.ordinal))) not in self._children:
            self.work += 1
            self._children[key] = turned = history.turned(test, line)
            turned.horizon = line + budgets.LINES_ASTRAY
        return self._children[key]

    def _allow(self, liberties: int | None) -> None:
        """Draws in their own order are always followed. Only some other orders are."""
        other = self.work + budgets.OTHER_ORDERS
        self._limit = budgets.WORK_FOR_A_TURN if liberties == 0 else other

    def _fit(
        self,
        history: History,
        line: int,
        start: int,
        at: int,
        liberties: int | None,
        has_rivals: bool,
        found: list[History],
    ) -> bool:
        """`start` is where the line must stand, and `at` where to look for the next draw."""
        trace = history.trace
        for due in trace.lines[line:]:
            has_words = bool(due.values) and self.text.startswith(due.words[0], start)
            self._furthest = max(self._furthest, (start, has_words))
            if due.is_prompt or not due.stack:
                found += [history] * (is_exact := self.text[start:] == due.text)
                return is_exact
            if not self.text.startswith(due.text + "\n", start):
                return False
            start += len(due.text) + 1
        if not trace.need or self.work > self._limit:
            return False
        state = self._state(history) if has_rivals else None
        if state in self._met:
            self._blur(history, self._met[state][0])
            return self._met[state][1]
        line, at, fits = len(trace.lines), max(at, start), False
        is_shown = self._showing.is_shown(history)
        if is_shown and liberties is None and len(trace.need.draw.domain) > budgets.OTHER_ORDERS:
            return False
        if is_shown and has_rivals and self._showing.lacks_an_item(history, self.text):
            return False
        if is_shown and liberties is not None:
            at = self._showing.start_of(history, self.text, start, at)
            seen = self._sightings(history, 0, len(self.text), at)
            for rank, (part, end) in enumerate(islice(seen, None if liberties else 1)):
                child, left = self._child(history, part), liberties - bool(rank)
                if fits := self._fit(child, line, start, end, left, has_rivals, found):
                    break
        else:
            for part in islice(trace.need.parts(), budgets.OUTCOMES):
                fits |= self._fit(
                    self._child(history, part), line, start, at, liberties, True, found
                )
        if state:
            self._met[state] = history, fits
        return fits

    def _spread(
        self, history: History, line: int, sweep: Sweep, at: int, liberties: int, width: int
    ) -> Iterator[History]:
        """`width` is the number of outcomes beside this one."""
        if len(history.trace.lines) > line or not (tested := history.trace.need):
            yield history
            return
        need = self._showing.need_of(history)
        options: list[tuple[Sighting, int]] = []
        # With no place to go by, any other number may be taken for it, so a few are all tried.
        is_few = self._showing.is_homeless(history) and self.has_time
        most = max(sweep.most, budgets.NEAR_OUTCOMES * is_few)
        if not self._showing.is_shown(history) or width * len(need.draw.domain) <= most:
            options = [(Sighting(part, at), 0) for part in islice(need.parts(), budgets.OUTCOMES)]
        else:
            self.has_guessed = True
            first, last = sweep.start, sweep.end
            if self._showing.is_later(history):
                self.has_looked_ahead, last = True, len(self.text)
                at = max(at, self.text.find("\n", first))
            at = self._showing.start_of(history, self.text[:last], first, at)
            seen = self._sightings(history, first, last, at, past_ends=not sweep.most)
            seen = islice(seen, None if liberties else 1)
            options = [(each, bool(rank)) for rank, each in enumerate(seen)]
            is_first = self.has_time and not history.occasion[1]
            unseen = () if options else _stand_ins(tested if is_first else need)
            options += [(Sighting(part, at), 0) for part in unseen]
        options = [(each, left) for each, cost in options if (left := liberties - cost) >= 0]
        for (part, end), left in options:
            if self.work <= self._limit or part is options[0][0].part:
                child = self._child(history, part)
                yield from self._spread(child, line, sweep, end, left, width * len(options))

    def _sightings(
        self, history: History, first: int, last: int, at: int, *, past_ends: bool = False
    ) -> Iterator[Sighting]:
        """A loop that draws until it gets something new must not be given the same text again."""
        line = self.text[self.text.rfind("\n", 0, at) + 1 :].partition("\n")[0]
        if (spelt := self._showing.spelling(history, line)) is not None:
            return (Sighting(part, at) for part in spelt)
        first = max(first, at) if history.occasion[1] >= len(_OUT_OF_ORDER) else first
        need = self._showing.need_of(history)
        text = self._legible[first:last]
        is_joined = self._showing.is_in_a_row(history) and is_run_together(line)
        seen = sightings(need, text, at - first, past_ends=past_ends, run_together=is_joined)
        return (Sighting(part, first + end) for part, end in islice(seen, budgets.NEAR_OUTCOMES))

    def _child(self, history: History, part: Split) -> History:
        assert history.trace.need
        if (key := (history, (part.domain[0], len(part.domain)))) not in self._children:
            self.work += 1
            self._children[key] = history.narrowed(
                history.trace.need.draw, part.domain, self._showing.may_share
            )
        return self._children[key]

    def _state(self, history: History) -> Hashable:
        """Outcomes multiply where a new draw is needed, so alike ones are merged there."""
        trace = history.trace
        is_new = trace.need and trace.need.draw.number not in history.picks
        if not (is_new and history.has_new_line and trace.lines):
            return None
        return len(trace.lines), history.turns, history.state()

    def _distinct(self, histories: Sequence[History], line: int) -> Sequence[History]:
        kept: dict[Hashable, History] = {}
        for history in histories if histories[1:] else ():
            state = self._state(history) if len(history.trace.lines) == line else None
            self._blur(history, kept.setdefault(state or history, history))
        return list(kept.values()) or histories

    def _blur(self, dropped: History, kept: History) -> None:
        numbers = dropped.picks.keys() | kept.picks.keys() if dropped is not kept else ()
        self._blurred.update(n for n in numbers if dropped.picks.get(n) != kept.picks.get(n))


def _stand_ins(need: Need) -> list[Split]:
    """Where the screen has nothing to read: an outcome for each answer to a test, or else any."""
    domain = need.draw.domain
    index = domain[hash((need.draw.number, len(domain))) % len(domain)]
    if not need.is_test:
        return [Split((index,), need.answer(index))]
    parts = islice(need.parts(), budgets.NEAR_OUTCOMES)
    return [Split((index if index in own else own[0],), answer) for own, answer in parts]


def _closest(dues: list[tuple[History, OutputLine]], text: str) -> list[tuple[History, OutputLine]]:
    """Of each kind of line, the outcomes that are most like a text with wrong values."""

    def likeness(due: OutputLine) -> tuple[int, int]:
        return sum(value.shown in text for value in due.values), sum(
            map(str.__eq__, due.text, text)
        )

    best = {due.kind: due.text for due in sorted((due for _, due in dues[::-1]), key=likeness)}
    return [(history, due) for history, due in dues if due.text == best[due.kind]]


def _is_in_order(due: OutputLine, text: str) -> bool:
    numbers = [number for value in due.values for number in NUMBER_SHOWN.findall(value.shown)]
    left = iter(NUMBER_SHOWN.findall(text))
    return all(number in left for number in numbers)


def _digits(text: str) -> int:
    return sum(map(str.isdecimal, text))
