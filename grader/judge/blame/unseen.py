"""A mistake that is paid for can show first under another rule, as when a wrong count ends a game
before the count is printed. A fault is put down to it if what sets it off has just happened.
"""

from collections import Counter
from collections.abc import Iterator

from grader.judge.blame.causes import goes_by, shows_a_value
from grader.judge.blame.figures import Figures
from grader.judge.blame.leftovers import Leftovers
from grader.judge.blame.sightings import Charge, Sightings
from grader.judge.due import Role, Step, lines_from
from grader.judge.observations import FAULTS, HOLDS, Kind, Observation
from grader.judge.player import Played
from grader.judge.wording.values import GROUPED_NUMBER
from grader.spec.model import WORDING

Branches = set[tuple[Step, bool | None]]
_WRONG_WAYS = {Kind.WRONG_LINE, Kind.WRONG_TURN}


class UnseenCauses:
    def __init__(
        self, runs: Sightings, figures: Figures, leftovers: Leftovers, paid: list[Charge]
    ) -> None:
        self._leftovers = leftovers
        self._figures = figures
        self._runs = runs
        self._paid = paid
        self._triggers: dict[Step, Branches] = {}

    def of(self, game: Played, fault: Observation) -> Iterator[str]:
        """The rules that have paid for such a mistake."""
        beside = rules_beside(game, fault)
        skipped = _skipped(fault)
        for charge in {
            (c.observation.site, c.observation.kind, c.game.crash): c for c in self._paid
        }.values():
            if charge.rule == WORDING != fault.rule:
                continue  # A slip pays for no mistake of logic.
            step, kind = charge.observation.step, charge.observation.kind
            is_same_crash = kind is fault.kind is Kind.STOPPED and _crash_alike(
                game, fault, charge.game
            )
            # A value may be worked out well before its line, and crash there.
            is_same_crash |= kind is Kind.WRONG_VALUE and step in _kept_from_coming(fault)
            is_astray = (
                kind is Kind.WRONG_VALUE
                and step is not fault.step
                and step not in self._figures.only_shown
                and shows_a_value(charge.observation)
                and (
                    self._shares_a_number(charge, game, fault)
                    or self._was_astray(step, game, fault)
                )
            )
            # Where a line that tells of a draw is missing, any of its rivals may be the one.
            is_same_gap = (
                kind is fault.kind is Kind.MISSING and step.by_chance and step in fault.step.rivals
            )
            # One gap may be read as a missing line in one run, and as a wrong turn in another.
            if skipped and kind is not fault.kind:
                is_same_gap |= skipped is _skipped(charge.observation)
            is_misled = {kind, fault.kind} <= _WRONG_WAYS and _secrets_of(fault) & _secrets_of(
                charge.observation
            )
            is_astray |= kind in _WRONG_WAYS and self._shares_a_number(charge, game, fault)
            # Not to round is one mistake, however many numbers show it.
            is_same_gap |= {fault, charge.observation} <= self._figures.unrounded
            is_astray |= self._leftovers.are_both(fault, charge.observation)
            if charge.rule in beside or is_misled or is_same_gap or is_same_crash or is_astray:
                yield charge.rule

    def _shares_a_number(self, charge: Charge, game: Played, fault: Observation) -> bool:
        """Whether the fault goes by a number that is not shown, and that may be the wrong one."""
        if fault.kind not in (*_WRONG_WAYS, Kind.WRONG_VALUE, Kind.STRAY):
            return False
        doubted = self._figures.doubted_by(charge.game, charge.observation)
        return bool(doubted and doubted & self._figures.shown(game).unshown(fault))

    def _was_astray(self, step: Step, game: Played, fault: Observation) -> bool:
        # A wrong value may be, by chance, what the other side of a silent branch would give.
        if fault.step.is_silent and fault.step.value_spoils & step.reads:
            return True
        if step.formulas & (fault.step.guards | fault.step.reads):
            return True
        is_right = any(seen.step is step and seen.kind in HOLDS for seen in game.turns[fault.turn])
        if is_right or step.value_spoils.isdisjoint(goes_by(fault)):
            return False
        # A test that has passed on these very values has been given others.
        passed = (game.run.model.case(seen) for _, seen in self._runs.at_site(fault) if seen.state)
        if fault.kind is Kind.WRONG_TURN and game.run.model.case(fault) in passed:
            return True
        trigger = {site for site in self._trigger(step) if site[0] is not fault.step}
        return bool(trigger) and trigger <= _since_last_right(step, game, fault)

    def _trigger(self, step: Step) -> Branches:
        """The branches that come before each of a step's faults, and seldom otherwise."""
        if step not in self._triggers:
            wrong = (
                _since_last_right(step, c.game, c.observation)
                for c in self._paid
                if c.observation.step is step
            )
            right = self._runs.holding[step]
            usual = Counter(site for pair in right for site in _since_last_right(step, *pair))
            self._triggers[step] = {
                site for site in set.intersection(*wrong) if 2 * usual[site] < len(right)
            }
        return self._triggers[step]


