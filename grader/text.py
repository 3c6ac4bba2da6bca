"""Bytes as text, and the small pieces of English that messages share."""

import difflib
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

# What editors and spreadsheets save. Left to choose among all encodings, charset-normalizer misread
# 6 of 40 two-line rosters with an accented name. With these lists it misread none.
_NARROW = ["utf_8", "cp1252", "latin_1"]
_WIDE = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_NAMES_SHOWN = 8
_CHOICE = re.compile(
    r"""\b\w+(?=\ ?/\ ?\w) | (?<=\w/)\w+ | (?<=\ /\ )\w+  # y/n
    | (?<=\B[(\[])\w(?=[)\]]\w)  # (h)it
    | (?<=['"])\w+(?=['"])  # 'done'
    """,
    re.VERBOSE,
)


class Decoded(NamedTuple):
    """`(bom + text).encode(encoding)` gives the bytes back."""

    text: str
    encoding: str
    bom: str


def decode(data: bytes) -> Decoded:
    from charset_normalizer import from_bytes  # Slow to import, and `check` seldom needs it.

    matches = from_bytes(data, cp_isolation=_WIDE if b"\0" in data else _NARROW, threshold=1.0)
    # Bytes are never valid UTF-8 by chance, however unlikely the library finds their text.
    best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    # A stray NUL in narrow text fits none of the wide encodings. Latin-1 keeps every byte.
    encoding = best.encoding if best else "latin_1"
    text = data.decode(encoding)
    return Decoded(text.removeprefix("\ufeff"), encoding, "\ufeff" * text.startswith("\ufeff"))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The tail of an error message: the name probably meant, or else all of them."""
    names = sorted(known)
    if close := difflib.get_close_matches(word, names, n=1):
        return f'; did you mean "{close[0]}"?'
    return f"; expected one of: {', '.join(names)}" if names else ""


def listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _NAMES_SHOWN
    return ", ".join(ordered[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def sentences(*parts: str) -> str:
    """One after the other. Python's own messages, and some specs', come with no full stop."""
    *earlier, last = [part for part in parts if part]
    return " ".join([*(part + "." * (part[-1] not in ".!?") for part in earlier), last])


def interleaved(words: Iterable[str], values: Iterable[str]) -> str:
    """A line, from the text before, between and after its values."""
    return "".join(map(str.__add__, words, [*values, ""]))


def values_in(literals: Sequence[str], text: str) -> tuple[str, ...] | None:
    """What stands between the literals. Padding goes with a value, where that can be."""
    first, *between = literals
    if not between:
        return () if text == first else None
    last = between.pop()
    if len(text) < len(first + last) or not (text.startswith(first) and text.endswith(last)):
        return None
    for may_be_blank in (False, True):
        rest, values = text[len(first) : len(text) - len(last)], []
        for literal in between:
            end = rest.find(literal, 0 if may_be_blank else len(rest) - len(rest.lstrip()) + 1)
            if end < 0:
                break
            values.append(rest[:end])
            rest = rest[end + len(literal) :]
        else:
            return (*values, rest)
    return None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def choices_in(prompt: str) -> list[str]:
    """As in "(y/n)", "(h)it or (s)tand", or "type 'done' to stop".

    Those after a question are its answers, whatever the question itself lists.
    """
    return _CHOICE.findall(prompt.rpartition("?")[2]) or _CHOICE.findall(prompt)


def shared_start(*texts: str) -> str:
    columns = takewhile(lambda chars: len(set(chars)) == 1, zip(*texts, strict=False))
    return "".join(chars[0] for chars in columns)
