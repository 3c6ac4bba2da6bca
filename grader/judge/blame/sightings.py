"""Where each step was seen to hold. Blame rests on comparing that with where it went wrong."""

from collections import defaultdict
from collections.abc import Set
from math import comb
from typing import NamedTuple

from grader.judge.blame.figures import Figures
from grader.judge.due import Role, Step
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.player import Played

Sighting = tuple[Played, Observation]


class Charge(NamedTuple):
    rule: str
    game: Played
    observation: Observation
    # Why it is not the step's own rule that pays, as a sentence.
    reason: str = ""


class Sightings:
    def __init__(self, games: list[Played], figures: Figures) -> None:
        self._steps = games[0].run.model.steps
        faults = [(game, fault) for game in games for fault in game.faults]
        # The steps that were right on the program's own figures or but for rounding, and those with
        # wrong values.
        self.carried = {fault.step for game, fault in faults if figures.carried_from(game, fault)}
        self.carried.update(fault.step for fault in figures.unrounded)
        self.miscounted = {fault.step for _, fault in faults if fault.kind is Kind.WRONG_VALUE}
        self.holding: dict[Step, list[Sighting]] = defaultdict(list)
        for game in games if faults else ():
            for seen in game.observations:
                if seen.kind in HOLDS or seen.kind is Kind.PASSED:
                    self.holding[seen.step].append((game, seen))

    def has_held(self, step: Step) -> bool:
        return bool(self.holding[step]) or step.role is Role.END or step in self.carried

    def is_never_shown(self, rule: str) -> bool:
        """Whether it has lines, and none of them was ever right."""
        lines = [step for step in self._steps if step.rule == rule and step.role is Role.SAY]
        return bool(lines) and not any(map(self.has_held, lines))

    def at_site(self, fault: Observation) -> list[Sighting]:
        return [pair for pair in self.holding[fault.step] if pair[1].outcome == fault.outcome]

    def of_rule(self, rule: str, *roles: Role) -> list[Sighting]:
        steps = (step for step in self.holding if step.rule == rule and step.role in roles)
        return [pair for step in steps for pair in self.holding[step]]


def chance(failing: Set[object], covered: Set[object], every: Set[object]) -> float:
    """That as many failures would be among the covered, if they fell at random (Fisher's test)."""
    inside, outside, fails = len(covered & every), len(every - covered), len(failing)
    hits = range(len(failing & covered), fails + 1)
    ways = sum(comb(inside, hit) * comb(outside, fails - hit) for hit in hits)
    return ways / comb(len(every), fails)
