"""What the survey's games and the source show of each line that a solution prints.

A line is one of a kind for each print and each set of words that it prints.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property
from itertools import pairwise, takewhile

from grader.judge.bounds import WAYS
from grader.judge.due import Words
from grader.judge.models.recorded import escaped
from grader.judge.wording.frames import has_words
from grader.solution.pieces import Filled
from grader.solution.survey import Survey
from grader.solution.syntax import name_of, names_in, tested
from grader.solution.trace import OutputLine
from grader.text import interleaved


def label_of(line: OutputLine) -> str:
    """How a rule's `covers` names the line."""
    holes = (f"{{{value.hole.label}}}" for value in line.values)
    return interleaved(map(escaped, line.words), holes).strip()


def is_worded(line: OutputLine) -> bool:
    return has_words("".join(line.words))


def says_something(name: str) -> bool:
    return len(name) > 2 and name != "value"


class Lines:
    """Iterating gives the first line of each kind."""

    def __init__(self, survey: Survey) -> None:
        self.outline, self.comments = survey.program.outline, survey.program.comments
        games = survey.games + survey.samples + survey.hidden
        self.games = [game.trace.lines for game in games]
        self.sampled = [line for game in survey.samples for line in game.trace.lines]
        self.sightings: dict[Hashable, list[OutputLine]] = {}
        self.successors: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        # The kinds that come more than once in a turn.
        self.rows: set[Hashable] = set()
        self._turns: dict[Hashable, set[tuple[int, int]]] = defaultdict(set)
        for number, lines in enumerate(self.games):
            self._note(number, lines)
        self._firsts = [own[0] for own in self.sightings.values() if own[0].stack]
        self.indented = {
            kind for kind, own in self.sightings.items() if any(x.text[:1] == " " for x in own)
        }
        texts = (node.value for node in self.outline.nodes if isinstance(node, ast.Constant))
        self.literals = {text for text in texts if isinstance(text, str) and text[2:]}
        self._plurals, self._reminders = cache(self._find_plurals), cache(self._find_reminders)
        self._marks = cache(self._find_marks)

    def __iter__(self) -> Iterator[OutputLine]:
        return iter(self._firsts)

    def like(self, line: OutputLine) -> list[OutputLine]:
        """A program's game may come to a line that none of the survey's did."""
        return self.sightings.get(line.kind, [line])

    def below(self, line: OutputLine) -> list[OutputLine]:
        """What can come next, the end included."""
        return [self.sightings[kind][0] for kind in self.successors.get(line.kind, ())]

    def statement(self, line: OutputLine) -> ast.stmt:
        return self.outline.statements[line.stack[0]]

    def forks(self, line: OutputLine) -> list[ast.AST]:
        return self.outline.forks_of(line.stack)

    def is_in(self, line: OutputLine, body: list[ast.stmt]) -> bool:
        statements = [self.outline.statements[place] for place in line.stack]
        return any(node in body for own in statements for node in (own, *self.outline.around(own)))

    def is_beside(self, line: OutputLine, node: ast.AST) -> bool:
        return self.outline.parents[self.statement(line)] is self.outline.parents[node]

    @cached_property
    def places(self) -> dict[str, int]:
        """For each variable that is shown rounded, to how many decimal places."""
        values = (value for line in self for value in line.values if type(value.raw) is float)
        return {
            value.hole.label: len(digits[1])
            for value in values
            if value.hole.names == {value.hole.label} and value.shown != repr(value.raw)
            if (digits := re.search(r"\.(\d+) *$", value.shown))
        }

    def name_of_value(self, value: Filled) -> str:
        """`sum(totals)` is no number of totals."""
        is_named = value.hole.is_name or value.hole.label in self.outline.straight
        return value.hole.label if is_named else "value"

    def for_students(self, line: OutputLine) -> str:
        """With a word in capitals for each value, or dots for one that has no name."""
        names = map(self.name_of_value, line.values)
        values = [name.upper() if says_something(name) else "..." for name in names]
        said = set(re.findall(r"\w+", "".join(line.words).upper()))
        for place, (before, after) in enumerate(pairwise(line.words)):
            # A name would run into a word or a name beside it, or only repeat the line's words.
            runs_on = before[-1:].isalpha() or after[:1].isupper() or (place > 0 and not before)
            values[place] = (
                "..." if runs_on or said >= {*values[place].split("_")} else values[place]
            )
        for place in self.plurals(line):
            values[place] = f"({line.values[place].raw or 's'})"
        return interleaved(line.words, values)

    def plurals(self, line: OutputLine) -> set[int]:
        """The values that are only grammar: one word beside the number 1, another otherwise."""
        return self._plurals(line.kind) if line.kind in self.sightings else set()

    def reminders(self, line: OutputLine) -> set[int]:
        """The values that only say back what was typed, or count the questions.

        In a line that does nothing else, such as a greeting, they are the point of it.
        """
        return self._reminders(line.kind) if line.kind in self.sightings else set()

    def marks(self, line: OutputLine, place: int) -> tuple[str, ...]:
        """Of a value that is now empty: the few texts that it has at other times, as `(late)`."""
        if line.values[place].shown or place in self.plurals(line):
            return ()
        return tuple(text for text in self._marks(line.kind, place) if text not in line.text)

    def shows_values(self, line: OutputLine) -> bool:
        return len(line.values) > len(self.plurals(line))

    def chosen_words(self, line: OutputLine) -> list[Words]:
        """A line such as `3 quarters` has no words but those that it picks for its number."""
        found: dict[Words, None] = {}
        for seen in () if is_worded(line) else self.like(line):
            texts = [x.shown if x.shown.strip() in self.literals else "\n" for x in seen.values]
            if len(words := tuple(interleaved(line.words, texts).split("\n"))) > 1:
                found[words] = None
        return [words for words in found if has_words("".join(words))][:WAYS]

    def is_chosen(self, line: OutputLine) -> bool:
        """Whether it is one of several texts that a statement picks from, with no branch."""
        names = names_in(self.statement(line)) & self.outline.variables
        # The lines of one text come equally often.
        times = {len(self.like(other)) for other in self if other.stack == line.stack}
        return bool(names - self.outline.labels) and len(times) > 1

    def is_farewell(self, line: OutputLine) -> bool:
        last = [other.kind for other in self if not all(x.stack for x in self.below(other))]
        return last == [line.kind] and len(self.below(line)) == 1

    def only_goes_on(self, line: OutputLine) -> bool:
        """As `Guess again` does. It follows each of several verdicts whenever a question does."""
        turns = self._turns.get(line.kind, set())
        above = [x for x in self if line.kind in self.successors[x.kind]]
        verdicts = [x for x in above if isinstance(self.outline.parents[self.statement(x)], ast.If)]
        asked = [self._turns[x.kind] for x in self if x.is_prompt and turns <= self._turns[x.kind]]
        judged = {turn for verdict in verdicts for turn in self._turns[verdict.kind]}
        return not line.values and len(verdicts) > 1 and any(judged & own == turns for own in asked)

    def is_closing_pause(self, line: OutputLine) -> bool:
        """A prompt whose reply is thrown away, and after which the solution only ends."""
        is_unused = line.is_prompt and isinstance(self.statement(line), ast.Expr)
        return is_unused and not line.values and not any(x.stack for x in self.below(line))

    def teller_of(self, line: OutputLine) -> OutputLine | None:
        """For a plain line, one with values that tells the same: it comes in just the same turns,
        or is a row of the table below it.
        """
        if line.is_prompt or self.shows_values(line) or self.is_chosen(line):
            return None
        said = (other for other in self if not other.is_prompt)
        for other in (x for x in said if self.shows_values(x) or self.is_chosen(x)):
            loop = next((fork for fork in self.forks(other) if isinstance(fork, ast.For)), None)
            is_row = (
                loop and self.is_beside(line, loop) and other.kind in self.successors[line.kind]
            )
            if is_row or self._turns[other.kind] == self._turns[line.kind]:
                return other
        return None

    def heralds_of(self, line: OutputLine) -> Iterator[OutputLine]:
        """For a fixed line, those above it in just the same turns. The first tells what all do."""
        is_fixed = self.outline.variables.isdisjoint(names_in(self.statement(line)))
        for other in takewhile(lambda other: is_fixed and other is not line, self):
            is_plain = not (other.is_prompt or other.values) and is_worded(other)
            if is_plain and self._turns[other.kind] == self._turns[line.kind]:
                yield other

    def _note(self, game: int, lines: list[OutputLine]) -> None:
        turn = 0
        for line in lines:
            self.sightings.setdefault(line.kind, []).append(line)
            self.rows.update([line.kind] * ((game, turn) in self._turns[line.kind]))
            self._turns[line.kind].add((game, turn))
            turn += line.is_prompt
        for line, following in pairwise(lines):
            self.successors[line.kind][following.kind] += 1

    def _find_marks(self, kind: Hashable, place: int) -> list[str]:
        texts = {seen.values[place].shown.strip() for seen in self.sightings.get(kind, ())} - {""}
        return sorted(texts) if len(texts) <= WAYS else []

    def _find_plurals(self, kind: Hashable) -> set[int]:
        rows = [[value.raw for value in seen.values] for seen in self.sightings[kind]]
        places = range(len(rows[0]))
        return {
            word
            for word in places
            for count in places
            if all(type(row[word]) is str and type(row[count]) is int for row in rows)
            and len({(row[word], row[count] == 1) for row in rows}) == 2
            and len({row[word] for row in rows}) == 2 == len({row[count] == 1 for row in rows})
        }

    def _find_reminders(self, kind: Hashable) -> set[int]:
        line = self.sightings[kind][0]
        forks = self.forks(line)
        asks = line.is_prompt or all(x.is_prompt and not x.text for x in self.below(line))
        counts = (fork for fork in forks if isinstance(fork, ast.For) and "range" in tested(fork))
        counters = {name_of(loop.target) for loop in counts if asks}
        found = {
            place
            for place, (hole, *_) in enumerate(line.values)
            if hole.names
            and (hole.names <= counters or (hole.is_name and hole.names <= self.outline.typed))
        }
        has_more = len(found | self.plurals(line)) < len(line.values)
        is_verdict = any(isinstance(fork, ast.If) for fork in forks)
        return found if has_more or (is_worded(line) and (asks or is_verdict)) else set()
