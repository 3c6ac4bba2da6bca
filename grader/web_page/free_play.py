"""Runs a student's program on the lines that the student, or a failing run, typed."""

import shlex
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.checks.dialogue.faults import few, screen_lines
from grader.checks.dialogue.play import files_to_write, open_player
from grader.checks.dialogue.stops import describe_stop
from grader.checks.dialogue.tracing import MarkedRun, Place
from grader.errors import GraderError
from grader.judge.conversation import Ending, Exchange
from grader.judge.plan import Plan, Run
from grader.judge.player import Player
from grader.judge.written import Folder, WrittenFiles
from grader.process.interface import OpenRunner
from grader.reports.escaping import printable
from grader.spec.language.functions import END_OF_INPUT
from grader.spec.model import Example, Spec
from grader.submission.names import Files, folder_of
from grader.submission.program import Found, NoProgram, find_program, locate

_MOST_SHOWN_BYTES = 100_000


class GameToPlay(Struct, frozen=True, kw_only=True):
    """A failing run is named by `run`. Otherwise `command`, or else `file`, names the program."""

    seed: int
    # None ends the input.
    typed: list[str | None]
    command: str = ""
    file: str = ""
    run: str = ""
    files: dict[str, str] = {}


class SourceLine(Struct, frozen=True):
    file: str
    line: int


class ShownLine(Struct, frozen=True):
    printed: str
    typed: str | None
    place: SourceLine | None


class ShownTurn(Struct, frozen=True):
    lines: list[ShownLine]
    typed: str | None
    # As they are at the end of the turn.
    variables: list[tuple[str, str]]


class ShownGame(Struct, frozen=True, kw_only=True):
    command: str
    turns: list[ShownTurn]
    waiting: bool
    # By name, the files that the assignment has the program write, as they are at the last turn.
    written: dict[str, str]
    # A crash or a limit, and where.
    trouble: str | None
    place: SourceLine | None


def play(
    spec: Spec, work: Files, handout: Files, game: GameToPlay, open_runner: OpenRunner
) -> ShownGame:
    part, args = _program(spec, work, game)
    try:
        found = find_program(part, work, within=spec)
    except NoProgram as error:
        raise GraderError(str(error)) from None
    run = _run(part, game, args)
    if not game.run:
        # The handout's data, and the student's own, take the place of what the spec would draw.
        found = found._replace(files={**handout, **found.files})
        run = replace(run, files={k: v for k, v in run.files.items() if k not in found.files})

    replies = (END_OF_INPUT if line is None else line for line in game.typed)
    endings = []
    watched = WrittenFiles()
    written: dict[str, str] = {}
    given = {name: text.encode() for name, text in run.files.items()} | dict(found.files)
    # Where the spec leaves a file's name open, an argument or a reply gives it.
    names = [*sorted(own), *run.args, *game.typed] if (own := files_to_write(part)) else []

    def respond(printed: str, ending: Ending) -> str | None:
        nonlocal written
        assert watched.folder
        endings.append(ending)
        written = _changed(watched.folder, filter(None, names), given)
        return next(replies, None) if ending is Ending.WAITING else None

    marks = MarkedRun(found.files)
    with open_player(part, found, open_runner) as player:
        exchanges, crash, limit = player.converse(run, respond, watched, marks.unmark)
    played = Player(run).played(exchanges, crash, limit)
    last = exchanges[-1]
    stopped_at = Place(crash.file, crash.line) if crash and crash.file else None
    return ShownGame(
        command=shlex.join((*part.run, *run.args)),
        turns=[
            _shown(exchange, marks, at, found, is_flood=bool(limit) and exchange is last)
            for at, exchange in enumerate(exchanges)
        ],
        waiting=endings[-1] is Ending.WAITING,
        written=written,
        trouble=printable(describe_stop(played, part.limits)) if crash or limit else None,
        place=_in_editor(stopped_at, found),
    )


def _changed(folder: Folder, names: Iterable[str], given: Files) -> dict[str, str]:
    return {
        name: printable(data.decode(errors="replace"))
        + "\n[The rest is not shown.]" * (len(data) == _MOST_SHOWN_BYTES)
        for name in names
        if (data := folder.read_file(name, _MOST_SHOWN_BYTES)) is not None
        and not (name in given and given[name][:_MOST_SHOWN_BYTES] == data)
    }


def _shown(
    exchange: Exchange, marks: MarkedRun, turn: int, found: Found, *, is_flood: bool
) -> ShownTurn:
    lines, screen, printers = [], screen_lines(exchange), marks.printers(turn)
    # Matched by their text, as the middle of a flood and the clearing of the screen are not shown.
    for line in few(screen) if is_flood else screen:
        own = next((pair for pair in printers if pair[0] == line.printed), None)
        if own:
            printers.remove(own)
        place = _in_editor(own[1] if own else None, found)
        lines.append(ShownLine(printable(line.printed), line.typed, place))
    variables = [(printable(name), printable(text)) for name, text in marks.variables[turn].items()]
    return ShownTurn(lines, None if exchange.typed == END_OF_INPUT else exchange.typed, variables)


def _in_editor(place: Place | None, found: Found) -> SourceLine | None:
    """The program runs under the assignment's name for it, and the editor knows the student's."""
    if place is None:
        return None
    beside = folder_of(found.handed_in_as) + place.file
    return SourceLine(found.handed_in_as if place.file == found.file else beside, place.line)


def _program(spec: Spec, work: Files, game: GameToPlay) -> tuple[Spec, Sequence[str] | None]:
    """The program to play, and its arguments if the student gave a command."""
    if not game.command.strip():
        names = locate(spec, work)
        shown = [part for part in spec.programs if names.get(part.file) == game.file]
        begun = [part for part in spec.programs if work.get(names.get(part.file, ""))]
        return (*shown, *begun, *spec.programs)[0], None
    try:
        words = tuple(shlex.split(game.command))
    except ValueError:
        raise GraderError("A quotation mark in the command is not closed.") from None
    for part in spec.programs:
        if words[1 : len(part.run)] == part.run[1:]:
            return part, words[len(part.run) :]
    starts = " or ".join(shlex.join(part.run) for part in spec.programs)
    raise GraderError(f"The command must start with {starts}.")


def _run(spec: Spec, game: GameToPlay, args: Sequence[str] | None) -> Run:
    plan = Plan(spec, game.seed)
    if game.run:
        run = replace(plan.named(game.run.rpartition("/")[2]), files=game.files)
    elif spec.dialogue and not spec.examples:
        run = plan.runs()[0]
    else:
        # A spec with only tests has no run of its own.
        run = plan.example(spec.examples[0] if spec.examples else Example(name="", transcript=""))
    return run if args is None else replace(run, args=tuple(args))
