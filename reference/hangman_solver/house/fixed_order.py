"""Guess the commonest letters of English, in the same order for every word.

This is the least that a solver needs: it shows the protocol and nothing else.
"""

ORDER = "eatirnolscudpmhgfybvwkxqjz"
LIVES = 6


def play(board: str) -> None:
    """Play one word, up to and including the last board, which takes no reply."""
    misses = 0
    for letter in ORDER:
        print(letter, flush=True)
        board = input()
        if letter not in board:
            misses += 1
        if misses == LIVES or "_" not in board:
            return


while (first_board := input()) != "END":
    play(first_board)
