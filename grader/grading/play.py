"""Plays runs against a real program."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.dialogue.flow import Variables
from grader.dialogue.observations import FAULTS, Kind, Observation
from grader.dialogue.player import MAX_ASIDES_IN_A_ROW, Player
from grader.dialogue.screen import readable
from grader.dialogue.search import Ending
from grader.dialogue.spans import last_line_start
from grader.errors import SpecError
from grader.grading.crash import Crash, split_crash
from grader.grading.plan import Run
from grader.process.model import Launch, Limit, Limits, Session
from grader.process.runner import Runner
from grader.spec.model import Spec
from grader.spec.steps import Repeat, Say, While, walk

# A program that keeps meeting limits gets this many runs in all, and after the first of them
# this share of its time, so that it is graded in seconds.
_MAX_RUNAWAYS = 12
_SHORTENED = 1 / 8
# Likewise for the work of following faulty runs that are far from the dialogue.
_MAX_EFFORT = 20_000


class Exchange(Struct):
    printed: str
    typed: str | None = None


class Played(Struct, kw_only=True):
    run: Run
    exchanges: list[Exchange]
    observations: list[Observation]
    # The final state of every world that still fitted.
    endings: list[Variables]
    status: int | None = None
    crash: Crash | None = None
    limit: Limit | Literal["turns"] | None = None


def limits_of(spec: Spec) -> Limits:
    return Limits(**{name: getattr(spec.limits, name) for name in Limits.__struct_fields__})


class Table:
    """Where one program plays its runs, in order, within one budget for runaways."""

    def __init__(self, spec: Spec, runner: Runner, own_files: Collection[str]) -> None:
        self._spec = spec
        self.runner = runner
        self._own_files = own_files
        self._limits = limits_of(spec)
        self._runaways: Counter[str] = Counter()
        self._effort: Counter[str] = Counter()
        self._scenarios = len(spec.scenarios or spec.examples)
        # How many questions of its own the program opens with. The first run finds out.
        self._opening: int | None = None

    def is_cut_short(self, scenario: str) -> bool:
        return (
            self._runaways[scenario] >= max(1, _MAX_RUNAWAYS // self._scenarios)
            or self._runaways.total() >= _MAX_RUNAWAYS
            or self._effort[scenario] > _MAX_EFFORT / self._scenarios
        )

    def play_all(self, runs: Iterable[Run]) -> Iterator[Played]:
        for run in runs:
            if not self.is_cut_short(run.scenario):
                yield self.play(run)

    def play(self, run: Run) -> Played:
        played = self._play_once(run, self._opening or 0)
        if self._opening is None:
            self._opening, played = self._find_opening(played) or (0, played)
        return played

    def _find_opening(self, played: Played) -> tuple[int, Played] | None:
        """An unknown prompt may be a question before the game, or the game's first, gone wrong.

        Only answering it tells: after a question, the game begins rightly and at another prompt.
        """
        opening = 0
        while opening < (longer := _opening_suggested(played)) <= MAX_ASIDES_IN_A_ROW:
            opening = longer
            played = self._play_once(played.run, opening)
            prompts = [_prompt(exchange) for exchange in played.exchanges[: opening + 1]]
            if len(set(prompts)) <= opening:
                return None
            if all(one.turn > opening for one in played.observations if one.kind in FAULTS):
                return opening, played
        return None

    def _play_once(self, run: Run, opening: int) -> Played:
        if run.cold and self._spec.run[0] != "python":
            # Only Python's clock is ours to set, and `srand(time(NULL))` needs a new second.
            time.sleep(1 - time.time() % 1)
        files = {name: text.encode() for name, text in run.files.items()}
        launch = Launch(
            limits=self._limits, seed=run.seed, args=run.args, files=files, cold=run.cold
        )
        with closing(self.runner.start(launch)) as session:
            played = self._converse(run, session, opening)
        if played.limit:
            self._count_runaway(played)
        elif played.crash and played.crash.is_syntax_error and played.exchanges == [Exchange("")]:
            self._runaways[run.scenario] += _MAX_RUNAWAYS  # No other run would differ.
        return played

    def _count_runaway(self, played: Played) -> None:
        if self._runaways.total() and played.limit in ("cpu", "wall"):
            # It might have finished in its full time, so this shows nothing either way.
            played.observations = [o for o in played.observations if o.kind is not Kind.STOPPED]
        self._runaways[played.run.scenario] += 1
        full = limits_of(self._spec)
        self._limits = replace(
            full,
            cpu_seconds=full.cpu_seconds * _SHORTENED,
            wall_seconds=full.wall_seconds * _SHORTENED,
        )

    def _converse(self, run: Run, session: Session, opening: int) -> Played:
        player = Player(run.flow, run.variables, run.mover(), opening)
        played = Played(run=run, exchanges=[], observations=[], endings=[])
        prompts = [line.phrase.template.literals[-1] for line in run.flow.prompts]
        while True:
            turn = session.read_turn(prompts)
            text, ending = readable(turn.output), Ending.WAITING
            if not turn.waiting:
                text, played.crash = split_crash(text, turn.status or 0, self._own_files)
                played.status, played.limit = turn.status, turn.limit
                ending = Ending.STOPPED if played.crash or turn.limit else Ending.EXITED
            played.exchanges.append(Exchange(text))
            player.hear(text, ending)
            if not player.is_over and player.turn >= self._spec.limits.turns:
                self._stop_endless(player, played)
            if player.is_over or (typed := player.reply()) is None:
                break
            played.exchanges[-1].typed = typed
            session.send(typed)
        # One such fault is still a program worth playing in full, however hard it is to follow.
        if len(player.worlds[0].faults) > 2:
            self._effort[run.scenario] += player.effort
        played.observations = list(player.observations)
        played.endings = [world.variables for world in player.worlds]
        return played

    def _stop_endless(self, player: Player, played: Played) -> None:
        loops = [step for step in played.run.flow.steps if isinstance(step, While | Repeat)]
        inside = [step for loop in loops for step in walk(loop.do)]
        program_steers = any(isinstance(step, Say) and step.read for step in inside)
        if player.is_faultless and not program_steers:
            raise SpecError(
                f"{loops[0].where if loops else self._spec.where}: run {played.run.name} did not "
                f"end in {self._spec.limits.turns} turns; mend the loop, or raise `limits: turns`"
            )
        played.limit = "turns"
        player.stop(Kind.STOPPED, len(played.exchanges[-1].printed))


def _opening_suggested(played: Played) -> int:
    """The turns up to the first fault, if it is at an unknown prompt before the game; else 0."""
    turn = next((one.turn for one in played.observations if one.kind in FAULTS), None)
    if turn is None or not played.run.flow.lines:
        return 0
    asides = {one.turn for one in played.observations if one.kind is Kind.PAUSE}
    exchange = played.exchanges[turn]
    has_waited = exchange.typed is not None or (played.status is None and not played.limit)
    is_unknown = not played.run.flow.owners(_prompt(exchange))
    return turn + 1 if has_waited and is_unknown and asides.issuperset(range(turn)) else 0


def _prompt(exchange: Exchange) -> str:
    return exchange.printed[last_line_start(exchange.printed) :].rstrip()
