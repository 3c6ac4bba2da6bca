"""Goes through a run of the solution again, the same way, with other numbers in its variables."""

import ast
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from grader.judge.models.solution_states import NextLine
from grader.judge.observations import Observation
from grader.judge.retrace import Assignment, Retrace, Shown
from grader.judge.wording.values import numbers_in
from grader.solution.comparisons import is_number
from grader.solution.game_history import History
from grader.solution.instrument import PARSERS
from grader.solution.pieces import Filled
from grader.solution.syntax import name_of, sets_an_entry
from grader.solution.trace import OutputLine
from grader.solution.watched import Watched


def retrace_solution(run: Sequence[Observation], retrace: Retrace) -> None:
    dues = {seen: seen.due for seen in run if isinstance(seen.due, NextLine)}
    lines = {due.point.line: seen for seen, due in reversed(dues.items())}
    for last in [*dues.values()][-1:]:
        history, ways = last.histories[0], list[bool]()
        true = _Retraced(history, lines, Retrace() if retrace.figures else retrace, ways).played()
        if retrace.figures:
            own = _Retraced(history, lines, retrace, ways)
            own.most_steps = true.trace.steps_astray
            own.run()


class _Retraced(Watched):
    """`lines` are the run's, by their numbers. The judged tests go the `ways`, or add to them."""

    def __init__(
        self, history: History, lines: Mapping[int, Observation], retrace: Retrace, ways: list[bool]
    ) -> None:
        super().__init__(history, 0)
        self._lines, self._retrace, self._ways = lines, retrace, ways
        self._outline = history.program.outline
        self._agrees: list[bool] = []
        self._assignments: dict[str, list[Assignment]] = defaultdict(list)

    def test(self, site: int, condition: object) -> bool:
        way = super().test(site, condition := bool(condition))
        if self._sites[site].is_judged:
            self._ways += [way] * (self.trace.tests > len(self._ways))
            way = self._ways[self.trace.tests - 1]
            self._agrees.append(way == condition)
        return way

    def kept(self, site: int, name: str, value: Any) -> Any:
        if not (is_number(value) and (line := self._lines.get(len(self.trace.lines)))):
            return value
        node, earlier = self._sites[site].node, self._assignments[name]
        earlier.append(
            assignment := Assignment(name, site, line, len(earlier) * sets_an_entry(node))
        )
        source = node.value
        if isinstance(source, ast.Call) and name_of(source) in (*PARSERS, *self._outline.asking):
            reply = "".join(self.replies[: self.asked][-1:])
            if set(numbers_in(str(value))) & set(numbers_in(reply)):
                self._retrace.given.add(assignment)
        return self._retrace.assign(assignment, value)

    def _add_line(self, *args: Any, **named: Any) -> None:
        super()._add_line(*args, **named)
        agrees, self._agrees = tuple(self._agrees), []
        line, seen = self.trace.lines[-1], self._lines.get(len(self.trace.lines) - 1)
        due = seen.due.line if seen and isinstance(seen.due, NextLine) else None
        # A line that goes by a draw which was never shown may be another this time.
        if (
            seen
            and due
            and due.kind == line.kind
            and (self._retrace.figures or due.text == line.text)
        ):
            self._retrace.values[seen] = tuple(self._shown(line, value) for value in line.values)
            self._retrace.agrees[seen] = agrees

    def _shown(self, line: OutputLine, value: Filled) -> Shown:
        if not is_number(value.raw) or value.hole.is_worked_out or "%" in value.shown:
            return Shown(value.shown)
        names = self._outline.at_call(frozenset([value.hole.label]), line.stack)
        latest = (own for name in names if len(names) == 1 for own in self._assignments[name][::-1])
        same = (own for own in latest if self._retrace.assigned[own] == value.raw)
        return Shown(value.shown, next(same, None))
