"""Which rules were seen to hold where they could have failed.

A rule is shown by its lines. If it has none it is shown by its tests, and failing those by any
step. Where runs break off, the first pass of a step in a loop is too little to go by.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from grader.judge.due import Role, Step
from grader.judge.observations import CLEAN, HOLDS, LAST_FAULTS, SLIPS, Kind, Observation
from grader.judge.player import Played

_WEIGHTS = {Role.SAY: 2, Role.FILE: 2, Role.TEST: 1}


def rules_held(games: list[Played], carried: Collection[Step], *, draws_vary: bool) -> set[str]:
    """`draws_vary` if the grader can make the program draw afresh, and wait for a rare branch."""
    is_whole = 2 * sum(game.is_complete for game in games) > len(games)
    held: set[Step] = set(carried)
    cases: dict[Step, set[object]] = defaultdict(set)
    for game in games:
        for seen in sure_observations(game):
            step = seen.step
            if step not in held:
                cases[step].add(seen.outcome if step.role is Role.TEST else seen.actual)
                varies = step.role is Role.TEST or (step.in_loop and step.has_values)
                if (is_whole and game.is_complete) or not varies or len(cases[step]) > 1:
                    held.add(step)
    # A line that the grader's own replies never called for is not held against the program.
    never_due = {
        step for step in unseen_lines(games) if is_whole and not (step.by_chance and draws_vary)
    }
    if any(game.faults for game in games):
        # Unless only luck was lacking, a fault may be what kept it away.
        never_due = {step for step in never_due if step.by_chance}
    needed: dict[str, int] = defaultdict(int)
    for step in games[0].run.model.steps:
        if not step.is_optional and step not in never_due:
            needed[step.rule] = max(needed[step.rule], _weight(step))
    # A line whose faults were let off must still have been right at some time.
    failed = {fault.step for game in games for fault in game.faults if _weight(fault.step) == 2}
    unproven = {step.rule for step in failed - held - cases.keys()}
    return {step.rule for step in held if _weight(step) >= needed[step.rule]} - unproven


def unseen_lines(games: list[Played]) -> set[Step]:
    """The lines that no run has come to."""
    lines = {
        step for step in games[0].run.model.steps if _weight(step) == 2 and not step.is_optional
    }
    for game in games:
        if not (
            lines := lines - {seen.step for seen in game.observations if seen.due or seen.file}
        ):
            break
    return lines


def _weight(step: Step) -> int:
    is_blank = step.words[:1] == (("",),)
    return 0 if is_blank or (step.asks and not step.has_values) else _WEIGHTS.get(step.role, 0)


def sure_observations(game: Played) -> Iterator[Observation]:
    if not game.faults:
        yield from (seen for seen in game.observations if seen.kind in HOLDS or seen.kind in CLEAN)
        return
    said = [
        seen.turn for seen in game.observations if seen.kind in HOLDS and _weight(seen.step) == 2
    ]
    for turn in game.turns:
        breaks_off = turn[-1].kind in LAST_FAULTS or (game.is_lost and turn is game.turns[-1])
        for seen in turn:
            if seen.kind in HOLDS:
                # In a turn that ends at the wrong step, any text may have passed for a rewording.
                is_sure = not (breaks_off and is_any_text(game, seen))
            elif seen.step.role is Role.SECRET:
                is_sure = seen.kind is Kind.PASSED and bool(said) and said[-1] >= seen.turn
            else:
                is_sure = seen.kind is Kind.PASSED and (
                    seen.step.role is Role.TEST or not breaks_off
                )
            if is_sure:
                yield seen


def is_echo(game: Played, seen: Observation) -> bool:
    """Whether the line that it stands on is just the last reply."""
    printed = game.exchanges[seen.turn].printed
    line = printed.split("\n")[printed.count("\n", 0, seen.offset)]
    return seen.turn > 0 and line == game.exchanges[seen.turn - 1].typed


def is_any_text(game: Played, seen: Observation) -> bool:
    if seen.kind is Kind.EXACT:
        # It may stand for a line of another turn, which has to be judged where it was printed.
        moved = (x for x in game.observations if x.kind is Kind.MOVED and x.step == seen.step)
        return any(x.actual == seen.actual and is_echo(game, x) for x in moved)
    shows = seen.due and any(
        value.atoms and not value.is_optional for value in seen.due.sketch(is_printed=True).values
    )
    is_unchecked = seen.kind is Kind.REWORDED and not (shows or seen.step.is_read)
    return is_unchecked or (seen.kind in SLIPS and is_echo(game, seen))
