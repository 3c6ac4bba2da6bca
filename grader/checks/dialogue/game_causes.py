"""Gives the first faults of a dialogue their causes."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from msgspec.structs import replace

from grader.causes.failing_run import Symptom, Wrong
from grader.causes.game_cases import GameCase, Judging
from grader.causes.reruns import Rerunner
from grader.checks.cited_causes import explained, leading_faults, with_hidden_module
from grader.checks.dialogue.play import RunPlayer
from grader.checks.dialogue.sentences import NEVER_PRINTED, at_first_difference, line_due
from grader.checks.findings import Finding
from grader.checks.source import Source
from grader.judge.observations import SLIPS, Kind, Observation
from grader.judge.player import Played
from grader.process.interface import Launch
from grader.process.runtime import inside_command
from grader.results import Fault
from grader.spec.model import Spec

_WRONG: dict[Kind, Wrong] = {
    Kind.COSMETIC: "words",
    Kind.REWORDED: "words",
    Kind.WRONG_VALUE: "value",
    Kind.UNMET: "value",
    Kind.OUT_OF_RANGE: "value",
}
_FAILING_GAMES, _PASSING_GAMES = 8, 16
# In steps of the program: somewhat less than it takes to start the grader, a run, and a turn.
_WORK_AT_LEAST, _WORK_FOR_A_RUN, _WORK_FOR_A_TURN = 200_000, 5000, 200


def with_game_causes(
    findings: Sequence[Finding], spec: Spec, source: Source, games: list[Played], player: RunPlayer
) -> list[Finding]:
    """Hidden games are never run, so nothing of them can reach a report."""
    launch = Launch(limits=spec.limits, seed=0, seeded=True, instead=inside_command("rerun"))
    work = _WORK_AT_LEAST + sum(_WORK_FOR_A_RUN + _WORK_FOR_A_TURN * len(g.turns) for g in games)
    # Failed tests may need a search too.
    work //= 2 if any(rule.has_tests for rule in spec.rules) else 1
    # A step takes several times as long on a deep stack.
    work //= 4 if any(g.crash and g.crash.error_type == "RecursionError" for g in games) else 1
    rerunner = Rerunner(player.runner, launch, source.python_files(), work)
    slips = {(s.step, s.kind) for game in games for s in game.observations if s.kind in SLIPS}
    judging = Judging(spec.run[1:], player.questions, slips, rerunner)
    findings = [with_hidden_module(finding, source) for finding in findings]
    symptoms, targets = {}, []
    for number in leading_faults(findings, spec):
        if (fault := findings[number].fault) and (sighting := findings[number].seen):
            symptoms[number] = fault, _symptom(judging, fault, *sighting)
            targets.append(sighting[1])
    sample = _sample([game for game in games if not game.run.hidden], targets)
    faults = explained(symptoms, (GameCase(judging, *pair) for pair in sample), rerunner, source)
    return [
        replace(finding, fault=faults.get(number, finding.fault))
        for number, finding in enumerate(findings)
    ]


def _symptom(judging: Judging, fault: Fault, game: Played, seen: Observation) -> Symptom:
    if game.limit == "turns" and game.faults[0].kind is not Kind.STOPPED:
        # A game that never ends went wrong long before it was stopped.
        seen = at_first_difference(game.faults[0], game)
        fault = replace(fault, expected=line_due(seen), actual=seen.actual)
    case = GameCase(judging, game, seen, is_cut=True)
    if fault.stage == "crash" and game.crash:
        return Symptom(case, case.shows_at, "value", actual=game.crash.error)
    wrong = _WRONG.get(seen.kind, "path")
    return Symptom(
        case,
        case.shows_at,
        wrong,
        fault.expected or "",
        fault.actual or "",
        has_fair_draws=seen.kind is Kind.WRONG_VALUE,
        is_in_doubt=fault.doubt == "own_words",
        is_unwritten=NEVER_PRINTED in fault.message,
    )


def _sample(
    games: list[Played], faults: list[Observation]
) -> Iterator[tuple[Played, Observation | None]]:
    """Games that went right; and in equal parts, games that went wrong at each step."""
    by_step: dict[object, list[tuple[Played, Observation]]] = {seen.step: [] for seen in faults}
    # An edit that is to mend the logic must be tried on games whose logic is right, slips or not.
    only_slips = all(seen.kind in SLIPS for seen in faults)
    slips = {(seen.step, seen.kind) for seen in faults if only_slips}
    passing = []
    for game in games:
        slipped = (seen for seen in game.observations if (seen.step, seen.kind) in slips)
        if first := next(chain(game.faults, slipped), None):
            by_step.setdefault(first.step, []).append((game, first))
        else:
            passing.append(game)
    failing = [pair for row in zip_longest(*by_step.values()) for pair in row if pair]
    yield from ((game, None) for game in passing[:_PASSING_GAMES])
    yield from failing[:_FAILING_GAMES]
