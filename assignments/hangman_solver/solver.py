"""A Hangman solver to improve. Score it with: python game.py python solver.py"""

import sys


def choose_letter(board: str, guessed: list[str]) -> str:
    """The next guess. `board` is like "_a__a_", and `guessed` holds this word's guesses so far."""
    # TODO: the alphabet is a poor order. Which letters are common? What does the board tell you?
    return next(letter for letter in "abcdefghijklmnopqrstuvwxyz" if letter not in guessed)


def read_board() -> str:
    return sys.stdin.readline().strip()


def play(board: str) -> None:
    guessed: list[str] = []
    misses = 0
    while "_" in board and misses < 6:
        letter = choose_letter(board, guessed)
        guessed.append(letter)
        print(letter, flush=True)
        board = read_board()
        if letter not in board:
            misses += 1


while (first_board := read_board()) not in ("END", ""):
    play(first_board)
