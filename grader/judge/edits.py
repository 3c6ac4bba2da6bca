"""The edits by which a reading of a turn goes on, and what each costs.

A due line is printed, rightly or not, or it is missing. A printed line is extra. Before any line,
the program may have taken a wrong turn. A reading is finished at a prompt, or at the program's end.
"""

from collections.abc import Iterator
from enum import Enum
from itertools import chain, takewhile

from msgspec import Struct
from msgspec.structs import replace

from grader.judge import bounds
from grader.judge.asked_again import AskedAgain
from grader.judge.conversation import Ending
from grader.judge.due import Due, Role, State, Step
from grader.judge.observations import FAULTS, HOLDS, Kind, Observation, Turn
from grader.judge.screen import Screen
from grader.judge.true_lists import TrueLists
from grader.judge.wording.frames import has_words, shape
from grader.judge.wording.wording import Habit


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
    turns: tuple[Turn, ...] = ()
    # The faults and the new words so far. The same again is likelier than something new.
    habits: frozenset[Habit] = frozenset()


class Reading(Struct, eq=False):
    """One reading of this turn, as far as `at`."""

    world: World
    state: State
    at: int = 0
    cost: int = 0
    seen: tuple[Observation, ...] = ()
    next: Next | None = None
    # The lines printed since the last one that was due.
    undue: int = 0
    # The part of the cost that is for missing lines straight after another.
    gaps: int = 0
    is_out_of_range: bool = False
    # The rows that have had a wrong value in this turn, which is a habit too.
    wrong: frozenset[Step] = frozenset()

    def then(self, seen: Observation, cost: int, at: int, onward: State | Next) -> "Reading":
        is_wrong = seen.kind is Kind.WRONG_VALUE
        if cost > bounds.KNOWN_WORDS and (
            habit(seen) in self.world.habits or (is_wrong and seen.step in self.wrong)
        ):
            cost = cost // 2 if seen.kind in FAULTS else min(cost, bounds.NEW_WORDS // 2)
        after = replace(self, at=at, cost=self.cost + cost, seen=(*self.seen, seen), undue=0)
        if isinstance(onward, Next):
            after.next = onward
        else:
            after.state = onward
        if is_wrong and seen.step.is_row:
            after.wrong = self.wrong | {seen.step}
        if seen.kind is Kind.MISSING and seen.step.role is Role.SAY and self.seen:
            after.gaps += cost * (self.seen[-1].kind is Kind.MISSING)
        return after

    def passing(self, marks: tuple[Observation, ...]) -> "Reading":
        if not marks:
            return self
        is_out = self.is_out_of_range or any(mark.kind is Kind.OUT_OF_RANGE for mark in marks)
        return replace(self, seen=self.seen + marks, is_out_of_range=is_out)


def habit(seen: Observation) -> Habit | None:
    if seen.kind is Kind.REWORDED:
        return seen.step, shape(seen.actual or "")
    if seen.kind is Kind.WRONG_TURN:
        return seen.step, bool(seen.outcome)
    return (seen.step, seen.kind) if seen.kind in FAULTS else None


def _unexplained(reading: Reading) -> int:
    """Lines that fit no step count twice just before lines are left out: they may be those."""
    last = takewhile(
        lambda seen: seen.kind not in (Kind.EXACT, Kind.COSMETIC),
        reversed(reading.seen[-bounds.WAYS :]),
    )
    return sum(seen.kind is Kind.EXTRA and has_words(seen.actual or "") for seen in last)


