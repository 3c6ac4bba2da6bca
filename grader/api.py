"""The functions that `grader.__all__` offers."""

from os import PathLike, fspath
from pathlib import Path

from grader.errors import GraderError
from grader.grading.grade import grade
from grader.grading.infer import infer_spec
from grader.grading.results import Result, for_student
from grader.grading.submission import read_submission
from grader.process.model import RunnerName, RunOptions
from grader.reports.replay import with_replay
from grader.spec.catalog import find_spec


def check(
    path: str | PathLike[str],
    assignment: str | PathLike[str] | None = None,
    *,
    seed: int = 1,
    runner: RunnerName = "auto",
    sandbox: bool = True,
) -> Result:
    """Grade a file or a folder, as `grader check` does. Raises GraderError if it cannot."""
    path = Path(path)
    if path.suffix.lower() == ".zip":
        raise GraderError(f"{path} is an archive. Unpack it, and check the folder.")
    files = read_submission(path)
    spec = infer_spec(path, files) if assignment is None else find_spec(fspath(assignment))
    result = grade(spec, files, seed=seed, options=RunOptions(runner=runner, sandbox=sandbox))
    named = spec.name if assignment is None else fspath(assignment)
    return for_student(with_replay(result, str(path), named))
