"""Where a run stands in the solution, and the lines that may come next.

A state is every history of the solution that has printed the lines so far. Each line that one of
them prints next is due, and each that it would print after going the wrong way at a test is astray.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from grader.judge.bounds import FLOOD
from grader.judge.due import Due, Form, Replier, Role, Step, Value, Variables
from grader.judge.models.solution_forms import form_of, forms_of
from grader.judge.models.solution_lines import is_worded
from grader.judge.observations import Kind, Observation
from grader.judge.wording.values import numbers_in, places
from grader.solution.budgets import (
    EFFORT,
    EFFORT_OF_A_SEARCH,
    MANY_OUTCOMES,
    OPENINGS,
    OUTCOMES_ASTRAY,
)
from grader.solution.fitting import Fitting, Guess, Target
from grader.solution.game_history import History
from grader.solution.misfit import without_noise
from grader.solution.outcomes import Outcomes
from grader.solution.script import Script
from grader.solution.trace import OutputLine, line_of_file
from grader.solution.undecided import Draw
from grader.solution.watched import Watched
from grader.text import interleaved

if TYPE_CHECKING:
    from grader.judge.models.solution import Solution

_END = OutputLine((), "", ("",), (), False, ())


class Sitting(NamedTuple):
    model: Solution
    script: Script
    # The draws, by their numbers, of which the histories do not hold every possible outcome.
    blurred: set[int]
    # What each search for its draws has found.
    found: dict[Hashable, Guess | None]

    def outcomes(self, text: str, line: int, band: int, wrong: Set[Step]) -> Outcomes | Fitting:
        """What works out the draws of a turn, which starts with that line."""
        if self.model.survey.is_searched:
            known, files = self.model.known, self.model.drawn_files
            kinds = {x.kind for x in known.lines if known.of_line(x) in wrong}
            kinds.update(line_of_file(x, "").kind for x in files if known.of_file(x) in wrong)
            text = without_noise(text, most) if (most := self.model.most_values) else text
            turn = Target(text, line, self.script.luck, frozenset(kinds), files)
            return Fitting(turn, band * EFFORT_OF_A_SEARCH, self.found)
        outcomes = Outcomes(self.model.survey.showing, text, self.blurred, band * EFFORT)
        outcomes.last_line = line + text.count("\n")
        return outcomes


class Histories:
    """`line` is the number of lines so far, and `at` about where the next stands in the output."""

    def __init__(
        self,
        game: Sitting,
        histories: Sequence[History],
        line: int,
        outcomes: Outcomes | Fitting | None = None,
        at: int = 0,
    ) -> None:
        self.game = game
        self.histories = histories
        self.line = line
        self.outcomes = outcomes or game.outcomes("", 0, 0, set())
        self.at = at
        self.variables: Variables = {}

    def facing(
        self, text: str, band: int, wrong: Set[Step], may_look_ahead: bool = True
    ) -> Histories:
        outcomes = self.game.outcomes(text, self.line, band, wrong)
        exact = outcomes.exact(self.histories, self.line) if may_look_ahead else None
        return Histories(self.game, exact or self.histories, self.line, outcomes)

    @property
    def work(self) -> int:
        return 2 * self.outcomes.work

    @property
    def has_given_up(self) -> bool:
        return isinstance(self.outcomes, Fitting) and self.outcomes.has_given_up

    def key(self) -> Hashable:
        return self.histories[0], len(self.histories), self.line

    def due(self) -> list[NextLine]:
        return self._due

    def astray(self) -> list[NextLine]:
        return self._astray

    @cached_property
    def _due(self) -> list[NextLine]:
        if self.outcomes.is_spent and self.line > self.outcomes.last_line + FLOOD:
            # So many lines are missing that this reading may never come to a prompt.
            return [NextLine(self, self.histories, _END)]
        found = self.outcomes.possible(self.histories, self.line, self.at)
        going = [history for history in found if self._has_line(history)]
        dues = self._grouped(going) or [NextLine(self, self.histories, _END)]
        # An outcome on which the solution crashes is outside the assignment.
        is_unsure = not going or any(
            _is_outside(history) for history in found if not self._has_line(history)
        )
        for due in dues:
            due.is_unsure = is_unsure
        return dues

    @cached_property
    def _astray(self) -> list[NextLine]:
        right = [history for due in self._due for history in due.histories[:OUTCOMES_ASTRAY]]
        waiting = [(history, history) for history in right if self._has_line(history)]
        found: dict[Hashable, list[History]] = defaultdict(list)
        origins: dict[Hashable, History] = {}
        del waiting[OUTCOMES_ASTRAY:]
        rows = self.game.model.known.lines.rows
        for origin, history in waiting:
            if found and not self.outcomes.has_time:
                break
            for turned in self._turned(history, origin):
                line = turned.trace.lines[self.line]
                tests = tuple(test.site for test in line.tests if test.ordinal in turned.turns)
                due = origin.trace.lines[self.line]
                is_other_row = line.kind in rows and line.text != due.text and not is_worded(line)
                if tests and (line.kind != due.kind or is_other_row):
                    found[key := (tests[0], line.kind, line.text)].append(turned)
                    origins.setdefault(key, origin)
                # To reach a later branch of one chain of tests takes a second turn.
                waiting += [(origin, turned)] * (history is origin)
        return [
            NextLine(self, own, own[0].trace.lines[self.line], origins[key])
            for key, own in found.items()
        ] + self._grouped(filter(self._has_line, self._out_of_range()))

    def _out_of_range(self) -> list[History]:
        """The ways to this line in which the latest secret is a number that should not be drawn."""
        history, hidden = self.histories[0], self.game.model.survey.showing.hidden_places
        secrets = [draw for draw in history.trace.draws if draw.place in hidden]
        if history.beyond or not (secrets and type(secrets[-1].options) is range):
            return []
        said = [line.text for line in history.trace.lines[: self.line]]
        waiting, found = list(history.stretched(secrets[-1])), list[History]()
        for other in waiting:
            lines, need = [line.text for line in other.trace.lines[: self.line]], other.trace.need
            if lines == said and (self._has_line(other) or (need and not need.is_whole)):
                found.append(other)
            elif need and not need.is_whole and lines == said[: len(lines)]:
                parts = (part.domain for part in need.parts())
                waiting += (other.narrowed(need.draw, part, lambda _: False) for part in parts)
        return self.outcomes.possible(found, self.line, self.at) if found else []

    def _turned(self, history: History, origin: History) -> Iterator[History]:
        latest = max(history.turns, default=0)
        # Of one test's passes only the last is tried, unless another may let in a row of no words.
        is_bare = self.game.model.has_bare_rows
        passes = history.trace.lines[self.line].tests
        tests = {test.ordinal if is_bare else test.site: test for test in passes}
        sites = self.game.model.survey.program.code.sites
        chain = [sites[test.site].node for test in tests.values() if test.ordinal == latest]
        while chain and len(rest := getattr(chain[-1], "orelse", [])) == 1:
            chain.append(rest[0])
        # Where several would lead to one line, the test nearest to it is the likeliest.
        for test in reversed(tests.values()):
            if test.ordinal > latest and (history is origin or sites[test.site].node in chain):
                turned = self.outcomes.turned(history, test, self.line)
                onward = self.outcomes.possible([turned], self.line, self.at)
                yield from filter(self._has_line, onward)

    def _has_line(self, history: History) -> bool:
        return len(history.trace.lines) > self.line

    def _grouped(self, histories: Iterable[History]) -> list[NextLine]:
        groups: dict[Hashable, list[History]] = defaultdict(list)
        for history in histories:
            line = history.trace.lines[self.line]
            files = () if line.stack else tuple(history.trace.written.items())
            groups[line.kind, line.text, files, _beyond(history)].append(history)
        dues = [NextLine(self, own, own[0].trace.lines[self.line]) for own in groups.values()]
        return sorted(dues, key=lambda due: due.objection() is not None)


class NextLine:
    """A line that some histories print next. With `origin`, after a wrong turn from that one."""

    is_unsure = False

    def __init__(
        self,
        point: Histories,
        histories: Sequence[History],
        line: OutputLine,
        origin: History | None = None,
    ) -> None:
        self.point = point
        self.histories = histories
        self.line = line
        self.step = point.game.model.known.of_line(line)
        self._origin = origin
        self._text: str | None = None

    @cached_property
    def passed(self) -> tuple[Observation, ...]:
        point, history, marks = self.point, self.histories[0], []
        known, right = point.game.model.known, self._origin or history
        state = Histories(point.game, [right], point.line, point.outcomes, point.at)
        for site, ordinal, outcome, *_ in self.line.tests:
            is_turned = self._origin and ordinal in history.turns - self._origin.turns
            kind = Kind.WRONG_TURN if is_turned else Kind.PASSED
            marks.append(Observation(kind, known.of_test(site), outcome=outcome, state=state))
            if suspect := known.of_branch(site, outcome != bool(is_turned)):
                marks.append(Observation(Kind.PASSED, suspect.step, message=suspect.told))
        for draw in self._newly_beyond(is_hidden=True):
            side = "below" if draw.domain[0] < 0 else "above"
            told = f"This game fits only a draw {side} its range, which is {_range_of(draw)}."
            marks.insert(0, Observation(Kind.OUT_OF_RANGE, known.of_secret(draw), message=told))
        written = {} if self.line.stack else point.game.model.survey.graded_files(history.trace)
        for name, text in written.items():
            marks.append(Observation(Kind.PASSED, known.of_file(name), file=name, content=text))
        return tuple(marks)

    def exactly(self, text: str) -> NextLine | None:
        return self.readings(text)[0] if text == self.line.text and not self.objection() else None

    def readings(self, text: str) -> list[NextLine]:
        """Where the text stands tells where to look for the next draw."""
        if not self.point.game.model.survey.is_random:
            return [self]
        read = NextLine(self.point, self.histories, self.line, self._origin)
        read.is_unsure, read._text = self.is_unsure, text
        return [read]

    def forms(self, text: str) -> tuple[Form, ...]:
        lines = [self.line, *self._rounded_early] if text != self.line.text else [self.line]
        return forms_of(lines, text, self.point.game.model.known.lines) if self.line.stack else ()

    @cached_property
    def _rounded_early(self) -> list[OutputLine]:
        """A program may go on from an amount as it was shown, such as a tip in whole cents."""
        model, history = self.point.game.model, self.histories[0]
        if not (model.known.lines.places and any(type(x.raw) is float for x in self.line.values)):
            return []
        if history.trace.rounded is None:
            game = Watched(history, 0)
            game.places, game.horizon = model.known.lines.places, history.horizon
            history.trace.rounded = game.run().lines
        lines = history.trace.rounded[self.point.line : self.point.line + 1]
        return [
            line for line in lines if line.kind == self.line.kind and line.text != self.line.text
        ]

    def trouble(self) -> str:
        return ""

    def objection(self) -> str | None:
        for draw in self._newly_beyond(is_hidden=False):
            shown = draw.option(draw.domain[0])
            return f"This shows {shown}, and the draw must be {_range_of(draw)}."
        return None

    def _newly_beyond(self, *, is_hidden: bool) -> Iterator[Draw]:
        """The draws outside their range that this line is the first to go by."""
        for draw in self.histories[0].beyond:
            hidden = self.point.game.model.survey.showing.hidden_places
            is_new = all(old.number != draw.number for old in self.point.histories[0].beyond)
            if is_new and (draw.place in hidden) == is_hidden:
                yield draw

    def sketch(self, *, is_printed: bool = False) -> Form:
        shown = [value.shown for value in self.line.values]
        form, text = form_of(self.line, shown, self.point.game.model.known.lines), self._text or ""
        printed, free = numbers_in(text), [] if self._origin else self._free_places()
        values, holes = list(form.values), [value.hole for value in self.line.values]

        def is_there(place: int) -> bool:
            value = values[place]
            beside = printed[place : place + 1] if len(printed) == len(values) else printed
            is_shown = value.shown in text or (value.type == "sequence" and places(value, text))
            if value.type == "number":
                alike = sum(other.atoms == value.atoms for other in values[: place + 1])
                is_shown = beside.count(value.atoms[0]) >= (1 if beside is not printed else alike)
            return value.is_optional or bool(is_printed and is_shown)

        if unknown := [place for place in free if not is_there(place)]:
            # What is worked out from a draw is as unknown as that is.
            unknown += [n for n, hole in enumerate(holes) if hole.is_drawn and n not in free]
        for place in unknown:
            name = holes[place].label.lower()
            values[place] = Value(f"<{name}>", "unknown", (), name)
        text = interleaved(form.words, (value.shown for value in values))
        return Form(text, form.words, tuple(values))

    def _free_places(self) -> list[int]:
        """Of the values that the program chooses: its draws, or else what is made of new ones."""
        known, values = self.point.game.model.known, list(enumerate(self.line.values))
        if self.point.game.model.survey.is_searched:
            return [n for n, value in values if value.hole.is_drawn]
        straight = [
            n for n, value in values if known.lines.name_of_value(value) in known.outline.straight
        ]
        if len(self.histories[0].picks) > len(self.point.histories[0].picks):
            return straight or [n for n, value in values if value.hole.is_drawn]
        others = [due.line.values for due in self.point.due() if due.step is self.step]
        return [n for n, _ in values if len({own[n].shown for own in others}) > 1]

    def after(self, reply: str | None = None) -> Histories:
        if reply is None:
            return self._after
        script, is_shared = self.point.game.script, self._is_opening
        histories = [
            own.replied(reply, script.trace_after(own, reply), is_shared) for own in self.histories
        ]
        return Histories(
            self.point.game, histories, self.point.line + 1, self.point.outcomes, self.point.at
        )

    @cached_property
    def _after(self) -> Histories:
        point, at = self.point, self.point.at
        # A short line may also be a part of an earlier one, which was extra.
        for text in (f"\n{self._text}\n", self._text) if self._text else ():
            if (found := f"\n{point.outcomes.text}\n".find(text, at)) >= 0:
                at = found + len(text) - text.endswith("\n")
                break
        line = point.line + (self.step.role is Role.SAY)
        return Histories(point.game, self.histories, line, point.outcomes, at)

    def choose(self, mover: Replier, others: Sequence[Due]) -> str | None:
        model, script, *_ = self.point.game
        random, taste = mover.random, script.luck
        if self._is_opening:
            random = Random(f"{(taste := taste % OPENINGS)} {self.point.line}")
        history = random.choice(self.histories)
        if len(history.replies) > model.survey.most_replies:
            return None
        scripted = script.reply_after(history)
        return model.survey.replies.choose(history, random, taste) if scripted is None else scripted

    @property
    def _is_opening(self) -> bool:
        is_wide = self.point.game.model.survey.has_openings and len(self.histories) > MANY_OUTCOMES
        return is_wide and self.histories[0].shared is not None

    def likely_replies(self) -> list[str]:
        return self.point.game.model.survey.replies.usual(self.line)[:4]


def _beyond(history: History) -> tuple[tuple[int, int], ...]:
    """The number and the outcome of each draw that was read as outside its range."""
    return tuple((draw.number, draw.domain[0]) for draw in history.beyond)


def _range_of(draw: Draw) -> str:
    return f"from {draw.options[0]} to {draw.options[-1]}"


def _is_outside(history: History) -> bool:
    failure = history.trace.failure
    return bool(failure and not history.beyond and "Impossible" not in failure.text)
