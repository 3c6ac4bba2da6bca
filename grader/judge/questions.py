"""Finds the prompts that are a program's own: a pause, the player's name, whether to play again.

Words cannot tell one from a step's prompt in other words, but answering it can. So an unknown
prompt is first taken for the one that is due. If the run then loses its way, it is played again
with that prompt answered apart, and this reading is kept if the dialogue gets further.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.bounds import CONFIRMATIONS, TRIALS, TRIALS_OF_A_RUN
from grader.judge.conversation import Ending
from grader.judge.due import Role, Step
from grader.judge.observations import HOLDS, Kind, Observation
from grader.judge.plan import Run
from grader.judge.player import OwnQuestion, Played, Questions, last_line, reply_to
from grader.judge.wording.frames import shape
from grader.text import choices_in

Play = Callable[[Run, Questions], Played]
Progress = tuple[float, bool, int]


class Answer(NamedTuple):
    questions: Questions
    # How many of the runs that tried them still went wrong.
    faults: int


class QuestionFinder:
    """`play` plays a run, given the reply to each of the program's own questions.

    It goes by the handout's words alone: any that were learnt may come of missing a question.
    """

    def __init__(self, play: Play) -> None:
        self._play = play
        self._due: set[OwnQuestion] = set()
        # Each prompt, with a step at which a run lost its way after it.
        self._tried: set[tuple[OwnQuestion, Step]] = set()
        self._trials = 0
        self.questions: Questions = {}

    def find(self, games: Sequence[Played]) -> bool:
        """Whether a further question explains why one of these runs lost its way."""
        self._due.update(own for game in games if not game.faults for own in _surely_due(game))
        return any(map(self._explains, games))

    def _explains(self, game: Played) -> bool:
        """Of two prompts in a row either may be the question, and only the values tell which."""
        last_trial = min(self._trials + TRIALS_OF_A_RUN, TRIALS)
        best: Answer | None = None
        for turn in reversed(list(self._unknown_prompts(game))):
            trial = _key(game, turn), _harmful(game)[0].step
            is_ruled_out = trial[0] in self._due or trial in self._tried
            if (not best or best.faults) and not is_ruled_out and self._trials < last_trial:
                self._tried.add(trial)
                found = self._answer(game, turn, self.questions, _progress(game))
                best = found if found and not (best and best.faults <= found.faults) else best
        self.questions = best.questions if best else self.questions
        return bool(best)

    def is_outdated(self, game: Played) -> bool:
        """Whether it met a question before that was found, and so took it for something else."""
        for number, turn in enumerate(game.turns if self.questions else ()):
            reply = reply_to(_key(game, number), self.questions)
            typed = game.heard[number].typed
            if reply is not None and (reply != typed or turn[-1].kind is not Kind.QUESTION):
                return True
        return False

    def _answer(
        self, game: Played, turn: int, known: Questions, to_beat: Progress
    ) -> Answer | None:
        """The questions with which the run gets further: this one, and any straight after it."""
        for reply in dict.fromkeys(_replies_to_try(game, turn)):
            if self._trials >= TRIALS:
                break
            self._trials += 1
            trial = self._play(game.run, {**known, _key(game, turn): reply})
            # Only now that it is read as a question is it known whether the dialogue is over.
            questions = {**known, _key(trial if trial.turns[turn:] else game, turn): reply}
            gets_further = self._gets_further(trial, turn, to_beat)
            if gets_further and (others := self._borne_out(game.run, questions)):
                return Answer(questions, sum(bool(x.faults) for x in (trial, *others)))
            is_new = (
                turn + 1 in self._unknown_prompts(trial) and _key(trial, turn + 1) not in questions
            )
            if is_new and (found := self._answer(trial, turn + 1, questions, to_beat)):
                return found
        return None

    def _gets_further(self, trial: Played, turn: int, to_beat: Progress) -> bool:
        later = (seen for seen in trial.observations if seen.turn > turn and seen.kind in HOLDS)
        goes_on = any(seen.step.role in (Role.ASK, Role.END) for seen in later)
        return goes_on and _progress(trial) > to_beat

    def _borne_out(self, run: Run, questions: Questions) -> list[Played]:
        """One run may get further by luck. With other draws and replies, none may get less far."""
        seeds = range(run.seed + 1, run.seed + 1 + CONFIRMATIONS)
        others = [run.model.complete(replace(run, seed=seed), 0) for seed in seeds]
        games = []
        for other in others:
            games.append(self._play(other, questions))
            held = _progress(games[-1])[0]
            if held < inf and held < _progress(self._play(other, self.questions))[0]:
                return []
        return games

    def _unknown_prompts(self, game: Played) -> Iterator[int]:
        """The turns that end in one, up to the place where the run lost its way."""
        lost_at = _lost_at(game)
        if lost_at == len(game.turns) or game.limit:
            return
        has_bare_prompt = any(
            step.role is Role.ASK and step.words[0] == ("",) for step in game.run.model.steps
        )
        # A right value shows that the replies before it went where they should.
        first_fault = game.faults[0].turn
        shown = (x for x in game.observations if x.kind in HOLDS and x.turn < first_fault)
        start = max((x.turn for x in shown if x.step.has_values and not x.step.asks), default=0)
        for turn, exchange in enumerate(game.exchanges[start : lost_at + 1], start):
            prompt, seen = last_line(exchange.printed), game.turns[turn]
            # A step's line with the cursor below it is what a prompt with no text looks like.
            owners = game.wording.owners(prompt, by_handout=True)
            is_known = any(
                step.role is Role.ASK or step.is_question or exchange.printed.endswith("\n")
                for step in owners
            )
            is_known |= has_bare_prompt and (
                not prompt
                or any(line.actual == prompt and line.kind is Kind.EXACT for line in seen)
            )
            has_waited = exchange.typed is not None or game.ending is Ending.WAITING
            # After the last step a program may wait to be closed, but it may not carry on.
            asked = (_key(game, n).shape for n in range(turn) if game.turns[n][-1].due)
            asks_for_more = shape(prompt) in asked or (seen[-1].step.is_strict and "?" in prompt)
            carries_on = seen[-1].kind is Kind.NOT_ENDED and asks_for_more
            if has_waited and not (is_known or carries_on or _key(game, turn) in self.questions):
                yield turn


def _surely_due(game: Played) -> list[OwnQuestion]:
    """The prompts of a run with no fault that are surely the dialogue's. Any reply may end one."""
    doubtful = _asked_in_two_ways(game)
    asked = (turn[-1] for turn in game.turns[:-2] if turn[-1].kind is Kind.REWORDED)
    return [_key(game, seen.turn) for seen in asked if seen.turn not in doubtful]


