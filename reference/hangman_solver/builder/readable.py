"""The packed solver, written out: `python readable.py PACKED_SOLVER` makes the same guesses.

It takes the chain and the table from the packed file, and needs only the standard library.
"""

import ast
import math
import re
import sys
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

LIVES = 6
ALPHABET = "abcdefghijklmnopqrstuvwxyz"


class Tuning(NamedTuple):
    """All that differs from one packed solver to another."""

    states: str  # the letter that each state of the chain spells; state 0 is the boundary
    shifts: bytes  # a step from state i to state j weighs 2 ** shifts[i * len(states) + j]
    plain_length: int  # longer words get less noise, and shorter words more
    modulus: int
    contents: bytes  # the deflated program, the sizes of the table's sections, and the table
    sizes: bytes  # the size of each turn's section


def unpack(path: Path) -> Tuning:
    nodes = ast.walk(ast.parse(path.read_bytes()))
    strings = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    contents = max(strings, key=len).encode("latin-1")
    program = zlib.decompress(contents, -9).decode()

    def find(pattern: str) -> str:
        return str(re.findall(pattern, program)[0])

    return Tuning(
        states=find(r'b"(`.*?)"'),
        shifts=find(r'b"(.*?)"').encode(),
        plain_length=int(find(r"(\d+)/len")),
        modulus=int(find(r":\]\),\w,(\d+)")),
        contents=contents,
        sizes=contents[-int(find(r"D\[-(\d+):\]")) :],
    )


def sweep(tuning: Tuning, board: str, untried: set[str], *, backward: bool) -> list[dict[int, int]]:
    """For each place, the weight of the paths from one end of the board to each state there."""
    count = len(tuning.states)
    paths = {0: 1}
    places = []
    for shown in reversed(board) if backward else board:
        extended = {}
        for state, letter in enumerate(tuning.states):
            if shown == ("_" if letter in untried else letter):
                steps = tuning.shifts[state * count :] if backward else tuning.shifts[state::count]
                extended[state] = sum(weight << steps[other] for other, weight in paths.items())
        paths = extended
        places.append(paths)
    return places[::-1] if backward else places


def letter_scores(tuning: Tuning, board: str, untried: set[str]) -> Counter[str]:
    """Weigh the spellings that fit the board, counting each once for every use of a letter."""
    from_start = sweep(tuning, board, untried, backward=False)
    from_end = sweep(tuning, board, untried, backward=True)
    scores: Counter[str] = Counter()
    for before, after in zip(from_start, from_end, strict=True):
        for state in before:
            scores[tuning.states[state]] += before[state] * after[state]
    return scores


def choose(tuning: Tuning, board: str, untried: set[str]) -> str:
    """Take the best letter, after the table has put its thumb on the scales."""
    turn = len(ALPHABET) - len(untried)
    section_start = -sum(tuning.sizes[: turn + 1])
    place = section_start + zlib.crc32(board.encode()) % tuning.sizes[turn]
    seed = zlib.crc32(board.encode() + tuning.contents[place:])
    scores = letter_scores(tuning, board, untried)

    def doubt(letter: str) -> float:
        noise = pow(seed, ord(letter), tuning.modulus)
        return math.pow(noise, tuning.plain_length / len(board)) / scores[letter]

    return min(sorted(untried), key=doubt)


def main() -> None:
    tuning = unpack(Path(sys.argv[1]))
    # Only for speed: the board and the lives tell which letters have been tried, so the same
    # pair always gets the same guess, whatever the order of the words.
    choices: dict[tuple[str, int], str] = {}
    while "_" in (board := input()):
        untried = set(ALPHABET)
        lives = LIVES
        while lives and "_" in board:
            if (board, lives) not in choices:
                choices[board, lives] = choose(tuning, board, untried)
            letter = choices[board, lives]
            untried.remove(letter)
            print(letter, flush=True)
            board = input()
            lives -= letter not in board


if __name__ == "__main__":
    main()
