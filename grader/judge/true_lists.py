"""A list that one choice of a menu shows may also be shown unasked, as before "Remove which?".

Its rows say nothing false if they are just what that choice would give, before the turn or after.
"""

from collections.abc import Iterator, Sequence

from grader.judge.bounds import FLOOD
from grader.judge.due import Due, Role, State, Step, sure_lines
from grader.judge.moved import is_line
from grader.judge.observations import Kind, Observation, Turn
from grader.judge.wording.wording import Wording


class TrueLists:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._rows: dict[Due, list[Observation]] = {}

    def has_row(
        self, line: Observation, turns: Sequence[Turn], seen: Sequence[Observation], state: State
    ) -> bool:
        """`turns` are the earlier ones of the run, and `seen` what has been read of this one."""

        # Where some list is due, or is due to be empty, a further row is a wrong one.
        def rules_out(step: Step) -> bool:
            return _is_list(step) or (step.is_loop and step.rule == line.rule)

        if not turns or any(rules_out(x.step) for x in seen if x.due or x.state):
            return False
        if (rest := sure_lines(state, FLOOD)) is None:
            return False
        rest.append((rest[-1].after() if rest else state).due()[0])
        tests = (mark.step for due in rest for mark in due.passed if mark.state)
        if any(map(rules_out, (*(due.step for due in rest), *tests))):
            return False
        prompts = turns[-1][-1].due, rest[-1]
        rows = (row for due in prompts if due for row in self._on_offer(due))
        return any(is_line(row, line, self._wording) for row in rows)

    def _on_offer(self, prompt: Due) -> list[Observation]:
        if prompt not in self._rows:
            self._rows[prompt] = list(_rows_after(prompt))
        return self._rows[prompt]


def _rows_after(prompt: Due) -> Iterator[Observation]:
    for reply in prompt.likely_replies() if prompt.step.role is Role.ASK else ():
        for due in sure_lines(prompt.after(reply), FLOOD) or ():
            if _is_list(due.step):
                yield Observation(Kind.MISSING, due.step, due=due)


def _is_list(step: Step) -> bool:
    return step.is_row and step.has_values and step.in_branch
