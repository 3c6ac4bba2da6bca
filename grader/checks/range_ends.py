"""Finds a wide range that lacks one end, as `randrange(1, 100)` lacks 100.

To wait for one number in a hundred would take thousands of runs. But Python draws from ranges of
about one size with the same bits, so a program whose range is short has the solution's luck: the
same number, or one more if it starts higher. Once it has shown that, two seeds that give the
solution its highest number tell whether the program has as many.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.checks.happenings import Happening, lacking_end
from grader.judge.models.solution_states import NextLine
from grader.judge.player import Played
from grader.solution.chance import first_draw
from grader.solution.execution import Execution
from grader.solution.game_history import History

# Even a coin would not keep to the solution's luck so long by chance, once in 10¹¹.
_RUNS_ALIKE = 38


class _FirstDraw(NamedTuple):
    # Places among the options: the one that the seed gives the solution, and the program's.
    due: int
    seen: int
    history: History
    luck: int

    @property
    def is_as_the_solutions(self) -> bool:
        """Two outcomes may look alike, and a solution may itself draw again."""
        own = Execution(self.history.with_picks({}), luck=self.luck).run().lines
        return all(a.text == b.text for a, b in zip(own, self.history.trace.lines, strict=False))


def missing_end(games: Sequence[Played]) -> Happening | None:
    if not (firsts := list(_first_draws(games))):
        return None
    draw = firsts[0].history.trace.draws[0]
    firsts = [own for own in firsts if own.history.trace.draws[0].options == draw.options]
    top = len(draw.options) - 1
    at_top = [own for own in firsts if own.due == top]
    for shift, end in (0, top), (1, 0):
        reach = max((own.due for own in firsts if own.seen == own.due + shift), default=-1)
        below = [own.seen == own.due + shift for own in firsts if own.due <= reach]
        if len(below) < _RUNS_ALIKE or not all(below) or any(own.seen == end for own in firsts):
            continue
        # Above its own range, a program draws again, and what it then gets is known too.
        is_short = any(
            all(own.seen == first_draw(count, own.luck) + shift for own in at_top)
            for count in range(reach + 1, top + 1)
        )
        if at_top[1:] and is_short and not at_top[0].is_as_the_solutions:
            return Happening(draw.place, lacking_end(is_top=end > 0, is_numbers=True))
    return None


def _first_draws(games: Sequence[Played]) -> Iterator[_FirstDraw]:
    """Of the games that open with a number from a range, and leave no doubt which."""
    for game in games:
        sound = game.observations[
            : game.observations.index(game.faults[0]) if game.faults else None
        ]
        for last in [seen.due for seen in sound if isinstance(seen.due, NextLine)][-1:]:
            history = last.histories[0]
            outcomes = {tuple(own.picks.get(0, ())[:2]) for own in last.histories}
            if len(outcomes) == 1 == len(seen := outcomes.pop()):
                draw, luck = history.trace.draws[0], game.run.seed
                if type(draw.options) is range and 0 not in last.point.game.blurred:
                    yield _FirstDraw(first_draw(len(draw.options), luck), seen[0], history, luck)
