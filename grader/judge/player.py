"""Plays one run, a turn at a time. Replies are chosen to suit the best reading of it so far.

A run ends with the dialogue, or when there is no more use in following the program.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.crash import Crash
from grader.errors import SpecError
from grader.judge import bounds
from grader.judge.align import align
from grader.judge.conversation import Ending, Exchange
from grader.judge.due import Role, Variables
from grader.judge.edits import Edits, Next, World
from grader.judge.moved import UNDUE, between_turns
from grader.judge.observations import CLEAN, FAULTS, HOLDS, Kind, Observation, Turn
from grader.judge.plan import Run
from grader.judge.screen import Screen
from grader.judge.wording.frames import shape
from grader.judge.wording.wording import Wording
from grader.judge.worlds import grown, prompt_of, survivors, until_unsure
from grader.judge.written import WrittenFiles
from grader.limits import Limit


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
    # Whether its first fault may be only a miss of the search for its draws.
    is_doubtful: bool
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
    def last_reply(self) -> str:
        return "".join(exchange.typed or "" for exchange in self.exchanges[-2:-1])

    @property
    def is_cut_short(self) -> bool:
        """Whether judging stopped where the model could not tell what a right program does."""
        return any(seen.kind is Kind.UNSURE for seen in self.observations[-1:])

    @property
    def is_complete(self) -> bool:
        """Whether the dialogue was followed to its last step."""
        return any(seen.step.role is Role.END and seen.due for seen in self.observations[-1:])


class OwnQuestion(NamedTuple):
    """A prompt of the program's own. Where the dialogue is over, it may need another reply."""

    shape: str
    is_closing: bool

    @classmethod
    def ending(cls, printed: str, turn: Turn) -> "OwnQuestion":
        return cls(shape(last_line(printed)), turn[-1].step.role is Role.END)


Questions = Mapping[OwnQuestion, str]


def reply_to(asked: OwnQuestion, questions: Questions) -> str | None:
    """Until the reply for one place is known, that for the other is tried."""
    return questions.get(asked, questions.get(OwnQuestion(asked.shape, not asked.is_closing)))


def last_line(printed: str) -> str:
    """The last that is not blank: a prompt may end in a newline."""
    return printed.rstrip().rpartition("\n")[2]


