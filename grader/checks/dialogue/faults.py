"""Turns charges into faults that a student can read: the shortest game for each mistake."""

import shlex
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse, takewhile

from msgspec.structs import replace

from grader.checks.dialogue.sentences import (
    AFTER_A_MISTAKE,
    FILL_IN,
    NEVER_PRINTED,
    PRINTS_NOTHING,
    at_first_difference,
    describe,
    is_waiting,
    line_due,
    may_be_reworded,
    one_right_line,
    out_of_order,
    past_layout,
)
from grader.checks.dialogue.stops import describe_stop
from grader.checks.dialogue.tracing import Tracer
from grader.checks.findings import Finding
from grader.checks.source import Source
from grader.judge.blame.causes import hides_a_draw
from grader.judge.blame.sightings import Charge
from grader.judge.conversation import Ending, Exchange
from grader.judge.due import Role, Step
from grader.judge.observations import FAULTS, HOLDS, LAST_FAULTS, SLIPS, Kind, Observation
from grader.judge.player import Played
from grader.judge.wording.frames import has_words
from grader.results import Doubt, Fault, ScreenLine, Stage
from grader.spec.model import WORDING, Spec
from grader.text import sentences

_MAX_SLIPS_SHOWN = 6
_MAX_FAULTS_SHOWN = 2
# These keep the report of a flood small.
_LINES_AFTER = 6
_MAX_LINES_A_TURN = 30
_MAX_LINE = 2000
# A hint tells how to get a rule's own lines right. These are about what comes in their place.
_BESIDE_ANY_HINT = frozenset(
    {Kind.EXTRA, Kind.QUESTION, Kind.MOVED, Kind.ENDED, Kind.NOT_ENDED, Kind.WRONG_PROMPT}
)
_DETOURS = frozenset({Kind.WRONG_TURN, Kind.WRONG_LINE, Kind.STRAY, Kind.MISSING, Kind.QUESTION})


