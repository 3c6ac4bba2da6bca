"""The findings of a dialogue: what the judge makes of all its runs, in words."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.checks.dialogue.faults import FaultWriter, transcript_of
from grader.checks.dialogue.stops import describe_fixed_path, describe_stop
from grader.checks.dialogue.tracing import Tracer
from grader.checks.findings import Finding, Outcome, Share
from grader.checks.source import Source
from grader.judge.blame.evidence import sure_observations
from grader.judge.due import Role
from grader.judge.models.retell import current_examples
from grader.judge.observations import Kind
from grader.judge.player import Played
from grader.judge.verdict import Verdict, judge
from grader.results import ScreenLine, Strayed
from grader.spec.model import WORDING, Spec

OTHER_DRAWS = (
    "This check plays recorded games, and could not follow some of them past a line that depends "
    "on chance. That costs nothing: your program may simply draw in another way. Check those "
    "lines against the handout yourself."
)


def check_dialogue(
    spec: Spec,
    source: Source,
    games: list[Played],
    shown: Played | None = None,
    tracer: Tracer | None = None,
) -> Outcome:
    """With `shown`, only the faults of that run are given."""
    verdict = judge(spec, games)
    outcome = Outcome(runs=len(games), worked=verdict.follows_its_input)
    if not verdict.followed:
        return _not_followed(spec, outcome, [shown] if shown else games)
    charges = [charge for charge in verdict.charges if shown in (None, charge.game)]
    outcome.findings += [Finding(rule, held=True) for rule in verdict.held]
    # A run that stopped short of a rule's lines does not show that rule broken.
    faults_seen = (seen for game in games for seen in game.faults)
    broken = {seen.rule for seen in faults_seen if seen.kind not in (Kind.STOPPED, Kind.ENDED)}
    outcome.findings += [
        Finding(rule, excused_by=tuple(by))
        for rule, by in verdict.excused.items()
        if rule in broken
    ]
    faults = FaultWriter(spec, source, games, tracer).findings(charges)
    outcome.findings += [replace(finding, is_counted=True) for finding in faults]
    outcome.findings += _shares(spec, games, verdict)
    if not spec.solution and any(game.is_cut_short for game in games):
        outcome.notes.append(OTHER_DRAWS)
    first = games[0]
    if not outcome.worked and outcome.stages() <= {"logic", "wording"}:
        asks = any(step.role is Role.ASK for step in first.run.model.steps)
        task = "reads a reply and prints the right answer to it" if asks else "gets a value right"
        outcome.notes.append(f"Points begin once your program {task}.")
    if any(game.faults for game in games) and not any(game.crash for game in games):
        for line, path in list(source.fixed_paths(first.run))[:1]:
            outcome.notes.append(f"Line {line}: {describe_fixed_path(path, first.run)}")
    return outcome


def _shares(spec: Spec, games: list[Played], verdict: Verdict) -> Iterator[Finding]:
    """For each `partial` rule, how it did in the runs that came to it."""
    for rule in (rule.id for rule in spec.rules if rule.partial):
        steps = {step for step in games[0].run.model.steps if step.rule == rule}
        # Nearly every run has a prompt and an end, so they count only for a rule with no more.
        steps = {step for step in steps if step.role not in (Role.ASK, Role.END)} or steps
        charged = {charge.game for charge in verdict.charges if charge.rule == rule}
        passed = sum(
            rule == WORDING or any(seen.step in steps for seen in sure_observations(game))
            for game in games
            if verdict.follows_its_input and game not in charged
        )
        if passed or charged:
            yield Finding(rule, share=Share("run", passed, passed + len(charged)))


def _not_followed(spec: Spec, outcome: Outcome, games: list[Played]) -> Outcome:
    example = next((example.lines for example in current_examples(spec) if not example.hidden), ())
    # A game about as long as the example is the easiest to hold beside it.
    turns = 1 + sum(line.typed is not None for line in example)
    game = min(games, key=lambda game: (game.run.hidden, abs(len(game.heard) - turns)))
    game = replace(game, exchanges=game.heard)
    outcome.strayed = Strayed(
        transcript=() if game.run.hidden else transcript_of(game),
        example=tuple(ScreenLine(*line) for line in example),
    )
    outcome.notes.append(
        "Your program's dialogue is too far from the handout's for the grader to follow it, so "
        "what it does has not been judged. Make it match the example, or ask your instructor."
    )
    if (game.crash or game.limit) and not game.run.hidden:
        outcome.notes.append(describe_stop(game, spec.limits))
    return outcome
