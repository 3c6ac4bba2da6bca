"""Finds the steps and moves of a dialogue that no run comes to.

Only lines leave observations, so the solution plays a copy of the dialogue in which a marker
stands before every step. A `suspect` step makes a marker: it is observed, and changes nothing.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from grader.authoring.verify.claims import Claim, Problem
from grader.checks.dialogue.play import open_player
from grader.checks.variety import play_on
from grader.judge.observations import Kind
from grader.judge.plan import Plan
from grader.process.interface import BuildError, OpenRunner
from grader.spec.language.expressions import Expr, Variables
from grader.spec.language.steps import Ask, For, If, Repeat, Step, Suspect, While, walk
from grader.spec.model import Spec
from grader.submission.names import Files
from grader.submission.program import find_program
from grader.text import counted


class Reached(Struct, frozen=True):
    """Steps by their number in `walk` order, and moves by name."""

    steps: set[int]
    moves: set[str]


class _WatchedMove(Expr):
    """A move is evaluated only when its turn has come, and is typed if it offers anything."""

    def __init__(self, name: str, move: Expr, typed: set[str]) -> None:
        super().__init__(move.source, move.where)
        self._name = name
        self._typed = typed

    def __call__(self, variables: Variables) -> object:
        value = super().__call__(variables)
        if value or isinstance(value, str | int | float):
            self._typed.add(self._name)
        return value


def trace(spec: Spec, files: Files, *, seed: int, open_runner: OpenRunner) -> Reached:
    reached = Reached(set(), set())
    numbers = {id(step): number for number, step in enumerate(walk(spec.dialogue))}

    def marked(steps: tuple[Step, ...]) -> Iterator[Step]:
        for step in steps:
            when = step.when if isinstance(step, Suspect) else None
            yield Suspect(suspect=f"#{numbers[id(step)]}", when=when)
            if isinstance(step, If):
                then, otherwise = tuple(marked(step.then)), tuple(marked(step.otherwise))
                yield replace(step, then=then, otherwise=otherwise)
            elif isinstance(step, While | Repeat | For):
                yield replace(step, do=tuple(marked(step.do)))
            elif isinstance(step, Ask):
                moves = step.moves.items()
                watched = {name: _WatchedMove(name, move, reached.moves) for name, move in moves}
                yield replace(step, moves=watched)
            else:
                yield step

    copy = replace(spec, dialogue=tuple(marked(spec.dialogue)))
    try:
        with open_player(copy, find_program(spec, files), open_runner) as player:
            plan = Plan(copy, seed)
            games = list(player.play_all(plan.runs()))
            play_on(plan, player, games)
        rules = {
            seen.rule for game in games for seen in game.observations if seen.kind is Kind.PASSED
        }
        reached.steps.update(int(rule[1:]) for rule in rules if rule.startswith("#"))
    except BuildError:
        pass  # The check of the solution shows the compiler's message.
    return reached


def check_coverage(spec: Spec, reached: Reached) -> Claim:
    steps, moves = list(walk(spec.dialogue)), _moves(spec)
    missed = [step for number, step in enumerate(steps) if number not in reached.steps]
    messages = [f"{step.where}: no run reaches this step." for step in missed]
    messages += [
        f'{where}: no run types the move "{name}". Give it a weight, or put it in a script.'
        for name, where in moves.items()
        if name not in reached.moves
    ]
    return Claim(
        name="steps",
        summary=f"{len(reached.steps)} of {counted(len(steps), 'step')} reached, "
        f"{len(reached.moves)} of {counted(len(moves), 'move')} typed",
        problems=tuple(Problem(message=message) for message in dict.fromkeys(messages)),
    )


def _moves(spec: Spec) -> dict[str, str]:
    asks = [step for step in walk(spec.dialogue) if isinstance(step, Ask)]
    return {name: move.where for ask in asks for name, move in ask.moves.items()}
