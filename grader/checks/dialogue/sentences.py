"""Says in a plain sentence what is wrong with a line or a prompt."""

import re
from itertools import takewhile

from msgspec.structs import replace

from grader.judge.blame.shown import printed_numbers
from grader.judge.conversation import Ending
from grader.judge.due import Form, Role, Step
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.player import Played
from grader.judge.wording.frames import essence, has_words, shape, share_kept, squeezed
from grader.judge.wording.values import GROUPED_NUMBER, NUMBER, canonical, numbers_in
from grader.readable import INVISIBLE
from grader.text import sentences, values_in

AFTER_A_MISTAKE = "This run had gone wrong before, which may be the cause. Fix that first."
FILL_IN = (
    "Your program runs as far as the line below, which stands for code that you have yet to write. "
    "Replace it with the first small piece of the handout, then check again."
)
PRINTS_NOTHING = (
    "Your program ends without printing anything. If you have written functions, make sure that "
    "something calls them. Begin by printing the first line, then check again."
)
NEVER_PRINTED = "No run printed the expected line, and its words are not in your code."
_NOT_FOUND = "The grader did not find the expected line here. Check both its words and its values."
_JOINED = "This line must end here: what follows belongs on a line of its own."
_LONGEST_TAKEN_APART = 200
_LAYOUT = re.compile(r"( *\n| *([-=*_~#])\2{4,} *\n)+(?=.*\S)")
_WORD = re.compile(r"[^\W\d]{2,}")
_PLAIN = {
    Kind.REWORDED: "This line is worded differently from the handout.",
    Kind.MOVED: "This line is printed, but not in its place.",
    Kind.QUESTION: "Your program waits for input here, and the handout has no such prompt.",
    Kind.OMITTED: "A line is missing here.",
    Kind.WRONG_VALUE: "This line does not show what it should.",
    Kind.WRONG_LINE: "This is not the line that should come here.",
    Kind.WRONG_TURN: "This is not what should happen next.",
    Kind.WRONG_PROMPT: "Your program went on to a different question from the one due here.",
    Kind.STRAY: "This line should not be printed here.",
    Kind.MISSING: "A line is missing here.",
    Kind.UNMET: "This line shows something that the handout does not allow.",
    Kind.ENDED: "Your program ended too soon.",
    Kind.NOT_ENDED: "Your program should have ended here, but it waits for more input.",
}
# These say nothing without the two lines beside them.
VAGUE = {_NOT_FOUND, *(_PLAIN[x] for x in (Kind.WRONG_VALUE, Kind.WRONG_LINE, Kind.WRONG_TURN))}


def at_first_difference(seen: Observation, game: Played) -> Observation:
    """Points a wrong turn at the first line in which the two branches differ.

    A line that should not come is held against the one that should.
    """
    turn = game.turns[seen.turn]
    if seen.kind is Kind.STRAY and seen in turn:
        below = (x for x in turn[turn.index(seen) :] if x.due or x.kind is Kind.WRONG_TURN)
        first = next((x for x in below if x.step.words[:1] != (("",),)), seen)
        due = first.state.due()[0] if first.state else first.due
        if not (first.state and due and due.exactly(seen.actual or "")):
            return replace(seen, due=due)
        # The line was due after all, and the program went the other way as well.
        seen = replace(first, offset=seen.offset)
    if seen.kind is Kind.WRONG_LINE and seen in turn:
        above = reversed(turn[: turn.index(seen)])
        for stray in takewhile(lambda other: other.kind is Kind.STRAY, above):
            seen = replace(seen, offset=stray.offset, actual=stray.actual)
    if seen.kind is not Kind.WRONG_TURN or not seen.state:
        return seen
    printed, at, due = game.exchanges[seen.turn].printed, seen.offset, seen.state.due()[0]
    while due.step.role is Role.SAY:
        line, newline, _ = printed[at:].partition("\n")
        matched = due.exactly(line) if newline else None
        # That a blank line is due would not say what should happen.
        if not (matched or due.step.is_optional or due.step.words[0] == ("",)):
            break
        at, due = at + (len(line) + 1) * bool(matched), (matched or due).after().due()[0]
    return past_layout(replace(seen, offset=at, due=due), game)


