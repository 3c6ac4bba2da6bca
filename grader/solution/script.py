"""One game as the solution has played it, to be played again with a program."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.solution.game_history import History
from grader.solution.surroundings import Inputs
from grader.solution.trace import Trace
from grader.solution.watched import Watched


class Script(NamedTuple):
    """What is given to a program. Once it leaves the script, replies are chosen as it goes."""

    inputs: Inputs
    replies: tuple[str, ...] = ()
    luck: int = 0
    # How the solution stood after each turn, when it played these replies with this luck.
    turns: tuple[Trace, ...] = ()
    # Of a sample: students may not see it, so no other game is modelled on it.
    is_hidden: bool = False

    @classmethod
    def of(cls, game: Watched) -> "Script":
        turns = (*game.turns, game.trace)
        return cls(game.history.inputs, tuple(game.replies), game.luck, turns)

    def reply_after(self, history: History) -> str | None:
        """None once the game is no longer the one that was played."""
        turn = len(history.replies)
        if history.turns or not self.replies[turn:] or self.replies[:turn] != history.replies:
            return None
        own, theirs = self.turns[turn].lines, history.trace.lines
        is_same = own is theirs or [line.text for line in own] == [line.text for line in theirs]
        return self.replies[turn] if is_same else None

    def trace_after(self, history: History, reply: str) -> Trace | None:
        """The next turn need not be worked out again, if all its draws are known and the same."""
        turn = len(history.replies) + 1
        if history.turns or self.replies[:turn] != (*history.replies, reply):
            return None
        trace, draws = self.turns[turn], history.trace.draws
        outcomes = [[tuple(draw.domain[:2]) for draw in own] for own in (trace.draws, draws)]
        return replace(trace, draws=draws) if outcomes[0] == outcomes[1] else None
