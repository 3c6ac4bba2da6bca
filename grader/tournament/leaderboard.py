"""A tournament as data. Every report is a view of it, and its JSON form is a released format."""

import hashlib
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from grader.checks.referee.match import Game

TOURNAMENT_FORMAT = 1
JSON_NAME = "leaderboard.json"
LOGBOOK_NAME = "tournament.sqlite"
OK = "ok"


class Placing(Struct, frozen=True, kw_only=True):
    """`score` and `totalerr` are means over the runs: whole numbers unless the entry is random."""

    rank: int
    score: float
    totalerr: float


class LeaderboardRow(Struct, frozen=True, kw_only=True):
    """A barred entry has no rank, score or totalerr. `status` is `ok`, or says what is not."""

    name: str
    rank: int | None = None
    score: float | None = None
    totalerr: float | None = None
    bytes: int | None = None
    status: str
    notes: tuple[str, ...] = ()
    runs: int = 0
    unseen: Placing | None = None
    wins_by_length: dict[int, float] = {}
    # The first games of the first shuffle, which are the same words for every entry.
    games: tuple[Game, ...] = ()
    # Its place at each date of the leaderboard's `history`, if it was ranked then.
    history: tuple[Placing | None, ...] = ()


class WordList(Struct, frozen=True, kw_only=True):
    """Scores compare only between lists with the same `sha256`, a hash of the sorted words."""

    name: str
    size: int
    sha256: str
    lengths: dict[int, int]


def digest_of(words: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(words)).encode()).hexdigest()


class HardWord(Struct, frozen=True, kw_only=True):
    """`solved` is the share of entries that solved it, and `misses` their mean.

    `blank` is the mean share of its board that was still blank when the game ended.
    """

    word: str
    solved: float
    misses: float
    blank: float = 0


class Leaderboard(Struct, frozen=True, kw_only=True):
    """`entries` are best first, and barred ones last. `unsolved` words beat every entry.

    `history` has the date of each run that changed the standings. It is empty, and there is no
    `date`, unless the results are kept in a folder.
    """

    format: int = TOURNAMENT_FORMAT
    assignment: str
    title: str
    seed: int
    words: WordList
    unseen_words: WordList | None
    entries: tuple[LeaderboardRow, ...]
    hardest: tuple[HardWord, ...]
    unsolved: int
    notes: tuple[str, ...]
    protections: tuple[str, ...]
    grader_version: str
    date: datetime | None = None
    history: tuple[datetime, ...] = ()
