"""`grader tournament`: rank a folder of entries."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options


class Format(str, Enum):
    text = "text"
    json = "json"


def command(
    entries: Annotated[Path, typer.Argument(help="A folder with a file or folder for each entry.")],
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The list. Default: the assignment's own.")
    ] = None,
    unseen: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A second list, for a second ranking.")
    ] = None,
    seed: Annotated[
        int, typer.Option(help="The same seed gives the same shuffles.")
    ] = options.DEFAULT_SEED,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write index.html, leaderboard.csv and .json here."),
    ] = None,
    output_format: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.text,
    assignment: options.OptionalAssignment = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    runner: options.Runner = options.RunnerChoice.auto,
    no_sandbox: options.NoSandbox = False,
) -> None:
    """Rank a folder of solvers."""
    # Modules and the spec are never garbage, so looking through them only takes time.
    gc.disable()
    from grader.reports.leaderboard import render_csv, render_json, render_text
    from grader.tournament.contest import hold_tournament, tournament_spec

    spec = tournament_spec(assignment)
    gc.freeze()
    gc.enable()
    if out:
        _check_output(out, entries)
    with _progress() as progress:
        board = hold_tournament(
            spec,
            entries,
            words=words,
            unseen=unseen,
            seed=seed,
            options=options.run_options(runner, no_sandbox),
            workers=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    print(render_json(board) if output_format is Format.json else render_text(board), end="")
    if out:
        from grader.reports.leaderboard_page import render_leaderboard

        out.mkdir(parents=True, exist_ok=True)
        (out / "leaderboard.json").write_bytes(render_json(board).encode())
        (out / "leaderboard.csv").write_bytes(render_csv(board).encode("utf-8-sig"))
        (out / "index.html").write_bytes(render_leaderboard(board).encode())
        print(f"The leaderboard is at {out / 'index.html'}", file=sys.stderr)


def _check_output(out: Path, entries: Path) -> None:
    """Before the games, as they may take an hour."""
    from tempfile import TemporaryFile

    from grader.errors import GraderError

    if out.resolve() == entries.resolve():
        raise GraderError("--out must be another folder than the entries'.")
    if (out / "index.html").exists() and not (out / "leaderboard.json").exists():
        raise GraderError(f"{out / 'index.html'} is not a leaderboard. Give another --out.")
    try:
        TemporaryFile(dir=next(path for path in (out, *out.parents) if path.exists())).close()
    except OSError as error:
        raise GraderError(f"Results cannot be written to {out}: {error.strerror}.") from None


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line for each tenth."""
    if not sys.stderr.isatty():

        def log(done: int, total: int) -> None:
            if done and 10 * done // total > 10 * (done - 1) // total:
                print(f"Played {done} of {total} runs", file=sys.stderr)

        yield log
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("Playing", BarColumn(), MofNCompleteColumn(), "runs", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
