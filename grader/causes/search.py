"""Ranks the lines that could cause a fault, by three methods of fault localisation together.

1. A dynamic slice of the failing run: what made the wrong value, and what chose the branch.
2. The spectrum (Ochiai): which lines run when it goes wrong, and not when it goes right.
3. Small edits and forced conditions, tried in the order of those two. A line is confirmed if an
   edit to it mends every case that goes wrong in this place and changes nothing that was right,
   and no other line has as plain an edit that does as well.
"""

import ast
from collections import Counter
from collections.abc import Callable
from math import sqrt

from grader.causes.confirming import Mender, Trials
from grader.causes.failing_run import FailingRun, SuspectLine, Symptom
from grader.causes.guesses import guesses, origin_of_none
from grader.causes.remarks import text_and_number
from grader.causes.repairs import CLASSIC, OFFSET, OPERATOR, REWRITE, Repair
from grader.causes.reruns import Case, Executed, Rerun
from grader.causes.slicing import RunTrace
from grader.causes.statements import Statement, Statements


class Search:
    """For the faults of one program."""

    def __init__(self, program: Statements, trials: Trials) -> None:
        self._program = program
        self._trials = trials
        self._proven: list[Repair] = []

    def suspect(self, symptom: Symptom, *, guess: bool) -> tuple[RunTrace, SuspectLine | None]:
        """One line at most, as a second is nearly always innocent. None if the fault cannot be
        repeated, or no line stands out. Unless it may `guess`, it needs an edit that is proof.
        """
        can_try = symptom.case in self._trials.real and (guess or self._trials.rerunner.work > 0)
        trace = self._trace(symptom.case) if can_try else RunTrace(self._program, Rerun(""))
        starts = symptom.shows_at(trace) if trace.events else []
        if not starts:
            return trace, None
        run = FailingRun(self._program, symptom, trace, starts, self._spectrum(symptom.case))
        menders = self._menders(symptom.case, run.repairs())
        menders.sort(key=lambda mender: (_quality(mender), run.lateness(mender.repair)))
        proofs = [mender for mender in menders if mender.is_proof]
        origin = next(origin_of_none(run), None)
        if origin and origin.slip == "printed_result":
            # The run proves that slip, so any other edit only steers round it.
            proofs = [proof for proof in proofs if proof.repair.slip]
        found: SuspectLine | None
        # Any edit that steers round such a comparison would seem to mend the crash.
        if proofs and not (starts[-1].raised and text_and_number(starts[-1], trace)):
            best = proofs[0]
            self._proven.append(best.repair)
            equals = {proof.repair.line for proof in proofs if _quality(proof) == _quality(best)}
            is_sure = len(equals) == 1 and best.repair.tier < OFFSET
            is_sure = is_sure and not (run.may_cheat(best.repair) or symptom.is_in_doubt)
            found = run.suspect(best.repair)
            found = found._replace(event=self._pass_mended(run, best.repair) or found.event)
            found = origin if origin and origin.slip and origin.event is found.event else found
            found = found._replace(is_confirmed=is_sure)
        else:
            found = next(guesses(run, menders), None) if guess else None
        return trace, None if not found or run.adds_nothing(found) else run.sharpened(found)

    def _pass_mended(self, run: FailingRun, repair: Repair) -> Executed | None:
        """Of an `if` that ran several times, the first at which the edit makes any difference."""
        passes = run.trace.of(repair.statement)
        if repair.slip or not (passes[1:] and isinstance(repair.statement.node, ast.If)):
            return None
        watched = self._program.watched()
        for (mended,) in self._trials.rerunner.run(
            [run.symptom.case], [repair.edit], watched=watched
        ):
            for number, (own, other) in enumerate(
                zip(run.trace.events, mended.events, strict=False)
            ):
                if (own.line, own.after, own.returned) != (other.line, other.after, other.returned):
                    return next((x for x in run.trace.events[number::-1] if x in passes), None)
        return None

    def _trace(self, case: Case) -> RunTrace:
        answers = self._trials.rerunner.run([case], [None], watched=self._program.watched())
        is_repeated = answers and case.is_repeated_by(answers[0][0])
        return RunTrace(self._program, answers[0][0] if is_repeated else Rerun(""))

    def _spectrum(self, failing: Case) -> Callable[[Statement], float]:
        counts: Counter[tuple[bool, Statement | None]] = Counter()
        cases = [case for case in self._trials.real if case.site in (None, failing.site)]
        for case in cases:
            lines = [line[:2] for line in self._trials.real[case].lines if line[2] <= case.turn]
            counts.update({(case.site is not None, self._program.at.get(line)) for line in lines})
        failures = sum(case.site is not None for case in cases)

        def ochiai(statement: Statement) -> float:
            wrong, right = counts[True, statement], counts[False, statement]
            return wrong / sqrt(failures * (wrong + right)) if wrong else 0.0

        return ochiai

    def _menders(self, case: Case, repairs: list[Repair]) -> list[Mender]:
        """Plain edits first, and no others once one holds."""
        ran = {repair.statement for repair in repairs}
        plain = [
            repair for tier in (CLASSIC, OPERATOR) for repair in repairs if repair.tier == tier
        ]
        others = [repair for tier in (REWRITE, OFFSET) for repair in repairs if repair.tier == tier]
        # One mistake often shows as several faults.
        proven = [repair for repair in self._proven if repair.statement in ran]
        menders: list[Mender] = []
        # The plain edits come twice, as the first share of the work may not reach the end of them.
        for batch in proven, plain, plain, others:
            if not any(mender.is_proof for mender in menders):
                menders += self._trials.menders(case, batch)
        return menders


def _quality(mender: Mender) -> tuple[bool, int, int]:
    return not mender.holds, -mender.merit, mender.repair.tier
