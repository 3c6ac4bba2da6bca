"""How each entry has moved since the standings last changed."""

from typing import NamedTuple

from grader.tournament.leaderboard import LeaderboardRow


class Move(NamedTuple):
    """`places` is positive for a climb. A newcomer has never been ranked before.

    An entry that is back after a gap is compared with its last place.
    """

    is_new: bool = False
    places: int = 0
    words: float = 0


def move_of(entry: LeaderboardRow) -> Move:
    if len(entry.history) < 2 or not (now := entry.history[-1]):
        return Move()
    if not (before := next(filter(None, reversed(entry.history[:-1])), None)):
        return Move(is_new=True)
    return Move(places=before.rank - now.rank, words=round(now.score - before.score, 3))