def rules_beside(game: Played, fault: Observation) -> set[str]:
    """Those of the turn's other faults that may have come first in the program.

    A test may be acted on before a line is printed, and a list may be tested before it is shown.
    """
    turn, own = game.turns[fault.turn], fault.step
    tests = (x.step for x in turn[turn.index(fault) + 1 :] if x.kind is Kind.WRONG_TURN)
    rules = {test.rule for test in tests if test.branch_spoils & own.reads}
    if fault.kind in (*_WRONG_WAYS, Kind.MISSING):
        lines = {seen.step for seen in turn if seen.kind in FAULTS}
        if fault.kind is Kind.WRONG_LINE:
            lines |= game.wording.owners(fault.actual or "")
        rules |= {line.rule for line in lines if line.is_row and line.guards & own.guards}
    return (rules | rules_displaced(game, fault)) - {fault.rule}


def rules_displaced(game: Played, fault: Observation) -> set[str]:
    """Of a stray line: those of the other branch's lines, in whose place it has come."""
    turn = game.turns[fault.turn] if fault.kind is Kind.STRAY else ()
    absent = filter(None, map(_skipped, turn))
    rules = {line.rule for line in absent if line.is_outcome and line.guards & fault.step.guards}
    return rules - {fault.rule}


def _skipped(fault: Observation) -> Step | None:
    if fault.kind is Kind.WRONG_TURN and fault.state:
        return step if (step := fault.state.due()[0].step).is_outcome else None
    return fault.step if fault.kind in (Kind.MISSING, Kind.WRONG_LINE) else None


def _kept_from_coming(fault: Observation) -> set[Step]:
    return set(lines_from(fault.due)) if fault.kind is Kind.STOPPED and fault.due else set()


def _secrets_of(fault: Observation) -> set[str]:
    """Those that only tests tell of. One wrong hint makes every later test of them look wrong."""
    marks = (fault, *(fault.due.passed if fault.due else ()))
    return {name for mark in marks if mark.step.role is Role.TEST for name in mark.step.formulas}


def _crash_alike(game: Played, fault: Observation, other: Played) -> bool:
    """At one line; or with one error, which is not about what was typed.

    Where that is a number, or only the next question was due, the error may be about it: one `int`
    for `float` at several questions is one mistake.
    """
    if not (game.crash and other.crash):
        return False
    if game.crash.line and (game.crash.file, game.crash.line) == (
        other.crash.file,
        other.crash.line,
    ):
        return True
    own, others = (
        (each.crash.error if each.crash else "").replace(repr(each.last_reply), "")
        for each in (game, other)
    )
    is_ordinary = fault.step.role is Role.ASK or GROUPED_NUMBER.fullmatch(game.last_reply)
    return own == others and bool(is_ordinary or own == game.crash.error == other.crash.error)


def _since_last_right(step: Step, game: Played, seen: Observation) -> Branches:
    """The branches that a run took before an observation, since the step last held."""
    sites = set()
    for other in reversed(game.observations[: game.observations.index(seen)]):
        if other.step is step and other.kind in HOLDS:
            break
        if other.step.role in (Role.TEST, Role.SUSPECT):
            sites.add(other.site)
    return sites