def _asked_in_two_ways(game: Played) -> set[int]:
    """The turns that end in new words for a prompt which has others too: it may be a question."""
    wordings = defaultdict(set)
    for number, turn in enumerate(game.turns):
        wordings[turn[-1].step.words].add(_key(game, number))
    asked = (turn[-1] for turn in game.turns if turn[-1].kind is Kind.REWORDED)
    return {seen.turn for seen in asked if len(wordings[seen.step.words]) > 1}


def _replies_to_try(game: Played, turn: int) -> list[str]:
    """Those that may lead on, or at the end of the dialogue those that may lead out."""
    prompt = last_line(game.exchanges[turn].printed)
    offered = choices_in(prompt) or re.findall(r"\d+", prompt)
    if _key(game, turn).is_closing:
        return [*offered[-1:], "n", "no", "", *offered[:1]]
    return ["", *(offered[:1] or ["1"]), "y", "yes"]


def _key(game: Played, turn: int) -> OwnQuestion:
    return OwnQuestion.ending(game.exchanges[turn].printed, game.turns[turn])


def _lost_at(game: Played) -> int:
    return next((fault.turn for fault in _harmful(game)), len(game.turns))


def _harmful(game: Played) -> list[Observation]:
    """A wrong value, or a missing greeting, leaves a run on its way. But the answer to a question
    of the program's own may pass for a wrong value.
    """
    doubtful = _asked_in_two_ways(game) if game.faults else set()

    def is_harmless(fault: Observation) -> bool:
        step = fault.step
        is_plain = step.role is Role.SAY and not (step.is_outcome or step.has_values)
        is_value = fault.kind in (Kind.WRONG_VALUE, Kind.UNMET) and fault.turn - 1 not in doubtful
        return is_value or (fault.kind is Kind.MISSING and is_plain)

    return [fault for fault in game.faults if not is_harmless(fault)]


def _progress(game: Played) -> Progress:
    """A run that keeps its way to the end has got as far as any, however short it is."""
    lost_at = _lost_at(game)
    held = sum(seen.kind in HOLDS and seen.turn < lost_at for seen in game.observations)
    is_whole = game.is_complete and lost_at == len(game.turns)
    faults = {(fault.step, fault.kind) for fault in game.faults}
    return inf if is_whole else held, game.is_complete, -len(faults)
