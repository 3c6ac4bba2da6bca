"""What the benchmarks share: a timed command, a sample class, and a row of the results."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "reference" / "math_practice"
GRADER = (sys.executable, "-m", "grader")
# Settings such as PYTHONDONTWRITEBYTECODE would slow one side only.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


@dataclass(frozen=True)
class Row:
    what: str
    figure: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"{self.target}: {'met' if self.met else '**missed**'}" if self.target else ""
        return f"| {self.what} | {self.figure} | {verdict} |"


def at_least(what: str, ratio: float, target: float) -> Row:
    return Row(what, f"{ratio:.2f}", f"at least {target}", ratio >= target)


def at_most(what: str, ratio: float, target: float) -> Row:
    return Row(what, f"{ratio:.2f}", f"at most {target}", ratio <= target)


@dataclass(frozen=True)
class Timing:
    seconds: float
    # Of the command and all that it started.
    cpu_seconds: float
    output: str


def timed(
    command: Sequence[object],
    *,
    status: int = 0,
    folder: Path | None = None,
    environment: Mapping[str, str] = ENVIRONMENT,
    cores: int | None = None,
    started: Callable[[int], None] = lambda pid: None,
) -> Timing:
    """`cores` pins the command to that many. `started` is told its process id."""
    words = list(map(str, command))
    if cores:
        allowed = sorted(os.sched_getaffinity(0))[:cores]
        words[:0] = ["taskset", "--cpu-list", ",".join(map(str, allowed))]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            words,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        started(process.pid)
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(ending)
        output.seek(0)
        errors.seek(0)
        if process.returncode != status:
            sys.exit(f"{words} ended with {process.returncode}:\n{output.read()}{errors.read()}")
        return Timing(seconds, usage.ru_utime + usage.ru_stime, output.read())


def write_class(folder: Path, size: int) -> Path:
    """Right and faulty programs in turn. No two are equal, since equal ones are graded once."""
    right = [PROGRAMS / "math_practice.py", *sorted(PROGRAMS.glob("accepted/*.py"))]
    faulty = sorted(PROGRAMS.glob("rejected/*.py"))
    for number in range(size):
        programs = faulty if number % 2 else right
        source = programs[number // 2 % len(programs)].read_bytes()
        student = folder / f"student{number:05}"
        student.mkdir(parents=True)
        (student / "math_practice.py").write_bytes(source + b"\nSTUDENT = %d\n" % number)
    return folder
