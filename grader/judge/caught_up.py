"""A program may save its lines for later, or print as it reads what is due only at the end.

Either way a turn's own lines are its last, so their count tells how many of another turn's come
first. The turn may be read from past those. `moved.py` then pairs them up over the whole run.
"""

from collections.abc import Collection, Sequence

from grader.judge import bounds
from grader.judge.due import sure_lines
from grader.judge.edits import Reading, World
from grader.judge.moved import UNDUE, is_line, is_plain
from grader.judge.observations import Kind, Observation, Turn
from grader.judge.screen import Screen


def caught_up(world: World, screen: Screen) -> Reading | None:
    late = _since(world.turns, [Kind.MISSING], UNDUE)
    early = [x for x in _since(world.turns, UNDUE, [Kind.MISSING]) if (x.actual or "").strip()]
    if not (late or early):
        return None
    printed = screen.text.split("\n")[:-1]
    if (due := sure_lines(world.state, len(printed) + len(early))) is None:
        return None
    reading, pairs = Reading(world, world.state), []
    surplus = len(printed) - len(due)
    for absent, text in zip(late[-surplus:] if surplus > 0 else (), printed, strict=False):
        seen = Observation(Kind.EXTRA, absent.step, reading.at, text)
        reading = reading.then(seen, 0, reading.at + len(text) + 1, reading.state)
        pairs.append((absent, seen))
    for extra, line in zip(early[surplus:] if surplus < 0 else (), due, strict=False):
        seen = Observation(Kind.MISSING, line.step, 0, screen.line_at(0), line)
        reading = reading.passing(line.passed).then(seen, 0, 0, line.after())
        pairs.append((seen, extra))
    right = sum(is_line(absent, extra, screen.wording) for absent, extra in pairs)
    # Each right line explains one that an earlier turn has paid for.
    reading.cost = (len(pairs) - 2 * right) * bounds.EXTRA_LINE
    return reading if right else None


def _since(
    turns: Sequence[Turn], kinds: Collection[Kind], others: Collection[Kind]
) -> list[Observation]:
    """The lines of these kinds since the last turn that had any of the others."""
    found: list[Observation] = []
    for turn in reversed(turns):
        if any(seen.kind in others for seen in turn):
            break
        found[:0] = [x for x in turn if x.kind in kinds and (is_plain(x) or not x.due)]
    return found
