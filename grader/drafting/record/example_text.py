"""The text of an example: its transcript, and the files that go with it."""

from collections.abc import Iterable
from pathlib import Path

from grader.errors import GraderError
from grader.spec.language.functions import MAX_ITEMS
from grader.spec.language.templates import VISIBLE_SPACE
from grader.spec.model import Example, ExampleLine
from grader.text import decode, unix_lines


def read_input(path: Path) -> str:
    """A file that is to be a part of a game, and so of a spec."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_ITEMS + 1)
    except OSError as error:
        raise GraderError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_ITEMS or "\0" in (text := decode(data).text):
        raise GraderError(f"{path} must be text, of {MAX_ITEMS:,} bytes at most.")
    return unix_lines(text)


def marked_transcript(lines: list[ExampleLine], rules: Iterable[str]) -> str:
    """Each line names its rule at its end, if it has one."""
    return "".join(
        transcript_text([line])[:-1] + (rule and f"  # rule: {rule}") + "\n"
        for line, rule in zip(lines, rules, strict=True)
    )


def transcript_text(lines: list[ExampleLine]) -> str:
    text = ""
    for line in lines:
        written = line.written()
        bare = written.rstrip(" ")
        written = bare + VISIBLE_SPACE * (len(written) - len(bare)) + "\n"
        if Example(name="", transcript=written).lines != (line,):
            raise GraderError(
                f"Nothing was recorded: in a transcript, {VISIBLE_SPACE} marks a space and "
                f"`# rule:` a rule, so this line cannot be written: {bare}"
            )
        text += written
    return text
