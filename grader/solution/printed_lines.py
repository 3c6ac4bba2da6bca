"""Makes a line, with its words and its values, of the pieces that one or more prints have left."""

from collections.abc import Sequence

from grader.solution.instrument import Compiled
from grader.solution.outline import Outline
from grader.solution.pieces import Filled, Piece, as_one, text_of, words_and_values
from grader.solution.syntax import Loop
from grader.solution.trace import OutputLine, Passed, Stack
from grader.solution.undecided import Place
from grader.text import interleaved


def joined_up(
    parts: Sequence[tuple[Place, list[Piece]]], place: Place, outline: Outline
) -> list[Piece]:
    """The line ends at `place`. What a loop adds to it, such as a row of cells, is one value."""
    if len(parts) == 1 and parts[0][0] == place:
        return parts[0][1]
    pieces, row = list[Piece](), list[Piece]()
    is_again = any(start == place for start, _ in parts[:-1])
    for start, own in parts:
        if start == place:
            # Words that close a row are no cell of it.
            is_words = all(isinstance(x, str) for x in own) and any(map(str.isalpha, text_of(own)))
            is_cell = bool(pieces or row) and (is_again or not is_words)
        else:
            loops = outline.around(outline.statements[start])
            inner = next((outer for outer in loops if isinstance(outer, Loop)), None)
            is_cell = inner not in (None, *outline.around(outline.statements[place]))
        if is_cell:
            row += own or [""]
        else:
            pieces += [as_one(row), *own] if row else own
            row = []
    return [*pieces, as_one(row)] if row else pieces


def output_line(
    stack: Stack, pieces: list[Piece], tests: tuple[Passed, ...], code: Compiled, *, is_prompt: bool
) -> OutputLine:
    pieces = _with_recited_as_words(pieces, code.statements)
    pieces = [_as_words(piece, code.messages, is_prompt) for piece in pieces]
    words, values = words_and_values(pieces)
    text = interleaved(words, [value.shown for value in values]) if values else words[0]
    is_bare_text = words == ("", "") and values[0].shown == values[0].raw
    # `"*" * count` is a value, even where the count is 1.
    is_bare_text = is_bare_text and not values[0].hole.is_worked_out
    if is_bare_text and values[0].hole.names and text in code.messages:
        words, values = (text,), ()
    return OutputLine(stack, text, words, values, is_prompt, tests)


def _as_words(piece: Piece, messages: set[str], is_prompt: bool) -> Piece:
    """A sentence of the solution's own is words, even if it is passed about as a value. So is a
    question's caption.
    """
    if isinstance(piece, str):
        return piece
    is_message = piece.shown in messages and " " in piece.shown.strip()
    return piece.shown if is_message or (is_prompt and piece.hole.is_caption) else piece


def _with_recited_as_words(pieces: list[Piece], statements: set[str]) -> list[Piece]:
    """A question from a fixed list is words too, and so is the number that it is given."""
    recited = [x for x in pieces if statements and isinstance(x, Filled) and x.hole.is_recited]
    if not any(piece.shown in statements for piece in recited):
        return pieces
    plain = [piece for piece in recited if type(piece.raw) in (str, int)]
    return [
        piece.shown if isinstance(piece, Filled) and piece in plain else piece for piece in pieces
    ]
