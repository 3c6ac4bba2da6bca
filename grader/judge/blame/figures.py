"""Carries a program's wrong numbers forward, as a teacher does.

The model goes through a run again, and takes each number that the program showed for a variable in
place of its own. A fault that is then right is no mistake. One that is still wrong does not follow
from a wrong value, unless both go by something that the program never showed. A value that the
program is seen not to go on with is only shown wrongly, and nothing follows from it.
"""

from collections.abc import Iterator, Set
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import takewhile

from grader.judge.blame.shown import Number, ShownRun, is_unrounded, numbers, wrong_text
from grader.judge.bounds import FLOAT_ERROR
from grader.judge.due import Step
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.player import Played
from grader.judge.retrace import Retrace
from grader.python_source import closure

_DETOURS = {Kind.MISSING, Kind.STRAY, Kind.WRONG_LINE}


class Figures:
    def __init__(self, games: list[Played]) -> None:
        self.shown, self._own_run = cache(ShownRun), cache(_OwnRun)
        games = [game for game in games if any(f.kind is Kind.WRONG_VALUE for f in game.faults)]
        self._wrong = [own.seen for game in games for own in self.shown(game).wrong.values()]
        # The steps whose wrong numbers the program goes on with: those that fit its runs best.
        every = self._used = frozenset(seen.step for seen in self._wrong)
        for step in sorted(every, key=lambda step: step.number):
            if any(self._own(game, self._used).broken for game in games):
                with_it, without = (
                    sum(self._own(game, way).misfit(step) for game in games)
                    for way in (self._used, self._used - {step})
                )
                self._used -= {step} if without < with_it else set()
        self.only_shown = (every - self._used).union(*map(_wrong_of_a_right_list, games))
        values = [x for game in games for x in game.faults if x.kind is Kind.WRONG_VALUE]
        self.unrounded = set(filter(is_unrounded, values))
        miscounted = {x.step for x in values if x not in self.unrounded}
        self.only_shown |= {x.step for x in self.unrounded} - miscounted

    def carried_from(self, game: Played, fault: Observation) -> list[Observation]:
        """If it is right on the program's own figures, the faults at the root of those."""
        if repeated := _repeated_from(game, fault):
            return repeated
        if not self._used or fault not in (own := self._own(game, self._used)).carried:
            return []
        roots = [seen for seen in own.behind(fault) if seen not in own.carried]
        roots = roots or [seen for seen, _ in own.figures.values() if seen not in own.carried]
        # Rounding may hide in this run what a step gets wrong in others.
        steps = {seen.step for seen in roots}
        wrong = [seen for seen in roots if seen.kind is Kind.WRONG_VALUE]
        return wrong or [seen for seen in self._wrong if seen.step in steps]

    def rules_out(self, game: Played, cause: Observation, fault: Observation) -> bool:
        """Whether the fault is wrong whatever lies behind an earlier wrong value."""
        if cause.kind is not Kind.WRONG_VALUE or cause.step in self.only_shown:
            return cause.kind is Kind.WRONG_VALUE
        run = self.shown(game)
        is_apart = run.unshown(cause).isdisjoint(run.unshown(fault))
        return is_apart and self._own(game, self._used).can_judge(fault)

    def doubted_by(self, game: Played, fault: Observation) -> set[str]:
        """The numbers that a fault may come of: its own variables, and any that are not shown."""
        if fault.step in self.only_shown:
            return set()
        run = self.shown(game)
        return run.unshown(fault) & {assignment.name for assignment in run.true.assigned}

    def _own(self, game: Played, steps: Set[Step]) -> "_OwnRun":
        return self._own_run(self.shown(game), steps)


