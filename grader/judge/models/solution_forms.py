"""The forms in which a line of the solution's is right, or is only a slip of wording."""

import ast
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice, product
from math import isclose
from string import digits

from grader.judge.bounds import MISSPELT, WAYS
from grader.judge.due import Form
from grader.judge.models.phrase import value_of
from grader.judge.models.solution_lines import Lines
from grader.judge.wording.frames import WORD
from grader.judge.wording.values import GROUPED_NUMBER, NUMBER, canonical, numbers_in
from grader.solution.budgets import NOISE
from grader.solution.on_screen import DIGITS_IN_A_ROW, phrase_in
from grader.solution.pieces import Filled
from grader.solution.trace import OutputLine
from grader.solution.watched import rounds_either_way
from grader.text import interleaved


def forms_of(versions: Sequence[OutputLine], text: str, lines: Lines) -> tuple[Form, ...]:
    """`versions` are the line, and what it comes to with other rounding. `text` is as printed."""
    line = versions[0]
    ways = (way for x in versions for way in product(*(_ways_to_show(v, text) for v in x.values)))
    forms = [form_of(line, way, lines) for way in islice(ways, WAYS)]
    if line.values and not (line.values[-1].shown or line.words[-1] or line.is_prompt):
        # No handout can show the space after a label that has nothing to list.
        words = (*line.words[:-2], line.words[-2].rstrip(), "")
        forms += [form._replace(text=form.text.rstrip(), words=words) for form in forms]
    shown = [_as_worded(value, text, lines.literals) for value in line.values]
    if shown != [value.shown for value in line.values]:
        forms.append(form_of(line, shown, lines)._replace(is_slip=True))
    if left_out := lines.reminders(line):
        short = _without(forms[0], left_out)
        # A further number may be one of those values, and wrong.
        forms += [short] * (len(numbers_in(text)) <= len(numbers_in(short.text)))
    return (*forms, *_run_together(line, text))


def _run_together(line: OutputLine, text: str) -> Iterator[Form]:
    """A row of single digits says the same with no spaces between them."""
    items = " ".join(value.shown for value in line.values).split()
    if len(items) >= DIGITS_IN_A_ROW and {*items} <= {*digits}:
        before, row, after = line.text.partition(" ".join(items))
        if row and (joined := "".join(items)) in text:
            value = value_of(joined, joined, "")
            yield Form(before + joined + after, (before, after), (value,), is_slip=True)


def form_of(line: OutputLine, shown: Sequence[str], lines: Lines) -> Form:
    """The line with this text for each of its values."""
    plurals = lines.plurals(line)
    # The solution's own words are wording, even where they are drawn from a list.
    values = tuple(
        value_of(value.raw, text, lines.name_of_value(value))._replace(
            is_optional=place in plurals,
            marks=lines.marks(line, place),
            any_case=type(value.raw) is str
            and bool({value.raw, value.raw.lower(), value.raw.rstrip(digits)} & lines.literals),
        )
        for place, (value, text) in enumerate(zip(line.values, shown, strict=True))
    )
    text = interleaved(line.words, shown)
    # Where a value gives the indent, as in a pyramid, the spaces count.
    is_indent = values and not line.words[0] and values[0].type == "text"
    is_indent = is_indent and line.values[0].raw == line.values[0].shown
    is_indent = is_indent and line.kind in lines.indented
    return Form(text, line.words, values, len(text) - len(text.lstrip(" ")) if is_indent else None)


def _without(form: Form, places: Set[int]) -> Form:
    words, values = [form.words[0]], []
    for place, (value, following) in enumerate(zip(form.values, form.words[1:], strict=True)):
        if place in places:
            words[-1] += following
        else:
            words.append(following)
            values.append(value)
    text = interleaved(words, (value.shown for value in values))
    return Form(text, tuple(words), tuple(values), is_slip=True)


def _ways_to_show(value: Filled, text: str) -> list[str]:
    """A float's last digits, and the sign of its zero, depend on the order of the arithmetic."""
    if not isinstance(value.raw, float):
        return [value.shown]
    ways = [value.shown, *rounds_either_way(value.raw, value.show)]
    if numbers_in(value.shown) == ["0"]:
        ways += [value.show(0.0), *[value.show(-0.0)] * value.hole.is_drawn]
    if value.shown.strip() == repr(value.raw) and not value.hole.is_rounded:
        ways = [*(value.show(float(number)) for number in _noisy(value.raw, text)), *ways]
    return list(dict.fromkeys(ways))


def _noisy(number: float, text: str) -> list[str]:
    """The numbers in a text that differ from this one in their last digits at most."""
    return [x for x, own in _floats(text) if isclose(own, number, rel_tol=NOISE, abs_tol=NOISE)]


@lru_cache(maxsize=1024)
def _floats(text: str) -> list[tuple[str, float]]:
    printed = (each.replace("\u2212", "-") for each in NUMBER.findall(text))
    return [(each, float(each)) for each in printed]


def _misspelt(phrase: str, text: str, literals: set[str]) -> str | None:
    """As many words of the text, if they are nearly this phrase, and no nearer to another."""
    words, count = WORD.findall(text), len(phrase.split())
    runs = [" ".join(words[at : at + count]) for at in range(len(words) - count + 1)]
    near = get_close_matches(phrase, runs, 1, MISSPELT) if phrase_in(phrase, phrase) else []
    return next((run for run in near if get_close_matches(run, literals, 1) == [phrase]), None)


def _as_worded(value: Filled, text: str, literals: set[str]) -> str:
    """Slips: a phrase spelt otherwise, a dict in another order, an amount left unrounded."""
    shown = value.shown
    if isinstance(value.raw, float) and GROUPED_NUMBER.fullmatch(number := shown.strip(" %")):
        near = _noisy(float(canonical(number)), text)
        noisy = (x for x in near if numbers_in(x) != numbers_in(number))
        return shown.replace(number, next(noisy, number))
    is_absent = shown in literals and shown not in text
    if is_absent and (found := phrase_in(shown, text)):
        is_sole = not any(phrase_in(other, text) for other in literals - {shown})
        return found[0] if is_sole else shown
    if is_absent and (spelt := _misspelt(shown, text, literals)):
        return spelt
    with suppress(ValueError, SyntaxError):
        if shown.startswith("{") and isinstance(own := ast.literal_eval(shown), dict):
            return repr(dict(sorted(own.items(), key=lambda item: text.find(f"{item[0]!r}:"))))
    return shown
