"""Checks a program's draws against its solution's: each outcome must come, and not always the same.

What the planned runs make doubtful is settled by further ones alone, each in a new interpreter.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator, Sequence
from itertools import chain, islice, pairwise

from grader.checks.dialogue.play import RunPlayer
from grader.checks.findings import Finding
from grader.checks.happenings import ODDS, SAME_START, Happening, Opportunity, Tally, lacking_end
from grader.checks.range_ends import missing_end
from grader.checks.ranks import RankReader
from grader.judge.due import Step
from grader.judge.models.solution import Solution
from grader.judge.models.solution_states import NextLine
from grader.judge.observations import FAULTS, HOLDS, Kind, Observation
from grader.judge.plan import Plan
from grader.judge.player import Played
from grader.results import Fault
from grader.solution.game_history import History
from grader.solution.trace import OutputLine
from grader.solution.undecided import Domain, Draw, Place, fingerprint

# A false alarm of 1 in 10⁹, shared among a hundred events.
_PROOF = math.log(1e9 * 100)
_DOUBT = 2.5
_MOST_RUNS = 400
# Up to so many options, each is an event. Of more, only the ends and the quarters are.
_FEW = 12
# The first so many draws of a game are each compared with the one before.
_OPENING = 4
_FAIR_SHARE = 0.6


def check_draws(plan: Plan, player: RunPlayer, games: list[Played]) -> list[Finding]:
    """A finding for each rule that has draws. Any further runs are added to `games`."""
    model = plan.model
    if not (isinstance(model, Solution) and model.known.draws):
        return []
    reader = RankReader(model) if model.survey.is_searched else _DrawReader(model, games)
    planned = Tally(chance for game in games for chance in reader.of_run(game))
    rules = {place: model.known.named.of_draw(place) for place in model.known.draws}
    # With less than this, all the further runs could not make a proof.
    least = _PROOF * len(games) / _MOST_RUNS * 0.8
    doubt = {event: planned.evidence(event) + reader.head_start for event in planned.gains}
    doubts = [event for event in doubt if doubt[event] > max(_DOUBT, least)]
    doubts = [event for event in doubts if doubt[event] < _PROOF / 2 or reader.can_tell(event)]
    scenario, further, first = plan.spec.scenarios[0], Tally(), len(games)

    def charged(event: Happening, message: str) -> list[Finding]:
        rule = rules.get(event.place, plan.spec.default_rule)
        fault = Fault(message=message, kind=f"{rule}/draws", hidden=scenario.hidden)
        return [Finding(rule, fault=fault), *(Finding(r, held=True) for r in rules.values())]

    while doubts and len(games) - first < _MOST_RUNS and not player.is_cut_short(scenario.name):
        games.append(player.play(plan.draw(scenario, max(len(games), scenario.runs) + 1)))
        further.add(reader.of_run(games[-1]))
        for event in (event for event in doubts if further.evidence(event) > _PROOF):
            if reader.can_tell(event):
                return charged(event, f"In {len(games) - first} runs, {further.lack(event)}.")
        doubts = [
            event
            for event in doubts
            if -doubt[event] < further.evidence(event) <= _PROOF
            # A doubt that lasts may be one that the solution's own output would raise too.
            if len(games) != 2 * first or reader.can_tell(event)
        ]
    if not model.survey.is_searched and (end := missing_end(games[:first])):
        return charged(end, f"In {first} runs, with seeds that bring out both ends, {end.lack}.")
    has_drawn = bool(planned.gains) or any(reader.has_draws(game) for game in games)
    return [Finding(rule, held=has_drawn) for rule in rules.values()]


class _DrawReader:
    """Reads the chances that a game gave to each event."""

    head_start = 0.0

    def __init__(self, model: Solution, games: Sequence[Played]) -> None:
        self._model = model
        self._told = {step for step in model.steps if step.by_chance and step.is_outcome}
        starts = Counter(self._start(game.trace.lines, self._told) for game in model.survey.games)
        del starts[""]  # A game that shows no draw is not compared.
        # Estimated from a few games, so only half of it is counted on.
        self._other_start = (1 - max(starts.values()) / starts.total()) / 2 if starts else 0
        self._last_start = ""
        # Where two outcomes are both told in words of the program's own, either may be which.
        every = (seen for game in games for seen in game.observations)
        known = {seen.step for seen in every if seen.kind in (Kind.EXACT, Kind.COSMETIC)}
        unknown = {step for step in self._told - known if not step.has_values}
        self._nameless = {step for step in unknown if step.rivals & unknown}
        # The outcomes left open for the latest first draw from each number of options.
        self._last_firsts: dict[int, Sequence[Domain]] = {}
        # Of a wide draw, the outcomes at which the solution starts to do something else.
        self._cuts: dict[Place, set[int]] = defaultdict(set)
        for history in (
            due.histories[0] for game in games for due in _dues(game.observations)[-1:]
        ):
            for draw in history.trace.draws:
                if len(own := history.picks.get(draw.number, ())) > 1 and not history.beyond:
                    self._cuts[draw.place] |= {own[0], own[-1] + 1}

    def of_run(self, game: Played) -> Iterator[Opportunity]:
        """As far as the turn of its first fault. A draw that was open there may be anything."""
        end = game.faults[0].turn + 1 if game.faults else None
        seen = [each for turn in game.turns[:end] for each in turn]
        for last in _dues(seen)[-1:]:
            blurred, lines = set(last.point.game.blurred), last.point.line + 1
            own_words = ""
            if any(each.kind is Kind.REWORDED and each.step in self._nameless for each in seen):
                own_words = "".join(exchange.printed for exchange in game.exchanges)
                hidden = self._never_shown(seen)
                blurred |= {x.number for x in last.histories[0].trace.draws if x.place in hidden}
            if game.faults:
                before = seen[: seen.index(game.faults[0])]
                right = _dues([each for each in before if each.kind in HOLDS])[-1:]
                known = {number for due in right for number in _known(due)}
                blurred |= last.histories[0].picks.keys() - known
                if self._is_about_a_draw(game.faults[0]):
                    blurred.update(sorted(last.histories[0].picks)[-1:])
                lines = sum(due.point.line + 1 for due in right)
            yield from self._chances(last.histories, lines, blurred, own_words)

    def _is_about_a_draw(self, fault: Observation) -> bool:
        """A loop that tests a draw and ends may have gone by one which it did not show."""
        is_early = fault.kind is Kind.WRONG_TURN and fault.step.is_loop and fault.outcome
        return bool(is_early and fault.step.guards & self._model.known.outline.drawn)

    def _never_shown(self, seen: Sequence[Observation]) -> set[Place]:
        """The hidden draws that no line gives away in the end."""
        outline, hidden = self._model.known.outline, self._model.survey.showing.hidden_places
        values = (x for due in _dues([x for x in seen if x.kind in HOLDS]) for x in due.line.values)
        shown = {value.hole.label for value in values if value.hole.is_name}
        return {at for at in hidden if shown.isdisjoint(outline.assigned([outline.statements[at]]))}

    def has_draws(self, game: Played) -> bool:
        dues = (seen.due for seen in game.observations if seen.kind not in FAULTS)
        return any(isinstance(due, NextLine) and due.histories[0].picks for due in dues)

    def can_tell(self, event: Happening) -> bool:
        """Whether the solution's own output shows the event as often as it comes.

        It does not if, say, dice are sorted before they are shown.
        """
        if event.place in self._model.survey.showing.hidden_places:
            return True
        own, tally = _DrawReader(self._model, ()), Tally()
        own._cuts = self._cuts
        for last in islice(self._model.own_games(), _MOST_RUNS):
            tally.add(own._chances(last.histories, last.point.line, last.point.game.blurred))
            if tally.expected[event] > _PROOF:
                break
        return tally.came[event] > tally.expected[event] * _FAIR_SHARE

    def _chances(
        self, histories: Sequence[History], lines: int, blurred: set[int], own_words: str = ""
    ) -> Iterator[Opportunity]:
        trace = histories[0].trace
        # A draw that no line so far has needed says nothing.
        draws = [draw for draw in trace.draws if draw.number in histories[0].picks]
        open_ones = {
            draw.number: [
                range(len(draw.options))
                if draw.number in blurred
                else history.picks.get(draw.number, range(len(draw.options)))
                for history in histories
            ]
            for draw in draws
        }
        for number, draw in enumerate(draws):
            is_first = all(other.place != draw.place for other in draws[:number])
            is_hidden = draw.place in self._model.survey.showing.hidden_places
            own, cuts = open_ones[draw.number], self._cuts[draw.place]
            yield from _of_one(draw, own, is_first, cuts, is_hidden=is_hidden)
            same_place = [other for other in draws[:number] if other.place == draw.place]
            # Of a line that draws several times, each draw is held against its own last time.
            slot = sum(other.moment == draw.moment for other in same_place)
            earlier = [other for other in same_place if other.moment != draw.moment]
            last_time = [other for other in earlier if other.moment == earlier[-1].moment]
            for before in dict.fromkeys(
                [*draws[:number][-1:], *(last_time[slot:][:1] or same_place[-1:])]
            ):
                if draw.options == before.options and not draw.weights:
                    yield from _of_two(
                        before, draw, open_ones[before.number], open_ones[draw.number]
                    )
        for draw in draws[:1]:
            own, last = open_ones[draw.number], self._last_firsts.get(len(draw.options))
            if last and not draw.weights and len(draw.options) > 1:
                may_differ = len({tuple(domain[:2]) for domain in (*own, *last)}) > 1 or own[0][1:]
                happening = Happening(draw.place, SAME_START, ("draw",))
                yield Opportunity(happening, 1 - 1 / len(draw.options), bool(may_differ))
            self._last_firsts[len(draw.options)] = own
        # A verdict in the solution's words has already been read as a draw, so only one in the
        # program's own words is compared between games.
        if draws and (start := self._start(trace.lines[:lines], self._told if own_words else ())):
            start += own_words
            event = Happening(draws[0].place, SAME_START)
            yield Opportunity(event, self._other_start, start != self._last_start)
            self._last_start = start

    def _start(self, lines: Sequence[OutputLine], verdicts: Container[Step]) -> str:
        """The first line that shows a draw, or else the first of `verdicts`."""
        known = self._model.known
        drawn = (x for x in lines if known.of_line(x).reads & known.outline.drawn)
        varied = (x.text for x in drawn if any(y.text != x.text for y in known.lines.like(x)))
        return next(chain(varied, (x.text for x in lines if known.of_line(x) in verdicts)), "")


def _dues(observations: Sequence[Observation]) -> list[NextLine]:
    return [seen.due for seen in observations if isinstance(seen.due, NextLine)]


def _known(due: NextLine) -> list[int]:
    """The draws that have just one outcome left."""
    first, *others = (history.picks for history in due.histories)
    return [n for n, own in first.items() if not own[1:] and all(x.get(n) == own for x in others)]


def _of_one(
    draw: Draw, open_ones: Sequence[Domain], is_first: bool, cuts: set[int], *, is_hidden: bool
) -> Iterator[Opportunity]:
    count, options = len(draw.options), draw.options

    def chance(lack: str, indexes: Domain, *detail: Hashable) -> Opportunity:
        weights = draw.weights
        share = sum(weights[i] for i in indexes) / sum(weights) if weights else len(indexes) / count
        may_have = any(_meet(own, indexes) for own in open_ones)
        return Opportunity(Happening(draw.place, lack, detail), share, may_have)

    def like(index: int) -> Domain:
        same = fingerprint(options[index])
        return [i for i in range(count) if fingerprint(options[i]) == same]

    is_numbers = not isinstance(options, list | str)
    if count <= _FEW:
        for index in range(count):
            if like(index)[0] == index and isinstance(options[index], str | int):
                # A hidden number may be only the solution's way of picking from a list.
                is_named = not (is_hidden and is_numbers)
                name = repr(options[index]) if is_named else f"one of {count} outcomes"
                lack = f"{name} never came up, though it should"
                yield chance(lack, like(index), options[index])
    else:
        for quarter in range(4):
            lack = "a whole quarter of the possible outcomes never came up"
            yield chance(lack, range(count * quarter // 4, count * (quarter + 1) // 4), quarter)
        for low, high in pairwise(sorted({0, *cuts, count})) if len(cuts) <= _FEW + 1 else ():
            lack = f"an outcome whose chance is {(high - low) / count:.0%} never came up"
            yield chance(lack, range(low, high), ODDS, low)
    for index in 0, count - 1:
        lack = lacking_end(is_top=index > 0, is_numbers=is_numbers)
        yield chance(lack, range(index, index + 1) if count > _FEW else like(index))
    for half in (range(count // 2), range(count // 2, count)) if is_first else ():
        lack = (
            "the order was always much the same. Look for a missing shuffle"
            if draw.siblings
            else "the first draw always fell in the same half of its outcomes"
        )
        yield chance(lack, half, half.start > 0)


def _of_two(
    before: Draw, draw: Draw, firsts: Sequence[Domain], seconds: Sequence[Domain]
) -> Iterator[Opportunity]:
    """Of two draws from the same options. The outcomes still open stand in the same order."""
    same = 1 / len(draw.options)
    known = {tuple(own[:2]) for own in (*firsts, *seconds)}
    which = before.place, min(draw.number, _OPENING), before.number + 1 == draw.number
    lack = "two draws that should be separate always came out the same"
    may_differ = len(known) > 1 or len(known.pop()) > 1
    yield Opportunity(Happening(draw.place, lack, which), 1 - same, may_differ)
    if draw.moment == before.moment and not draw.siblings:
        lack = "two draws that may be the same never were"
        yield Opportunity(Happening(draw.place, lack), same, any(map(_meet, firsts, seconds)))


def _meet(first: Domain, second: Domain) -> bool:
    if isinstance(first, range) and isinstance(second, range):
        return max(first.start, second.start) < min(first.stop, second.stop)
    short, long = sorted((first, second), key=len)
    return any(index in long for index in short)
