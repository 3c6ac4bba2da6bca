"""Chooses what to type, for games that the solution plays alone and for a student's program.

Each game has a taste of its own for each kind of reply, so that some are all hits and some all
misses. A reply on which the solution crashes, or which leads to a toss-up, is never sent.
"""

import ast
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Set
from operator import indexOf
from random import Random
from typing import Any

from grader.solution import budgets
from grader.solution.commands import command_like, commands_among
from grader.solution.comparisons import Comparison, is_number
from grader.solution.game_history import History
from grader.solution.instrument import SolutionCode
from grader.solution.prompts import Prompts, as_reply, options_in
from grader.solution.question import Link, Question, ReplyKind
from grader.solution.surroundings import Inputs
from grader.solution.syntax import name_of, sides_of
from grader.solution.trace import OutputLine
from grader.solution.variation import (
    NUMBER,
    as_whole,
    mistyped,
    number_like,
    places_in,
    text_like,
)
from grader.solution.watched import Watched, as_it_is, held_by

_TASTES = (0.2, 1.0, 1.0, 4.0)
_WEIGHTS = {"like": 3.0, "operand": 2.0, "earlier": 0.5}
_ODD = 0.4
# No number is like 0 or 1 and smaller, so those go up to this one.
_A_FEW = "3"
_NEAR_MISS = 0.2
# One game in so many has only whole numbers, and another only negative ones.
_KINDS_OF_GAME = 7
_LEAST_URGE, _PUT_OFF = 0.02, 0.3
# A reply may be compared with something only after the next few questions.
_PROMPTS_AHEAD = 4
# An operand that a variable has held so many times, and always, is then taken from that variable.
_TIMES_HELD = 12


