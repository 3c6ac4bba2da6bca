"""What a game can reach in a solution. Input is searched for until every feature is reached."""

from collections.abc import Hashable
from typing import Any, Literal, NamedTuple

Kind = Literal[
    # At a kind of line: it is printed; so are its words, whatever the spaces; its prompt comes
    # again, with the lines between as the detail.
    "line",
    "said",
    "again",
    # At a site: a test goes one way; a handler or a `case` is entered; a key is looked up.
    "test",
    "handled",
    "entry",
    # At a bound: a number is below, on or above it; is just beside it; is well above it.
    "bound",
    "gap",
    "clear",
    # At a value of a line: it is not the number that it has been in all other games.
    "varied",
]


class Feature(NamedTuple):
    kind: Kind
    at: Any
    detail: Hashable = None
