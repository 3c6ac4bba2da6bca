"""Lets in a doubtful kind of reply, such as junk, only if the solution has a branch for it."""

import ast
from collections.abc import Callable, Iterator, Set
from itertools import takewhile

from grader.solution import budgets
from grader.solution.exploration import Exploration
from grader.solution.features import Feature
from grader.solution.game_history import History
from grader.solution.question import Question, ReplyKind
from grader.solution.syntax import names_in
from grader.solution.watched import Watched


class Admission:
    """What only the `lucky` games reach does not count as reached."""

    def __init__(self, explored: Exploration, lucky: Set[Watched]) -> None:
        self._explored, self._replies, self._lucky = explored, explored.replies, lucky
        self._program = explored.replies.program
        # What any nonsense leads to, so that no reply is let in for leading there.
        self._by_junk: set[Feature] = set()

    def admit(
        self, candidates: Callable[[Question], list[ReplyKind]], *, is_junk: bool = False
    ) -> None:
        """Lets in each move that takes the solution where no reply so far does."""
        fresh = (game for game in self._explored.games if game not in self._lucky)
        known, admitted = {feature for game in fresh for feature in game.features}, []
        for prompt in list(self._replies.prompts.known.values()):
            for move in candidates(prompt):
                is_new = move not in (*prompt.moves, *prompt.odd)
                games = (self._trial(prompt, move) for _ in range(budgets.TRIALS_OF_A_REPLY))
                for game, turn in filter(None, takewhile(bool, games)) if is_new else ():
                    usual = known if is_junk else known | self._by_junk
                    if is_junk and move.kind == "like":
                        # A key that is not there must be answered at once.
                        start = tuple(game.replies[: turn + 1])
                        game = Watched(
                            History(self._program, game.history.inputs, start), game.luck
                        )
                        game.run()
                    elif is_junk and _opens(game, turn, usual, is_junk):
                        usual = usual.union(
                            *(x.features for x in self._without_junk(prompt, game, turn))
                        )
                    if game.is_fair and _opens(game, turn, usual, is_junk):
                        admitted.append((prompt, move))
                        break
                    self._by_junk |= game.features if is_junk else set()
                    if not game.is_fair:
                        break
        for prompt, move in admitted:
            (prompt.odd if is_junk else prompt.also).append(move)
        if admitted:
            self._replies.prompts.learn([])
            self._explored.explore()

    def _without_junk(self, prompt: Question, game: Watched, turn: int) -> Iterator[Watched]:
        """The same game with each plain reply. What those reach too was not the junk's doing."""
        plain = [move.text for move in prompt.moves if move.kind == "text"]
        if prompt.is_number and _is_junk_number(game, turn):
            plain = ["1"]
        elif prompt.is_open:
            plain = prompt.ordinary[:1]
        for reply in plain:
            replies = (*game.replies[:turn], reply, *game.replies[turn + 1 :])
            yield Watched(History(self._program, game.history.inputs, replies), game.luck).played()

    def _trial(self, prompt: Question, move: ReplyKind) -> tuple[Watched, int] | None:
        """A game in which the move is made, and the number of that reply."""
        if not (base := self._explored.reached.get(Feature("line", prompt.line.kind))):
            return None
        asked = [self._replies.prompts.at(line) for line in base.prompts]
        turn = asked.index(prompt) if prompt in asked else 0
        start = tuple(base.replies[:turn])
        # On junk, a loop need not end.
        most = max(game.trace.steps_astray for game in self._explored.games)
        game = self._replies.play(
            base.history.inputs,
            self._explored.random,
            start,
            luck=base.luck,
            trial=(prompt, move),
            most_steps=most,
        )
        return (game, turn) if prompt in asked else None


def _is_junk_number(game: Watched, turn: int) -> bool:
    return game.replies[turn : turn + 1] in (["0"], ["-3"])


def _opens(game: Watched, turn: int, known: set[Feature], is_junk: bool) -> bool:
    """Text that makes no sense must be answered or asked again. To ignore it is no ruling on it."""
    new = {feature.kind for feature in game.features - known}
    is_number = _is_junk_number(game, turn)
    if new & {"said", "handled"} or ("test" in new and (is_number or not is_junk)):
        return True
    return "again" in new and is_junk and _is_asked_again(game, turn)


def _is_asked_again(game: Watched, turn: int) -> bool:
    """By a loop that is there to do so. A menu that passes over a choice has not ruled on it."""
    asked, outline = game.prompts[turn : turn + 2], game.history.program.outline
    around = (
        node for line in asked[1:] for node in outline.around(outline.statements[line.stack[0]])
    )
    loop = next((node for node in around if isinstance(node, ast.While)), None)
    is_plain = loop is None or "print" not in names_in(loop) or outline.only_asks_again(loop)
    return len({line.words for line in asked}) == 1 < len(asked) and is_plain
