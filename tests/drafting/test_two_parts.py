"""A program that grades typed scores, and then drawn ones. Each mistake costs its own part."""

import pytest

from grader.grading.grade import grade
from tests.drafting.drafted import MACHINE, draft
from tests.judge.in_process import graded

SCORES = """
import random
least, most = 1, 9
score = float(input(f"Score, from {least}: "))
while score >= 0:
    print(f"The score {score} is {'high' if score > 5 else 'low'}")
    score = float(input(f"Score, from {least}: "))
for _ in range(int(input("How many more? "))):
    drawn = random.randint(least, most)
    print(f"{drawn} = {'high' if drawn > 5 else 'low'}")
"""


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("scores"), SCORES, ["4.5\n8\n-1\n3"])[0]


def test_a_question_whose_value_never_changes_has_no_rule_of_its_own(scores):
    assert [rule.id for rule in scores.rules] == ["wording", "flow", "score", "drawn", "chance"]


def test_a_row_of_bare_values_may_be_put_in_the_words_of_another_line(scores):
    assert graded(scores, SCORES.replace("{drawn} =", "The score {drawn} is")).lost() == {"wording"}


def test_a_loop_that_goes_on_past_its_last_reply_does_not_cost_the_next_part(scores):
    assert graded(scores, SCORES.replace("score >= 0", "score > -1")).lost() == {"flow"}


def test_a_blank_line_above_a_prompt_is_not_said_to_wait_for_input(scores):
    source = SCORES.replace("for _", "print()\nfor _").encode()
    result = grade(scores, {scores.file: source}, seed=1, open_runner=MACHINE)
    (fault,) = (fault for rule in result.rules for fault in rule.faults)
    assert (fault.source.line, fault.actual) == (8, "")
    assert "waits" not in repr(fault)
