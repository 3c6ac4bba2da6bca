"""Tells the words of a printed line from its values, by how the solution put the text together."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from string import Formatter
from typing import Any, NamedTuple

from grader.readable import readable

_PERCENT = re.compile(r"%(?:\((\w+)\))?[-+ #0]*\d*(?:\.\d+)?[a-zA-Z%]")
_CONVERSIONS: dict[str, Callable[[Any], Any]] = {"r": repr, "s": str, "a": ascii}


class _Unset(str):
    pass


# Stands for `None`, and is told from the text "None" only by its identity.
UNSET = _Unset(None)


class Gap(NamedTuple):
    """An expression in the source whose value goes into some text."""

    label: str = "value"
    names: frozenset[str] = frozenset()
    # It is the same in every game, so it is a part of the words.
    is_fixed: bool = False
    conversion: str = ""
    # The format is the next operand.
    has_format: bool = False
    # It is joined on as text, so any words that it was made with are the line's.
    is_text: bool = False
    # It is a variable, and no more.
    is_name: bool = False
    # It has some arithmetic of its own.
    is_worked_out: bool = False
    # It makes a draw, or is worked out from one.
    is_drawn: bool = False
    is_rounded: bool = False
    # It goes by the variable of a `for` over a range alone.
    is_counter: bool = False
    # It goes by nothing but counts and tables that are written out.
    is_recited: bool = False
    # It only says which of a few questions this is, as in `Enter side {name}`.
    is_caption: bool = False


class Filled(NamedTuple):
    hole: Gap
    raw: Any
    shown: str
    # How it was made text, for a float.
    show: Callable[[Any], str] = str


Piece = str | Filled
Template = Sequence[str | Gap]


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join([piece if isinstance(piece, str) else piece.shown for piece in pieces])


def filled(template: Template, operands: Iterable[Any]) -> Iterator[Piece]:
    left = iter(operands)
    for part in template:
        if isinstance(part, str):
            yield part
            continue
        raw = next(left)
        spec = next(left) if part.has_format else ""
        if part.is_text and not isinstance(raw, str):
            str.__add__("", raw)  # Raises what the solution's own `+` would.
        value = _CONVERSIONS[part.conversion](raw) if part.conversion else raw
        yield piece_for(part, value, ("{:" + spec + "}").format)


def piece_for(hole: Gap, raw: Any, show: Callable[[Any], str] = str) -> Piece:
    shown = show(raw)
    if isinstance(raw, list | tuple | set) and all(isinstance(x, str | int | float) for x in raw):
        raw = raw if isinstance(raw, tuple) else raw.copy()  # It may change later.
    elif not isinstance(raw, str | int | float):
        raw = UNSET if raw is None else shown
    return shown if hole.is_fixed else Filled(hole, raw, shown, show)


def by_percent(text: str, operand: Any, holes: Sequence[Gap]) -> Iterator[Piece]:
    values = list(operand) if isinstance(operand, tuple) else [operand]
    left, at = enumerate(values), 0
    for found in _PERCENT.finditer(text):
        yield text[at : found.start()]
        at, spec = found.end(), found[0].replace(f"({found[1]})", "")
        if spec == "%%":
            yield "%"
        else:
            number, raw = (0, operand[found[1]]) if found[1] else next(left)
            hole = holes[number] if len(holes) == len(values) else holes[0]
            yield piece_for(hole, raw, lambda value, spec=spec: spec % (value,))  # type: ignore[misc]
    yield text[at:]


def by_format(
    text: str, args: Sequence[Any], named: Mapping[str, Any], holes: Mapping[str, Gap]
) -> Iterator[Piece]:
    formatter, numbers = Formatter(), map(str, range(len(text)))
    for literal, field, spec, conversion in formatter.parse(text):
        yield literal
        if field is not None:
            field = field if field[:1].isalnum() else next(numbers) + field
            raw, key = formatter.get_field(field, args, named)
            spec = re.sub(r"\{\}", lambda _: f"{{{next(numbers)}}}", spec or "")
            show = ("{:" + spec.format(*args, **named) + "}").format
            value = formatter.convert_field(raw, conversion)
            yield piece_for(holes.get(str(key), holes["*"]), value, show)


def split_lines(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """The last has no newline yet."""
    lines: list[list[Piece]] = [[]]
    for piece in pieces:
        if "\n" not in (whole := piece if isinstance(piece, str) else piece.shown):
            lines[-1].append(piece)
            continue
        first, *others = whole.split("\n")
        if isinstance(piece, str):
            lines[-1].append(first)
            lines += [[text] for text in others]
            continue
        parts = [[piece._replace(raw=text, shown=text)] * bool(text) for text in (first, *others)]
        lines[-1] += parts[0]
        lines += [list(part) for part in parts[1:]]
    return lines


def words_and_values(pieces: Iterable[Piece]) -> tuple[tuple[str, ...], tuple[Filled, ...]]:
    """The text before, between and after the values; and those. Values that touch become one."""
    words, values = [""], list[Filled]()
    for piece in pieces:
        if isinstance(piece, str):
            words[-1] += readable(piece)
        elif values and not words[-1] and _run_together(values[-1], piece):
            values[-1] = as_one([values[-1], piece])
        else:
            shown = readable(piece.shown)
            values.append(piece if shown == piece.shown else piece._replace(shown=shown))
            words.append("")
    return tuple(words), tuple(values)


def _run_together(first: Filled, second: Filled) -> bool:
    is_text = isinstance(first.raw, str | tuple) and isinstance(second.raw, str | tuple)
    return is_text or (first.shown[-1:].isdecimal() and second.shown[:1].isdecimal())


def as_one(pieces: Sequence[Piece]) -> Filled:
    holes = [piece.hole for piece in pieces if isinstance(piece, Filled)] or [Gap()]
    names = frozenset(name for hole in holes for name in hole.names)
    text = readable(text_of(pieces))
    hole = Gap(holes[0].label, names, is_drawn=any(x.is_drawn for x in holes))
    return Filled(hole, _items(pieces) or text, text)


def _items(pieces: Sequence[Piece]) -> tuple[str, ...]:
    """Of values with only spaces and signs between them: those are a list's layout, and not its
    items. In a row that is indented, or has a blank or a picture for a value, the layout counts.
    """
    indent, gaps, items = "", list[str](), list[str]()
    for piece in pieces:
        if isinstance(piece, Filled):
            items.append(piece.shown)
            gaps.append("")
        elif gaps:
            gaps[-1] += piece
        else:
            indent += piece
    between = "".join([indent, *gaps])
    is_list = (between or " " in "".join(items)) and not any(map(str.isalnum, between))
    is_list = is_list and len(indent) <= max(map(len, [" ", *gaps]))
    return tuple(items if is_list and all(any(map(str.isalnum, x)) for x in items) else ())