class _OwnRun:
    """A run as the model has it on the figures that some steps showed."""

    def __init__(self, run: ShownRun, steps: Set[Step]) -> None:
        self._run = run
        rounded = {assignment: own for assignment, own in run.right.items() if own.number.margin}
        every = (rounded | run.wrong).items()
        self.figures = {assignment: own for assignment, own in every if own.seen.step in steps}
        # A rounded figure is tried at the edge of its margin too, to see how much that matters.
        inexact = {own.seen.step for own in self.figures.values() if own.number.margin}
        self._retraces = list(map(self._retrace, (None, *inexact))) if self.figures else [run.true]
        self.carried = set(filter(self._is_carried, run.game.faults)) if self.figures else set()
        faulty = {run.line_of[fault] for fault in run.game.faults}
        right = (seen for seen in self._retraces[0].values if seen.kind in HOLDS)
        broken = [line for line in right if line not in faulty and not self._is_kept(line)]
        lines = {seen for seen, _ in self.figures.values() if broken}
        hidden = {name for seen in lines for name in run.unshown(seen) - run.variables_of(seen)}
        # The right lines that the figures would have made otherwise, with no other way to be right.
        self.broken = sum(hidden.isdisjoint(run.unshown(line)) for line in broken)

    def misfit(self, step: Step) -> int:
        """A step's own faults are explained whether or not its numbers are only shown wrongly."""
        return self.broken - sum(fault.step is not step for fault in self.carried)

    def behind(self, fault: Observation) -> list[Observation]:
        """The other lines whose figures it goes by."""
        names = closure(fault.step.reads | fault.step.guards, self._run.game.run.model.uses)
        lines = (own.seen for assignment, own in self.figures.items() if assignment.name in names)
        return [seen for seen in lines if seen is not fault]

    def can_judge(self, fault: Observation) -> bool:
        """False if the figures change what is due there, in more than its numbers, or if the
        program may have taken a branch that the model did not follow.
        """
        earlier = takewhile(lambda seen: seen is not fault, self._run.game.faults)
        if any(seen.kind in _DETOURS and seen.step.is_outcome for seen in earlier):
            return False
        line, true = self._run.line_of[fault], self._run.true
        turn = [seen for seen in self._run.game.turns[line.turn] if seen in true.values]
        return line in turn and all(
            all(retrace.agrees.get(seen) == true.agrees[seen] for seen in turn)
            and (self._run.wrong_numbers[fault] or retrace.values[line] == true.values[line])
            for retrace in self._retraces
        )

    def _retrace(self, at_edge: Step | None) -> Retrace:
        figures = {
            assignment: number.value + number.margin * (seen.step is at_edge)
            for assignment, (seen, number) in self.figures.items()
        }
        self._run.game.run.model.retrace(self._run.game, retrace := Retrace(figures))
        return retrace

    def _is_carried(self, fault: Observation) -> bool:
        line, wrong = self._run.line_of[fault], self._run.wrong_numbers[fault]
        if fault.kind is Kind.WRONG_TURN:
            return self._agrees(line)
        if not (wrong and all(self._gives(line, *pair) for pair in wrong.items())):
            return False
        return any(
            self._numbers(retrace, line, place) != self._numbers(self._run.true, line, place)
            for retrace in self._retraces
            for place in wrong
        ) or bool(self._retraces[1:] and self.behind(fault))

    def _is_kept(self, line: Observation) -> bool:
        true, own = self._run.true.values.get(line, ()), self._retraces[0].values[line]
        return self._agrees(line) and all(
            self._gives(line, place, number)
            for place, (value, other) in enumerate(zip(true, own, strict=False))
            for number in numbers(value.text)[: value.text != other.text]
        )

    def _agrees(self, line: Observation) -> bool:
        return any(all(retrace.agrees.get(line, [False])) for retrace in self._retraces)

    def _gives(self, line: Observation, place: int, printed: Number) -> bool:
        """Whether one of a line's values comes to this number on the figures."""
        found = [self._numbers(retrace, line, place) for retrace in self._retraces]
        if not all(found):
            return False
        own, *edges = (each[0] for each in found)
        margin = printed.margin or Fraction(own.value.denominator > 1, 2)
        margin += sum(abs(edge.value - own.value) for edge in edges) + 2 * own.margin * bool(edges)
        return abs(own.value - printed.value) <= margin * (1 + FLOAT_ERROR)

    def _numbers(self, retrace: Retrace, line: Observation, place: int) -> list[Number]:
        if line not in retrace.values or line not in self._run.true.values:
            return []
        assignment = self._run.true.values[line][place].assignment
        if assignment in self.figures and self.figures[assignment].seen is line:
            # This line gave the figure, so it is held against what that took the place of.
            with suppress(KeyError, ValueError, OverflowError):  # Not assigned, or not finite.
                return [Number(Fraction(retrace.assigned[assignment]), Fraction())]
            return []
        return numbers(retrace.values[line][place].text)


def _repeated_from(game: Played, fault: Observation) -> list[Observation]:
    """The earlier line whose wrong text makes this one right, in place of the text that is due."""
    if not (fault.kind is Kind.WRONG_VALUE and fault.due):
        return []
    values = fault.due.sketch(is_printed=True).values
    due, has_text = [x.shown.strip() for x in values], any(x.type == "text" for x in values)
    earlier = takewhile(lambda seen: seen is not fault, game.faults if has_text else ())
    for seen in {seen.step: seen for seen in earlier}.values():
        is_linked = seen.step is not fault.step and seen.step.reads & fault.step.reads
        own = wrong_text(seen) if is_linked else {}
        if own.keys() & due and all(own.get(text, text) in (fault.actual or "") for text in due):
            return [seen]
    return []


def _wrong_of_a_right_list(game: Played) -> Iterator[Step]:
    """The steps that were last wrong about a list which another line then shows rightly, whole."""
    wrong: set[Step] = set()
    for seen in game.observations:
        if seen.kind is Kind.WRONG_VALUE and seen.step.reads:
            wrong.add(seen.step)
        elif wrong and seen.kind in HOLDS and seen.due and not seen.step.is_row:
            wrong.discard(seen.step)
            values = seen.due.sketch(is_printed=True).values
            if any(value.type == "sequence" and value.atoms for value in values):
                yield from (step for step in wrong if step.reads <= seen.step.settles)
