"""Finds what the values of a `read:` could be, however the line is worded."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from grader.judge.models.phrase import Phrase
from grader.judge.wording.values import NUMBER, canonical

WORD = re.compile(r"[^\W\d_]+(?:['\u2019][^\W\d_]+)*")
_MAX_READINGS = 200
_MAX_WORDS = 24


class _Found(NamedTuple):
    value: Any
    start: int
    end: int


@lru_cache(maxsize=1024)
def readings(phrase: Phrase, text: str) -> list[dict[str, Any]]:
    """Every way to take the values from the text, left to right, the likeliest first."""
    options = [
        list(islice(_candidates(phrase, name, text), _MAX_READINGS)) for name in phrase.source.read
    ]
    return [
        dict(zip(phrase.source.read, values, strict=True))
        for values in islice(_in_order(options, 0), _MAX_READINGS)
    ]


def _in_order(options: list[list[_Found]], start: int) -> Iterator[tuple[Any, ...]]:
    if not options:
        yield ()
        return
    # The first place of a value leaves most room for the others.
    ends: dict[Any, int] = {}
    for found in options[0]:
        if found.start >= start:
            ends[found.value] = min(found.end, ends.get(found.value, found.end))
    for value, end in ends.items():
        for rest in _in_order(options[1:], end):
            yield value, *rest


def _candidates(phrase: Phrase, name: str, text: str) -> Iterator[_Found]:
    kind = phrase.source.read[name]
    if kind in ("int", "number"):
        for number in NUMBER.finditer(text.replace("\u2212", "-")):
            if kind == "number" and not number[0].lstrip("-").isdecimal():
                yield _Found(float(number[0]), *number.span())
            elif "." not in (whole := canonical(number[0])):
                yield _Found(int(whole), *number.span())
    elif kind == "word":
        for word in WORD.finditer(text):
            for form in (word[0], word[0].lower(), word[0].title()):
                yield _Found(form, *word.span())
    elif kind == "letters":
        words = list(islice(WORD.finditer(text), _MAX_WORDS))
        for count in range(len(words), 0, -1):
            for first in range(len(words) - count + 1):
                run = words[first : first + count]
                letters = "".join(word[0] for word in run)
                for form in (letters, letters.lower()):
                    yield _Found(form, run[0].start(), run[-1].end())
    else:
        yield from _text_candidates(phrase, name, text)


def _text_candidates(phrase: Phrase, name: str, text: str) -> Iterator[_Found]:
    """What stands between the spec's own words, or else after a label, or else the whole line."""
    sources = [hole.expr.source for hole in phrase.template.holes]
    if name in sources:
        before, after = phrase.template.literals[sources.index(name) :][:2]
        start = text.lower().find(before.strip().lower())
        if start >= 0:
            start += len(before.strip())
            end = text.lower().find(after.strip().lower(), start) if after.strip() else -1
            yield _stripped(text, start, len(text) if end < 0 else end)
    if label := re.match(r"[^:]*:", text):
        yield _stripped(text, label.end(), len(text))
    yield _stripped(text, 0, len(text))


def _stripped(text: str, start: int, end: int) -> _Found:
    return _Found(text[start:end].strip(), start, end)
