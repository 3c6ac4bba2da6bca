"""The functions and methods that an expression may call. All are pure, and all are bounded."""

import math
import string
from collections.abc import Callable, Iterable, Sized
from typing import Any

MAX_ITEMS = 100_000
_MAX_BITS = 4096
_COLLECTIONS = (str, list, tuple, set, dict)
# The reply that ends the input. It is text, so that moves, transcripts and reports can all hold it.
END_OF_INPUT = "Ctrl-D"


class TooLargeError(ValueError):
    def __init__(self) -> None:
        super().__init__(f"it makes or visits more than {MAX_ITEMS:,} items, or a huge number")


class Joined(str):
    """What `join` gives. It keeps its items, so that a line can be judged on them."""

    items: list[str]
    separator: str

    def __new__(cls, separator: str, items: Iterable[str]) -> "Joined":
        listed = ordered(items)
        joined = super().__new__(cls, separator.join(listed))
        joined.items = listed if separator else [str(joined)]
        joined.separator = separator
        return joined


def ordered(items: Iterable[Any]) -> list[Any]:
    """A set's own order changes from one process to the next, and one seed must give one result."""
    return sorted(items) if isinstance(items, (set, frozenset)) else list(items)


def bounded(value: Any) -> Any:
    if isinstance(value, _COLLECTIONS):
        if len(value) > MAX_ITEMS:
            raise TooLargeError
    elif isinstance(value, int) and value.bit_length() > _MAX_BITS:
        raise TooLargeError
    return value


def spend(budget: list[int], items: Iterable[Any]) -> list[Any]:
    """Charge a comprehension's loop to its expression, so that nested loops are bounded too."""
    listed = ordered(items)
    budget[0] -= len(listed)
    if budget[0] < 0:
        raise TooLargeError
    return listed


def multiply(left: Any, right: Any) -> Any:
    for items, times in ((left, right), (right, left)):
        if isinstance(items, Sized) and isinstance(times, int) and len(items) * times > MAX_ITEMS:
            raise TooLargeError
    return bounded(left * right)


def power(base: Any, exponent: Any) -> Any:
    if abs(exponent) > _MAX_BITS:
        raise TooLargeError
    return bounded(base**exponent)


def remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str):
        raise TypeError("% takes numbers; use an f-string to format text")
    return left % right


def _range(*bounds: int) -> range:
    numbers = range(*bounds)
    if numbers[MAX_ITEMS:]:
        raise TooLargeError
    return numbers


def _lines(items: Iterable[Any], final_newline: bool = True) -> str:
    return "\n".join(map(str, ordered(items))) + ("\n" if final_newline else "")


_PLAIN: tuple[Callable[..., Any], ...] = (
    *(abs, all, any, bool, chr, dict, divmod, enumerate, float, int, len, max, min, ord),
    *(reversed, round, set, sorted, str, sum, tuple, zip, math.ceil, math.floor, math.gcd),
)
BUILTINS: dict[str, Any] = {
    **{function.__name__: function for function in _PLAIN},
    "list": ordered,
    "range": _range,
    "lines": _lines,
    "alphabet": string.ascii_lowercase,
    "EOF": END_OF_INPUT,
}

# Only a scenario's `let` may draw: the planner supplies these, seeded.
RANDOM_FUNCTIONS = frozenset({"choice", "randint", "sample", "shuffled"})

METHODS = frozenset(
    {
        *("capitalize", "casefold", "lower", "swapcase", "title", "upper"),
        *("count", "endswith", "find", "index", "startswith"),
        *("isalnum", "isalpha", "isdigit", "islower", "isspace", "isupper"),
        *("join", "lstrip", "partition", "replace", "rstrip", "split", "splitlines", "strip"),
        *("get", "items", "keys", "values"),
    }
)
