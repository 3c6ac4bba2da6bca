"""Cuts a spec down to what a student may see: nothing that only hidden runs need is left."""

import ast
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.errors import GraderError
from grader.export.document import Document, flatten, listed
from grader.export.recorded_games import may_follow, recorded_games
from grader.judge.models.recorded import Examples, entry_for
from grader.spec.language.expressions import Expr, tree_of
from grader.spec.language.steps import Ask, Suspect, walk
from grader.spec.model import WORDING, Rule, Scenario, Spec
from grader.spec.validate import expand_script, expressions_in

_FOR_A_SOLUTION = ("solution", "draws", "scenarios", "args", "files", "let", "data")


class Visible(NamedTuple):
    document: Document
    # The variables and helper functions that the document uses.
    names: set[str]


def has_hidden(spec: Spec) -> bool:
    runs = [scenario.hidden for scenario in spec.scenarios] + [
        example.hidden for example in spec.examples
    ]
    return bool(spec.solution) or any(runs) or any(rule.hidden_tests for rule in spec.rules)


def visible_part(spec: Spec) -> Visible:
    shown = replace(
        spec,
        rules=tuple(replace(rule, hidden_tests=()) for rule in spec.rules),
        scenarios=tuple(scenario for scenario in spec.scenarios if not scenario.hidden),
        examples=tuple(example for example in spec.examples if not example.hidden),
    )
    if spec.solution:
        return _recorded(spec, shown)
    if not (spec.referee or spec.dialogue or spec.examples):
        if not any(rule.tests for rule in shown.rules):
            raise GraderError(f"Every test of {spec.name} is hidden, so a kit could check nothing.")
    elif not (spec.referee or (shown.scenarios if spec.dialogue else shown.examples)):
        kind = "scenario" if spec.dialogue else "example"
        raise GraderError(f"Every {kind} of {spec.name} is hidden, so a kit could check nothing.")
    rules = _judged_rules(shown, spec.default_rule)
    moves = _hidden_moves(spec, shown)
    document = flatten(spec)
    _keep_runs(document, shown)
    _keep_lines(document, shown)
    _keep_rules(document, rules)
    _drop_moves(document, moves)

    secret = [ask.moves[name] for ask in _asks(spec) for name in moves & set(ask.moves)]
    roots = (spec.dialogue, spec.args, spec.files, shown.scenarios, shown.examples, rules)
    used = [expr for expr in expressions_in(roots) if expr not in secret]
    used += _lets_needed(spec, used)
    names = {name for expr in used for name in expr.names}
    names |= {name for rule in rules for name in rule.helpers}
    document["let"] = {
        name: text for name, text in document.get("let", {}).items() if name in names
    }
    document["data"] = {
        name: _parts_read(name, value, used)
        for name, value in document.get("data", {}).items()
        if name in names
    }
    return Visible(document, names)


def _recorded(spec: Spec, shown: Spec) -> Visible:
    """Recorded games take the place of the solution, and of all that goes into its runs."""
    document = {key: value for key, value in flatten(spec).items() if key not in _FOR_A_SOLUTION}
    document |= recorded_games(shown)
    if not document["examples"]:
        raise GraderError(f"Every game of {spec.name} is hidden, so a kit could check nothing.")
    holders = (*document["lines"], *document["examples"])
    used = {WORDING, spec.ending, *(holder.get("rule") for holder in holders)}
    rules = tuple(
        replace(rule, across=())
        for rule in shown.rules
        if rule.id in used or rule.manual or rule.reads_code
    )
    follows = may_follow(spec)
    for rule in document["rules"]:
        rule.pop("covers", None)
        rule["follows"] = list(dict.fromkeys([*listed(rule, "follows"), *follows[rule["id"]]]))
    _keep_rules(document, rules)
    return Visible(document, {name for rule in rules for name in rule.helpers})


