"""Goes through a run of the solution again, the same way, with other numbers in its variables."""

import ast
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from grader.judge.models.solution_states import NextLine
from grader.judge.observations import Observation
from grader.judge.retrace import Assignment, Retrace, Shown
from grader.judge.wording.values import numbers_in
from grader.solution.comparisons import is_number
from grader.solution.game_history import History
from grader.solution.instrument import PARSERS
from grader.solution.pieces import Filled
from grader.solution.syntax import names_in, stored_in, stores
from grader.solution.trace import OutputLine
from grader.solution.variation import places_in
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
        # For each variable, and then for each of its entries.
        self._latest: dict[str, dict[Hashable, Assignment]] = defaultdict(dict)

    def test(self, site: int, condition: object) -> bool:
        way = super().test(site, condition := bool(condition))
        if self._sites[site].is_judged:
            self._ways += [way] * (self.trace.tests > len(self._ways))
            way = self._ways[self.trace.tests - 1]
            self._agrees.append(way == condition)
        return way

    def kept(self, site: int, name: str, value: Any, *keys: Any) -> Any:
        node = self._sites[site].node
        source = dict(stores(node)).get(name, node.value)
        is_new_table = isinstance(source, ast.Dict | ast.List) and type(value) in (dict, list)
        if is_new_table and name not in self._outline.tables:
            for key in value if type(value) is dict else range(len(value)):
                value[key] = self.kept(site, name, value[key], *keys, key)
        is_flag = type(value) is bool and keys
        if not ((is_number(value) or is_flag) and (line := self._lines.get(len(self.trace.lines)))):
            return value
        self._latest[name].pop(keys, None)
        self._latest[name][keys] = assignment = Assignment(name, site, line, keys)
        if isinstance(source, ast.Call) and names_in(source) & {*PARSERS, *self._outline.asking}:
            replies = " ".join(self.replies[: self.asked][-len(stored_in(node)) or -1 :])
            if set(numbers_in(str(value))) & set(numbers_in(replies)):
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
        hole, raw = value.hole, value.raw
        names = self._outline.at_call(frozenset([hole.label]), line.stack)
        if not is_number(raw) or hole.is_worked_out or "%" in value.shown or len(names) != 1:
            return Shown(value.shown)
        holders = [*names, *sorted(self._outline.stood_for(names) - names)]
        places = places_in(value.shown.strip()) if hole.is_rounded else None

        def is_same(own: Assignment) -> bool:
            number = self._retrace.assigned[own]
            return is_number(number) and raw == (
                number if places is None else round(number, places)
            )

        latest = (own for name in holders for own in reversed(self._latest[name].values()))
        same = [*filter(is_same, latest)]
        if same[1:]:
            # Of entries that are equal, the line shows the one that it names, or else the next one.
            shown = {x.assignment for own in self._retrace.values.values() for x in own}
            texts = {other.shown.strip() for other in line.values if other is not value}
            same.sort(key=lambda own: (texts.isdisjoint(map(str, own.entry)), own in shown))
        return Shown(value.shown, next(iter(same), None))
