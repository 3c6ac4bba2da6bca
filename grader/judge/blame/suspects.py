"""Finds the cause of a fault that shows under another rule, by comparing the runs.

If a step goes wrong only in one circumstance, is right without it, and chance would seldom give
that, then the rule for the circumstance pays. The spec's `suspect` steps are such circumstances,
and so are a file's layout and a branch that sets what another branch shows.
"""

from collections import Counter, defaultdict
from functools import cache

from grader.judge.blame.sightings import Charge, Sightings, chance
from grader.judge.bounds import CHANCE, CHANCE_OF_A_HINT
from grader.judge.due import Due, Role, Step, lines_from
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.player import Played
from grader.spec.model import WORDING

_SEEN = frozenset(Role) - {Role.SUSPECT}


class Suspects:
    def __init__(self, runs: Sightings) -> None:
        self._runs = runs
        self._passed_before = cache(_passed_before)
        # Once one of these has been blamed, it needs no further proof.
        self._blamed: set[Step] = set()
        self.layouts: set[tuple[str, str]] = set()

    def attribute(self, faults: list[Charge]) -> list[Charge]:
        """`faults` are at one site, and each is the first open one of its run."""
        charges = self._to_suspects(faults) or self._to_layout(faults)
        if charges or faults[0].observation.kind is not Kind.STOPPED:
            return charges or self._to_branch(faults)
        # One crash is one mistake, so it costs the rule that it mostly points to.
        rules = defaultdict(list)
        for fault in faults:
            rules[fault.game.crash].append(self._to_cause_of_crash(fault).rule)
        return [
            fault._replace(rule=Counter(rules[fault.game.crash]).most_common()[0][0])
            for fault in faults
        ]

    def _to_cause_of_crash(self, fault: Charge) -> Charge:
        """A step that holds at other times may not be what crashed. A line further on that is never
        seen is likelier, and so is the branch before a line that has nothing to work out. Between
        two plain questions there is only the flow.
        """
        seen, step, due = fault.observation, fault.observation.step, fault.observation.due
        if not (step.words and self._runs.has_held(step)):
            return fault
        for line in lines_from(due) if due else ():
            if line.is_outcome and not (
                line.is_optional or self._runs.of_rule(line.rule, Role.SAY)
            ):
                return fault._replace(rule=line.stop_rule)
        before = reversed(fault.game.observations[: fault.game.observations.index(seen)])
        lines = (line.step for line in before if line.kind in HOLDS and line.step.words)
        last = next((line for line in lines if line.asks or any(line.words[0])), step)
        if due and last.asks and (flow := self._flow_of(due, fault.game)) == last.rule:
            return fault._replace(rule=flow)
        is_fixed = not (step.has_values or step.is_outcome)
        return fault._replace(rule=last.stop_rule) if is_fixed and last.in_branch else fault

    def _to_layout(self, faults: list[Charge]) -> list[Charge]:
        """A fault that turns on a file's layout, and on nothing in the game, is in reading it."""
        failing = {(fault.game, False) for fault in faults}
        passing = {(game, True) for game, _ in self._runs.at_site(faults[0].observation)}
        every = failing | passing
        for name, file, rule in faults[0].game.run.model.layouts:
            for value in sorted({repr(game.run.variables[name]) for game, _ in failing}):
                covered = {pair for pair in every if repr(pair[0].run.variables[name]) == value}
                groups = [failing] * (failing <= covered) + [passing] * passing.isdisjoint(covered)
                # The runs of one scenario have much else in common.
                is_spread = any(len({game.run.scenario for game, _ in own}) > 1 for own in groups)
                is_known = failing <= covered and (name, value) in self.layouts
                if is_known or (is_spread and chance(failing, covered, every) < CHANCE):
                    self.layouts.add((name, value))
                    told = f"Whether it happens depends on the {name.replace('_', ' ')} of {file}."
                    return [fault._replace(rule=rule, reason=told) for fault in faults]
        return []

    def _to_suspects(self, faults: list[Charge]) -> list[Charge]:
        first = faults[0].observation
        covers = [self._covering(fault.game, fault.observation, first) for fault in faults]
        if not all(covers):
            return []
        holding = self._runs.of_rule(first.rule, *_SEEN) if first.kind is Kind.STOPPED else []
        holding = holding or self._runs.at_site(first) or self._runs.holding[first.step]
        # A table with one wrong row is wrong, however many others are right.
        games = {game for game, _ in holding}
        wrong = {(game, x.step, x.turn) for game in games for x in game.faults if x.step.is_row}
        holding = [(game, x) for game, x in holding if (game, x.step, x.turn) not in wrong]
        held_after = [self._covering(game, seen, first) for game, seen in holding]
        counts = Counter(step for covering in covers for step in covering)
        cleared = Counter(step for steps in held_after for step in steps)
        chosen = [
            covering[max(covering, key=lambda s: (s in self._blamed, counts[s], -cleared[s]))]
            for covering in covers
        ]
        blamed = {mark.step for mark in chosen}
        spared = {number for number, marks in enumerate(held_after) if marks.keys() & blamed}
        if all(
            mark.turn == fault.observation.turn for mark, fault in zip(chosen, faults, strict=True)
        ):
            # It goes wrong at once, so to hold in a later turn says nothing for the suspect.
            spared = {
                number
                for number in spared
                if any(mark.turn == holding[number][1].turn for mark in held_after[number].values())
            }
        failing = set(range(-len(faults), 0))
        odds = chance(failing, failing | spared, {*failing, *range(len(holding))})
        if all(step.is_hint for step in blamed):
            is_borne_out = odds < CHANCE_OF_A_HINT
        else:
            # A branch that sets a value wrongly does so nearly every time. If no branch ever sets
            # it rightly, the fault is in the keeping or the showing.
            is_particular = bool(cleared) or len({step.rule for step in blamed}) == 1
            is_borne_out = odds < CHANCE and len(spared) < len(faults) and is_particular
        if not (is_borne_out or blamed <= self._blamed):
            return []
        self._blamed |= blamed
        told = "It happens only after the part of the dialogue that this rule is about."
        return [
            fault._replace(rule=mark.rule, reason=mark.message or told)
            for fault, mark in zip(faults, chosen, strict=True)
        ]

    def _covering(
        self, game: Played, seen: Observation, fault: Observation
    ) -> dict[Step, Observation]:
        """The suspects that were passed in time to answer for such a fault at this point."""
        return {
            mark.step: mark
            for mark in self._passed_before(game)[seen]
            if (mark.step.turns is None or seen.turn < mark.turn + mark.step.turns)
            and (not mark.step.of or fault.rule in mark.step.of)
            and (mark.step.is_hint or fault.kind is Kind.WRONG_VALUE)
        }

    def _to_branch(self, faults: list[Charge]) -> list[Charge]:
        """A test is not at fault if its branch was never written, or prints nothing on values that
        the test has been seen to pass. The rule of the branch's line pays.
        """
        first, model = faults[0].observation, faults[0].game.run.model
        passed = {model.case(seen) for _, seen in self._runs.at_site(first) if seen.state}
        charges = []
        for fault in faults:
            seen, rule = fault.observation, fault.rule
            due = seen.state.due()[0].step if seen.kind is Kind.WRONG_TURN and seen.state else None
            if due and due.number > seen.step.number and (due.is_outcome or due.role is Role.ASK):
                turn = fault.game.turns[seen.turn]
                instead = (line.step for line in turn[turn.index(seen) :] if line.kind in HOLDS)
                is_silent = due.is_outcome and not any(step.is_outcome for step in instead)
                is_written = self._runs.of_rule(due.rule, due.role) or due in self._runs.miscounted
                if not is_written or (
                    is_silent
                    and not (due.is_read or seen.step.is_loop)
                    and model.case(seen) in passed
                ):
                    rule = due.rule
            if (
                due
                and seen.state
                and self._runs.at_site(first)
                and not self._flow_of(seen.state.due()[0], fault.game)
            ):
                # This test passes at other times, and a later one on the way never has.
                tests = (mark for mark in seen.state.due()[0].passed if mark.step.role is Role.TEST)
                rule = next((test.rule for test in tests if not self._runs.at_site(test)), rule)
            if seen.due and _fails_to_ask(seen, fault.game):
                rule = self._flow_of(seen.due, fault.game) or rule
            charges.append(fault._replace(rule=fault.rule if rule == WORDING else rule))
        return charges

    def _flow_of(self, due: Due, game: Played) -> str:
        """The rule of the flow, if only a question is due, and it or its answer comes at times.

        Otherwise a program that leaves the question out has not done what that leads up to.
        """
        *lines, prompt = lines_from(due)
        flow = (end.rule for end in game.run.model.steps if end.role is Role.END)
        is_plain = prompt.role is Role.ASK and all(line.rule == WORDING for line in lines)
        is_written = self._runs.holding[prompt] or self._runs.of_rule(prompt.stop_rule, Role.SAY)
        return prompt.rule if is_plain and is_written and prompt.rule in flow else ""


