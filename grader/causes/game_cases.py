"""A played game as a case. The judge reads each rerun of it, as it read the real run."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from itertools import pairwise
from typing import Any, NamedTuple

from grader.causes.reruns import MOST_STEPS, STEPS_OF_A_RUNAWAY, Effect, Executed, Rerun, Rerunner
from grader.causes.slicing import RunTrace
from grader.causes.statements import Statement
from grader.errors import SpecError
from grader.judge.bounds import WORK_FOR_A_PROGRAM
from grader.judge.conversation import Ending
from grader.judge.due import Step
from grader.judge.observations import FAULTS, SLIPS, Kind, Observation
from grader.judge.player import Played, Player, Questions
from grader.judge.written import WrittenFiles
from grader.readable import readable
from grader.spec.language.functions import END_OF_INPUT

Problems = Counter[tuple[int, Step, Kind]]

_PROBLEMS = FAULTS | SLIPS
# Such a fault is mended only if its line is then printed.
_OF_A_LINE = {Kind.COSMETIC, Kind.REWORDED, Kind.WRONG_VALUE, Kind.MISSING}
# The judge's work, in steps of a program: for a turn, and for a step of its own search.
_WORK_OF_A_TURN, _WORK_OF_A_SEARCH = 400, 90
_WRITES = {"write", "writelines", "writerow", "dump"}
_STEPS_OF_A_TURN = 200
_ENDINGS = {"waiting": Ending.WAITING, "exited": Ending.EXITED}


def _numbers(text: str) -> set[float]:
    return set(map(float, re.findall(r"\d+(?:\.\d+)?", text)))


def _writes_a_file(statement: Statement) -> bool:
    is_opened = "open" in statement.calls and statement.texts & {"w", "a", "w+", "a+"}
    return bool(is_opened or statement.calls & _WRITES)


class _Snapshot(dict[str, str]):
    """A run's folder at the end of one turn."""

    def read_file(self, name: str, most: int) -> bytes | None:
        return self[name].encode()[:most] if name in self else None


class Judging(NamedTuple):
    """What all the cases of one program share."""

    command: tuple[str, ...]
    questions: Questions
    # Its usual slips of wording count for nothing, or no program with one could be mended.
    slips: Set[tuple[Step, Kind]]
    rerunner: Rerunner


