"""A spec's recorded examples as a model: each run is due to print just what its example has.

Each kind of line is one step, whichever examples it is in. So the judge learns a program's own
words from all its runs, and knows a line that is printed in the place of another.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence, Set
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from grader.judge.due import Due, Form, Replier, Role, Step, Variables
from grader.judge.models.phrase import Phrase
from grader.judge.observations import Kind, Observation
from grader.judge.wording.frames import essence, shape
from grader.judge.wording.values import NUMBER
from grader.spec.language.functions import Joined
from grader.spec.language.steps import Listed, Prompt, Say
from grader.spec.language.templates import Hole, Template
from grader.spec.model import WORDING, Example, ExampleLine, Spec
from grader.text import values_in

if TYPE_CHECKING:
    from grader.judge.plan import Run
    from grader.judge.player import Played
    from grader.judge.retrace import Retrace

# The variable that names a run's example.
EXAMPLE = "_example"
# Examples do not tell what depends on what. After a wrong outcome, anything in the game may.
_GAME = frozenset({"game"})


class Recorded(Struct, eq=False):
    """One line of an example, or its end."""

    step: Step
    phrase: Phrase | None = None
    # By the name of each hole, its text.
    values: dict[str, str] = {}
    typed: str | None = None
    writes: tuple[tuple[Step, str, str], ...] = ()
    by_chance: bool = False


class Examples:
    secrets = frozenset[str]()
    layouts = drawn_files = ()

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._kinds: dict[object, tuple[Step, Phrase | None]] = {}
        shapes = [{_shape(line) for line in example.lines} for example in spec.examples]
        self._shared = set.intersection(*shapes) if shapes[1:] else set()
        self._scripts = {example.name: [*self._script(example)] for example in spec.examples}
        self.steps = [step for step, _ in self._kinds.values()]
        self.phrases = [phrase for _, phrase in self._kinds.values() if phrase]
        every = [line for script in self._scripts.values() for line in script]
        # The holes that hold a list of numbers, which may not grow by one.
        self.lists = {
            (line.step, name)
            for line in every
            for name, text in line.values.items()
            if len(_numbers_listed(text)) > 1
        }
        self.uses: dict[str, set[str]] = {}
        self._describe_steps()

    def start(self, variables: Variables) -> Position:
        script = self._scripts.get(variables[EXAMPLE]) or [self._ending(self._spec.default_rule)]
        return Position(self, script, 0, variables)

    def complete(self, run: Run, number: int) -> Run:
        return run

    def retrace(self, game: Played, retrace: Retrace) -> None:
        """An example has no variables to go by."""

    def case(self, test: Observation) -> Hashable:
        return test

    def where_it_loops(self) -> str:
        return max(self._spec.examples, key=lambda example: len(example.lines)).where

    def _script(self, example: Example) -> Iterator[Recorded]:
        rule = example.rule or self._spec.default_rule
        lines = zip(example.lines, example.line_rules, strict=True)
        for number, (line, named) in enumerate(lines, 1):
            entry, values = entry_for(self._spec.lines, line, named) or self._unlisted(
                line, example
            )
            entry = replace(entry, rule=named or entry.rule or rule)
            if isinstance(entry, Say) and example.tolerance > entry.tolerance and values:
                entry = replace(entry, tolerance=example.tolerance)
            key = (type(entry), entry.template.source, entry.rule, getattr(entry, "tolerance", 0))
            if key not in self._kinds:
                phrase = Phrase(entry)
                self._kinds[key] = phrase.step(len(self._kinds), entry.rule), phrase
            names = (hole.expr.source for hole in entry.template.holes)
            filled = dict(zip(names, values, strict=True))
            yield Recorded(*self._kinds[key], filled, line.typed, (), number in example.chance)
        end = self._ending(self._spec.default_rule if self._spec.lines else rule)
        end.by_chance = len(example.lines) + 1 in example.chance
        end.writes = tuple(
            (self._silent(Role.FILE, rule, name), name, text)
            for name, text in example.writes.items()
        )
        yield end

    def _ending(self, rule: str) -> Recorded:
        return Recorded(self._silent(Role.END, self._spec.ending or rule))

    def _silent(self, role: Role, rule: str, file: str = "") -> Step:
        step = Step(number=len(self._kinds), role=role, rule=rule, stop_rule=rule)
        return self._kinds.setdefault((role, rule, file), (step, None))[0]

    def _unlisted(self, line: ExampleLine, example: Example) -> tuple[Listed, tuple[str, ...]]:
        """Its numbers are values. So are its words, unless every example has them."""
        first, *others = map(escaped, NUMBER.split(line.printed))
        source = first + "".join(f"{{n{number}}}{rest}" for number, rest in enumerate(others))
        text, values = Template(source, example.where), tuple(NUMBER.findall(line.printed))
        if line.typed is not None:
            return Prompt(ask=text, where=example.where), values
        is_layout = not line.printed.strip() and any(
            rule.id == WORDING for rule in self._spec.rules
        )
        is_strict = bool(self._spec.lines) or _shape(line) not in self._shared
        return Say(
            say=text, strict=is_strict, rule=WORDING * is_layout, where=example.where
        ), values

    def _describe_steps(self) -> None:
        scripts = [[line.step for line in script] for script in self._scripts.values()]
        successors = defaultdict(set)
        for script in scripts:
            for step, following in pairwise(script):
                successors[step].add(following)
                step.is_question |= following.role is Role.ASK and following.words == (("",),)
        prompts = {step for step in self.steps if step.role is Role.ASK}
        for step in self.steps:
            step.guards = _GAME
            step.in_loop = step.is_row = any(script.count(step) > 1 for script in scripts)
            is_listed = bool(self._spec.lines) and step.rule != WORDING
            step.is_outcome = (
                step.role is Role.SAY
                and is_listed
                and (step.in_loop or not all(step in script for script in scripts))
            )
            if step.role is Role.ASK or (step.is_outcome and not step.has_values):
                step.branch_spoils = _GAME
            alike = (
                prompts
                if step in prompts
                else {other for steps in successors.values() if step in steps for other in steps}
            )
            step.rivals = frozenset(
                other
                for other in alike
                if other.role is step.role
                and other.words[:1] != step.words[:1]
                and not (step.role is Role.SAY and step.has_values and other.has_values)
            )


class Position:
    """A place in one example. With no hidden choices, it is also the one line that is due there."""

    work, has_given_up = 0, False

    def __init__(
        self, model: Examples, script: list[Recorded], at: int, variables: Variables
    ) -> None:
        self._model = model
        self._script = script
        self._at = at
        self._line = script[at]
        self._after: Position | None = None
        self.variables = variables
        self.step = self._line.step
        self.is_unsure = self._line.by_chance
        self.passed = tuple(
            Observation(Kind.PASSED, step, file=name, content=text)
            for step, name, text in self._line.writes
        )

    def facing(self, text: str, band: int, wrong: Set[Step]) -> Position:
        return self

    def key(self) -> Hashable:
        return self._at

    def due(self) -> list[Position]:
        return [self]

    def astray(self) -> list[Position]:
        return []

    def exactly(self, text: str) -> Position | None:
        return self if text == self.sketch().text else None

    def readings(self, text: str) -> list[Position]:
        return [self]

    def forms(self, text: str) -> tuple[Form, ...]:
        return self._line.phrase.forms(self._fill, text) if self._line.phrase else ()

    def trouble(self) -> str:
        return ""

    def objection(self) -> None:
        return None

    def sketch(self, *, is_printed: bool = False) -> Form:
        return self._line.phrase.sketch(self._fill) if self._line.phrase else Form("", ("",), ())

    def after(self, reply: str | None = None) -> Position:
        at = min(self._at + 1, len(self._script) - 1)
        self._after = self._after or Position(self._model, self._script, at, self.variables)
        return self._after

    def choose(self, mover: Replier, others: Sequence[Due]) -> str | None:
        return self._line.typed

    def likely_replies(self) -> list[str]:
        return [self._line.typed or ""]

    def _fill(self, hole: Hole) -> tuple[Any, str]:
        """The text has its format already. A float may be within a tolerance."""
        text = self._line.values[hole.expr.source]
        if (self.step, hole.expr.source) in self._model.lists and (items := _numbers_listed(text)):
            return Joined(", " if ", " in text else " ", items), text
        return float(text) if not hole.format and _is_float(text) else text, text


def escaped(text: str) -> str:
    return re.sub(r"[{}]", r"\g<0>\g<0>", text)


def _shape(line: ExampleLine) -> str:
    return essence(shape(line.printed))


def entry_for(
    entries: Sequence[Listed], line: ExampleLine, rule: str = ""
) -> tuple[Listed, tuple[str, ...]] | None:
    """The entry that has the most of the line's text, and the line's values.

    A line that names a rule prefers that rule's entries. Without one, a blank line has no value.
    """
    fitting = [
        (entry, values)
        for entry in entries
        if isinstance(entry, Say) == (line.typed is None)
        and (values := values_in(entry.template.literals, line.printed)) is not None
        and (rule or line.printed or not values)
    ]
    return max(
        fitting,
        key=lambda fit: (
            bool(rule) and fit[0].rule == rule,
            len("".join(fit[0].template.literals)),
        ),
        default=None,
    )


def _numbers_listed(text: str) -> list[str]:
    separator = ", " if ", " in text else " "
    items = text.strip().split(separator)
    return items if all(map(NUMBER.fullmatch, items)) else []


def _is_float(text: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]+\.[0-9]+", text)) and repr(float(text)) == text
