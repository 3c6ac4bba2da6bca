"""Proves a spec against its examples, its handout, its solution and its sample programs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from grader.assignment.claims import Claim, Problem
from grader.assignment.handout_check import check_handout
from grader.assignment.samples import Reference, Sample, base_of, find_reference, shown
from grader.drafting.from_solution import refuse_unsound, unreached_in
from grader.judge.models.solution import model_of
from grader.process.runner import this_machine
from grader.results import Result
from grader.spec.model import Spec
from grader.submission.reader import read_submission
from grader.text import counted
from grader.verify.coverage import check_coverage
from grader.verify.examples import check_examples
from grader.verify.fairness import check_fairness
from grader.verify.rounding import check_rounding
from grader.verify.survivors import check_mutants, failed_by_mutants
from grader.verify.trials import Trial, VerifyOptions, run_trials
from grader.verify.worthless import worthless_programs

# Each sample's results by its name, in the order of their seeds.
Results = dict[str, list[Result]]


def verify(spec: Spec, settings: VerifyOptions) -> Iterator[Claim]:
    """A lab's own check is that its programs are told apart; each part is verified by itself."""
    if spec.parts:
        yield _check_lab(spec, settings)
        return
    reference = find_reference(spec)
    yield check_examples(spec)
    yield check_handout(spec)
    results = _grade(spec, [reference.solution], settings)
    solution = _check_samples("solution", [reference.solution], results, settings)
    yield solution
    if solution.problems:
        # Whatever fails the solution would be reported again for every other program.
        yield Claim(name="the rest", summary="waits for the solution to pass", skipped=True)
        return
    junk, starter = worthless_programs(spec), _starter(spec)
    samples = [*reference.accepted, *reference.rejected]
    results = _grade(spec, samples, settings, once=[*junk, *starter])
    yield _check_samples("accepted", reference.accepted, results, settings)
    yield _check_samples("rejected", reference.rejected, results, settings)
    yield _check_junk(junk, starter, results)
    if spec.dialogue:
        yield check_coverage(spec, reference.solution.files, this_machine(settings.options))
    if spec.solution:
        refuse_unsound(spec, spec.solution)
        missed = tuple(unreached_in(model_of(spec).survey))
        summary = f"{len(missed)} not tried fully" if missed else "all are taken"
        yield Claim(name="branches", summary=summary, notes=missed)
    yield from check_rounding(spec, reference.solution, settings)
    yield _check_rules(spec, reference, results, settings)
    if settings.mutants:
        yield check_mutants(spec, reference, settings)
    if settings.fairness:
        grade_all = partial(_grade_sources, spec, reference.solution, settings)
        yield from check_fairness(
            spec, reference.solution, grade_all, settings.sample, settings.sample_seed
        )


def _grade_sources(
    spec: Spec, solution: Sample, settings: VerifyOptions, sources: Sequence[bytes]
) -> list[Result]:
    samples = [
        Sample(
            name=f"Variant {number} of {solution.name}", files=solution.files | {spec.file: source}
        )
        for number, source in enumerate(sources, 1)
    ]
    results = _grade(spec, [], settings, once=samples)
    return [results[sample.name][0] for sample in samples]


def _grade(
    spec: Spec, samples: Sequence[Sample], settings: VerifyOptions, *, once: Sequence[Sample] = ()
) -> Results:
    """`samples` are graded with every seed, and those in `once` with the first."""
    trials = [Trial(sample, seed + 1) for sample in samples for seed in range(settings.seeds)]
    trials += map(Trial, once)
    results: Results = defaultdict(list)
    for trial, result in sorted(run_trials(spec, trials, settings), key=lambda done: done[0].seed):
        results[trial.sample.name].append(result)
    return results


def _check_lab(lab: Spec, settings: VerifyOptions) -> Claim:
    solutions = [find_reference(part).solution for part in lab.parts]
    files = {name: data for solution in solutions for name, data in solution.files.items()}
    together = [Sample(name="the solutions in one folder", files=files)]
    return _check_samples("solution", together, _grade(lab, together, settings), settings)


