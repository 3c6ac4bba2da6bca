"""`grader new`."""

import re
import shlex
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options
from grader.cli.record import at_the_keyboard
from grader.drafting.from_solution import Drafter
from grader.drafting.games import split_arguments
from grader.drafting.scaffold import lay_out
from grader.errors import GraderError
from grader.export.editable_copy import copy_assignment
from grader.process.runner import this_machine
from grader.reports.escaping import one_line
from grader.solution.script import Script
from grader.spec.catalog import find_spec
from grader.spec.load import load_spec


def command(
    name: Annotated[Path, typer.Argument(help="The folder to make; it names the assignment.")],
    games: Annotated[
        list[Path] | None,
        typer.Argument(
            help="With --solution, a file for each game: a reply on each line, after a line "
            "`args: ...` if it takes arguments. Without these, you play it yourself."
        ),
    ] = None,
    solution: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draft it from this Python program.")
    ] = None,
    base: Annotated[
        str | None,
        typer.Option("--from", metavar="SPEC", help="Copy this assignment, by name or path."),
    ] = None,
    runner: options.Runner = "auto",
    no_sandbox: options.NoSandbox = False,
) -> None:
    """Start an assignment: from your solution, from another assignment, or from a small quiz."""
    if solution and base:
        raise GraderError("Give --solution or --from, and not both.")
    if games and not solution:
        raise GraderError(f"{games[0]} would be a game to play, which needs --solution.")
    if solution:
        drafter = Drafter(name, solution, this_machine(options.run_options(runner, no_sandbox)))
        _draft(drafter, games or [])
        return
    made = copy_assignment(name, find_spec(base)) if base else lay_out(name)
    _list(made)
    print(f"\nAfter each change, run: grader verify -a {shlex.quote(str(made[0]))}")


def _draft(drafter: Drafter, files: list[Path]) -> None:
    names = [re.sub(r"\W+", "_", path.stem)[:50] for path in files]
    names = [name + f"_{n}" * (name in names[: n - 1]) for n, name in enumerate(names, 1)]
    made, unreached = drafter.write(
        dict(zip(names, map(drafter.read, files), strict=True)) or _play(drafter)
    )
    _list(made)
    spec, path = load_spec(made[0]), shlex.quote(str(made[0]))
    print("", *(f"{rule.points:4g}  {one_line(rule.title)}" for rule in spec.rules), sep="\n")
    if spec.draws == "searched":
        print(
            "\nIts draws cannot be read off the screen, so the grader will search for them. "
            "That is slower, and may miss a small fault in the odds."
        )
    if _show_unreached(unreached):
        more = " --file PATH" * any(example.files for example in spec.examples)
        more += " -- ARG..." * drafter.takes_arguments
        print(f"To grade what that leaves out, add a game: grader record NAME -a {path}{more}")
    print(f"\nIt is ready to grade with: grader grade FOLDER -a {path}")
    print(
        f"Before students get it, say what it must do in {made[0].parent / 'handout' / 'README.md'}"
    )


def _play(drafter: Drafter) -> dict[str, Script]:
    print("Play your solution, as a student would who had read your handout.")
    games: dict[str, Script] = {}
    for seed in count(1):
        print(f"\n--- Game {len(games) + 1} ---")
        line = _answer("Arguments, if any: ") if drafter.takes_arguments else ""
        try:
            if line is not None:
                game = drafter.play(split_arguments(line), at_the_keyboard, seed)
                games[f"game_{len(games) + 1}"] = game
        except GraderError as error:
            print(f"\n{one_line(str(error))}")
        is_advised = not games or _show_unreached(drafter.unreached(list(games.values())))
        again = _answer(f"\nAnother game? [{'Y/n' if is_advised else 'y/N'}] ")
        if again is None or not (again.lower().startswith("y") if again else is_advised):
            break
    if not games:
        raise GraderError("No game was played to its end, so nothing was written.")
    print()
    return games


def _answer(question: str) -> str | None:
    try:
        return input(question).strip()
    except (EOFError, UnicodeDecodeError):
        return None


def _show_unreached(branches: list[str]) -> bool:
    if branches:
        print(
            "\nNo reply was found to try these lines fully:", *map(one_line, branches), sep="\n  "
        )
    return bool(branches)


def _list(made: list[Path]) -> None:
    print(*(f"{path}{'/' if path.is_dir() else ''}" for path in made), sep="\n")
