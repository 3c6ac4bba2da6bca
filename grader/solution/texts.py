"""Keeps track of how a running solution puts each text together, until that text is printed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.solution.instrument import Site
from grader.solution.pieces import (
    Filled,
    Gap,
    Piece,
    as_one,
    by_format,
    by_percent,
    filled,
    piece_for,
    text_of,
)
from grader.solution.undecided import lazily
from grader.spec.language.functions import Joined


class _Unwritten(NamedTuple):
    """An argument of `print`, which is made text only if the line is new."""

    site: int
    operands: tuple[Any, ...]


class Texts:
    """Its public methods are those that instrumented code calls."""

    def __init__(self, sites: Mapping[int, Site]) -> None:
        self._sites = sites
        # By the identity of each text that has been put together, the text and how.
        self._made: dict[int, tuple[str, Callable[[], Iterable[Piece]]]] = {}

    def unwritten(self, site: int, *operands: Any) -> _Unwritten:
        return _Unwritten(site, operands)

    def text(self, site: int, *operands: Any) -> Any:
        def build(*values: Any) -> str:
            pieces = list(self._filled(site, values))
            return self._made_of(text_of(pieces), lambda: pieces)

        return lazily(build, *operands)

    def percent(self, site: int, text: str, operand: Any) -> str:
        holes = self._sites[site].holes
        return self._made_of(text % operand, lambda: by_percent(text, operand, holes))

    def format(self, site: int, owner: Any, /, *args: Any, **named: Any) -> Any:
        text, holes = owner.format(*args, **named), self._sites[site].holes
        if not isinstance(owner, str):
            return text
        return self._made_of(text, lambda: by_format(owner, args, named, holes))

    def join(self, site: int, owner: Any, *args: Any) -> Any:
        if not isinstance(owner, str):
            return owner.join(*args)
        items: list[str] = list(*args)
        text = Joined(owner, items)
        if "\n" not in owner:
            return text
        # Lines that are joined to be printed at once keep their own words.
        return self._made_of(
            text, lambda: [piece for item in items for piece in (owner, *self._pieces(item))][1:]
        )

    def _made_of(self, text: str, pieces: Callable[[], Iterable[Piece]]) -> str:
        self._made[id(text)] = text, pieces
        return text

    def _filled(self, site: int, operands: Iterable[Any]) -> Iterator[Piece]:
        """Text that is built up in a variable counts as one value, however it came to be."""
        template, is_printed = self._sites[site].template, site < 0
        for piece in filled(template, operands):
            is_whole = isinstance(piece, Filled) and (len(template) == 1 or piece.hole.is_text)
            if is_printed and is_whole and isinstance(piece, Filled) and not piece.hole.has_format:
                yield from self._pieces(piece.raw, piece)
            else:
                yield piece

    def _pieces(self, value: Any, whole: Piece | None = None) -> Iterable[Piece]:
        if isinstance(value, _Unwritten):
            words: Any = self._sites[value.site].template
            return self._filled(*value) if value.operands else words
        if id(value) in self._made:
            return self._made[id(value)][1]()
        return [whole or piece_for(Gap(), value)]

    def _pieces_printed(self, args: Sequence[Any], sep: Any, end: Any) -> list[Piece]:
        pieces: list[Piece] = []
        # What a starred argument spreads out is one value, however many items it has.
        spread = [number for number, arg in enumerate(args) if not isinstance(arg, _Unwritten)]
        start = 0
        for number, arg in enumerate(args):
            pieces += [" " if sep is None else sep] * bool(number)
            start = len(pieces) if number in spread[:1] else start
            pieces += self._pieces(arg)
            if number in spread[-1:] and len(args) != 1:
                pieces[start:] = [as_one(pieces[start:])]
        pieces.append("\n" if end is None else end)
        return pieces
