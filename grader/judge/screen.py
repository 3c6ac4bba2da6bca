"""One turn's output, and the ways in which the text at one place could be a line that is due.

A due line is usually one printed line. It may be a part of one, where the program joins lines, or
several, where it splits one. A prompt is all that is left when the program waits.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from grader.judge import bounds
from grader.judge.model import Due, Role
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.wording.frames import has_words, placings
from grader.judge.wording.wording import Match, Wording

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
    """A place in it is the offset of a character."""

    def __init__(self, text: str, wording: Wording) -> None:
        self.text = text
        self.wording = wording
        # The last line is the prompt if it is unfinished.
        self.last_line = text.rfind("\n") + 1

    def line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def line_at(self, at: int) -> str | None:
        return self.text[at : self.line_end(at)] if at < len(self.text) else None

    def next_line(self, at: int) -> int:
        return min(self.line_end(at) + 1, len(self.text))

    def is_mid_line(self, at: int) -> bool:
        return 0 < at < len(self.text) and self.text[at - 1] != "\n"

    def takes(self, due: Due, at: int) -> Iterator[Taken]:
        """Each way to read the output from `at` as this line or prompt."""
        if due.step.role is Role.ASK:
            rest = self.text[at:].strip()
            # A prompt may be printed above the cursor, with or without a sign of the program's own.
            is_above = (
                self.text[at : self.last_line].strip("\n").count("\n") == 0
                and (self.line_at(at) or "").strip()
            )
            if at >= self.last_line or (
                is_above
                and (
                    not rest[len(is_above) :]
                    or due.step.has_values
                    or due.step in self.wording.owners(is_above)
                )
            ):
                for taken in self.read(due, at, len(self.text)):
                    if (
                        at >= self.last_line
                        or taken.is_recognised
                        or not self.wording.owners(is_above or "")
                    ):
                        yield taken
        elif at < len(self.text):
            end = self.line_end(at)
            whole = list(self.read(due, at, end))
            is_question = due.step.is_question or not due.step.is_outcome and False
            yield from (
                taken
                for taken in whole
                if at < self.last_line or is_question or taken.is_recognised
            )
            if not any(taken.cost <= bounds.KNOWN_WORDS for taken in whole):
                yield from self._joined(due, at, end)
                yield from self._split(due, at, end)

    def read(self, due: Due, at: int, end: int) -> Iterator[Taken]:
        """Reads the text between two places. Values that are allowed are tried before any others."""
        step, text = due.step, self.text[at:end]
        onward = end + self.text.startswith("\n", end)
        ends_its_line = step.role is Role.ASK or onward > end
        layout = bounds.LAYOUT * (
            not ends_its_line or "\n" in text
        ) + bounds.EXTRA_LINE * text.strip().count("\n")
        found = []
        for line in islice(due.readings(text[: bounds.LONGEST_LINE]), None):
            found.append((line, line.objection()))
        allowed = [pair for pair in found if pair[1] is None]
        matches = [
            (self._compare(line, text), line, why)
            for line, why in (allowed or found)[: bounds.WAYS]
        ]
        if allowed and not any(match.kind in HOLDS for match, _, _ in matches):
            matches += [
                (self._compare(line, text), line, why)
                for line, why in found[: bounds.WAYS]
                if why is not None
            ]
        if not found:
            forms = (due.sketch(),)
            is_own = step in self.wording.owners(text)
            kind = Kind.WRONG_PROMPT if step.role is Role.ASK else Kind.WRONG_VALUE
            cost = (
                bounds.WRONG_VALUE + bounds.DISTANCE
                if is_own
                else bounds.WRONG_LINE
                if self.wording.owners(text)
                else bounds.WRONG_VALUE_IN_NEW_WORDS + bounds.OTHER_COUNT
            )
            matches = [(Match(kind, cost, is_own), due, None)]
            del forms
        for (kind, cost, is_recognised), line, why in matches:
            if kind in HOLDS and why is not None:
                kind, cost = Kind.UNMET, cost + bounds.WRONG_VALUE
            elif kind is Kind.EXACT and not ends_its_line:
                kind = Kind.COSMETIC
            if (
                step.role is Role.SAY
                and kind is Kind.REWORDED
                and not (text.strip() and any(step.words[0]) or step.has_values and text.strip())
            ):
                continue
            seen = Observation(
                kind, step, at, text, line, message=why or "" if kind is Kind.UNMET else ""
            )
            if kind is Kind.UNJUDGED:
                seen.message = line.trouble()
            yield Taken(seen, cost + layout, onward, is_recognised)

    def _compare(self, line: Due, text: str) -> Match:
        if forms := line.forms(text):
            return self.wording.compare(line.step, forms, text)
        is_foreign = self.wording.is_anothers(line.step, text)
        return Match(
            Kind.UNJUDGED,
            bounds.WRONG_LINE if is_foreign else bounds.WRONG_VALUE,
            line.step in self.wording.owners(text),
        )

    def _joined(self, due: Due, at: int, end: int) -> Iterator[Taken]:
        """A line is cut where the step's values or a clause end, if the first part is the step's."""
        text = self.text[at:end][: bounds.LONGEST_LINE]
        cuts = {cut.end(): bool(cut["clause"]) for cut in islice(_CUT.finditer(text), bounds.WAYS)}
        for form in due.forms(text) if not due.step.is_read else ():
            ends = [way.end for way in placings(form, text)]
            ends += [len(form.text)] * text.casefold().startswith(form.text.casefold())
            cuts |= {
                found.end(): False
                for end in ends
                if end and (found := _PUNCTUATION.match(text, end)) and found.end() not in cuts
            }
        owners = self.wording.owners(text)
        for cut in sorted(cuts.keys() - {len(text)}, reverse=True):
            is_own = due.step in self.wording.owners(text[:cut])
            if is_own or not (owners - {due.step}):
                for taken in self.read(due, at, at + cut):
                    if (is_own and has_words(text[:cut])) or (
                        taken.seen.kind in HOLDS
                        and (taken.is_recognised or (cuts[cut] and not owners))
                    ):
                        yield taken

    def _split(self, due: Due, at: int, end: int) -> Iterator[Taken]:
        """A line's values may run on below it, as far as the next line in a step's words."""
        if (
            not due.step.has_values
            or not self.text[at:end].strip()
            or self.wording.is_anothers(due.step, self.text[at:end])
        ):
            return
        ends = []
        while end + 1 < self.last_line and len(ends) < bounds.FLOOD:
            line = self.line_at(end + 1) or ""
            if has_words(line) and self.wording.owners(line):
                break
            ends.append(end := self.line_end(end + 1))
        if ends and not due.step.is_read:
            block = self.text[at:end]
            found = [way.end for form in due.forms(block) for way in placings(form, block)]
            ends = [stop for stop in ends if found and stop == self.line_end(at + found[0])]
        for stop in ends[: bounds.WAYS]:
            yield from (t for t in self.read(due, at, stop) if t.seen.kind in HOLDS | {Kind.UNMET})
