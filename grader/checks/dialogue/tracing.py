"""Finds the student's own line behind a fault, by playing its run again with marks in the output.

The second run decides nothing. If it does not print the same line, no place is given.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import msgspec

from grader.checks.dialogue.play import RunPlayer
from grader.checks.dialogue.sentences import line_due
from grader.judge.observations import Observation
from grader.judge.player import Played
from grader.process.inside.line_marks import CLOSE, GLIMPSE, OPEN, SAME, VARIABLES
from grader.python_source import is_python, parse
from grader.readable import readable
from grader.spec.model import Spec

_MARK, _GLIMPSE, _VARIABLES = (
    re.compile(f"{re.escape(start)}([^\x1b]*){re.escape(CLOSE)}")
    for start in (OPEN, GLIMPSE, VARIABLES)
)


class Place(NamedTuple):
    file: str
    line: int


class OpenCall(NamedTuple):
    file: str
    line: int
    arguments: tuple[str, ...]


Stack = tuple[OpenCall, ...]


class Piece(NamedTuple):
    """Some output, all on one line. The stack is empty if it is not known who printed it."""

    text: str
    stack: Stack


class MarkedRun:
    """Takes the marks out of a run's output, and keeps what they said."""

    def __init__(self, own_files: Mapping[str, bytes]) -> None:
        self._own_files = own_files
        self._last: Stack = ()
        # For each turn, its lines.
        self.turns: list[list[list[Piece]]] = []
        # For each turn, the program's variables at its end, where it was asked to mark them.
        self.variables: list[dict[str, str]] = []
        # Of the latest turn.
        self.glimpses: list[Stack] = []

    def unmark(self, output: str) -> str:
        self.glimpses = [self._stack(calls) for calls in _GLIMPSE.findall(output)]
        output = _GLIMPSE.sub("", output)
        self.variables.append({})
        for marked in _VARIABLES.findall(output)[-1:]:
            with suppress(msgspec.DecodeError, UnicodeError):
                self.variables[-1] = msgspec.json.decode(marked, type=dict[str, str])
        output = _VARIABLES.sub("", output)
        parts = ["", *_MARK.split(output)]
        lines: list[list[Piece]] = [[]]
        for calls, text in zip(parts[::2], parts[1::2], strict=True):
            if calls not in ("", SAME):
                self._last = self._stack(calls)
            for number, piece in enumerate(text.split("\n")):
                lines += [[]] * bool(number)
                # A prompt may be empty, and so may a line.
                if calls or piece:
                    lines[-1].append(Piece(piece, self._last if calls else ()))
        self.turns.append(lines)
        return "".join(parts[1::2])

    def printers(self, turn: int) -> list[tuple[str, Place | None]]:
        """Each line of a turn, and what printed the start of it."""
        return [(_text(pieces), _printer(pieces, 0)) for pieces in self.turns[turn]]

    def _stack(self, calls: str) -> Stack:
        """The program could print marks of its own, so they are not trusted."""
        try:
            stack = msgspec.json.decode(calls, type=Stack)
        except (msgspec.DecodeError, UnicodeError):
            return ()
        own = (call for call in stack if call.file in self._own_files and call.line > 0)
        return tuple(call._replace(arguments=self._handed(call)) for call in own)

    def _handed(self, call: OpenCall) -> tuple[str, ...]:
        """A default value is the function's own, and not its caller's."""
        defaults = _defaults(self._own_files[call.file])
        return tuple(text for text in call.arguments if text not in defaults)


class Tracer:
    def __init__(self, player: RunPlayer, own_files: Mapping[str, bytes]) -> None:
        self._player = player
        self._own_files = own_files
        self._played: dict[Played, MarkedRun] = {}

    def printer(self, game: Played, seen: Observation) -> Place | None:
        """What printed the observation's line."""
        printed = game.exchanges[seen.turn].printed
        lines, index = printed.split("\n"), printed.count("\n", 0, seen.offset)
        again = self._play(game, seen.turn).turns[seen.turn :]
        same = [pieces for pieces in (again[0] if again else ()) if _text(pieces) == lines[index]]
        if len(same) != lines.count(lines[index]):
            return None
        # Of a line that was printed in pieces, the piece in which it first goes wrong.
        column = seen.offset - printed.rfind("\n", 0, seen.offset) - 1
        column += len(list(takewhile(bool, map(eq, line_due(seen) or "", lines[index][column:]))))
        return _printer(same[lines[:index].count(lines[index])], column)

    def loop(self, game: Played) -> Place | None:
        """The loop that a program was in while it used up its time or its output."""
        last = len(game.exchanges) - 1
        run = self._play(game, last)
        if len(run.turns) <= last:
            return None
        stacks = run.glimpses
        if game.limit == "output":
            stacks = [piece.stack for line in run.turns[last] for piece in line if piece.stack]
        # The first of them may be from before the loop.
        recent = {stack for stack in stacks[len(stacks) // 2 :] if stack}
        trees = {file: parse(self._own_files[file]) for file in {c.file for s in recent for c in s}}
        around = [list(_loops_around(stack, trees)) for stack in recent]
        shared = [loop for loops in around[:1] for loop in loops if all(loop in a for a in around)]
        whiles = [place for place, is_while in shared if is_while]
        return whiles[0] if whiles else shared[-1][0] if shared else None

    def _play(self, game: Played, turn: int) -> MarkedRun:
        if game not in self._played or len(self._played[game].turns) <= turn:
            run = self._played[game] = MarkedRun(self._own_files)
            replies = iter([exchange.typed for exchange in game.exchanges[:turn]])
            self._player.converse(game.run, lambda *_: next(replies, None), unmark=run.unmark)
        return self._played[game]


def tracer_for(spec: Spec, player: RunPlayer, own_files: Mapping[str, bytes]) -> Tracer | None:
    return Tracer(player, own_files) if is_python(spec.run) else None


@lru_cache(maxsize=16)
def _defaults(source: bytes) -> set[object]:
    nodes = ast.walk(tree) if (tree := parse(source)) else iter(())
    values = (value for node in nodes if isinstance(node, ast.arguments) for value in node.defaults)
    return {value.value for value in values if isinstance(value, ast.Constant)}


def _text(pieces: list[Piece]) -> str:
    return readable("".join(piece.text for piece in pieces))


def _printer(pieces: list[Piece], column: int) -> Place | None:
    pieces = [piece for piece in pieces if piece.text] or pieces[-1:]
    if not pieces:
        return None
    # The shortest start of the line that reaches past the column.
    ends = (end for end in range(1, len(pieces)) if len(_text(pieces[:end])) > column)
    stack, whole = pieces[next(ends, len(pieces)) - 1].stack, _text(pieces).strip()
    # A function that was handed the whole line, such as `slow_print`, only passes it on.
    makers = (call for call in stack if not (whole and any(whole in t for t in call.arguments)))
    call = next(makers, stack[-1] if stack else None)
    return call and Place(call.file, call.line)


def _loops_around(
    stack: Stack, trees: Mapping[str, ast.Module | None]
) -> Iterator[tuple[Place, bool]]:
    """From the innermost out, each with whether it is a `while`."""
    for call in stack:
        nodes = ast.walk(tree) if (tree := trees[call.file]) else iter(())
        loops = [node for node in nodes if isinstance(node, ast.While | ast.For)]
        for loop in reversed(loops):
            if loop.lineno <= call.line <= (loop.end_lineno or 0):
                yield Place(call.file, loop.lineno), isinstance(loop, ast.While)
