"""A line that is missing in one place and extra in another has moved, which is a slip of wording.

Within a turn, the order of rows is a value: one that has moved is missing, and is not extra too.
Between turns, the lines of one rule keep their order. They move there when a program reads all its
input first, or prints as it reads.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from grader.judge.bounds import FLOOD
from grader.judge.due import Role
from grader.judge.observations import HOLDS, Kind, Observation, Turn
from grader.judge.screen import Screen
from grader.judge.wording.wording import Wording

UNDUE = Kind.EXTRA, Kind.STRAY


def within_turn(turn: Turn, screen: Screen) -> Turn:
    def is_mistaken(seen: Observation) -> bool:
        """Whether some other line may have been taken for this one."""
        is_unknown = seen.kind is Kind.WRONG_VALUE and not screen.wording.owners(seen.actual or "")
        return seen.step.role is Role.SAY and (is_unknown or seen.kind is Kind.WRONG_LINE)

    loose = [seen for seen in turn if seen.kind in UNDUE or is_mistaken(seen)]
    times_due = Counter(seen.step for seen in turn if seen.due)
    found: dict[Observation, Observation] = {}
    for seen in turn if loose else ():
        is_row = times_due[seen.step] > 1
        if (seen.kind is Kind.MISSING or (not is_row and is_mistaken(seen))) and is_plain(seen):
            free = [x for x in loose if x is not seen and x not in found.values()]
            free = [x for x in free if x.kind in UNDUE][:FLOOD] if is_row else free
            right = (x for x in free if is_line(seen, x, screen.wording))
            wrong = (x for x in free if screen.wording.owners(x.actual or "") == {seen.step})
            may_be_wrong = seen.step.has_values and not is_row
            if line := next(chain(right, wrong if may_be_wrong else ()), None):
                found[seen] = line
    lines = []
    for seen in turn:
        is_claimed = seen in found.values()
        if (line := found.get(seen)) and times_due[seen.step] == 1:
            kind = Kind.MOVED if is_line(seen, line, screen.wording) else Kind.WRONG_VALUE
            lines.append(replace(seen, kind=kind, offset=line.offset, actual=line.actual))
            if seen in loose and not is_claimed:
                lines.append(replace(seen, kind=Kind.EXTRA, due=None))
        elif seen.due or not is_claimed:
            lines.append(replace(seen, kind=Kind.MISSING) if is_claimed else seen)
    return tuple(lines)


def between_turns(turns: Sequence[Turn], wording: Wording) -> tuple[Turn, ...]:
    """The line holds where it was due, and the slip is noted where it was printed."""
    number_of = {seen: number for number, turn in enumerate(turns) for seen in turn}
    extras = [x for x in number_of if x.kind in UNDUE and (x.actual or "").strip()]
    missing = [x for x in number_of if x.kind is Kind.MISSING and is_plain(x)] if extras else []

    mended: dict[Observation, Observation] = {}
    # A search for a line that is wrong may find a later one, so each rule keeps its own place.
    places: Counter[str] = Counter()
    for seen in (seen for seen in missing if not seen.step.by_chance):
        start = places[seen.rule]
        for place, extra in enumerate(extras[start : start + FLOOD], start):
            is_free = extra not in mended and number_of[seen] != number_of[extra]
            if is_free and is_line(seen, extra, wording):
                mended[seen] = replace(seen, kind=Kind.EXACT, actual=extra.actual)
                mended[extra] = replace(extra, kind=Kind.MOVED, step=seen.step)
                places[seen.rule] = place + 1
                break
    return tuple(tuple(mended.get(seen, seen) for seen in turn) for turn in turns)


def is_plain(seen: Observation) -> bool:
    return bool(seen.due) and seen.step.role is Role.SAY and not seen.step.is_read


def is_line(absent: Observation, extra: Observation, wording: Wording) -> bool:
    text = extra.actual or ""
    allowed = (x for x in absent.due.readings(text) if not x.objection()) if absent.due else ()
    likenesses = (wording.compare(absent.step, line.forms(text), text) for line in allowed)
    return any(likeness.kind in HOLDS and likeness.is_recognised for likeness in likenesses)
