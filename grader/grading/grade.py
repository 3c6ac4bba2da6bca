"""Grades one submission, whatever kind of spec it is for."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from grader.grading.plan import Plan
from grader.grading.play import Table, limits_of
from grader.grading.results import Fault, Result, RuleResult
from grader.grading.score import Scorer, rule_result
from grader.grading.source import Source
from grader.grading.submission import Files, Found, find_program
from grader.grading.variety import judge_variety
from grader.process.model import BuildError, Program, RunOptions
from grader.process.runner import open_runner
from grader.spec.model import Spec
from grader.version import VERSION

_MAX_BUILD_OUTPUT = 4000


def grade(spec: Spec, files: Files, *, seed: int, options: RunOptions) -> Result:
    results = [_grade_program(part, spec, files, seed, options) for part in spec.programs]
    return _combine(spec, results) if spec.parts else results[0]


@contextmanager
def open_table(spec: Spec, found: Found, options: RunOptions) -> Iterator[Table]:
    program = Program(files=found.files, run=spec.run, build=spec.build)
    with open_runner(program, limits_of(spec), options) as runner:
        yield Table(spec, runner, found.files)


def _grade_program(spec: Spec, whole: Spec, files: Files, seed: int, options: RunOptions) -> Result:
    if spec.referee:
        from grader.grading.referee import judge

        return judge(spec, files, seed=seed, options=options)
    found = find_program(spec, files, within=whole)
    if found is None:
        names = ", ".join(sorted(files)[:8]) or "nothing"
        return _unplayed(spec, seed, f"There is no {spec.file} in what was handed in ({names}).")
    source = Source(spec, found)
    try:
        result = _play_and_score(Plan(spec, seed), found, source, options)
        result = _with_own_values(result, spec, found, source, options)
    except BuildError as error:
        message = f"Your program did not build:\n{str(error)[:_MAX_BUILD_OUTPUT].rstrip()}"
        result = _unplayed(spec, seed, "", Fault(message=message, kind="build"))
    manual = [
        rule_result(rule, "pending", evidence=source.ask(rule.evidence))
        for rule in spec.rules
        if rule.manual
    ]
    return replace(
        result,
        manual=tuple(manual),
        notes=found.notes + result.notes,
        graded_files={spec.file: found.handed_in_as},
    )


def _with_own_values(
    first: Result, spec: Spec, found: Found, source: Source, options: RunOptions
) -> Result:
    """Data built into a program breaks one rule. The others are judged again on that data."""
    failed = {rule.id: rule for rule in first.rules if rule.status == "failed"}
    own = source.own_values() if failed else None
    if own is None or own[0].id not in failed:
        return first
    broken, values = own
    # What must turn up over many runs was worked out for the spec's data.
    rules = tuple(
        replace(rule, across=()) if broken.id in (rule.id, *rule.follows) else rule
        for rule in spec.rules
    )
    plan = Plan(replace(spec, rules=rules), first.seed, values)
    second = _play_and_score(plan, found, source, options)
    scored = tuple(failed[rule.id] if rule.id == broken.id else rule for rule in second.rules)
    score = _result(spec, first.seed, scored).score
    if score <= first.score:
        return first
    note = f"The rules other than {broken.id} were judged on the data in your program."
    return replace(second, rules=scored, score=score, notes=(*second.notes, note))


def _play_and_score(plan: Plan, found: Found, source: Source, options: RunOptions) -> Result:
    spec, seed = plan.spec, plan.seed
    with open_table(spec, found, options) as table:
        runs = plan.runs()
        games = list(table.play_all(runs))
        skipped = len(runs) - len(games)
        variety = {
            rule.id: [judge_variety(rule, across, plan, table, games) for across in rule.across]
            for rule in spec.rules
        }
    scorer = Scorer(spec, source, games, variety)
    notes = scorer.notes()
    if skipped:
        notes.append(
            f"Your program could not be played to the end, so {skipped} runs were left out."
        )
    return replace(
        _result(spec, seed, (scorer.score(rule) for rule in spec.rules if not rule.manual)),
        runs=len(games),
        notes=tuple(notes),
        runner=table.runner.name,
        protections=table.runner.protections,
    )


def _unplayed(spec: Spec, seed: int, note: str, fault: Fault | None = None) -> Result:
    rules = [
        rule_result(rule, "failed", faults=(fault,))
        if fault and rule.id == spec.default_rule
        else rule_result(rule, "unseen")
        for rule in spec.rules
        if not rule.manual
    ]
    manual = tuple(rule_result(rule, "pending") for rule in spec.rules if rule.manual)
    return replace(_result(spec, seed, rules), manual=manual, notes=(note,) if note else ())


def _result(spec: Spec, seed: int, rules: Iterable[RuleResult]) -> Result:
    scored = tuple(rules)
    return Result(
        assignment=spec.name,
        title=spec.title,
        seed=seed,
        score=round(sum(rule.earned for rule in scored), 6),
        max_score=round(sum(rule.points for rule in scored), 6),
        runs=0,
        rules=scored,
        grader_version=VERSION,
    )


def _combine(lab: Spec, parts: list[Result]) -> Result:
    def in_lab(part: Result, rule: RuleResult) -> RuleResult:
        prefix = f"{part.assignment}/"
        faults = tuple(
            replace(fault, kind=prefix + fault.kind, run=fault.run and prefix + fault.run)
            for fault in rule.faults
        )
        return replace(rule, id=prefix + rule.id, faults=faults)

    played = next((part for part in parts if part.runner), parts[0])
    return replace(
        _result(lab, played.seed, (in_lab(part, rule) for part in parts for rule in part.rules)),
        runs=sum(part.runs for part in parts),
        manual=tuple(in_lab(part, rule) for part in parts for rule in part.manual),
        notes=tuple(f"{part.assignment}: {note}" for part in parts for note in part.notes),
        graded_files={name: file for part in parts for name, file in part.graded_files.items()},
        runner=played.runner,
        protections=played.protections,
    )
