"""Checks that the parts of a spec refer to each other correctly."""

import keyword
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from grader.errors import SpecError
from grader.spec.language.expressions import Expr
from grader.spec.language.functions import BUILTINS, RANDOM_FUNCTIONS
from grader.spec.language.steps import (
    Ask,
    Listed,
    Repeat,
    Say,
    Step,
    Suspect,
    While,
    Writes,
    assigned,
    walk,
)
from grader.spec.language.templates import Template
from grader.spec.model import DEFINITION, WORDING, Example, Rule, Scenario, Spec
from grader.spec.pytest_files import check_selection, selections
from grader.text import suggestion

_NAME = re.compile(r"\w[\w.-]{0,63}")
_SCRIPT_ENTRY = re.compile(r"(.+?)(?:\s*\*\s*(\d{1,3}))?")


def expand_script(script: Iterable[str]) -> list[str]:
    """`miss * 2` is `miss, miss`."""
    entries = filter(None, map(_SCRIPT_ENTRY.fullmatch, script))
    return [entry[1] for entry in entries for _ in range(int(entry[2] or 1))]


def validate(spec: Spec, *, unfinished: bool = False) -> None:
    _check_name(spec.name, spec.where)
    if spec.lab:
        _check_lab(spec)
        return
    _require(bool(spec.file), spec.where, 'the key "file", the file to hand in, is missing')
    _require(bool(spec.rules), spec.where, 'the key "rules" is missing')
    _require(
        bool(
            spec.has_fresh_runs or spec.examples or spec.referee or unfinished or _has_tests(spec)
        ),
        spec.where,
        'a spec needs "solution", "dialogue", "examples" or "referee", or a rule with "tests"',
    )
    _require(
        not (spec.solution and (spec.dialogue or spec.lines or spec.referee)),
        spec.where,
        '"solution" takes the place of "dialogue", "lines" and "referee"',
    )
    _require(bool(spec.solution) or spec.draws == "read", spec.where, '"draws" needs a "solution"')
    _require(
        not (spec.solution and spec.examples and all(own.hidden for own in spec.examples)),
        spec.where,
        'fresh games of a "solution" are modelled on the examples that are not hidden; add one',
    )
    _require(
        spec.has_fresh_runs or not spec.scenarios,
        spec.where,
        '"scenarios" need a "dialogue"; without one, the examples are played',
    )
    _check_unique((rule.id, rule.where) for rule in spec.rules)
    _check_unique((scenario.name, scenario.where) for scenario in spec.scenarios)
    _check_unique((example.name, example.where) for example in spec.examples)
    for holder in _holders(spec):
        for name in (spec.file, *holder.files):
            _check_inside_folder(name, holder.where)
    for example in spec.examples:
        for name in example.writes:
            check_written_name(name, example.where)
    for rule in spec.rules:
        _check_rule(spec, rule)
    _check_tests(spec)
    for scenario in spec.scenarios:
        _check_moves(spec, scenario)
    for step in walk(spec.dialogue):
        _check_step(step)
    for entry in spec.lines:
        _check_listed(spec, entry)
    _check_variables(spec)
    if not (spec.referee or unfinished):
        _check_rule_uses(spec)


def _holders(spec: Spec) -> list[Spec | Scenario | Example]:
    """All that has a `let`, `args` and `files`."""
    return [spec, *spec.scenarios, *spec.examples]


def _require(holds: bool, where: str, problem: str) -> None:
    if not holds:
        raise SpecError(f"{where}: {problem}")


def _known(kind: str, name: str, known: Collection[str], where: str) -> None:
    if name not in known:
        raise SpecError(f'{where}: unknown {kind} "{name}"{suggestion(name, known)}')


def _check_name(name: str, where: str) -> None:
    _require(bool(_NAME.fullmatch(name)), where, f'"{name}" may hold only letters, digits, _ . -')


def _check_unique(names: Iterable[tuple[str, str]]) -> None:
    seen = set()
    for name, where in names:
        _check_name(name, where)
        _require(name not in seen, where, f'the name "{name}" is used twice')
        seen.add(name)


