"""Where a run stands in a dialogue, and the lines that may come next."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from typing import Any

from grader.errors import SpecError
from grader.judge.bounds import LONGEST_LINE, OPTIONS, STEPS_A_TURN, WAYS
from grader.judge.due import Due, Form, Replier, Role, Step, Variables
from grader.judge.models.flow import (
    Assign,
    Choice,
    End,
    Flow,
    Fork,
    Instruction,
    Line,
    Marker,
    Written,
    secrets,
    settled,
)
from grader.judge.models.moves import offered
from grader.judge.models.reading import readings
from grader.judge.observations import Kind, Observation
from grader.judge.wording.frames import fits, shaped, squeezed
from grader.judge.wording.values import numbers_in
from grader.spec.language.ranges import SecretRange, Undecidable
from grader.spec.language.steps import Ask, Repeat, assigned
from grader.spec.language.templates import Hole, Template

_STOPS = (Line, End)
Marks = tuple[Observation, ...]
# A walk to the next line: where it is, what it has passed, and the tests that it has gone against.
Walk = tuple[int, Variables, Marks, tuple[Fork, ...]]


class Point:
    __slots__ = ("_astray", "_due", "_key", "at", "flow", "steps", "variables")
    work, has_given_up = 0, False

    def __init__(self, flow: Flow, at: int, variables: Variables, steps: int = 0) -> None:
        self.flow = flow
        # Those taken since the last prompt.
        self.steps = steps
        self.at = at
        self.variables = variables
        self._due: list[DueLine] | None = None
        self._astray: list[DueLine] | None = None
        self._key: Hashable = None

    def facing(self, text: str, band: int, wrong: Set[Step]) -> Point:
        return self

    def key(self) -> Hashable:
        self._key = self._key or (self.at, key_of(self.variables, self.flow.assigned))
        return self._key

    def due(self) -> list[DueLine]:
        if self._due is None:
            self._due = self._walk(astray=False)
        return self._due

    def astray(self) -> list[DueLine]:
        if self._astray is None:
            self._astray = self._walk(astray=True)
        return self._astray

    def _walk(self, *, astray: bool) -> list[DueLine]:
        flow, found = self.flow, []
        walks: list[Walk] = [(self.at, self.variables, (), ())]
        for walk in walks:
            at, variables, marks, defied = walk
            instruction, steps = flow.code[at], self.steps
            for steps in range(self.steps, STEPS_A_TURN):  # noqa: B007
                instruction = flow.code[at]
                if isinstance(instruction, _STOPS):
                    break
                try:
                    if isinstance(instruction, Choice):
                        walks += self._chosen(instruction, variables, marks, defied)
                        break
                    if isinstance(instruction, Fork) and instruction.step.rule:
                        outcome = flow.outcome(instruction, variables)
                        state = Point(flow, at, variables)
                        test = Observation(
                            Kind.PASSED, instruction.step, outcome=outcome, state=state
                        )
                        if astray and instruction not in defied and len(walks) < OPTIONS:
                            wrong = Observation(
                                Kind.WRONG_TURN, test.step, outcome=outcome, state=state
                            )
                            wrong.message = _sentence(instruction.source.message, variables)
                            onward = flow.branch(instruction, variables, not outcome)
                            walks.append((*onward, (*marks, wrong), (*defied, instruction)))
                        marks += (test,)
                        at, variables = flow.branch(instruction, variables, outcome)
                    else:
                        passed = _marks(instruction, variables) if instruction.step.rule else ()
                        at, variables = flow.advance(at, variables)
                        marks += passed
                except SpecError as error:
                    walks += self._past_error(error, (at, variables, marks, defied))
                    break
            else:
                loop = next((fork for fork, _ in reversed(instruction.within)), instruction)
                where = getattr(getattr(loop, "source", None), "where", "")
                message = f"{where}: this loop ran {STEPS_A_TURN:,} steps without an `ask`"
                marks += (Observation(Kind.UNJUDGED, instruction.step, message=message),)
                instruction = flow.code[-1]
            if isinstance(instruction, _STOPS) and astray == (
                bool(defied) and any(mark.kind is Kind.WRONG_TURN for mark in marks)
            ):
                found.append(DueLine(flow, instruction, variables, marks, steps))
        return found

    def _chosen(
        self, choice: Choice, variables: Variables, marks: Marks, defied: tuple[Fork, ...]
    ) -> Iterator[Walk]:
        for chosen, allowed in secrets(choice.source, variables):
            if allowed or choice.step.rule:
                kind = Kind.PASSED if allowed else Kind.OUT_OF_RANGE
                mark = Observation(kind, choice.step, state=Point(self.flow, choice.to, chosen))
                if not allowed:
                    mark.actual = ", ".join(
                        f"{name} {settled(chosen)[name]}" for name in choice.source.secret
                    )
                yield choice.to, chosen, (*marks, mark), defied

    def _past_error(self, error: SpecError, walk: Walk) -> Iterator[Walk]:
        """A wrong program can lead where the spec's author never meant anyone to go.

        What cannot be worked out there is unknown, and a test of it may go either way.
        """
        at, variables, marks, defied = walk
        instruction = self.flow.code[at]
        source = getattr(instruction, "source", None)
        if isinstance(error, Undecidable) and (parts := _narrowed(error, variables)):
            yield from ((at, part, marks, defied) for part in parts)
            return
        message = (
            f"{source.where}: {error}" if source and isinstance(error, Undecidable) else str(error)
        )
        marks += (Observation(Kind.UNJUDGED, instruction.step, message=message),)
        if isinstance(instruction, Fork):
            leaving = (
                instruction.to if isinstance(instruction.source, Repeat) else instruction.otherwise
            )
            staying = (
                {instruction.to, instruction.otherwise} - {leaving}
                if instruction not in defied
                else ()
            )
            yield from (
                (to, variables, marks, (*defied, instruction)) for to in (leaving, *staying)
            )
        else:
            unknown = assigned(source) if source else ()
            yield (
                instruction.to,
                {k: v for k, v in variables.items() if k not in unknown},
                marks,
                defied,
            )


class DueLine:
    __slots__ = (
        "_after",
        "_forms",
        "_sketch",
        "flow",
        "is_unread",
        "line",
        "passed",
        "step",
        "steps",
        "variables",
    )
    is_unsure = False

    def __init__(
        self, flow: Flow, line: Line | End, variables: Variables, passed: Marks, steps: int = 0
    ) -> None:
        self.flow = flow
        self.line = line
        self.step = line.step
        self.variables = variables
        self.passed = passed
        self.steps = steps + 1 if line.step.role is Role.SAY else 0
        # The variables may still hold what was read the last time round.
        self.is_unread = line.step.is_read
        self._forms: tuple[Form, ...] | None = None
        self._after: Point | None = None
        self._sketch: Form | None = None

    def exactly(self, text: str) -> DueLine | None:
        assert isinstance(self.line, Line)
        try:
            for line in self._each_reading(text) if self.step.is_read else (self,):
                for template in self.line.phrase.right:
                    if text == template(line.variables) and line.objection() is None:
                        return line
        except SpecError:
            pass  # Comparing the line in full comes to the same trouble, and deals with it.
        return None

    def readings(self, text: str) -> list[DueLine]:
        assert isinstance(self.line, Line)
        template = self.line.phrase.template
        lines = [
            shown
            for line in self._each_reading(text[:LONGEST_LINE])
            for shown in line._with_secrets_shown(text)
        ]
        if lines[1:] and fits(shaped(template.literals), text):
            # In the handout's own words, there is no doubt about which values are meant.
            bare = squeezed(text)
            return [
                line for line in lines if squeezed(_sentence(template, line.variables)) == bare
            ] or lines
        return lines

    def forms(self, text: str) -> tuple[Form, ...]:
        if not isinstance(self.line, Line) or self.is_unread:
            return ()
        if self._forms is None or self.line.phrase.tolerance:
            try:
                self._forms = self.line.phrase.forms(self._fill, text)
            except SpecError:
                self._forms = ()
        return self._forms

    def trouble(self) -> str:
        assert isinstance(self.line, Line)
        try:
            self.line.phrase.forms(self._fill)
            if self.line.source.require:
                self.line.source.require(self.variables)
        except SpecError as error:
            return str(error)
        return ""

    def objection(self) -> str | None:
        assert isinstance(self.line, Line)
        source = self.line.source
        if source.require and not self.is_unread:
            with suppress(SpecError):
                if not source.require(self.variables):
                    return _sentence(source.message, self.variables)
        return None

    def sketch(self, *, is_printed: bool = False) -> Form:
        if not isinstance(self.line, Line):
            return Form("", ("",), ())
        if is_printed and self._sketch:
            return self._sketch
        unknown = set(self.line.source.read)
        for mark in self.passed if not is_printed else ():
            if mark.step.role is Role.SECRET:
                unknown |= mark.step.branch_spoils & self.step.reads

        def fill(hole: Hole) -> tuple[Any, str] | None:
            with suppress(SpecError):
                return self._fill(hole) if unknown.isdisjoint(hole.expr.names) else None
            return None

        sketch = self.line.phrase.sketch(fill)
        self._sketch = sketch if is_printed else self._sketch
        return sketch

    def after(self, reply: str | None = None) -> Point:
        source = self.line.source if isinstance(self.line, Line) else None
        variables = self.variables
        if source and self.is_unread:
            variables = {
                name: value for name, value in variables.items() if name not in source.read
            }
        if reply is not None and isinstance(source, Ask) and source.into:
            return Point(self.flow, self.line.to, {**variables, source.into: reply})
        self._after = self._after or Point(self.flow, self.line.to, variables, self.steps)
        return self._after

    def choose(self, mover: Replier, others: Sequence[Due]) -> str | None:
        ask = self._ask()
        typed = mover.choose(ask.moves, [settled(due.after().variables) for due in (self, *others)])
        if typed is None:
            raise SpecError(f"{ask.where}: none of these moves has anything to type")
        return typed

    def likely_replies(self) -> list[str]:
        """The first, the last and two between, of the first move that offers any."""
        ask = self._ask()
        with suppress(SpecError):
            for move in ask.moves.values():
                if options := offered(move, settled(self.variables)):
                    picks = (options[third * (len(options) - 1) // 3] for third in range(4))
                    return list(dict.fromkeys(map(str, picks)))
        return []

    def _ask(self) -> Ask:
        assert isinstance(self.line, Line) and isinstance(self.line.source, Ask)
        return self.line.source

    def _fill(self, hole: Hole) -> tuple[Any, str]:
        raw = hole.expr(self.variables)
        return raw, hole.show(raw)

    def _with(self, variables: Variables) -> DueLine:
        line = DueLine(self.flow, self.line, variables, self.passed, self.steps - 1)
        line.is_unread = False
        return line

    def _each_reading(self, text: str) -> Iterable[DueLine]:
        assert isinstance(self.line, Line)
        if not self.step.is_read:
            return (self,)
        found = readings(self.line.phrase, text)
        return (self._with(self.variables | values) for values in found)

    def _with_secrets_shown(self, text: str) -> list[DueLine]:
        """A secret that is still a range is one of the numbers shown, or else any of its own."""
        for name in self.step.reads:
            if isinstance(secret := self.variables.get(name), SecretRange):
                numbers = (int(number) for number in numbers_in(text) if "." not in number)
                shown = [number for number in numbers if number in secret.numbers][:WAYS]
                others = secret.numbers[: 1 if secret.numbers[OPTIONS:] else None]
                lines = [
                    self._with({**self.variables, name: n})
                    for n in dict.fromkeys([*shown, *others])
                ]
                lines = [line for line in lines if line.exactly(text)] or lines[: len(shown) + 1]
                return [inner for line in lines for inner in line._with_secrets_shown(text)]
        return [self]


def _marks(instruction: Instruction, variables: Variables) -> Marks:
    step = instruction.step
    if isinstance(instruction, Written):
        files = instruction.files(variables)
        return tuple(
            Observation(Kind.PASSED, step, file=name, content=text) for name, text in files
        )
    if isinstance(instruction, Marker):
        source = instruction.source
        if source.when is None or source.when(variables):
            return (Observation(Kind.PASSED, step, message=_sentence(source.message, variables)),)
    return (Observation(Kind.PASSED, step),) if isinstance(instruction, Assign) else ()


def _narrowed(undecided: Undecidable, variables: Variables) -> list[Variables]:
    """The parts of a secret's range, in each of which the question that was asked has an answer."""
    secret = undecided.secret
    parts: Iterable[object] = () if secret.numbers[OPTIONS:] else secret.numbers
    if undecided.pivot is not None:
        parts = secret.split(undecided.pivot)
    name = next(name for name, value in variables.items() if value is secret)
    return [{**variables, name: part} for part in parts]


def _sentence(template: Template | None, variables: Variables) -> str:
    """The text, with `…` for each value that is not known."""
    if template is None:
        return ""
    text = template.literals[0]
    for hole, literal in zip(template.holes, template.literals[1:], strict=True):
        try:
            text += hole.show(hole.expr(variables)) + literal
        except SpecError:
            text += "…" + literal
    return text


def key_of(variables: Variables, names: Iterable[str]) -> str:
    values = map(variables.get, names)
    return repr([value.numbers if isinstance(value, SecretRange) else value for value in values])