class Edits:
    """With `question`, the output ends in a prompt of the program's own, which starts there."""

    def __init__(self, screen: Screen, ending: Ending, question: int | None = None) -> None:
        self.screen = screen
        self.ending = ending
        self.question = question
        self.work = 0
        self._lists = TrueLists(screen.wording)
        self._end = len(screen.text)
        self._asks = ending is Ending.WAITING and question is None

    def right_rows(self, reading: Reading) -> list[Reading]:
        """As in any diff, a row that is just what is due needs no other reading."""
        dues, at = reading.state.due(), reading.at
        text = self.screen.text[at : self.screen.line_end(at)]
        if not (at < self.screen.last_line and text.strip() and all(x.step.is_row for x in dues)):
            return []
        return [
            reading.passing(due.passed).then(
                Observation(Kind.EXACT, due.step, at, text, matched),
                0,
                self.screen.next_line(at),
                matched.after(),
            )
            for due in dues
            if (matched := due.exactly(text))
        ]

    def onward(self, reading: Reading) -> Iterator[Reading]:
        screen, at, dues = self.screen, reading.at, reading.state.due()
        for due in dues:
            here = reading.passing(due.passed)
            yield from self._printed(here, due)
            yield from self._unprinted(here, due)
        if self.question is not None and at >= self.question:
            asked = Observation(
                Kind.QUESTION, dues[0].step, self.question, screen.text[self.question :]
            )
            lines = (at < self._end) + _unexplained(reading) * dues[0].step.is_outcome
            yield reading.then(asked, bounds.EXTRA_LINE * lines, at, Next.ANSWER)
        elif at < screen.last_line and not screen.is_mid_line(at):
            yield self.extra(reading, dues[0].step)

    def astray(self, reading: Reading) -> Iterator[Reading]:
        """A wrong turn is believed only for what is printed next, or for the program's end."""
        is_over = reading.at == self._end and self.ending is not Ending.WAITING
        is_cut = self.ending is Ending.STOPPED and reading.at >= len(self.screen.text.rstrip())
        if reading.undue >= bounds.FLOOD or is_cut:
            return
        for due in reading.state.astray():
            if not (turns := [mark for mark in due.passed if mark.kind is Kind.WRONG_TURN]):
                # It is a secret out of range that leads there, which is paid for with the turn.
                yield from self._printed(reading.passing(due.passed), due)
                continue
            # Reaching a later branch of one chain of tests is still one wrong turn.
            first, *later = turns
            index, at = due.passed.index(first), reading.at
            wrong = replace(first, offset=at, actual=self.screen.line_at(at))
            here = reading.passing(due.passed[:index])
            here = here.then(
                wrong, bounds.WRONG_TURN + bounds.DISTANCE * len(later), at, here.state
            )
            # It is no cheap way round missing lines: each one more that it leaves out pays too.
            dropped = first.step.drops[bool(first.outcome)]
            here.cost += bounds.MISSING_LINE * max(dropped - 1, 0)
            # Lines that fit no step may be the very one that it passes over, if that has not come.
            line = reading.state.due()[0].step
            is_skipped = line.role is Role.SAY and (line.is_row or due.step.role is Role.END)
            is_skipped &= all(seen.step is not line or not seen.due for seen in here.seen)
            if is_skipped and any(
                (x.kind, x.rule) == (Kind.STRAY, line.rule) for x in reading.seen[-1:]
            ):
                continue
            here.cost += bounds.EXTRA_LINE * _unexplained(reading) * (dropped > 0 or is_skipped)
            here = here.passing(
                tuple(mark for mark in due.passed[index + 1 :] if mark not in later)
            )
            for onward in self._printed(here, due):
                onward.undue = reading.undue + 1
                onward.cost += 0 if first.step.is_silent else self._doubt(onward.seen[-1])
                yield onward
            is_absent = (due.step, Kind.MISSING) in self.screen.wording.habits
            is_absent &= not due.step.is_outcome
            if due.step.role is Role.SAY and (
                is_over or is_absent or due.step.is_optional or first.step.is_silent
            ):
                yield from self._unprinted(
                    replace(here, cost=here.cost + bounds.DOUBT * (not first.step.is_silent)), due
                )

    def _doubt(self, line: Observation) -> int:
        """A wrong turn is borne out best by the values of the next line, and least by new words."""
        if line.step.has_values and line.kind in HOLDS:
            return 0
        is_known = line.kind is Kind.EXACT or line.step in self.screen.wording.owners(
            line.actual or ""
        )
        return bounds.DOUBT * (1 if is_known else 2)

    def extra(self, reading: Reading, step: Step) -> Reading:
        """A line that is no step's is extra. One that announces an outcome says something false."""
        screen, at = self.screen, reading.at
        text, onward = screen.line_at(at) or "", screen.next_line(at)
        if reading.undue >= bounds.FLOOD:
            onward = max(onward, len(screen.text.rsplit("\n", bounds.WAYS)[0]) + 1)
        owners = screen.wording.owners(text) or self._bare_owners(reading, text)
        seen = Observation(Kind.EXTRA, step, at, text)
        cost = bounds.EXTRA_KNOWN_LINE if owners else bounds.EXTRA_LINE
        if owners and self._asked_again(reading).repeats(text, owners):
            cost = bounds.KNOWN_WORDS
        elif owners and all(owner.is_outcome and not owner.is_spare for owner in owners):
            seen.kind, cost = Kind.STRAY, bounds.STRAY_LINE
            # Words that several rules' lines share do not tell which of them went wrong.
            if len({owner.rule for owner in owners}) == 1:
                seen.step = min(owners, key=lambda owner: owner.number)
        is_row = owners and all(owner.is_row and owner.in_branch for owner in owners)
        if is_row and self._lists.has_row(seen, reading.world.turns, reading.seen, reading.state):
            seen, cost = Observation(Kind.EXTRA, step, at, text), bounds.KNOWN_WORDS
        skipped = screen.text.count("\n", screen.next_line(at), onward)
        after = reading.then(seen, cost, onward, reading.state)
        after.cost += cost * skipped
        after.undue = reading.undue + 1
        return after

    def _asked_again(self, reading: Reading) -> AskedAgain:
        turns = reading.world.turns if self._asks else ()
        return AskedAgain(self.screen, turns, reading.seen, reading.state)

    def _bare_owners(self, reading: Reading, text: str) -> frozenset[Step]:
        """A line of bare values has no words to be known by. But a wrong turn may give just this
        text, or it may be a row that its table has had before, or look like one beside it.
        """
        if not (bare := self.screen.wording.bare) or not text.strip():
            return frozenset()
        dues = [x for x in reading.state.due() if x.step.is_row]
        tables = bare & {*(x.step for x in dues), *(x.step for x in reading.seen[-1:])}
        earlier = chain(*reading.world.turns, reading.seen) if tables else ()
        rows = {x.step for x in earlier if x.actual == text and x.kind in HOLDS and x.step.is_row}
        beside = [(x.step, x.sketch(is_printed=True).text) for x in dues if x.step in tables]
        # Below a table, a bare number may be a total of the program's own.
        above = reading.seen[-1:] if has_words(text) else ()
        beside += [(x.step, x.actual or "") for x in above if x.kind in HOLDS]
        rows.update(x for x, row in beside if x.is_row and self.screen.is_like_row(text, row))
        if had := tables & rows:
            return had
        lines = (*dues, *reading.state.astray())
        return bare.intersection(x.step for x in lines if x.exactly(text))

    def _printed(self, reading: Reading, due: Due) -> Iterator[Reading]:
        screen, step, at = self.screen, due.step, reading.at
        ways = []
        if step.role is Role.SAY:
            ways = screen.lines(due, at)
            if at == self.question and not (step.is_outcome or step.has_values or ways):
                ways = screen.read(due, at, self._end)  # A greeting may be made a prompt.
        elif step.role is Role.ASK and self._asks:
            ways = screen.prompts(due, at)
        elif step.role is Role.END and self.ending is Ending.EXITED and at == self._end:
            # A draw on which the model itself breaks down is no reason for lines to be missing.
            is_sound = not (due.is_unsure and reading.is_out_of_range)
            ended = Observation(Kind.EXACT, step, at, None, due)
            yield from [reading.then(ended, 0, at, Next.FINISH)] * is_sound
        for seen, cost, end, is_recognised in ways:
            assert seen.due
            onward: State | Next = seen.due.after()
            if step.role is Role.ASK:
                onward = Next.FINISH if seen.kind is Kind.WRONG_PROMPT else Next.REPLY
                if onward is Next.REPLY and self.is_another_step(reading, seen):
                    seen.kind = Kind.WRONG_LINE
            if is_recognised or seen.kind in HOLDS or not screen.is_mid_line(at):
                yield reading.then(seen, cost, end, onward)

    def is_another_step(self, reading: Reading, prompt: Observation) -> bool:
        """Another step's prompt is no rewording of this one, if it stands below that step's lines
        or above a bare cursor.
        """
        if not reading.seen or reading.seen[-1].kind is not Kind.EXTRA:
            return False
        wording, above = self.screen.wording, reading.seen[-1].actual or ""
        owners = wording.owners(above)
        if any(x.read_into & prompt.step.read_into for x in wording.owners(prompt.actual or "")):
            return False  # Both ask for the same thing.
        text = prompt.actual or above * any(step.role is Role.ASK for step in owners)
        return bool(owners) and wording.is_anothers(prompt.step, text, by_handout=True)

    def _unprinted(self, reading: Reading, due: Due) -> Iterator[Reading]:
        step, at = due.step, reading.at
        is_over = at == self._end and self.ending is not Ending.WAITING

        def absent(kind: Kind, cost: int, onward: State | Next) -> Reading:
            return reading.then(
                Observation(kind, step, at, self.screen.line_at(at), due), cost, at, onward
            )

        if step.role is not Role.SAY and is_over:
            doubt = bounds.EXTRA_LINE * _unexplained(reading) * (step.role is Role.ASK)
            if self.ending is Ending.STOPPED:
                yield absent(Kind.STOPPED, doubt, Next.FINISH)
            elif step.is_spare:
                yield absent(Kind.OMITTED, bounds.ANY_WORDS, due.after(""))
            elif step.role is Role.ASK:
                yield absent(Kind.ENDED, bounds.ENDED + doubt, Next.FINISH)
        elif step.role is Role.END:
            if self._asks and at >= self.screen.last_line:
                yield absent(Kind.NOT_ENDED, bounds.NOT_ENDED, Next.FINISH)
        elif step.role is Role.ASK:
            if self._is_later_output(step, at):
                # If the program now waits at this very prompt, it more likely printed a line more.
                asked = self.screen.wording.owners(self.screen.text[self.screen.last_line :])
                cost = bounds.MISSING_PROMPT + bounds.DOUBT * (step in asked)
                for reply in due.likely_replies():
                    yield absent(Kind.MISSING, cost, due.after(reply))
        elif step.is_optional:
            yield replace(reading, state=due.after())
        elif step.is_read or due.objection() is None:
            form = due.sketch(is_printed=True)
            shows = [value.atoms or value.type == "unknown" for value in form.values]
            if not any(shows or map(str.isalnum, form.text)):
                yield absent(Kind.OMITTED, bounds.NEW_WORDS, due.after())
            elif step.asks and not any(shows) and self._asks and at >= self.screen.last_line:
                # The program waits where it should, with a prompt that has no words.
                yield absent(Kind.OMITTED, bounds.BORROWED_WORDS, due.after())
            elif self._asked_again(reading).may_leave_out(step):
                yield absent(Kind.MISSING, bounds.KNOWN_WORDS, due.after())
            elif self.screen.has_below(step, at):
                # It has moved down, and is paid for as an extra line where it stands.
                yield absent(Kind.MISSING, bounds.ANY_WORDS, due.after())
            elif step.is_spare:
                # A program that has ended leaves out a whole menu as easily as one line of it.
                is_more = is_over and any(seen.kind is Kind.OMITTED for seen in reading.seen[-1:])
                cost = bounds.KNOWN_WORDS if is_more else bounds.ANY_WORDS
                yield absent(Kind.OMITTED, cost, due.after())
            else:
                # Of the lines that a crash could have kept from coming, the last are likeliest.
                is_cut = (
                    at == self._end
                    and self.ending is Ending.STOPPED
                    and not any(seen.kind is Kind.MISSING for seen in reading.seen[-1:])
                )
                yield absent(
                    Kind.MISSING, bounds.MISSING_LINE - bounds.LAYOUT * is_cut, due.after()
                )

    def _is_later_output(self, prompt: Step, at: int) -> bool:
        """A prompt is taken to be left out only if what comes has another step's words."""
        lines = self.screen.text[at:].split("\n", bounds.WAYS)
        return any(self.screen.wording.is_anothers(prompt, line) for line in lines)
