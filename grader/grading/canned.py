"""Recognises a program that recites a transcript. It is right now and then, by chance."""

from collections import defaultdict

from grader.dialogue.flow import Line
from grader.dialogue.observations import HOLDS
from grader.grading.blame import Record
from grader.spec.model import Spec
from grader.spec.steps import For, Say, assigned, walk

_ENOUGH_RUNS = 10


def is_canned(spec: Spec, records: list[Record]) -> bool:
    if not any(record.faults for record in records):
        return False
    return _prints_the_same(records) or _computes_nothing(spec, records)


def _prints_the_same(records: list[Record]) -> bool:
    """Whether every run printed the same at each turn, although the runs differed."""
    printed = defaultdict(set)
    for record in records:
        for turn, exchange in enumerate(record.game.exchanges):
            printed[turn].add(exchange.printed)
    return len(records) > 1 and all(len(texts) == 1 for texts in printed.values())


def _computes_nothing(spec: Spec, records: list[Record]) -> bool:
    """Whether no line that has to be worked out was ever right in more than one way."""
    steps = [step for step in walk(spec.dialogue) if not isinstance(step, For)]
    worked_out = {name for step in steps for name in assigned(step)}
    if len(records) < _ENOUGH_RUNS:
        return False
    right: dict[int, set[str | None]] = {
        place: set()
        for place, line in enumerate(records[0].game.run.flow.code)
        if isinstance(line, Line) and isinstance(line.step, Say)
        if line.step.say.names & worked_out
    }
    for record in records:
        for one in record.game.observations:
            if one.step in right and one.kind in HOLDS:
                right[one.step].add(one.expected)
    # With one such line, its being wrong is a single mistake and no more.
    never_right = all(record.faults for record in records[:_ENOUGH_RUNS]) or not any(right.values())
    return len(right) > 1 and never_right and all(len(texts) < 2 for texts in right.values())
