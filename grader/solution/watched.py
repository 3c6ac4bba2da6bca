"""An execution in which every draw is decided, and which notes what the solution does."""

from __future__ import annotations

import ast
import sys
import traceback
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from itertools import islice, pairwise
from math import inf
from typing import Any

from grader.solution import budgets
from grader.solution.comparisons import (
    FIRST_PASS,
    Bound,
    Comparison,
    Number,
    Operator,
    is_number,
    parts_compared,
)
from grader.solution.execution import Execution
from grader.solution.features import Feature
from grader.solution.game_history import History
from grader.solution.instrument import Site
from grader.solution.pieces import UNSET, Filled
from grader.solution.syntax import name_of
from grader.solution.trace import OutputLine, Trace
from grader.solution.variation import NUMBER

NEGATIVE = "negative"
_COMPARISONS_KEPT = 2000
_MEMBERS_KEPT = 200
# A question that is asked again may have a line or two of its own above its prompt.
_LINES_OF_A_QUESTION = 3


class Watched(Execution):
    """`answer` is asked for each reply past the history's, and may give None to stop there.

    Nothing is noted of the part that `before` has been through.
    """

    def __init__(
        self,
        history: History,
        luck: int,
        answer: Callable[[Watched], str | None] | None = None,
        before: Trace | None = None,
    ) -> None:
        super().__init__(history, before, luck)
        self.luck = luck
        self._codes = history.program.code.watched
        self._respond = answer
        self._operands: dict[int, Any] = {}
        self._compared: set[int] = set()
        self.features: set[Feature] = set()
        self.comparisons: list[Comparison] = []
        # For each bound, the two sides when they were nearest.
        self.nearest: dict[Bound, tuple[Number, Number]] = {}
        self.most_comparisons = _COMPARISONS_KEPT
        # The trace as it was at each prompt.
        self.turns: list[Trace] = []
        # The replies, by their numbers, that it has parsed as numbers.
        self.numeric: set[int] = set()
        # After how many replies it came to where a right program may do either of two things.
        self.toss_up: int | None = None
        # What the solution has done with no branch for it. Only a sample can rule on that.
        self.oddities: set[Hashable] = set()
        self._added: set[tuple[int, str]] = set()
        # The variables that are rounded as soon as they are set.
        self.places: Mapping[str, int] = {}
        self._builtins |= {"round": self._round, "max": self._best(max), "min": self._best(min)}

    def run(self) -> Trace:
        trace = super().run()
        for line in trace.lines[len(self._before.lines) :]:
            # An empty value can change a line's spaces, and the solution then says nothing new.
            said = line.stack[:1], "".join(line.words).strip()
            self.features.update([Feature("line", line.kind), Feature("said", said)])
        kinds = [line.kind for line in trace.lines] if not self._before.lines else []
        asked = (number for number in range(len(kinds)) if trace.lines[number].is_prompt)
        self.features.update(
            Feature("again", kinds[first], tuple(kinds[first + 1 : second]))
            for first, second in pairwise(asked)
            if kinds[first] == kinds[second] and second - first <= _LINES_OF_A_QUESTION
        )
        return trace

    def played(self) -> Watched:
        self.run()
        return self

    @property
    def prompts(self) -> list[OutputLine]:
        return [line for line in self.trace.lines if line.is_prompt]

    @property
    def is_fair(self) -> bool:
        return not self.trace.failure and self.toss_up is None

    def gap(self, bound: Bound) -> float:
        return _difference(*self.nearest[bound])

    def test(self, site: int, condition: object) -> bool:
        outcome = super().test(site, condition)
        self.features.add(Feature("test", site, outcome))
        return outcome

    def reached(self, site: int) -> None:
        self.features.update([Feature("test", site, True), Feature("handled", site)])

    def operand(self, site: int, side: int, value: Any) -> Any:
        left, self._operands[site] = self._operands.get(site), value
        if not side or self.trace.calls < self._before.calls:
            return value
        own = self._sites[site]
        operator = Operator(site, side, self._entry_among(own, side, left, value))
        if is_number(left) and is_number(value):
            if own.is_of_loop and site not in self._compared and not self.chance.draws:
                self._meet(Bound(operator, FIRST_PASS), left, value)
            self._meet(Bound(operator, 0), left, value)
        elif type(left) is not str:
            pairs = parts_compared(left, value, own.has_written_side(side))
            for part, pair in enumerate(pairs):
                self._meet(Bound(operator, part), *pair)
        if len(self.comparisons) < self.most_comparisons:
            operands = as_it_is(left), as_it_is(value)
            self.comparisons.append(Comparison(operator, operands, self.asked))
        return value

    def _entry_among(self, site: Site, side: int, left: Any, right: Any) -> Number | None:
        for value, is_entry in (left, site.entries[side - 1]), (right, site.entries[side]):
            if (
                is_entry
                and is_number(value)
                and value in self.history.program.outline.literals.entries
            ):
                return value
        return None

    def _meet(self, bound: Bound, left: Number, right: Number) -> None:
        site, gap = bound.operator.site, _difference(left, right)
        # The best so far may have started as this very item.
        is_tie = left == right and site in self._compared
        self._compared.add(site)
        self.features.add(Feature("bound", bound, side := (left > right) - (left < right)))
        if type(left) is type(right) is int:
            # Whole numbers can also miss a bound by one.
            self.features.add(Feature("gap", bound, gap if abs(gap) == 1 else 0))
        elif right and not self.chance.draws:
            is_beside = abs(gap) < 1 and abs(gap) < budgets.BESIDE * abs(_difference(right, 0))
            self.features.add(Feature("gap", bound, side * is_beside))
            # A rate that starts at the bound shows in the cents only some way past it.
            self.features.add(Feature("clear", bound, side > 0 and not is_beside))
        if abs(gap) < (abs(self.gap(bound)) if bound in self.nearest else inf):
            self.nearest[bound] = left, right
        is_open = _is_too_close(left, right) and not (
            left == right and self._is_as_typed(bound, left)
        )
        if (is_open or (is_tie and self._keeps_the_best(site))) and self._sites[site].is_fork:
            self._note_toss_up()

    def _is_as_typed(self, bound: Bound, number: Number) -> bool:
        """A reply of 1.6 equals a bound that is written as 1.6, in any program."""
        is_written = self._sites[bound.operator.site].names_bound(bound.operator)
        replies = filter(NUMBER.fullmatch, self.replies[: self.asked])
        return is_written and float(number) in map(float, replies)

    def entry(self, site: int, key: Any) -> Any:
        """`get` may be given any text, so only its numbers are noted."""
        is_text = type(key) is str and isinstance(self._sites[site].node, ast.Subscript)
        if is_text or (type(key) is int and 0 <= key < _MEMBERS_KEPT):
            self.features.add(Feature("entry", site, key))
        return key

    def power(self, site: int, result: Any) -> Any:
        """`**` makes a complex number of a negative one's root, where `math.pow` has an error."""
        if type(result) is complex:
            self._note_toss_up()
        return result

    def divisor(self, site: int, value: Callable[[], object]) -> None:
        """The solution may never come to divide by this zero, where a right program would."""
        with suppress(AttributeError, LookupError, NameError, TypeError, ZeroDivisionError):
            if value() == 0:
                self._note_toss_up()

    def parsed(self, site: int, value: Any) -> Any:
        if isinstance(value, str):
            asked = reversed(range(self.asked))
            self.numeric.add(
                next((n for n in asked if self.replies[n].strip() == value.strip()), -1)
            )
        elif isinstance(value, float) and name_of(self._sites[site].node) == "int":
            is_nearly_whole = value != round(value) and _is_too_close(value, round(value))
            if is_nearly_whole:
                self._note_toss_up()
        return value

    def kept(self, site: int, name: str, value: Any, *keys: Any) -> Any:
        if keys and type(keys[0]) is str and self.history.program.adds_blindly(site):
            if (site, keys[0]) in self._added:
                # One right program keeps the first entry of a name, and another the last.
                self._note_oddity(("added again", site))
            self._added.add((site, keys[0]))
        if type(value) is float and name in self.places:
            return round(value, self.places[name])
        return value

    def _answer(self) -> None:
        reply = self._respond(self) if self._respond else None
        if reply is None:
            self._stop()
        else:
            self.replies.append(reply)

    def _add_line(self, *args: Any, **named: Any) -> None:
        super()._add_line(*args, **named)
        trace = self.trace
        if trace.lines[-1].is_prompt:
            lines, draws = trace.lines[:], self.chance.draws[:]
            calls, tests, steps = trace.calls, trace.tests, trace.steps
            self.turns.append(
                Trace(lines=lines, draws=draws, calls=calls, tests=tests, steps=steps)
            )
        if (error := sys.exc_info()[1]) and self._shows_pythons_own(error, trace.lines[-1]):
            self._note_toss_up()
        for value in trace.lines[-1].values:
            if isinstance(value.raw, float) and rounds_either_way(value.raw, value.show):
                self._note_toss_up()
            elif self._is_untested_negative(value, trace.lines[-1]):
                self._note_oddity(NEGATIVE)
            elif value.raw in (inf, -inf) or value.raw is UNSET:
                # The largest of no numbers is still what the search for it began with.
                self._note_oddity(("unset", trace.lines[-1].stack[:1]))

    def _is_untested_negative(self, value: Filled, line: OutputLine) -> bool:
        """Nothing says what to do with change below zero, where less is paid than is owed."""
        outline = self.history.program.outline
        if not (is_number(value.raw) and value.raw < 0):
            return False
        forks = outline.forks_of(line.stack)
        is_in_a_branch = any(isinstance(fork, ast.If | ast.Match) for fork in forks)
        return not is_in_a_branch and value.hole.names.isdisjoint(outline.tested)

    def _shows_pythons_own(self, error: BaseException, line: OutputLine) -> bool:
        """No handout asks for the message of an error that the solution did not raise itself."""
        *_, (frame, number) = traceback.walk_tb(error.__traceback__)
        raiser = self.history.program.outline.statements.get((frame.f_code.co_filename, number))
        return not isinstance(raiser, ast.Raise) and any(x.shown == str(error) for x in line.values)

    def _note_oddity(self, oddity: Hashable) -> None:
        self.oddities.add(oddity)
        if (usual := self.history.program.usual) is not None and oddity not in usual:
            self._note_toss_up()

    def _note_toss_up(self) -> None:
        if self.toss_up is None and self.trace.calls >= self._before.calls:
            self.toss_up = self.asked

    def _round(self, number: Any, places: int | None = None) -> Any:
        if isinstance(number, float) and rounds_either_way(number, lambda x: round(x, places)):
            self._note_toss_up()
        return round(number, places)

    def _best(self, pick: Callable[..., Any]) -> Callable[..., Any]:
        def best(*args: Any, **options: Any) -> Any:
            items = list(args[0]) if len(args) == 1 else args
            if options.get("key") and pick(items, **options) != pick(items[::-1], **options):
                self._note_toss_up()
            return pick(items, **options)

        return best

    def _keeps_the_best(self, site: int) -> bool:
        """As `if score > best: best, leader = score, name` does, which may keep either of a tie."""
        node = self._sites[site].node
        test = self.history.program.outline.parents[node]
        sides = {ast.dump(side) for side in (node.left, *node.comparators)}
        body = test.body if isinstance(test, ast.If) else []
        stores = [part for part in body if isinstance(part, ast.Assign)]
        values = (value for part in stores for value in getattr(part.value, "elts", [part.value]))
        copies = [ast.dump(x) in sides for x in values if not isinstance(x, ast.Constant)]
        return any(copies) and not all(copies)


