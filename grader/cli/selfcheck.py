"""What `python selfcheck.py` runs in a student's kit, whose built-in specs are the kit's own."""

import io
import os
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec.structs import replace

from grader.api import check
from grader.cli import options, replay
from grader.cli.check import Format, FormatOption, report
from grader.errors import GraderError
from grader.grading.results import Fault, Result
from grader.reports.text import printable
from grader.spec.catalog import find_spec


class Settings(msgspec.Struct, frozen=True):
    assignment: str
    has_hidden: bool
    # The titles of the rules that the kit's spec lacks.
    withheld: tuple[str, ...]


def run(launcher: str) -> None:
    folder = Path(launcher).parent
    settings = msgspec.json.decode((folder / ".grader" / "kit.json").read_bytes(), type=Settings)
    own_command = _own_command()

    def check_work(
        path: Annotated[Path | None, typer.Argument(help="Default: the kit's folder.")] = None,
        assignment: options.OptionalAssignment = None,
        seed: options.Seed = options.DEFAULT_SEED,
        format: FormatOption = Format.text,
        runner: options.Runner = options.RunnerChoice.auto,
        no_sandbox: options.NoSandbox = False,
    ) -> None:
        """Check your work, and show what to fix."""
        path = path or (Path() if folder.samefile(".") else folder)
        # One file of a lab is checked alone, as the program that its name suggests.
        if not (path.is_file() and find_spec(settings.assignment).parts):
            assignment = assignment or settings.assignment
        result = check(path, assignment, seed=seed, runner=runner.value, sandbox=not no_sandbox)
        result = _with_command(result, own_command)
        report(_without_hidden(result, settings) if settings.has_hidden else result, format)

    replaying = sys.argv[1:2] == ["replay"]
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(replay.command if replaying else check_work)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(sys.argv[2:] if replaying else sys.argv[1:], own_command + " replay" * replaying)
    except (GraderError, OSError) as error:
        print(f"selfcheck: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)


def _own_command() -> str:
    """The words that start this check again, as short as will work."""
    names = (name for name in ("python", "python3") if shutil.which(name) == sys.executable)
    words = [next(names, sys.orig_argv[0]), sys.argv[0]]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _with_command(result: Result, command: str) -> Result:
    def renamed(fault: Fault) -> Fault:
        return replace(fault, replay=fault.replay and command + fault.replay.removeprefix("grader"))

    rules = (replace(rule, faults=tuple(map(renamed, rule.faults))) for rule in result.rules)
    return replace(result, rules=tuple(rules))


def _without_hidden(result: Result, settings: Settings) -> Result:
    """A rule that a faultless program never met is one that only hidden scenarios reach."""
    statuses: dict[str, set[str]] = defaultdict(set)
    for rule in result.rules:
        statuses[rule.id.rpartition("/")[0]].add(rule.status)
    unmet = [
        rule
        for rule in result.rules
        if rule.status == "unseen" and statuses[rule.id.rpartition("/")[0]] == {"passed", "unseen"}
    ]
    rules = tuple(rule for rule in result.rules if rule not in unmet)
    notes = ["What you hand in is also tried on hidden cases, so its grade may differ."]
    if titles := [*settings.withheld, *(rule.title for rule in unmet)]:
        notes.append(f"Not checked here: {'; '.join(titles)}.")
    return replace(
        result,
        rules=rules,
        max_score=round(sum(rule.points for rule in rules), 6),
        notes=(*result.notes, *notes),
    )