def past_layout(seen: Observation, game: Played) -> Observation:
    """A blank line or a rule of dashes does not say what happens in place of the line due."""
    printed, at = game.exchanges[seen.turn].printed, seen.offset
    at += len(blank[0]) if (blank := _LAYOUT.match(printed, at)) else 0
    actual = printed[at:].partition("\n")[0] if printed[at:] else None
    return replace(seen, offset=at, actual=actual)


def out_of_order(seen: Observation, game: Played) -> Observation:
    """Points at a line that seems to be missing, if it stands at another place in its turn."""
    due, printed = line_due(seen), game.exchanges[seen.turn].printed
    if not due or seen.file or (seen.actual and seen.kind is not Kind.MISSING):
        return seen
    taken = {other.offset for other in game.turns[seen.turn] if other.kind in HOLDS}
    for line in re.finditer(".+", printed):
        if squeezed(line[0]) == squeezed(due) and line.start() not in taken:
            return replace(seen, kind=Kind.MOVED, offset=line.start(), actual=line[0], message="")
    return seen


def line_due(seen: Observation) -> str | None:
    """With a name in angle brackets for each value that is the program's to choose."""
    if seen.file:
        return seen.content
    if not seen.due or seen.due.step.role is Role.END or (seen.kind is Kind.UNMET and seen.message):
        return None
    return None if _is_bare_prompt(seen) else _form_due(seen).text


def _is_bare_prompt(seen: Observation) -> bool:
    return bool(seen.due and seen.due.step.role is Role.ASK and seen.due.step.words[0] == ("",))


def _form_due(seen: Observation) -> Form:
    assert seen.due
    is_slip = seen.kind in (Kind.COSMETIC, Kind.REWORDED, Kind.MOVED)
    # A line that has moved was not read in its place, so its choices may still be open.
    if is_slip and (forms := seen.due.forms(seen.actual or "")):
        return forms[0]
    return seen.due.sketch(is_printed=seen.kind is Kind.WRONG_VALUE)


def describe(seen: Observation, game: Played) -> str:
    """Of anything but a crash or a limit."""
    if seen.kind is Kind.ENDED and _is_bare_prompt(seen):
        return f"{_PLAIN[Kind.ENDED]} It should wait for a reply here."
    if seen.kind in (Kind.COSMETIC, Kind.REWORDED) and _is_bare_prompt(seen):
        return "Your program should wait for a reply here without printing a prompt."
    if may_be_reworded(seen, game):
        if seen.kind in (Kind.WRONG_TURN, Kind.WRONG_LINE) and _taken_for(seen, game):
            return sentences(_PLAIN[Kind.WRONG_TURN], _stands_for(seen, game), seen.message)
        return sentences(_NOT_FOUND, seen.message)
    if seen.kind is Kind.WRONG_TURN:
        return sentences(_describe_turn(seen, game), seen.message)
    if seen.message:
        return seen.message
    if seen.kind is Kind.WRONG_VALUE and (told := _describe_values(seen)):
        return told
    if seen.kind is Kind.MISSING and seen.step.role is Role.ASK:
        return "Your program should ask this question here, and it goes on without."
    if seen.kind is Kind.NOT_ENDED and line_due(seen):
        return "Your program should print its last lines and end here, but it waits for more input."
    if seen.kind is Kind.OUT_OF_RANGE:
        return f"This game fits only the secret {seen.actual}, which is just outside its range."
    if seen.kind is Kind.OMITTED and not (line_due(seen) or "").strip():
        return "A blank line is missing here."
    if seen.kind is Kind.OMITTED and seen.step.role is Role.ASK:
        return "Your program ends here without this last prompt."
    is_wordless = seen.kind is Kind.REWORDED and not (seen.actual or "").strip()
    if (seen.kind is Kind.OMITTED or is_wordless) and seen.step.asks:
        return "Your program waits for input here without printing this prompt."
    if seen.kind is Kind.COSMETIC:
        beyond = game.exchanges[seen.turn].printed[seen.offset + len(seen.actual or "") :]
        if beyond[:1].strip():
            return _JOINED
        if not beyond and seen.actual == line_due(seen):
            return "The reply must be typed below this line, so the line must end in a newline."
        return _describe_cosmetic(line_due(seen) or "", seen.actual or "")
    if seen.kind is Kind.STRAY:
        return sentences(_PLAIN[Kind.STRAY], _stands_for(seen, game))
    if seen.kind is Kind.EXTRA:
        blank = "" if (seen.actual or "").strip() else "blank "
        return f"This {blank}line is extra: the handout does not have it here."
    return _PLAIN[seen.kind]