def _check_samples(
    name: str, samples: Sequence[Sample], results: Results, settings: VerifyOptions
) -> Claim:
    if not samples:
        return Claim(name=name, summary=f"no programs in {name}/", skipped=True)
    wrong = [
        (sample, [result for result in results[sample.name] if not _is_as_named(sample, result)])
        for sample in samples
    ]
    total = len(samples) * settings.seeds
    right = total - sum(len(off) for _, off in wrong)
    claim = "exactly the rules named lost" if samples[0].loses else "full marks"
    return Claim(
        name=name,
        summary=f"{claim} in {right:,} of {total:,} "
        f"({counted(len(samples), 'program')}, {counted(settings.seeds, 'seed')})",
        problems=tuple(_misgraded(sample, off) for sample, off in wrong if off),
    )


def _is_as_named(sample: Sample, result: Result) -> bool:
    """A program that never gets going need not list the rules that it was not seen to keep."""
    never_started = result.score == 0 and bool(sample.loses)
    return sample.loses == result.lost() or (never_started and sample.loses == result.failed())


def _misgraded(sample: Sample, results: list[Result]) -> Problem:
    first = results[0]
    lost = [rule for rule in first.rules if rule.status != "passed"]
    names = [rule.id + (" (not seen)" if rule.status == "unseen" else "") for rule in lost]
    message = f"{sample.name} loses {', '.join(names) or 'nothing'} with seed {first.seed}"
    if sample.loses:
        message += f", and should lose {', '.join(sorted(sample.loses))}"
    if results[1:]:
        message += f". It is also graded wrongly with {counted(len(results) - 1, 'other seed')}"
    faults = (fault for rule in lost if rule.id not in sample.loses for fault in rule.faults)
    return Problem(message=f"{message}.", detail=first.notes, fault=next(faults, None))


def _starter(spec: Spec) -> list[Sample]:
    path = spec.handout / spec.file if spec.handout else None
    return (
        [Sample(name=shown(path), files=read_submission(path).files)]
        if path and path.is_file()
        else []
    )


def _check_junk(junk: list[Sample], starter: list[Sample], results: Results) -> Claim:
    messages = []
    for sample in junk:
        if earned := [rule.id for rule in results[sample.name][0].rules if rule.earned]:
            messages.append(f"{sample.name[0].upper()}{sample.name[1:]} earns {', '.join(earned)}.")
    summary = f"{len(junk) - len(messages)} of {counted(len(junk), 'program')} earn nothing"
    for sample in starter:
        result = results[sample.name][0]
        summary += f"; the starter gets {result.score:g}/{result.max_score:g}"
        if not result.lost():
            messages.append(f"{sample.name}, which students are given, gets full marks.")
    problems = tuple(Problem(message=message) for message in messages)
    return Claim(name="junk", summary=summary, problems=problems)


def _check_rules(
    spec: Spec, reference: Reference, results: Results, settings: VerifyOptions
) -> Claim:
    base = base_of(spec)
    # An inherited rule is the base's to prove.
    inherited = {rule.id for rule in base.rules} if base else set()
    rules = [rule for rule in spec.rules if not rule.manual and rule.id not in inherited]
    if not rules:
        return Claim(name="rules", summary="all are inherited or manual", skipped=True)
    failed = {name for own in results.values() for result in own for name in result.failed()}
    left = {rule.id for rule in rules} - failed
    # A small fault in behaviour is no test of a rule about the shape of the source.
    if played := left - {rule.id for rule in rules if rule.source}:
        left -= failed_by_mutants(spec, reference.solution, played, settings)
    folder = shown(reference.folder / "rejected")
    return Claim(
        name="rules",
        summary=f"{len(rules) - len(left)} of {counted(len(rules), 'rule')} seen to fail",
        problems=tuple(
            Problem(
                message=f"{rule.where}: no program fails `{rule.id}`. "
                f"Add one to {folder} that starts with the comment `loses: {rule.id}`."
            )
            for rule in rules
            if rule.id in left
        ),
    )
