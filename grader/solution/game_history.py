"""The whole state of a game: the replies so far, and what is known of each draw.

To go on from it, the solution is run again with one more reply, or with more known of a draw.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping

from grader.solution.budgets import FAR_OUT, LINES_ASTRAY, STEPS
from grader.solution.execution import Execution
from grader.solution.instrument import SolutionCode
from grader.solution.surroundings import Inputs
from grader.solution.trace import Passed, Stack, Trace
from grader.solution.undecided import Domain, Draw


class History:
    """`turns` are the judged tests, by their ordinals, at which it goes the wrong way."""

    __slots__ = (
        "_before",
        "_beyond",
        "_last_need",
        "_last_turn",
        "_state",
        "_trace",
        "horizon",
        "inputs",
        "most_steps",
        "picks",
        "program",
        "read",
        "replies",
        "shared",
        "turns",
    )

    def __init__(
        self,
        program: SolutionCode,
        inputs: Inputs,
        replies: tuple[str, ...] = (),
        picks: Mapping[int, Domain] | None = None,
        turns: frozenset[int] = frozenset(),
    ) -> None:
        self.program = program
        self.inputs = inputs
        self.replies = replies
        self.picks = picks or {}
        self.turns = turns
        self.most_steps = STEPS
        # Its trace need go no further than this line for now.
        self.horizon = sys.maxsize
        # The draws that have been narrowed since the last line.
        self.read: tuple[int, ...] = ()
        # Of a history that many runs come to: the histories that have gone on from it.
        self.shared: dict[Hashable, History] | None = None
        self._before: Trace | None = None
        self._trace: Trace | None = None
        self._state: Hashable = None
        self._beyond: tuple[Draw, ...] | None = None
        # As far as the last prompt that has been answered.
        self._last_turn: Trace | None = None
        self._last_need: tuple[int, Stack, int] = (-1, (), 0)

    @property
    def trace(self) -> Trace:
        if self._trace is None:
            execution = Execution(self, self._before)
            execution.horizon = self.horizon
            self._trace, self._before = execution.run(), None
        return self._trace

    @property
    def beyond(self) -> tuple[Draw, ...]:
        """The draws at which it follows a program that has drawn a number outside the range."""
        if self._beyond is None:
            draws = (draw for draw in self.trace.draws if draw.number in self.picks)
            self._beyond = tuple(
                draw for draw in draws if not 0 <= self.picks[draw.number][0] < len(draw.options)
            )
        return self._beyond

    @property
    def has_new_line(self) -> bool:
        """Whether anything has been printed since a draw was last narrowed."""
        return self._last_need[0] != len(self.trace.lines)

    @property
    def occasion(self) -> tuple[Stack, int]:
        """Where a draw is needed, and how many have just been needed there."""
        _, stack, count = self._last_need
        is_again = not self.has_new_line and stack == self.trace.need_stack
        return self.trace.need_stack, count + 1 if is_again else 0

    def replied(self, reply: str, known: Trace | None = None, is_shared: bool = False) -> History:
        """`known` is its trace, if that has been worked out before."""
        if not (child := (self.shared or {}).get(reply)):
            child = self._child(self.picks, self.turns, self.trace)
            child.replies, child._last_turn = (*self.replies, reply), self.trace
            child._trace = known
            if is_shared and self.shared is not None:
                self.shared[reply], child.shared = child, {}
        return child

    def narrowed(self, draw: Draw, domain: Domain, may_share: Callable[[History], bool]) -> History:
        key = domain[0], len(domain)
        if not (child := (self.shared or {}).get(key)):
            child = self._child({**self.picks, draw.number: domain}, self.turns, self.trace)
            child.read = (*(() if self.has_new_line else self.read), draw.number)
            child._last_need = len(self.trace.lines), *self.occasion
            if self.shared is not None and may_share(self):
                self.shared[key], child.shared = child, {}
        return child

    def go_past(self, line: int) -> None:
        if self.trace.is_paused and len(self.trace.lines) <= line:
            self._before, self._trace, self.horizon = self._trace, None, line + LINES_ASTRAY

    def turned(self, test: Passed, line: int) -> History:
        """`test` is on the way to that line. The draws after it are others now, and so unknown."""
        picks = {number: own for number, own in self.picks.items() if number < test.draws}
        before = self.trace.until(test, line) or self._last_turn
        return self._child(picks, self.turns | {test.ordinal}, before)

    def with_picks(self, picks: Mapping[int, Domain]) -> History:
        """The same replies with other draws."""
        return self._child(picks, self.turns, None)

    def decided(self, trace: Trace) -> History:
        """With the draws of a trace in which all are decided."""
        child = self.with_picks({draw.number: draw.domain for draw in trace.draws})
        child._trace = trace
        return child

    def stretched(self, draw: Draw) -> Iterator[History]:
        """With the draw just below its range, and anywhere above it, if it may be at that end."""
        count = len(draw.options)
        for end, domain in (0, range(-1, 0)), (count - 1, range(count, FAR_OUT * count)):
            if end in draw.domain:
                yield self._child({**self.picks, draw.number: domain}, self.turns, None)

    def _child(
        self, picks: Mapping[int, Domain], turns: frozenset[int], before: Trace | None
    ) -> History:
        child = History(self.program, self.inputs, self.replies, picks, turns)
        child._before, child._last_turn = before, self._last_turn
        if turns:
            child.most_steps = self.most_steps if self.trace.is_paused else self.trace.steps_astray
        return child

    def state(self) -> Hashable:
        """Equal for histories that go on alike from the draw that is needed.

        A test that calls nothing has all its state in variables, by which time older draws may be
        forgotten. Any other statement may hold more, so then the state is that at the last line.
        """
        self._state = self._state or self._find_state()
        return self._state

    def _find_state(self) -> Hashable:
        lines, (place, *_) = len(self.trace.lines), self.trace.need_stack
        is_later = self._last_turn and len(self._last_turn.lines) < lines
        execution = Execution(self, self._last_turn if is_later else None)
        test = getattr(self.program.outline.statements[place], "test", None)
        calls = (node for node in ast.walk(test) if isinstance(node, ast.Call)) if test else ()
        execution.keeps_state = bool(test) and not any(calls) and not self.trace.unfinished
        execution.last_line = None if execution.keeps_state else lines
        execution.run()
        return execution.state or id(self)