class GameCase:
    """`fault` is what went wrong in it, if anything."""

    def __init__(
        self, judging: Judging, game: Played, fault: Observation | None, *, is_cut: bool = False
    ) -> None:
        self._judging, self._game, self._fault = judging, game, fault
        self._judged: dict[str, Effect] = {}
        self.is_cut = is_cut
        self.site: Hashable = fault and (
            fault.step,
            fault.kind is Kind.STOPPED,
            fault.kind in SLIPS,
        )
        # That a secret is out of range shows only from the whole game.
        is_local = fault and fault.kind is not Kind.OUT_OF_RANGE
        self.turn = fault.turn if fault and is_local else len(game.exchanges) - 1
        # What crashes may have gone wrong long before.
        faults = [*game.faults, fault] if fault and is_local else []
        self._first_wrong = min(((x.turn, x.offset) for x in faults), default=(self.turn, 0))
        self._exchanges = game.exchanges[: self.turn + 1 if is_cut else None]
        self._replies = [turn.typed or "" for turn in self._exchanges[:-1]]
        ran_away = game.limit in ("cpu", "output", "memory")
        self.order: dict[str, Any] = {
            "command": [*judging.command, *game.run.args],
            "seed": game.run.seed,
            "files": game.run.files,
            "replies": ["" if line == END_OF_INPUT else f"{line}\n" for line in self._replies],
            "writes": sorted({name for _, name in game.written.texts}),
            "steps": STEPS_OF_A_RUNAWAY + _STEPS_OF_A_TURN * self.turn if ran_away else MOST_STEPS,
        }

    def is_repeated_by(self, rerun: Rerun) -> bool:
        again = [readable(printed) for printed, _ in rerun.turns]
        real = [exchange.printed for exchange in self._exchanges]
        is_whole = len(real) == len(self._game.exchanges)
        if rerun.ending == "halted" and self._game.limit and len(again) == len(real):
            return again[:-1] == real[:-1] and real[-1].startswith(again[-1][: len(real[-1]) // 2])
        return again == real and bool(is_whole and self._game.crash and not self._game.limit) == (
            rerun.ending == "crashed"
        )

    def right_part(self, rerun: Rerun) -> object:
        turn, offset = self._first_wrong
        return rerun.turns[:turn], [readable(text)[:offset] for text, _ in rerun.turns[turn:][:1]]

    def effect(self, rerun: Rerun) -> Effect:
        key = repr((rerun.turns, rerun.ending))
        if key not in self._judged:
            self._judged[key] = Effect.NONE if self._is_still_wrong(rerun) else self._judge(rerun)
        return self._judged[key]

    def _is_still_wrong(self, rerun: Rerun) -> bool:
        """Most edits need no judge, which is slow on wrong output."""
        fault, turns = self._fault, [readable(printed) for printed, _ in rerun.turns]
        if not fault or fault.file or fault.turn != self.turn or len(turns) <= self.turn:
            return False
        if turns[: self.turn] != [turn.printed for turn in self._exchanges[: self.turn]]:
            return False
        if rerun.ending not in _ENDINGS and len(turns) == self.turn + 1:
            return fault.kind is Kind.STOPPED or self.is_cut
        printed, now = self._exchanges[self.turn].printed, turns[self.turn]
        if (end := printed.find("\n", fault.offset)) >= 0 and now.startswith(printed[: end + 1]):
            return True
        if fault.kind is Kind.WRONG_VALUE and fault.due and self.is_cut:
            due = _numbers(fault.due.sketch(is_printed=True).text) - _numbers(fault.actual or "")
            return bool(due) and due.isdisjoint(_numbers(now[fault.offset :]))
        return False

    def _judge(self, rerun: Rerun) -> Effect:
        fault, known = self._fault, self._problems(self._game.turns)
        turns = self._read(rerun, known)
        problems = self._problems(turns)
        new = {turn for turn, *_ in problems - known}
        # Where the program has a secret, a game that it simply ends sooner can pass for right.
        if len(turns) <= self.turn or min(new, default=self.turn) < self.turn:
            return Effect.BROKEN
        if not fault:
            return Effect.BROKEN if new else Effect.NONE
        is_left = any(problem[:2] == (fault.turn, fault.step) for problem in problems)
        is_shown = any(seen.step is fault.step for seen in turns[fault.turn])
        if self.turn in new or is_left or (fault.kind in _OF_A_LINE and not is_shown):
            return Effect.NONE
        is_shorter = len(rerun.turns) < len(self._exchanges)
        if problems or is_shorter:
            return Effect.MENDED
        return Effect.ALL_RIGHT if rerun.ending == "exited" else Effect.RIGHT_SO_FAR

    def _read(self, rerun: Rerun, known: Problems) -> Sequence[Sequence[Observation]]:
        """As far as the first problem that is new, or that comes after this case's own."""
        game, written = self._game, WrittenFiles()
        # The judge's narrowest search is enough to tell right from wrong, and far the quickest.
        questions, work = self._judging.questions, WORK_FOR_A_PROGRAM
        player = Player(game.run, game.wording, questions, self._replies, written, work)
        for number, (printed, files) in enumerate(rerun.turns):
            is_last = number == len(rerun.turns) - 1
            ending = _ENDINGS.get(rerun.ending, Ending.STOPPED) if is_last else Ending.WAITING
            is_flood = is_last and rerun.ending == "halted"
            written.folder = _Snapshot(files)
            try:
                typed = player.respond("" if is_flood else readable(printed), ending)
            except SpecError:  # The recorded replies need not suit the game that an edit leads to.
                if number <= self.turn:
                    return ()
                break
            problems = self._problems(player.worlds[0].turns)
            if typed is None or problems - known or (problems and number >= self.turn):
                break
        played = player.played([], None, None)
        work = _WORK_OF_A_TURN * len(played.turns) + _WORK_OF_A_SEARCH * played.work
        self._judging.rerunner.work -= work
        return played.turns

    def _problems(self, turns: Iterable[Iterable[Observation]]) -> Problems:
        own = self._fault and (self._fault.step, self._fault.kind)
        return Counter(
            (number, seen.step, seen.kind)
            for number, turn in enumerate(turns)
            for seen in turn
            if seen.kind in _PROBLEMS
            if (seen.step, seen.kind) == own or (seen.step, seen.kind) not in self._judging.slips
        )

    def shows_at(self, trace: RunTrace) -> list[Executed]:
        """The statement that crashed, those of a loop that ran away, or those that printed."""
        game, fault = self._game, self._fault
        assert fault
        if fault.kind is Kind.STOPPED:
            return trace.stopped_at(
                (game.crash.file, game.crash.line) if game.crash and not game.limit else None
            )
        if fault.file or fault.kind is Kind.OUT_OF_RANGE:
            is_start = _writes_a_file if fault.file else lambda statement: statement.draws
            return [e for e in trace.events if is_start(trace.statement[e])] or trace.events[-1:]
        printed = game.exchanges[fault.turn].printed
        line = printed[fault.offset :].partition("\n")[0]
        start = len(printed[: fault.offset].encode())
        begun = [e for e in trace.events if e.position <= (fault.turn, start + len(line.encode()))]
        after = fault.turn, start
        wrote = [e for e, later in pairwise(begun) if later.position > max(e.position, after)]
        return [_printer(event, trace) for event in (*wrote, *begun[-1:])]


def _printer(event: Executed, trace: RunTrace) -> Executed:
    """In `print(f())`, the last event before the text appears is one of `f`'s."""
    inner = event
    while not trace.statement[inner].calls & {"print", "input", "write"}:
        if inner.caller is None or inner.returned is None:
            return event
        inner = trace.events[inner.caller]
    return inner
