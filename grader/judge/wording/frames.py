"""Takes a line's values out of it. What is left, with the places where they stood, is its frame.

No measure of similarity tells a slip of wording from a wrong value: `is in` is close to `is not
in`, and `Right!` is far from `Correct!`. A line can be right only if it has a frame. Where its
values stand in more than one place it has several, and the other runs tell which is meant.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, product
from typing import NamedTuple

from grader.judge.bounds import LONGEST_LINE, WAYS
from grader.judge.due import Form, Value, Words
from grader.judge.wording.values import GROUPED_NUMBER, Span, numbers_in, places
from grader.readable import INVISIBLE

WORD = re.compile(r"[^\W\d]+")
_UNSEEN = re.compile(rf"[\s{INVISIBLE}]+")


class Frame(NamedTuple):
    """A line's `shape`, cut where text or a list stands. A number that is a value stays a `0`."""

    words: Words
    # For each value, how far into the words it stands, or None if it is not shown.
    places: tuple[int | None, ...]

    @property
    def is_in_order(self) -> bool:
        shown = [place for place in self.places if place is not None]
        return shown == sorted(shown)


class Fit(NamedTuple):
    """One way to find a form's values in a text."""

    frame: Frame
    # Only case, spacing, punctuation or the spelling of a value differs from the form.
    is_cosmetic: bool
    # Where the last value ends.
    end: int


@lru_cache(maxsize=16384)
def shape(text: str) -> str:
    """Equal for texts that differ only in case, spacing and the numbers in them."""
    return squeezed(GROUPED_NUMBER.sub("0", text))


def squeezed(text: str) -> str:
    return _UNSEEN.sub("", text.casefold())


@lru_cache(maxsize=16384)
def essence(text: str) -> str:
    """Equal for texts that differ in case, spacing and a sentence's punctuation alone."""
    return re.sub(r"""[.,:;!?'"\u2019()]""", "", squeezed(text)) or squeezed(text)


