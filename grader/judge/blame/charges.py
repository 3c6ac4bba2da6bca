"""Decides which rule each fault costs, so that one mistake costs once and every mistake costs.

A fault is let off only if it follows from one that is paid for. The model says where it could: the
fault reads what an earlier one has put in doubt. The runs must bear that out: its step is right at
other times, or right on the program's own figures. Every other fault is a mistake, and costs its
own rule, unless it comes only in circumstances that another rule answers for.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.judge.blame.circumstances import Charge, Circumstances, chance
from grader.judge.bounds import CHANCE
from grader.judge.model import Role, Step
from grader.judge.observations import (
    CLEAN,
    DERAILING,
    FAULTS,
    HOLDS,
    LAST_FAULTS,
    SLIPS,
    Kind,
    Observation,
)
from grader.judge.player import Played
from grader.judge.wording.frames import fits, shape, shaped
from grader.judge.wording.values import numbers_in
from grader.spec.model import WORDING, Spec


class Trail(NamedTuple):
    """A fault, with the latest earlier fault at each other step of its run."""

    game: Played
    fault: Observation
    earlier: list[Observation]
    # Of those, the ones that have put in doubt what this one goes by.
    doubts: list[Observation]


class Blame:
    def __init__(self, spec: Spec, games: list[Played]) -> None:
        self._follows = {rule.id: rule.follows for rule in spec.rules}
        self._games = games
        self.charges: list[Charge] = []
        # For each rule that had a fault let off, the rules that paid for it.
        self.excused: dict[str, set[str]] = defaultdict(set)
        # The steps that were right on the program's own figures.
        self.carried: set[Step] = set()
        self._trails = [trail for game in games for trail in _trails(game)]
        if not self._trails:
            return
        self._circumstances = Circumstances(spec, games)
        self._payers: dict[Observation, set[str]] = {}
        self._sites: dict[object, list[Trail]] = defaultdict(list)
        for trail in self._trails:
            self._sites[trail.fault.step].append(trail)
        self._links: dict[tuple[Step, Step], bool] = {}
        causes = {trail.fault: self._causes(trail) for trail in self._trails}
        waiting = self._trails
        # Each round settles the first open fault of every run, so the next is judged knowing it.
        while waiting := [
            trail for trail in waiting if not self._is_let_off(trail, causes[trail.fault])
        ]:
            firsts = defaultdict(list)
            for trail in {trail.game: trail for trail in reversed(waiting)}.values():
                firsts[trail.fault.site, trail.fault.rule].append(trail)
            # The commonest mistake first, and a wrong value before what a test made of it.
            same = max(
                firsts.values(), key=lambda own: (own[0].fault.kind is Kind.WRONG_VALUE, len(own))
            )
            self._charge(
                same,
                [
                    t
                    for t in waiting
                    if (t.fault.site, t.fault.rule) == (same[0].fault.site, same[0].fault.rule)
                    and not causes[t.fault]
                ],
            )
            waiting = [trail for trail in waiting if trail.fault not in self._payers]

    def _charge(self, firsts: list[Trail], uncaused: list[Trail]) -> None:
        faults = [Charge(trail.fault.rule, trail.game, trail.fault) for trail in reversed(firsts)]
        unseen_causes = [self._circumstances.unseen_cause(fault, self.charges) for fault in faults]
        if all(unseen_causes) and self._circumstances.has_held(faults[0].observation.step):
            for fault, cause in zip(faults, unseen_causes, strict=True):
                self._let_off(fault.observation, {cause} if cause else set())
            return
        charges = self._circumstances.attribute(faults)
        if all(charge.rule == charge.observation.rule for charge in charges):
            charges += [Charge(t.fault.rule, t.game, t.fault) for t in uncaused if t not in firsts]
        self.charges += charges
        for charge in charges:
            self._let_off(charge.observation, {charge.rule})

    def _let_off(self, fault: Observation, payers: set[str]) -> None:
        self._payers[fault] = payers
        self.excused[fault.rule] |= payers - {fault.rule}

    def _is_let_off(self, trail: Trail, causes: list[Observation]) -> bool:
        settled = [cause for cause in trail.earlier if cause in self._payers]
        # After a fault whose cause lies elsewhere, the state of the game is anyone's guess.
        elsewhere = self._circumstances.elsewhere
        causes = [
            cause
            for cause in settled
            if cause in causes or cause in elsewhere or (cause.step is trail.fault.step)
        ]
        if causes:
            self._let_off(trail.fault, {rule for cause in causes for rule in self._payers[cause]})
            if elsewhere.intersection(causes):
                elsewhere.add(trail.fault)
        return bool(causes)

    def _causes(self, trail: Trail) -> list[Observation]:
        game, fault, earlier, doubts = trail
        values = [
            cause
            for cause in earlier
            if cause.kind is Kind.WRONG_VALUE and cause.step is not fault.step
        ]
        is_carried = (
            game.run.model.carries(values, fault)
            if values and fault.kind is Kind.WRONG_VALUE
            else None
        )
        if is_carried:
            self.carried.add(fault.step)
            return values
        if is_carried is False:
            doubts = [cause for cause in doubts if cause not in values or cause.turn != fault.turn]
        if not self._circumstances.has_held(fault.step):
            return []
        return doubts or [cause for cause in earlier if self._goes_with(cause, fault)]

    def _goes_with(self, cause: Observation, fault: Observation) -> bool:
        """Where the model only allows a link, the fault must come in just the runs with the cause."""
        is_hinted = cause.rule in self._follows.get(fault.rule, ()) and (
            _spoilt(cause) or _shows_a_value(cause)
        )
        if not (is_hinted or cause.kind in DERAILING or cause.step.sources & fault.step.sources):
            return False
        if (key := (cause.step, fault.step)) not in self._links:
            caused = {trail.game for trail in self._sites[cause.step]}
            failing = {trail.game for trail in self._sites[fault.step]}
            tried = failing | self._circumstances.games_holding(fault.step)
            is_sound = bool(tried - caused - failing)
            self._links[key] = is_sound and (
                bool(is_hinted) or chance(failing, caused, tried) < CHANCE
            )
        return self._links[key]


def _trails(game: Played) -> Iterator[Trail]:
    latest: dict[Step, Observation] = {}
    doubts: dict[str, dict[Step, Observation]] = defaultdict(dict)
    for seen in game.observations if game.faults else ():
        step = seen.step
        if seen.kind in FAULTS:
            names = (
                step.guards if seen.kind in (Kind.MISSING, Kind.STRAY) else step.guards | step.reads
            )
            causes = {cause for name in names for cause in doubts[name].values()}
            # A program that has left the dialogue may go on to any prompt, or crash on what it took.
            if seen.kind in LAST_FAULTS:
                causes |= {
                    cause
                    for cause in latest.values()
                    if cause.kind in DERAILING
                    or (
                        cause.step.branch_spoils
                        and cause.turn >= seen.turn - 1
                        and cause.kind is not Kind.WRONG_VALUE
                    )
                }
            yield Trail(
                game,
                seen,
                list(latest.values()),
                [cause for cause in latest.values() if cause in causes],
            )
            latest[step] = seen
            for name in _spoilt(seen):
                doubts[name][step] = seen
        elif seen.kind in HOLDS:
            for name in step.settles:
                doubts.pop(name, None)


def _spoilt(fault: Observation) -> frozenset[str]:
    if fault.kind in (Kind.WRONG_VALUE, Kind.UNMET):
        return fault.step.value_spoils if _shows_a_value(fault) else frozenset()
    return fault.step.branch_spoils


def _shows_a_value(fault: Observation) -> bool:
    """A line that leaves its number out says nothing about the state of the program."""
    if fault.kind not in (Kind.WRONG_VALUE, Kind.UNMET):
        return False
    values = fault.due.sketch(is_printed=True).values if fault.due else ()
    return len(numbers_in(fault.actual or "")) >= sum(value.type == "number" for value in values)


def charge_slips(spec: Spec, games: list[Played], faults: list[Charge]) -> list[Charge]:
    """A slip is let off if it only ever comes with a fault, at a step that is otherwise exact."""
    slips: dict[object, list[Charge]] = defaultdict(list)
    alone, exact, own_words = set(), set(), set()
    wrong_steps = {
        fault.observation.step for fault in faults if fault.observation.kind is Kind.WRONG_VALUE
    }
    elsewhere = {
        fault.game: fault.observation.turn
        for fault in reversed(faults)
        if fault.rule != fault.observation.rule
    }
    for game in games:
        is_astray = False
        for number, turn in enumerate(game.turns):
            kinds = {seen.kind for seen in turn}
            if kinds <= CLEAN:
                exact |= {seen.step for seen in turn}
                continue
            is_astray |= not kinds.isdisjoint(DERAILING) or number >= elsewhere.get(
                game, len(game.turns)
            )
            is_muddled = is_astray or bool(kinds & FAULTS - {Kind.WRONG_VALUE, Kind.UNMET})
            extras = {seen.step for seen in turn if seen.kind is Kind.EXTRA}
            for seen in turn:
                text, step = seen.actual or "", seen.step
                if seen.kind is Kind.EXACT and step not in extras:
                    exact.add(step)
                is_wrong = seen.kind in (Kind.WRONG_VALUE, Kind.UNMET) and step.role in (
                    Role.SAY,
                    Role.ASK,
                )
                if (
                    is_wrong
                    and not any(fits(shaped(words), text) for words in step.words)
                    and any(map(str.isalpha, text))
                    and any(map(str.isalpha, "".join(step.words[0])))
                ):
                    slips[step, "wrong"].append(Charge(step.rule, game, seen))
                elif is_wrong:
                    exact.add(step)
                if seen.kind in SLIPS:
                    key = step, seen.kind, shape(text) if seen.kind is Kind.EXTRA else None
                    slips[key].append(Charge(step.rule, game, seen))
                    if not is_muddled and not (step in wrong_steps and _may_be_chance(seen)):
                        alone.add(key)
    charges = [
        slip
        for key, own in slips.items()
        for slip in own
        if key in alone or (slip.observation.step not in exact and not _is_past_the_end(slip))
    ]
    has_wording = any(rule.id == WORDING for rule in spec.rules)
    return (
        [slip._replace(rule=WORDING) for slip in charges]
        if has_wording
        else [slip for slip in charges if slip.observation.kind in SLIPS]
    )


def _may_be_chance(slip: Observation) -> bool:
    """In a step whose values go wrong, other words may be a wrong value that passes for wording."""
    return slip.kind in (Kind.REWORDED, Kind.OMITTED) or (
        slip.kind is Kind.COSMETIC
        and fits(shaped(slip.step.words[0]), slip.actual or "")
        and slip.step.words[0][0] in (slip.actual or "")
    )


def _is_past_the_end(slip: Charge) -> bool:
    """What is printed in the turn where a run breaks off may belong to any step."""
    turn = slip.game.turns[slip.observation.turn]
    return slip.observation.kind is not Kind.COSMETIC and turn[-1].kind in LAST_FAULTS
