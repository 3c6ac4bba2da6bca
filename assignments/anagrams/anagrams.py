"""Guess a word from its scrambled letters. README.md has the rules.

Usage: python anagrams.py WORDS_FILE
"""

import sys


def read_words(path: str) -> list[str]:
    """Return the words in the file, without their newlines."""
    raise NotImplementedError("write read_words")


def play(words: list[str]) -> None:
    """Pick a word, show it scrambled, and ask until the player types it."""
    raise NotImplementedError("write play")


if __name__ == "__main__":
    play(read_words(sys.argv[1]))
