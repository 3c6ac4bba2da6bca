"""Aligns one turn's printed lines with the lines that are due: edit distance, by Dijkstra's method.

Each due line is exact, reworded, wrong or missing, and pays for itself. Each printed line left over
is extra. The due lines form a graph and not a list, since the program makes hidden choices, and may
be followed down a wrong branch for the price of one fault. The costs are in `bounds`.
"""

import heapq
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from grader.judge import bounds
from grader.judge.conversation import Ending
from grader.judge.model import Due, Role, State, Step
from grader.judge.observations import FAULTS, HOLDS, Kind, Observation
from grader.judge.screen import Screen
from grader.judge.wording.frames import shape


class Next(Enum):
    """What the grader does after the turn."""

    REPLY = "reply"
    ANSWER = "answer the program's own question"
    FINISH = "finish"
    GIVE_UP = "give up"


class World(Struct, eq=False):
    """One reading of a run so far."""

    state: State
    cost: int = 0
    turns: tuple[tuple[Observation, ...], ...] = ()
    # The faults and the new words so far. The same again is likelier than something new.
    habits: frozenset[object] = frozenset()


class Reading(Struct, eq=False):
    """One reading of this turn, as far as `at`."""

    world: World
    state: State
    at: int = 0
    cost: int = 0
    seen: tuple[Observation, ...] = ()
    next: Next | None = None

    def then(
        self, state: State, at: int, cost: int, *seen: Observation, next: Next | None = None
    ) -> "Reading":
        if cost > bounds.KNOWN_WORDS and seen and habit(seen[-1]) in self.world.habits:
            cost = cost // 2 if seen[-1].kind in FAULTS else min(cost, bounds.NEW_WORDS // 2)
        return Reading(self.world, state, at, self.cost + cost, self.seen + seen, next)


def habit(seen: Observation) -> object:
    if seen.kind in FAULTS:
        return seen.step, seen.kind
    return seen.kind is Kind.REWORDED and (seen.step, shape(seen.actual or "")) or None


