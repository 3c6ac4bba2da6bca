"""A line that is missing in one place and extra in another has moved, which is a slip of wording.

Within a turn, rows may not move: their order is a value. Between turns, lines keep their order.
They move there when a program reads all its input before it prints, or prints as it reads.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from grader.judge.bounds import FLOOD
from grader.judge.due import Role
from grader.judge.observations import HOLDS, Kind, Observation, Turn
from grader.judge.screen import Screen
from grader.judge.wording.wording import Wording

_UNDUE = Kind.EXTRA, Kind.STRAY


def within_turn(turn: Turn, screen: Screen) -> Turn:
    lines = list(turn)
    extras = [seen for seen in turn if seen.kind in _UNDUE]
    times_due = Counter(seen.step for seen in turn if seen.due)
    for seen in turn:
        # Another line of the program's own may have been taken for it, with a wrong value.
        is_taken = seen.kind is Kind.WRONG_VALUE and not screen.wording.owners(seen.actual or "")
        is_absent = seen.kind is Kind.MISSING or is_taken
        if is_absent and _is_plain(seen) and times_due[seen.step] == 1:
            for extra in (extra for extra in extras if _is_line(seen, extra, screen.wording)):
                moved = replace(seen, kind=Kind.MOVED, offset=extra.offset, actual=extra.actual)
                lines[lines.index(seen)] = moved
                other = replace(extra, offset=seen.offset, actual=seen.actual, kind=Kind.EXTRA)
                lines[lines.index(extra) : lines.index(extra) + 1] = [other] * is_taken
                extras.remove(extra)
                break
    return tuple(lines)


def between_turns(turns: Sequence[Turn], wording: Wording) -> tuple[Turn, ...]:
    """The line holds where it was due, and the slip is noted where it was printed."""
    run = [(number, seen) for number, turn in enumerate(turns) for seen in turn]
    extras = [pair for pair in run if pair[1].kind in _UNDUE and (pair[1].actual or "").strip()]
    mended: dict[Observation, Observation] = {}
    for number, seen in run if extras else ():
        if seen.kind is Kind.MISSING and _is_plain(seen) and not seen.step.by_chance:
            for place, (other, extra) in enumerate(extras[:FLOOD]):
                if other != number and _is_line(seen, extra, wording):
                    mended[seen] = replace(seen, kind=Kind.EXACT, actual=extra.actual)
                    mended[extra] = replace(extra, kind=Kind.MOVED, step=seen.step)
                    del extras[: place + 1]
                    break
    return tuple(tuple(mended.get(seen, seen) for seen in turn) for turn in turns)


def _is_plain(seen: Observation) -> bool:
    return bool(seen.due) and seen.step.role is Role.SAY and not seen.step.is_read


def _is_line(absent: Observation, extra: Observation, wording: Wording) -> bool:
    text = extra.actual or ""
    allowed = (x for x in absent.due.readings(text) if not x.objection()) if absent.due else ()
    likenesses = (wording.compare(absent.step, line.forms(text), text) for line in allowed)
    return any(likeness.kind in HOLDS and likeness.is_recognised for likeness in likenesses)
