"""`grader grade` pinned to one core and to two, with every scenario."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import GRADER, Row, Timing, at_least, timed, write_class

CLASS_SIZE = 40
# In this order, a machine that drifts in speed favours neither.
CORES_IN_TURN = (1, 2, 2, 1)


def rows(scratch: Path) -> Iterator[Row]:
    if len(os.sched_getaffinity(0)) < 2:
        sys.exit("This benchmark needs two cores.")
    source = write_class(scratch / "class", CLASS_SIZE)
    timings: dict[int, list[Timing]] = {1: [], 2: []}
    for turn, cores in enumerate(CORES_IN_TURN):
        command = [*GRADER, "grade", source, "-a", "math_practice", "--out", scratch / f"{turn}"]
        timings[cores].append(timed([*command, "--jobs", cores], cores=cores))
    if len({path.read_bytes() for path in scratch.glob("*/grades.csv")}) != 1:
        sys.exit("The grades differ from one run to the next.")
    one, two = (sum(timing.seconds for timing in runs) / len(runs) for runs in timings.values())
    yield Row(f"A class of {CLASS_SIZE}, on one core and on two", f"{one:.1f} s, {two:.1f} s")
    yield at_least("Time for the class: one core ÷ two", one / two, 1.7)
    yield Row("Core-seconds for a submission, on two cores", f"{2 * two / CLASS_SIZE:.2f}")
