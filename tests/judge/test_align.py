"""The search against brute force, which tries every way to go on, with no band and no merging."""

from random import Random

import pytest
import yaml

from grader.judge.align import align, search
from grader.judge.bounds import BAND
from grader.judge.conversation import Ending
from grader.judge.edits import Edits, Reading, World
from grader.judge.observations import Kind
from grader.judge.plan import Plan
from grader.judge.screen import Screen
from grader.judge.wording.wording import Wording
from grader.spec.load import load_spec

DIALOGUE = [
    {"say": "Apples: {11}"},
    {"if": "True", "rule": "test", "then": [{"say": "Ripe."}], "else": [{"say": "Green."}]},
    {"for": "n", "in": "range(2)", "rule": "test", "do": [{"say": "Row {n + 20}"}]},
    {"say": "Pears: {33}"},
]
RIGHT = ["Apples: 11", "Ripe.", "Row 20", "Row 21", "Pears: 33"]
OTHERS = ["Apples: 12", "Fruit 11", "Green.", "Row 22", "Pears: 3", "Hello", "", "Other 7"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path = tmp_path_factory.mktemp("spec") / "fruit.yaml"
    rules = [{"id": rule, "title": rule, "points": 1} for rule in ("lines", "test")]
    document = {"format": 1, "name": "fruit", "file": "f.py", "dialogue": DIALOGUE, "rules": rules}
    path.write_text(yaml.safe_dump(document, sort_keys=False))
    return Plan(load_spec(path), 1).runs()[0]


def start(run, lines):
    screen = Screen("".join(f"{line}\n" for line in lines), Wording(run.model.steps))
    return World(run.model.start(run.variables)), Edits(screen, Ending.EXITED)


def least_cost(reading, edits, best):
    """Every edit costs something or nothing, so a reading dearer than the best can be left."""
    if reading.next or reading.cost >= best:
        return min(reading.cost, best)
    for onward in (*edits.onward(reading), *edits.astray(reading)):
        best = least_cost(onward, edits, best)
    return best


def test_the_search_finds_the_cheapest_reading(run):
    random = Random(1)
    for _ in range(150):
        lines = [line for line in RIGHT if random.random() < 0.7]
        for _ in range(random.randint(0, 3)):
            lines.insert(random.randint(0, len(lines)), random.choice(RIGHT + OTHERS))
        world, edits = start(run, lines)
        first = Reading(world, world.state)
        found = min(reading.cost for reading in search([first], edits, BAND))
        assert found == least_cost(first, edits, found + 1), lines


@pytest.mark.parametrize("gone", range(2 ** len(RIGHT)))
def test_every_line_that_is_there_is_found(run, gone):
    lines = [line for number, line in enumerate(RIGHT) if not gone >> number & 1]
    world, edits = start(run, lines)
    best = min(align([world], edits), key=lambda reading: reading.cost)
    assert [seen.actual for seen in best.seen if seen.kind is Kind.EXACT and seen.actual] == lines