def held_by(game: Watched) -> dict[str, Any]:
    """The variables in reach, with the attributes of the solution's own objects."""
    found: dict[str, Any] = {}
    for scope in reversed(game.variables()):
        for name, value in scope.items():
            if not (name.startswith("__") or callable(value) or isinstance(value, type(ast))):
                found |= {name: value, **getattr(value, "__dict__", {})}
    return found


def rounds_either_way(number: float, show: Callable[[float], Any]) -> list[Any]:
    """The two ways to show a number that lies halfway, or else nothing."""
    margin = max(abs(number), 1) * budgets.NOISE
    ways = [show(number + margin * times) for times in (-2, -1, 1, 2)]
    is_tie = ways[0] == ways[1] != ways[2] == ways[3]
    return ways[1:3] if is_tie and abs(number) > margin else []


def _difference(left: Number, right: Number) -> float:
    try:
        return float(left) - float(right)
    except OverflowError:
        return inf


def _is_too_close(left: Number, right: Number) -> bool:
    """Floats that are equal on paper are so in every program only if no digit has been lost."""
    if not (isinstance(left, float) or isinstance(right, float)):
        return False
    first, second = float(left), float(right)
    is_exact = first == second and (first * 64).is_integer()
    return not is_exact and abs(first - second) < budgets.NOISE * max(abs(first), 1)


def as_it_is(value: Any) -> Any:
    """A collection as it is now, in an order that does not depend on the interpreter."""
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)[:_MEMBERS_KEPT]
    is_collection = isinstance(value, list | dict) or type(value).__name__.startswith("dict_")
    return members(value) if is_collection else value


def members(value: Iterable[Any]) -> list[Any]:
    return list(islice(value, _MEMBERS_KEPT))
