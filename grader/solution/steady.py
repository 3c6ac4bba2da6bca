"""The numbers that a solution works out from its input, and yet shows the same in every game.

A program could print such a number without working it out, as a count of words where every reply
has four.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from grader.solution.comparisons import is_number
from grader.solution.features import Feature
from grader.solution.watched import Watched


class SteadyNumbers:
    def __init__(self, games: Iterable[Watched]) -> None:
        shown: dict[Hashable, dict[str, Watched]] = defaultdict(dict)
        for game in games:
            for place, text in _numbers_shown(game):
                shown[place].setdefault(text, game)
        # For each one's place, its one text and a game that shows it.
        self._steady = {place: own for place, own in shown.items() if len(own) == 1}

    def games(self) -> list[Watched]:
        return [game for own in self._steady.values() for game in own.values()]

    def are_varied_by(self, game: Watched) -> bool:
        """The first game to show another number in such a place gains that as a feature."""
        shown = _numbers_shown(game) if self._steady and game.is_fair else ()
        places = {place for place, text in shown if text not in self._steady.get(place, [text])}
        for place in places:
            del self._steady[place]
            game.features.add(Feature("varied", place))
        return bool(places)


def _numbers_shown(game: Watched) -> Iterator[tuple[Hashable, str]]:
    for line in game.trace.lines:
        for place, (hole, raw, text, _) in enumerate(line.values):
            if is_number(raw) and not (hole.is_drawn or hole.is_recited):
                yield (line.kind, place), text
