"""Where draws are only searched for, a program's results are set among the solution's own.

On the same replies, a right program's result is as likely to be any one of those as another. Only
the first turn that draws is used, as later ones may go by draws that the search has only guessed.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from math import exp, log
from statistics import fmean, pstdev

from grader.checks.happenings import Bet, Happening
from grader.judge.bounds import MISSES
from grader.judge.models.solution import Solution
from grader.judge.models.solution_lines import is_worded
from grader.judge.models.solution_states import NextLine
from grader.judge.player import Played
from grader.judge.wording.values import numbers_in
from grader.solution.execution import Execution
from grader.solution.trace import OutputLine

_RIVALS, _ROWS = 15, 12
_STALE = "the same outcomes kept coming. Look for a fixed seed, or a shuffle that is left out"
_ADVICE = "Check what is drawn, and how often"
# What is staked on a result, by its standard score among all. Any stakes would be fair. These are
# quick to catch a sum of dice that lack one face, and a count that starts too high.
_STAKES: dict[str, Callable[[float, Sequence[float]], float]] = {
    "were too high": lambda score, _: exp(0.6 * score),
    "were too low": lambda score, _: exp(-0.6 * score),
    "were too widely spread": lambda score, _: 1 + score**2,
    "were too much alike": lambda score, _: exp(-(score**2)),
    "never reached their lowest": lambda score, every: 0.1 + (score > min(every)),
    "never reached their highest": lambda score, every: 0.1 + (score < max(every)),
}


class RankReader:
    # A right program loses these bets fast, so play goes on with one that has lost little.
    head_start = 2.5

    def __init__(self, model: Solution) -> None:
        self._model = model
        self._met: set[Hashable] = set()
        self._runs = self._wrong = 0

    def of_run(self, game: Played) -> Iterator[Bet]:
        if not (due := _first_drawn(game)):
            return
        self._runs += 1
        if game.faults and game.faults[0].turn <= len(due.histories[0].replies):
            self._wrong += 1
            return
        own, start = due.histories[0].trace, due.histories[0].with_picks({})
        lucks = (game.run.seed + n for n in range(1, _RIVALS + 1))
        traces = [own, *(Execution(start, luck=luck).run() for luck in lucks)]
        files = self._model.drawn_files
        outputs = [[*trace.lines, *trace.lines_of(files)] for trace in traces if not trace.failure]
        place = own.draws[0].place
        outcomes = [(start.replies, *(line.text for line in x)) for x in outputs]
        yield _bet(Happening(place, _STALE), [1 + 9 * (x in self._met) for x in outcomes])
        self._met.add(outcomes[0])
        results = list(map(_results, outputs))
        for key in (key for key in results[0] if all(key in x for x in results)):
            line = next(line for line in outputs[0] if line.kind == key[0])
            sizes = [result[key] for result in results]
            mean, spread = fmean(sizes), pstdev(sizes)
            scores = [(size - mean) / spread for size in sizes if spread]
            for how, stake in _STAKES.items() if scores else ():
                told = f"the results in {self._named(line)} {how}. {_ADVICE}"
                event = Happening(place, told, key)
                yield _bet(event, [stake(score, scores) for score in scores])

    def _named(self, line: OutputLine) -> str:
        """Alike in every run, as it is a part of the event."""
        lines = self._model.known.lines
        if not line.stack:
            return line.words[0].rstrip(": ")
        if is_worded(line):
            return f'"{lines.for_students(line).strip()}"'
        return f'lines such as "{lines.like(line)[0].text.strip()}"'

    def has_draws(self, game: Played) -> bool:
        return bool(_first_drawn(game))

    def can_tell(self, event: Happening) -> bool:
        """Not if it shows results that cannot come up. That is paid for, and skews the rest."""
        return self._wrong <= MISSES * self._runs


def _bet(event: Happening, stakes: Sequence[float]) -> Bet:
    """The first stake is on the program's own result."""
    return Bet(event, log(stakes[0] / fmean(stakes)))


def _first_drawn(game: Played) -> NextLine | None:
    dues = (seen.due for seen in game.observations if isinstance(seen.due, NextLine))
    return next((due for due in dues if due.histories[0].picks), None)


def _results(lines: Sequence[OutputLine]) -> dict[tuple[Hashable, ...], float]:
    """By the kind of line, the row and the place of each value, the sum of its numbers."""
    rows: Counter[Hashable] = Counter()
    sums: dict[tuple[Hashable, ...], float] = {}
    for line in lines:
        rows[line.kind] += 1
        for place, value in enumerate(line.values if rows[line.kind] <= _ROWS else ()):
            sums[line.kind, rows[line.kind], place] = sum(map(float, numbers_in(value.shown)))
    return sums
