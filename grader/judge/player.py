"""Plays one run, a turn at a time, and keeps every reading of it that may yet prove the best.

Each hidden choice of the program's, and each doubt about its output, makes another world. Equal
worlds are merged after every turn, and replies are chosen to suit the cheapest.
"""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.crash import Crash
from grader.errors import SpecError
from grader.judge import bounds
from grader.judge.align import align, surcharge
from grader.judge.conversation import Ending, Exchange
from grader.judge.edits import Edits, Next, Reading, World, habit
from grader.judge.model import Due, Role, Variables
from grader.judge.observations import CLEAN, FAULTS, HOLDS, Kind, Observation
from grader.judge.plan import Run
from grader.judge.screen import Screen
from grader.judge.wording.frames import shape
from grader.judge.wording.wording import Wording
from grader.judge.written import WrittenFiles
from grader.limits import Limit

Turn = tuple[Observation, ...]


class Played(Struct, kw_only=True, eq=False):
    run: Run
    exchanges: list[Exchange]
    ending: Ending
    turns: tuple[Turn, ...]
    observations: list[Observation]
    faults: list[Observation]
    # The final state of every world that fitted best.
    endings: list[Variables]
    # Whether the judge lost track of the program.
    is_lost: bool
    # The steps of the search that it took.
    work: int
    # By which it was read.
    wording: Wording
    written: WrittenFiles
    crash: Crash | None = None
    limit: Limit | None = None
    # The run as it was played, if this is a second reading of it, which may have stopped sooner.
    first: "Played | None" = None

    @property
    def heard(self) -> list[Exchange]:
        return (self.first or self).exchanges

    @property
    def is_complete(self) -> bool:
        """Whether the dialogue was followed to its last step."""
        return any(seen.step.role is Role.END and seen.due for seen in self.observations[-1:])


def last_line(printed: str) -> str:
    """The last that is not blank: a prompt may end in a newline."""
    return printed.rstrip().rpartition("\n")[2]


