"""Charges slips of wording. One is let off only if it never comes without a fault of logic, and
its step is exact at other times: then it is that fault's doing.
"""

from collections import defaultdict

from grader.judge.blame.charges import Blame
from grader.judge.blame.evidence import is_any_text
from grader.judge.blame.sightings import Charge
from grader.judge.due import Role, Step
from grader.judge.observations import (
    CLEAN,
    DERAILING,
    FAULTS,
    HOLDS,
    LAST_FAULTS,
    SLIPS,
    Kind,
    Observation,
)
from grader.judge.player import Played
from grader.judge.wording.frames import fits, letters, shape, shaped
from grader.judge.wording.wording import is_bare
from grader.spec.language.functions import END_OF_INPUT
from grader.spec.model import WORDING, Spec

_WRONG_VALUES = {Kind.WRONG_VALUE, Kind.UNMET}
_ASTRAY = DERAILING | {Kind.STRAY}


def charge_slips(spec: Spec, games: list[Played], blame: Blame) -> list[Charge]:
    slips: dict[object, list[Charge]] = defaultdict(list)
    alone, exact = set(), set()
    adrift = {fault.game.turns[fault.observation.turn] for fault in blame.charges if fault.reason}
    if CLEAN.issuperset(seen.kind for game in games for seen in game.observations):
        return []
    for game in games:
        # A newline left on a word from a file breaks each line that shows it.
        is_astray = bool(blame.suspects.layouts)
        for turn in game.turns:
            kinds = {seen.kind for seen in turn}
            is_astray |= not kinds <= CLEAN and (bool(kinds & _ASTRAY) or turn in adrift)
            after_extras = {seen.step for seen in turn if seen.kind is Kind.EXTRA}
            # Beside a wrong table of bare values, any line may be one of its rows.
            has_wrong_rows = any(
                x.kind in FAULTS and x.step.is_row and is_bare(x.step) for x in turn
            )
            for seen in turn:
                is_trimmed = spec.trim and seen.kind in SLIPS
                if is_trimmed and (_ends_the_prompts_line(game, seen) or _is_padded(game, seen)):
                    continue
                if seen.kind in SLIPS or (seen.kind in _WRONG_VALUES and _has_other_words(seen)):
                    key = seen.step, seen.kind, seen.kind is Kind.EXTRA and shape(seen.actual or "")
                    slips[key].append(Charge(seen.step.rule, game, seen))
                    is_muddled = (
                        is_astray
                        or has_wrong_rows
                        or kinds & (FAULTS - _WRONG_VALUES)
                        or seen.kind in FAULTS
                    )
                    if not is_muddled and not (
                        seen.step in blame.miscounted and _may_be_a_value(seen)
                    ):
                        alone.add(key)
                elif seen.kind in (*_WRONG_VALUES, Kind.WRONG_LINE) or (
                    seen.kind is Kind.EXACT and seen.step not in after_extras
                ):
                    exact.add(seen.step)
    charges = [
        slip
        for key, own in slips.items()
        for slip in own
        if key in alone or not (slip.observation.step in exact or _is_past_the_end(slip))
    ]
    missing = {x.observation.step for x in blame.charges if x.observation.kind is Kind.MISSING}
    lost = {charge.rule for charge in blame.charges} - {WORDING}
    charges = [slip for slip in charges if not _is_same_gap(slip.observation, missing, lost)]
    if any(rule.id == WORDING for rule in spec.rules):
        return [slip._replace(rule=WORDING) for slip in charges]
    return [slip for slip in charges if slip.observation.kind in SLIPS]


def _is_same_gap(seen: Observation, missing: set[Step], lost: set[str]) -> bool:
    """A line that is missing when it has values is the same mistake when it has none. So is a
    heading that is missing with its table.
    """
    is_paid = seen.step in missing or (seen.step.is_spare and seen.step.rule in lost)
    return seen.kind is Kind.OMITTED and is_paid


def _ends_the_prompts_line(game: Played, seen: Observation) -> bool:
    """The end of the input leaves the cursor where it was, so newlines may follow it or not."""
    if not seen.turn or game.exchanges[seen.turn - 1].typed != END_OF_INPUT:
        return False
    is_left_out = seen.kind is Kind.OMITTED and not "".join(seen.step.words[0]).strip()
    is_blank = is_left_out or (seen.kind is Kind.EXTRA and not seen.actual)
    return is_blank and not game.exchanges[seen.turn].printed[: seen.offset].strip()


def _is_padded(game: Played, seen: Observation) -> bool:
    """Whether a line differs from the one due in the spaces at its end alone."""
    text = seen.actual or ""
    forms = seen.due.forms(text) if seen.due and seen.step.role is Role.SAY else ()
    end, exchange = seen.offset + len(text), game.exchanges[seen.turn]
    # A line that the reply is typed on is a prompt, and its spaces count.
    ends = ("\n", "") if exchange.typed is None else ("\n",)
    return exchange.printed[end : end + 1] in ends and any(
        form.text != text and form.text.rstrip(" ") == text.rstrip(" ") and not form.is_slip
        for form in forms
    )


def _has_other_words(seen: Observation) -> bool:
    """Of a line whose value is wrong, and so cannot be taken out of it."""
    text, handout = seen.actual or "", seen.step.words
    if seen.step.is_strict or not (handout and text.strip() and letters(*handout[0])):
        return False
    return not any(fits(shaped(words), text) and words[0].strip() in text for words in handout)


def _may_be_a_value(slip: Observation) -> bool:
    """In a step whose values go wrong, what looks like other words may be a wrong value."""
    return slip.kind is not Kind.EXTRA and not (
        slip.kind is Kind.COSMETIC and _has_other_words(slip)
    )


def _is_past_the_end(slip: Charge) -> bool:
    """Just before a run breaks off, a line with nothing to know it by may be any step's."""
    turn = slip.game.turns[slip.observation.turn]
    return turn[-1].kind in LAST_FAULTS and not any(
        not is_any_text(slip.game, seen)
        if seen.kind in HOLDS
        else seen.kind in _WRONG_VALUES and turn[-1].kind is Kind.STOPPED
        for seen in turn[turn.index(slip.observation) :]
    )