def _taken_for(seen: Observation, game: Played) -> frozenset[Step]:
    """The other steps for which the program has been seen to use this line of its own."""
    text, due = seen.actual or "", seen.kind is not Kind.STRAY and seen.due and seen.due.step
    owners = game.wording.owners(text)
    return frozenset() if due in owners or game.wording.owners(text, by_handout=True) else owners


def _stands_for(seen: Observation, game: Played) -> str:
    """With no value to know it by, a line may be taken for what its author did not mean."""
    match [*_taken_for(seen, game)]:
        case [step] if has_words(step.fixed_text) and not step.has_values:
            words = "...".join(step.words[0]).strip()
            return f'The grader takes this line to mean "{words}", as you print it for that too.'
    return ""


def one_right_line(seen: Observation) -> str:
    """Where the line that is due turns on chance, an example says more than a name does."""
    is_nameless = seen.kind is Kind.MISSING and not has_words(seen.step.fixed_text)
    if (
        not (seen.kind is Kind.WRONG_VALUE or is_nameless)
        or seen.file
        or not seen.due
        or seen.message
    ):
        return ""
    is_open = any(value.type == "unknown" for value in _form_due(seen).values)
    forms = seen.due.forms("") if is_open and seen.due.objection() is None else ()
    return "".join(f"One line that could come: `{form.text.strip()}`" for form in forms[:1])


def may_be_reworded(seen: Observation, game: Played) -> bool:
    """Whether a line that the handout does not have stands where the due line should."""
    if seen.file or not seen.due or seen.due.step.role is not Role.SAY:
        return False
    lines = [seen.actual] if seen.kind in (Kind.WRONG_TURN, Kind.WRONG_LINE) else []
    is_bare = seen.kind is Kind.WRONG_VALUE and not any(map(any, seen.step.words))
    if seen.kind is Kind.WRONG_VALUE:
        # With few of its words, it may be meant for some other line, unless those are known to be
        # the program's for this one. Where a bare value is due, a lone word such as None is that.
        text = seen.actual or ""
        is_like = 2 * share_kept(seen.step.fixed_text, text) >= 1
        is_like |= seen.step in game.wording.owners(text) and not is_bare
        worded = (value.shown for value in _form_due(seen).values if has_words(value.shown))
        is_like |= any(is_bare or shown in text for shown in worded)
        lines = [text] if len(_WORD.findall(text)) > is_bare and not is_like else []
        # Nor is a row that has as many numbers as are due some other line.
        is_bare &= not 1 < len(numbers_in(text)) == len(numbers_in(_form_due(seen).text))
    extras = [x.actual for x in game.turns[seen.turn] if x.kind in (Kind.EXTRA, Kind.STRAY)]
    if seen.kind is Kind.MISSING or is_bare:
        lines += extras
    if seen.due.step.has_values and (seen.kind is Kind.MISSING or seen.actual is None):
        # Its numbers may stand on any line that has some to spare.
        lines += [text for text in extras if numbers_in(text or "")]
        lines += [x.actual for x in game.turns[seen.turn] if _has_spare_numbers(x)]
    whole = game.exchanges[seen.turn].printed.split("\n")[:-1]
    exact = [x.actual for x in game.turns[seen.turn] if x.kind is Kind.EXACT]
    own = (line for line in lines if line and line.strip() and line in whole and line not in exact)
    return any(not game.wording.owners(line, by_handout=True) for line in own)


def _has_spare_numbers(seen: Observation) -> bool:
    is_own = seen.kind in (Kind.REWORDED, Kind.WRONG_VALUE) and seen.due and not seen.file
    due = numbers_in(_form_due(seen).text) if is_own else None
    return due is not None and len(numbers_in(seen.actual or "")) > len(due)


def is_waiting(game: Played, turn: int) -> bool:
    return turn < len(game.exchanges) - 1 or game.ending is Ending.WAITING


