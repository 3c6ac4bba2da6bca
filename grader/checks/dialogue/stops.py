"""Says in a plain sentence why a program stopped: a crash or a limit."""

import re
import shlex

from grader.checks.dialogue.sentences import line_due
from grader.crash import Crash
from grader.judge.observations import Kind
from grader.judge.plan import Run
from grader.judge.player import Played, last_line
from grader.judge.wording.frames import has_words
from grader.limits import Limits
from grader.text import sentences

_NO_SUCH_FILE = re.compile(r"(?:FileNotFoundError|PermissionError|OSError): .*?: ['\"](.*)['\"]$")
_GUESSED_NAME = re.compile(r"(?<=is not defined)\. Did you mean: '\w+'\?$")
_LIMITS = {
    "cpu": "computed for more than {0.cpu_seconds:g} seconds, so it was stopped. "
    "Look for a loop that never ends.",
    "wall": "stood still for {0.wall_seconds:g} seconds without printing, reading input or "
    "ending, or it paused itself or closed its streams, so it was stopped.",
    "memory": "needed more than {0.memory_mb} MB of memory, so it was stopped. "
    "Look for a list or a string that grows without end.",
    "processes": "started more than {0.processes} processes or threads, so it was stopped.",
    "files": "wrote more than {0.files_mb} MB of files, or too many files, so it was stopped.",
    "output": "printed more than {0.output_kb} KB, so it was stopped. "
    "Look for a loop that prints without end.",
    "turns": "was still asking for input after {0.turns} replies, so it was stopped.",
}


def describe_stop(game: Played, limits: Limits) -> str:
    if game.limit:
        return f"Your program {_LIMITS[game.limit].format(limits)}"
    assert game.crash
    return sentences(_describe_crash(game.crash, game.run), _meant_for(game))


def _meant_for(game: Played) -> str:
    """A program that asks the wrong question gets a reply which it could not expect."""
    if len(game.turns) < 2:
        return ""
    text = last_line(game.exchanges[len(game.turns) - 2].printed)
    asked = [x for x in game.turns[-2] if x.due and x.step.asks and has_words(x.step.fixed_text)]
    if not (asked and has_words(text)) or asked[-1].kind in (Kind.EXACT, Kind.COSMETIC):
        return ""
    if not game.wording.is_anothers(asked[-1].step, text, by_handout=True):
        return ""
    due = (line_due(asked[-1]) or "").strip()
    return f'The last reply was meant for "{due}", which your program did not ask.'


def describe_fixed_path(path: str, run: Run) -> str:
    path = path if path == path.strip() else f'"{path}"'
    arguments = [arg for arg in run.args if arg in run.files]
    if arguments:
        return (
            f"Your program opens {path}, but it must open the file named by its argument "
            f"(here {shlex.quote(arguments[0])}, in sys.argv[{run.args.index(arguments[0]) + 1}])."
        )
    given = f" Open {next(iter(run.files))} in the working folder." if run.files else ""
    return f"Your program opens {path}, which is not there when it is graded.{given}"


def describe_unreadable(crash: Crash) -> str:
    if crash.is_python_2:
        return (
            "Your program is written for Python 2, and is graded with Python 3: use print(...), "
            f"input() and range(). Python says: {crash.error}"
        )
    advice = "Compare the spaces at the start of this line with those of the lines above it."
    if "expected an indented block" in crash.error:
        advice = "This line needs an indented line below it."
    is_indent = crash.error_type != "SyntaxError"
    return sentences(f"Python cannot read your program. {crash.error}", advice * is_indent)


def _describe_crash(crash: Crash, run: Run) -> str:
    if crash.is_python_2 or crash.is_syntax_error:
        return describe_unreadable(crash)
    missing = _NO_SUCH_FILE.match(crash.error)
    # A run may name a file that is not there, to see what the program says.
    if missing and missing[1] not in (*run.files, *run.args) and (run.files or not run.args):
        path = missing[1].replace("\\\\", "\\")
        return f"{describe_fixed_path(path, run)} It crashed with {crash.error_type}."
    if crash.is_import_error:
        return sentences(
            f"Python cannot import what your program asks for. {crash.error}",
            "Check the spelling, and hand in any module of your own with the program.",
        )
    if crash.error_type == "NotImplementedError":
        return f"Your program reached a part that is not written yet. {crash.error}"
    # Python's guess at a misspelling misleads where the name is right and has no value yet.
    return f"Your program crashed: {re.sub(_GUESSED_NAME, '', crash.error)}"