class Replies:
    def __init__(self, program: SolutionCode) -> None:
        self.program = program
        self.prompts = Prompts(program)
        # How often each move has been made at each prompt, and how often the game then ended.
        self._made: Counter[tuple[Question, ReplyKind]] = Counter()
        self._ended: Counter[tuple[Question, ReplyKind]] = Counter()
        self._last: tuple[Question, ReplyKind] | None = None
        # For each comparison, how often its operand has been, or not been, held at the prompt.
        self._was_held: Counter[tuple[Question, Link, bool]] = Counter()
        self.is_learning = True

    def play(
        self,
        inputs: Inputs,
        random: Random,
        start: tuple[str, ...] = (),
        *,
        luck: int | None = None,
        trial: tuple[Question, ReplyKind] | None = None,
        most_steps: int = budgets.STEPS,
    ) -> Watched:
        """A game that the solution plays alone. With a `trial`, it ends soon after that move."""
        last_turn = len(start) + _PROMPTS_AHEAD if trial else None
        taste, replies = random.getrandbits(30), start
        luck = taste if luck is None else luck
        if trial:
            taste -= taste % len(budgets.LONG_GAMES)  # That of the shortest games.

        def answer(game: Watched) -> str | None:
            nonlocal trial
            prompt = self.prompts.at(game.trace.lines[-1])
            if len(game.replies) == last_turn:
                return None
            if trial and trial[0] is prompt:
                move, self._last, trial = trial[1], trial, None
                if (reply := self._reply(game, prompt, move, random)) is not None:
                    return reply
            return self._any_reply(game, prompt, random, taste)

        for _ in range(1 if trial else budgets.RETRIES):
            game = Watched(History(self.program, inputs, replies), luck, answer)
            game.most_steps = most_steps
            # Only the survey learns from them.
            game.most_comparisons *= self.is_learning
            game.run()
            if self.is_learning and self._last and game.trace.is_over and game.asked > len(start):
                self._ended[self._last] += 1
            last = game.asked if game.toss_up is None else game.toss_up
            if game.is_fair or last <= len(start):
                break
            replies = tuple(game.replies[: last - 1])
        return game

    def replay(
        self, old: Watched, inputs: Inputs, replies: Iterable[tuple[Question, str]], random: Random
    ) -> Watched:
        """An old game with other replies, for as long as each meets its own question."""
        taste = random.getrandbits(30)
        left = list(replies)

        def answer(game: Watched) -> str | None:
            prompt = self.prompts.at(game.trace.lines[-1])
            asked, reply = left.pop(0) if left else (None, "")
            if asked is prompt and prompt.takes(reply, game):
                return reply
            left.clear()
            return self._any_reply(game, prompt, random, taste)

        game = Watched(History(self.program, inputs), old.luck, answer)
        game.most_steps = old.trace.steps_astray
        return game.played()

    def choose(self, history: History, random: Random, taste: int) -> str | None:
        """For one outcome of the draws that are still open. None if there is no fair reply."""
        for _ in range(budgets.RETRIES):

            def answer(game: Watched) -> str | None:
                is_first = len(game.replies) == len(history.replies)
                prompt = self.prompts.at(game.trace.lines[-1])
                return self._any_reply(game, prompt, random, taste) if is_first else None

            game = Watched(history, random.getrandbits(30), answer, history.trace).played()
            is_fair = not game.trace.failure and game.toss_up != len(game.replies)
            if game.replies[len(history.replies) :] and is_fair:
                return game.replies[-1]
        return None

    def usual(self, line: OutputLine) -> list[str]:
        prompt = self.prompts.at(line)
        samples = prompt.ordinary or prompt.samples or self.prompts.samples_for(prompt)
        return list(dict.fromkeys(samples))

    def _any_reply(self, game: Watched, prompt: Question, random: Random, taste: int) -> str | None:
        moves, turn = [*prompt.moves, *prompt.odd], len(game.replies)
        # For a menu, the questions that set a game up do not count towards its length.
        first = indexOf(map(self.prompts.at, game.prompts), prompt) if _is_menu(prompt) else 0
        is_long = turn - first >= budgets.LONG_GAMES[taste % len(budgets.LONG_GAMES)]
        is_long |= len(game.history.turns) > 1
        weights = [
            _WEIGHTS.get(move.kind, 1.0)
            * (_ODD if move in prompt.odd else 1)
            * self._urge(prompt, move, is_long)
            * (1 if is_long else _TASTES[hash((taste, prompt.number, n)) % 4])
            for n, move in enumerate(moves)
        ]
        while moves and turn < budgets.LONGEST_GAME:
            number = random.choices(range(len(moves)), weights)[0]
            reply = self._reply(game, prompt, move := moves.pop(number), random)
            if reply is not None and reply.isprintable():
                self._last = prompt, move
                self._made[prompt, move] += self.is_learning
                is_number = move.kind in ("like", "near") and prompt.is_number
                return self._to_taste(reply, prompt, taste, random) if is_number else reply
            del weights[number]
        return None

    def _to_taste(self, number: str, prompt: Question, taste: int, random: Random) -> str:
        """With whole numbers, a program that crashes on decimals can show the rest. With negative
        ones, where the samples have any, a search for the largest must not start at 0.
        """
        if (kind := hash((taste,)) % _KINDS_OF_GAME) == 1:
            alike = (x for x in self.prompts.known.values() if x.line.stack == prompt.line.stack)
            samples = (text for own in alike if own.is_number for text in own.ordinary)
            if negatives := [text for text in samples if float(text) < 0]:
                return number_like(negatives, random)
        return number if kind else as_whole(number)

    def _urge(self, prompt: Question, move: ReplyKind, is_long: bool) -> float:
        """A move that has been seen to end games is favoured in a long one. A menu puts it off."""
        ending = self._ended[prompt, move] / (self._made[prompt, move] + 1)
        if is_long:
            return _LEAST_URGE + ending
        return max(1 - ending, _PUT_OFF) if _is_menu(prompt) else 1

    def _reply(
        self, game: Watched, prompt: Question, move: ReplyKind, random: Random
    ) -> str | None:
        if move.kind == "text":
            return move.text
        if move.kind == "like":
            return self._like(prompt, game.history.inputs, random)
        model = self.prompts.samples_for(prompt)[0]
        if move.kind == "earlier":
            keywords = self.program.outline.literals.keywords
            kind = _kind_of(model, keywords)
            options = [text for text in game.replies if text and _kind_of(text, keywords) == kind]
        elif move.kind == "held":
            held = held_by(game).get(move.text)
            is_table = move.text in prompt.holders and isinstance(held, dict | list | tuple | set)
            options = sorted(options_in(held, model, model, is_table))
            # A board holds its blanks as well as its letters.
            options = [text for text in options if not model.isalnum() or text[:1].isalnum()]
        elif move.kind == "near":
            return self._near(game, prompt, move, random)
        else:
            assert move.link
            options = self._operands(game, prompt, move.link, random)
            # Typing what has been typed before is a move of its own.
            options = [text for text in options if text not in game.replies] or options
            is_free = len(set(map(len, prompt.samples))) > 1 and not self._is_choice(prompt)
            if random.random() < _NEAR_MISS and is_free:
                # Where replies are of any length, a part of the right one is a wrong one.
                options = [text[:-1].strip() if text[2:].isalpha() else text for text in options]
            options = [text for text in options if prompt.takes(text, game)]
        return random.choice(options) if options else None

    def _like(self, prompt: Question, inputs: Inputs, random: Random) -> str:
        samples = self.prompts.samples_for(prompt)
        if prompt.is_number and all(NUMBER.fullmatch(text.strip()) for text in samples):
            lengths = self.program.outline.indexed
            ends = [str(lengths[name]) for name in sorted(prompt.into & lengths.keys())]
            bounds = (x.text for x in prompt.moves if x.kind == "near" and x.text)
            ends += [bound for bound in bounds if float(bound) > max(map(float, samples))]
            ends += [_A_FEW] * ({*samples} <= {"0", "1"})
            others = *self.prompts.of_rivals(prompt), *ends, *prompt.furthest, prompt.below_bound
            models = filter(None, (*samples, *others))
            return number_like([text.strip() for text in models], random)
        samples = [*samples, *prompt.furthest]
        sample = random.choice(samples)
        if sample in inputs.files or random.random() < 0.2:
            return sample
        commands = commands_among(samples, self.program.outline.literals.keywords)
        for command in (command for command in commands if command.text == sample):
            return command_like(command, commands, random)
        if prompt.into & self.program.outline.validated and " " not in "".join(samples):
            return mistyped(samples, random)
        # A word from one of the solution's lists, such as a month, stands for any other there.
        lists = self.program.outline.literals.word_lists
        is_kept = self._is_choice(prompt) or (sample in lists and random.random() < 0.5)
        text = sample if is_kept else text_like(samples, random, prompt.alphabet)
        return re.sub(r"\w+", lambda word: random.choice(lists.get(word[0], [word[0]])), text)

    def _is_choice(self, prompt: Question) -> bool:
        """Whether its samples are several words from the solution's lists, and nothing else."""
        words = set(prompt.samples)
        return len(words) > 1 and words <= self.program.outline.literals.word_lists.keys()

    def _near(self, game: Watched, prompt: Question, move: ReplyKind, random: Random) -> str | None:
        assert move.link
        bounds_now = [move.text] if move.text else self._operands(game, prompt, move.link, random)
        if not (bounds_now and NUMBER.fullmatch(bound := bounds_now[0])):
            return None
        places = max(map(places_in, (bound, *self.prompts.samples_for(prompt))))
        small = 1 if not places else random.choice((10**-places, 1))
        wide = random.randint(1, max(2, int(abs(float(bound)) / 10)))
        number = float(bound) + random.choice((0, 0, small, -small, wide, -wide))
        if game.chance.draws and not move.text:
            # Nothing rules on a guess that lies outside the range of the secret.
            draw = game.chance.draws[-1]
            is_secret = type(draw.options) is range and draw.option(draw.domain[0]) == float(bound)
            number = float(bound) if is_secret and number not in draw.options else number
        is_named = move.text and number == float(bound)
        return as_reply(number, "") if is_named or prompt.allows(number) else None

    def _operands(self, game: Watched, prompt: Question, link: Link, random: Random) -> list[str]:
        """What the solution would compare the reply with at this point of the game."""
        node = self.program.code.sites[link.operator.site].node
        other = sides_of(node, link.operator.place)[link.other]
        is_member = isinstance(node.ops[link.operator.place - 1], ast.In | ast.NotIn)
        held = None
        if not self._was_held[prompt, link, False] and name_of(other) in (names := held_by(game)):
            reply, seen = next(iter(prompt.matches[link].items()))
            value = as_it_is(names[name_of(other)])
            held = _options(value, reply, seen.operands[1 - link.other], is_member)
            if self._was_held[prompt, link, True] >= _TIMES_HELD:
                return held
        typed = self._like(prompt, game.history.inputs, random)
        found = [
            _options(seen.operands[link.other], typed, seen.operands[1 - link.other], is_member)
            for seen in self._probe(game, typed, link, random)
        ]
        if found and self.is_learning:
            self._was_held[prompt, link, found == [held]] += 1
        return [text for options in found for text in options]

    def _probe(self, game: Watched, typed: str, link: Link, random: Random) -> list[Comparison]:
        """Types something in a copy of the game, and plays on until that comparison is made."""
        turn, picks = len(game.replies), {draw.number: draw.domain for draw in game.chance.draws}

        def found(probe: Watched) -> list[Comparison]:
            return [c for c in probe.comparisons if c.asked > turn and c.operator == link.operator]

        def answer(probe: Watched) -> str | None:
            if found(probe) or len(probe.replies) > turn + _PROMPTS_AHEAD:
                return None
            return random.choice(self.usual(probe.trace.lines[-1]))

        old = game.history
        history = History(self.program, old.inputs, (*game.replies, typed), picks, old.turns)
        return found(Watched(history, game.luck, answer, game.trace).played())


def _is_menu(prompt: Question) -> bool:
    """Whether it offers more than to go on or to stop."""
    return len(prompt.moves) > 2


def _options(other: Any, reply: str, as_compared: Any, is_member: bool) -> list[str]:
    texts = options_in(other, reply, as_compared, is_member)
    return [text for text in texts if text and (is_number(other) or text == text.strip())]


def _kind_of(text: str, keywords: Set[str]) -> Hashable:
    """A name is not like a command, nor like an address or a date, which have their own signs."""
    signs, is_command = frozenset(re.findall(r"[^\w\s]", text)), commands_among([text], keywords)
    return text.isdecimal(), text.isalpha(), len(text) == 1, signs, bool(is_command)
