"""`grader check` beside check50, on the same programs. Both are timed as whole commands."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import ENVIRONMENT, GRADER, PROGRAMS, ROOT, Row, Timing, at_least, at_most, timed

CHECK50 = "check50==3.5.0"
CHECKS = ROOT / "benchmarks" / "checks"
THEIR_DIALOGUES = 9
ROUNDS = 5


def install_check50() -> Path:
    """In an environment of its own, made from our interpreter. Returns its `bin` folder."""
    tools = ROOT / "build" / CHECK50.replace("==", "-") / "bin"
    if not (tools / "check50").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", tools.parent], check=True)
        subprocess.run([tools / "pip", "install", "--quiet", CHECK50], check=True)
    return tools


def theirs(tools: Path, folder: Path, *, right: bool) -> Timing:
    timing = timed(
        [tools / "check50", "--dev", CHECKS, "--output", "json"],
        status=0 if right else 1,
        folder=folder,
        environment={**ENVIRONMENT, "PATH": f"{tools}{os.pathsep}{os.defpath}"},
    )
    verdicts = [result["passed"] for result in json.loads(timing.output)["results"]]
    if verdicts != [right] * THEIR_DIALOGUES:
        sys.exit(f"check50's verdicts are not as expected:\n{timing.output}")
    return timing


def ours(program: Path, *, right: bool) -> Timing:
    timing = timed([*GRADER, "check", program, "--format=json"], status=0 if right else 1)
    if not json.loads(timing.output)["protections"]:
        sys.exit("This machine cannot confine programs, so the figures would flatter the grader.")
    return timing


def dialogues(timing: Timing) -> int:
    return int(json.loads(timing.output)["runs"])


def summary(timings: list[Timing]) -> str:
    seconds = median(timing.seconds for timing in timings)
    return f"{seconds:.2f} s ({median(timing.cpu_seconds for timing in timings):.2f} s of CPU)"


def ratio(above: list[Timing], below: list[Timing]) -> float:
    return median(a.seconds / b.seconds for a, b in zip(above, below, strict=True))


def rows(scratch: Path) -> Iterator[Row]:
    tools = install_check50()
    source = (PROGRAMS / "math_practice.py").read_text(encoding="utf-8")
    right, wrong = scratch / "right" / "math_practice.py", scratch / "wrong" / "math_practice.py"
    for path, text in (right, source), (wrong, source.replace('"Answer: "', '"Your sum? "')):
        path.parent.mkdir()
        path.write_text(text, encoding="utf-8")

    their_right, our_right, our_wrong = [], [], []
    for _ in range(1 + ROUNDS):
        their_right.append(theirs(tools, right.parent, right=True))
        our_right.append(ours(right, right=True))
        our_wrong.append(ours(wrong, right=False))
    # The first round fills the caches.
    del their_right[0], our_right[0], our_wrong[0]
    their_wrong = theirs(tools, wrong.parent, right=False)

    played = dialogues(our_right[0])
    yield Row(f"check50, right program, {THEIR_DIALOGUES} dialogues", summary(their_right))
    yield Row("check50, wrong prompt", summary([their_wrong]))
    yield Row(f"`grader check`, right program, {played} dialogues", summary(our_right))
    yield Row(
        f"`grader check`, wrong prompt, {dialogues(our_wrong[0])} dialogues", summary(our_wrong)
    )
    lead = ratio(their_right, our_right) * played / THEIR_DIALOGUES
    yield at_least("Time for a dialogue: check50 ÷ grader", lead, 20)
    yield at_most("Time for the command: grader ÷ check50", ratio(our_right, their_right), 0.7)
    yield at_most("Wrong prompt ÷ right program", ratio(our_wrong, our_right), 1.5)
    for name in "anagrams", "flashcards", "hangman":
        timings = [ours(ROOT / "reference" / name / f"{name}.py", right=True) for _ in range(3)]
        yield Row(f"`grader check`, {name}, {dialogues(timings[0])} dialogues", summary(timings))
