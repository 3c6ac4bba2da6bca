"""Judges all of a program's runs together: reads them again in its own words, and lays blame."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.blame.attempt import follows_its_input, has_strayed
from grader.judge.blame.charges import Blame
from grader.judge.blame.evidence import rules_held
from grader.judge.blame.sightings import Charge
from grader.judge.blame.slips import charge_slips
from grader.judge.bounds import MISSES, WORK_FOR_A_PROGRAM
from grader.judge.conversation import Conversation, Ending
from grader.judge.observations import CLEAN, Kind, Observation
from grader.judge.player import Played, Player, Questions
from grader.judge.wording.learning import learn
from grader.judge.wording.wording import Wording
from grader.python_source import is_python
from grader.spec.model import WORDING, Spec


class Verdict(NamedTuple):
    charges: list[Charge]
    held: set[str]
    # For each rule that had a fault let off, the rules that paid for it.
    excused: Mapping[str, set[str]]
    follows_its_input: bool
    # False if the program strayed too far to be judged. Then nothing is charged or held.
    followed: bool = True


def wording_of(games: list[Played]) -> Wording | None:
    """None if the program keeps to the handout's words, so that there is nothing to learn."""
    kinds = {seen.kind for game in games for seen in game.observations}
    if kinds.isdisjoint(
        {Kind.REWORDED, Kind.COSMETIC, Kind.WRONG_LINE, Kind.MISSING, Kind.STRAY, Kind.WRONG_VALUE}
    ):
        return None
    return learn(games[0].run.model.steps, [game.turns for game in games])


def read_again(games: list[Played], questions: Questions) -> list[Played]:
    """What is learnt from the first reading may put a line with another step, so there are two."""
    work = sum(game.work for game in games)
    for _ in range(2):
        if not (wording := wording_of(games)):
            break
        stale = {game for game in games if not _reads_the_same(game, wording)}
        for number, game in enumerate(games := list(games)):
            # Past the bound on work, a faulty run stays as the words of the first runs had it read.
            if game in stale and not (
                work > WORK_FOR_A_PROGRAM and game.faults and game.wording.learnt
            ):
                games[number] = _reread(game.first or game, wording, questions, work)
                work += games[number].work
        if not stale:
            break
    return games


def _reads_the_same(game: Played, wording: Wording) -> bool:
    is_news = any(kind is Kind.MISSING for _, kind in wording.habits ^ game.wording.habits)
    if is_news and any(fault.kind is not Kind.MISSING for fault in game.faults):
        return False
    for seen in game.observations:
        if seen.kind not in CLEAN and (text := seen.actual) is not None:
            forms = seen.due.forms(text) if seen.due else ()
            if wording.owners(text) != game.wording.owners(text) or (
                forms
                and seen.step.words
                and wording.compare(seen.step, forms, text)
                != game.wording.compare(seen.step, forms, text)
            ):
                return False
    return True


def _reread(game: Played, wording: Wording, questions: Questions, work: int) -> Played:
    replies = [exchange.typed for exchange in game.heard if exchange.typed is not None]
    player = Player(game.run, wording, questions, replies, game.written, work)
    turns = (
        (exchange.printed, game.ending if exchange.typed is None else Ending.WAITING)
        for exchange in game.heard
    )
    exchanges = Conversation(player.respond).drive(lambda typed: next(turns))
    is_whole = len(exchanges) == len(game.heard)
    reread = player.played(exchanges, *((game.crash, game.limit) if is_whole else (None, None)))
    return replace(reread, first=game)


def _without_misses(games: list[Played]) -> list[Played]:
    """A search for draws may miss them, so a fault that it finds must come several times.

    Of values that do not go together, it may also take any for the wrong one. So a run is set aside
    if the line that is most often wrong passes in that very turn.
    """
    doubtful = {game: game.faults[0] for game in games if game.is_doubtful}
    counts = Counter(fault.step for fault in doubtful.values())
    likeliest = max(counts, key=lambda step: (counts[step], step.number), default=None)

    def is_miss(game: Played, fault: Observation) -> bool:
        wrong = {seen.step for seen in game.faults if seen.turn == fault.turn}
        has_moved = any(x.step is likeliest not in wrong for x in game.turns[fault.turn])
        return counts[fault.step] <= MISSES * len(games) or has_moved

    return [game for game in games if not (game in doubtful and is_miss(game, doubtful[game]))]


def judge(spec: Spec, games: list[Played]) -> Verdict:
    games = _without_misses(games) or games
    follows = follows_its_input(games)
    if has_strayed(games, follows):
        return Verdict([], set(), {}, follows_its_input=False, followed=False)
    blame = Blame(spec, games)
    charges = blame.charges + charge_slips(spec, games, blame)
    # Only Python's draws are seeded by the grader. Another program may repeat itself for a second.
    # A solution's branch may be too rare to wait for, and a lack of outcomes has its own rule.
    can_wait = is_python(spec.run) and not spec.solution
    held = rules_held(games, blame.carried, draws_vary=can_wait)
    return Verdict(charges, {WORDING, *held}, blame.excused, follows)
