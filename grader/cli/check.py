"""`grader check`."""

import os
import sys
from enum import Enum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from grader.api import check
from grader.cli import options
from grader.grading.results import Result
from grader.reports.machine import render_json, render_junit
from grader.reports.terminal import render_result, wants_colour


class Format(str, Enum):
    text = "text"
    json = "json"
    junit = "junit"
    github = "github"


FormatOption = Annotated[Format, typer.Option(help="The form of the report.")]


def command(
    path: Annotated[Path, typer.Argument(help="The program, or the folder that holds it.")],
    assignment: options.OptionalAssignment = None,
    seed: options.Seed = options.DEFAULT_SEED,
    format: FormatOption = Format.text,
    runner: options.Runner = options.RunnerChoice.auto,
    no_sandbox: options.NoSandbox = False,
) -> None:
    """Grade one program, and show what to fix."""
    report(check(path, assignment, seed=seed, runner=runner.value, sandbox=not no_sandbox), format)


def report(result: Result, format: Format) -> NoReturn:
    if format is Format.text:
        sys.stdout.write(render_result(result, colour=wants_colour(sys.stdout)))
    elif format is Format.github:
        _report_to_github(result)
    else:
        sys.stdout.write(render_json(result) if format is Format.json else render_junit(result))
    raise typer.Exit(0 if all(rule.status == "passed" for rule in result.rules) else 1)


def _report_to_github(result: Result) -> None:
    from grader.reports.github import render_log, render_summary

    sys.stdout.write(render_log(result))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(render_summary(result))
