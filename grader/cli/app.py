"""The `grader` command. Only the module of the command given is imported, to start quickly."""

import atexit
import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated

import typer

from grader.errors import describe
from grader.garbage import collect_seldom
from grader.reports.escaping import printable
from grader.version import VERSION

# Each module of this name in `grader.cli` has a `command`: a function, or a Typer group.
COMMANDS = (
    "check",
    "replay",
    "list",
    "grade",
    "review",
    "tournament",
    "doctor",
    "verify",
    "new",
    "record",
    "refresh",
    "schema",
    "export",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"dialogue-grader {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Grade interactive console programs by playing them."""


def _build_app(first_argument: str) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in [first_argument] if first_argument in COMMANDS else COMMANDS:
        command = import_module(f"grader.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


@contextmanager
def plain_errors(name: str) -> Iterator[None]:
    """Whatever goes wrong inside ends the command with a sentence and status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        yield
    except Exception as error:
        print(f"{name}: {printable(describe(error))}", file=sys.stderr)
        sys.exit(2)


def main() -> None:
    with plain_errors("grader"):
        gc.disable()
        app = _build_app(sys.argv[1] if sys.argv[1:] else "")
        collect_seldom()
        # The last collection would take a twentieth of a check, and frees nothing that is needed.
        atexit.register(gc.freeze)
        app(prog_name="grader")
