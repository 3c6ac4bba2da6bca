"""Grades one submission, whatever kind of spec it is for."""

from functools import partial

from msgspec.structs import replace

from grader.checks.dialogue.stops import describe_unreadable
from grader.checks.findings import Finding, Outcome
from grader.checks.python_version import THIS_PYTHON, with_version_check
from grader.checks.refusals import with_refusals
from grader.checks.source import Source
from grader.checks.unit_test_tricks import with_suspicions
from grader.crash import Crash
from grader.grading.own_data import own_data
from grader.grading.replay import plan_of
from grader.grading.run_keys import with_keys
from grader.grading.runs import check_runs
from grader.grading.score import combine, score
from grader.grading.with_tests import with_functions
from grader.judge.plan import Plan
from grader.process.interface import BuildError, OpenRunner
from grader.python_source import syntax_error
from grader.results import Fault, Result
from grader.spec.model import Spec
from grader.submission.names import Files
from grader.submission.program import Found, NoProgram, find_program

_MAX_BUILD_OUTPUT = 4000


def grade(
    spec: Spec,
    files: Files,
    *,
    seed: int,
    open_runner: OpenRunner,
    until_fault: bool = False,
    causes: bool = True,
) -> Result:
    """With `until_fault`, play ends at the first run that goes wrong.

    `causes` change no points, so they can be left out where nobody will read the report.
    """
    causes = causes and not until_fault

    def grade_part(part: Spec) -> Result:
        try:
            found = find_program(part, files, within=spec)
            source = Source(part, found)
            outcome = check(part, found, source)
        except NoProgram as error:
            missing = Outcome(notes=[str(error)])
            return score(
                part, seed, _unplayable(part, str(error), "no program") if part.referee else missing
            )
        outcome.notes[:0] = found.notes
        result = replace(score(part, seed, outcome), graded_files={part.file: found.handed_in_as})
        result = with_suspicions(with_refusals(result, source), part, source)
        if part.solution:
            return result  # A kit has only recorded games, so no key could play this run there.
        return with_keys(result, partial(plan_of, part, seed, found, source))

    def check(part: Spec, found: Found, source: Source) -> Outcome:
        try:
            if part.referee:
                # Imported here, so that checking a dialogue starts quickly.
                from grader.checks.referee.entry import entry_of
                from grader.checks.referee.ladder import check_match

                outcome = check_match(part, entry_of(part, found), seed, open_runner)
                if not outcome.worked and (unreadable := _unreadable(part, found, source)):
                    others = [
                        finding for finding in outcome.findings if finding.rule != unreadable.rule
                    ]
                    outcome.findings = [unreadable, *others]
                outcome.findings += source.findings()
                return outcome
            if part.has_fresh_runs or part.examples:
                outcome = _check_dialogue(
                    part, seed, found, source, open_runner, until_fault, causes
                )
            else:
                outcome = Outcome(findings=list(source.findings()))
            if until_fault and outcome.failed():
                return outcome
            return with_functions(outcome, Plan(part, seed), found, source, open_runner, causes)
        except BuildError as error:
            message = f"Your program did not build:\n{str(error)[:_MAX_BUILD_OUTPUT].rstrip()}"
            return _unplayable(part, message, "build")

    results = [grade_part(part) for part in spec.programs]
    result = combine(spec, results) if spec.parts else results[0]
    result = replace(result, doubts=tuple(doubt for part in results for doubt in part.doubts))
    if any(fault.stage == "start" for rule in result.rules for fault in rule.faults):
        return with_version_check(result, files, THIS_PYTHON)
    return result


def _unplayable(spec: Spec, message: str, kind: str) -> Outcome:
    fault = Fault(message=message, kind=kind, stage="start", hint_applies=False)
    return Outcome(findings=[Finding(spec.default_rule, fault=fault)])


def _unreadable(spec: Spec, found: Found, source: Source) -> Finding | None:
    """A referee knows only that a program ended. A syntax error is told as in a dialogue."""
    error = syntax_error(found.files[found.file]) if found.file.endswith(".py") else None
    if error is None:
        return None
    crash = Crash(f"{type(error).__name__}: {error.msg}", found.file, error.lineno or 0)
    fault = Fault(
        message=describe_unreadable(crash),
        kind="syntax",
        stage="start",
        source=source.evidence(crash.error, crash.line, crash.file),
        hint_applies=False,
    )
    return Finding(spec.default_rule, fault=fault)


def _check_dialogue(
    spec: Spec,
    seed: int,
    found: Found,
    source: Source,
    open_runner: OpenRunner,
    until_fault: bool,
    causes: bool,
) -> Outcome:
    first = check_runs(Plan(spec, seed), found, source, open_runner, until_fault, causes)
    if until_fault or not (first.failed() or first.strayed):
        return first
    own = own_data(spec, seed, found, source)
    if own is None or not own.may_explain(
        first, lambda plan: check_runs(plan, found, source, open_runner, True)
    ):
        return first
    if score(spec, seed, first).lost() == {own.rule.id} and not own.is_certain:
        return first  # There is nothing to win back.
    second = own.merged(first, check_runs(own.plan, found, source, open_runner, causes=causes))
    if second.strayed and not own.is_certain:
        return first
    return max(first, second, key=lambda outcome: score(spec, seed, outcome).score)
