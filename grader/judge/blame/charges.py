"""Decides which rule each fault costs, so that one mistake costs once and every mistake costs.

A fault is let off only if it follows from one that a rule of logic pays for. Any other is a
mistake. It costs its own rule, unless it comes only in circumstances that another rule answers for.
Mistakes are settled one at a time from the start of each run, each in the light of those before.
"""

from collections import defaultdict

from grader.judge.blame.causes import Causes, Trail, shows_what_is_clued
from grader.judge.blame.figures import Figures
from grader.judge.blame.leftovers import Leftovers
from grader.judge.blame.sightings import Charge, Sightings
from grader.judge.blame.suspects import Suspects
from grader.judge.blame.unseen import UnseenCauses, rules_beside, rules_displaced
from grader.judge.due import Role
from grader.judge.observations import Kind, Observation
from grader.judge.player import Played
from grader.spec.model import WORDING, Spec


class Blame:
    def __init__(self, spec: Spec, games: list[Played]) -> None:
        self.charges: list[Charge] = []
        # For each rule that had a fault let off, the rules that paid for it.
        self.excused: dict[str, set[str]] = defaultdict(set)
        self._payers: dict[Observation, set[str]] = {}
        # After a fault whose cause lies elsewhere, the state of the game is anyone's guess.
        self._adrift: set[Observation] = set()
        self._figures = Figures(games)
        self._runs = Sightings(games, self._figures)
        self.carried, self.miscounted = self._runs.carried, self._runs.miscounted
        self._leftovers = Leftovers(games, self._runs)
        self._unseen = UnseenCauses(self._runs, self._figures, self._leftovers, self.charges)
        self.suspects = Suspects(self._runs)
        causes = Causes(spec, games, self._runs, self._figures)
        waiting = [trail for game in games for trail in causes.trails(game)]
        is_misled = _has_only_wrong_hints(games)
        waiting = [
            trail
            for trail in waiting
            if trail.fault.kind is not Kind.OUT_OF_RANGE
            or not (is_misled or self._is_miscount(trail))
        ]
        while waiting := self._unsettled(waiting):
            firsts = defaultdict(list)
            own = [trail for trail in waiting if not self._waits(trail)] or waiting
            for trail in reversed({trail.game: trail for trail in reversed(own)}.values()):
                firsts[trail.fault.site, trail.fault.rule].append(
                    Charge(trail.fault.rule, trail.game, trail.fault)
                )
            self._charge(max(firsts.values(), key=self._precedence))

    def _waits(self, trail: Trail) -> bool:
        """Whether its cause must be settled first. That may come after it, or show only in other
        runs, as wrong clues do where the secret is given away.
        """
        step = trail.fault.step
        has_wrong_clues = any(shows_what_is_clued(step, clue) for clue in self.miscounted)
        return trail.is_carried or has_wrong_clues or bool(rules_displaced(trail.game, trail.fault))

    def _is_miscount(self, trail: Trail) -> bool:
        """A result that is wrong at other times is no proof of a draw out of range."""
        run = trail.game.observations
        lines = (seen.step for seen in run[run.index(trail.fault) :] if seen.due)
        return any(step.formulas and step in self.miscounted for step in lines)

    def _unsettled(self, trails: list[Trail]) -> list[Trail]:
        """A cause may come after its fault, so to settle one may settle another before it."""
        while len(left := [trail for trail in trails if not self._is_settled(trail)]) < len(trails):
            trails = left
        return left

    def _precedence(self, faults: list[Charge]) -> tuple[bool, bool, bool, bool, int]:
        """A wrong variable comes before what is worked out from it, and that before what a test
        makes of it. Then comes the commonest mistake.
        """
        stands_alone = not all(rules_beside(game, seen) for _, game, seen, _ in faults)
        first = faults[0].observation
        is_value = first.kind is Kind.WRONG_VALUE
        return (
            stands_alone,
            is_value,
            is_value and bool(self._figures.shown(faults[0].game).variables_of(first)),
            first.step.role is not Role.ASK,
            len(faults),
        )

    def _charge(self, faults: list[Charge]) -> None:
        unseen = [next(self._unseen.of(fault.game, fault.observation), "") for fault in faults]
        if is_unseen := all(unseen) and self._runs.has_held(faults[0].observation.step):
            charges = [
                fault._replace(rule=rule) for fault, rule in zip(faults, unseen, strict=True)
            ]
        else:
            is_paid = any(
                paid.observation.site == faults[0].observation.site and paid.rule == faults[0].rule
                for paid in self.charges
            )
            charges = faults if is_paid else self.suspects.attribute(faults)
            charges = list(map(self._leftovers.explained, charges))
            self.charges += charges
        for charge in charges:
            self._settle(
                charge.observation, {charge.rule}, is_adrift=bool(charge.reason) or is_unseen
            )

    def _is_settled(self, trail: Trail) -> bool:
        fault = trail.fault
        causes = [
            cause
            for cause in (*trail.earlier, *trail.causes)
            if (payers := self._payers.get(cause))
            and (payers != {WORDING} or fault.rule == WORDING)
            and (
                cause in trail.causes
                or cause in self._adrift
                or (cause.step is fault.step and fault.rule in payers)
            )
        ]
        if causes and fault not in self._payers:
            payers = {rule for cause in causes for rule in self._payers[cause]}
            self._settle(fault, payers, is_adrift=not self._adrift.isdisjoint(causes))
        return fault in self._payers

    def _settle(self, fault: Observation, payers: set[str], *, is_adrift: bool) -> None:
        self._payers[fault] = payers
        self.excused[fault.rule] |= payers - {fault.rule}
        self._adrift.update([fault] * is_adrift)


def _has_only_wrong_hints(games: list[Played]) -> bool:
    """Wrong hints point out of range too. Such a secret is believed if a game bears it out."""
    kinds = [({fault.kind for fault in game.faults}, game.is_complete) for game in games]
    is_borne_out = any(
        Kind.OUT_OF_RANGE in own and Kind.WRONG_TURN not in own and ends for own, ends in kinds
    )
    return not is_borne_out and any(Kind.WRONG_TURN in own for own, _ in kinds)
