"""Compares the files that a program has written with what its `writes` steps call for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from textwrap import shorten
from typing import Protocol

from msgspec.structs import replace

from grader.judge.bounds import LONGEST_DRAWN_FILE, LONGEST_LINE
from grader.judge.observations import Kind, Observation
from grader.text import counted


class Folder(Protocol):
    def read_file(self, name: str, most: int) -> bytes | None: ...


class WrittenFiles:
    """What each file held at the end of each turn, as far as the judge has asked."""

    def __init__(self) -> None:
        self.folder: Folder | None = None
        self._drawn: set[str] = set()
        self.texts: dict[tuple[int, str], str | None] = {}

    @contextmanager
    def reading(self, folder: Folder) -> Iterator[None]:
        """While the program runs. Afterwards, only what was seen then is known."""
        self.folder = folder
        try:
            yield
        finally:
            self.folder = None

    def checked(self, turn: tuple[Observation, ...], number: int) -> tuple[Observation, ...]:
        """Each file is judged at the end of the turn, by the last step that names it."""
        last = {seen.file: seen for seen in turn}
        return tuple(
            self._compare(seen, number) if seen.file else seen
            for seen in turn
            if not seen.file or (last[seen.file] is seen and self._is_known(seen, number))
        )

    def text_of(self, names: Sequence[str], turn: int) -> str:
        """Of the files from which draws are read."""
        self._drawn.update(names)
        for name in names:
            self._read(name, turn, LONGEST_DRAWN_FILE)
        return "\n".join(self.texts.get((turn, name)) or "" for name in names)

    def _is_known(self, due: Observation, turn: int) -> bool:
        # Enough to show the first line that differs, whatever the line endings.
        self._read(due.file, turn, 2 * len((due.content or "").encode()) + 5 * LONGEST_LINE)
        return (turn, due.file) in self.texts

    def _read(self, name: str, turn: int, most: int) -> None:
        if self.folder and (turn, name) not in self.texts:
            data = self.folder.read_file(name, most)
            self.texts[turn, name] = (
                None if data is None else data.decode(errors="replace").replace("\r\n", "\n")
            )

    def _compare(self, due: Observation, turn: int) -> Observation:
        text = self.texts[turn, due.file]
        if text == due.content:
            return replace(due, kind=Kind.EXACT)
        message, content, actual = _difference(due.file, due.content or "", text)
        if text and due.file in self._drawn and _lines(text) != _lines(due.content or ""):
            # A line that differs may be right, and only not found by the search.
            message = f"The grader found no draws that give {due.file}, which has {_gist(text)}. "
            message += f"A right one for this run might have {_gist(due.content or '')}."
            content = actual = None
        return replace(due, kind=Kind.WRONG_VALUE, message=message, content=content, actual=actual)


def _difference(name: str, due: str, text: str | None) -> tuple[str, str | None, str | None]:
    """A sentence, and the first lines that differ."""
    if text is None:
        return f"The file {name} should have been written by now, and is not there.", None, None
    if not text:
        advice = "What is written may not reach a file until it is closed."
        return f"The file {name} is empty, and should not be. {advice}", None, None
    pairs = enumerate(zip_longest(_lines(due), _lines(text)), 1)
    for number, (expected, actual) in pairs:
        if expected is None:
            blank = "" if actual else " blank"
            return f"The file {name} has an extra{blank} line: line {number}.", None, actual
        if actual is None:
            return f"The file {name} ends too soon: line {number} is missing.", expected, None
        if expected != actual:
            return f"Line {number} of the file {name} is not what it should be.", expected, actual
    should = "should" if due.endswith("\n") else "should not"
    return f"The last line of the file {name} {should} end with a newline.", None, None


def _gist(text: str) -> str:
    lines = _lines(text)
    first = ", ".join(f"`{shorten(line, 40, placeholder='...')}`" for line in lines[:5])
    return counted(len(lines), "line") + f" ({first}{', ...' * bool(lines[5:])})" * bool(lines)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
