"""A mistake in a long table is found without printing the table again for each of its rows."""

import pytest

from grader.solution.execution import Execution
from tests.drafting.drafted import draft
from tests.judge.in_process import graded

FIZZ = """
for n in range(1, int(input("Up to: ")) + 1):
    if n % 15 == 0:
        print("FizzBuzz")
    elif n % 3 == 0:
        print("Fizz")
    elif n % 5 == 0:
        print("Buzz")
    else:
        print(n)
"""


@pytest.fixture(scope="module")
def fizz(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("fizz"), FIZZ, ["100"])[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "rule"), [("n % 15 == 0", "False", "fizzbuzz"), (" + 1)", ")", "line")]
)
def test_the_solution_prints_few_lines_for_each_that_is_due(fizz, monkeypatch, right, wrong, rule):
    lines, add_line = [], Execution._add_line
    monkeypatch.setattr(
        Execution, "_add_line", lambda *args, **named: lines.append(add_line(*args, **named))
    )
    result = graded(fizz, FIZZ.replace(right, wrong))
    assert result.lost() == {rule}
    assert len(lines) < 30 * 100 * 61
