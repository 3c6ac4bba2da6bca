"""A run's key: the random bits that drew it, which play it again without the seed.

The seed gives every run of a class, so a student must not learn it. A key has one hexadecimal
number for each `let` that draws, and one for the program's own chance. Each number ends in a hash
of that name, since a kit lacks the `let`s that only hidden runs use.
"""

import re
import zlib
from collections.abc import Callable
from copy import copy
from random import Random

from msgspec.structs import replace

from grader.errors import GraderError
from grader.judge.plan import OWN, Plan, Run
from grader.results import Fault, Result

_NAMES = 2**16
_MISFIT = "This --key is not of this run. Copy the whole command, and use the latest kit."


class _Bits(Random):
    """A generator whose `choice`, `randint` and `sample` get their bits from a function."""

    source: Callable[[int], int]

    def getrandbits(self, count: int, /) -> int:
        return self.source(count)


def with_keys(result: Result, plan_for: Callable[[str], Plan]) -> Result:
    """`plan_for` gives the plan that a named run came from."""

    def keyed(fault: Fault) -> Fault:
        return replace(fault, key=key_of(plan_for(fault.run), fault.run)) if fault.run else fault

    return result.with_faults(keyed)


def key_of(plan: Plan, name: str) -> str:
    drawn: dict[int, str] = {}

    def record(random: Random, label: int, count: int) -> int:
        value = random.getrandbits(count)
        # The leading 1 keeps the zeros that follow it.
        drawn[label] = drawn.get(label, "1") + f"{value:0{count}b}"
        return value

    _draw(plan, name, record)
    return "-".join(f"{int(bits, 2) * _NAMES + label:x}" for label, bits in drawn.items())


def run_with_key(plan: Plan, name: str, key: str) -> Run:
    if not re.fullmatch(r"[0-9a-f]+(-[0-9a-f]+)*", key):
        raise GraderError(_MISFIT)
    numbers = (divmod(int(part, 16), _NAMES) for part in key.split("-"))
    left = {label: f"{bits:b}"[1:] for bits, label in numbers}
    lacking = set()

    def recall(random: Random, label: int, count: int) -> int:
        if len(left.get(label, "")) < count:
            # An error raised inside a `let` would be blamed on the spec.
            lacking.add(label)
            return random.getrandbits(count)
        bits, left[label] = left[label][:count], left[label][count:]
        return int(bits, 2)

    run = _draw(plan, name, recall)
    if lacking:
        raise GraderError(_MISFIT)
    return run


def _draw(plan: Plan, name: str, bits_from: Callable[[Random, int, int], int]) -> Run:
    def tap(random: Random, run: str, let: str) -> Random:
        if run != name.removesuffix(OWN):
            return random
        bits = _Bits(0)
        bits.source = lambda count: bits_from(random, zlib.crc32(let.encode()) % _NAMES, count)
        return bits

    tapped = copy(plan)
    tapped.tap = tap
    return tapped.named(name)
