"""`grader new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from grader.authoring.scaffold import lay_out


def command(
    name: Annotated[Path, typer.Argument(help="The folder to make; it names the assignment.")],
) -> None:
    """Start an assignment of your own: a working spec, handout and solution."""
    made = lay_out(name)
    print(*(f"{path}{'/' if path.is_dir() else ''}" for path in made), sep="\n")
    print(f"\nAfter each change, run: grader verify -a {shlex.quote(str(made[0]))}")
