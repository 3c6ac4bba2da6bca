"""One turn's output, and the ways in which the text at one place could be a line that is due.

A due line is usually one printed line. It may be a part of one, where the program joins lines, or
several, where it splits one. A prompt is all that is left when the program waits.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby, islice
from typing import NamedTuple

from grader.judge import bounds
from grader.judge.due import Due, Role, Step, Value
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.wording.frames import WORD, essence, has_words, placings, shape
from grader.judge.wording.values import numbers_in, places, runs_on
from grader.judge.wording.wording import Wording, is_bare

# After the end of a clause, or of a number.
_CUT = re.compile(r"(?P<clause>[.!?,;:)]+) +(?=\S)|\d +(?=\S)")
_PUNCTUATION = re.compile(r"""[.!?,;:)\]'"]* *""")


class Taken(NamedTuple):
    seen: Observation
    cost: int
    # Where the output goes on.
    end: int
    is_recognised: bool


class Screen:
    """A place in it is the offset of a character.

    `owed` is how many lines of earlier turns may yet come. `given` are the program's files,
    arguments and replies so far.
    """

    def __init__(
        self, text: str, wording: Wording, owed: int = 0, given: Sequence[str] = ("",)
    ) -> None:
        self._given = given
        self.text = text
        self.wording = wording
        self._readings = 0
        self._lines: dict[tuple[Due, int], list[Taken]] = {}
        # The last line is the prompt, and is empty if the cursor is on a line of its own.
        self.last_line = text.rfind("\n") + 1
        # Where no table is due, a turn cannot have more lines than the model has.
        most = (wording.most_due or 0) + owed
        is_noisy = wording.most_due is not None and text.count("\n") > most + 2
        self._noise = self._find_noise(most) if is_noisy else {}

    def line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def line_at(self, at: int) -> str | None:
        return self.text[at : self.line_end(at)] if at < len(self.text) else None

    def is_mid_line(self, at: int) -> bool:
        return 0 < at < len(self.text) and self.text[at - 1] != "\n"

    def next_line(self, at: int) -> int:
        return self._noise.get(onward := self.line_end(at) + 1, onward)

    def is_like_row(self, text: str, row: str) -> bool:
        """With as many numbers, or drawn with the same signs, or with other words of the input."""
        own, other = shape(row), shape(text)
        if own == other or ("0" not in own and set(own) == set(other)):
            return True
        is_alike = WORD.sub("a", own) == WORD.sub("a", other)
        return is_alike and self._words_given.issuperset(WORD.findall(text.casefold()))

    @cached_property
    def _words_given(self) -> set[str]:
        return set(WORD.findall(" ".join(self._given).casefold()))

    def has_below(self, step: Step, at: int) -> bool:
        """Whether the first line from here on that has only this step's words is a later one."""
        lines = () if step.is_row else self.text[at:].split("\n", bounds.WAYS)[:-1]
        owned = (n for n, line in enumerate(lines) if self.wording.owners(line) == {step})
        return next(owned, 0) > 0

    def _find_noise(self, most_due: int) -> dict[int, int]:
        """The middle of each block of alike lines, and of each flood, as its start and its end."""
        lines = self.text[: self.last_line].split("\n")[:-1]
        starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        kept, noise = bounds.FLOOD + most_due, {}
        if len(lines) > 2 * kept:
            noise[starts[kept]] = starts[-kept - 1]
        for part in range(len(lines))[:kept], range(len(lines))[-kept:]:
            for _, alike in groupby(part, lambda number: shape(lines[number])):
                if len(block := list(alike)) > most_due + 2:
                    noise[starts[block[1]]] = noise.get(starts[block[-1] + 1], starts[block[-1]])
        return noise

    def prompts(self, due: Due, at: int) -> list[Taken]:
        """A prompt may be printed above the cursor, with or without a sign of the program's own."""
        if at >= self.last_line:
            return self.read(due, at, len(self.text))
        above, below = self.line_at(at) or "", self.text[self.line_end(at) :].strip()
        # A mere sign, such as `>>`, is as good as none, unless the handout has such a prompt.
        is_sign = not (any(map(str.isalnum, below)) or self.wording.owners(below, by_handout=True))
        if not above.strip() or "\n" in below or (not is_sign and self.wording.owners(below)):
            return []
        is_unknown = is_sign and not self.wording.owners(above)
        ways = self.read(due, at, self.text.rfind(below) if is_sign else len(self.text))
        return [x._replace(end=len(self.text)) for x in ways if is_unknown or x.is_recognised]

    def lines(self, due: Due, at: int) -> list[Taken]:
        if (due, at) not in self._lines:
            self._lines[due, at] = self._find_lines(due, at) if at < len(self.text) else []
        return self._lines[due, at]

    def _find_lines(self, due: Due, at: int) -> list[Taken]:
        end = self.line_end(at)
        text = self.text[at:end]
        if self.wording.is_only_anothers(due.step, text):
            seen = Observation(Kind.WRONG_LINE, due.step, at, text, due)
            return (
                [Taken(seen, bounds.WRONG_LINE, self.next_line(end), False)]
                if at < self.last_line
                else []
            )
        if closed := self._closed_below(due, at, end):
            return closed
        whole = self.read(due, at, end)
        is_worth_it = self._readings < bounds.READINGS or self.wording.starts_as(due.step, text)
        if is_worth_it and not any(way.cost <= bounds.KNOWN_WORDS for way in whole):
            whole += [*self._joined(due, at, end), *self._split(due, at, end)]
        # The prompt's own line is taken for a line above it only if it plainly is that line.
        is_free = at < self.last_line or due.step.is_question
        return [way for way in whole if is_free or way.is_recognised or way.end < end]

    def read(self, due: Due, at: int, end: int) -> list[Taken]:
        """Reads the text between two places. Choices that are allowed are tried before others."""
        step, text = due.step, self.text[at:end]
        onward = self.next_line(end) if self.text.startswith("\n", end) else end
        is_whole = step.role is Role.ASK or onward > end
        layout = bounds.LAYOUT * (not is_whole or "\n" in text)
        layout += bounds.EXTRA_LINE * text.strip().count("\n")
        lines = [(line.objection(), line) for line in due.readings(text)] or [(None, due)]
        self._readings += len(lines)
        ways: list[Taken] = []
        for objection, line in sorted(lines, key=lambda pair: pair[0] is not None)[: bounds.WAYS]:
            if objection is not None and any(way.seen.kind in HOLDS for way in ways):
                break
            kind, cost, is_recognised = self.wording.compare(step, line.forms(text), text)
            if kind is Kind.REWORDED and not step.has_values and self._is_said_back(text):
                cost = min(cost, bounds.ANY_WORDS)
            seen = Observation(kind, step, at, text, line)
            if kind in HOLDS and objection is not None:
                seen.kind, seen.message, cost = Kind.UNMET, objection, cost + bounds.UNMET
            elif kind is Kind.EXACT and not is_whole:
                seen.kind = Kind.COSMETIC
            elif kind is Kind.UNJUDGED and step.is_read:
                seen.kind = Kind.WRONG_PROMPT if step.role is Role.ASK else Kind.WRONG_VALUE
            elif kind is Kind.UNJUDGED:
                seen.message = line.trouble()
            elif objection is not None:
                cost += bounds.DISTANCE
            # No words are a rewording of a blank line, and a blank line is none of any words.
            is_blank = not text.strip() or step.words[0] == ("",)
            is_worded = kind is Kind.REWORDED or (
                kind not in HOLDS and has_words("".join(step.words[0]))
            )
            if not (step.role is Role.SAY and is_blank and is_worded):
                is_known = cost <= bounds.KNOWN_WORDS
                ways.append(
                    Taken(
                        seen,
                        max(cost, bool(layout)) if is_known else cost + layout,
                        onward,
                        is_recognised,
                    )
                )
        return ways

    def _is_said_back(self, text: str) -> bool:
        """A number is no sign of some other line if it is only the reply, as in `-5 is too low`."""
        return has_words(text) and [] != numbers_in(text) == numbers_in(self._given[-1])

    def _joined(self, due: Due, at: int, end: int) -> Iterator[Taken]:
        """A line is cut where values or a clause end, if the first part is this step's."""
        text = self.text[at:end]
        if len(text) > bounds.LONGEST_LINE:
            return
        forms = due.forms(text)
        # A part of a line with no words is known only by its values, so the line must have those.
        shown = (all(places(x, text) for x in form.values if _is_needed(x)) for form in forms)
        if not (has_words(text) or due.step.is_read or any(shown)):
            return
        owners = self.wording.owners(text)
        cuts = {cut.end(): bool(cut["clause"]) for cut in islice(_CUT.finditer(text), bounds.WAYS)}
        for form in forms if not owners - {due.step} else ():
            ends = [way.end for way in placings(form, text)]
            if text.casefold().startswith(form.text.casefold()):
                # A value that runs on is another value, unless what follows is a known line.
                rest = text[len(form.text) :]
                is_longer = due.step.has_values and runs_on(form.text[-1:], rest[:1])
                ends += [len(form.text)] * (not is_longer or bool(self.wording.owners(rest)))
            after = (_PUNCTUATION.match(text, end) for end in ends if end)
            cuts = {found.end(): False for found in after if found} | cuts
        for cut in sorted(cuts.keys() - {len(text)}, reverse=True):
            is_own = has_words(text[:cut]) and due.step in self.wording.owners(text[:cut])
            for way in self.read(due, at, at + cut) if is_own or not owners - {due.step} else ():
                is_clause = cuts[cut] and not owners
                is_right = way.seen.kind in HOLDS and (way.is_recognised or is_clause)
                is_wrong = way.seen.kind is Kind.WRONG_VALUE and numbers_in(text[:cut])
                if is_own or is_right or (is_wrong and is_clause):
                    yield way

    def _closed_below(self, due: Due, at: int, end: int) -> list[Taken]:
        """The words after a line's last value, such as a verdict, may have a line of their own."""
        below = (self.line_at(end + 1) or "") if end + 1 < self.last_line else ""
        closing = due.step.words[0][-1] if due.step.has_values else ""
        if not (has_words(closing) and essence(below) == essence(closing)):
            return []
        return [x for x in self.read(due, at, self.line_end(end + 1)) if x.seen.kind in HOLDS]

    def _split(self, due: Due, at: int, end: int) -> Iterator[Taken]:
        """Values that a line lacks may follow below it, as far as the next line of a step's."""
        first, ends = self.text[at:end], list[int]()
        # Above a row of no words, a line is more likely another row than a label.
        has_label = first.strip() and not (due.step.is_row and is_bare(due.step))
        if not (due.step.has_values and has_label) or self.wording.is_anothers(due.step, first):
            return
        # The words that were learnt for a split line may all stand in its last part.
        own = set() if due.step.is_row or self.wording.owners(first) else {due.step}
        while end + 1 < self.last_line and not (due.step.is_read and end + 1 in self._noise):
            line = self.line_at(end + 1) or ""
            owners = self.wording.owners(line) - own
            if (has_words(line) and owners) or len(ends) > 4 * bounds.FLOOD:
                break
            ends.append(end := self.line_end(end + 1))
        if ends and not due.step.is_read:
            block = self.text[at:end]
            forms = [
                form
                for form in due.forms(block)
                if not 0 < len(numbers_in(form.text)) <= len(numbers_in(first))
                or numbers_in(form.text) == numbers_in(first)
            ]
            last = [way.end for form in forms for way in placings(form, block)][:1]
            ends = [stop for stop in ends if last and stop == self.line_end(at + last[0])]
        for stop in ends[: bounds.WAYS]:
            yield from (
                way for way in self.read(due, at, stop) if way.seen.kind in HOLDS | {Kind.UNMET}
            )


def _is_needed(value: Value) -> bool:
    return value.type == "number" and not value.is_optional
