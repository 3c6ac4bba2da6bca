"""For each fault, the earlier faults of its run that it may follow from.

The model says where it could: the fault goes by something that an earlier one has put in doubt.
The runs must bear that out. Either its step is right on the program's own figures, or it is right
at other times. Where the model only allows a link, or an author has guessed at one with `follows`,
the step must be right in runs that are free of the cause.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.judge.blame.figures import Figures
from grader.judge.blame.sightings import Sightings, chance
from grader.judge.bounds import CHANCE, CHANCE_AFTER_A_DETOUR
from grader.judge.due import Role, Step
from grader.judge.observations import DERAILING, FAULTS, HOLDS, LAST_FAULTS, Kind, Observation
from grader.judge.player import Played
from grader.judge.wording.values import numbers_in
from grader.spec.model import Spec


class Trail(NamedTuple):
    game: Played
    fault: Observation
    # The latest earlier fault at each step of the run, and those of them that it may follow from.
    earlier: list[Observation]
    causes: list[Observation]
    # Whether it is right on the figures that its causes show. Then they need not come earlier.
    is_carried: bool = False


class Causes:
    def __init__(self, spec: Spec, games: list[Played], runs: Sightings, figures: Figures) -> None:
        self._follows = {rule.id: rule.follows for rule in spec.rules}
        self._runs = runs
        self._figures = figures
        self._secrets = {name for game in games[:1] for name in game.run.model.secrets}
        tests = (step for step in runs.holding if step.role is Role.TEST)
        self._tests_of_secrets = {step for step in tests if step.guards & self._secrets}
        self._failing: dict[Step, set[Played]] = defaultdict(set)
        # The lines that are left out of a branch which the program is seen to go through.
        self._left_out: set[Step] = set()
        for game in games:
            for fault in game.faults:
                self._failing[fault.step].add(game)
                if fault.step not in self._left_out and _is_left_out(fault, game):
                    self._left_out.add(fault.step)
        self._links: dict[tuple[Step, Step, bool], bool] = {}

    def trails(self, game: Played) -> Iterator[Trail]:
        latest: dict[Step, Observation] = {}
        doubts: dict[str, set[Step]] = defaultdict(set)
        for seen in game.observations if game.faults else ():
            step = seen.step
            if seen.kind in FAULTS:
                doubted = {cause for name in goes_by(seen) for cause in doubts[name]}
                earlier = list(latest.values())
                likely = [
                    cause
                    for cause in earlier
                    if cause.step in doubted or self._is_off_track(seen, cause)
                ]
                roots = self._figures.carried_from(game, seen)
                if seen.kind is Kind.WRONG_TURN and self._runs.is_never_shown(seen.rule):
                    # The branch is missing. What the other one shows in its place is no cause.
                    roots = [root for root in roots if root in earlier]
                causes = roots or self._borne_out(game, seen, earlier, likely)
                yield Trail(game, seen, earlier, causes, bool(roots))
                latest[step] = seen
                # A value that is right on the program's own figures puts nothing more in doubt.
                for name in () if roots and seen.kind is Kind.WRONG_VALUE else self._spoilt(seen):
                    doubts[name].add(step)
            elif seen.kind in HOLDS:
                for name in step.settles:
                    doubts.pop(name, None)

    def _is_off_track(self, fault: Observation, cause: Observation) -> bool:
        """A program that has left the dialogue may print nothing, ask anything, or crash."""
        if cause.kind is Kind.WRONG_LINE and fault.kind in LAST_FAULTS and cause.turn == fault.turn:
            return True
        if not self._is_branch(cause):
            return False
        is_unread = fault.step.is_read and fault.kind is not Kind.UNMET
        is_silent = fault.kind is cause.kind is Kind.MISSING and (fault.turn, fault.offset) == (
            cause.turn,
            cause.offset,
        )
        if (cause.kind, fault.kind, cause.turn) == (Kind.STRAY, Kind.WRONG_TURN, fault.turn):
            return True
        is_unasked = (fault.kind, fault.step.role, fault.turn) == (
            Kind.MISSING,
            Role.ASK,
            cause.turn,
        )
        return (
            fault.kind in LAST_FAULTS
            or is_unread
            or is_unasked
            or (is_silent and bool(cause.step.rivals))
        )

    def _is_branch(self, fault: Observation) -> bool:
        """Whether it may show that the program has taken another branch."""
        step = fault.step
        is_fork = step.is_outcome or step.role is Role.ASK or fault.kind in DERAILING
        is_local = fault.kind in (Kind.WRONG_VALUE, Kind.UNMET) or step in self._left_out
        return is_fork and not is_local

    def _spoilt(self, fault: Observation) -> frozenset[str]:
        if fault.kind is Kind.WRONG_VALUE and shows_a_value(fault):
            return fault.step.value_spoils
        if hides_a_draw(fault):
            return fault.step.value_spoils | fault.step.branch_spoils
        is_local = fault.kind in (Kind.WRONG_VALUE, Kind.UNMET) or fault.step in self._left_out
        # Another line in an outcome's place shows that the program took another branch.
        tested = fault.step.guards if fault.kind is Kind.WRONG_LINE else frozenset()
        return frozenset() if is_local else fault.step.branch_spoils | tested

    def _borne_out(
        self,
        game: Played,
        fault: Observation,
        earlier: list[Observation],
        likely: list[Observation],
    ) -> list[Observation]:
        clues = [
            cause
            for cause in earlier
            if cause.kind is fault.kind is Kind.WRONG_VALUE
            if shows_what_is_clued(fault.step, cause.step)
        ]
        if clues:
            # Wrong clues leave no way to tell what the secret was.
            self._runs.carried.add(fault.step)
            return clues
        if not self._runs.has_held(fault.step):
            return []
        if game.is_doubtful and earlier:
            # No draws explain that fault, so whatever is due after it is only a guess.
            return earlier
        if fault.kind is Kind.STOPPED and game.crash and repr(game.last_reply) in game.crash.error:
            # It could not read that reply, whatever it has shown.
            earlier = [cause for cause in earlier if cause.kind is not Kind.WRONG_VALUE]
            likely = [cause for cause in likely if cause in earlier]
        likely = [cause for cause in likely if not self._figures.rules_out(game, cause, fault)]
        return likely or [cause for cause in earlier if self._goes_with(cause, fault)]

    def _goes_with(self, cause: Observation, fault: Observation) -> bool:
        is_hinted = cause.rule in self._follows.get(fault.rule, ()) and (
            cause.kind is not Kind.WRONG_VALUE or shows_a_value(cause)
        )
        shared = cause.step.sources & fault.step.sources
        is_misled = cause.kind is Kind.WRONG_VALUE and bool(shared & self._secrets)
        is_sole_test = self._tests_of_secrets == {fault.step}
        if is_hinted and is_misled and is_sole_test and self._runs.at_site(fault):
            # The clues are wrong and nothing else tells the secret, so its test cannot be judged.
            return True
        # The program may have gone another way there, and then any of its state may be other.
        is_detour = self._is_branch(cause)
        if not (is_hinted or is_detour or shared):
            return False
        if (key := (cause.step, fault.step, is_detour)) not in self._links:
            caused, failing = self._failing[cause.step], self._failing[fault.step]
            tried = failing | {game for game, _ in self._runs.holding[fault.step]}
            if not is_hinted:
                # A run that never comes to the cause's step says nothing of the link.
                tried &= failing | caused | {game for game, _ in self._runs.holding[cause.step]}
            is_sound = bool(tried - caused - failing)
            most = CHANCE_AFTER_A_DETOUR if is_detour else CHANCE
            if is_detour:
                caused = {game for game in caused if _comes_after(cause.step, fault.step, game)}
            self._links[key] = is_sound and (is_hinted or chance(failing, caused, tried) < most)
        return self._links[key]


def goes_by(fault: Observation) -> frozenset[str]:
    step = fault.step
    if fault.kind is Kind.WRONG_TURN and fault.state:
        # If the line that is due is in doubt, any other may be read in its place.
        return step.guards | step.reads | fault.state.due()[0].step.guards
    return step.guards if fault.kind in (Kind.MISSING, Kind.STRAY) else step.guards | step.reads


def shows_what_is_clued(step: Step, clue: Step) -> bool:
    return step is not clue and bool(step.reads) and step.reads <= clue.formulas


def _comes_after(cause: Step, step: Step, game: Played) -> bool:
    first = next(fault for fault in game.faults if fault.step is cause)
    return any(seen.step is step for seen in game.observations[game.observations.index(first) :])


def _is_left_out(fault: Observation, game: Played) -> bool:
    return (fault.kind, fault.step.role) == (Kind.MISSING, Role.SAY) and any(
        seen.step.is_outcome and seen.step.guards == fault.step.guards
        for seen in game.turns[fault.turn]
        if seen.kind in HOLDS or seen.kind is Kind.WRONG_VALUE
        if seen.step not in fault.step.rivals
    )


def shows_a_value(fault: Observation) -> bool:
    """A line that leaves its number out says nothing about the state of the program."""
    values = fault.due.sketch(is_printed=True).values if fault.due else ()
    return len(numbers_in(fault.actual or "")) >= sum(value.type == "number" for value in values)


def hides_a_draw(seen: Observation) -> bool:
    """Whether a line is missing that would have shown a choice, which may then have been any."""
    is_missing = seen.kind is Kind.MISSING and not seen.file
    values = seen.due.sketch().values if is_missing and seen.due else ()
    return any(value.type == "unknown" for value in values)
