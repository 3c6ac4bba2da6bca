"""The functions that `grader.__all__` offers."""

from os import PathLike, fspath
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GraderError, as_grader_error
from grader.grading.grade import grade
from grader.process.interface import RunnerName, RunOptions
from grader.process.runner import this_machine
from grader.reports.submission.replay_command import with_replay
from grader.results import Result, for_student
from grader.submission.infer import spec_for
from grader.submission.program import as_named
from grader.submission.reader import read_submission


def check(
    path: str | PathLike[str],
    assignment: str | PathLike[str] | None = None,
    *,
    seed: int = 1,
    runner: RunnerName = "auto",
    sandbox: bool = True,
) -> Result:
    """Grade a file or a folder, as `grader check` does. Raises GraderError if it cannot."""
    with as_grader_error():
        path, named = Path(path), fspath(assignment or "")
        hand_in = read_submission(path)
        if hand_in.problems and not hand_in.files:
            raise GraderError(" ".join(hand_in.problems))
        spec = spec_for(path, hand_in.files, named)
        machine = this_machine(RunOptions(runner=runner, sandbox=sandbox))
        result = grade(spec, as_named(spec, hand_in.files, path), seed=seed, open_runner=machine)
        if hand_in.problems and not result.graded_files:
            raise GraderError(" ".join(hand_in.problems))
        result = replace(result, notes=(*hand_in.problems, *result.notes))
        return for_student(with_replay(result, str(path), named or spec.name))
