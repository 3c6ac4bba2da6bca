"""Whether a program does any of the task, does none of it, or does something else altogether.

One that only recites, echoes or reads is right by chance, and earns nothing. One that holds a
dialogue with none of the handout's words, and no value to go by, is left to a person.
"""

from collections import Counter, defaultdict
from itertools import pairwise

from grader.judge.blame.evidence import is_any_text, is_echo, sure_observations
from grader.judge.blame.sightings import chance
from grader.judge.bounds import CHANCE
from grader.judge.conversation import Ending
from grader.judge.due import Role, Step
from grader.judge.observations import CLEAN, DERAILING, FAULTS, HOLDS, SLIPS, Kind, Observation
from grader.judge.player import Played
from grader.judge.wording.frames import has_words, shape, share_kept
from grader.judge.wording.wording import twins_of


def has_strayed(games: list[Played], follows: bool) -> bool:
    """`follows` is what `follows_its_input` gives."""
    if 2 * sum(game.is_lost for game in games) > len(games) and _output_varies(games):
        return True
    if _has_the_handouts_words(games):
        return False
    balance: Counter[str] = Counter()
    for game in games:
        is_in_step = not any(fault.kind in DERAILING for fault in game.faults)
        for seen in game.observations:
            step = seen.step
            # Where a hidden draw decides the outcome, any words fit one draw or another.
            is_telling = step.rivals and step.is_outcome and is_in_step and not step.by_chance
            if (step.has_values or is_telling) and seen.kind in HOLDS | FAULTS:
                balance[step.rule] += 2 if seen.kind in HOLDS else -1
    has_only_wrong_values = len(balance) > 1 and not +balance
    return any(map(_answers, games)) and (has_only_wrong_values or not follows)


def follows_its_input(games: list[Played]) -> bool:
    if not any(game.faults for game in games):
        return True
    if only_recites(games):
        return False
    misplaced = {x.kind for game in games for x in game.observations if not _is_in_its_place(x)}
    if not misplaced or (misplaced <= SLIPS and _has_the_handouts_words(games)):
        return True
    # What comes before the first reply cannot follow from it.
    first = int(any(step.role is Role.ASK for step in games[0].run.model.steps))
    if _prompts_vary(games) or _tells_outcomes_apart(games, first):
        return True
    return any(
        seen.turn >= first
        and seen.step.role in (Role.SAY, Role.FILE)
        and not is_any_text(game, seen)
        for game in games
        for seen in sure_observations(game)
    )


def only_recites(games: list[Played]) -> bool:
    """Whether it prints the same, turn by turn, whatever it is given, and is wrong."""
    given = {
        repr((game.run.args, game.run.files, [turn.typed for turn in game.exchanges]))
        for game in games
    }
    return len(given) > 1 and any(game.faults for game in games) and not _output_varies(games)


def _has_the_handouts_words(games: list[Played]) -> bool:
    """Whether any line has most of those that are due."""
    return any(
        seen.kind in (Kind.EXACT, Kind.COSMETIC)
        or 2 * share_kept(seen.step.fixed_text, seen.actual or "") > 1
        for game in games
        for seen in game.observations
        if seen.kind in HOLDS and has_words(seen.actual or "")
    )


def _is_in_its_place(seen: Observation) -> bool:
    """Whether the step came when it was due, with the right values or not."""
    is_prompt = seen.step.role is Role.ASK and seen.kind in HOLDS
    return is_prompt or seen.kind in CLEAN or seen.kind in (Kind.COSMETIC, Kind.WRONG_VALUE)


def _tells_outcomes_apart(games: list[Played], first_turn: int) -> bool:
    """Whether an outcome, in words of its own, comes when it is due more than chance would give."""
    turns = (turn for game in games for turn in game.turns[first_turn:])
    branching = {turn for turn in turns if any(seen.step.role is Role.TEST for seen in turn)}
    due: dict[Step, set[object]] = defaultdict(set)
    said: dict[Step, set[object]] = defaultdict(set)
    for game in games:
        for turn in filter(branching.__contains__, game.turns):
            wrong = (seen.state for seen in turn if seen.kind is Kind.WRONG_TURN and seen.state)
            passed_over = [state.due()[0] for state in wrong][:1]
            for line in passed_over or (seen.due for seen in turn if seen.due):
                due[line.step].add(turn)
            for seen in (seen for seen in turn if seen.kind in HOLDS and seen.step.is_outcome):
                owners = game.wording.owners(seen.actual or "") - twins_of(seen.step)
                if owners == {seen.step} and not is_echo(game, seen):
                    said[seen.step].add(turn)
    # Where a hidden draw decides the outcome, any words fit one draw or another.
    secrets = games[0].run.model.secrets
    told = (x for x in said if not (x.by_chance and (x.formulas or x.sources & secrets)))
    return any(chance(due[step], said[step], branching) < CHANCE for step in told)


def _prompts_vary(games: list[Played]) -> bool:
    """Whether the replies decide what is asked next, or whether the program ends."""
    prompts = defaultdict(set)
    for game in games:
        for number, exchange in enumerate(game.exchanges[1:]):
            has_ended = exchange is game.exchanges[-1] and game.ending is not Ending.WAITING
            if not (has_ended and (game.crash or game.limit)):
                prompts[number].add(
                    None if has_ended else shape(exchange.printed.rpartition("\n")[2])
                )
    return any(len(keys) > 1 for keys in prompts.values())


def _answers(game: Played) -> bool:
    """Whether a reply is ever met with a line of the program's own words."""
    return any(
        has_words(after.printed.rpartition("\n")[0].replace(before.typed or "", ""))
        for before, after in pairwise(game.heard)
    )


def _output_varies(games: list[Played]) -> bool:
    printed: dict[object, set[str | None]] = defaultdict(set)
    for game in games:
        for (turn, _), text in game.written.texts.items():
            printed[turn, "file"].update([text] if text else [])
        # Any program at all may crash when its input ends.
        ran_dry = bool(game.crash and game.crash.error_type == "EOFError")
        for turn, exchange in enumerate(game.heard[: -1 if ran_dry else None]):
            printed[turn].add(exchange.printed)
    return any(len(texts) > 1 for texts in printed.values())
