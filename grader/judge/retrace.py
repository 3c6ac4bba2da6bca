"""What a model notes as it goes through a finished run again, the way that the program went."""

from collections.abc import Hashable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec import Struct

from grader.judge.observations import Observation


class Assignment(NamedTuple):
    """One time that a variable is given a number: where in the model, and before which line."""

    name: str
    site: int
    line: Observation
    # Of an entry of a list or a dict: its keys.
    entry: tuple[Hashable, ...] = ()


class Shown(NamedTuple):
    text: str
    # If the value is just a variable's.
    assignment: Assignment | None = None


class Retrace(Struct):
    """It has the lines as far as the model could go."""

    # The numbers to assign in place of the model's own.
    figures: Mapping[Assignment, Fraction] = {}
    # The model's own, in order, and those of them that are only what was typed or read.
    assigned: dict[Assignment, Any] = {}
    given: set[Assignment] = set()
    # For each line: its values, and whether each test on the way would go as the program went.
    values: dict[Observation, tuple[Shown, ...]] = {}
    agrees: dict[Observation, tuple[bool, ...]] = {}

    def assign(self, assignment: Assignment, value: Any) -> Any:
        """The number to go on with."""
        self.assigned.pop(assignment, None)
        self.assigned[assignment] = value
        return self.in_place_of(assignment, value)

    def in_place_of(self, assignment: Assignment, value: Any) -> Any:
        """The figure, as a number of the value's own type, or else the value."""
        if (figure := self.figures.get(assignment)) is None:
            return value
        if isinstance(value, Fraction):
            return figure
        if isinstance(value, Decimal):
            return Decimal(figure.numerator) / figure.denominator
        return int(figure) if isinstance(value, int) and figure == int(figure) else float(figure)
