"""Go through a deck of flashcards in a random order. README.md has the rules.

Usage: python flashcards.py CARDS_FILE
"""

import sys


def read_cards(path: str) -> list[tuple[str, str]]:
    """Return a (question, answer) pair for each line of the file."""
    raise NotImplementedError("write read_cards")


def quiz(flashcards: list[tuple[str, str]]) -> None:
    """Ask every card once, in a random order, then print the score."""
    raise NotImplementedError("write quiz")


if __name__ == "__main__":
    quiz(read_cards(sys.argv[1]))
