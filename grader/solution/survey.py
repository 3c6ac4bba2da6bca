"""Lets the solution play by itself, to learn its lines, its replies and how to reach each branch.

The survey goes by the solution and its sample games alone, so it is the same for every seed. What
it finds is then used to make fresh games.
"""

import ast
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import cycle, islice, product, takewhile
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import SpecError
from grader.solution import budgets
from grader.solution.chance import luck_for
from grader.solution.game_history import History
from grader.solution.given import Given
from grader.solution.instrument import SolutionCode
from grader.solution.prompts import constants_in
from grader.solution.question import Question, ReplyKind
from grader.solution.replies import Replies
from grader.solution.showing import Showing
from grader.solution.steering import Steering
from grader.solution.surroundings import Inputs
from grader.solution.syntax import Loop, names_in, tested
from grader.solution.trace import Breakdown, Trace
from grader.solution.variation import NUMBER, inputs_like, number_like
from grader.solution.watched import Watched, held_by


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


class Survey:
    """`is_searched` if the draws cannot be read off the screen, and must be searched for."""

    def __init__(self, program: SolutionCode, samples: Sequence[Script], is_searched: bool) -> None:
        self.program, self.is_searched = program, is_searched
        self.replies = Replies(program)
        shown = [sample for sample in samples if not sample.is_hidden]
        self._inputs = [sample.inputs for sample in shown]
        self._random = Random(0)
        # The shortest game that has each feature, and the number of games that have it.
        self.reached: dict[Hashable, Watched] = {}
        self._counts: Counter[Hashable] = Counter()
        self.games: list[Watched] = []
        self.hidden: list[Watched] = []
        # What any nonsense leads to, so that no reply is let in for leading there.
        self._by_junk: set[Hashable] = set()
        self._learn_from(shown)
        self._as_given = set(self.games)
        held = [ReplyKind("held", name) for name in self._names_held]
        unended = self._explore()
        if unended > len(self.games):
            self._learn_to_win(held)
        # A sample may stop short, if it was played with other draws.
        self.samples = [self._finished(sample) for sample in shown]
        self.is_random = any(game.trace.draws for game in self.games)
        words = [ReplyKind("text", word) for word in dict.fromkeys(constants_in(program))]
        self._admit(Question.offered)
        # Before any junk is tried, so that none is let in for what a sensible reply can do.
        steering = Steering(program, self.games, self.reached, self.replies.prompts, self._replay)
        self._steer(steering)
        self._admit(Question.junk, is_junk=True)
        self._admit(lambda prompt: [ReplyKind("like")] * prompt.takes_keys, is_junk=True)
        self._admit(lambda prompt: [ReplyKind("text", "")], is_junk=True)
        self._admit(lambda prompt: words + held * (prompt.alphabet is not None))
        self._steer(steering)
        if self.is_random:
            self._wait_for_luck()
        self.replies.is_learning = False
        self.hidden = [self._finished(sample) for sample in samples if sample.is_hidden]
        # A file that starts empty and is read back is the program's own store, in any format.
        given = {name for inputs in self._inputs for name, text in inputs.files.items() if text}
        self._stores = {name for game in self.games for name in game.surroundings.read} - given
        most = budgets.GOALS_WITH_DRAWS if self.is_random else budgets.GOALS
        self._goals = list(islice(self._rare_games(), most))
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
            return Script.of(self._goals[aim][0])
        if number in (3, 6, 9, 12) and (draws := self.samples[0].trace.draws):
            # A range that is out by one would otherwise show only by luck.
            count = len(draws[0].options)
            seed = luck_for({3: 0, 6: count}.get(number, count - 1), count, random)
        if self.has_openings:
            return Script(Inputs(), luck=seed)
        if not self.is_random and number % 3 and aim < 2 * len(self._goals):
            game = self._refreshed(*self._goals[aim % len(self._goals)], random)
        else:
            games = (self.fresh_game(random, seed) for _ in range(budgets.RETRIES))
            found = next(filter(self._is_ruled_on, games), None)
            game = found or random.choice(self.games or self.samples)
        return Script.of(game)._replace(luck=seed)

    @property
    def has_openings(self) -> bool:
        """Whether so many outcomes stay hidden that all runs had better start with like replies."""
        return self.showing.widest > budgets.MANY_OUTCOMES and not any(map(any, self._inputs))

    def graded_files(self, trace: Trace) -> dict[str, str]:
        return {name: text for name, text in trace.written.items() if name not in self._stores}

    def unreached(self) -> list[tuple[ast.AST, bool]]:
        """Each test that no game has seen come out one way, with that way, outermost only."""
        outline, found = self.program.outline, list[tuple[ast.AST, bool]]()
        reached = set(self.reached).union(*(game.features for game in self.hidden))
        for number, site in self.program.code.sites.items():
            is_test = isinstance(site.node, ast.If | ast.IfExp) and not outline.is_guard(site.node)
            ways = [way for way in (True, False) if ("test", number, way) not in reached]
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
        typed = (pair for x in self.games for pair in zip(x.prompts, x.replies, strict=False))
        varied = {own for line, reply in typed if reply not in (own := prompts.at(line)).samples}
        few = (x for x in prompts.known.values() if x.is_open and len(set(x.samples)) in (1, 2))
        files = {name for inputs in self._inputs for name in inputs.files}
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
            history = History(self.program, self._inputs[luck % len(self._inputs)])
            refuse(Watched(history, luck, answer).run().failure)

    def _learn_from(self, samples: Sequence[Script]) -> None:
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
        self._longest_turn = max(budgets.LONGEST_TURN, *(2 * x.trace.longest_turn for x in games))
        texts = (text for x in games for text in (*x.replies, *(y.text for y in x.trace.lines)))
        self.program.has_negatives = any(n[0] == "-" for x in texts for n in NUMBER.findall(x))
        for game in games:
            self._keep(game)

    def _learn_to_win(self, held: Sequence[ReplyKind]) -> None:
        """A game may end only at its secret, which it compares with a reply piece by piece."""
        for prompt, move in product([*self.replies.prompts.known.values()], held):
            trial = self.replies.play(self._inputs[0], self._random, trial=(prompt, move))
            prompt.also += [move] * (trial.trace.is_over and trial.is_fair)
        self.replies.prompts.learn([])
        self._explore()

    def _finished(self, sample: Script) -> Watched:
        for _ in range(budgets.RETRIES):
            game = self.replies.play(sample.inputs, self._random, sample.replies, luck=sample.luck)
            if game.trace.is_over:
                return game
        last = Breakdown(game.trace.lines[-1].stack[0], "asks on, and no reply is known to end it")
        raise refusal(game.trace.failure or last)

    def fresh_game(self, random: Random, luck: int | None = None) -> Watched:
        return self.replies.play(inputs_like(self._inputs, random), random, luck=luck)

    def _explore(self) -> int:
        """In small batches, as each may show more of what the prompts take.

        Returns how many games had to be left before their end.
        """
        turns = unended = 0
        for _ in range(0, budgets.SURVEY_GAMES, 8):
            known = len(self.reached)
            games = [self.fresh_game(self._random) for _ in range(8)]
            self.replies.prompts.learn(games)
            for game in games:
                self._keep(game)
            unended += sum(len(game.replies) == budgets.LONGEST_GAME for game in games)
            turns += sum(len(game.replies) for game in games)
            if turns > budgets.SURVEY_TURNS and len(self.reached) == known:
                break
        return unended

    def _steer(self, steering: Steering) -> None:
        """Fresh games then go as far as the numbers that it has found."""
        known = len(self.games)
        for game in steering.found():
            if not game.features <= self.reached.keys():
                self._keep(game)
        if self.replies.prompts.widen(self.games[known:]):
            self._explore()

    def _keep(self, game: Watched) -> None:
        if game.trace.failure and not game.trace.failure.is_crash:
            raise refusal(game.trace.failure)
        if self._is_ruled_on(game):
            self.games.append(game)
            self._counts.update(game.features)
            for feature in game.features:
                best = self.reached.setdefault(feature, game)
                self.reached[feature] = game if len(game.replies) < len(best.replies) else best

    def _is_ruled_on(self, game: Watched) -> bool:
        """Whether the game is whole, and keeps to what the solution and its samples provide for."""
        # Nothing says what it means to add to a file whose last line has no end.
        given = game.history.inputs.files
        is_ragged = any(given.get(name, "")[-1:] not in "\n" for name in game.trace.written)
        is_short = game.trace.longest_turn <= self._longest_turn
        return game.is_fair and game.trace.is_over and is_short and not is_ragged

    def _wait_for_luck(self) -> None:
        """For each branch that turns on a draw, and for a tie of numbers that come either way."""
        below = (x[:2] for x in self.reached if isinstance(x, tuple) and x[::2] == ("bound", -1))
        ties = {(*link, 0) for link in below if (*link, 1) in self.reached}
        code, drawn = self.program.code, self.program.outline.drawn
        lucky = {node for node, _ in self.unreached() if tested(node) & drawn}
        sites = (number for number, site in code.sites.items() if site.node in lucky)
        wanted = ties | {("test", number, way) for number in sites for way in (True, False)}
        turns = 0
        while wanted - self.reached.keys() and turns < budgets.TURNS_FOR_LUCK:
            game = self.fresh_game(self._random)
            turns += len(game.replies) + 1 + len(game.trace.draws) // budgets.DRAWS_FOR_A_TURN
            if not wanted.intersection(game.features) <= self.reached.keys():
                self._keep(game)

    def _admit(
        self, candidates: Callable[[Question], list[ReplyKind]], *, is_junk: bool = False
    ) -> None:
        """Lets in each move that takes the solution where no reply so far does."""
        fresh = (game for game in self.games if game not in self._as_given or not self.is_random)
        known, admitted = {feature for game in fresh for feature in game.features}, []
        for prompt in list(self.replies.prompts.known.values()):
            for move in candidates(prompt):
                is_new = move not in (*prompt.moves, *prompt.odd)
                games = (self._trial(prompt, move) for _ in range(budgets.TRIALS_OF_A_REPLY))
                for game, turn in filter(None, takewhile(bool, games)) if is_new else ():
                    usual = known if is_junk else known | self._by_junk
                    if is_junk and move.kind == "like":
                        # A key that is not there must be answered at once.
                        start = tuple(game.replies[: turn + 1])
                        game = Watched(History(self.program, game.history.inputs, start), game.luck)
                        game.run()
                    elif is_junk and _opens(game, turn, usual, is_junk):
                        usual = usual | self._without_junk(prompt, game, turn).features
                    if game.is_fair and _opens(game, turn, usual, is_junk):
                        admitted.append((prompt, move))
                        break
                    self._by_junk |= game.features if is_junk else set()
                    if not game.is_fair:
                        break
        for prompt, move in admitted:
            (prompt.odd if is_junk else prompt.also).append(move)
        if admitted:
            self.replies.prompts.learn([])
            self._explore()

    def _without_junk(self, prompt: Question, game: Watched, turn: int) -> Watched:
        """The same game with a plain reply. What it reaches too was not the junk's doing."""
        plain = "1" if prompt.is_number else self.replies.usual(prompt.line)[0]
        replies = (*game.replies[:turn], plain, *game.replies[turn + 1 :])
        # At a menu, a sample that is none of the choices is junk itself.
        is_ordinary = prompt.is_open and plain in prompt.ordinary
        is_ordinary |= game.replies[turn:][:1] in (["0"], ["-3"])
        history = History(
            self.program, game.history.inputs, replies[: None if is_ordinary else turn]
        )
        return Watched(history, game.luck).played()

    def _trial(self, prompt: Question, move: ReplyKind) -> tuple[Watched, int] | None:
        """A game in which the move is made, and the number of that reply."""
        if not (base := self.reached.get(("line", prompt.line.kind))):
            return None
        asked = [self.replies.prompts.at(line) for line in base.prompts]
        turn = asked.index(prompt) if prompt in asked else 0
        start = tuple(base.replies[:turn])
        # On junk, a loop need not end.
        most = max(game.trace.steps_astray for game in self.games)
        game = self.replies.play(
            base.history.inputs,
            self._random,
            start,
            luck=base.luck,
            trial=(prompt, move),
            most_steps=most,
        )
        return (game, turn) if prompt in asked else None

    def _replay(self, given: Given, random: Random | None = None) -> Watched:
        inputs, replies = given.inputs(), given.replies()
        return self.replies.replay(given.game, inputs, replies, random or self._random)

    def _rare_games(self) -> Iterator[tuple[Watched, set[Hashable]]]:
        """Few games that have between them all that fresh games seldom have."""
        rare = {feature for feature, count in self._counts.items() if 4 * count < len(self.games)}
        games = list(filter(self._is_in_order, self.games))
        rare &= {feature for game in games for feature in game.features}
        while rare:
            game = max(games, key=lambda game: (len(game.features & rare), -len(game.replies)))
            yield game, game.features & rare
            rare -= game.features

    def _is_in_order(self, game: Watched) -> bool:
        """A reply may have met a question that offers no such choice: before its choices were
        known, or with other draws than its sample had. Or it may be below zero, where none may be.
        """
        asked = zip(map(self.replies.prompts.at, game.prompts), game.replies, strict=False)
        return all(
            any(move.kind != "text" or move.text == reply for move in (*own.moves, *own.odd))
            and (own.allows(-1) or not (own.is_number and reply.startswith("-")))
            for own, reply in asked
        )

    def _refreshed(self, game: Watched, goal: set[Hashable], random: Random) -> Watched:
        """With as many of its numbers changed as can be, while it still meets the goal."""
        given = Given.of(game)
        free = given.free(self.replies.prompts)
        for number in random.sample(free, min(len(free), 6)):
            changed = given.with_number(number, number_like([given.numbers[number]], random))
            trial = self._replay(changed, random)
            if goal <= trial.features <= self.reached.keys() and self._is_ruled_on(trial):
                game, given = trial, changed
        return game


def refusal(failure: Breakdown) -> SpecError:
    advice = "" if failure.is_crash else ", so it cannot say what another program should print"
    return SpecError(f"{failure.place[0]}:{failure.place[1]}: the solution {failure.text}{advice}")


def refuse(failure: Breakdown | None) -> None:
    if failure:
        raise refusal(failure)


def _opens(game: Watched, turn: int, known: set[Hashable], is_junk: bool) -> bool:
    """Text that makes no sense must be answered or asked again. To ignore it is no ruling on it."""
    new = {feature[0] for feature in game.features - known if isinstance(feature, tuple)}
    is_number = game.replies[turn : turn + 1] in (["0"], ["-3"])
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
