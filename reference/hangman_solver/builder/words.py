"""The word list as arrays, and the positions that arise when it is played.

Letters are numbered 1 to 26, and 0 is the boundary of a word. A set of letters is a bit mask.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .compiled import Ints

LIVES = 6
SYMBOLS = "`abcdefghijklmnopqrstuvwxyz"
ALL_LETTERS = (1 << 27) - 2


class Words(NamedTuple):
    spellings: Ints  # [word, place] -> letter
    lengths: Ints
    letters: Ints  # [word] -> its set of letters
    places: Ints  # [word, letter] -> bit mask of the places that hold it


class Position(NamedTuple):
    """A turn of the game, shared by all the words that have looked alike so far."""

    members: Ints
    untried: int
    lives: int


def encode(texts: Sequence[str]) -> Words:
    spellings = np.zeros((len(texts), max(map(len, texts))), np.int64)
    letters = np.zeros(len(texts), np.int64)
    places = np.zeros((len(texts), len(SYMBOLS)), np.int64)
    for word, text in enumerate(texts):
        for place, letter in enumerate(map(SYMBOLS.index, text)):
            spellings[word, place] = letter
            letters[word] |= 1 << letter
            places[word, letter] |= 1 << place
    return Words(spellings, np.array([len(text) for text in texts]), letters, places)


def board(words: Words, position: Position) -> bytes:
    """The line that the referee sends in this position."""
    word = position.members[0]
    spelling = words.spellings[word, : words.lengths[word]].tolist()
    return "".join("_" if position.untried >> c & 1 else SYMBOLS[c] for c in spelling).encode()


def first_positions(words: Words) -> list[Position]:
    return [
        Position(np.flatnonzero(words.lengths == length), ALL_LETTERS, LIVES)
        for length in np.unique(words.lengths)
    ]


def advance(
    words: Words, positions: Sequence[Position], guesses: Sequence[int]
) -> tuple[list[Position], int]:
    """Make one guess in each position. Return the positions still open, and the words won."""
    still_open = []
    won = 0
    for position, guess in zip(positions, guesses, strict=True):
        untried = position.untried & ~(1 << guess)
        by_reply = defaultdict(list)
        for word in position.members:
            by_reply[words.places[word, guess]].append(word)
        for reply, members in by_reply.items():
            lives = position.lives - int(reply == 0)
            if not words.letters[members[0]] & untried:
                won += len(members)
            elif lives:
                still_open.append(Position(np.array(members), untried, lives))
    return still_open, won
