"""The rare branches and bounds that some runs are aimed at, each with a game that gets there."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from grader.solution.exploration import Exploration
from grader.solution.features import Feature
from grader.solution.given import Given
from grader.solution.prompts import Prompts
from grader.solution.variation import number_like
from grader.solution.watched import Watched


class Goal(NamedTuple):
    game: Watched
    features: set[Feature]


def goals_of(explored: Exploration) -> Iterator[Goal]:
    """Few games that have between them all that fresh games seldom have."""
    counts = Counter(feature for game in explored.games for feature in game.features)
    rare = {feature for feature, count in counts.items() if 4 * count < len(explored.games)}
    games = [game for game in explored.games if _is_in_order(game, explored.replies.prompts)]
    rare &= {feature for game in games for feature in game.features}
    while rare:
        game = max(games, key=lambda game: (len(game.features & rare), -len(game.replies)))
        yield Goal(game, game.features & rare)
        rare -= game.features


def _is_in_order(game: Watched, prompts: Prompts) -> bool:
    """A reply may have met a question that offers no such choice: before its choices were
    known, or with other draws than its sample had. Or it may be below zero, where none may be.
    """
    return all(
        any(move.kind != "text" or move.text == reply for move in (*own.moves, *own.odd))
        and (own.allows(-1) or not (own.is_number and reply.startswith("-")))
        for own, reply in prompts.answered(game)
    )


def without_refusals(goal: Goal, explored: Exploration) -> Goal:
    """A program that fails on a bad reply can then still show what comes later in the game."""
    game, lines = goal.game, goal.game.trace.lines
    asked = explored.replies.prompts.answered(game)
    ends = [number for number, line in enumerate(lines) if line.is_prompt]
    refused = {
        turn
        for turn, (start, end) in enumerate(pairwise(ends))
        if lines[start].kind == lines[end].kind
        and not any(x.values for x in lines[start + 1 : end])
    }
    if not refused:
        return goal
    kept = [pair for turn, pair in enumerate(asked) if turn not in refused]
    plain = explored.replies.replay(game, game.history.inputs, kept, Random(0))
    features = goal.features & plain.features
    is_known = not explored.new_in(plain) and explored.is_ruled_on(plain)
    return (
        Goal(plain, features) if is_known and Feature("line", lines[-2].kind) in features else goal
    )


def refreshed(goal: Goal, explored: Exploration, random: Random) -> Watched:
    """Its game with as many numbers changed as can be, while that still meets it."""
    given = Given.of(game := goal.game)
    free = given.free(explored.replies.prompts)
    for number in random.sample(free, min(len(free), 6)):
        changed = given.with_number(number, number_like([given.numbers[number]], random))
        trial = explored.replay(changed, random)
        is_known = goal.features <= trial.features and not explored.new_in(trial)
        if is_known and explored.is_ruled_on(trial):
            game, given = trial, changed
    return game
