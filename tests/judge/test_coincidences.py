"""A sound rule is not charged for what merely happens to go with a mistake."""

from pathlib import Path

import pytest

from grader.assignment.samples import find_reference
from grader.grading.grade import grade
from grader.process.interface import RunOptions
from grader.process.runner import this_machine
from grader.spec.load import load_spec
from tests.judge.in_process import graded

SPECS = Path(__file__).parents[2] / "specs"
BAR = """
format: 1
name: bar
file: bar.py
dialogue:
  - {ask: "Length? ", into: length, moves: {any: "['2', '3', '5']"}}
  - {say: "Bar: {'#' * int(length)}", rule: bar}
  - {say: "Done", rule: done}
scenarios: {name: bars, runs: 6}
rules:
  - {id: wording, title: Wording, points: 1}
  - {id: bar, title: Bar, points: 1}
  - {id: done, title: Done, points: 1}
"""


def test_a_value_that_runs_on_is_not_cut_into_the_right_value_and_another_line(tmp_path):
    (tmp_path / "bar.yaml").write_text(BAR)
    program = "print('Bar:', '#' * int(input('Length? ')) + '#x')\nprint('Done')"
    assert graded(load_spec(tmp_path / "bar.yaml"), program).failed() == {"bar"}


# With seed 2 a wrong board starts as a right one. With 3, all fall in runs of one file layout.
@pytest.mark.parametrize("seed", [2, 3])
def test_state_left_over_from_an_earlier_game_costs_its_rule_alone(seed):
    spec = load_spec(SPECS / "hangman.yaml")
    sample = next(s for s in find_reference(spec).rejected if "letters_left_over" in s.name)
    result = grade(spec, sample.files, seed=seed, open_runner=this_machine(RunOptions()))
    assert result.failed() == {"replay"}


@pytest.mark.slow
def test_wrong_clues_do_not_cost_the_only_test_of_the_secret_unless_it_never_passes():
    spec = load_spec(SPECS.parent / "examples/specs/bulls_and_cows/bulls_and_cows.yaml")
    source = find_reference(spec).solution.files[spec.file]
    miscounted = source.replace(b"Bulls: {count", b"Bulls: {1 + count")
    endless = miscounted.replace(b"guess == secret", b"guess == list(secret)")
    machine = this_machine(RunOptions())
    for program, lost in (miscounted, {"hints"}), (endless, {"hints", "game"}):
        assert grade(spec, {spec.file: program}, seed=1, open_runner=machine).failed() == lost
