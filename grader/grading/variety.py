"""Rules over many runs: something must turn up sooner or later.

Forked runs share a hash seed, and bad luck happens, so a lack is confirmed with more runs, each in
a new interpreter, until it is mended or the spec's `confirm` runs are used up.
"""

from typing import NamedTuple

from grader.dialogue.observations import FAULTS, HOLDS, Kind
from grader.errors import SpecError
from grader.grading.plan import Plan
from grader.grading.play import Played, Table
from grader.grading.results import Fault
from grader.spec.model import Across, Rule

# A run that went off course may show that a thing turns up, but not that it never does.
_SPOILERS = FAULTS - {Kind.WRONG_VALUE, Kind.MISSING, Kind.STRAY, Kind.NOT_ENDED}


class Variety(NamedTuple):
    """With neither `shown` nor `fault`, the program did not get far enough to tell."""

    shown: bool = False
    fault: Fault | None = None


def judge_variety(
    rule: Rule, across: Across, plan: Plan, table: Table, games: list[Played]
) -> Variety:
    """Any further runs are added to `games`."""
    scenario = plan.scenarios[across.scenario]
    own = [game for game in games if game.run.scenario == scenario.name]
    seen: list[object] = []
    counted = 0
    for number in range(scenario.runs + across.confirm):
        if number >= len(own):
            if not counted or table.is_cut_short(scenario.name):
                return Variety()
            own.append(table.play(plan.draw(scenario, number + 1)))
            games.append(own[-1])
        if items := _collect(rule, across, own[number]):
            seen += items
            counted += not any(one.kind in _SPOILERS for one in own[number].observations)
            if across.require({**own[0].run.variables, "seen": seen}):
                return Variety(shown=True)
    # The odds are worked out for `confirm` whole runs. With fewer, what spoilt the others is the
    # fault to charge.
    if counted < across.confirm:
        return Variety()
    message = f"In {counted} runs, {across.message({**own[0].run.variables, 'seen': seen})}"
    kind = f"{rule.id}/variety/{rule.across.index(across)}"
    return Variety(fault=Fault(message=message, kind=kind, hidden=scenario.hidden))


def _collect(rule: Rule, across: Across, game: Played) -> list[object]:
    """Nothing if the run stopped too soon, or left the program's choice in doubt."""
    held = {one.rule for one in game.observations if one.kind in HOLDS}
    if rule.follows and held.isdisjoint(rule.follows):
        return []
    try:
        first, *others = (across.collect.items(variables) for variables in game.endings)
    except SpecError:
        if not any(one.kind in FAULTS for one in game.observations) and not game.limit:
            raise
        return []
    return first if all(other == first for other in others) else []