def _fails_to_ask(fault: Observation, game: Played) -> bool:
    """Whether it ends or moves on, with no wrong value to mislead it."""
    turn = game.turns[fault.turn]
    is_skipped = (fault.kind, fault.step.role) == (Kind.MISSING, Role.ASK)
    is_skipped &= turn[-1].step is not fault.step
    is_first = not any(seen.kind is Kind.WRONG_VALUE for seen in turn[: turn.index(fault)])
    return (fault.kind is Kind.ENDED or is_skipped) and is_first


def _passed_before(game: Played) -> dict[Observation, tuple[Observation, ...]]:
    """For each observation of a run, the latest pass of each suspect before it.

    What a branch sets can only be at fault the next time that a step shows it.
    """
    latest: dict[Step, Observation] = {}
    before: dict[Observation, tuple[Observation, ...]] = {}
    shown: dict[Step, int] = {}
    ends = {turn[-1]: turn for turn in game.turns}
    strays: list[Observation] = []
    for seen in game.observations:
        # A line that is not due is judged by the suspects on the way to the line that is.
        marks = tuple(
            mark
            for mark in latest.values()
            if mark.step.is_hint or mark.turn > shown.get(seen.step, -1)
        )
        before |= dict.fromkeys([*strays, seen], marks)
        shown |= {line.step: seen.turn for line in ends.get(seen, ())}
        strays = [] if seen.due else strays + [seen] * (seen.kind is Kind.STRAY)
        if seen.step.role is Role.SUSPECT:
            latest[seen.step] = seen
    return before
