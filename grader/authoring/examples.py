"""Checks that a spec's literal transcripts are ones that its dialogue allows."""

from collections.abc import Iterator

from grader.authoring.checks import Check, Problem, counted
from grader.dialogue.observations import FAULTS, SLIPS, Observation
from grader.dialogue.player import Player
from grader.dialogue.search import Ending
from grader.grading.plan import Plan
from grader.spec.model import Example, Spec


def check_examples(spec: Spec) -> Check:
    count = counted(len(spec.examples), "example")
    if not spec.examples or not (spec.dialogue or spec.referee):
        summary = f"{count}, played as written" if spec.examples else "the spec has none"
        return Check(name="examples", summary=summary, skipped=True)
    if spec.referee:
        from grader.grading import referee

        problems = [Problem(message=text) for text in referee.check_examples(spec)]
    else:
        problems = [found for one in spec.examples if (found := disagreement(spec, one))]
    judge = "referee" if spec.referee else "dialogue"
    return Check(name="examples", summary=f"{count} against the {judge}", problems=tuple(problems))


def disagreement(spec: Spec, example: Example) -> Problem | None:
    run = Plan(spec, seed=1).example(example)
    player = Player(run.flow, run.variables, run.mover())
    lines_before = 0
    for printed, typed in _turns(example):
        player.hear(printed, Ending.EXITED if typed is None else Ending.WAITING)
        for one in player.observations:
            if one.kind in FAULTS | SLIPS:
                return _problem(
                    spec, example, one, lines_before + printed.count("\n", 0, one.offset)
                )
        if typed is not None:
            player.reply(typed)
        lines_before += printed.count("\n") + 1
    return None


def _turns(example: Example) -> Iterator[tuple[str, str | None]]:
    text = ""
    for printed, typed in example.lines:
        if typed is None:
            text += printed + "\n"
        else:
            yield text + printed, typed
            text = ""
    yield text, None


def _problem(spec: Spec, example: Example, seen: Observation, index: int) -> Problem:
    message = f'{example.where}: line {index + 1} of example "{example.name}" leaves the dialogue.'
    if seen.message:
        message += f" {seen.message}"
    if unset := [name for name in spec.let if name not in example.let]:
        message += f" Its `let` does not set {', '.join(unset)}, so the spec's own is used."
    detail = [f'dialogue  "{seen.expected}"'] if seen.expected is not None else []
    detail.append("example   (it ends)" if seen.actual is None else f'example   "{seen.actual}"')
    return Problem(message=message, detail=tuple(detail))
