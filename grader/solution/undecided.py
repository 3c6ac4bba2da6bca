"""A draw stays undecided until the solution's behaviour depends on it, as in Lazy SmallCheck.

`random` hands out placeholders. Arithmetic on one gives another. Anything that needs its value
raises `Need`, which splits the draw's outcomes by the answer, and the solution is run again for
each part. So a shuffled deck costs one choice for each card that is dealt, and a secret among a
million numbers costs one for each guess.
"""

from __future__ import annotations

import math
import operator
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, NoReturn

from grader.solution.budgets import OUTCOMES

# A file and a line.
Place = tuple[str, int]
# Outcomes by their places among a draw's options, in order.
Domain = Sequence[int]
TYPE_NAME = "Undecided_"
_SCALARS = (int, float, str)


class Draw:
    """One choice among `options`. The draws of one shuffle are `siblings`: no two are the same."""

    __slots__ = ("_domain", "moment", "number", "options", "place", "siblings", "weights")

    def __init__(self, number: int, place: Place, options: Sequence[Any], domain: Domain) -> None:
        self.number = number
        self.place = place
        self.options = options
        self._domain = domain
        # How much had been printed when it was made.
        self.moment = 0
        self.siblings: Sequence[Draw] = ()
        self.weights: Sequence[float] | None = None

    @property
    def domain(self) -> Domain:
        if not self.siblings or len(self._domain) == 1:
            return self._domain
        taken = {other._domain[0] for other in self.siblings if len(other._domain) == 1}
        return [index for index in self._domain if index not in taken]

    def decide(self, index: int) -> None:
        self._domain = (index,)

    def option(self, index: int) -> Any:
        """A range of numbers goes on past its ends, for a program that draws outside it."""
        options = self.options
        return options.start + index * options.step if type(options) is range else options[index]


class Split(NamedTuple):
    domain: Domain
    answer: Any


class Need(BaseException):
    """Not an Exception, so that the solution's own handlers let it through.

    Without an `answer`, it is the outcome itself that is needed.
    """

    def __init__(self, draw: Draw, answer: Callable[[int], Any] | None = None) -> None:
        self.draw = draw
        self.answer = cache(answer) if answer else draw.option
        self.is_whole = answer is None

    @property
    def is_test(self) -> bool:
        """Whether the answer is only yes or no, which no screen shows."""
        return not self.is_whole and isinstance(self.answer(self.draw.domain[0]), bool)

    def parts(self) -> Iterator[Split]:
        domain = self.draw.domain
        if len(domain) > OUTCOMES:
            at = 0
            while at < len(domain):
                yield (part := self.part_at(at))
                at += len(part.domain)
            return
        alike: dict[Hashable, list[int]] = {}
        for index in domain:
            alike.setdefault(fingerprint(self.answer(index)), []).append(index)
        for indexes in alike.values():
            # Options that are equal can stand for one another.
            yield Split(indexes[:1] if self.is_whole else indexes, self.answer(indexes[0]))

    def part_at(self, at: int) -> Split:
        """Of a long range, in which equal answers stand together."""
        domain = self.draw.domain
        answer = self.answer(domain[at])
        start = bisect_left(domain, True, 0, at, key=lambda index: self.answer(index) == answer)
        end = bisect_left(domain, True, at, key=lambda index: self.answer(index) != answer)
        return Split(domain[start:end], answer)


class Undecided:
    """A draw, or a function of values among which there is one."""

    __slots__ = ("_draws", "_function", "_operands")
    _draws: list[Draw]
    _function: Callable[..., Any] | None
    _operands: tuple[Any, ...]

    def _at(self, index: int) -> Any:
        if self._function is None:
            return self._draws[0].option(index)
        return self._function(
            *[part._at(index) if isinstance(part, Undecided) else part for part in self._operands]
        )

    def _keeps_order(self) -> bool:
        inner = [part for part in self._operands if isinstance(part, Undecided)]
        return self._function not in _OUT_OF_ORDER and all(map(Undecided._keeps_order, inner))

    def _need(self, *_: Any, **__: Any) -> NoReturn:
        raise Need(min(self._draws, key=lambda draw: len(draw.domain) > OUTCOMES))

    __getattr__ = __getitem__ = __setitem__ = __iter__ = __len__ = __contains__ = _need
    __hash__ = __call__ = __divmod__ = __rdivmod__ = __fspath__ = _need

    def __setattr__(self, name: str, value: Any) -> None:
        self._need()

    def __format__(self, spec: str) -> str:
        return str(_observes(lambda value: format(value, spec))(self))

    def __round__(self, places: int | None = None) -> Any:
        return observe(self, lambda value: round(value, places))


def placeholder(
    draws: list[Draw], function: Callable[..., Any] | None = None, operands: tuple[Any, ...] = ()
) -> Undecided:
    made: Undecided = object.__new__(_named(draws[0].number))
    for name, value in ("_draws", draws), ("_function", function), ("_operands", operands):
        object.__setattr__(made, name, value)
    return made


