"""Where a question is asked again, it is likely that the lines above it are said again, or are not.

A board or a menu that is shown once more after a refused reply tells nothing new, and neither does
leaving out a menu that has just been shown. So neither is a sign that the program is elsewhere.
"""

from collections.abc import Sequence, Set

from grader.judge.due import State, Step, lines_from
from grader.judge.observations import HOLDS, Observation, Turn
from grader.judge.screen import Screen


class AskedAgain:
    """`turns` are the earlier ones of the run, and `seen` what has been read of this one."""

    def __init__(
        self, screen: Screen, turns: Sequence[Turn], seen: Sequence[Observation], state: State
    ) -> None:
        self._screen, self._turns, self._seen, self._state = screen, turns, seen, state

    def repeats(self, text: str, owners: Set[Step]) -> bool:
        """Whether a line that is not due is just as it was when it last was."""
        # A line in a branch says that something is so, unless it leads up to that branch's reply.
        guards = {name for turn in self._turns[-1:] for name in turn[-1].step.guards}
        leading = {x for x in owners if (x.is_question or x.reads) and x.guards <= guards}
        if {owner for owner in owners if owner.in_branch} - leading:
            return False
        turns = ([x for x in turn if x.due and x.step in owners] for turn in reversed(self._turns))
        shown = next(filter(None, turns), [])
        is_same = any(seen.kind in HOLDS and seen.actual == text for seen in shown)
        if not (is_same and (still_due := self._still_due())):
            return False
        due = {*still_due, *(seen.step for seen in self._seen if seen.due)}
        in_branches = {owner for owner in owners if owner.in_branch}
        is_due = any(step in owners or step.rivals & in_branches for step in due)
        return not is_due and owners.isdisjoint(line.step for line in self._state.astray())

    def may_leave_out(self, step: Step) -> bool:
        above = (seen.step for turn in self._turns[-1:] for seen in turn if seen.due)
        return (
            not (step.has_values or step.is_outcome) and step in above and bool(self._still_due())
        )

    def _still_due(self) -> list[Step]:
        """The steps up to the prompt, if both the model and the program ask what they last did."""
        prompt = self._turns[-1][-1] if self._turns else None
        if not (prompt and prompt.actual == self._screen.text[self._screen.last_line :]):
            return []
        steps = list(lines_from(self._state.due()[0]))
        # The handout may have other words for a second try, which is read into the same variable.
        is_same = steps[-1] is prompt.step or steps[-1].read_into & prompt.step.read_into
        return steps if is_same else []