class FaultWriter:
    """Writes up one program's charges. Without a `tracer`, only a crash has its source line."""

    def __init__(
        self, spec: Spec, source: Source, games: list[Played], tracer: Tracer | None
    ) -> None:
        self._spec = spec
        self._source = source
        self._tracer = tracer
        self._games = games
        self._is_unwritten = all(map(_does_nothing, games))

    def findings(self, charges: list[Charge]) -> Iterator[Finding]:
        charges = [*charges, *_stops_behind(charges)]
        for rule in self._spec.rules:
            shortest: dict[str, Charge] = {}
            # A noisy run has thousands of charges, and only its first of each kind can be chosen.
            firsts: dict[tuple[Played, str], Charge] = {}
            for charge in (charge for charge in charges if charge.rule == rule.id):
                firsts.setdefault((charge.game, _kind(charge)), charge)
            for charge in sorted(firsts.values(), key=_order):
                shortest.setdefault(_kind(charge), charge)
            most = _MAX_SLIPS_SHOWN if rule.id == WORDING else _MAX_FAULTS_SHOWN
            own = [*shortest.values()]
            for charge in [*own[:1], *filterfalse(_is_off_course, own[1:])][:most]:
                seen = _skipped_question(charge) or charge.observation
                seen = at_first_difference(seen, charge.game)
                yield Finding(rule.id, fault=self._fault(charge, seen), seen=(charge.game, seen))

    def _fault(self, charge: Charge, seen: Observation) -> Fault:
        game = charge.game
        if (
            charge.rule == WORDING
            and seen.kind in (Kind.WRONG_VALUE, Kind.UNMET)
            and seen.rule != WORDING
        ):
            seen = replace(seen, kind=Kind.REWORDED, message="")
        stage: Stage = "wording" if seen.kind in SLIPS else "logic"
        seen = seen if seen.kind is Kind.STOPPED else out_of_order(seen, game)
        if seen.kind is Kind.MISSING and not seen.file:
            seen = past_layout(seen, game)
        transcript, line = _transcript(game.exchanges, seen)
        fault = Fault(
            message="",
            kind=_kind(charge),
            run=game.run.name,
            command=command_of(self._spec, game),
            files=game.run.files,
            transcript=transcript,
            hidden=game.run.hidden,
        )
        if seen.kind is Kind.STOPPED:
            return self._stop(fault, charge)
        if self._is_unwritten and not seen.file:
            return Fault(
                message=PRINTS_NOTHING,
                kind=fault.kind,
                stage="unwritten",
                expected=line_due(seen),
                hint_applies=False,
                hidden=fault.hidden,
            )
        sentence = sentences(describe(seen, game), one_right_line(seen) * (stage == "logic"))
        reason = charge.reason * (charge.reason != seen.message)
        is_late = stage == "logic" and _is_off_course(charge)
        doubt: Doubt = (
            "off_course" if is_late else "own_words" if may_be_reworded(seen, game) else ""
        )
        is_absent = stage == "logic" and not doubt and self._is_never_printed(seen)
        fault = replace(
            fault,
            message=sentences(
                sentence, reason, AFTER_A_MISTAKE * is_late, NEVER_PRINTED * is_absent
            ),
            doubt=doubt,
            stage=stage,
            hint_applies=seen.kind not in _BESIDE_ANY_HINT or bool(charge.reason),
        )
        if seen.kind is Kind.OUT_OF_RANGE:
            return replace(fault, transcript=transcript_of(game))
        expected, actual = line_due(seen), seen.actual and _cut(seen.actual)
        actual = actual.rstrip("\n") if actual and seen.kind is Kind.QUESTION else actual
        if expected == seen.actual or seen.kind is Kind.MOVED:
            # The same words, where it is the line's end or its place that is wrong.
            expected = actual = None
        if seen.file:
            return replace(fault, expected=expected, actual=actual)
        if seen.actual is None and not is_waiting(game, seen.turn):
            return replace(fault, expected=expected, line=line)
        place = self._tracer and self._tracer.printer(game, seen)
        remark = sentence
        if seen.actual is None or (seen.due and seen.step.role is Role.ASK and not seen.actual):
            remark, actual = "It waits for input at this line.", None
        elif seen.kind in (Kind.MISSING, Kind.OMITTED):
            remark, actual = "The next thing that it printed came from this line.", None
            # Only blank lines follow, which say nothing of where it belongs.
            place = place if seen.actual.strip() or stage == "wording" else None
        source = place and self._source.evidence(remark, place.line, place.file)
        return replace(fault, expected=expected, actual=actual, line=line, source=source)

    def _is_never_printed(self, seen: Observation) -> bool:
        """Whether the code for the line that is due seems to be missing."""
        step = seen.due.step if seen.due and not seen.file else None
        if not step or step.role is not Role.SAY or step in self._printed:
            return False
        words = max(step.words[0], key=len)
        return has_words(words) and not self._source.has_text(words)

    @cached_property
    def _printed(self) -> set[Step]:
        kinds = HOLDS | {Kind.WRONG_VALUE, Kind.UNMET}
        return {x.step for game in self._games for x in game.observations if x.kind in kinds}

    def _stop(self, fault: Fault, charge: Charge) -> Fault:
        game, crash = charge.game, charge.game.crash
        source = None
        if crash and crash.file:
            source = self._source.evidence(crash.error, crash.line, crash.file)
        elif game.limit in ("cpu", "output") and self._tracer:
            loop = self._tracer.loop(game)
            source = loop and self._source.evidence(
                "It was stopped inside this loop.", loop.line, loop.file
            )
        stage: Stage = "runaway" if game.limit else "crash"
        message = describe_stop(game, self._spec.limits)
        if self._is_unwritten:
            stage, message = "unwritten", FILL_IN
        elif crash and crash.prevents_start and len(game.exchanges) == 1:
            stage = "start"
        fault = replace(
            fault, transcript=_until_stopped(game), error_type=crash.error_type if crash else ""
        )
        if stage in ("start", "unwritten"):
            # Every run is the same, so none is worth showing.
            fault = replace(fault, run="", command="", files={}, transcript=())
        else:
            message = sentences(message, charge.reason)
        return replace(fault, message=message, stage=stage, hint_applies=False, source=source)


def _does_nothing(game: Played) -> bool:
    is_stub = not game.crash or game.crash.error_type == "NotImplementedError"
    is_silent = game.exchanges == [Exchange("")] and game.ending is not Ending.WAITING
    return is_stub and is_silent and not game.limit and bool(game.faults)


def _is_off_course(charge: Charge) -> bool:
    """Whether the run had left the handout's path before, so that the judge may have misread it.

    After a wrong turn, even the values that are due only suit the branch that was taken. After a
    question of its own, the program may have each reply in the wrong place.
    """
    own = charge.observation
    earlier = list(takewhile(lambda seen: seen is not own, charge.game.observations))
    if own.kind in FAULTS and any(map(hides_a_draw, earlier)):
        return own.kind is not Kind.STOPPED  # What is due may turn on a draw that was not shown.
    if own.kind in _DETOURS | LAST_FAULTS:
        earlier = [x for x in earlier if x.kind is Kind.WRONG_TURN or x.turn < own.turn]
        return own.kind is not Kind.STOPPED and any(seen.kind in _DETOURS for seen in earlier)
    return any(seen.kind in (Kind.WRONG_TURN, Kind.QUESTION) for seen in earlier)


