"""`grader replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options
from grader.grading.replay import replay
from grader.grading.secret_seed import PUBLIC_SEED
from grader.process.runner import this_machine
from grader.reports.submission.text_report import Writer, wants_colour
from grader.submission.infer import spec_for
from grader.submission.program import as_named
from grader.submission.reader import read_submission


def command(
    path: Annotated[Path, typer.Argument(help="The program, or the folder that holds it.")],
    run: Annotated[str, typer.Option(help="The run's name, as a report gives it.")],
    assignment: options.OptionalAssignment = None,
    seed: options.Seed = PUBLIC_SEED,
    key: Annotated[str, typer.Option(help="From your feedback, in place of the seed.")] = "",
    runner: options.Runner = "auto",
    no_sandbox: options.NoSandbox = False,
) -> None:
    """Play one run again, and show all of it."""
    files = read_submission(path).files
    machine = this_machine(options.run_options(runner, no_sandbox))
    spec = spec_for(path, files, assignment)
    again = replay(spec, as_named(spec, files, path), run, seed=seed, key=key, open_runner=machine)
    print(*Writer(wants_colour(sys.stdout)).replay(again), sep="\n")
    raise typer.Exit(1 if again.faults else 0)
