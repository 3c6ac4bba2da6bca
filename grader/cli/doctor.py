"""`grader doctor`: what is in force on this machine."""

import platform

import typer

from grader.process import diagnosis, protection
from grader.reports.text import one_line
from grader.version import VERSION

_PROMISES = {
    "files": "A program cannot read or change files outside its folder and the runtime",
    "environment": "A program cannot read other processes' environment or memory",
    "network": "A program cannot use the network",
    "signals": "A program cannot signal other processes",
}


def command() -> None:
    """Show how programs are run and confined on this machine."""
    print(f"dialogue-grader {VERSION}, Python {platform.python_version()}, {platform.platform()}")
    print("\nRunners")
    problems = {name: diagnosis.runner_problem(name) for name in diagnosis.RUNNERS}
    default = next((name for name, problem in problems.items() if problem is None), None)
    for name, problem in problems.items():
        verdict = one_line(problem or ("works, and is the default" if name == default else "works"))
        print(f"  {name:<9} {verdict}")

    print("\nConfinement")
    guards = protection.in_force(diagnosis.DEFAULTS).guards
    for what, promise in _PROMISES.items():
        print(f"  yes  {promise}: {guards[what]}" if what in guards else f"  NO   {promise}")
    for note in diagnosis.notes():
        print(f"  Note: {note}")

    if default is None:
        print("\nNo program can be run here.")
        raise typer.Exit(2)
    if "files" not in guards:
        print(
            "\n`grader check` works, so you can check your own programs."
            "\n`grader grade` and `grader tournament` will refuse unless given --no-sandbox."
        )
        raise typer.Exit(1)
    if not diagnosis.canary_is_safe():
        print("\nA trial program read a file outside its folder. Do not grade on this machine.")
        raise typer.Exit(1)
    print("\nA trial program could not read a file outside its folder. Ready to grade.")
