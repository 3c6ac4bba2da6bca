"""A spec's `dialogue` as a model: it is run from one line to the next."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from grader.judge.due import Layout, Variables
from grader.judge.models.dependence import describe_steps
from grader.judge.models.dialogue_retrace import retrace_dialogue
from grader.judge.models.dialogue_states import Point, key_of
from grader.judge.models.flow import Choice, Flow, Fork
from grader.judge.observations import Observation
from grader.spec.language.steps import For, Repeat, Secret, While, walk
from grader.spec.model import Spec
from grader.spec.validate import expressions_in

if TYPE_CHECKING:
    from grader.judge.plan import Run
    from grader.judge.player import Played
    from grader.judge.retrace import Retrace


class Dialogue:
    drawn_files = ()

    def __init__(self, spec: Spec) -> None:
        self.flow = Flow(spec.dialogue, default_rule=spec.default_rule, ending=spec.ending)
        self.uses = describe_steps(self.flow)
        self.steps = [instruction.step for instruction in self.flow.code]
        choices = (step for step in self.flow.code if isinstance(step, Choice))
        self.secrets = frozenset(name for choice in choices for name in choice.source.secret)
        self._spec = spec

    @cached_property
    def layouts(self) -> list[Layout]:
        """Only a faulty program needs them."""
        return list(_layouts(self._spec))

    def start(self, variables: Variables) -> Point:
        return Point(self.flow, 0, variables)

    def complete(self, run: Run, number: int) -> Run:
        return run

    def retrace(self, game: Played, retrace: Retrace) -> None:
        retrace_dialogue(self.flow, game, retrace)

    def case(self, test: Observation) -> Hashable:
        fork = self.flow.code[test.step.number]
        if not (test.state and isinstance(fork, Fork)) or isinstance(fork.source, For):
            return test
        return test.step, key_of(test.state.variables, test.step.guards)

    def where_it_loops(self) -> str:
        sources = [getattr(instruction, "source", None) for instruction in self.flow.code]
        loops = [source for source in sources if isinstance(source, While | Repeat)]
        return next(source.where for source in (*loops, *sources) if source)


def data_rule(spec: Spec) -> str:
    """The rule for reading the files: that of the first secret."""
    return next((step.rule for step in walk(spec.dialogue) if isinstance(step, Secret)), "")


def _layouts(spec: Spec) -> Iterator[Layout]:
    in_game = {name for expr in expressions_in((spec.dialogue, spec.let)) for name in expr.names}
    for file, content in spec.files.items() if (rule := data_rule(spec)) else ():
        for name in sorted(content.names & spec.let.keys() - in_game):
            yield Layout(name, file, rule)
