"""Tells an inherited example again, after a spec has changed what its program must print.

Judging the old transcript, with the old parameters, shows what was chosen and typed in it. The
dialogue is then walked with the same choices.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import SpecError
from grader.judge.bounds import STEPS_A_TURN
from grader.judge.conversation import Conversation, Ending
from grader.judge.due import Role, Variables
from grader.judge.models.dialogue import Dialogue
from grader.judge.models.flow import Choice, End, Flow, Line, secrets, settled
from grader.judge.models.moves import offered
from grader.judge.observations import FAULTS, HOLDS, SLIPS
from grader.judge.plan import Plan
from grader.judge.player import Played, Player
from grader.spec.language.steps import Ask
from grader.spec.model import Example, ExampleLine, Spec


class Pick(NamedTuple):
    """What the old transcript had at one step: a secret, values that are read, or a reply."""

    place: int
    values: Variables
    typed: str | None = None


def current_examples(spec: Spec) -> tuple[Example, ...]:
    """One that cannot be told again stays as it was, for `grader verify` to point out."""
    return tuple(
        (_retold(spec, example) if example.name in spec.outdated_examples else None) or example
        for example in spec.examples
    )


def judge_example(spec: Spec, example: Example) -> Played:
    """Plays the transcript to the dialogue, as a program would print it."""
    turns = _turns(example)
    replies = [line.typed for line in example.lines if line.typed is not None]
    player = Player(Plan(spec, seed=1).example(example), replies=replies)
    player.written.texts = {(len(replies), name): text for name, text in example.writes.items()}
    return player.played(Conversation(player.respond).drive(lambda typed: next(turns)), None, None)


def _turns(example: Example) -> Iterator[tuple[str, Ending]]:
    text = ""
    for printed, typed in example.lines:
        if typed is None:
            text += printed + "\n"
        else:
            yield text + printed, Ending.WAITING
            text = ""
    yield text, Ending.EXITED


def _retold(spec: Spec, example: Example) -> Example | None:
    if not spec.dialogue:
        return None
    before = replace(spec, data=spec.data | spec.outdated_examples[example.name])
    try:
        if not any(
            seen.kind in FAULTS | SLIPS for seen in judge_example(spec, example).observations
        ):
            return None
        flow, variables = Dialogue(spec).flow, Plan(spec, seed=1).example(example).variables
        lines = list(_walk(flow, variables, list(_picks(flow, judge_example(before, example)))))
    except SpecError:
        return None
    text = "".join(f"{ExampleLine(*line).written()}\n" for line in lines)
    return replace(example, transcript=text)


def _picks(flow: Flow, game: Played) -> Iterator[Pick]:
    for seen in game.observations:
        instruction = flow.code[seen.step.number]
        if isinstance(instruction, Choice) and seen.state:
            # A range of numbers is narrowed by later turns, so only the last state has it.
            last, then = settled(game.endings[0]), seen.state.variables
            values = {
                name: then[name] if settled(then)[name] is then[name] else last[name]
                for name in instruction.source.secret
            }
            yield Pick(seen.step.number, values)
        elif isinstance(instruction, Line) and seen.due and seen.kind in HOLDS:
            known = seen.due.after().variables
            typed = game.exchanges[seen.turn].typed if seen.step.role is Role.ASK else None
            if seen.step.is_read or typed is not None:
                yield Pick(
                    seen.step.number, {name: known[name] for name in instruction.source.read}, typed
                )


def _walk(flow: Flow, variables: Variables, picks: list[Pick]) -> Iterator[ExampleLine]:
    place = 0
    last_moves: dict[int, str] = {}
    for _ in range(STEPS_A_TURN):
        instruction = flow.code[place]
        if isinstance(instruction, End):
            return
        if not isinstance(instruction, Choice | Line):
            place, variables = flow.advance(place, variables)
            continue
        pick = _take(flow, picks, place)
        variables = variables | pick.values
        if isinstance(instruction, Choice):
            if not pick.values:
                variables = settled(secrets(instruction.source, variables)[0][0])
        elif isinstance(ask := instruction.source, Ask):
            typed, last_moves[place] = _reply(ask, variables, pick, last_moves.get(place, ""))
            yield ExampleLine(instruction.phrase.template(variables), typed)
            variables = variables | ({ask.into: typed} if ask.into else {})
        else:
            yield ExampleLine(instruction.phrase.template(variables), None)
        place += 1
    raise SpecError("the example does not end")


def _take(flow: Flow, picks: list[Pick], place: int) -> Pick:
    """The step's next choice. Those before it are dropped, but never the start of another game."""
    for number, pick in enumerate(picks):
        if pick.place == place:
            del picks[: number + 1]
            return pick
        if isinstance(flow.code[pick.place], Choice):
            break
    return Pick(place, {})


def _reply(ask: Ask, variables: Variables, old: Pick, last_move: str) -> tuple[str, str]:
    """The reply and its move. Where the old game had none, the player goes on as before."""
    options = {name: [*map(str, offered(move, variables))] for name, move in ask.moves.items()}
    if old.typed is not None:
        return old.typed, next((name for name in options if old.typed in options[name]), last_move)
    for name in (last_move, *options):
        if options.get(name):
            return options[name][0], name
    raise SpecError("no move has anything to type")
