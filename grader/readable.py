"""What a person would read of a program's output: colours and clearing are no fault."""

import re

_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()].|[0-~])|[\x07\x0c]"
_ESCAPES = re.compile(_ESCAPE)
_LINE_OF_ESCAPES = re.compile(rf"^(?:{_ESCAPE})+ ?\n", re.MULTILINE)
# A tall stack of blank lines is how many beginners clear the screen.
BLANKS_THAT_CLEAR = 9
_CLEARING_LINES = re.compile(rf"(^|\n)\n{{{BLANKS_THAT_CLEAR},}}")
# These take no room, and come along when an emoji or a line of a web page is pasted.
INVISIBLE = "\u200b\u2060\ufe0e\ufe0f\ufeff"
_CONTROLS = re.compile(r"[\x1b\x07\x08\x0c\r]")


def readable(output: str) -> str:
    if output.isprintable():
        return output
    if _CONTROLS.search(output):
        output = _ESCAPES.sub("", _LINE_OF_ESCAPES.sub("", output))
        output = "\n".join(map(_overstrike, output.split("\n")))
    return _CLEARING_LINES.sub(r"\1", output) if "\n\n\n" in output else output


def _overstrike(line: str) -> str:
    """Apply carriage returns and backspaces, as a terminal does."""
    if "\r" not in line and "\b" not in line:
        return line
    cells: list[str] = []
    column = reached = 0
    for char in line:
        if char == "\r":
            column = 0
        elif char == "\b":
            column = max(column - 1, 0)
        else:
            cells[column : column + 1] = char
            column = reached = column + 1
    # Spaces beyond the last character written were only there to rub something out.
    return "".join(cells[:reached]) + "".join(cells[reached:]).rstrip()
