"""A dialogue flattened to instructions, so that a place in it is one number."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from grader.judge.bounds import OPTIONS
from grader.judge.due import Role, Step, Variables
from grader.judge.models.phrase import Phrase
from grader.spec.language import steps as spec
from grader.spec.language.expressions import Expr
from grader.spec.language.ranges import SecretRange, secrets_among
from grader.spec.language.steps import (
    Ask,
    For,
    If,
    Let,
    Repeat,
    Say,
    Secret,
    Suspect,
    While,
    Writes,
)
from grader.spec.language.templates import Template
from grader.spec.validate import check_written_name


class Instruction(Struct, eq=False, kw_only=True):
    """The base class only goes on to `to`."""

    step: Step
    # The tests and loops round it, outermost first, each with the branch that it is in.
    within: tuple[tuple["Fork", bool], ...] = ()
    to: int = 0


class Line(Instruction):
    source: Say | Ask
    phrase: Phrase


class Written(Instruction):
    source: Writes

    def files(self, variables: Variables) -> Iterator[tuple[str, str]]:
        for name, text in self.source.writes.items():
            check_written_name(name(variables), self.source.where)
            yield name(variables), text(variables)


class Fork(Instruction):
    """Goes to `to` or to `otherwise`. With a rule of its own, a program may go the other way."""

    source: If | While | Repeat | For
    otherwise: int = 0


class StartLoop(Instruction):
    source: For


class Assign(Instruction):
    source: Let


class Choice(Instruction):
    source: Secret


class Marker(Instruction):
    source: Suspect


class End(Instruction):
    pass


class Items(NamedTuple):
    """How far a `for` has come."""

    items: list[Any]
    done: int

    def __repr__(self) -> str:
        return repr((len(self.items) - self.done, self.items[self.done : self.done + 1]))


class Flow:
    def __init__(self, dialogue: tuple[spec.Step, ...], *, default_rule: str, ending: str) -> None:
        every = list(spec.walk(dialogue))
        counts = Counter(name for step in every for name in spec.assigned(step))
        lets = (pair for step in every if isinstance(step, Let) for pair in step.let.items())
        # The variables that are only ever a name for one expression.
        self._lets = {
            name: expr for name, expr in lets if counts[name] == 1 and name not in expr.names
        }
        self._default_rule = default_rule
        self.code: list[Instruction] = []
        self._flatten(dialogue, "", ())
        self._add(End, Role.END, ending or default_rule, ())
        self.code[-1].step.is_strict = True
        self.lines = [line for line in self.code if isinstance(line, Line)]
        loops = (
            _items_of(fork)
            for fork in self.code
            if isinstance(fork, Fork) and isinstance(fork.source, For)
        )
        self.assigned = (*counts, *loops)

    def outcome(self, fork: Fork, variables: Variables) -> bool:
        if isinstance(fork.source, For):
            if _items_of(fork) not in variables:
                raise fork.source.items.error("could not be worked out")
            items, done = variables[_items_of(fork)]
            return bool(done < len(items))
        return bool(fork.source.test(variables))

    def branch(self, fork: Fork, variables: Variables, outcome: bool) -> tuple[int, Variables]:
        if not (outcome and isinstance(fork.source, For)):
            return fork.to if outcome else fork.otherwise, variables
        name, (items, done) = fork.source.name, variables[_items_of(fork)]
        last = variables.get(name, 0)
        # A loop that runs once too often counts on, as an off-by-one does.
        item = items[done] if done < len(items) else last + 1 if isinstance(last, int) else last
        left = Items(items, min(done + 1, len(items)))
        return fork.to, {**variables, name: item, _items_of(fork): left}

    def advance(self, at: int, variables: Variables) -> tuple[int, Variables]:
        """Runs an instruction as if it printed nothing and hid nothing."""
        match instruction := self.code[at]:
            case Assign():
                variables = dict(variables)
                for name, expr in instruction.source.let.items():
                    variables[name] = expr(variables)
                    if SecretRange in map(type, map(variables.get, expr.names)):
                        repr(variables[name])  # A copy of a range would never be narrowed.
            case Fork():
                return self.branch(instruction, variables, self.outcome(instruction, variables))
            case StartLoop():
                items = Items(instruction.source.items.items(variables), 0)
                variables = {**variables, _items_of(self.code[at + 1]): items}
        return instruction.to, variables

    def _add(self, kind: Any, role: Role, rule: str, within: Any, **fields: Any) -> Any:
        number = len(self.code)
        phrase = fields.get("phrase")
        step = (
            phrase.step(number, rule)
            if phrase
            else Step(number=number, role=role, rule=rule, stop_rule=rule)
        )
        self.code.append(kind(step=step, within=within, to=number + 1, **fields))
        return self.code[-1]

    def _flatten(
        self, steps: tuple[spec.Step, ...], outer_rule: str, within: tuple[tuple[Fork, bool], ...]
    ) -> None:
        for source in steps:
            named = getattr(source, "rule", "")
            rule = named or outer_rule or self._default_rule
            match source:
                case Say() | Ask():
                    line = self._add(
                        Line,
                        Role.SAY,
                        rule,
                        within,
                        source=source,
                        phrase=Phrase(source, self._lets),
                    )
                    # Where the program chooses the values, the step's own rule is about those.
                    line.step.stop_rule = (outer_rule if source.read else "") or named or outer_rule
                case Writes():
                    self._add(Written, Role.FILE, rule, within, source=source)
                case Let():
                    self._add(Assign, Role.SUSPECT, "", within, source=source)
                case Secret():
                    self._add(Choice, Role.SECRET, named, within, source=source)
                case Suspect():
                    step = self._add(
                        Marker, Role.SUSPECT, source.suspect, within, source=source
                    ).step
                    step.of, step.turns, step.is_hint = frozenset(source.of), source.turns, True
                case _:
                    self._flatten_fork(source, named or outer_rule, within)

    def _flatten_fork(
        self, source: If | While | Repeat | For, rule: str, within: tuple[tuple[Fork, bool], ...]
    ) -> None:
        if isinstance(source, For):
            self._add(StartLoop, Role.TEST, "", within, source=source)
        top = len(self.code)
        fork = self._add(Fork, Role.TEST, source.rule, within, source=source)
        if isinstance(source, Repeat):
            self.code.pop()
            self._flatten(source.do, rule, (*within, (fork, False)))
            fork.step.number, fork.to, fork.otherwise = len(self.code), len(self.code) + 1, top
            self.code.append(fork)
            return
        self._flatten(
            source.then if isinstance(source, If) else source.do, rule, (*within, (fork, True))
        )
        if _refuses(source):
            told = Template("It happens only after a reply that must be refused.", source.where)
            self._flatten(
                (Suspect(suspect=rule, turns=1, message=told),), rule, (*within, (fork, True))
            )
        jump = self._add(Instruction, Role.TEST, "", within)
        fork.otherwise, jump.to = len(self.code), top
        if isinstance(source, If):
            self._flatten(source.otherwise, rule, (*within, (fork, False)))
            jump.to = len(self.code)


def _refuses(source: If | While | For) -> bool:
    """Whether it is a loop that only asks again, as `refuse` does."""
    if not (isinstance(source, While) and source.rule):
        return False
    asked = {step.into for step in source.do if isinstance(step, Ask)}
    return all(isinstance(step, Say | Ask) for step in source.do) and not asked.isdisjoint(
        source.test.names
    )


def secrets(source: Secret, variables: Variables) -> list[tuple[Variables, bool]]:
    """Each choice, and whether it is allowed. The numbers just outside a range are not."""
    worlds = [(variables, True)]
    for name, options in source.secret.items():
        worlds = [
            ({**world, name: pick}, so_far and allowed)
            for world, so_far in worlds
            for pick, allowed in _choices(options, world)
        ]
        if not 0 < (count := sum(allowed for _, allowed in worlds)) <= OPTIONS:
            raise options.error(
                f"must be a range, or offer 1 to {OPTIONS:,} choices, not {count:,}"
            )
    return worlds


def _choices(options: Expr, variables: Variables) -> list[tuple[Any, bool]]:
    # A secret's own range is never gone through, so it needs no bound.
    value = options(
        {**variables, "range": range} if options.source.startswith("range(") else variables
    )
    if isinstance(value, range) and value and value.step == 1:
        return [(secrets_among([value])[0], True), (value[0] - 1, False), (value[-1] + 1, False)]
    return [
        (pick, True)
        for pick in options.in_order(value[: OPTIONS + 1] if isinstance(value, range) else value)
    ]


def settled(variables: Variables) -> Variables:
    """With the lowest number in the place of each secret that is still a range."""
    if SecretRange not in map(type, variables.values()):
        return variables
    return variables | {k: v.numbers[0] for k, v in variables.items() if isinstance(v, SecretRange)}


def _items_of(fork: Instruction) -> str:
    return f"_items{fork.step.number}"
