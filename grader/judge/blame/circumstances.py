"""Finds the cause of a fault that shows under another rule, by comparing the runs.

If a step goes wrong only in one circumstance, is right without it, and chance would seldom give
that, then the rule for the circumstance pays. The spec's `suspect` steps are such circumstances,
and so are a file's layout and a branch that sets what another branch shows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from functools import cache
from math import comb
from typing import NamedTuple

from grader.judge.bounds import CHANCE, CHANCE_OF_A_HINT
from grader.judge.model import Role, Step
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.player import Played
from grader.spec.language.steps import Secret, walk
from grader.spec.model import Spec
from grader.spec.validate import expressions_in

Sighting = tuple[Played, Observation]


class Charge(NamedTuple):
    rule: str
    game: Played
    observation: Observation
    # Why it is not the step's own rule that pays, as a sentence.
    reason: str = ""


def chance(failing: Set[object], covered: Set[object], every: Set[object]) -> float:
    """That as many failures would fall among the covered, if they fell at random (Fisher's test)."""
    inside, outside, fails = len(covered & every), len(every - covered), len(failing)
    ways = (
        comb(inside, hit) * comb(outside, fails - hit)
        for hit in range(len(failing & covered), fails + 1)
    )
    return sum(ways) / comb(len(every), fails)


class Circumstances:
    def __init__(self, spec: Spec, games: list[Played]) -> None:
        self._spec = spec
        self._games = games
        self._holding: dict[Step, list[Sighting]] = defaultdict(list)
        for game in games if any(game.faults for game in games) else ():
            for seen in game.observations:
                if seen.kind in HOLDS or seen.kind is Kind.PASSED:
                    self._holding[seen.step].append((game, seen))
        self._blamed: set[Step] = set()
        self.layouts: set[tuple[str, str]] = set()
        self._suspects = cache(_suspects)
        self._trigger = cache(self._trigger_of)
        self._firsts: dict[Step, list[Sighting]] = defaultdict(list)

    def has_held(self, step: Step) -> bool:
        return bool(self._holding[step]) or step.role is Role.END

    def games_holding(self, step: Step) -> set[Played]:
        return {game for game, _ in self._holding[step]}

    def attribute(self, faults: list[Charge]) -> list[Charge]:
        """`faults` are at one site, and each is the first open one of its run."""
        self._firsts[faults[0].observation.step] += [
            (fault.game, fault.observation) for fault in faults
        ]
        return (
            self._to_layout(faults)
            or self._to_suspects(faults)
            or self._to_branch(faults)
            or faults
        )

    def unseen_cause(self, fault: Charge, paid: list[Charge]) -> str:
        """The rule of a mistake that was set off before this fault, and had no chance to show."""
        game, seen = fault.game, fault.observation
        for charge in paid if seen.kind is Kind.STOPPED and (crash := game.crash) else ():
            other = charge.game.crash if charge.observation.kind is Kind.STOPPED else None
            if (
                other
                and crash
                and (
                    other.error == crash.error
                    or (crash.line and (other.file, other.line) == (crash.file, crash.line))
                )
            ):
                return charge.rule
        for turn in wrong_turns_beside(game, seen):
            if any(charge.rule == turn.rule for charge in paid):
                return turn.rule
        for step, rule in {
            charge.observation.step: charge.rule
            for charge in paid
            if charge.observation.kind is Kind.WRONG_VALUE
        }.items():
            # A wrong value may be, by chance, what the other side of a silent branch would give.
            if (
                seen.kind is Kind.WRONG_TURN
                and seen.step.is_silent
                and seen.step.value_spoils & step.reads
            ):
                return rule
            if step is not seen.step and step.value_spoils & (seen.step.guards | seen.step.reads):
                is_right = any(
                    other.step is step and other.kind in HOLDS for other in game.turns[seen.turn]
                )
                trigger = {site for site in self._trigger(step) if site[0] is not seen.step}
                if trigger and not is_right and trigger <= _since_last_right(game, seen, step):
                    return rule
        return ""

    def _trigger_of(self, step: Step) -> set[tuple[Step, bool | None]]:
        """The branches that come before each of a step's first faults, and seldom otherwise."""
        before = [_since_last_right(game, seen, step) for game, seen in self._firsts[step]]
        usual = Counter(
            site
            for game, seen in self._holding[step]
            for site in _since_last_right(game, seen, step)
        )
        always = set.intersection(*before) if before else set()
        return {site for site in always if 2 * usual[site] < len(self._holding[step])}

    def _same_site(self, fault: Observation) -> list[Sighting]:
        return [pair for pair in self._holding[fault.step] if pair[1].outcome == fault.outcome]

    def _to_layout(self, faults: list[Charge]) -> list[Charge]:
        """A fault that turns on a file's layout, and on nothing in the game, is in reading it."""
        first, rule = faults[0].observation, data_rule(self._spec)
        failing = {(fault.game, False) for fault in faults}
        passing = {(game, True) for game, _ in self._same_site(first)}
        for name, file in _layout_variables(self._spec) if rule else ():
            for value in sorted({repr(fault.game.run.variables[name]) for fault in faults}):
                covered = {
                    pair for pair in failing | passing if repr(pair[0].run.variables[name]) == value
                }
                telling = (
                    failing
                    if failing <= covered
                    else passing
                    if passing.isdisjoint(covered)
                    else set()
                )
                # The runs of one scenario have much else in common.
                is_spread = len({game.run.scenario for game, _ in telling}) > 1
                is_known = failing <= covered and (name, value) in self.layouts
                if is_known or (is_spread and chance(failing, covered, failing | passing) < CHANCE):
                    self.layouts.add((name, value))
                    reason = (
                        f"Whether it happens depends on the {name.replace('_', ' ')} of {file}."
                    )
                    return [fault._replace(rule=rule, reason=reason) for fault in faults]
        return []

    def _to_suspects(self, faults: list[Charge]) -> list[Charge]:
        first = faults[0].observation
        covers = [self._covering(fault.game, fault.observation, first) for fault in faults]
        if not all(covers):
            return []
        counts = Counter(step for covering in covers for step in covering)
        holding = self._same_site(first) or self._holding[first.step] * (
            first.step.role is Role.TEST and any(step.is_hint for step in counts)
        )
        if first.kind is Kind.STOPPED:
            holding = [
                pair
                for step, own in self._holding.items()
                if step.rule == first.rule and step.role is not Role.SUSPECT
                for pair in own
            ]
        held_after = [set(self._covering(game, seen, first)) for game, seen in holding]
        cleared = Counter(step for steps in held_after for step in steps)
        chosen = [
            max(
                covering.values(),
                key=lambda mark: (
                    mark.step in self._blamed,
                    counts[mark.step],
                    -cleared[mark.step],
                ),
            )
            for covering in covers
        ]
        blamed = {mark.step for mark in chosen}
        if not blamed <= self._blamed:
            failing = set(range(-len(faults), 0))
            covered = failing | {index for index, steps in enumerate(held_after) if steps & blamed}
            odds = chance(failing, covered, failing | set(range(len(holding))))
            is_hinted = all(step.is_hint for step in blamed)
            # If no branch ever sets it rightly, the fault is in the keeping or the showing.
            if not is_hinted and len({step.rule for step in blamed}) > 1 and not cleared:
                return []
            # A branch that sets a value wrongly does so nearly every time.
            if odds >= (CHANCE_OF_A_HINT if is_hinted else CHANCE) or not (
                is_hinted or len(covered) < 2 * len(faults)
            ):
                return []
        self._blamed |= blamed
        return [
            fault._replace(
                rule=mark.rule, reason=mark.message or _ONLY_AFTER.format(self._title(mark.rule))
            )
            for fault, mark in zip(faults, chosen, strict=True)
        ]

    def _title(self, rule_id: str) -> str:
        return next(rule.title for rule in self._spec.rules if rule.id == rule_id)

    def _covering(
        self, game: Played, seen: Observation, fault: Observation
    ) -> dict[Step, Observation]:
        """The suspects that were passed in time to answer for such a fault at this point."""
        return {
            step: mark
            for mark in self._suspects(game)[seen]
            for step in [mark.step]
            if (step.turns is None or seen.turn < mark.turn + step.turns)
            and (not step.of or fault.rule in step.of)
            and (step.is_hint or fault.kind is Kind.WRONG_VALUE)
        }

    def _to_branch(self, faults: list[Charge]) -> list[Charge]:
        """A test is not at fault for a branch that is never right, or that fails on values which it has passed."""
        first, model = faults[0].observation, faults[0].game.run.model
        if first.kind is not Kind.WRONG_TURN:
            return []
        passed = {model.case(seen) for _, seen in self._same_site(first)}
        charges = []
        for fault in faults:
            seen = fault.observation
            assert seen.state
            due = seen.state.due()[0].step
            turn = fault.game.turns[seen.turn]
            is_silent = not any(
                other.step.is_outcome and other.kind in HOLDS for other in turn[turn.index(seen) :]
            )
            is_unwritten = not any(
                self._holding[step]
                for step in model.steps
                if step.rule == due.rule and step.role is due.role
            )
            is_its_own = (
                due.role is Role.SAY
                and due.is_outcome
                and not due.is_read
                and is_silent
                and model.case(seen) in passed
            )
            is_inside = (
                due.number > seen.step.number
                and due.role is not Role.END
                and (due.is_outcome or due.role is Role.ASK)
            )
            charges.append(
                fault._replace(rule=due.rule)
                if is_inside and (is_unwritten or is_its_own)
                else fault
            )
        return charges


_ONLY_AFTER = 'It happens only after the step for "{}", which is the likely cause.'


def wrong_turns_beside(game: Played, fault: Observation) -> list[Observation]:
    """A test that goes wrong later in the turn may have been made, and acted on, before the line."""
    turn = game.turns[fault.turn]
    later = (seen for seen in turn[turn.index(fault) + 1 :] if seen.kind is Kind.WRONG_TURN)
    return [
        seen
        for seen in later
        if seen.rule != fault.rule and seen.step.branch_spoils & fault.step.reads
    ]


def _suspects(game: Played) -> dict[Observation, tuple[Observation, ...]]:
    """For each observation of a run, the latest pass of each suspect before it."""
    latest: dict[Step, Observation] = {}
    before, marks = {}, tuple[Observation, ...]()
    strays: list[Observation] = []
    for seen in game.observations:
        before[seen] = marks
        # A line that is not due is judged by the suspects on the way to the line that is.
        before |= dict.fromkeys(strays, marks)
        strays = [] if seen.due else strays + [seen] * (seen.kind is Kind.STRAY)
        if seen.step.role is Role.SUSPECT:
            latest[seen.step] = seen
            marks = tuple(latest.values())
    return before


def _since_last_right(game: Played, seen: Observation, step: Step) -> set[tuple[Step, bool | None]]:
    """The branches that a run took before an observation, since the step last held."""
    sites = set()
    for other in reversed(game.observations[: game.observations.index(seen)]):
        if other.step is step and other.kind in HOLDS:
            break
        if other.step.role in (Role.TEST, Role.SUSPECT):
            sites.add(other.site)
    return sites


def data_rule(spec: Spec) -> str:
    """The rule for reading the files: that of the first secret."""
    return next((step.rule for step in walk(spec.dialogue) if isinstance(step, Secret)), "")


def _layout_variables(spec: Spec) -> Iterator[tuple[str, str]]:
    in_game = {name for expr in expressions_in((spec.dialogue, spec.let)) for name in expr.names}
    for file, content in spec.files.items():
        yield from ((name, file) for name in sorted(content.names & spec.let.keys() - in_game))
