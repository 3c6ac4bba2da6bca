"""Changes to a game's input that go where no small step does: to 86,400 seconds, or a longer word.

They are made of the solution's own numbers and words, and one is kept only for what it opens.
"""

import re
from collections.abc import Iterator
from itertools import cycle, islice

from grader.solution import budgets
from grader.solution.given import Given
from grader.solution.prompts import Prompts
from grader.solution.variation import places_in

_BETWEEN_ITEMS = re.compile(r", *| ")


def other_values(given: Given, prompts: Prompts) -> Iterator[Given]:
    """A word becomes another of its list. A number becomes another of the game's or of the
    solution's, or moves by one of the solution's, as 1900 does to 2000. The nearest come first.
    """
    outline, replies = given.game.history.program.outline, given.replies()
    for turn in open_turns(given, prompts):
        for word in outline.literals.word_lists.get(replies[turn], ()):
            yield given.with_reply(turn, word)
    free = given.free(prompts)[: budgets.NUMBERS_THAT_LEAP]
    constants = [own for own in outline.literals.numbers if 0 < own <= budgets.LARGEST_LEAP]
    leaps = []
    for number in free:
        old, places = float(given.numbers[number]), places_in(given.numbers[number])
        values = {float(given.numbers[other]) for other in free}
        values.update(value for own in constants for value in (own, old - own, old + own))
        leaps += [
            (abs(value - old), number, f"{value:.{places}f}")
            for value in values - {old}
            if value > 0 and round(value, places) == value
            if given.is_typed(number) or given.allows(number, value)
        ]
    yield from (given.with_number(number, text) for _, number, text in sorted(leaps))


def other_texts(given: Given, prompts: Prompts) -> Iterator[Given]:
    """A text that the solution looks for takes the place of another, as `*` of `+` in `3 + 4`, or
    is put in.
    """
    sought = given.game.history.program.outline.literals.sought
    for turn in open_turns(given, prompts):
        reply = given.replies()[turn]
        texts = [f"{reply[:1]}{new}{reply[1:]}" for new in sought if new not in reply]
        for old in (old for old in sought if old in reply):
            texts[:0] = (reply.replace(old, new, 1) for new in sought if new != old)
        yield from (given.with_reply(turn, text) for text in texts if text == text.strip() != "")


def other_lengths(given: Given, prompts: Prompts) -> Iterator[Given]:
    """A text gets one item or character more or less, or about as many as the solution names."""
    named = (own for own in given.game.history.program.outline.literals.numbers if type(own) is int)
    counts = [own for own in named if own <= budgets.LONGEST_REPLY]
    for turn in open_turns(given, prompts):
        reply = given.replies()[turn]
        for joint in [*_BETWEEN_ITEMS.findall(reply)[:1], ""]:
            items = reply.split(joint) if joint else list(reply)
            lengths = {own + more for own in (len(items), *counts) for more in (-1, 0, 1)}
            for length in sorted(own for own in lengths - {len(items)} if own > 0):
                text = joint.join(islice(cycle(items), length))
                yield from [given.with_reply(turn, text)] * (text == text.strip() != "")


def open_turns(given: Given, prompts: Prompts) -> Iterator[int]:
    """The first at which each question takes text of any kind, apart from a file's name."""
    asked = [prompts.at(line) for line in given.game.prompts[: len(given.game.replies)]]
    replies = given.replies()
    for prompt in dict.fromkeys(asked):
        is_file = replies[turn := asked.index(prompt)] in given.game.history.inputs.files
        if prompt.is_open and not (prompt.is_number or is_file):
            yield turn