def _describe_turn(seen: Observation, game: Played) -> str:
    if seen.actual is None and is_waiting(game, seen.turn):
        return "Your program waits for input here, when it should not."
    if seen.actual is None and game.ending is Ending.EXITED:
        return _PLAIN[Kind.ENDED]
    if seen.due and seen.due.step.role is Role.END:
        return "Your program should have ended here, but it goes on."
    return _PLAIN[seen.kind]


def _describe_values(seen: Observation) -> str:
    """In the spec's own terms, where just one value is to blame."""
    form = _form_due(seen)
    if unknown := [value.name for value in form.values if value.type == "unknown"]:
        names = " and ".join(f"<{name}>" for name in dict.fromkeys(unknown))
        pairs = zip(form.values, _values_in(form, seen.actual or ""), strict=False)
        drawn = [text.strip() for value, text in pairs if value.type == "unknown"]
        if drawn and all(drawn):
            shown = " and ".join(f"`{text}`" for text in drawn)
            what = "those cannot come up together" if drawn[1:] else "that cannot come up"
            return f"This line shows {shown} for {names}, and {what} here."
        return f"The grader cannot find {names} here, with any value that could have come up."
    given = _values_in(form, seen.actual or "")
    differing = [
        (value, shown)
        for value, shown in zip(form.values, given, strict=False)
        if value.shown != shown and not value.is_optional
        if value.type != "number" or numbers_in(shown) != list(value.atoms)
    ]
    if not given and all(
        value.type == "number" or value.shown in (seen.actual or "") for value in form.values
    ):
        # In other words, a number is known by its place among the others.
        numbers = printed_numbers(seen).items()
        differing = [
            (form.values[n], x) for n, x in numbers if canonical(x) != form.values[n].atoms[0]
        ]
    if len(differing) != 1:
        return ""
    (value, shown), wanted = differing[0], differing[0][0].shown
    if NUMBER.fullmatch(wanted.strip()) and NUMBER.fullmatch(number := shown.strip().rstrip(".!")):
        wanted, shown = wanted.strip(), number
        wanted += f" {value.name}" * (f"{wanted} {value.name}" in form.text)
    else:
        wanted, shown = (f"`{text}`" if text.strip() else "nothing" for text in (wanted, shown))
    return f"This line should show {wanted}, and shows {shown}."


def _values_in(form: Form, text: str) -> tuple[str, ...]:
    """What stands in each hole, if the text has the form's very words."""
    can_tell = len(text) <= _LONGEST_TAKEN_APART and all(form.words[1:-1])
    return (can_tell and values_in(form.words, text)) or ()


def _describe_cosmetic(expected: str, actual: str) -> str:
    if not expected.strip():
        return "A blank line is missing here."
    if actual == expected:
        return _JOINED
    if actual.endswith("\n") and "\n" not in actual.strip():
        return "The reply must be typed on the prompt's own line, with no line break before it."
    if "\n" in actual:
        return "This must all be on one line."
    if actual.rstrip() == expected.rstrip():
        more = len(expected) > len(actual)
        return (
            f"There is {'a space missing' if more else 'an extra space'} at the end of this line."
        )
    if actual.lower() == expected.lower():
        return "The capital letters differ."
    if "".join(actual.split()) == "".join(expected.split()):
        change = len(actual) - len(expected)
        return {-1: "A space is missing.", 1: "There is an extra space."}.get(
            change, "The spaces differ."
        )
    if any(actual.count(char) != expected.count(char) for char in INVISIBLE):
        return "A character that cannot be seen differs. Type the line out, or copy it afresh."
    if squeezed(actual) == squeezed(expected):
        return "The spaces and the capital letters differ."
    if essence(shape(actual)) == essence(shape(expected)):
        pairs = zip(*map(GROUPED_NUMBER.findall, (expected, actual)), strict=False)
        for due, shown in pairs:
            if due != shown:
                return f"The number {shown} must be written as {due}."
    if squeezed(actual).startswith(squeezed(expected)) and any(
        char.isalnum() for char in squeezed(actual)[len(squeezed(expected)) :]
    ):
        return "This line must end sooner: the rest is extra, or belongs on a line of its own."
    return "The punctuation or the layout of this line differs."