def _check_inside_folder(name: str, where: str) -> None:
    path = PurePosixPath(name)
    inside = path.parts and not path.is_absolute() and ".." not in path.parts
    _require(bool(inside) and "\\" not in name, where, f'"{name}" must be inside the run\'s folder')


def check_written_name(name: str, where: str) -> None:
    is_plain = name.strip(".") and name.isprintable() and not re.search(r"[/\\]", name)
    _require(bool(is_plain), where, f'"{name}" must name a file in the run\'s folder itself')


def _check_lab(spec: Spec) -> None:
    own = spec.file or spec.dialogue or spec.rules or spec.examples or spec.scenarios
    _require(not own, spec.where, "a lab only lists its programs; rules belong in their specs")
    _require(not any(part.lab for part in spec.parts), spec.where, "a lab cannot hold a lab")
    _check_unique((part.name, spec.where) for part in spec.parts)


def _check_rule(spec: Spec, rule: Rule) -> None:
    for earlier in rule.follows:
        _known("rule", earlier, [other.id for other in spec.rules], rule.where)
    for function in rule.helpers:
        _known("helper function", function, spec.functions, rule.where)
    _require(not rule.calls or "." in rule.calls, rule.where, '"calls" takes MODULE.FUNCTION')
    for wanted in rule.defines:
        problem = (
            f'"{wanted}" is not NAME, CLASS.NAME or "NAME(A, B)"; in [...], quote one with commas'
        )
        _require(bool(DEFINITION.fullmatch(wanted)), rule.where, problem)
    for name in rule.forbids:
        problem = f'`forbids` takes plain names, as in [sorted, math.sqrt, while], not "{name}"'
        _require(all(map(str.isidentifier, name.split("."))), rule.where, problem)
    needs_a_program = rule.has_tests or rule.defines or rule.forbids
    _require(
        not (needs_a_program and (rule.manual or spec.referee)),
        rule.where,
        "`tests`, `defines` and `forbids` are for automatic rules of a spec with no referee",
    )
    _require(
        not (rule.partial and (rule.manual or spec.referee)),
        rule.where,
        "`partial` is for automatic rules of a spec with no referee",
    )
    reads_python = rule.reads_code or rule.helpers
    _require(
        not reads_python or spec.file.endswith(".py"),
        rule.where,
        f'rule "{rule.id}" reads Python source, but the file is {spec.file}',
    )
    for across in rule.across:
        names = [scenario.name for scenario in spec.scenarios]
        _known("scenario", across.scenario, names, across.where)


def _has_tests(spec: Spec) -> bool:
    return any(rule.has_tests for rule in spec.rules)


def _check_tests(spec: Spec) -> None:
    """All the files of tests are laid in one folder, and the visible ones go to students whole."""
    paths: dict[str, Path] = {}
    for rule in spec.rules:
        for selection in selections((*rule.tests, *rule.hidden_tests)):
            check_selection(selection, rule.where)
            is_own = paths.setdefault(selection.path.name, selection.path) == selection.path
            is_own &= selection.path.name != spec.file
            _require(
                is_own,
                rule.where,
                f"two files are called {selection.path.name}; rename these tests",
            )
    visible = spec.files_of_tests(hidden=False).values()
    for rule in spec.rules:
        for selection in selections(rule.hidden_tests):
            problem = (
                f"students see {selection.path.name}, so give hidden tests a file of their own"
            )
            _require(selection.path not in visible, rule.where, problem)


def _check_moves(spec: Spec, scenario: Scenario) -> None:
    moves = {move for step in walk(spec.dialogue) if isinstance(step, Ask) for move in step.moves}
    for move in spec.weights:
        _known("move", move, moves, spec.where)
    for move in (*expand_script(scenario.script), *scenario.weights):
        _known("move", move, moves, scenario.where)


