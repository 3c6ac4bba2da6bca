"""Lets the solution play by itself, to learn its lines, its replies and how to reach each branch.

The survey goes by the solution and its sample games alone, so it is the same for every seed. What
it finds is then used to make fresh games.
"""

import ast
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from random import Random

from grader.solution import budgets
from grader.solution.admission import Admission
from grader.solution.chance import luck_for
from grader.solution.exploration import Exploration, refusal, refuse
from grader.solution.features import Feature
from grader.solution.game_history import History
from grader.solution.goals import goals_of, refreshed, without_refusals
from grader.solution.instrument import SolutionCode
from grader.solution.prompts import constants_in
from grader.solution.question import Question, ReplyKind
from grader.solution.replies import Replies
from grader.solution.script import Script
from grader.solution.showing import Showing
from grader.solution.steering import Steering
from grader.solution.surroundings import Inputs
from grader.solution.syntax import Loop, tested
from grader.solution.trace import Breakdown, Trace
from grader.solution.variation import NUMBER
from grader.solution.watched import NEGATIVE, Watched, held_by


class Survey:
    """`is_searched` if the draws cannot be read off the screen, and must be searched for."""

    def __init__(self, program: SolutionCode, samples: Sequence[Script], is_searched: bool) -> None:
        self.program, self.is_searched = program, is_searched
        self.replies = Replies(program)
        shown = [sample for sample in samples if not sample.is_hidden]
        self._explored = explored = Exploration(self.replies, self._learn_from(shown))
        self.games, self.reached, self.fresh_game = (
            explored.games,
            explored.reached,
            explored.fresh_game,
        )
        self.hidden: list[Watched] = []
        as_given = set(self.games)
        held = [ReplyKind("held", name) for name in self._names_held]
        unended = self._explored.explore()
        if unended > len(self.games):
            self._learn_to_win(held)
        # A sample may stop short, if it was played with other draws.
        self.samples = [self._finished(sample) for sample in shown]
        self.is_random = any(game.trace.draws for game in self.games)
        words = [ReplyKind("text", word) for word in dict.fromkeys(constants_in(program))]
        admit = Admission(explored, as_given if self.is_random else set()).admit
        admit(Question.offered)
        # Before any junk is tried, so that none is let in for what a sensible reply can do.
        steering = Steering(explored)
        self._steer(steering)
        admit(Question.junk, is_junk=True)
        admit(lambda prompt: [ReplyKind("like")] * prompt.takes_keys, is_junk=True)
        admit(lambda prompt: [ReplyKind("text", "")], is_junk=True)
        admit(lambda prompt: words + held * (prompt.alphabet is not None))
        self._steer(steering)
        if self.is_random:
            self._wait_for_luck()
        self.replies.is_learning = False
        self.hidden = [self._finished(sample) for sample in samples if sample.is_hidden]
        # A file that starts empty and is read back is the program's own store, in any format.
        given = {
            name for inputs in self._explored.inputs for name, text in inputs.files.items() if text
        }
        self._stores = {name for game in self.games for name in game.surroundings.read} - given
        most = budgets.GOALS_WITH_DRAWS if self.is_random else budgets.GOALS
        self._goals = list(islice(goals_of(explored), most))
        watched = [*self.games[-budgets.GAMES_WATCHED :], *self.hidden]
        # A program whose game goes on much longer than any of these is followed no further.
        longest = max(len(game.replies) for game in (*self.games, *self.samples, *watched))
        self.most_replies = 2 * longest + max(budgets.LONG_GAMES)
        self.is_random |= any(game.trace.draws for game in self.hidden)
        self.showing = Showing(watched if self.is_random and not is_searched else [])

    def script(self, number: int, seed: int) -> Script:
        """Two runs of three are aimed at a rare branch or bound, until each has had two.

        The seed is the program's too, so one that draws as the solution does keeps to the script.
        """
        random, aim = Random(seed), number - number // 3 - 1
        if self.is_random and number % 3 and aim < len(self._goals):
            return Script.of(self._goals[aim].game)
        if number in (3, 6, 9, 12) and (draws := self.samples[0].trace.draws):
            # A range that is out by one would otherwise show only by luck.
            count = len(draws[0].options)
            seed = luck_for({3: 0, 6: count}.get(number, count - 1), count, random)
        if self.has_openings:
            return Script(Inputs(), luck=seed)
        if not self.is_random and number % 3 and aim < 2 * len(self._goals):
            goal = self._goals[aim % len(self._goals)]
            goal = without_refusals(goal, self._explored) if aim >= len(self._goals) else goal
            game = refreshed(goal, self._explored, random)
        else:
            games = (self.fresh_game(random, seed) for _ in range(budgets.RETRIES))
            found = next(filter(self._explored.is_ruled_on, games), None)
            game = found or random.choice(self.games or self.samples)
        return Script.of(game)._replace(luck=seed)

    @property
    def has_openings(self) -> bool:
        """Whether so many outcomes stay hidden that all runs had better start with like replies."""
        return self.showing.widest > budgets.MANY_OUTCOMES and not any(
            map(any, self._explored.inputs)
        )

    def graded_files(self, trace: Trace) -> dict[str, str]:
        return {name: text for name, text in trace.written.items() if name not in self._stores}

    def unreached(self) -> list[tuple[ast.AST, bool]]:
        """Each test that no game has seen come out one way, with that way, outermost only."""
        outline, found = self.program.outline, list[tuple[ast.AST, bool]]()
        reached = set(self.reached).union(*(game.features for game in self.hidden))
        for number, site in self.program.code.sites.items():
            is_test = isinstance(site.node, ast.If | ast.IfExp) and not outline.is_guard(site.node)
            ways = [way for way in (True, False) if Feature("test", number, way) not in reached]
            # No reply is meant to fall past the last of a chain of choices.
            is_test &= not (ways == [False] and outline.is_last_choice(site.node))
            if is_test and len(ways) == 1:
                found.append((site.node, ways[0]))
            elif isinstance(site.node, Loop) and site.node.orelse and ways == [False]:
                found.append((site.node.orelse[0], True))
            elif isinstance(site.node, ast.ExceptHandler | ast.pattern) and True in ways:
                found.append((site.node, True))
        return sorted(found, key=lambda pair: outline.places[pair[0]])

    def unvaried(self) -> list[Question]:
        """The questions that take any text, for which only a sample or two were found to fit."""
        prompts = self.replies.prompts
        typed = (pair for game in self.games for pair in prompts.answered(game))
        varied = {own for own, reply in typed if reply not in own.samples}
        few = (x for x in prompts.known.values() if x.is_open and len(set(x.samples)) in (1, 2))
        files = {name for inputs in self._explored.inputs for name in inputs.files}
        return [x for x in few if x not in varied and files.isdisjoint(x.samples)]

    def refuse_bad_luck(self) -> None:
        """With the samples' own replies, in order, a crash can only be the solution's doing."""
        left: dict[Question, Iterator[str]] = {}

        def answer(game: Watched) -> str | None:
            prompt = self.replies.prompts.at(game.trace.lines[-1])
            samples = left.setdefault(prompt, cycle(prompt.samples))
            return None if len(game.replies) > max(budgets.LONG_GAMES) else next(samples, None)

        for luck in range(budgets.SURVEY_GAMES // 2 * self.is_random):
            left.clear()
            history = History(
                self.program, self._explored.inputs[luck % len(self._explored.inputs)]
            )
            refuse(Watched(history, luck, answer).run().failure)

    def _learn_from(self, samples: Sequence[Script]) -> list[Watched]:
        games, self._names_held = [], list[str]()
        for inputs, replies, luck, *_ in samples:

            def answer(game: Watched, replies: Sequence[str] = replies) -> str | None:
                self._names_held += [n for n in held_by(game) if n not in self._names_held]
                for reply in replies[len(game.replies) :]:
                    self.replies.prompts.note_holders(game, reply)
                    return reply
                return None

            games.append(Watched(History(self.program, inputs), luck, answer).played())
            refuse(games[-1].trace.failure)
        self.replies.prompts.learn(games, are_samples=True)
        texts = (text for x in games for text in (*x.replies, *(y.text for y in x.trace.lines)))
        signs = {NEGATIVE for text in texts for n in NUMBER.findall(text) if n[0] == "-"}
        self.program.usual = {*signs, *(oddity for game in games for oddity in game.oddities)}
        return games

    def _learn_to_win(self, held: Sequence[ReplyKind]) -> None:
        """A game may end only at its secret, which it compares with a reply piece by piece."""
        for prompt, move in product([*self.replies.prompts.known.values()], held):
            trial = self.replies.play(
                self._explored.inputs[0], self._explored.random, trial=(prompt, move)
            )
            prompt.also += [move] * (trial.trace.is_over and trial.is_fair)
        self.replies.prompts.learn([])
        self._explored.explore()

    def _finished(self, sample: Script) -> Watched:
        for _ in range(budgets.RETRIES):
            game = self.replies.play(
                sample.inputs, self._explored.random, sample.replies, luck=sample.luck
            )
            if game.trace.is_over:
                return game
        last = Breakdown(game.trace.lines[-1].stack[0], "asks on, and no reply is known to end it")
        raise refusal(game.trace.failure or last)

    def _steer(self, steering: Steering) -> None:
        """Fresh games then go as far as the numbers that it has found."""
        known = len(self.games)
        for game in steering.found():
            if self._explored.new_in(game):
                self._explored.keep(game)
        if self.replies.prompts.widen(self.games[known:]):
            self._explored.explore()

    def _wait_for_luck(self) -> None:
        """For each branch that turns on a draw, and for a tie of numbers that come either way."""
        below = (x.at for x in self.reached if (x.kind, x.detail) == ("bound", -1))
        ties = {Feature("bound", at, 0) for at in below if Feature("bound", at, 1) in self.reached}
        code, drawn = self.program.code, self.program.outline.drawn
        lucky = {node for node, _ in self.unreached() if tested(node) & drawn}
        sites = (number for number, site in code.sites.items() if site.node in lucky)
        wanted = ties | {Feature("test", number, way) for number in sites for way in (True, False)}
        turns = 0
        while wanted - self.reached.keys() and turns < budgets.TURNS_FOR_LUCK:
            game = self.fresh_game(self._explored.random)
            turns += len(game.replies) + 1 + len(game.trace.draws) // budgets.DRAWS_FOR_A_TURN
            if wanted & self._explored.new_in(game):
                self._explored.keep(game)
