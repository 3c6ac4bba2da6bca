"""One execution of a solution, from its start until it waits, ends or needs to know a draw."""

from __future__ import annotations

import builtins
import decimal
import re
import sys
import traceback
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any

from grader.readable import BLANKS_THAT_CLEAR, readable
from grader.solution import budgets
from grader.solution.chance import Chance, Impossible
from grader.solution.instrument import RUN
from grader.solution.pieces import (
    Piece,
    split_lines,
    text_of,
)
from grader.solution.printed_lines import joined_up, output_line
from grader.solution.surroundings import Console, Surroundings, Unmodelled
from grader.solution.texts import Texts
from grader.solution.trace import Breakdown, Passed, Stack, Trace
from grader.solution.undecided import (
    TYPE_NAME,
    Need,
    Place,
    Undecided,
    fingerprint,
)
from grader.spec.language.functions import END_OF_INPUT

if TYPE_CHECKING:
    from grader.solution.game_history import History

_REFUSED = re.compile(TYPE_NAME + r"(\d+)")
_BUILTINS = vars(builtins)


class Stop(BaseException):
    pass


class Execution(Texts):
    """Its public methods, but for `run`, are those that instrumented code calls."""

    def __init__(self, history: History, before: Trace | None = None, luck: int | None = None):
        super().__init__(history.program.code.sites)
        self.history = history
        self.replies = list(history.replies)
        self._codes = history.program.code.plain
        self._before = before = before or Trace()
        self.trace = Trace(
            lines=before.lines[:], passed=before.passed[:], unfinished=before.unfinished[:]
        )
        self.chance = Chance(history.picks, luck, self._place_of_draw)
        screen = Console(lambda text: self._print(text, end=""), self._readline)
        self.surroundings = Surroundings(
            history.program.file, history.inputs, screen, self.chance.module
        )
        self.asked = self._blanks = 0
        self.most_steps = history.most_steps
        self.last_line: int | None = None
        # It pauses at the first print past this line.
        self.horizon = sys.maxsize
        # Whether `state` is to be that in which it needs a draw. Else it is that after `last_line`.
        self.keeps_state = False
        self.state: Hashable = None
        self._is_stopped = False
        self._loops: dict[int, Any] = {}
        self._builtins = _BUILTINS | {
            RUN: self,
            "print": self._print,
            "input": self._input,
            "open": self.surroundings.open,
            "isinstance": _is_instance,
            "__import__": self._import,
            "exit": sys.exit,
            "quit": sys.exit,
        }

    def run(self) -> Trace:
        trace = self.trace
        try:
            with decimal.localcontext():
                self._play()
        except Stop:
            pass
        except (Exception, Need, Unmodelled, Impossible) as error:
            frames = list(traceback.walk_tb(error.__traceback__))
            places = [(frame.f_code.co_filename, line) for frame, line in frames]
            stack = tuple(place for place in reversed(places) if place[0] in self._codes)
            if need := self._need_behind(error):
                trace.need, trace.need_stack = need.with_traceback(None), stack
                if self.keeps_state:
                    own = [frame for frame, _ in frames if frame.f_code.co_filename in self._codes]
                    self._keep_state(stack, own[::-1])
            else:
                place = stack[0] if stack else (self.history.program.file, 1)
                is_crash = not isinstance(error, Unmodelled)
                crash = f"crashes with {type(error).__name__}: {error}"
                is_told = isinstance(error, Unmodelled | _Endless)
                trace.failure = Breakdown(place, str(error) if is_told else crash, is_crash)
        trace.draws = self.chance.draws
        return trace

    def _play(self) -> None:
        try:
            self._module(self.history.program.file, "__main__")
        except SystemExit as ending:
            if isinstance(ending.code, str):
                raised = [*traceback.walk_tb(ending.__traceback__)][-1]
                place = raised[0].f_code.co_filename, raised[1]
                self._write((place,), [*self._pieces(ending.code), "\n"])
        if self.trace.unfinished:
            self._write((self.trace.unfinished[-1][0],), ["\n"])
        self.trace.written = self.surroundings.written
        self._add_line((), [], is_prompt=False)

    def _module(self, file: str, name: str) -> ModuleType:
        module = self.surroundings.modules[name] = ModuleType(name)
        vars(module).update(__builtins__=self._builtins, __file__=file)
        exec(self._codes[file], vars(module))
        return module

    def _import(self, name: str, _: Any = None, __: Any = None, names: Any = (), *___: Any) -> Any:
        if f"{name}.py" in self._codes:
            return self.surroundings.modules.get(name) or self._module(f"{name}.py", name)
        return self.surroundings.module(name, names)

    def _need_behind(self, error: BaseException | None) -> Need | None:
        if isinstance(error, TypeError) and (refused := _REFUSED.search(str(error))):
            return Need(self.chance.draws[int(refused[1])])
        return error if isinstance(error, Need) else None

    def test(self, site: int, condition: object) -> bool:
        outcome = bool(condition)
        self.trace.steps += 1
        if self.trace.steps > self.most_steps:
            raise _Endless(f"is still looping after {self.most_steps:,} steps")
        if not self._sites[site].is_judged:
            return outcome
        trace = self.trace
        trace.tests += 1
        if trace.tests > self._before.tests:
            calls = None if trace.unfinished or self._blanks else trace.calls
            trace.passed.append(Passed(site, trace.tests, outcome, len(self.chance.draws), calls))
        return outcome != (trace.tests in self.history.turns)

    def items(self, site: int, items: Iterable[Any]) -> Iterator[Any]:
        iterator, end, item, done = iter(items), object(), None, 0
        while True:
            self._loops[site] = items, (done := done + 1)
            following = next(iterator, end)
            if not self.test(site, following is not end):
                del self._loops[site]
                return
            # A loop that runs once too often counts on, as an off-by-one does.
            item = following if following is not end else item + 1 if type(item) is int else item
            yield item

    def caught(self, site: int) -> None:
        """A bare `except:` must not swallow what stops the execution."""
        error = sys.exc_info()[1]
        if error and (self._need_behind(error) or not isinstance(error, Exception | SystemExit)):
            raise error
        if isinstance(error, _Endless):
            raise error
        self.reached(site)

    def reached(self, site: int) -> None:
        pass

    def _print(
        self, *args: Any, sep: Any = " ", end: Any = "\n", file: Any = None, **_: Any
    ) -> None:
        is_screen = file is None or hasattr(file, "is_screen")
        if is_screen and self._is_known():
            return
        if is_screen and len(self.trace.lines) > self.horizon and not self._blanks:
            self.trace.is_paused = True
            self._stop()
        pieces = self._pieces_printed(args, sep, end)
        if is_screen:
            self._write(self._stack(), pieces)
        else:
            file.write(text_of(pieces))

    def _input(self, prompt: Any = "") -> str:
        if not self._is_known():
            stack = self._stack()
            self._write(stack, list(self._pieces(prompt)) if prompt != "" else [])
            self._add_line(stack, self._finished(stack[0]), is_prompt=True)
        self._blanks = 0
        if self.asked == len(self.replies):
            self._answer()
        self.asked += 1
        if self.replies[self.asked - 1] == END_OF_INPUT:
            raise EOFError("EOF when reading a line")
        return self.replies[self.asked - 1]

    def _answer(self) -> None:
        self._stop()

    def _stop(self) -> None:
        self._is_stopped = True
        raise Stop

    def _readline(self) -> str:
        with suppress(EOFError):
            return self._input() + "\n"
        return ""

    def _is_known(self) -> bool:
        """Whether the execution before has worked out what this call prints."""
        if self._is_stopped or isinstance(sys.exc_info()[1], Need):
            raise sys.exc_info()[1] or Stop  # From a `finally`, on the way out.
        if is_known := self.trace.calls < self._before.calls:
            self.trace.calls += 1
        return is_known

    def _write(self, stack: Stack, pieces: list[Piece]) -> None:
        self.trace.calls += 1
        if self.trace.calls > budgets.PRINTS:
            raise _Endless(f"is still printing after {budgets.PRINTS:,} calls of print")
        *whole, last = split_lines(pieces)
        for line in whole:
            self.trace.unfinished.append((stack[0], line))
            finished = self._finished(stack[0])
            if not self._clears(text_of(finished)):
                self._add_line(stack, finished, is_prompt=False)
        if readable(text_of(last)):
            self.trace.unfinished.append((stack[0], last))

    def _clears(self, text: str) -> bool:
        """What only clears the screen is no line, here as in a program's output."""
        self._blanks = 0 if text else self._blanks + 1
        if text and text.isprintable():
            return False
        if self._blanks == BLANKS_THAT_CLEAR:
            self.trace.passed = [*self.trace.lines[1 - self._blanks].tests]
            del self.trace.lines[1 - self._blanks :]
        elif self._blanks > BLANKS_THAT_CLEAR:
            # The passes of a loop that clears must not crowd out the tests before it.
            self.trace.passed = [*{test.site: test for test in self.trace.passed}.values()]
        return self._blanks >= BLANKS_THAT_CLEAR or not readable(text + "\n")

    def _finished(self, place: Place) -> list[Piece]:
        parts, self.trace.unfinished = self.trace.unfinished, []
        return joined_up(parts, place, self.history.program.outline)

    def _add_line(self, stack: Stack, pieces: list[Piece], *, is_prompt: bool) -> None:
        trace = self.trace
        tests, trace.passed = tuple(trace.passed[-budgets.TESTS_KEPT :]), []
        trace.lines.append(
            output_line(stack, pieces, tests, self.history.program.code, is_prompt=is_prompt)
        )
        if len(trace.lines) == self.last_line:
            self._keep_state(stack, list(self._frames()))
            self._stop()

    def _keep_state(self, stack: Stack, frames: list[FrameType]) -> None:
        self.state = stack, fingerprint([self._loops, *self.variables(frames)], 9)

    def variables(self, frames: list[FrameType] | None = None) -> list[dict[str, Any]]:
        """Those of each call that is under way, innermost first, and then the module's."""
        frames = frames or list(self._frames())
        return [*(dict(frame.f_locals) for frame in frames), *(f.f_globals for f in frames[:1])]

    def _frames(self) -> Iterator[FrameType]:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code is not _PLAY:
            if frame.f_code.co_filename in self._codes:
                yield frame
            frame = frame.f_back

    def _stack(self) -> Stack:
        return tuple([(frame.f_code.co_filename, frame.f_lineno) for frame in self._frames()])

    def _place_of_draw(self, number: int) -> tuple[Place, int]:
        if number < len(known := self._before.draws):
            return known[number].place, self.trace.calls
        frame = next(self._frames())
        return (frame.f_code.co_filename, frame.f_lineno), self.trace.calls


_PLAY = Execution._play.__code__


class _Endless(Exception):
    pass


def _is_instance(value: object, kinds: Any) -> bool:
    if isinstance(value, Undecided):
        value._need()
    return isinstance(value, kinds)
