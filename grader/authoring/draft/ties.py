"""Finds the games in which a number lies halfway, which right programs round either way."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from grader.authoring.draft.games import RecordedGame, Solution
from grader.authoring.verify.nudged import rounding_either_way
from grader.judge.wording.values import NUMBER

# A number with more is a float that was printed whole, and shows the hair itself.
_MOST_PLACES = 6

# How far apart two numbers are, and the lines that show them.
Gap = tuple[Decimal, str, str]


def allow_for_ties(
    solution: Solution, games: Sequence[RecordedGame]
) -> tuple[list[RecordedGame], list[str]]:
    """The games, each with the tolerance that it needs, and a sentence for each that has a tie."""
    others = [solution._replace(sources=one) for one in rounding_either_way(solution.sources)]
    allowed, sentences = [], []
    for game in games:
        printed: list[Gap] = []
        written: list[Gap] = []
        for again in filter(None, (one.replay(game) for one in others)):
            printed += _gaps(*([line.printed for line in one.lines] for one in (game, again)))
            written += _gaps(*("".join(one.writes.values()).split("\n") for one in (game, again)))
        gap = max((gap for gap, _, _ in printed), default=0)
        can_allow = gap < 1 and not written
        allowed.append(game._replace(tolerance=float(gap) * can_allow))
        for _, ours, theirs in (written or printed)[:1]:
            advice = f"It has a tolerance of {gap}." if can_allow else "Replace it with another."
            sentences.append(
                f'In the game {game.name}, a right program may give "{theirs}" for "{ours}", '
                f"according to the order of its arithmetic. {advice}"
            )
    return allowed, sentences


def _gaps(ours: list[str], theirs: list[str]) -> Iterator[Gap]:
    for one, other in zip(ours, theirs, strict=False):
        for pair in zip(NUMBER.findall(one), NUMBER.findall(other), strict=False):
            first, second = (Decimal(text.replace("\u2212", "-")) for text in pair)
            if first != second and all(
                len(text.partition(".")[2]) <= _MOST_PLACES for text in pair
            ):
                yield abs(first - second), one, other
