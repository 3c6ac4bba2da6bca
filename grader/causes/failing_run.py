"""What one failing run says of each statement, before any edit has been tried."""

import ast
import re
from collections import Counter
from collections.abc import Callable
from typing import Literal, NamedTuple

from grader.causes.repairs import REWRITE, Repair, Repairer
from grader.causes.reruns import Case, Executed
from grader.causes.slicing import RunTrace
from grader.causes.statements import Statement, Statements

# A value, the words, or that the program came there at all.
Wrong = Literal["value", "words", "path"]

# After this many of a statement's edits, the next counts as half as likely.
_EDITS_OF_A_LINE = 20
# At this distance, a statement counts as not in the slice at all.
_FAR = 12
_WORD = re.compile(r"-?\d+(?:\.\d+)?|\w+")


class Symptom(NamedTuple):
    case: Case
    # The events at which the fault shows.
    shows_at: Callable[[RunTrace], list[Executed]]
    wrong: Wrong
    expected: str = ""
    actual: str = ""
    # Whether the draws were all allowed. To change one then only steers round the fault.
    has_fair_draws: bool = False
    # The line is in the program's own words, so an edit may only have changed how it is read.
    is_in_doubt: bool = False
    # Whether the code for the line that is due seems to be missing. Then no test is to blame.
    is_unwritten: bool = False


class SuspectLine(NamedTuple):
    line: int
    # The time that it ran which is nearest to the fault.
    event: Executed
    is_confirmed: bool = False
    slip: str = ""


class FailingRun:
    """A statement's odds are its place in the spectrum, over its distance in the slice."""

    def __init__(
        self,
        program: Statements,
        symptom: Symptom,
        trace: RunTrace,
        starts: list[Executed],
        spectrum: Callable[[Statement], float],
    ) -> None:
        self.program, self.symptom, self.trace, self.starts = program, symptom, trace, starts
        self.is_unset = symptom.actual.startswith(("NameError", "UnboundLocalError"))
        self.spectrum = spectrum
        for event in starts if symptom.wrong == "value" else ():
            prompts = trace.statement[event].prompts
            trace.clear_of(event, prompts if event.raised else _shown_rightly(event, symptom))
        self.slice = trace.distances(starts, values_only=symptom.wrong == "words")
        self._events = trace.events[: max(trace.events.index(starts[-1]) + 1, starts[-1].end)]
        by_distance = sorted(self._events, key=lambda event: -self.slice.get(event, _FAR))
        self.nearest = {trace.statement[event]: event for event in by_distance}
        odds = {
            statement: spectrum(statement) ** 2 / (2 + min(self.slice.get(event, _FAR), _FAR))
            for statement, event in self.nearest.items()
        }
        self.odds = dict(sorted(odds.items(), key=lambda pair: -pair[1]))

    def repairs(self) -> list[Repair]:
        """Likeliest first, but a long statement's many edits must not use up all the work."""
        program, symptom = self.program, self.symptom
        # Rewording one outcome's line as another's would only hide a wrong turn.
        actual = symptom.actual * (symptom.wrong != "path" and not symptom.is_in_doubt)
        repairer = Repairer(program, self.trace, self._events, symptom.expected, actual)
        ranked = [
            (odds / (_EDITS_OF_A_LINE + number), repair)
            for statement, odds in self.odds.items()
            if self._is_worth_editing(statement)
            for number, repair in enumerate(repairer.repairs(statement))
            if not (symptom.has_fair_draws and program.changes_a_draw(statement, repair.edit[1:3]))
            # A function that goes on to return something has not printed in place of returning.
            if repair.slip != "printed_result" or self.trace.gives_none(self.nearest[statement])
        ]
        return [repair for _, repair in sorted(ranked, key=lambda pair: -pair[0])]

    def _is_worth_editing(self, statement: Statement) -> bool:
        if self.is_unset and self.nearest[statement] in self.starts:
            return False  # Any edit that no longer reads the name would seem to mend it.
        if self.nearest[statement] in self.slice or isinstance(statement.node, ast.Pass):
            return True
        # The slice misses what should have run, or should have changed something.
        return self.symptom.wrong != "words" and "print" not in statement.calls

    def suspect(self, repair: Repair) -> SuspectLine:
        statement, nth = repair.statement, repair.nth
        event = self.nearest[statement] if nth is None else self.trace.of(statement)[nth]
        if repair.slip and event.raised:  # The slip was made on an earlier pass.
            event = self.trace.of(statement)[0]
        return SuspectLine(repair.line, event, slip=repair.slip or "unsorted" * repair.sorts)

    def sharpened(self, suspect: SuspectLine) -> SuspectLine:
        """At the pass that made the wrong value, or at the test whose verdict it only relays."""
        trace, event = self.trace, suspect.event
        if suspect.slip or event.raised:
            return suspect
        if self.symptom.wrong == "path" and not suspect.is_confirmed:
            test = trace.decider_behind(event)
            return suspect if test is event else SuspectLine(test.line, test)
        wrong = _words(self.symptom.actual) - _words(self.symptom.expected)
        passes = (own for own in trace.of(trace.statement[event]) if own in self.slice)
        makers = (own for own in passes if wrong & _made_by(own))
        is_maker = wrong & _made_by(event) or self.symptom.wrong != "value"
        return suspect if is_maker else suspect._replace(event=next(makers, event))

    def may_cheat(self, repair: Repair) -> bool:
        """An edit that changes how a secret is tested, or that reads it, can make a game pass for
        one with another secret."""
        trace = self.trace
        sources = trace.distances([self.nearest[repair.statement]], values_only=True)
        reach = trace.events if repair.tier == REWRITE else () if repair.slip else sources
        return self.symptom.wrong == "path" and any(trace.statement[e].draws for e in reach)

    def adds_nothing(self, suspect: SuspectLine) -> bool:
        """Whether it only printed or asked what should not have come, which the report shows."""
        statement = self.trace.statement[suspect.event]
        is_plain = statement.is_simple and not statement.computes(self.program.functions)
        is_shown = suspect.event in self.starts and statement.calls & {"print", "input"}
        is_told = self.symptom.wrong == "path" or (
            self.symptom.wrong == "value" and not statement.variables
        )
        return is_told and is_plain and bool(is_shown) and not suspect.slip

    def lateness(self, repair: Repair) -> int:
        """A value can be converted anywhere on its way. The place for that is where it is made,
        but the place to sort it is where it is used."""
        late = self._events.index(self.suspect(repair).event) if repair.tier == REWRITE else 0
        return -late if repair.sorts else late


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text))


def _made_by(event: Executed) -> Counter[str]:
    """The words and numbers that it has added to its variables."""
    return _words(" ".join(event.after.values())) - _words(" ".join(event.before.values()))


def _shown_rightly(event: Executed, symptom: Symptom) -> set[str]:
    """Of a line with several values: the variables that are not the wrong one."""
    due, given = _words(symptom.expected), _words(symptom.actual)
    words = {name: set(_WORD.findall(value)) for name, value in event.before.items()}
    wrong = {name for name in words if not words[name].isdisjoint(given - due)}
    return {name for name in words.keys() - wrong if wrong and words[name] <= due.keys()}
