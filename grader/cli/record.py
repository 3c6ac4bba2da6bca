"""`grader record`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.authoring.checks import Check
from grader.authoring.examples import disagreement
from grader.authoring.insert import add_example, as_yaml
from grader.authoring.record import blank_example, record
from grader.authoring.samples import Sample, find_reference
from grader.cli import options
from grader.errors import GraderError
from grader.grading.submission import read_submission
from grader.reports.proof import render_check
from grader.reports.terminal import wants_colour
from grader.reports.text import printable
from grader.spec.catalog import builtin_names
from grader.spec.load import load_spec


def command(
    name: Annotated[str, typer.Argument(help="What to call the example.")],
    assignment: Annotated[
        str, typer.Option("--assignment", "-a", help="The path of the spec to add it to.")
    ],
    args: Annotated[
        list[str] | None, typer.Argument(help="After --, the program's arguments.")
    ] = None,
    program: Annotated[
        Path | None, typer.Option(help="Play this program, and not the spec's solution.")
    ] = None,
    let: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Fix one of the spec's `let`.")
    ] = None,
    rule: Annotated[str, typer.Option(help="The rule that the example tests.")] = "",
    hidden: Annotated[bool, typer.Option("--hidden", help="Keep it from students.")] = False,
    seed: options.Seed = options.DEFAULT_SEED,
    runner: options.Runner = options.RunnerChoice.auto,
    no_sandbox: options.NoSandbox = False,
) -> None:
    """Play the solution yourself, and add the transcript to the spec's examples."""
    path = Path(assignment)
    if assignment in builtin_names():
        raise GraderError(f"{assignment} is built in. Give -a the path of a spec of your own.")
    spec = load_spec(path, unfinished=True)
    if spec.examples and not spec.examples[0].where.startswith(f"{path}:"):
        raise GraderError(
            f"{path} inherits its examples, and one of its own would replace them all. "
            "If you want that, add `examples: []` to it first."
        )
    blank = blank_example(spec, name, args=args or (), settings=let or (), rule=rule, hidden=hidden)
    played = (
        Sample(name=str(program), files=read_submission(program))
        if program
        else find_reference(spec).solution
    )
    run_options = options.run_options(runner, no_sandbox)
    entry = record(spec, blank, played, _console, seed=seed, options=run_options)
    try:
        add_example(path, entry)
    except (GraderError, OSError) as error:
        raise GraderError(
            f"{error} Add this to its `examples` yourself:\n{as_yaml(entry)}"
        ) from None
    print(f'\nAdded the example "{name}" to {shlex.quote(str(path))}.')
    spec = load_spec(path, unfinished=True)
    if spec.dialogue and (problem := disagreement(spec, spec.examples[-1])):
        check = Check(name="examples", summary="the dialogue disagrees", problems=(problem,))
        print(render_check(check, colour=wants_colour(sys.stdout)))
        raise typer.Exit(1)


def _console(printed: str, waiting: bool) -> str | None:
    sys.stdout.write("\t".join(map(printable, printed.split("\t"))))
    sys.stdout.flush()
    if not waiting:
        return None
    try:
        line = sys.stdin.readline()
    except UnicodeDecodeError:
        raise GraderError("What was typed is not text, so nothing was recorded.") from None
    typed = line.rstrip("\r\n")
    if not (line and sys.stdin.isatty()):
        print(printable(typed))  # No terminal has echoed it.
    if not typed.isprintable():
        raise GraderError("The grader cannot type tabs or control keys, so nothing was recorded.")
    return typed if line else None
