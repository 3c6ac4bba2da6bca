"""Times `grader tournament` against a bare pipe loop that plays the same games.

Both are whole commands, start-up included, on one worker. The bare loop has no limits, no
sandbox, no replay and no report. Exits with 1 if the largest tournament takes over 1.5 times as
long. With one entry the ratio is higher, as the grader's start-up is a large part of the time.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SOLVER = ROOT / "reference" / "hangman_solver" / "house" / "fixed_order.py"
WORDS = ROOT / "assignments" / "hangman_solver" / "wordlist.txt"
MOST_RATIO = 1.5
# Settings such as PYTHONUNBUFFERED would slow one side only.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}

BARE_LOOP = """
import random, subprocess, sys

words = open(sys.argv[1]).read().split()
random.Random(1).shuffle(words)
for path in sys.argv[2:]:
    solver = subprocess.Popen(
        [sys.executable, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    )
    score = total = 0
    for word in words:
        board, misses = "_" * len(word), 0
        solver.stdin.write(board + "\\n")
        while misses < 6 and board != word:
            guess = solver.stdout.readline().strip()
            misses += guess not in word
            board = "".join([c if c == guess else b for c, b in zip(word, board)])
            solver.stdin.write(board + "\\n")
        score += board == word
        total += misses
    solver.communicate("END\\n")
    print(score, total)
"""


class Timing(NamedTuple):
    wall: float
    cpu: float
    output: str


def timed(*arguments: object) -> Timing:
    began = os.times()
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=ENVIRONMENT)
    ended = os.times()
    cpu = ended.children_user + ended.children_system - began.children_user - began.children_system
    return Timing(ended.elapsed - began.elapsed, cpu, done.stdout)


def measure(entries: int, rounds: int) -> float:
    """Prints the medians, and returns the ratio of wall times."""
    pairs = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [shutil.copy(SOLVER, Path(folder, f"entry{n}.py")) for n in range(entries)]
        for _ in range(rounds):
            bare = timed("-c", BARE_LOOP, WORDS, *paths)
            ours = timed("-m", "grader", "tournament", folder, "--jobs=1", "--format=json")
            ranked = json.loads(ours.output)["entries"]
            scores = [f"{entry['score']} {entry['totalerr']}" for entry in ranked]
            if scores != bare.output.splitlines():
                sys.exit(f"The scores differ: {scores} and {bare.output.splitlines()}")
            pairs.append((bare, ours))
    ratio = median(ours.wall / bare.wall for bare, ours in pairs)
    print(
        f"{entries} x {SOLVER.name}: bare loop {median(bare.wall for bare, _ in pairs):.2f} s, "
        f"tournament {median(ours.wall for _, ours in pairs):.2f} s, ratio {ratio:.2f} "
        f"(of processor time, {median(ours.cpu / bare.cpu for bare, ours in pairs):.2f})",
        flush=True,
    )
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, nargs="+", default=[1, 8])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    ratios = [measure(entries, options.rounds) for entries in sorted(options.entries)]
    sys.exit(ratios[-1] > MOST_RATIO)


if __name__ == "__main__":
    main()
