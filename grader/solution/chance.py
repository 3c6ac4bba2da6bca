"""The solution's `random`. Every function comes down to a choice among options."""

from collections.abc import Callable, Mapping, MutableSequence, Sequence
from itertools import pairwise
from random import Random
from statistics import NormalDist
from typing import Any

from grader.solution.budgets import FRACTIONS, OUTCOMES
from grader.solution.undecided import Domain, Draw, Place, Undecided, placeholder


class Impossible(BaseException):
    """The outcomes that were chosen for one shuffle leave none for another of its draws."""


class Fractions(Sequence[float]):
    """Equally likely floats, in order. `scale` maps the span from 0 to 1 onto them."""

    def __init__(self, scale: Callable[[float], float]) -> None:
        self._scale = scale

    def __len__(self) -> int:
        return FRACTIONS

    def __getitem__(self, index: Any) -> Any:
        return self._scale((index + 0.5) / FRACTIONS)


class Chance:
    """`picks` has what is known of each draw, by its number.

    With `luck`, every draw is decided at once. If nothing is known, it then comes out as it does in
    a program that the grader runs with that seed.
    """

    def __init__(
        self,
        picks: Mapping[int, Domain],
        luck: int | None,
        place: Callable[[int], tuple[Place, int]],
    ) -> None:
        self.draws: list[Draw] = []
        self._picks = picks
        self._luck = luck
        self._generator: Random | None = None
        self._place = place
        # The cards of each shuffle, and what it gave.
        self._decks: list[tuple[Sequence[Any], list[Any]]] = []

    def module(self) -> dict[str, Any]:
        names = "randrange randint choice choices sample shuffle random uniform gauss getrandbits"
        functions = {name: getattr(self, name) for name in names.split()}
        return functions | {"normalvariate": self.gauss, "randbelow": self.randrange}

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        if not (options := range(start) if stop is None else range(start, stop, step)):
            raise ValueError("empty range for randrange()")
        return self._one(options)

    def randint(self, a: int, b: int) -> Any:
        return self.randrange(a, b + 1)

    def getrandbits(self, k: int) -> Any:
        return self.randrange(2**k)

    def choice(self, seq: Sequence[Any]) -> Any:
        if not len(seq):
            raise IndexError("Cannot choose from an empty sequence")
        return self._one(_options(seq))

    def choices(
        self,
        population: Sequence[Any],
        weights: Sequence[float] | None = None,
        *,
        cum_weights: Sequence[float] | None = None,
        k: int = 1,
    ) -> list[Any]:
        if cum_weights:
            weights = [high - low for low, high in pairwise([0, *cum_weights])]
        options = _options(population)
        return [self._one(options, list(weights or [1] * len(options))) for _ in range(k)]

    def random(self) -> Any:
        return self._one(Fractions(float))

    def uniform(self, a: float, b: float) -> Any:
        low, high = sorted((float(a), float(b)))
        # The ends can come too, as they do for a program that draws whole percentages.
        step = (high - low) / (FRACTIONS - 1)
        return self._one(Fractions(lambda share: low + step * (share * FRACTIONS - 0.5)))

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> Any:
        return self._one(Fractions(NormalDist(float(mu), float(sigma)).inv_cdf))

    def sample(self, population: Sequence[Any], k: int) -> list[Any]:
        options = _options(population)
        if not 0 <= k <= len(options):
            raise ValueError("Sample larger than population or is negative")
        return self._several(options, k, lambda luck: luck.sample(range(len(options)), k))

    def shuffle(self, x: MutableSequence[Any]) -> None:
        def order(luck: Random) -> list[int]:
            luck.shuffle(indexes := list(range(len(x))))
            return indexes

        # A deck that is shuffled again need not be in any order first.
        same = (deck for deck, result in self._decks if {*map(id, result)} == {*map(id, x)})
        deck = next((deck for deck in same if len(deck) == len(x)), None) or _options(x)
        x[:] = self._several(deck, len(x), order)
        self._decks.append((deck, list(x)))

    def _one(self, options: Sequence[Any], weights: list[float] | None = None) -> Any:
        draw = self._draw(options, weights)
        if (luck := self._lucky()) and (len(draw.domain) > 1 or len(options) == 1):
            if weights:
                draw.decide(luck.choices(draw.domain, [weights[i] for i in draw.domain])[0])
            elif isinstance(options, Fractions):
                draw.decide(draw.domain[int(luck.random() * len(draw.domain))])
            else:
                draw.decide(luck.choice(draw.domain))
        return _value(draw)

    def _several(
        self, options: Sequence[Any], count: int, afresh: Callable[[Random], list[int]]
    ) -> list[Any]:
        draws = [self._draw(options) for _ in range(count)]
        for draw in draws:
            draw.siblings = draws
        if (luck := self._lucky()) and not self._picks:
            for draw, index in zip(draws, afresh(luck), strict=True):
                draw.decide(index)
        # The narrowest go first, so that they are not left with nothing.
        for draw in sorted(draws, key=lambda draw: len(draw._domain)) if self._picks else ():
            if draw.number not in self._picks and not luck:
                break
            if not (domain := draw.domain):
                raise Impossible
            if luck or len(domain) == 1:
                draw.decide(luck.choice(domain) if luck else domain[0])
        return list(map(_value, draws))

    def _draw(self, options: Sequence[Any], weights: list[float] | None = None) -> Draw:
        number, whole = len(self.draws), range(len(options))
        possible = [index for index in whole if weights[index]] if weights else whole
        domain = self._picks.get(number, possible)
        # After a wrong turn, the draw with this number may be another.
        if domain is not possible and domain[-1] not in whole and type(options) is not range:
            domain = possible
        place, moment = self._place(number)
        self.draws.append(draw := Draw(number, place, options, domain))
        draw.weights, draw.moment = weights, moment
        return draw

    def _lucky(self) -> Random | None:
        if self._luck is not None and not self._generator:
            self._generator = _generator(self._luck)
        return self._generator


def first_draw(count: int, luck: int) -> int:
    return _generator(luck).randrange(count)


def luck_for(wanted: int, count: int, random: Random) -> int:
    """A seed whose first draw from `count` options is the one `wanted`, which may be past the last.

    Python draws just enough bits for the count, and draws again if they come to too much. With very
    many options, any seed is given.
    """
    luck = random.getrandbits(31)
    while count <= OUTCOMES and _generator(luck).getrandbits(count.bit_length()) != wanted:
        luck = random.getrandbits(31)
    return luck


def _generator(luck: int) -> Random:
    return Random(2 * luck + 1)


def _options(items: Sequence[Any]) -> Sequence[Any]:
    """A copy, as the list may change before the draw is decided."""
    if isinstance(items, range | str):
        return items
    for item in (options := list(items)):
        if isinstance(item, Undecided):
            item._need()
    return options


def _value(draw: Draw) -> Any:
    return draw.option(draw._domain[0]) if len(draw._domain) == 1 else placeholder([draw])
