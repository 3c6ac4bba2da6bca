"""Programs that print the right lines in other turns than the solution does."""

import pytest

from tests.drafting.drafted import draft
from tests.judge.in_process import graded

ROW = "    print('odd' if x % 2 else 'even')\n    print(x * x)"
AS_IT_READS = f"for _ in range(int(input())):\n    x = int(input())\n{ROW}"
AT_THE_END = f"for x in [int(input()) for _ in range(int(input()))]:\n{ROW}"
GAMES = ["3\n4\n7\n10", "12\n5\n6\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10"]


@pytest.fixture(scope="module", params=[(AS_IT_READS, AT_THE_END), (AT_THE_END, AS_IT_READS)])
def pair(request, tmp_path_factory):
    solution, program = request.param
    return draft(tmp_path_factory.mktemp("moved"), solution, GAMES)[0], program


def test_lines_that_repeat_may_all_move(pair):
    assert graded(*pair).lost() == {"wording"}


@pytest.mark.parametrize(
    ("old", "new", "rule"), [("x * x", "x + x + 1", "line"), ("2", "3", "even")]
)
def test_a_mistake_among_moved_lines_costs_its_own_rule(pair, old, new, rule):
    spec, program = pair
    assert graded(spec, program.replace(old, new)).lost() == {"wording", rule}


def test_moved_rows_keep_their_order(tmp_path):
    spec, _ = draft(tmp_path, AS_IT_READS, GAMES)
    program = AT_THE_END.replace("]:", "][::-1]:")
    assert "line" in graded(spec, program).lost()


def test_blank_lines_elsewhere_do_not_pay_for_a_wrong_branch(tmp_path):
    source = """
side = int(input("Side: "))
other = int(input("Other side: "))
if side == other:
    print("\\n\\nIt is a square.")  # rule: square
else:
    print("\\n\\nIts area is", side * other)
"""
    spec, _ = draft(tmp_path, source, ["3\n4", "5\n5"])
    program = source.replace(r"\n\n", r"\n").replace("other = ", "print()\nother = ")
    assert graded(spec, program.replace("== other", "== other < 5")).lost() == {"wording", "square"}
