"""Searches for draws that explain a turn, where there are too many outcomes to follow them all.

It starts from the luck that the program was given, which is right at once if the program draws as
the solution does. Then it changes a draw at a time, and keeps each change that takes the values no
further from those on the screen. Draws of earlier turns may change too, if their lines do not.
"""

import re
from collections.abc import Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from random import Random
from typing import NamedTuple

from grader.solution import budgets
from grader.solution.budgets import MANY_OUTCOMES
from grader.solution.execution import Execution
from grader.solution.game_history import History
from grader.solution.misfit import Misfit, in_order_shown, misfit, number_of, tokens, wanted_by
from grader.solution.on_screen import leaves_of
from grader.solution.trace import Passed, Trace
from grader.solution.undecided import Domain, Draw, fingerprint

Picks = Mapping[int, Domain]
# So many of a draw's outcomes are tried at a time. Of more, one is aimed at, in a few steps.
_WIDE, _STEPS_TO_AIM = 16, 3
# No letter can be aimed at, so all of so many are tried.
_ALPHABET = 26
# A value of a sorted list is looked for in the places of so many wrong ones near it.
_NEIGHBOURS = 4


class Target(NamedTuple):
    """One turn of a program's output."""

    text: str
    # The number of its first line.
    first: int
    luck: int
    # The kinds of line that this program is known to get wrong.
    wrong: frozenset[Hashable]
    # The files whose text follows that of a last turn.
    files: Sequence[str]


class Guess(NamedTuple):
    trace: Trace
    misfit: Misfit

    @property
    def picks(self) -> dict[int, Domain]:
        return {draw.number: draw.domain for draw in self.trace.draws}


class Fitting:
    """It does for a solution that is searched what `Outcomes` does for one that is read.

    `found` keeps each answer, as a run is read more than once.
    """

    def __init__(self, target: Target, effort: int, found: dict[Hashable, Guess | None]) -> None:
        self.text = target.text
        self.last_line = target.first + target.text.count("\n")
        self.work = 0
        # Whether some value was left unexplained.
        self.has_given_up = False
        self._target, self._effort, self._found = target, effort, found

    @property
    def has_time(self) -> bool:
        return self.work < self._effort

    @property
    def is_spent(self) -> bool:
        return self.work > 3 * self._effort

    def exact(self, histories: Sequence[History], line: int) -> list[History]:
        """The best that can be found, whether it is exact or not."""
        return [self._fitted(history, line, self._effort) for history in histories]

    def possible(self, histories: Sequence[History], line: int, at: int) -> list[History]:
        """A wrong turn is only a doubt to be tried, so it gets a small part of the effort."""
        effort = self._effort // budgets.SHARE_ASTRAY * (not self.is_spent)
        return [self._fitted(own, line, effort) if own.trace.need else own for own in histories]

    def turned(self, history: History, test: Passed, line: int) -> History:
        self.work += 1
        return history.turned(test, line)

    def _fitted(self, history: History, line: int, effort: int) -> History:
        said = tuple(own.text for own in history.trace.lines[:line])
        # A wrong turn is known by its place among the tests, so the draws before it must stay.
        kept = {n: tuple(own) for n, own in history.picks.items() if history.turns}
        given = repr((history.inputs, history.replies, history.turns, kept))
        if (key := (given, said, self.text)) not in self._found:
            search = _Search(history, said, self._target, kept)
            self._found[key] = search.best(effort)
            self.work += search.work
        if not (guess := self._found[key]):
            return history
        self.has_given_up |= bool(guess.misfit.wrong) and effort == self._effort
        return history.decided(guess.trace)


