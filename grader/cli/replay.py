"""`grader replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options
from grader.grading.infer import infer_spec
from grader.grading.rerun import rerun
from grader.grading.submission import read_submission
from grader.reports.terminal import Writer, wants_colour
from grader.spec.catalog import find_spec


def command(
    path: Annotated[Path, typer.Argument(help="The program, or the folder that holds it.")],
    run: Annotated[str, typer.Option(help="The run's name, as a report gives it.")],
    assignment: options.OptionalAssignment = None,
    seed: options.Seed = options.DEFAULT_SEED,
    runner: options.Runner = options.RunnerChoice.auto,
    no_sandbox: options.NoSandbox = False,
) -> None:
    """Play one run again, and show all of it."""
    files = read_submission(path)
    spec = find_spec(assignment) if assignment else infer_spec(path, files)
    again = rerun(spec, files, run, seed=seed, options=options.run_options(runner, no_sandbox))
    writer = Writer(wants_colour(sys.stdout))
    marked = [fault.line for fault in again.faults]
    print(*writer.screen(again.command, again.files, again.transcript, marked), sep="\n")
    for fault in again.faults:
        print("", *writer.fault(fault, in_full=False), sep="\n")
    if not again.faults:
        print("\nNothing went wrong in this run.")
    raise typer.Exit(1 if again.faults else 0)
