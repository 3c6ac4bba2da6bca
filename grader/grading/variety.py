"""Rules over many runs: something must turn up sooner or later.

Forked runs share a hash seed, and bad luck happens, so a lack is confirmed with more runs, each in
a new interpreter, until it is mended or the spec's `confirm` runs are used up.
"""

from typing import NamedTuple

from grader.dialogue.observations import HOLDS
from grader.errors import SpecError
from grader.grading.plan import Plan
from grader.grading.play import Played, Table
from grader.grading.results import Fault
from grader.spec.model import Across, Rule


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
    collected = [items for game in own if (items := _collect(rule, across, game)) is not None]
    while collected:
        variables = {**own[0].run.variables, "seen": [x for items in collected for x in items]}
        if across.require(variables):
            return Variety(shown=True)
        if table.is_cut_short(scenario.name):
            break
        if len(own) >= scenario.runs + across.confirm:
            # The odds are worked out for runs that all count. Where most were spoilt, the fault
            # that spoilt them is the one to charge.
            if len(collected) < across.confirm:
                break
            message = f"In {len(collected)} runs, {across.message(variables)}"
            kind = f"{rule.id}/variety/{rule.across.index(across)}"
            return Variety(fault=Fault(message=message, kind=kind, hidden=scenario.hidden))
        own.append(table.play(plan.draw(scenario, len(own) + 1)))
        games.append(own[-1])
        if (items := _collect(rule, across, own[-1])) is not None:
            collected.append(items)
    return Variety()


def _collect(rule: Rule, across: Across, game: Played) -> list[object] | None:
    """None if the run stopped too soon, or left the program's choice in doubt."""
    held = {one.rule for one in game.observations if one.kind in HOLDS}
    if not held.issuperset(rule.follows) or game.crash or game.limit:
        return None
    try:
        first, *others = (across.collect.items(variables) for variables in game.endings)
    except SpecError:
        if game.status == 0 and game.observations[-1].kind in HOLDS:
            raise
        return None
    return first if first and all(other == first for other in others) else None