class Aligner:
    """With `question`, the output ends in a prompt of the program's own, which starts there."""

    def __init__(self, screen: Screen, ending: Ending, question: int | None = None) -> None:
        self._screen = screen
        self._ending = ending
        self._question = question
        self._end = len(screen.text)

    def readings(self, worlds: Sequence[World]) -> list[Reading]:
        """The cheapest, and those that come near it. `worlds` has the cheapest first."""
        if self._question is None and self._ending is not Ending.STOPPED:
            for exact in True, False:
                found = [reading for world in worlds for reading in self._skim(world, exact)]
                if any(
                    reading.world.cost == worlds[0].cost
                    and not any(seen.kind in FAULTS for seen in reading.seen)
                    for reading in found
                ):
                    return found
        return self.search(worlds)

    def _skim(self, world: World, exact: bool) -> Iterator[Reading]:
        """Readings in which every due line is there in known words. They need no search."""
        screen, text = self._screen, self._screen.text
        stack: list[tuple[State, int, int, tuple[Observation, ...]]] = [(world.state, 0, 0, ())]
        while stack:
            state, start, spent, before = stack.pop()
            for due in reversed(state.due()):
                step, at, cost, seen = due.step, start, spent, before + due.passed
                if step.is_optional:
                    stack.append((due.after(), at, cost, seen))
                while True:
                    end = text.find("\n", at)
                    found = None
                    if step.role is Role.END:
                        if at == len(text) and self._ending is Ending.EXITED:
                            seen += (Observation(Kind.EXACT, step, at, None, due),)
                            yield Reading(world, state, at, cost, seen, Next.FINISH)
                    elif (end < 0) == (step.role is Role.ASK):
                        line = text[at:] if end < 0 else text[at:end]
                        if matched := due.exactly(line):
                            found = Observation(Kind.EXACT, step, at, line, matched)
                        elif not exact and (
                            step in screen.wording.owners(line) or not screen.wording.owners(line)
                        ):
                            ways = screen.read(due, at, at + len(line))
                            found = next(
                                (t.seen for t in ways if t.cost <= bounds.KNOWN_WORDS), None
                            )
                            cost += bool(found)
                    if found and found.due:
                        if end >= 0:
                            stack.append((found.due.after(), end + 1, cost, (*seen, found)))
                        elif self._ending is Ending.WAITING:
                            yield Reading(world, state, len(text), cost, (*seen, found), Next.REPLY)
                    if found or exact or end < 0:
                        break
                    extra, price, at = self._extra(step, at, seen)
                    if extra.kind in FAULTS:
                        break
                    cost, seen = cost + price, (*seen, extra)

    def search(self, worlds: Sequence[World]) -> list[Reading]:
        order = count()
        queue = [(0, next(order), False, Reading(world, world.state)) for world in worlds]
        found: list[Reading] = []
        visited = set()
        cheapest: dict[int, int] = {}
        limit, furthest = None, queue[0][3]
        work = bounds.WORK_FOR_A_LINE * (
            len(worlds) + min(self._screen.text.count("\n") + 1, bounds.LONGEST_LINE // 4)
        )
        while queue and work > 0:
            cost, _, is_astray, reading = heapq.heappop(queue)
            if limit is not None and cost > limit:
                break
            if reading.next:
                found.append(reading)
                total = reading.world.cost + reading.cost + surcharge(reading.seen) - worlds[0].cost
                limit = min(total + bounds.MARGIN, limit or total + bounds.MARGIN)
                continue
            key = (
                reading.state.key(),
                reading.at,
                is_astray,
                reading.world.cost,
                surcharge(reading.seen),
            )
            if key in visited or (
                cost > cheapest.setdefault(reading.at, cost) + bounds.BAND
                and (is_astray or not self._is_in_a_gap(reading))
            ):
                continue
            visited.add(key)
            furthest = reading if reading.at > furthest.at else furthest
            work -= 1
            if not is_astray:
                work += (
                    bounds.WORK_FOR_A_LINE * max(len(reading.state.due()) - 1, 0) * (not reading.at)
                )
                heapq.heappush(queue, (cost + bounds.WRONG_TURN // 2, next(order), True, reading))
            for onward in self._astray(reading) if is_astray else self._onward(reading):
                heapq.heappush(queue, (onward.cost, next(order), False, onward))
        return found or [self._give_up(furthest)]

    def _is_in_a_gap(self, reading: Reading) -> bool:
        """Lines may be missing in any number before the end, or before a line of another step."""
        if (
            not reading.seen
            or reading.seen[-1].kind is not Kind.MISSING
            or reading.seen[-1].step.role is Role.ASK
        ):
            return False
        line = self._screen.line_at(reading.at) or ""
        return reading.at >= self._screen.last_line or self._screen.wording.is_anothers(
            reading.seen[-1].step, line
        )

    def _onward(self, reading: Reading) -> Iterator[Reading]:
        screen, at = self._screen, reading.at
        dues = reading.state.due()
        if self._question is not None and at >= self._question:
            asked = Observation(
                Kind.QUESTION, dues[0].step, self._question, screen.text[self._question :]
            )
            yield reading.then(
                reading.state, at, bounds.EXTRA_LINE * (at < self._end), asked, next=Next.ANSWER
            )
        for due in dues:
            here = reading.then(reading.state, at, 0, *due.passed)
            yield from self._printed(here, due)
            yield from self._unprinted(here, due)
        stop = self._end if self._ending is not Ending.WAITING else screen.last_line
        if at < (stop if self._question is None else self._question) and not screen.is_mid_line(at):
            extra, cost, onward = self._extra(dues[0].step, at, reading.seen)
            yield reading.then(reading.state, onward, cost, extra)

    def _astray(self, reading: Reading) -> Iterator[Reading]:
        """A wrong turn is believed only for what is printed next, or for the program's end."""
        if self._ending is Ending.STOPPED and reading.at == self._end:
            return
        for due in reading.state.astray():
            # Reaching a later branch of one chain of tests is still one wrong turn.
            first, *later = (mark for mark in due.passed if mark.kind is Kind.WRONG_TURN)
            wrong = replace(first, offset=reading.at, actual=self._screen.line_at(reading.at))
            index = due.passed.index(first)
            rest = (mark for mark in due.passed[index + 1 :] if mark not in later)
            here = reading.then(
                reading.state, reading.at, bounds.WRONG_TURN, *due.passed[:index], wrong
            )
            here = here.then(here.state, here.at, bounds.KNOWN_WORDS * len(later), *rest)
            yield from self._printed(here, due, doubt=bounds.NEW_WORDS)
            if (
                self._ending is Ending.EXITED
                and reading.at == self._end
                and due.step.role is Role.SAY
            ):
                yield from self._unprinted(here, due)

    def _printed(self, reading: Reading, due: Due, doubt: int = 0) -> Iterator[Reading]:
        step, at = due.step, reading.at
        if step.role is Role.END:
            if self._ending is Ending.EXITED and at == self._end:
                yield reading.then(
                    reading.state,
                    at,
                    0,
                    Observation(Kind.EXACT, step, at, None, due),
                    next=Next.FINISH,
                )
            return
        if step.role is Role.ASK and (
            self._ending is not Ending.WAITING or self._question is not None
        ):
            return
        takes = list(self._screen.takes(due, at))
        if at == self._question and not (step.is_outcome or step.has_values or takes):
            takes = list(self._screen.read(due, at, self._end))  # A greeting may be made a prompt.
        for seen, cost, end, is_recognised in takes:
            assert seen.due
            cost += doubt * (not is_recognised)
            if self._screen.is_mid_line(at) and seen.kind not in HOLDS and not is_recognised:
                continue
            if step.role is Role.SAY:
                yield reading.then(seen.due.after(), end, cost, seen)
            else:
                self._mind_borrowed_prompt(reading, seen)
                then = Next.FINISH if seen.kind is Kind.WRONG_PROMPT else Next.REPLY
                yield reading.then(reading.state, end, cost, seen, next=then)

    def _mind_borrowed_prompt(self, reading: Reading, seen: Observation) -> None:
        """Another step's prompt, below that step's lines, is no rewording of this one."""
        wording = self._screen.wording
        above = [extra.actual or "" for extra in reading.seen[-1:] if extra.kind is Kind.EXTRA]
        if (
            seen.kind in HOLDS
            and wording.is_anothers(seen.step, seen.actual or "", by_handout=True)
            and any(map(wording.owners, above))
        ):
            seen.kind = Kind.WRONG_LINE

    def _unprinted(self, reading: Reading, due: Due) -> Iterator[Reading]:
        step, at = due.step, reading.at

        def absent(kind: Kind) -> Observation:
            return Observation(kind, step, at, self._screen.line_at(at), due)

        if at == self._end and self._ending is Ending.STOPPED:
            # A crash straight after a hidden choice is a crash in making it.
            secrets = [
                mark.step for mark in due.passed if mark.step.role is Role.SECRET and mark.rule
            ]
            stop = Observation(Kind.STOPPED, (*secrets, step)[0], at, None, due)
            yield reading.then(reading.state, at, 0, stop, next=Next.FINISH)
        elif step.role is Role.END:
            if (
                self._ending is Ending.WAITING
                and self._question is None
                and at >= self._screen.last_line
            ):
                yield reading.then(
                    reading.state, at, bounds.NOT_ENDED, absent(Kind.NOT_ENDED), next=Next.FINISH
                )
        elif step.role is Role.ASK:
            if at == self._end and self._ending is Ending.EXITED:
                yield reading.then(
                    reading.state, at, bounds.ENDED, absent(Kind.ENDED), next=Next.FINISH
                )
            elif at < self._end:
                for reply in due.likely_replies():
                    yield reading.then(
                        due.after(reply), at, bounds.MISSING_PROMPT, absent(Kind.MISSING)
                    )
        elif step.is_optional:
            yield reading.then(due.after(), at, 0)
        elif step.is_read or due.objection() is None:
            forms = () if step.is_read else due.forms("")
            if (
                forms
                and not any(value.atoms for value in forms[0].values)
                and (forms[0].values or not any(map(str.isalnum, forms[0].text)))
            ):
                yield reading.then(due.after(), at, bounds.NEW_WORDS, absent(Kind.OMITTED))
            else:
                kind = Kind.MISSING if forms or step.is_read else Kind.UNJUDGED
                yield reading.then(due.after(), at, bounds.MISSING_LINE, absent(kind))

    def _extra(
        self, step: Step, at: int, before: Sequence[Observation]
    ) -> tuple[Observation, int, int]:
        """A line that is no step's is extra. One that announces an outcome says something false."""
        screen = self._screen
        text, onward = screen.line_at(at) or "", screen.next_line(at)
        owners = screen.wording.owners(text)
        if len(before) >= bounds.FLOOD and all(
            seen.kind in (Kind.EXTRA, Kind.STRAY) for seen in before[-bounds.FLOOD :]
        ):
            tail = screen.text.rsplit("\n", bounds.FLOOD)
            onward = max(onward, len(tail[0]) + 1)
        is_echo = any(
            seen.actual == text
            and seen.kind in HOLDS
            and not (seen.step.in_loop and seen.step.has_values)
            for seen in before
        )
        if owners and all(owner.is_outcome for owner in owners) and not is_echo:
            # Words that several rules' lines share do not tell which of them went wrong.
            owner = (
                min(owners, key=lambda owner: owner.number)
                if len({owner.rule for owner in owners}) == 1
                else step
            )
            return Observation(Kind.STRAY, owner, at, text), bounds.STRAY_LINE, onward
        return (
            Observation(Kind.EXTRA, step, at, text),
            bounds.EXTRA_KNOWN_LINE if owners else bounds.EXTRA_LINE,
            onward,
        )

    def _give_up(self, furthest: Reading) -> Reading:
        """The reading that got furthest before the work ran out."""
        due = furthest.state.due()[0]
        is_stopped = self._ending is Ending.STOPPED
        kind = Kind.STOPPED if is_stopped else Kind.WRONG_LINE
        seen = Observation(kind, due.step, furthest.at, self._screen.line_at(furthest.at), due)
        return furthest.then(
            furthest.state, furthest.at, 0, seen, next=Next.FINISH if is_stopped else Next.GIVE_UP
        )


def surcharge(seen: Sequence[Observation]) -> int:
    """A secret out of range costs nothing within its turn, so that it is kept in mind."""
    return bounds.OUT_OF_RANGE * any(mark.kind is Kind.OUT_OF_RANGE for mark in seen)