class _Search:
    """The lines that have been `said` must stay as they are, and so must the `kept` draws."""

    def __init__(self, history: History, said: Sequence[str], target: Target, kept: Picks) -> None:
        self._history, self._said, self._target, self._kept = history, said, target, kept
        shown = list(tokens(target.text))
        del shown[budgets.TOKENS_SEARCHED : -budgets.TOKENS_SEARCHED]
        self._misfit = cache(lambda wanted: misfit(wanted, shown))
        self._length = len(shown)
        self._random = Random(f"{target.luck} {target.text}")
        self.work = 0

    def best(self, effort: int) -> Guess | None:
        best = None
        for guess in self._guesses():
            if guess and (not best or guess.misfit.rank < best.misfit.rank):
                best = guess
            # With every value found, what is left over is most likely the program's own.
            limit = effort if not best or best.misfit.news else effort // budgets.SHARE_OF_EFFORT
            if self.work > limit or (best and not (best.misfit.distance and best.trace.draws)):
                break
        return best

    def _guesses(self) -> Iterator[Guess | None]:
        """Without end. None stands for draws that the earlier lines rule out."""
        picks, luck, nearest = self._kept, self._target.luck, None
        for attempt in count():
            yield (guess := self._tried(picks, luck))
            if guess:
                guess = yield from self._climb(guess)
                nearest = min(guess, nearest or guess, key=_distance)
            picks, luck = self._history.picks, self._random.getrandbits(30)
            if nearest and attempt % 2 and (free := self._free(nearest)):
                # It may be stuck for want of a few changes at once.
                few = self._random.choices(free, k=budgets.DRAWS_SHAKEN)
                picks = {n: own for n, own in nearest.picks.items() if n not in few}

    def _climb(self, guess: Guess) -> Generator[Guess | None, None, Guess]:
        """Goes through the draws in turn, for as long as that brings it nearer.

        It keeps to those that show as wrong values, until they give no more.
        """
        keeps_to_shown = True
        while True:
            for number in self._free(start := guess):
                for draw in guess.trace.draws[number:][:1]:
                    if not keeps_to_shown or _as_shown(guess, draw):
                        guess = yield from self._varied(guess, draw)
            is_nearer = _distance(guess) < _distance(start)
            if not (is_nearer or keeps_to_shown):
                return guess
            keeps_to_shown = is_nearer

    def _varied(self, guess: Guess, draw: Draw) -> Generator[Guess | None, None, Guess]:
        """Gives the guess with the best outcome that it finds for one draw."""
        best, outcomes = guess, self._other_outcomes(guess, draw)
        is_shown = bool(_as_shown(guess, draw))
        for tried, index in enumerate(outcomes):
            yield (other := self._changed(guess, draw, index))
            if other and _distance(other) <= _distance(best):
                best = other
            is_idle = not tried and (not other or other.misfit == guess.misfit)
            if is_idle or len(best.misfit.wrong) < len(guess.misfit.wrong):
                break
            if other and not is_shown and (root := _root(guess, other, draw)) is not None:
                is_new = root not in outcomes[: tried + 1] and tried < _STEPS_TO_AIM
                outcomes[tried + 1 :] = [root] * is_new
        return best

    def _free(self, guess: Guess) -> list[int]:
        """The draws that may be changed. The cards that are never dealt are not worth it."""
        draws = guess.trace.draws
        dealt = {draw.number: draw.domain for draw in draws if not draw.siblings}
        while len(dealt) < len(draws) and (need := self._history.with_picks(dealt).trace.need):
            self.work += 1
            dealt = dealt | {need.draw.number: draws[need.draw.number].domain}
        return [n for n in dealt if n not in self._kept and len(draws[n].options) > 1]

    def _other_outcomes(self, guess: Guess, draw: Draw) -> list[int]:
        """First those that put what is on the screen in the place of a wrong value."""
        options, index = draw.options, draw.domain[0]
        meant = _as_shown(guess, draw)
        near: Iterable[int] = range(max(index - MANY_OUTCOMES, 0), index + MANY_OUTCOMES)
        if type(options) is range:
            numbers = (int(own[0]) for own in meant if re.fullmatch(r"-?\d+", own[0]))
            near = [options.index(number) for number in numbers if number in options]
        likely = [n for n in near if meant and n < len(options) and _tokens_of(options[n]) in meant]
        likely.sort(key=lambda n: meant.index(_tokens_of(options[n])))
        tries = len(options) if len(options) <= _ALPHABET else _WIDE
        others = self._random.sample(range(len(options)), tries)
        distinct = {fingerprint(options[n]): n for n in (*likely, *others)}
        distinct.pop(fingerprint(options[index]), None)
        return [*distinct.values()]

    def _changed(self, guess: Guess, draw: Draw, index: int) -> Guess | None:
        """In a shuffle, two cards change places. Later draws that no longer fit are made afresh."""
        swapped = {own.number: draw.domain for own in draw.siblings if own.domain[0] == index}
        picks = guess.picks | swapped | {draw.number: (index,)}
        luck = self._random.getrandbits(30)
        if (other := self._tried(picks, luck)) or draw.number in self._history.picks:
            return other
        return self._tried({n: own for n, own in picks.items() if n <= draw.number}, luck)

    def _tried(self, picks: Picks, luck: int) -> Guess | None:
        trace = Execution(self._history.with_picks(picks), luck=luck).run()
        self.work += (
            1
            + (len(trace.draws) + max(len(trace.lines), self._length // 2)) // budgets.DRAWS_A_STEP
        )
        is_same = tuple(line.text for line in trace.lines[: len(self._said)]) == self._said
        if trace.failure or not (is_same and all(map(_is_possible, trace.draws))):
            return None
        lines = in_order_shown(trace.lines[self._target.first :], self._target.text)
        lines = [*lines, *trace.lines_of(self._target.files)]
        return Guess(trace, self._misfit(tuple(wanted_by(lines, self._target.wrong))))


def _is_possible(draw: Draw) -> bool:
    """After a change, the outcome that was picked for one draw may have gone to another."""
    index, is_first = draw.domain[0], bool(draw.siblings) and draw.siblings[0] is draw
    is_distinct = not is_first or len({x.domain[0] for x in draw.siblings}) == len(draw.siblings)
    is_offered = index < len(draw.options) and (not draw.weights or draw.weights[index] > 0)
    return is_distinct and is_offered


def _distance(guess: Guess) -> float:
    return guess.misfit.distance


def _as_shown(guess: Guess, draw: Draw) -> list[list[str]]:
    """For each wrong value that a draw's outcome has, the outcome with what is shown instead.

    In a sorted list, that may stand a little way off.
    """
    own, wrong = _tokens_of(draw.options[draw.domain[0]]), guess.misfit.wrong
    return [
        [wrong[other][1] if token == due else token for token in own]
        for place, (due, _) in wrong.items()
        if due in own
        for other in sorted(wrong, key=lambda other: abs(other - place))[:_NEIGHBOURS]
    ]


def _tokens_of(option: object) -> list[str]:
    return [token for leaf in leaves_of(option) for token in tokens(leaf)]


def _root(guess: Guess, other: Guess, draw: Draw) -> int | None:
    """The outcome of a wide draw that gives a wrong number its value, if that is in proportion."""
    if len(draw.options) <= _WIDE or not other.trace.draws[draw.number :]:
        return None
    old, new = draw.domain[0], other.trace.draws[draw.number].domain[0]
    for place, (due, shown) in guess.misfit.wrong.items():
        was, now, aim = map(number_of, (due, other.misfit.wrong.get(place, [shown])[0], shown))
        if was is not None and now is not None and aim is not None and was != now:
            root = round(old + (new - old) * (aim - was) / (now - was))
            return min(max(root, 0), len(draw.options) - 1)
    return None