class Player:
    """Its `respond` is the grader's side of a conversation.

    `questions` has the reply to each prompt of the program's own. `replies`, if
    given, are typed in place of the run's moves, and play ends with them. `work` is what the
    program's other runs have taken.
    """

    def __init__(
        self,
        run: Run,
        wording: Wording | None = None,
        questions: Questions | None = None,
        replies: Sequence[str] | None = None,
        written: WrittenFiles | None = None,
        work: int = 0,
    ) -> None:
        self._run = run
        self._work = self._secrets = 0
        self._is_dear = self._has_fault = False
        # The turns for which no draws were found.
        self._given_up: set[int] = set()
        self._band = bounds.BAND if work < bounds.WORK_FOR_A_PROGRAM else 1
        self._wording = wording or Wording(run.model.steps)
        self._questions = questions or {}
        self._replies = replies
        self.written = written or WrittenFiles()
        self._mover = run.mover()
        self._next = Next.REPLY
        self._ending = Ending.WAITING
        self._off_course = self._senseless = 0
        self._out_of_turns = False
        # The lines that it may be saving for later.
        self._owed = 0
        self._given = [*run.files.values(), *run.args, ""]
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
            or (self._has_fault and self._secrets > 1)
        ):
            return None
        if turn >= self._run.turns:
            self._stop_endless(text)
            return None
        if self._replies is not None and turn >= len(self._replies):
            return None
        if self._next is Next.ANSWER:
            return reply_to(OwnQuestion.ending(text, self.worlds[0].turns[-1]), self._questions)
        typed = self._choose() if self._replies is None else self._replies[turn]
        for world in self.worlds if typed is not None else ():
            world.state = prompt_of(world).after(typed)
        self._given.append(typed or "")
        return typed

    def played(self, exchanges: list[Exchange], crash: Crash | None, limit: Limit | None) -> Played:
        best = self.worlds[0]
        turns = best.turns if self._is_exact else between_turns(best.turns, self._wording)
        for number, turn in enumerate(turns):
            for seen in turn:
                seen.turn = number
        observations = [seen for turn in turns for seen in turn]
        faults = [seen for seen in observations if seen.kind in FAULTS]
        is_judged = not any(seen.kind is Kind.UNSURE for seen in observations[-1:])
        return Played(
            run=self._run,
            exchanges=exchanges,
            ending=self._ending,
            turns=turns,
            observations=observations,
            faults=faults,
            endings=[world.state.variables for world in self.worlds if world.cost == best.cost],
            is_lost=self._next is Next.GIVE_UP,
            is_doubtful=any(fault.turn in self._given_up for fault in faults[:1]),
            work=self._work,
            wording=self._wording,
            written=self.written,
            crash=crash if is_judged else None,
            limit="turns" if self._out_of_turns else limit if is_judged else None,
        )

    def _hear(self, text: str, ending: Ending) -> None:
        if ending is Ending.STOPPED:
            text = text[: text.rfind("\n") + 1]  # Nobody can tell how its last line would end.
        elif ending is Ending.EXITED and text and not text.endswith("\n"):
            text += "\n"  # A last line that lacks only its newline looks the same.
        has_question = any(own.shape == shape(last_line(text)) for own in self._questions)
        question = (
            text.rstrip().rfind("\n") + 1 if has_question and ending is Ending.WAITING else None
        )
        files = self._run.model.drawn_files if ending is Ending.EXITED else ()
        shown = text + self.written.text_of(files, len(self.worlds[0].turns))
        for world in self.worlds:
            wrong = {step for step, kind in world.habits if kind is Kind.WRONG_VALUE}
            world.state = world.state.facing(shown, self._band, wrong)
        edits = Edits(Screen(text, self._wording, self._owed, self._given), ending, question)
        if (choices := len(self.worlds[0].state.due())) > 1:
            del self.worlds[max(1, bounds.PAIRS_OF_CHOICES // choices) :]
        readings = align(self.worlds, edits, self._band)
        worlds = [
            (grown(reading, edits.screen, self.written), reading.next) for reading in readings
        ]
        worlds.sort(key=lambda pair: pair[0].cost)
        best, then = worlds[0]
        self._ending, self._next = ending, then or Next.GIVE_UP
        if (sure := until_unsure(best.turns[-1])) is not None:
            self.worlds = [replace(best, turns=(*best.turns[:-1], sure))]
            self._next = Next.FINISH
            return
        model_work = sum(world.state.work for world in self.worlds)
        was_dear, self._is_dear = self._is_dear, model_work > bounds.WORK_OF_A_NEW_SECRET
        self._secrets += self._is_dear and not was_dear
        is_faulty = edits.work and any(seen.kind in FAULTS for seen in best.turns[-1])
        self._has_fault |= bool(is_faulty)
        if best.state.has_given_up and ending is not Ending.STOPPED:
            self._given_up.add(len(best.turns) - 1)
        self._work += edits.work + model_work * bool(is_faulty)
        alike = [world for world, following in worlds if following is then]
        choices = max(choices, len(self.worlds))
        self.worlds = survivors(alike, self._next, 2 * self._band, choices) if alike[1:] else alike
        if best.cost or not all(seen.kind in CLEAN for seen in best.turns[-1]):
            self._keep_track(best)

    def _keep_track(self, best: World) -> None:
        """Notices a spec that is broken, and a program that there is no use in following."""
        turn = best.turns[-1]
        for seen in turn if self._is_exact else ():
            if seen.kind is Kind.UNJUDGED and seen.message:
                raise SpecError(seen.message)
            # A plain line that is missing cannot have led the model astray.
            is_plain = seen.step.role is Role.SAY and not seen.step.is_read
            if seen.kind in FAULTS and not (seen.kind is Kind.MISSING and is_plain):
                break
        self._is_exact = False
        kinds = [seen.kind for seen in turn]
        lines = [
            x for x in turn if not (x.kind is Kind.PASSED or (x.step.asks and x.kind in HOLDS))
        ]
        is_out_of_range = any(kind is Kind.OUT_OF_RANGE for _, kind in best.habits)
        # Where nothing is due or nothing is printed, the lines may only be in another turn.
        is_early = all(x.kind in UNDUE for x in lines)
        is_late = all(x.kind is Kind.MISSING for x in lines)
        astray = sum(kind in (Kind.WRONG_TURN, Kind.UNJUDGED) for kind in kinds)
        astray += kinds.count(Kind.STRAY) * (not is_early)
        astray += sum(seen.kind is Kind.MISSING and seen.step.role is Role.ASK for seen in turn)
        if any(seen.kind is Kind.WRONG_TURN and seen.step.is_loop for seen in turn):
            astray = max(astray, bounds.OFF_COURSE // bounds.EXTRA_ROUNDS)
        is_stuck = not any(seen.due for seen in turn)
        self._off_course += max(is_stuck, is_out_of_range, astray)
        self._owed += kinds.count(Kind.MISSING) * is_late
        is_known = is_late or is_early or FAULTS.isdisjoint(kinds)
        is_known = is_known or any(map(self._is_known, turn))
        self._senseless = 0 if is_known else self._senseless + 1

    def _is_known(self, seen: Observation) -> bool:
        """Whether a line shows where the program is, by the handout's words or by its values."""
        is_printed = seen.due and seen.kind not in (Kind.MISSING, Kind.WRONG_LINE)
        has_words = seen.step in self._wording.owners(seen.actual or "", by_handout=True)
        return bool(is_printed and has_words) or (seen.kind in HOLDS and seen.step.has_values)

    def _choose(self) -> str | None:
        best = self.worlds[0]
        prompt = prompt_of(best)
        others = (prompt_of(world) for world in self.worlds[1:] if world.cost == best.cost)
        try:
            # The script has a move for each prompt, even for one that the program left out.
            for seen in best.turns[-1] if not self._is_exact else ():
                if seen.kind is Kind.MISSING and seen.step.role is Role.ASK and seen.due:
                    seen.due.choose(self._mover, [])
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
