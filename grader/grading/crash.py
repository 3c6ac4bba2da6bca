"""Separates Python's report of a crash from what the program printed before it."""

import re
import signal
from collections.abc import Collection

from msgspec import Struct

_START = re.compile(
    r"(?:  \+ Exception Group )?Traceback \(most recent call last\):\n"
    r'|^  File "[^\n]*", line \d+\n|^SyntaxError: |^Sorry: \w+Error',
    re.MULTILINE,
)
_FRAME = re.compile(r'^[ |]+File "([^\n]*)", line (\d{1,9})', re.MULTILINE)
_ERROR = re.compile(r"^[A-Za-z_][\w.]*(?::.*)?$", re.MULTILINE)


class Crash(Struct, frozen=True):
    """`file` and `line` are the last place in the student's own code, if the report names one."""

    error: str
    file: str = ""
    line: int = 0

    @property
    def error_type(self) -> str:
        return self.error.partition(":")[0]

    @property
    def is_syntax_error(self) -> bool:
        return self.error_type in ("SyntaxError", "IndentationError", "TabError")


def split_crash(text: str, status: int, own_files: Collection[str]) -> tuple[str, Crash | None]:
    """A failing exit status alone is no crash: the handouts leave the status open."""
    if status < 0:
        return text, Crash(f"killed by {_signal_name(-status)}")
    start = _START.search(text) if status else None
    if start is None:
        return text, None
    report = text[start.start() :]
    frames = list(_FRAME.finditer(report))
    error = _ERROR.search(report, frames[-1].end() if frames else 0)
    own = [frame for frame in frames if frame[1].removeprefix("./") in own_files]
    place = (own[-1][1].removeprefix("./"), int(own[-1][2])) if own else ("", 0)
    return text[: start.start()], Crash(error[0][:500] if error else "an error", *place)


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"
