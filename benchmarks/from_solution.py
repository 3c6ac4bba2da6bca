"""What a spec that is drafted from a solution costs, beside the written one for the same game."""

import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import GRADER, ROOT, Row, at_most, timed

from grader.spec.catalog import find_spec

# Each game, with the arguments of its sample.
GAMES = {
    "anagrams": ["words.txt"],
    "math_practice": ["3", "1", "9"],
    "flashcards": ["cards.txt"],
    "hangman": [],
}
ROUNDS = 5


def rows(scratch: Path) -> Iterator[Row]:
    for name, args in GAMES.items():
        solution, folder = ROOT / "reference" / name / f"{name}.py", scratch / name
        shutil.copytree(ROOT / "assignments" / name, folder)
        replies = (line.typed for line in find_spec(name).examples[0].lines)
        lines = [f"args: {shlex.join(args)}", *(reply for reply in replies if reply is not None)]
        (folder / "sample").write_text("\n".join(lines), encoding="utf-8")
        new = timed([*GRADER, "new", "mine", "--solution", solution, "sample"], folder=folder)
        yield at_most(f"Seconds for `new`: {name}", new.seconds, 60)

        def cpu(spec: str, solution: Path = solution, folder: Path = folder) -> float:
            return timed([*GRADER, "check", solution, "-a", spec], folder=folder).cpu_seconds

        ratio = median(cpu("mine/mine.yaml") / cpu(name) for _ in range(ROUNDS))
        yield at_most(f"CPU of `check`, drafted ÷ written: {name}", ratio, 2)
