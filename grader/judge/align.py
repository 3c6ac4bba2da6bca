"""Aligns one turn's printed lines with the lines that are due: edit distance, by Dijkstra's method.

Each due line is exact, reworded, wrong or missing, and pays for itself. Each printed line left over
is extra. The due lines form a graph and not a list, since the program makes hidden choices, and may
be followed down a wrong branch. Only a band of the cheapest readings is kept at each place.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import count

from grader.judge import bounds
from grader.judge.caught_up import caught_up
from grader.judge.conversation import Ending
from grader.judge.due import Due, Role
from grader.judge.edits import Edits, Next, Reading, World, habit
from grader.judge.observations import Kind, Observation
from grader.judge.screen import Taken
from grader.judge.wording.frames import shape
from grader.judge.wording.wording import is_bare


def align(worlds: Sequence[World], edits: Edits, band: int = bounds.BAND) -> list[Reading]:
    """The cheapest readings, and those that come near. `worlds` has the cheapest first."""
    starts = [Reading(world, world.state) for world in worlds]
    if worlds[0].cost and (moved := caught_up(worlds[0], edits.screen)):
        starts.append(moved)
    elif edits.question is None and edits.ending is not Ending.STOPPED:
        # Past its bound on work, a program that is given to stray lines is believed to have more.
        is_noisy = band == 1 and any(kind is Kind.STRAY for _, kind in worlds[0].habits)
        others = {Kind.EXTRA, Kind.STRAY} if is_noisy else {Kind.EXTRA}
        for extras, exact in (set[Kind](), True), (others, True), (others, False):
            found = [r for world in worlds for r in _skim(world, edits, extras, exact)]
            if any(r.world.cost == worlds[0].cost and not surcharge(r.seen) for r in found):
                return found
    return search(starts, edits, band)


def surcharge(seen: Sequence[Observation]) -> int:
    """A secret out of range costs nothing within its turn, so that it is kept in mind."""
    return bounds.OUT_OF_RANGE * any(mark.kind is Kind.OUT_OF_RANGE for mark in seen)


def _skim(world: World, edits: Edits, extras: Set[Kind], exact: bool) -> Iterator[Reading]:
    """Readings in which every due line is there, in known words. Most turns need no more.

    `extras` are the kinds of other line that may come between, besides any that is a habit.
    """
    screen, stack = edits.screen, [Reading(world, world.state)]
    while stack:
        start, onward = stack.pop(), list[Reading]()
        for due in reversed(start.state.due()):
            step, reading = due.step, start
            if step.is_optional:
                stack.append(
                    Reading(world, due.after(), start.at, start.cost, start.seen + due.passed)
                )
            while not (way := _in_known_words(edits, due, reading, exact)):
                if not extras or reading.at >= screen.last_line or screen.is_mid_line(reading.at):
                    break
                if (
                    not exact
                    and step.has_values
                    and step in screen.wording.owners(screen.line_at(reading.at) or "")
                ):
                    break
                reading = edits.extra(reading, step)
                extra = reading.seen[-1]
                if step.is_optional or not (extra.kind in extras or habit(extra) in world.habits):
                    break
            if way and way.seen.due:
                seen, cost = (*reading.seen, *due.passed, way.seen), reading.cost + way.cost
                if step.role is Role.SAY:
                    onward.append(Reading(world, way.seen.due.after(), way.end, cost, seen))
                else:
                    then = Next.REPLY if step.role is Role.ASK else Next.FINISH
                    yield Reading(world, start.state, way.end, cost, seen, then)
        stack += _fittest(onward) if onward[1:] else onward


def _fittest(readings: list[Reading]) -> list[Reading]:
    """A line is not taken for a wrong one where another choice makes it right, nor for a slip
    where another makes it exact.
    """
    exact = {x.seen[-1].step for x in readings if x.seen[-1].kind is Kind.EXACT}
    kept = [x for x in readings if x.seen[-1].kind is Kind.EXACT or x.seen[-1].step not in exact]
    return [x for x in kept if x.seen[-1].kind is not Kind.WRONG_VALUE] or kept


def _in_known_words(edits: Edits, due: Due, reading: Reading, exact: bool) -> Taken | None:
    screen, step, at = edits.screen, due.step, reading.at
    is_over = edits.ending is Ending.EXITED
    if step.role is Role.END:
        seen = Observation(Kind.EXACT, step, at, None, due)
        return Taken(seen, 0, at, True) if is_over and at == len(screen.text) else None
    is_line, text = step.role is Role.SAY, screen.text[at : screen.line_end(at)]
    if not is_line and is_over:
        return None
    if (at < screen.last_line) == is_line and (matched := due.exactly(text)):
        return Taken(
            Observation(Kind.EXACT, step, at, text, matched),
            0,
            screen.next_line(at) if is_line else len(screen.text),
            True,
        )
    if exact:
        return None
    is_layout = is_line and not (step.words[0][1:] or any(map(str.isalnum, step.fixed_text)))
    is_other = any(map(str.isalnum, text)) or (text.strip() and step.words[0] == ("",))
    if is_layout and is_other and not step.is_optional:
        return Taken(Observation(Kind.OMITTED, step, at, text, due), bounds.NEW_WORDS, at, False)
    ways = screen.lines(due, at) if is_line else screen.prompts(due, at)
    for way in ways:
        if way.cost <= bounds.KNOWN_WORDS and (
            is_line or not edits.is_another_step(reading, way.seen)
        ):
            return way
    # A wrong value that has been seen before, in the step's own words, needs no search either.
    is_habit = (step, Kind.WRONG_VALUE) in reading.world.habits and len(ways) == 1
    is_row = is_habit and is_bare(step) and shape(text) == shape(due.sketch(is_printed=True).text)
    is_own = is_row or step in screen.wording.owners(text)
    if is_habit and is_own and ways[0].seen.kind is Kind.WRONG_VALUE:
        return ways[0]._replace(cost=ways[0].cost // 2)
    return None


def search(starts: Sequence[Reading], edits: Edits, band: int) -> list[Reading]:
    order, worlds = count(), [start.world for start in starts]
    # The wrong turns from a reading wait in the queue unexplored, at the least that they can cost.
    queue = sorted((start.cost, next(order), False, start) for start in starts)
    found: list[Reading] = []
    visited: set[object] = set()
    cheapest: dict[int, int] = {}
    tried: Counter[object] = Counter()
    has_turned = any(isinstance(kind, bool) for world in worlds for _, kind in world.habits)
    least_turn = bounds.WRONG_TURN // (1 + has_turned)
    choices, limit, furthest = len(worlds), float("inf"), queue[0][3]
    while queue and queue[0][0] <= limit and len(visited) < bounds.WORK_FOR_A_TURN:
        cost, _, is_astray, reading = heapq.heappop(queue)
        world, at = reading.world, reading.at
        if reading.next:
            found.append(reading)
            behind = world.cost + surcharge(reading.seen) - worlds[0].cost
            limit = min(limit, cost + behind + bounds.MARGIN)
            continue
        if (
            cost - reading.gaps > cheapest.setdefault(at, cost) + (band + 1) * bounds.BAND_WIDTH
            and at < edits.screen.last_line
        ):
            continue
        place = at, reading.state.due()[0].step
        if tried[place] >= band + choices and (is_astray or not _is_in_a_gap(reading, edits)):
            continue
        if (
            key := (
                reading.state.key(),
                at,
                is_astray,
                world.cost,
                reading.is_out_of_range,
                reading.wrong,
            )
        ) in visited:
            continue
        visited.add(key)
        edits.work += 1
        furthest = reading if at > furthest.at else furthest
        if not is_astray:
            tried[place] += len(reading.state.due())
            choices = max(choices, len(reading.state.due()))
            for row in (right_rows := edits.right_rows(reading)):
                heapq.heappush(queue, (row.cost, next(order), False, row))
            if right_rows:
                continue
            heapq.heappush(queue, (cost + least_turn, next(order), True, reading))
        for onward in edits.astray(reading) if is_astray else edits.onward(reading):
            heapq.heappush(queue, (onward.cost, next(order), False, onward))
    return found or [_given_up(furthest, edits)]


def _is_in_a_gap(reading: Reading, edits: Edits) -> bool:
    """Lines may be missing in any number near the end, or before a line of another step."""
    last, screen = reading.seen[-1] if reading.seen else None, edits.screen
    if not last or last.kind not in (Kind.MISSING, Kind.OMITTED) or last.step.role is Role.ASK:
        return False
    line = screen.line_at(reading.at) or ""
    if last.step in screen.wording.owners(line) and reading.at < screen.last_line:
        return False
    return bool(screen.wording.owners(line)) or screen.text.count("\n", reading.at) < bounds.WAYS


def _given_up(furthest: Reading, edits: Edits) -> Reading:
    """The reading that got furthest before the work ran out."""
    due, at = furthest.state.due()[0], furthest.at
    if edits.ending is Ending.STOPPED:
        return furthest.then(Observation(Kind.STOPPED, due.step, at, None, due), 0, at, Next.FINISH)
    lost = Observation(Kind.WRONG_LINE, due.step, at, edits.screen.line_at(at), due)
    return furthest.then(lost, 0, at, Next.GIVE_UP)
