"""Makes replies, arguments and files that are like the instructor's samples, and not the same.

A number stays at or below the largest sample, because nothing says that a larger one is allowed:
it may be a month, or a mark out of 100. The solution's own bounds widen that later.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from string import ascii_letters, ascii_lowercase

from grader.solution.budgets import LINES_OF_A_FILE
from grader.solution.surroundings import Inputs

NUMBER = re.compile(r"(?<![\w.])-?(?:\d+(?:\.\d+)?|\.\d+)(?![\w.])")
_MINUTES = re.compile(r"(?<=\d:)[0-5]\d(?![\d.])")
# A number with a zero before it, or three in the form of a date.
_PADDED = re.compile(r"(?<![\d.])0\d|\d([-/])\d\d\1\d")
_WORD = re.compile(r"\b[A-Za-z][a-z]{2,}\b")
_CAPITALISED = re.compile(r"[A-Z][a-z]{2}")
_WORDS = (
    "amber birch cedar delta ember fern grove hazel iris juniper kelp lotus maple nutmeg "
    "olive onyx pebble quartz river sage tulip umber violet willow yarrow"
).split()


def places_in(number: str) -> int:
    return len(number.partition(".")[2])


def as_whole(reply: str) -> str:
    """A number without its decimals, unless they are all that it has."""
    whole = reply.partition(".")[0]
    return whole if NUMBER.fullmatch(reply) and whole.strip("-0") else reply


def number_like(samples: Sequence[str], random: Random) -> str:
    values = [float(sample) for sample in samples]
    low, high = min(values), max(values)
    model = random.choice(samples)
    if random.random() < 0.5:
        # Else one large sample would crowd out the small ones.
        low = high = float(model)
    (digits, *others), distinct = {len(sample) for sample in samples}, set(samples)
    if digits > 2 and len(distinct) > 1 and not others and all(map(str.isdecimal, samples)):
        # Codes and years have their length.
        low = min(low, max(low / 2, 10 ** (digits - 1)))
    elif low > 0:
        low /= 2
    elif high < 0:
        high /= 2
    scale = 10 ** places_in(model)
    least, most = math.ceil(low * scale), math.floor(high * scale)
    drawn = random.randint(min(least, most), most)
    # Quarters add up exactly, which lets a later reply meet a bound exactly.
    if scale > 10 and random.random() < 0.5:
        drawn = drawn // (scale // 4) * (scale // 4) or drawn
    width = len(model) if model.startswith("0") and scale == 1 else 0
    return f"{drawn / scale:0{width}.{places_in(model)}f}"


def text_like(samples: Sequence[str], random: Random, alphabet: Iterable[str] | None) -> str:
    """With an `alphabet` the characters matter. Without, it is a name or some other free text."""
    sample = random.choice(samples)
    if NUMBER.search(sample) and not sample.isdecimal():
        return with_other_numbers(sample, samples, random)
    if not alphabet and _WORD.search(sample):
        return _WORD.sub(lambda word: _cased_as(word[0], random.choice(_WORDS)), sample)
    known = "".join([*samples, *(alphabet or ())])
    # Any letter may start a name or a sentence.
    letters = sorted({*known, *known.upper() * bool(_CAPITALISED.match(sample))})
    return "".join(
        random.choice([other for other in letters if _kind(other) == _kind(char)])
        for char in sample
    )


def mistyped(samples: Sequence[str], random: Random) -> str:
    """A sample cut short, or with a character left out, added or changed; now and then two."""
    text, alphabet = random.choice(samples), "".join(samples)
    for _ in range(random.choice((1, 1, 2))):
        at, new = random.randrange(len(text) or 1), random.choice(alphabet)
        head, old, tail = text[:at], text[at : at + 1], text[at + 1 :]
        ways = head + old, head + tail, head + new + old + tail, head + new + tail, text + new
        text = random.choice(ways)
    return text or samples[0]


def respelt(text: str, start: int, random: Random) -> str:
    """With another letter in one place from `start` on."""
    if not (places := [at for at in range(start, len(text)) if text[at] in ascii_letters]):
        return text
    at = random.choice(places)
    return text[:at] + _cased_as(text[at], random.choice(ascii_lowercase)) + text[at + 1 :]


def with_other_numbers(text: str, alike: Sequence[str], random: Random) -> str:
    """Each number is like those in the same place in texts of the same shape."""
    is_bare = bool(NUMBER.fullmatch(text))
    rows = [NUMBER.findall(other) for other in alike if bool(NUMBER.fullmatch(other)) == is_bare]
    columns = zip(*(row for row in rows if len(row) == len(NUMBER.findall(text))), strict=True)
    return with_numbers(text, (number_like(column, random) for column in columns))


def with_numbers(text: str, numbers: Iterator[str]) -> str:
    """Each in the place of one of its own. Minutes stay minutes, and a date keeps its form."""

    def written(old: re.Match[str]) -> str:
        number = next(numbers)
        if _MINUTES.match(text, old.start()):
            return f"{min(abs(int(float(number))), 59):02}"
        return number.zfill(len(old[0])) if number.isdecimal() and _PADDED.search(text) else number

    return NUMBER.sub(written, text)


def inputs_like(samples: Sequence[Inputs], random: Random) -> Inputs:
    sample = random.choice(samples)
    alike = [other.args for other in samples if len(other.args) == len(sample.args)]
    args = tuple(
        with_other_numbers(arg, column, random) if NUMBER.fullmatch(arg) else arg
        for arg, column in zip(sample.args, zip(*alike, strict=True), strict=True)
    )
    return Inputs(args, {name: _file_like(text, random) for name, text in sample.files.items()})


def _file_like(text: str, random: Random) -> str:
    """Lines keep their order. They are left out only where each is a record of its own."""
    if not (lines := text.splitlines()):
        return text
    shapes = [_shape(line) for line in lines]
    is_count = lines[0].strip() == str(len(lines) - 1)
    head = lines[: int(is_count or shapes[0] not in shapes[1:])]
    body, usual = lines[len(head) :], max(shapes, key=shapes.count)
    if (
        not is_count
        and len(body) > 2
        and all(shape[0] == usual[0] for shape in shapes[len(head) :])
    ):
        most = min(len(body), LINES_OF_A_FILE)
        kept = sorted(random.sample(range(len(body)), random.randint(min(3, most - 1), most)))
        body = [body[number] for number in kept]
    if body == lines and len(set(shapes)) > 1 and not re.search(r"[\d|\t;:=,]", text):
        # Prose keeps its layout, which may mean something, and gets some other words.
        others = {
            w: random.choice((w, _cased_as(w, random.choice(_WORDS)))) for w in _WORD.findall(text)
        }
        body = [_WORD.sub(lambda word: others[word[0]], line) for line in body]
    # In a table of numbers they are data. In a line of prose they may be what makes it true.
    is_table = all(map(NUMBER.search, lines[len(head) :])) and random.random() < 0.8
    body = [with_other_numbers(line, lines, random) if is_table else line for line in body]
    return "\n".join([*head, *body]) + "\n" * (text.endswith("\n") and random.random() < 0.8)


def _shape(line: str) -> tuple[frozenset[str], bool]:
    """Which separators it has, or that it is blank; and whether it has a number."""
    separators = frozenset(re.findall(r"[|\t;]|,(?=\S)|^\s*$", line))
    return separators, bool(NUMBER.search(line))


def _cased_as(model: str, word: str) -> str:
    return word.capitalize() if model[0].isupper() else word


def _kind(char: str) -> object:
    return (char.isdecimal(), char.isupper()) if char.isalnum() else char
