"""A mistake in a long table costs its rule, and is found with little work."""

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
@pytest.mark.parametrize(("right", "wrong"), [("n % 15 == 0", "False"), (" + 1)", ")")])
def test_the_solution_prints_few_lines_for_each_that_is_due(fizz, monkeypatch, right, wrong):
    lines, add_line = [], Execution._add_line
    monkeypatch.setattr(
        Execution, "_add_line", lambda *args, **named: lines.append(add_line(*args, **named))
    )
    result = graded(fizz, FIZZ.replace(right, wrong))
    assert result.lost() == {"line"}
    assert len(lines) < 30 * 100 * 61


def test_a_row_too_many_at_the_top_is_no_slip_of_wording(tmp_path):
    source = "for n in range(2, int(input('Up to: ')) + 1, 2):\n    print(n)\n"
    spec, _ = draft(tmp_path, source, ["20"])
    assert graded(spec, source.replace("range(2", "range(0")).lost() == {"line"}
    assert graded(spec, source + "print('Done')").lost() == {"wording"}


def test_a_table_with_no_right_row_costs_only_its_rule(tmp_path):
    source = (
        "size = int(input('Size: '))\nfor row in range(1, size + 1):\n"
        "    print(''.join(f'{row * column:4}' for column in range(1, size + 1)))\n"
    )
    spec, _ = draft(tmp_path, source, ["12"])
    assert graded(spec, source.replace("row * column", "row + column")).lost() == {"column"}


def test_a_row_of_stars_too_many_is_no_slip_of_wording(tmp_path):
    source = "size = int(input('Size: '))\nfor n in range(size, 0, -1):\n    print('*' * n)\n"
    spec, _ = draft(tmp_path, source, ["6"])
    assert graded(spec, source.replace("range(size", "range(size + 1")).lost() == {"line"}
