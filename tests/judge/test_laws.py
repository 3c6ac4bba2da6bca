"""The laws of docs/scoring.md, on unlike assignments. Their programs are model-written."""

from pathlib import Path

import pytest

from grader.assignment.samples import find_reference
from grader.spec.load import load_spec
from grader.verify.fairness import check_fairness
from grader.verify.worthless import worthless_programs
from tests.judge.in_process import graded

SPECS = sorted(Path(__file__).parent.glob("assignments/*/*.yaml"))
VARIANTS_FOR_A_LAW = 2


@pytest.fixture(params=SPECS, ids=lambda path: path.stem)
def assignment(request):
    spec = load_spec(request.param)
    return spec, find_reference(spec)


def assert_truthful(result):
    for rule in result.rules:
        assert (rule.status == "failed") == bool(rule.faults)
        for fault in rule.faults:
            assert fault.message
            assert fault.expected is None or fault.expected != fault.actual, fault


@pytest.mark.slow
def test_variants_of_the_solution_are_graded_fairly(assignment):
    spec, reference = assignment

    def grade_all(sources):
        results = [graded(spec, source) for source in sources]
        for result in results:
            assert_truthful(result)
        return results

    claims = list(check_fairness(spec, reference.solution, grade_all, VARIANTS_FOR_A_LAW, seed=1))
    assert [problem for claim in claims for problem in claim.problems] == []
    assert sum(not claim.skipped for claim in claims) >= 3


def test_each_sample_loses_what_it_names(assignment):
    spec, reference = assignment
    for sample in (reference.solution, *reference.accepted, *reference.rejected):
        result = graded(spec, sample.files[spec.file])
        assert_truthful(result)
        # A program that never gets going is not seen to keep any rule.
        assert (result.lost() if result.score else result.failed()) == sample.loses, sample.name


@pytest.mark.slow
def test_a_program_that_does_none_of_the_work_earns_nothing(assignment):
    spec, _ = assignment
    for sample in worthless_programs(spec):
        if "note" not in sample.name:
            assert graded(spec, sample.files[spec.file]).score == 0, sample.name


@pytest.mark.parametrize(("name", "seed"), [("flashcards", 1), ("hangman", 6)])
def test_an_echo_that_passes_for_a_moved_line_earns_nothing(name, seed):
    # A guess said back looks like the line that gives the answer, or lists the guesses.
    spec = load_spec(Path(__file__).parents[2] / "specs" / f"{name}.yaml")
    assert graded(spec, "for _ in range(20):\n    print(input('> '))\n", seed).score == 0


EXTREMES = """
format: 1
name: extremes
file: extremes.py
dialogue:
  - {ask: "One: ", into: one, moves: {number: "range(1, 6)"}, rule: input}
  - {ask: "Two: ", into: two, moves: {number: "range(1, 6)"}, rule: input}
  - {say: "", optional: true, rule: input}
  - {say: "Largest: {max(int(one), int(two))}", rule: largest}
  - {say: "Smallest: {min(int(one), int(two))}", rule: smallest}
rules:
  - {id: wording, title: Wording, points: 1}
  - {id: input, title: Input, points: 1}
  - {id: largest, title: Largest, points: 1}
  - {id: smallest, title: Smallest, points: 1}
"""


@pytest.mark.parametrize(
    ("ending", "failed"),
    [
        ('print("Count:", 2, "Sum:", sum(both), "Top:", max(both), "Low:", min(both))', "wording"),
        ("pass", "largest smallest"),
    ],
)
def test_a_report_on_one_line_and_no_report(ending, failed, tmp_path):
    (tmp_path / "extremes.yaml").write_text(EXTREMES)
    source = f'both = [int(input("One: ")), int(input("Two: "))]\n{ending}'
    assert graded(load_spec(tmp_path / "extremes.yaml"), source).failed() == set(failed.split())