@cache
def _named(number: int) -> type[Undecided]:
    """Code written in C refuses a placeholder with a TypeError, which then says which it was."""
    return type(f"{TYPE_NAME}{number}", (Undecided,), {"__slots__": ()})


def lazily(function: Callable[..., Any], *operands: Any) -> Any:
    """A list could change before the result is worked out, so only scalars can wait."""
    waiting = [part for part in operands if isinstance(part, Undecided)]
    if not waiting:
        return function(*operands)
    if not all(isinstance(part, (Undecided, *_SCALARS)) for part in operands):
        waiting[0]._need()
    draws = dict.fromkeys(draw for part in waiting for draw in part._draws)
    return placeholder(list(draws), function, operands)


def observe(value: Undecided, question: Callable[[Any], Any], *, is_equality: bool = False) -> Any:
    """The answer, if it is the same for every outcome that is still open."""
    draw, *others = value._draws
    domain = draw.domain
    is_long = len(domain) > OUTCOMES
    if others or (is_long and not value._keeps_order()) or (draw.siblings and not is_equality):
        value._need()

    def answer(index: int) -> Any:
        return question(value._at(index))

    try:
        first = answer(domain[0])
        if all(answer(index) == first for index in (domain[-1:] if is_long else reversed(domain))):
            return first
    except (Exception, Need):
        value._need()
    raise Need(draw, answer)


def _compared(compare: Callable[[Any, Any], Any]) -> Callable[[Undecided, Any], bool]:
    def method(self: Undecided, other: Any) -> bool:
        if isinstance(other, Undecided):
            return bool(lazily(compare, self, other))
        is_equality = compare in (operator.eq, operator.ne)
        draw = self._draws[0]
        if self._function is None and type(draw.options) is range and type(other) is int:
            # The commonest case is settled by the ends of the range, with no look at each outcome.
            ends = draw.option(draw.domain[0]), draw.option(draw.domain[-1])
            if not min(ends) <= other <= max(ends):
                return bool(compare(ends[0], other))
        if is_equality and len(self._draws[0].domain) > OUTCOMES:
            # In a long range, what is below and what is above make two parts.
            is_number = isinstance(other, int | float)
            is_equal = is_number and self >= other and self <= other
            return bool(is_equal) == (compare is operator.eq)
        return bool(observe(self, lambda value: compare(value, other), is_equality=is_equality))

    return method


def _waits(function: Callable[..., Any], order: int = 1) -> Callable[..., Any]:
    return lambda *operands: lazily(function, *operands[::order])


def _observes(question: Callable[[Any], Any]) -> Callable[[Undecided], Any]:
    def method(self: Undecided) -> Any:
        # To show an option, or to make a number of it, tells it from every other.
        is_option = self._function is None and not isinstance(self._at(0), float)
        if is_option and question is not bool:
            self._need()
        return observe(self, question)

    return method


_OUT_OF_ORDER = (operator.mod, operator.abs, operator.pow)
for _name in "lt", "le", "gt", "ge", "eq", "ne":
    setattr(Undecided, f"__{_name}__", _compared(getattr(operator, _name)))
for _name in "add", "sub", "mul", "truediv", "floordiv", "mod", "pow":
    setattr(Undecided, f"__{_name}__", _waits(getattr(operator, _name)))
    setattr(Undecided, f"__r{_name}__", _waits(getattr(operator, _name), -1))
for _name in "neg", "pos", "abs":
    setattr(Undecided, f"__{_name}__", _waits(getattr(operator, _name)))
for _question in bool, int, float, str, repr, operator.index, math.floor, math.ceil, math.trunc:
    setattr(Undecided, f"__{_question.__name__}__", _observes(_question))


def fingerprint(value: Any, depth: int = 6) -> Hashable:
    """Equal for values with which a program would go on in the same way."""
    if value is None or isinstance(value, (*_SCALARS, range)):
        return value
    if not depth:
        return id(value)
    if isinstance(value, Undecided):
        domains = (draw.domain for draw in value._draws)
        open_ones = tuple(own if isinstance(own, range) else tuple(own) for own in domains)
        numbers = tuple(draw.number for draw in value._draws)
        return numbers, open_ones, fingerprint(value._operands, depth - 1)
    if isinstance(value, dict):
        value = [item for item in value.items() if not str(item[0]).startswith("__")]
    elif callable(value) and not isinstance(value, type):
        return None
    elif hasattr(value, "__dict__") and not isinstance(value, tuple):
        return fingerprint(dict(vars(value)), depth - 1) if _is_own(value) else None
    if isinstance(value, list | tuple | set | frozenset):
        return tuple(fingerprint(item, depth - 1) for item in value)
    return repr(value)


def _is_own(value: object) -> bool:
    """A module or a library's class is no part of a game's state."""
    kind = value if isinstance(value, type) else type(value)
    return kind.__module__ not in ("builtins", "types", "typing", "_io")