class Player:
    """Its `respond` is the grader's side of a conversation.

    `questions` has the reply to each prompt of the program's own, by its shape. `replies`, if
    given, are typed in place of the run's moves, and play ends with them. `work` is what the
    program's other runs have taken.
    """

    def __init__(
        self,
        run: Run,
        wording: Wording | None = None,
        questions: Mapping[str, str] | None = None,
        replies: Sequence[str] | None = None,
        written: WrittenFiles | None = None,
        work: int = 0,
    ) -> None:
        self._run = run
        self._work = self._work_before = work
        self._wording = wording or Wording(run.model.steps)
        self._questions = questions or {}
        self._replies = replies
        self.written = written or WrittenFiles()
        self._mover = run.mover()
        self._next = Next.REPLY
        self._ending = Ending.WAITING
        self._off_course = self._senseless = 0
        self._out_of_turns = False
        # While every turn has been exact, trouble with the dialogue is surely the spec's fault.
        self._is_exact = True
        self.worlds = [World(run.model.start(run.variables), habits=self._wording.habits)]

    def respond(self, text: str, ending: Ending) -> str | None:
        self._hear(text, ending)
        turn = len(self.worlds[0].turns) - 1
        if (
            self._next in (Next.FINISH, Next.GIVE_UP)
            or self._off_course > bounds.OFF_COURSE
            or self._senseless > bounds.SENSELESS_TURNS
        ):
            return None
        if turn >= self._run.turns:
            self._stop_endless(text)
            return None
        if self._replies is not None and turn >= len(self._replies):
            return None
        if self._next is Next.ANSWER:
            return self._questions[shape(last_line(text))]
        typed = self._choose() if self._replies is None else self._replies[turn]
        for world in self.worlds if typed is not None else ():
            world.state = _prompt(world).after(typed)
        return typed

    def played(self, exchanges: list[Exchange], crash: Crash | None, limit: Limit | None) -> Played:
        best = self.worlds[0]
        for number, turn in enumerate(best.turns):
            for seen in turn:
                seen.turn = number
        observations = [seen for turn in best.turns for seen in turn]
        return Played(
            run=self._run,
            exchanges=exchanges,
            ending=self._ending,
            turns=best.turns,
            observations=observations,
            faults=[seen for seen in observations if seen.kind in FAULTS],
            endings=[world.state.variables for world in self.worlds if world.cost == best.cost],
            is_lost=self._next is Next.GIVE_UP,
            work=self._work - self._work_before,
            wording=self._wording,
            written=self.written,
            crash=crash,
            limit="turns" if self._out_of_turns else limit,
        )

    def _hear(self, text: str, ending: Ending) -> None:
        if ending is not Ending.WAITING and text and not text.endswith("\n"):
            text += "\n"  # A last line that lacks only its newline looks the same.
        is_question = (
            self._questions
            and ending is Ending.WAITING
            and shape(last_line(text)) in self._questions
        )
        question = text.rstrip().rfind("\n") + 1 if is_question else None
        screen = Screen(text, self._wording)
        if self.worlds[1:] and (choices := len(self.worlds[0].state.due())) > 1:
            del self.worlds[max(1, bounds.PAIRS_OF_CHOICES // choices) :]
        band = bounds.BAND if self._work_before < bounds.WORK_FOR_A_PROGRAM else 1
        readings = align(self.worlds, edits := Edits(screen, ending, question), band)
        self._work += edits.work
        grown = sorted(
            ((self._grow(r, screen), r.next) for r in readings), key=lambda pair: pair[0].cost
        )
        best, then = grown[0]
        self._ending, self._next = ending, then or Next.GIVE_UP
        turn = best.turns[-1]
        # After a fault, readings that tie are no longer each a choice that the program may have made.
        most_ties = bounds.OPTIONS
        if has_fault := any(seen.kind in FAULTS for seen in turn):
            most_ties = max(2 * band, len(self.worlds), len(self.worlds[0].state.due()))
        distinct: dict[object, World] = {}
        for world, following in grown[1:] and grown:
            if (
                following is then
                and world.cost <= best.cost + bounds.FAR_BEHIND
                and len(distinct) < (most_ties if world.cost == best.cost else 2 * band)
            ):
                state = _prompt(world).after() if then is Next.REPLY else world.state
                distinct.setdefault(state.key(), world)
        self.worlds = list(distinct.values()) or [best]
        if best.cost or not all(seen.kind in CLEAN for seen in turn):
            self._keep_track(best, has_fault)

    def _keep_track(self, best: World, has_fault: bool) -> None:
        """Notices a spec that is broken, and a program that there is no use in following."""
        turn = best.turns[-1]
        for seen in turn if self._is_exact else ():
            if seen.kind is Kind.UNJUDGED and seen.message:
                raise SpecError(seen.message)
            if seen.kind in FAULTS and (
                seen.kind is not Kind.MISSING
                or seen.step.settles - seen.step.reads
                or seen.step.is_read
            ):
                break
        self._is_exact = False
        is_asked_again = [seen.kind for seen in turn] == [Kind.QUESTION]
        is_out_of_range = any(
            (step, Kind.OUT_OF_RANGE) in best.habits for step in self._run.model.steps
        )
        astray = sum(seen.kind in (Kind.WRONG_TURN, Kind.UNJUDGED, Kind.STRAY) for seen in turn)
        self._off_course += max(is_asked_again, is_out_of_range, astray)
        lines = (
            seen for seen in turn if seen.due and seen.kind not in (Kind.MISSING, Kind.WRONG_LINE)
        )
        is_known = any(
            seen.step in self._wording.owners(seen.actual or "", by_handout=True)
            or (seen.kind in HOLDS and seen.step.has_values)
            for seen in lines
        )
        self._senseless = self._senseless + 1 if has_fault and not is_known else 0

    def _grow(self, reading: Reading, screen: Screen) -> World:
        world, turn, cost, habits = reading.world, reading.seen, reading.cost, reading.world.habits
        if any(seen.kind not in CLEAN or seen.file for seen in turn):
            turn = self.written.checked(_tidied(turn, screen), len(world.turns))
            cost += surcharge(turn) + bounds.WRONG_VALUE * sum(
                bool(seen.file and seen.message) for seen in turn
            )
            habits = habits | set(filter(None, map(habit, turn)))
        return World(reading.state, world.cost + cost, (*world.turns, turn), habits)

    def _choose(self) -> str | None:
        best = self.worlds[0]
        prompt = _prompt(best)
        others = (_prompt(world) for world in self.worlds[1:] if world.cost == best.cost)
        try:
            return prompt.choose(self._mover, [due for due in others if due.step is prompt.step])
        except SpecError:
            if self._is_exact:
                raise
            return None

    def _stop_endless(self, text: str) -> None:
        best = self.worlds[0]
        if self._is_exact and not any(
            step.is_read and step.in_loop for step in self._run.model.steps
        ):
            raise SpecError(
                f"{self._run.model.where_it_loops()}: run {self._run.name} did not "
                f"end in {self._run.turns} turns; mend the loop, or raise `limits: turns`"
            )
        self._out_of_turns = True
        stop = Observation(Kind.STOPPED, best.turns[-1][-1].step, len(text))
        self.worlds = [replace(best, turns=(*best.turns[:-1], (*best.turns[-1], stop)))]


def _prompt(world: World) -> Due:
    due = world.turns[-1][-1].due
    assert due
    return due


def _tidied(turn: Turn, screen: Screen) -> Turn:
    """Names what edit distance sees as several edits: a line that has moved, and an early end."""
    lines = list(turn)
    for index, seen in enumerate(turn):
        if (
            seen.kind is Kind.MISSING
            and seen.due
            and seen.step.role is Role.SAY
            and not seen.step.is_read
            and sum(other.step is seen.step and other.due is not None for other in turn) == 1
        ):
            for extra in (other for other in lines if other.kind in (Kind.EXTRA, Kind.STRAY)):
                ways = screen.read(seen.due, extra.offset, screen.line_end(extra.offset))
                if any(way.seen.kind in HOLDS and way.is_recognised for way in ways):
                    lines[lines.index(seen)] = replace(
                        seen, kind=Kind.MOVED, offset=extra.offset, actual=extra.actual
                    )
                    lines.remove(extra)
                    break
    if (last := turn[-1]).kind in (Kind.ENDED, Kind.STOPPED):
        first = next(
            seen
            for seen in lines
            if seen is last
            or (
                seen.offset == last.offset
                and seen.kind is Kind.MISSING
                and (seen.step, seen.kind) not in screen.wording.habits
            )
        )
        # A crash straight after a hidden choice is a crash in making it.
        marks = first.due.passed if first.due and last.kind is Kind.STOPPED else ()
        step = next(
            (mark.step for mark in marks if mark.step.role is Role.SECRET and mark.rule), first.step
        )
        lines[lines.index(first) :] = [replace(first, kind=last.kind, step=step)]
    return tuple(lines)
