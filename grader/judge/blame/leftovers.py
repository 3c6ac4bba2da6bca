"""A step that starts afresh in each round, and fails only after the first, goes by something that
the program has left over from the round before. That is one mistake, whichever lines show it.
"""

from functools import cache

from grader.judge.blame.sightings import Charge, Sightings, chance
from grader.judge.bounds import CHANCE
from grader.judge.due import Role, Step
from grader.judge.observations import Observation
from grader.judge.player import Played


class Leftovers:
    def __init__(self, games: list[Played], runs: Sightings) -> None:
        first_round = cache(_end_of_first_round)

        def is_later(game: Played, seen: Observation) -> bool:
            return seen.step.starts_afresh and seen.turn > first_round(game)

        faults = [(game, fault) for game in games for fault in game.faults]
        early = {fault.site for game, fault in faults if not is_later(game, fault)}
        firsts = {(game, fault) for game in games for fault in game.faults[:1]}
        failing = {(game, fault) for game, fault in firsts if fault.site not in early}
        sites = {fault.site: fault for _, fault in failing}
        every = failing.union(*map(runs.at_site, sites.values()))
        is_proven = chance(failing, {pair for pair in every if is_later(*pair)}, every) < CHANCE
        self._faults = {x for _, x in faults if is_proven and x.site not in early}

    def explained(self, charge: Charge) -> Charge:
        is_left_over = charge.observation in self._faults and not charge.reason
        told = "It happens only after the first round, so look for something that is not reset."
        return charge._replace(reason=told) if is_left_over else charge

    def are_both(self, fault: Observation, other: Observation) -> bool:
        return fault in self._faults and other in self._faults


def _end_of_first_round(game: Played) -> int:
    """The turn in which the outermost loop asks a question again, or asks after an inner loop."""
    asked: set[Step] = set()
    for number, turn in enumerate(game.turns):
        if (step := turn[-1].step).role is Role.ASK:
            if step.depth == 1 and (step in asked or any(other.depth > 1 for other in asked)):
                return number
            asked.add(step)
    return len(game.turns)
