"""The bounds that a comparison holds a number against.

One comparison may have several: each row of a table that a loop goes through, each end of a range,
each part of a tuple and each item of a list that is written out.
"""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeGuard

Number = int | float | Decimal | Fraction
# As a bound's part: the test of a `while` when it is first made, so that the loop may be skipped.
FIRST_PASS = -1


class Operator(NamedTuple):
    site: int
    # Which of a chain's operators it is, counting from 1.
    place: int
    # The number from a table that stands on one side of it this time.
    entry: Number | None = None


class Comparison(NamedTuple):
    operator: Operator
    operands: tuple[Any, Any]
    # How many replies had been read.
    asked: int


class Bound(NamedTuple):
    operator: Operator
    part: int


def is_number(value: object) -> TypeGuard[Number]:
    return type(value) in (int, float, Decimal, Fraction)


def parts_compared(left: Any, right: Any, has_table: bool) -> Iterator[tuple[Number, Number]]:
    """Where one side at least is no number. `has_table` if a side is written out."""
    if is_number(right):
        left, right = right, left
    if is_number(left) and isinstance(right, range) and right:
        yield from ((left, right[0]), (left, right[-1]))
    elif is_number(left) and isinstance(right, list | tuple | set) and has_table:
        yield from ((left, item) for item in sorted(filter(is_number, right)))
    elif isinstance(left, tuple) and isinstance(right, tuple):
        for own, other in zip(left, right, strict=False):
            if is_number(own) and is_number(other):
                yield own, other
            if own != other:
                return