def _judged_rules(shown: Spec, default_rule: str) -> tuple[Rule, ...]:
    """The rules that the visible runs can judge, less their checks over hidden scenarios."""
    if shown.referee:
        return shown.rules
    used = {WORDING, shown.ending}
    if shown.lines:
        used |= {step.rule for step in Examples(shown).steps}
    else:
        used |= {example.rule or default_rule for example in shown.examples}
        used |= {rule for example in shown.examples for rule in example.line_rules}
    for step in walk(shown.dialogue):
        used |= {step.suspect, *step.of} if isinstance(step, Suspect) else set()
        used |= {getattr(step, "rule", ""), default_rule}
    scenarios = {scenario.name for scenario in shown.scenarios}
    rules = (
        replace(
            rule, across=tuple(across for across in rule.across if across.scenario in scenarios)
        )
        for rule in shown.rules
    )
    return tuple(
        rule for rule in rules if rule.id in used or rule.across or rule.manual or rule.reads_code
    )


def _asks(spec: Spec) -> list[Ask]:
    return [step for step in walk(spec.dialogue) if isinstance(step, Ask)]


def _hidden_moves(spec: Spec, shown: Spec) -> set[str]:
    """Moves that hidden scenarios ask for, and that no visible one would choose."""

    def weighted(scenario: Scenario) -> set[str]:
        return {move for move, weight in (scenario.weights or spec.weights).items() if weight}

    def asked_for(scenario: Scenario) -> set[str]:
        return weighted(scenario) | set(expand_script(scenario.script))

    moves = {move for scenario in spec.scenarios for move in asked_for(scenario)}
    for scenario in shown.scenarios:
        moves -= asked_for(scenario)
        for ask in _asks(spec):
            # With no weight to go by, any move is as likely as another.
            if weighted(scenario).isdisjoint(ask.moves):
                moves -= set(ask.moves)
    return moves


def _keep_runs(document: Document, shown: Spec) -> None:
    for key, runs in (("scenarios", shown.scenarios), ("examples", shown.examples)):
        names = {run.name for run in runs}
        document[key] = [run for run in listed(document, key) if run["name"] in names]


def _keep_lines(document: Document, shown: Spec) -> None:
    """Drops the `lines` that only hidden examples use, as their words would give those away."""
    lines = (
        pair
        for example in shown.examples
        for pair in zip(example.lines, example.line_rules, strict=True)
    )
    used = [fit[0] for line, rule in lines if (fit := entry_for(shown.lines, line, rule))]
    pairs = zip(listed(document, "lines"), shown.lines, strict=True)
    document["lines"] = [written for written, entry in pairs if entry in used]


def _keep_rules(document: Document, rules: tuple[Rule, ...]) -> None:
    kept = {rule.id: {across.scenario for across in rule.across} for rule in rules}
    document["rules"] = [rule for rule in document["rules"] if rule["id"] in kept]
    tested = {rule.id for rule in rules if rule.tests}
    for rule in document["rules"]:
        rule.pop("hidden_tests", None)
        if rule["id"] not in tested:
            rule.pop("tests", None)
        rule["follows"] = [name for name in listed(rule, "follows") if name in kept]
        rule["across"] = [a for a in listed(rule, "across") if a["scenario"] in kept[rule["id"]]]


def _drop_moves(document: Document, moves: set[str]) -> None:
    def drop(holder: Document, key: str) -> None:
        if key in holder:
            holder[key] = {name: value for name, value in holder[key].items() if name not in moves}

    for holder in (document, *document["scenarios"]):
        drop(holder, "weights")
    steps = list(listed(document, "dialogue"))
    for step in steps:
        drop(step, "moves")
        steps += [inner for key in ("do", "repeat", "then", "else") for inner in listed(step, key)]


def _lets_needed(spec: Spec, used: list[Expr]) -> list[Expr]:
    names = {name for expr in used for name in expr.names}
    needed = []
    for name, expr in reversed(spec.let.items()):
        if name in names:
            needed.append(expr)
            names.update(expr.names)
    return needed


def _parts_read(name: str, value: Any, used: list[Expr]) -> Any:
    """Of a table that is only ever read as `name['key']`, just those keys."""
    if not isinstance(value, dict):
        return value
    nodes = [node for expr in used if name in expr.names for node in ast.walk(tree_of(expr.source))]
    mentions = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    keys = [
        node.slice.value
        for node in nodes
        if isinstance(node, ast.Subscript)
        and node.value in mentions
        and isinstance(node.slice, ast.Constant)
    ]
    return {key: value[key] for key in value if key in keys or len(keys) < len(mentions)}