def _check_step(step: Step) -> None:
    if isinstance(step, Say | Ask):
        line = step.say if isinstance(step, Say) else step.ask
        _require("\n" not in "".join(line.literals), step.where, "give each line its own `say`")
        for name in () if isinstance(step, Say) and step.may_be_left_out else step.optional:
            _known("value", name, [hole.expr.source for hole in line.holes], step.where)
    if isinstance(step, Ask):
        _require(bool(step.moves), step.where, "an `ask` needs at least one move")
    if isinstance(step, Say) and step.tolerance:
        problem = "`tolerance` is about the numbers in {...}, and this line has none"
        _require(bool(step.say.holes), step.where, problem)
    if isinstance(step, Writes):
        _require(bool(step.writes), step.where, "`writes` takes a file's name, and its text")
        for file in step.writes:
            check_written_name(
                file.source if not file.holes else "x".join(file.literals), step.where
            )
    if isinstance(step, While | Repeat):
        changed = {name for inner in walk(step.do) for name in assigned(inner)}
        _require(
            not changed.isdisjoint(step.test.names),
            step.test.where,
            f"this loop never ends: nothing in it changes `{step.test.source}`",
        )


def _check_listed(spec: Spec, entry: Listed) -> None:
    """Its values come from the transcripts, so its holes only name them."""
    _require(not spec.dialogue, entry.where, '"lines" are for a spec without a "dialogue"')
    names = [hole.expr.source for hole in entry.template.holes]
    is_named = all(map(str.isidentifier, names)) and len(set(names)) == len(names)
    _require(is_named, entry.where, "give each value here a name of its own, such as {total}")
    _require(all(entry.template.literals[1:-1]), entry.where, "join values that touch into one")
    _require(
        not (entry.read or entry.require), entry.where, '`read` and `require` need a "dialogue"'
    )
    for form in (*entry.also, *getattr(entry, "slips", ())):
        for hole in form.holes:
            _known("value", hole.expr.source, names, entry.where)
    _check_step(
        entry
        if isinstance(entry, Say)
        else Say(say=entry.ask, optional=entry.optional, where=entry.where)
    )


def expressions_in(value: Any) -> Iterator[Expr]:
    if isinstance(value, Expr):
        yield value
    elif isinstance(value, Template):
        yield from (hole.expr for hole in value.holes)
    elif isinstance(value, Struct):
        yield from expressions_in(astuple(value))
    elif isinstance(value, dict | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from expressions_in(item)


def _check_variables(spec: Spec) -> None:
    holders = _holders(spec)
    steps = tuple(walk(spec.dialogue))
    given = [(name, holder.where) for holder in holders for name in holder.let]
    played = [(name, step.where) for step in steps for name in assigned(step)]
    for name, where in given + played:
        is_name = name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_"
        _require(is_name, where, f'"{name}" cannot be the name of a variable')
    before = {*BUILTINS, *spec.functions, *spec.data, *(name for name, _ in given)}
    during = before | {name for name, _ in played}
    uses: list[tuple[Any, set[str]]] = [
        *((holder.let, before | RANDOM_FUNCTIONS) for holder in holders),
        *(((holder.args, holder.files), before) for holder in holders),
        (spec.dialogue, during),
    ]
    for across in (across for rule in spec.rules for across in rule.across):
        uses += [(across.collect, during), ((across.require, across.message), before | {"seen"})]
    for value, scope in uses:
        for expr in expressions_in(value):
            for name in expr.names:
                _known("name", name, scope, expr.where)


def _check_rule_uses(spec: Spec) -> None:
    automatic = [rule.id for rule in spec.rules if not rule.manual]
    is_played = bool(spec.has_fresh_runs or spec.examples)
    uses = [(name, spec.where) for name in (spec.ending, spec.default_rule) if is_played]
    uses += [(line.rule, line.where) for line in spec.lines]
    uses += [
        (rule, example.where)
        for example in spec.examples
        for rule in (example.rule, *example.line_rules)
    ]
    for step in walk(spec.dialogue):
        if isinstance(step, Suspect):
            uses += [(name, step.where) for name in (step.suspect, *step.of)]
        else:
            uses.append((getattr(step, "rule", ""), step.where))
    for name, where in uses:
        if name:
            _known("rule", name, automatic, where)
    used = {WORDING * is_played, *(name for name, _ in uses)}
    # Which rules a solution's lines have is known only once it has been run.
    for rule in () if spec.solution else spec.rules:
        is_used = rule.id in used or rule.manual or rule.across or rule.reads_code
        _require(bool(is_used), rule.where, f"no step or example has `rule: {rule.id}`")
