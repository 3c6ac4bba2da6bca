"""Plays the planned runs of a dialogue, and gathers the findings of its three checks."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.checks.dialogue.play import open_player
from grader.checks.dialogue.tracing import tracer_for
from grader.checks.dialogue.verdicts import check_dialogue
from grader.checks.findings import Finding, Outcome
from grader.checks.source import Source
from grader.checks.variety import check_variety, play_on
from grader.judge.blame.attempt import only_recites
from grader.judge.bounds import RUNS_OF_A_RECITER
from grader.judge.observations import FAULTS, SLIPS
from grader.judge.plan import Plan
from grader.judge.player import Played
from grader.process.interface import OpenRunner
from grader.results import Fault
from grader.spec.model import Spec
from grader.submission.program import Found


def check_runs(
    plan: Plan,
    found: Found,
    source: Source,
    open_runner: OpenRunner,
    until_fault: bool = False,
    causes: bool = False,
) -> Outcome:
    spec, runs, games = plan.spec, plan.runs(), []
    with open_player(spec, found, open_runner) as player:
        for game in player.play_all(runs):
            games.append(game)
            if until_fault and any(seen.kind in FAULTS | SLIPS for seen in game.observations):
                return check_dialogue(spec, source, player.revised(games))
            if len(games) == max(RUNS_OF_A_RECITER, len(spec.scenarios)) and _is_hopeless(games):
                break
        skipped = len(runs) - len(games)
        games = player.revised(games)
        variety = check_variety(plan, player, games)
        if spec.solution:
            # Imported here, so that checking a dialogue starts quickly.
            from grader.checks.draws import check_draws

            variety += check_draws(plan, player, games)
        if not any(finding.fault for finding in variety):
            play_on(plan, player, games)
        if len(games) + skipped > len(runs):
            games = player.revised(games)
        tracer = None if until_fault else tracer_for(spec, player, found.files)
        outcome = check_dialogue(spec, source, games, tracer=tracer)
        if causes and tracer and (outcome.failed() or any(finding.fault for finding in variety)):
            # Imported here, so that checking a right program starts quickly.
            from grader.checks.cited_causes import with_draws
            from grader.checks.dialogue.game_causes import with_game_causes

            outcome.findings = with_game_causes(outcome.findings, spec, source, games, player)
            variety = [with_draws(finding, source) for finding in variety]
    outcome.findings += source.findings()
    if not outcome.strayed:
        lost = outcome.failed() - {rule.id for rule in spec.rules if rule.partial}
        outcome.findings += list(_charged_once(spec, variety, lost))
    doubtful = {finding.rule for finding in variety if not finding.held}
    outcome.findings += list(_evidence(spec, source, outcome.failed(), doubtful))
    if skipped and outcome.worked and any(game.limit for game in games):
        outcome.notes.append("Your program kept meeting a limit, so not all runs were tried.")
    return replace(outcome, runner=player.runner.name, protections=player.runner.protections)


def _charged_once(spec: Spec, variety: list[Finding], lost: set[str]) -> Iterator[Finding]:
    """A lack of variety is no news in a rule that is lost, or follows one that lacks it too."""
    lacking = {finding.rule: finding for finding in reversed(variety) if finding.fault}
    yield from (finding for finding in variety if finding.held)
    for rule in spec.rules:
        if rule.id in lacking.keys() - lost and lacking.keys().isdisjoint(rule.follows):
            yield lacking[rule.id]
        elif rule.id in lacking:
            yield Finding(rule.id, excused_by=tuple(lacking.keys() & rule.follows))


def _evidence(
    spec: Spec, source: Source, failed: set[str], doubtful: set[str]
) -> Iterator[Finding]:
    for rule in spec.rules:
        if rule.id in failed:
            yield Finding(rule.id, evidence=source.ask(rule.evidence))
        elif rule.id in doubtful and (evidence := source.ask(rule.evidence)):
            # The runs could not tell, and the source says why.
            first = evidence[0]
            yield Finding(rule.id, fault=Fault(message=first.message, kind=rule.id, source=first))


def _is_hopeless(games: list[Played]) -> bool:
    """A program that is mostly right may only have had no cause yet to say anything else."""
    return only_recites(games) and 2 * sum(bool(game.faults) for game in games) > len(games)
