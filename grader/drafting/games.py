"""Reads the instructor's sample games, and tells them as examples."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from grader.drafting.pasted import game_on
from grader.drafting.record.example_text import read_input, transcript_text
from grader.errors import GraderError
from grader.solution.budgets import STEPS
from grader.solution.exploration import refuse
from grader.solution.game_history import History
from grader.solution.instrument import SolutionCode
from grader.solution.script import Script
from grader.solution.surroundings import Inputs
from grader.solution.survey import Survey
from grader.solution.syntax import DRAWS, name_of
from grader.solution.watched import Watched
from grader.spec.language.functions import END_OF_INPUT
from grader.spec.model import ExampleLine
from grader.submission.litter import is_leftover

# As in `args: poem.txt`, or `$ python3 count.py poem.txt`.
_COMMAND = re.compile(r"args:|(.*[ >$%])?(python[\d.]*|py) +\S+\.py\b", re.IGNORECASE)
_MOST_FILES_OFFERED = 200
# Enough to find the secret among a hundred numbers that a sample's guesses lead to.
_SEEDS_TRIED = 500
# A game that never ends takes long to play.
_SEEDS_TO_FAIL = 8


def read_sample(program: SolutionCode, path: Path, folders: Sequence[Path]) -> Script:
    """A run as the terminal showed it, or only its replies. A first line may give arguments."""
    text = read_input(path)
    lines = text.removesuffix("\n").split("\n") if text else []
    try:
        command = _COMMAND.match(text)
        args = split_arguments(lines.pop(0)[command.end() :]) if command else []
        words = (*args, *lines, *text.split())
        files = files_at_hand(program, words, [path.parent, *folders])
        start = History(program, Inputs(tuple(args), files))
        pasted = game_on(lines, start)
        replies = pasted.replies if pasted else lines
        if not all(map(str.isprintable, replies)):
            raise GraderError("The grader cannot type tabs or control keys.")
        if pasted and pasted.trace.is_over:
            game = pasted
        else:
            game = _best_fit(History(program, start.inputs, tuple(replies)))
        refuse(game.trace.failure)
    except GraderError as error:
        raise GraderError(f"{path}: {error}") from None
    left = [reply for reply in replies[game.asked :] if reply.strip()]
    if left and not game.trace.draws:
        raise GraderError(f'{path}: the solution ended before it read the reply "{left[0]}".')
    return script_of(game)


def script_of(game: Watched) -> Script:
    """With only the files that the game has read."""
    args, files = game.history.inputs
    read = {name: text for name, text in sorted(files.items()) if name in game.surroundings.opened}
    return Script(Inputs(args, read), tuple(game.replies[: game.asked]), game.luck)


def _best_fit(history: History) -> Watched:
    """With other draws, a reply may meet a question that it was not meant for."""

    def played(luck: int) -> Watched:
        game = Watched(history, luck).played()
        if game.trace.is_over or game.trace.failure:
            return game
        # A program that reads until its input ends must be able to end.
        ended = Watched(history.replied(END_OF_INPUT), luck).played()
        return ended if ended.trace.is_over and _expects_the_end(ended) else game

    def fit(game: Watched) -> tuple[bool, int, int, bool]:
        tests = [each for each in game.comparisons if isinstance(each.operands[0], str)]
        understood = {each.asked for each in tests if _matches(*each.operands)}
        lost = {each.asked for each in tests} - understood
        return not game.trace.failure, game.asked - len(lost), -len(lost), game.trace.is_over

    best, perfect = played(1), (True, len(history.replies), 0, True)
    may_draw = not DRAWS.isdisjoint(map(name_of, history.program.outline.nodes))
    for luck in range(2, _SEEDS_TRIED if may_draw else 0):
        if fit(best) >= perfect or (best.trace.steps > STEPS and luck > _SEEDS_TO_FAIL):
            break
        best = max(best, played(luck), key=fit)
    if best.trace.draws and 0 < best.asked < len(history.replies):
        # The game has ended sooner than the instructor's did. Its last reply is the one for that.
        replies = (*history.replies[: best.asked - 1], history.replies[-1])
        ended = Watched(History(history.program, history.inputs, replies), best.luck).played()
        is_alike = [line.kind for line in ended.trace.lines] == [x.kind for x in best.trace.lines]
        return ended if is_alike else best
    return best


def _expects_the_end(game: Watched) -> bool:
    return any(
        word in text
        for word in ("EOFError", "stdin")
        for text in game.history.program.outline.texts.values()
    )


def _matches(reply: str, other: object) -> bool:
    return reply == other or (isinstance(other, str | list | tuple) and reply in other)


def files_at_hand(
    program: SolutionCode, words: Iterable[str], folders: Sequence[Path]
) -> dict[str, str]:
    """A reply may name any file, so all that lie beside the sample or the solution are offered."""
    quoted = re.findall(r"""["']([^"'\n]+)["']""", "\n".join(program.outline.texts.values()))
    named = [word for word in (*words, *quoted) if _is_inside(word)]
    return dict(pair for folder in reversed(folders) for pair in _texts_in(folder, named))


def _texts_in(folder: Path, named: Sequence[str]) -> Iterator[tuple[str, str]]:
    listed = (path.name for path in sorted(folder.iterdir()) if path.suffix != ".py")
    unnamed = (name for name in listed if not (is_leftover(name) or name.startswith(".")))
    for name in {*named, *islice(unnamed, _MOST_FILES_OFFERED)}:
        with suppress(GraderError, OSError):
            if (folder / name).is_file():
                yield str(PurePosixPath(name)), read_input(folder / name)


def split_arguments(text: str) -> list[str]:
    try:
        args = shlex.split(text)
    except ValueError:
        raise GraderError("A quote in the arguments is never closed.") from None
    for word in args:
        with suppress(OSError):
            if not _is_inside(word) and Path(word).is_file():
                raise GraderError(f"Students will not have {word}. Copy it beside the solution.")
    return args


def _is_inside(word: str) -> bool:
    path = PurePosixPath(word)
    is_plain = word.isprintable() and "\\" not in word
    return is_plain and not path.is_absolute() and ".." not in path.parts


def screen_of(game: Watched) -> list[ExampleLine]:
    replies = iter(game.replies)
    lines = (line for line in game.trace.lines if line.stack)
    return [ExampleLine(line.text, next(replies) if line.is_prompt else None) for line in lines]


def example_of(survey: Survey, name: str, game: Watched) -> dict[str, object]:
    """As it stands in a spec."""
    args, files = game.history.inputs
    entry = {
        "name": name,
        "seed": game.luck if game.trace.draws else None,
        "args": list(args),
        "files": dict(files),
        "writes": survey.graded_files(game.trace),
    }
    given = {key: value for key, value in entry.items() if value or value == 0}
    return given | {"transcript": transcript_text(screen_of(game))}
