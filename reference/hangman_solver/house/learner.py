"""Start with no English but the letter order, and learn from each word played.

The rules allow this. For every letter revealed, the solver notes its surroundings:
"g" was seen between "i" and "h", before "ht", and so on. Each blank then votes
for the letters seen in the same surroundings, and longer matches count for more.
"""

from collections import Counter, defaultdict

ORDER = "eatirnolscudpmhgfybvwkxqjz"
LIVES = 6
REACHES = [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0), (1, 2), (2, 1)]

seen: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)


def surroundings(board: str, place: int) -> list[tuple[str, str]]:
    """The runs of known letters on both sides of a place; "#" pads the word."""
    before, after = "##" + board[:place], board[place + 1 :] + "##"
    pairs = [(before[len(before) - left :], after[:right]) for left, right in REACHES]
    return [(left, right) for left, right in pairs if "_" not in left + right]


def best_letter(board: str, untried: list[str]) -> str:
    votes = dict.fromkeys(untried, 0.0)
    for place, shown in enumerate(board):
        if shown == "_":
            for left, right in surroundings(board, place):
                counts = seen[left, right]
                weight = 2 ** len(left + right) / (sum(counts[c] for c in untried) + 3)
                for letter in untried:
                    votes[letter] += weight * counts[letter]
    return max(untried, key=lambda letter: votes[letter])


def play(board: str) -> None:
    untried = list(ORDER)
    misses = 0
    while misses < LIVES and "_" in board:
        letter = best_letter(board, untried)
        untried.remove(letter)
        print(letter, flush=True)
        board = input()
        misses += letter not in board
    for place, letter in enumerate(board):
        if letter != "_":
            for pair in surroundings(board, place):
                seen[pair][letter] += 1


while (first_board := input()) != "END":
    play(first_board)
