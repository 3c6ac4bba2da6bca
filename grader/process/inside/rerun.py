"""Runs a program many times in this one process, each time with one edit and on recorded replies.

A process for each would cost ten times as much. This is less faithful, so the grader believes it
only where the unedited program does here just what it did in its real run. It decides no points.
"""

from __future__ import annotations

import builtins
import io
import json
import os
import re
import sys
import time

from . import interpreter, tidy
from .step_watch import Halt, StepRecorder, StepWatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

# A bare `except` would catch the Halt, and the loop around it would go on for ever.
_CATCH_ALL = re.compile(r"^(\s*except)(?: +BaseException\b|(?= *:))", re.MULTILINE)
_ALL_BUT_HALT = r"\1 (Exception, SystemExit, KeyboardInterrupt)"
_LONGEST_TEXT = 20_000
# Work is counted in steps of the program. Compiling a character takes about as long as one.
_STEPS_TO_START = 300


def serve(
    read: Callable[[], str],
    say: Callable[[str], object],
    run: Callable[[dict[str, str], dict[str, Any], StepWatch], dict[str, Any]],
) -> None:
    """Answers each edit of each order with a line, and ends an order with the work that it took."""
    say("ready")
    while line := read():
        order, work = json.loads(line), 0
        for edit in order["edits"]:
            sources = dict(order["sources"])
            if edit:
                file, start, end, text = edit
                sources[file] = sources[file][:start] + text + sources[file][end:]
            sources = {name: _CATCH_ALL.sub(_ALL_BUT_HALT, text) for name, text in sources.items()}
            reruns = []
            for case in order["cases"]:
                steps, watched = case["steps"], order["watched"]
                watch = StepRecorder(watched, steps) if watched else StepWatch(sources, steps)
                vars(builtins)["__flip__"] = _flipper()
                rerun = run(sources, case, watch) | {"steps": steps - watch.steps_left}
                reruns.append(
                    rerun | {"lines": [] if edit else watch.lines, "events": watch.events}
                )
                work += rerun["steps"] + _STEPS_TO_START + rerun.pop("work", 0)
            say(json.dumps(reruns))
            work += sum(map(len, sources.values()))
            if work > order["work"]:
                break
        say(str(work))


def _flipper() -> Callable[[int, object], bool]:
    """An edit wraps a condition in this, to force it the other way the nth time."""
    times = iter(range(sys.maxsize))
    return lambda nth, condition: bool(condition) != (next(times) == nth)


class _Console(io.RawIOBase):
    """The keyboard and the screen of one run."""

    def __init__(self, case: dict[str, Any], count_reply: Callable[[], None]) -> None:
        self._replies = iter(case["replies"])
        self._names = case["writes"]
        self._count_reply = count_reply
        self._printed = bytearray()
        self.turns: list[tuple[str, dict[str, str]]] = []
        self.is_waiting = False

    def readable(self) -> bool:
        return True

    writable = isatty = readable

    def write(self, data: Any) -> int:
        self._printed += data[: _LONGEST_TEXT - len(self._printed)]
        return len(data)

    def readinto(self, buffer: Any) -> int:
        self.end_turn()
        if (typed := next(self._replies, None)) is None:
            self.is_waiting = True
            raise Halt
        self._count_reply()
        line = typed.encode()[: len(buffer)]
        buffer[: len(line)] = line
        return len(line)

    def close(self) -> None:
        """`exit()` closes the keyboard, and the screen must outlast that."""

    def position(self) -> tuple[int, int]:
        return len(self.turns), len(self._printed)

    def end_turn(self) -> None:
        if not self.is_waiting:
            names = filter(os.path.isfile, self._names)
            files = {name: _read(name)[:_LONGEST_TEXT].decode(errors="replace") for name in names}
            self.turns.append((self._printed.decode(errors="replace"), files))
            self._printed.clear()


class _Games:
    def __init__(self) -> None:
        self._folder = os.getcwd()
        names = (os.path.join(top, name) for top, _, names in os.walk(".") for name in names)
        self._own = {os.path.relpath(name).replace(os.sep, "/"): _read(name) for name in names}
        self._laid = self._own
        self._is_changed = False
        self._compiled: tuple[bytes, CodeType | None] = b"", None
        # The copy of `repeatable` that is installed, which `sys.modules` no longer has.
        self._repeatable = getattr(time.time, "__globals__")  # noqa: B009
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_write or event in ("os.mkdir", "os.remove", "os.rename"):
            self._is_changed = True

    def _lay(self, files: dict[str, bytes]) -> None:
        os.chdir(self._folder)
        if self._is_changed or self._laid.keys() - files.keys():
            tidy.empty(self._folder)
            self._laid = {}
        for name, data in files.items():
            if self._laid.get(name) != data:
                os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
                with open(name, "wb") as file:
                    file.write(data)
        self._laid, self._is_changed = files, False

    def run(
        self, sources: dict[str, str], case: dict[str, Any], watch: StepWatch
    ) -> dict[str, Any]:
        self._lay(
            self._own | {name: text.encode() for name, text in (sources | case["files"]).items()}
        )
        script = self._laid.get(case["command"][0], b"")
        if script != self._compiled[0]:
            self._compiled = script, interpreter.compile_script(script, case["command"][0])
        if script and not self._compiled[1]:
            return {"ending": "crashed"}
        console = _Console(case, self._repeatable["count_reply"])
        watch.position = console.position
        sys.stdin = io.TextIOWrapper(io.BufferedReader(console), "utf-8")
        sys.stdout = sys.stderr = io.TextIOWrapper(console, "utf-8", write_through=True)
        path, main = sys.path[:], type(sys)("__main__")
        sys.modules["__main__"] = main
        program = interpreter.load(case["command"], self._compiled[1], vars(main))
        self._repeatable["begin"](case["seed"])
        ending = "exited"
        try:
            with watch:
                exec(program, vars(main))
        except SystemExit as request:
            if not isinstance(request.code, int | None):
                console.write(f"{request.code}\n".encode())
        except BaseException as error:
            ending = "halted" if isinstance(error, Halt) else "crashed"
        # As at a real exit, files that were left open are now written out.
        vars(main).clear()
        console.end_turn()
        sys.path[:] = path
        for name in sources:
            sys.modules.pop(module_name(name), None)
        return {"turns": console.turns, "ending": "waiting" if console.is_waiting else ending}


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _read(name: str) -> bytes:
    with open(name, "rb") as file:
        return file.read()


def main() -> None:
    orders, channel = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    for stream in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.dont_write_bytecode = True
    del sys.path[0]
    serve(orders.readline, lambda line: channel.write(line + "\n"), _Games().run)
