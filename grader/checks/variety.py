"""Rules over many runs: something must turn up sooner or later.

Forked runs share a hash seed, and bad luck happens, so a lack is confirmed with more runs, each in
a new interpreter, until it is mended or the spec's `confirm` runs are used up.
"""

from collections import Counter
from itertools import cycle

from msgspec.structs import replace

from grader.checks.dialogue.play import RunPlayer
from grader.checks.findings import Finding
from grader.errors import SpecError
from grader.judge.blame.attempt import follows_its_input
from grader.judge.blame.evidence import unseen_lines
from grader.judge.bounds import RUNS_FOR_A_RARE_LINE, RUNS_FOR_A_RARE_RULE
from grader.judge.observations import FAULTS, HOLDS, Kind
from grader.judge.plan import Plan
from grader.judge.player import Played
from grader.results import Fault
from grader.spec.language.ranges import Undecidable
from grader.spec.model import Across, Rule

# A run that went off course may show that a thing turns up, but not that it never does.
_SPOILERS = FAULTS - {Kind.WRONG_VALUE, Kind.MISSING, Kind.STRAY, Kind.NOT_ENDED}


def check_variety(plan: Plan, player: RunPlayer, games: list[Played]) -> list[Finding]:
    """A finding for each `across`, empty if the program did not get far enough to tell.

    Any further runs are added to `games`.
    """
    rules = plan.spec.rules
    return [_judge(rule, across, plan, player, games) for rule in rules for across in rule.across]


def play_on(plan: Plan, player: RunPlayer, games: list[Played]) -> None:
    """Adds runs to `games` until every line has come up, if the program gets to its end."""
    unseen = unseen_lines(games) if plan.scenarios else set()
    if (
        not unseen
        or 2 * sum(game.is_complete for game in games) <= len(games)
        or not follows_its_input(games)
    ):
        return
    failed = {fault.rule for game in games for fault in game.faults}
    shown = {step.rule for step in plan.model.steps if step.words and step not in unseen}
    # What the grader's own replies do not reach in twice as many runs, they are not meant to.
    patience = {step: min(2 * len(games), RUNS_FOR_A_RARE_LINE) for step in unseen if not failed}
    for step in (step for step in unseen if step.by_chance and step.rule not in failed):
        is_spared = step.rule in shown or plan.spec.solution
        patience[step] = RUNS_FOR_A_RARE_LINE if is_spared else RUNS_FOR_A_RARE_RULE
    counts = Counter(game.run.scenario for game in games)
    for played, scenario in enumerate(cycle(plan.scenarios.values())):
        if played >= max(patience.values(), default=0):
            return
        if not player.is_cut_short(scenario.name):
            counts[scenario.name] += 1
            games.append(
                player.play(replace(plan.draw(scenario, counts[scenario.name]), cold=False))
            )
            for seen in games[-1].observations:
                patience.pop(seen.step, None)


def _judge(
    rule: Rule, across: Across, plan: Plan, player: RunPlayer, games: list[Played]
) -> Finding:
    scenario = plan.scenarios[across.scenario]
    own = [game for game in games if game.run.scenario == scenario.name]
    seen: list[object] = []
    counted = 0
    for number in range(scenario.runs + across.confirm):
        if number >= len(own):
            if not counted or player.is_cut_short(scenario.name):
                return Finding(rule.id)
            own.append(player.play(plan.draw(scenario, number + 1)))
            games.append(own[-1])
        if items := _collect(rule, across, own[number]):
            seen += items
            counted += not any(seen.kind in _SPOILERS for seen in own[number].observations)
            if across.require({**own[0].run.variables, "seen": seen}):
                return Finding(rule.id, held=True)
    # The odds are worked out for `confirm` whole runs. With fewer, what spoilt the others is the
    # fault to charge.
    if counted < across.confirm:
        return Finding(rule.id)
    message = f"In {counted} runs, {across.message({**own[0].run.variables, 'seen': seen})}"
    kind = f"{rule.id}/variety/{rule.across.index(across)}"
    return Finding(rule.id, fault=Fault(message=message, kind=kind, hidden=scenario.hidden))


def _collect(rule: Rule, across: Across, game: Played) -> list[object]:
    """Nothing if the run stopped too soon, or left the program's choice in doubt."""
    held = {seen.rule for seen in game.observations if seen.kind in HOLDS}
    if rule.follows and held.isdisjoint(rule.follows):
        return []
    try:
        first, *others = (across.collect.items(variables) for variables in game.endings)
        repr(first)
    except Undecidable:
        return []
    except SpecError:
        if not any(seen.kind in FAULTS for seen in game.observations) and not game.limit:
            raise
        return []
    return first if all(other == first for other in others) else []