def _skipped_question(charge: Charge) -> Observation | None:
    """What is due after one rests on a reply that was never typed, so only it can be told."""
    own = charge.observation
    turn = charge.game.turns[own.turn] if own.kind in FAULTS - {Kind.STOPPED} else ()
    earlier = takewhile(lambda seen: seen is not own, turn)
    return next((x for x in earlier if x.kind is Kind.MISSING and x.step.role is Role.ASK), None)


def _stops_behind(charges: list[Charge]) -> Iterator[Charge]:
    """A crash that costs nothing, as it comes of an earlier fault, is still the first to mend."""

    def cause(game: Played) -> object:
        return game.limit or game.crash

    told = {cause(charge.game) for charge in charges if charge.observation.kind is Kind.STOPPED}
    for rule, game, seen, _ in sorted(charges, key=lambda charge: len(charge.game.exchanges)):
        last = len(game.exchanges) - 1
        if cause(game) and cause(game) not in told and seen.kind in FAULTS:
            told.add(cause(game))
            end = len(game.exchanges[last].printed)
            yield Charge(rule, game, Observation(Kind.STOPPED, seen.step, end, turn=last))


def command_of(spec: Spec, game: Played) -> str:
    return shlex.join((*spec.run, *game.run.args))


def transcript_of(game: Played) -> tuple[ScreenLine, ...]:
    return tuple(line for turn in game.exchanges for line in few(screen_lines(turn)))


def screen_lines(exchange: Exchange) -> list[ScreenLine]:
    return [ScreenLine(_cut(printed), typed) for printed, typed in exchange.lines()]


def _transcript(
    exchanges: list[Exchange], seen: Observation
) -> tuple[tuple[ScreenLine, ...], int | None]:
    before = [line for exchange in exchanges[: seen.turn] for line in few(screen_lines(exchange))]
    printed = exchanges[seen.turn].printed
    lines = screen_lines(Exchange(printed))
    index = printed.count("\n", 0, seen.offset)
    before += few(lines[:index])
    rest = lines[index : index + _LINES_AFTER]
    return (*before, *rest), len(before) if rest else None


def _until_stopped(game: Played) -> tuple[ScreenLine, ...]:
    """Of a flood only the start, so that the reply which set it off stays in view."""
    *earlier, last = game.exchanges
    lines = screen_lines(last)
    if game.limit and lines[_LINES_AFTER:]:
        lines[_LINES_AFTER - 1 :] = [ScreenLine(f"[{len(lines) - _LINES_AFTER + 1:,} more lines]")]
    return (*(line for turn in earlier for line in few(screen_lines(turn))), *few(lines))


def few(lines: list[ScreenLine]) -> list[ScreenLine]:
    if len(lines) <= _MAX_LINES_A_TURN:
        return lines
    half = _MAX_LINES_A_TURN // 4
    return [*lines[:half], ScreenLine(f"[{len(lines) - 2 * half:,} more lines]"), *lines[-half:]]


def _cut(text: str) -> str:
    if len(text) <= _MAX_LINE:
        return text
    return f"{text[: _MAX_LINE // 10]} [{len(text) - _MAX_LINE // 10:,} more characters]"


def _order(charge: Charge) -> tuple[int, ...]:
    """A crash first, and then the shortest of those that are on course."""
    seen, run = charge.observation, charge.game.run
    size = sum(map(len, run.files.values()))
    is_stop = seen.kind is Kind.STOPPED
    return run.hidden, not is_stop, _is_off_course(charge), seen.turn, seen.offset, size


def _kind(charge: Charge) -> str:
    seen, game = charge.observation, charge.game
    if seen.kind is Kind.STOPPED:
        cause = game.limit or (game.crash.error_type if game.crash else "")
        return f"{charge.rule}/{seen.kind.value}/{cause}"
    # A line with a wrong value has its own fault, so one of them is enough to show other words.
    is_told = charge.rule == WORDING != seen.rule and seen.kind is Kind.WRONG_VALUE
    place = "" if seen.kind is Kind.EXTRA or is_told else f"/{seen.step.number}"
    return f"{charge.rule}/{seen.kind.value}{place}"