@lru_cache(maxsize=16384)
def has_words(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", text))


def fits(words: Words, text: str) -> bool:
    """Whether the text has these shaped words, with anything at all between them."""
    if not words[1:]:
        return shape(text) == words[0]
    return _has_in_order(words, shape(text)) and (has_words("".join(words)) or not has_words(text))


def _has_in_order(words: Words, text: str) -> bool:
    at = len(words[0])
    for piece in words[1:-1]:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return text.startswith(words[0]) and text[at:].endswith(words[-1])


@lru_cache(maxsize=1024)
def shaped(words: Words) -> Words:
    return tuple(map(shape, words))


@lru_cache(maxsize=16384)
def placings(form: Form, text: str, *, strict: bool = False) -> tuple[Fit, ...]:
    """Every way to find the values in the text, the likeliest first."""
    indent = len(text) - len(text.lstrip(" "))
    if len(text) > LONGEST_LINE + 2 * len(form.text) or form.indent not in (None, indent):
        return ()
    own = _own_spans(form)
    if (shape(text), numbers_in(text), letters(text)) == (
        (shape(form.text), numbers_in(form.text), letters(form.text))
    ):
        return (Fit(_frame(form.values, own, form.text), True, len(text)),)
    options = [_options(value, text) for value in form.values]
    found = list(islice(_in_order(options, 0), WAYS))
    # With no label, a number and a text are still told apart in any order.
    if has_words("".join(form.words)) or len({x.type for x in form.values}) == len(form.values):
        found += [spans for spans in islice(product(*options), WAYS) if _is_reordered(spans)]
    if fits(shaped(form.words), text):
        found = [spans for spans in found if _is_in_own_places(form, own, spans, text)]
    ways = []
    for spans in found:
        has_its_words = essence("".join(_pieces(spans, text))) == essence("".join(form.words))
        is_cosmetic = has_its_words or essence(text) == essence(form.text)
        # Only other labels can justify another order.
        if not (_is_reordered(spans) if is_cosmetic else strict):
            end = max((span[1] for span in spans if span), default=0)
            ways.append(Fit(_frame(form.values, spans, text), is_cosmetic, end))
    return tuple(ways)


def share_kept(due: str, text: str) -> float:
    """Of the letters of a line's words, those in words that the text has too."""
    words, kept = (WORD.findall(each.casefold()) for each in (due, text))
    return sum(len(word) for word in words if word in kept) / (len("".join(words)) or 1)


def letters(*texts: str) -> str:
    return "".join(filter(str.isalpha, "".join(texts)))


def _options(value: Value, text: str) -> list[Span | None]:
    if any(mark in text for mark in value.marks):
        return []
    spans: list[Span | None] = [*places(value, text)[:WAYS]]
    return spans + [None] * (value.is_optional or not value.atoms)


def _own_spans(form: Form) -> tuple[Span | None, ...]:
    spans, at = [], 0
    for words, value in zip(form.words, form.values, strict=False):
        start, at = at + len(words), at + len(words) + len(value.shown)
        inside = places(value, value.shown)
        first, last = inside[0] if inside else (0, len(value.shown))
        spans.append((start + first, start + last) if value.atoms else None)
    return tuple(spans)


def _in_order(options: list[list[Span | None]], start: int) -> Iterator[tuple[Span | None, ...]]:
    if not options:
        yield ()
        return
    # The first place of a value leaves most room for the others, so if it fails, all do.
    is_hopeless = False
    for span in options[0]:
        if span is None or (span[0] >= start and not is_hopeless):
            is_hopeless = True
            for rest in _in_order(options[1:], span[1] if span else start):
                is_hopeless = False
                yield span, *rest


def _is_reordered(spans: Sequence[Span | None]) -> bool:
    shown = [span for span in spans if span]
    return shown != sorted(shown) and all(a[1] <= b[0] for a, b in pairwise(sorted(shown)))


def _pieces(spans: Sequence[Span | None], text: str) -> list[str]:
    edges = [0, *(edge for span in sorted(filter(None, spans)) for edge in span), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _is_in_own_places(
    form: Form, own: Sequence[Span | None], spans: Sequence[Span | None], text: str
) -> bool:
    """In the handout's words each value has its place, and no item stands for an empty list."""
    if _is_reordered(spans) or any(
        span and not mine for span, mine in zip(spans, own, strict=True)
    ):
        return False
    if any(_has_a_further_item(form, n, span, text) for n, span in enumerate(spans) if span):
        return False
    words, pieces = [[form.words[0]]], _pieces(spans, text)
    for span, following in zip(spans, form.words[1:], strict=True):
        words += [[]] * bool(span)
        words[-1] = [*words[-1], following]
    is_empty = any(not (value.atoms or value.is_optional) for value in form.values)
    items = [
        len(re.findall(r"""0|(['"]).*?\1""", shape("".join(side)))) for side in (pieces, form.words)
    ]
    return not (is_empty and items[0] > items[1]) and all(
        _has_in_order(shaped(("", *due, "")), shape(piece))
        for due, piece in zip(words, pieces, strict=True)
    )


def _has_a_further_item(form: Form, place: int, span: Span, text: str) -> bool:
    """A word that is joined to a list of words as they are to each other is one more of them."""
    if not (joint := re.escape(form.values[place].joint)):
        return False
    before, after = form.words[place : place + 2]
    head, tail = text[: span[0]], text[span[1] :]
    leads = re.search(rf"\w{joint}$", head) and not squeezed(head).endswith(squeezed(before) or " ")
    trails = re.match(rf"{joint}\w", tail) and not squeezed(tail).startswith(squeezed(after) or " ")
    return bool(leads or trails)


def _frame(values: Sequence[Value], spans: Sequence[Span | None], text: str) -> Frame:
    first, *pieces = map(shape, _pieces(spans, text))
    words, at = [first], dict[int, int]()
    shown = sorted((span, index) for index, span in enumerate(spans) if span)
    for (_, index), piece in zip(shown, pieces, strict=True):
        at[index] = len(" ".join(words))
        if values[index].type == "number":
            words[-1] += "0" + piece
        else:
            words.append(piece)
    return Frame(tuple(words), tuple(map(at.get, range(len(values)))))
