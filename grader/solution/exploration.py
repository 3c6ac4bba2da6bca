"""The games that the solution has played by itself, and the features that they have reached."""

from collections.abc import Sequence
from random import Random

from grader.errors import SpecError
from grader.solution import budgets
from grader.solution.features import Feature
from grader.solution.given import Given
from grader.solution.replies import Replies
from grader.solution.trace import Breakdown
from grader.solution.variation import inputs_like
from grader.solution.watched import Watched


class Exploration:
    """It starts from the samples as they were given."""

    def __init__(self, replies: Replies, samples: Sequence[Watched]) -> None:
        self.replies = replies
        self.inputs = [sample.history.inputs for sample in samples]
        self.random = Random(0)
        self.games: list[Watched] = []
        # The shortest game that has each feature.
        self.reached: dict[Feature, Watched] = {}
        self._longest_turn = max(budgets.LONGEST_TURN, *(2 * x.trace.longest_turn for x in samples))
        for sample in samples:
            self.keep(sample)

    def fresh_game(self, random: Random, luck: int | None = None) -> Watched:
        return self.replies.play(inputs_like(self.inputs, random), random, luck=luck)

    def explore(self) -> int:
        """In small batches, as each may show more of what the prompts take.

        Returns how many games had to be left before their end.
        """
        turns = unended = 0
        for _ in range(0, budgets.SURVEY_GAMES, 8):
            known = len(self.reached)
            games = [self.fresh_game(self.random) for _ in range(8)]
            self.replies.prompts.learn(games)
            for game in games:
                self.keep(game)
            unended += sum(len(game.replies) == budgets.LONGEST_GAME for game in games)
            turns += sum(len(game.replies) for game in games)
            if turns > budgets.SURVEY_TURNS and len(self.reached) == known:
                break
        self._make_every_choice()
        return unended

    def _make_every_choice(self) -> None:
        """Luck would seldom come to the last leaves of a tree of questions."""
        at = self.replies.prompts.at
        made = {pair for game in self.games for pair in self.replies.prompts.answered(game)}
        # The list grows as it is gone through.
        for game in self.games:
            for turn, prompt in enumerate(map(at, game.prompts)):
                choices = (move.text for move in prompt.moves if move.kind == "text")
                for choice in [text for text in choices if (prompt, text) not in made]:
                    made.add((prompt, choice))
                    start, inputs = (*game.replies[:turn], choice), game.history.inputs
                    onward = self.replies.play(inputs, self.random, start, luck=game.luck)
                    self.replies.prompts.learn([onward])
                    self.keep(onward)

    def keep(self, game: Watched) -> None:
        if game.trace.failure and not game.trace.failure.is_crash:
            raise refusal(game.trace.failure)
        if self.is_ruled_on(game):
            self.games.append(game)
            for feature in game.features:
                best = self.reached.setdefault(feature, game)
                self.reached[feature] = game if len(game.replies) < len(best.replies) else best

    def new_in(self, game: Watched) -> set[Feature]:
        return game.features - self.reached.keys()

    def is_ruled_on(self, game: Watched) -> bool:
        """Whether the game is whole, and keeps to what the solution and its samples provide for."""
        # Nothing says what it means to add to a file whose last line has no end.
        given = game.history.inputs.files
        is_ragged = any(given.get(name, "")[-1:] not in "\n" for name in game.trace.written)
        is_short = game.trace.longest_turn <= self._longest_turn
        return game.is_fair and game.trace.is_over and is_short and not is_ragged

    def replay(self, given: Given, random: Random | None = None) -> Watched:
        asked = map(self.replies.prompts.at, given.game.prompts)
        replies = zip(asked, given.replies(), strict=False)
        return self.replies.replay(given.game, given.inputs(), replies, random or self.random)


def refusal(failure: Breakdown) -> SpecError:
    advice = "" if failure.is_crash else ", so it cannot say what another program should print"
    return SpecError(f"{failure.place[0]}:{failure.place[1]}: the solution {failure.text}{advice}")


def refuse(failure: Breakdown | None) -> None:
    if failure:
        raise refusal(failure)
