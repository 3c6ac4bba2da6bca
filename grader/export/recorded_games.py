"""What a kit has in place of a solution: games that the solution has played, as examples.

Each game keeps its seed, so a program that draws as the solution does gets the same draws. The
lines that other draws would have changed are marked, and a difference there is never a fault.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from msgspec.structs import replace

from grader.drafting.games import example_of, screen_of
from grader.drafting.record.example_text import marked_transcript
from grader.export.document import Document
from grader.grading.secret_seed import PUBLIC_SEED
from grader.judge.due import Role
from grader.judge.models.recorded import escaped
from grader.judge.models.solution import Solution, model_of, survey_of
from grader.judge.models.solution_steps import Steps
from grader.judge.plan import Plan
from grader.solution.trace import OutputLine
from grader.solution.watched import Watched
from grader.spec.model import WORDING, Spec

_FRESH_GAMES = 40
# A float that is printed in full differs by this much with the order of the arithmetic.
_LAST_DIGITS = 1e-6


def recorded_games(shown: Spec) -> Document:
    """The keys `lines` and `examples`. `shown` has no hidden example."""
    idle = Steps(shown, survey_of(shown)).idle_rules()
    spec = replace(shown, rules=tuple(rule for rule in shown.rules if rule not in idle))
    model = model_of(spec)
    games = dict(_games(spec, model))
    lines = (line for game in games.values() for line in game.trace.lines if line.stack)
    entries = (_listed(line, model.known) for line in lines)
    return {
        "lines": list({repr(entry): entry for entry in entries}.values()),
        "examples": [_example(model, name, game) for name, game in games.items()],
    }


def may_follow(spec: Spec) -> dict[str, list[str]]:
    """For each rule, those whose faults can lead to its own. Examples cannot show that."""
    steps = [step for step in model_of(spec).steps if step.words and step.rule != WORDING]
    ids = [rule.id for rule in spec.rules]
    links = {
        (step.rule, cause.rule)
        for step in steps
        for cause in steps
        if (cause.value_spoils | cause.branch_spoils) & (step.reads | step.guards)
    }
    return {own: [other for other in ids if other != own and (own, other) in links] for own in ids}


def _games(spec: Spec, model: Solution) -> Iterator[tuple[str, Watched]]:
    survey = model.survey
    yield from model.examples.items()
    fresh = (run for run in Plan(spec, PUBLIC_SEED).runs() if run.name not in model.examples)
    for run in islice(fresh, _FRESH_GAMES):
        script = model.script_of(run.variables)
        game = survey.replies.play(
            script.inputs, Random(run.seed), script.replies, luck=script.luck
        )
        if game.is_fair and game.trace.is_over:
            yield run.name, game


def _listed(line: OutputLine, steps: Steps) -> Document:
    """A plural's ending is a part of the words. Values that touch are one, or else two columns."""
    step, text, last = steps.of_line(line), escaped(line.words[0]), None
    for place, (value, words) in enumerate(zip(line.values, line.words[1:], strict=True)):
        hole = f"{{{value.hole.label}{'_' * place}}}"
        if place in steps.lines.plurals(line):
            hole = escaped(value.shown)
        elif last is not None:
            is_column = last.strip() and value.shown.strip() and " " in last[-1] + value.shown[0]
            hole = f" {hole}" if is_column else ""
        text, last = text + hole + escaped(words), None if words else value.shown
    entry = {"ask" if step.role is Role.ASK else "say": text, "rule": step.rule}
    has_bare_float = any(type(x.raw) is float and x.shown == repr(x.raw) for x in line.values)
    is_loose = has_bare_float and not line.is_prompt
    return entry | ({"tolerance": _LAST_DIGITS} if is_loose else {})


def _example(model: Solution, name: str, game: Watched) -> Document:
    example, lines = example_of(model.survey, name, game), game.trace.lines
    rules = (model.known.of_line(line).rule for line in lines if line.stack)
    example["transcript"] = marked_transcript(screen_of(game), rules)
    if game.trace.draws:
        sure = set(model.sure_lines(game))
        example["chance"] = [number + 1 for number in range(len(lines)) if number not in sure]
    for file in model.survey.graded_files(game.trace):
        example["rule"] = model.known.of_file(file).rule
    return example
