"""The jobs that `grader verify` gives to its workers."""

from collections.abc import Generator, Iterable
from contextlib import closing
from typing import Any, Literal

from msgspec import Struct

from grader.authoring.coverage import Reached, trace
from grader.authoring.samples import Sample
from grader.dialogue.observations import FAULTS, SLIPS
from grader.errors import GraderError
from grader.grading.executor import JobFailure, run_jobs
from grader.grading.grade import grade, open_table
from grader.grading.plan import Plan
from grader.grading.results import Result
from grader.grading.submission import find_program
from grader.process.model import BuildError, RunOptions
from grader.spec.model import WORDING, Spec


class Settings(Struct, frozen=True, kw_only=True):
    options: RunOptions = RunOptions()
    seeds: int = 1
    workers: int | None = None
    mutants: bool = False
    # Play only so many of the mutants, drawn with this seed.
    sample: int | None = None
    sample_seed: int = 1


class Trial(Struct, frozen=True, kw_only=True):
    """`grade` gives a Result, and `trace` what was Reached.

    `screen` gives None as soon as a run goes wrong, unless under a rule in `watched`. Otherwise
    it gives the Result.
    """

    task: Literal["grade", "trace", "screen"]
    sample: Sample
    seed: int
    options: RunOptions
    watched: frozenset[str] = frozenset()


def run_trials(
    spec: Spec, trials: Iterable[Trial], settings: Settings
) -> Generator[tuple[Trial, Any], None, None]:
    jobs = run_jobs(attempt, spec, trials, options=settings.options, workers=settings.workers)
    with closing(jobs):
        for trial, outcome in jobs:
            if isinstance(outcome, JobFailure):
                raise GraderError(f"{trial.sample.name} could not be graded: {outcome.message}")
            yield trial, outcome


def attempt(spec: Spec, trial: Trial) -> Result | Reached | None:
    if trial.task == "trace":
        return trace(spec, trial.sample.files, seed=trial.seed, options=trial.options)
    broken = _first_to_break(spec, trial) if trial.task == "screen" else None
    if broken is not None and broken not in trial.watched:
        return None
    return grade(spec, trial.sample.files, seed=trial.seed, options=trial.options)


def lost_rules(result: Result) -> frozenset[str]:
    return frozenset(rule.id for rule in result.rules if rule.status != "passed")


def failed_rules(result: Result) -> set[str]:
    """Less those that were only not seen, which shows nothing about them."""
    return {rule.id for rule in result.rules if rule.status == "failed"}


def _first_to_break(spec: Spec, trial: Trial) -> str | None:
    found = find_program(spec, trial.sample.files)
    if found is None:
        return None
    try:
        with open_table(spec, found, trial.options) as table:
            for game in table.play_all(Plan(spec, trial.seed).runs()):
                for one in game.observations:
                    if one.kind in FAULTS:
                        return one.rule
                if any(one.kind in SLIPS for one in game.observations):
                    # Without a rule for wording, only the scorer knows what a slip costs.
                    return WORDING if any(rule.id == WORDING for rule in spec.rules) else None
    except BuildError:
        return spec.default_rule
    return None
