"""Searches for the input that takes a solution to each side of a bound, and down each branch.

A number is brought to a bound by the secant method: it is changed a little, and the value that is
compared is taken to change in proportion. What that leaves closed is tried with `leaps.py`.
"""

import ast
import math
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from random import Random

from grader.solution import budgets
from grader.solution.commands import as_command
from grader.solution.comparisons import Bound
from grader.solution.exploration import Exploration
from grader.solution.features import Feature
from grader.solution.given import Given
from grader.solution.leaps import open_turns, other_lengths, other_texts, other_values
from grader.solution.steady import SteadyNumbers
from grader.solution.syntax import DRAWS
from grader.solution.variation import places_in, respelt
from grader.solution.watched import Watched


class Steering:
    """The exploration must keep each game that is found, before the next is asked for."""

    def __init__(self, explored: Exploration) -> None:
        program, self._prompts = explored.replies.program, explored.replies.prompts
        self._outline, self._sites = program.outline, program.code.sites
        self._games, self._reached, self._play = explored.games, explored.reached, explored.replay
        self._new_in = explored.new_in
        self._attempts: Counter[Bound] = Counter()
        self._leapt_from: set[Watched] = set()
        self._work, self._random = 0, Random(0)
        self._behind = program.behind
        self._steady = SteadyNumbers(())

    def found(self) -> Iterator[Watched]:
        """Each game may come to further bounds, so it goes on until nothing is left to try."""
        self._steady = SteadyNumbers(self._games)
        while self._work < budgets.WORK_OF_STEERING:
            bounds = [x for x in self._open_bounds() if self._attempts[x] < budgets.ATTEMPTS]
            self._attempts.update(bounds)
            for bound in bounds:
                share = max(budgets.TRIALS_OF_BOUNDS // len(bounds), budgets.FEWEST_TRIALS)
                # A number may go past the samples only for the sake of a bound or a branch.
                games = filter(self._opened_by, islice(self._towards(bound), share))
                yield from filter(self._is_answered, games)
            if bounds:
                continue
            if not (start := next((x for x in self._starts() if x not in self._leapt_from), None)):
                return
            self._leapt_from.add(start)
            yield from filter(self._is_answered, self._leaps(Given.of(start)))

    def _open_bounds(self) -> list[Bound]:
        met = dict.fromkeys(bound for game in self._games for bound in game.nearest)
        return [x for x in met if self._is_open(x) and self._is_undrawn(x.operator.site)]

    def _is_undrawn(self, site: int) -> bool:
        """What goes by a draw is left to luck."""
        return self._behind(site).isdisjoint(self._outline.drawn | DRAWS)

    def _is_open(self, bound: Bound) -> bool:
        wanted = [Feature("bound", bound, side) for side in (-1, 0, 1)]
        if Feature("gap", bound, 0) in self._reached:
            wanted += [Feature("gap", bound, gap) for gap in (-1, 1)]
        return not all(feature in self._reached for feature in wanted)

    def _nearest(self, bound: Bound) -> list[Watched]:
        """No amount meets a balance of zero, however near it is."""
        met = [game for game in self._games if bound in game.nearest]
        return sorted(met, key=lambda game: (0 in game.nearest[bound], abs(game.gap(bound))))

    def _towards(self, bound: Bound) -> Iterator[Watched]:
        for game in self._nearest(bound)[: budgets.GAMES_FOR_A_BOUND]:
            given = Given.of(game)
            for number in given.free(self._prompts)[: budgets.NUMBERS_STEERED]:
                if self._is_open(bound) and self._work < budgets.WORK_OF_STEERING:
                    yield from self._secant(given, number, bound)
            yield from self._respelt(given, bound)

    def _respelt(self, given: Given, bound: Bound) -> Iterator[Watched]:
        """A count of certain letters is brought to its bound by hill climbing."""
        behind, gaps = self._behind(bound.operator.site), set[float]()
        asked = self._prompts.answered(given.game)
        turns = [x for x in open_turns(given, self._prompts) if asked[x][0].into & behind]
        for trial in count():
            if not (turns and self._is_open(bound)) or (
                trial > budgets.FEWEST_TRIALS and len(gaps) < 2
            ):
                return
            turn = self._random.choice(turns)
            command = as_command(reply := given.replies()[turn], self._outline.literals.keywords)
            text = respelt(reply, len(command.keyword) if command else 0, self._random)
            yield (game := self._played(given.with_reply(turn, text)))
            if bound in game.nearest and game.is_fair and game.trace.is_over:
                gaps.add(game.gap(bound))
                given = (
                    Given.of(game) if abs(game.gap(bound)) <= abs(given.game.gap(bound)) else given
                )

    def _secant(self, given: Given, number: int, bound: Bound) -> Iterator[Watched]:
        places = places_in(given.numbers[number])
        unit, old = 10.0**-places, float(given.numbers[number])
        tried, old_gap = {round(old, places)}, given.game.gap(bound)
        # Where the number itself is held against one that the solution names, that one and its
        # neighbours are ruled on, however far off they are.
        pair = [float(side) for side in given.game.nearest[bound]]
        site, place, _ = bound.operator
        is_named = self._sites[site].names_bound(bound.operator)
        is_named &= given.is_typed(number) and old in pair
        # `while n > 0` is how a number is worked on, and does not rule on zero. Nor does `n == 1`.
        is_equality = isinstance(self._sites[site].node.ops[place - 1], ast.Eq | ast.NotEq)
        least = unit * (self._sites[site].is_of_loop or (is_equality and 0 not in pair))

        def allows(value: float) -> bool:
            is_beside = is_named and value >= least and any(abs(value - x) <= 1 for x in pair)
            return is_beside or given.allows(number, value)

        def played(value: float) -> Watched:
            return self._played(given.with_number(number, f"{value:.{places}f}"))

        new = old + unit if given.allows(number, old + unit) else old - unit
        if old_gap == 0 and allows(old - unit):
            yield played(old - unit)
        for _ in range(budgets.SECANT_STEPS):
            if (new := round(new, places)) in tried or not allows(new):
                return
            tried.add(new)
            yield (game := played(new))
            if bound not in game.nearest or (gap := game.gap(bound)) == old_gap:
                return
            if gap == 0 and places and allows(new + 1):
                yield played(new + 1)
            root = new - gap * (new - old) / (gap - old_gap)
            # Once on the bound, or as near as can be, the next step goes past it.
            step = math.copysign(unit, new - old)
            old, old_gap, new = new, gap, new + step if round(root, places) in tried else root

    def _starts(self) -> Iterator[Watched]:
        """A game at each test that has gone one way only, table, steady number and open bound."""
        yield from (self._reached[test] for test in self._one_way)
        at_tables = {game for feature, game in self._reached.items() if feature.kind == "entry"}
        yield from (game for game in reversed(self._games) if game in at_tables)
        yield from self._steady.games()
        yield from (self._nearest(bound)[0] for bound in self._open_bounds()[::-1])

    def _is_fixed(self, node: ast.AST) -> bool:
        return isinstance(node, ast.If | ast.While) and self._outline.is_guard(node)

    def _leaps(self, given: Given) -> Iterator[Watched]:
        """A text of another length may be malformed, so it must open what goes by its length."""
        is_varied = self._steady.are_varied_by
        has_lengths = any("len" in self._behind(site) for site in self._sites)
        lengths = other_lengths(given, self._prompts) if has_lengths else ()
        for game in map(self._played, islice(lengths, budgets.LEAPS_OF_A_GAME)):
            if any("len" in self._behind(x) for x in self._opened_by(game)) or is_varied(game):
                yield game
        texts = islice(other_texts(given, self._prompts), budgets.LEAPS_OF_A_GAME)
        yield from filter(
            self._passes_a_new_test, map(self._played, texts if self._one_way else ())
        )
        values = islice(other_values(given, self._prompts), budgets.LEAPS_OF_A_GAME)
        yield from (x for x in map(self._played, values) if self._opened_by(x) or is_varied(x))

    def _passes_a_new_test(self, game: Watched) -> bool:
        """To fail one is not enough: an `else` may be meant for one more text, and not for any."""
        return any(
            x.kind == "test" and x.detail and self._is_undrawn(x.at) for x in self._new_in(game)
        )

    @property
    def _one_way(self) -> list[Feature]:
        """The tests that have never gone the other way. Features come in no fixed order."""
        return [
            test
            for test in sorted(feature for feature in self._reached if feature.kind == "test")
            if test._replace(detail=not test.detail) not in self._reached
            if self._is_undrawn(test.at) and not self._is_fixed(self._sites[test.at].node)
        ]

    def _opened_by(self, game: Watched) -> list[int]:
        """The sites at which it is the first to meet something."""
        sites = (
            at.operator.site if isinstance(at, Bound) else at
            for kind, at, _ in self._new_in(game)
            if kind in ("test", "entry", "bound", "gap", "clear")
        )
        return list(filter(self._is_undrawn, sites))

    def _is_answered(self, game: Watched) -> bool:
        """A reply that falls past the last `elif`, with nothing said of it, is not ruled on."""
        new = self._new_in(game)
        failed = (self._sites[x.at].node for x in new if x.kind == "test" and not x.detail)
        return any(x.kind == "said" for x in new) or not any(
            map(self._outline.is_last_elif, failed)
        )

    def _played(self, given: Given) -> Watched:
        game = self._play(given)
        self._work += game.trace.steps + budgets.WORK_OF_A_PRINT * (game.trace.calls + 1)
        return game
