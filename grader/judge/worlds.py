"""Carries readings from one turn to the next: the best, and those that may yet prove the best.

Each hidden choice of the program's, and each doubt about its output, makes another world. Worlds
from which the same lines are due are merged.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.judge import bounds
from grader.judge.align import surcharge
from grader.judge.due import Due, Role
from grader.judge.edits import Next, Reading, World, habit
from grader.judge.moved import within_turn
from grader.judge.observations import CLEAN, FAULTS, HOLDS, Kind, Observation, Turn
from grader.judge.screen import Screen
from grader.judge.wording.wording import is_bare
from grader.judge.written import WrittenFiles


def grown(reading: Reading, screen: Screen, written: WrittenFiles) -> World:
    world, turn, cost, habits = reading.world, reading.seen, reading.cost, reading.world.habits
    if any(seen.kind not in CLEAN or seen.file for seen in turn):
        turn = written.checked(
            _with_early_end(_with_repeats(within_turn(turn, screen), screen), screen),
            len(world.turns),
        )
        wrong_files = sum(bool(seen.file and seen.message) for seen in turn)
        moved = sum(seen.kind is Kind.MOVED for seen in turn)
        cost -= min(cost, moved * (bounds.MISSING_LINE + bounds.EXTRA_LINE))
        cost += surcharge(turn) + bounds.WRONG_VALUE * wrong_files
        # A secret out of range must not get ahead by words that the other worlds read otherwise.
        new = (seen for seen in turn if seen.kind in FAULTS) if surcharge(turn) else turn
        habits = habits | set(filter(None, map(habit, new)))
    return World(reading.state, world.cost + cost, (*world.turns, turn), habits)


def survivors(worlds: Sequence[World], then: Next, runners_up: int, choices: int) -> list[World]:
    """`worlds` has the cheapest first. `choices` is how many were open before this turn."""
    best = worlds[0]
    # After a fault, a reading that ties with the best need not be a choice of the program's.
    has_fault = any(seen.kind in FAULTS for seen in best.turns[-1])
    ties = max(runners_up, choices) if has_fault else bounds.OPTIONS
    distinct: dict[object, World] = {}
    for world in worlds:
        behind = world.cost - best.cost
        # How near a wrong value comes to each choice's is no reason to rule a choice out.
        is_tied = behind <= bounds.DISTANCE * has_fault
        if behind <= bounds.FAR_BEHIND and len(distinct) < (ties if is_tied else runners_up):
            state = prompt_of(world).after() if then is Next.REPLY else world.state
            distinct.setdefault(state.key(), world)
    return list(distinct.values())


def until_unsure(turn: Turn) -> Turn | None:
    """The turn as far as it can be judged, if it differs where the model is unsure."""
    if not any(seen.due and seen.due.is_unsure for seen in turn):
        return None
    for number, seen in enumerate(turn):
        due = next((later.due for later in turn[number:] if later.due), None)
        # New words are no sign of the same outcome. The same values are.
        is_same = seen.kind in HOLDS and (seen.kind is not Kind.REWORDED or seen.step.has_values)
        if due and due.is_unsure and not (seen.kind in CLEAN or is_same):
            return (*turn[:number], Observation(Kind.UNSURE, seen.step, seen.offset))
    return None


def prompt_of(world: World) -> Due:
    due = world.turns[-1][-1].due
    assert due
    return due


def _with_repeats(turn: Turn, screen: Screen) -> Turn:
    """An outcome that did happen is no lie for being said twice. A row of a table is, though."""
    true = {seen.step for seen in turn if seen.kind in HOLDS and not seen.step.is_row}
    return tuple(
        replace(seen, kind=Kind.EXTRA)
        if seen.kind is Kind.STRAY and true & screen.wording.owners(seen.actual or "")
        else seen
        for seen in turn
    )


def _with_early_end(turn: Turn, screen: Screen) -> Turn:
    """A crash or an early end is one fault, at the first line that it kept from coming."""
    last = turn[-1]
    if last.kind is Kind.NOT_ENDED:
        # The last lines cannot be judged in a program that has yet to end.
        unprinted = [x for x in turn if (x.kind, x.offset) == (Kind.MISSING, last.offset)]
        ending = replace(last, due=(*unprinted, last)[0].due)
        return (*(seen for seen in turn[:-1] if seen not in unprinted), ending)
    if last.kind not in (Kind.ENDED, Kind.STOPPED):
        return turn
    said = next((seen for seen in reversed(turn[:-1]) if seen.kind is not Kind.PASSED), last)
    if last.kind is Kind.STOPPED and last.step.role is Role.END and _is_unlike(said, screen):
        # A crash seldom comes after the last line, so this one is more likely the program's own.
        extra = replace(said, kind=Kind.EXTRA, due=None)
        return (*turn[: turn.index(said)], extra, replace(last, step=said.step, due=said.due))
    absent = (
        seen
        for seen in turn
        if seen.kind is Kind.MISSING or (seen.kind is Kind.OMITTED and seen.step.has_values)
    )
    cut_off = (seen for seen in absent if not screen.text[seen.offset :].strip())
    first = next((seen for seen in cut_off if habit(seen) not in screen.wording.habits), last)
    # A crash straight after a hidden choice is a crash in making it.
    marks = first.due.passed if first.due and last.kind is Kind.STOPPED else ()
    secrets = (mark.step for mark in marks if mark.step.role is Role.SECRET and mark.rule)
    ending = replace(first, kind=last.kind, step=next(secrets, first.step))
    return (*turn[: turn.index(first)], ending)


def _is_unlike(seen: Observation, screen: Screen) -> bool:
    """Whether a line has neither the handout's words nor the values that are due."""
    is_wrong = seen.kind is Kind.WRONG_VALUE and not is_bare(seen.step)
    return is_wrong and not screen.wording.owners(seen.actual or "", by_handout=True)
