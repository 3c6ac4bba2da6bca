"""Times `grader tournament` against a bare pipe loop that plays the same games.

Both are whole commands, start-up included, on one worker. The bare loop has no limits, no
sandbox, no replay and no report. Exits with 1 if the largest tournament takes over 1.5 times as
long. With one entry the ratio is higher, as the grader's start-up is a large part of the time.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def timed(*arguments: object) -> tuple[float, str]:
    began = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=ENVIRONMENT)
    return time.perf_counter() - began, done.stdout


def measure(entries: int, rounds: int) -> float:
    bare_times, our_times = [], []
    with tempfile.TemporaryDirectory() as folder:
        paths = [shutil.copy(SOLVER, Path(folder, f"entry{n}.py")) for n in range(entries)]
        for _ in range(rounds):
            bare_time, bare = timed("-c", BARE_LOOP, WORDS, *paths)
            our_time, ours = timed(
                "-m", "grader", "tournament", folder, "--jobs=1", "--format=json"
            )
            scores = [f"{one['score']} {one['totalerr']}" for one in json.loads(ours)["entries"]]
            if scores != bare.splitlines():
                sys.exit(f"The scores differ: {scores} and {bare.splitlines()}")
            bare_times.append(bare_time)
            our_times.append(our_time)
    ratio = statistics.median(a / b for a, b in zip(our_times, bare_times, strict=True))
    print(
        f"{entries} x {SOLVER.name}: bare loop {statistics.median(bare_times):.2f} s, "
        f"tournament {statistics.median(our_times):.2f} s, ratio {ratio:.2f}"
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
