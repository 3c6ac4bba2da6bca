"""Programs with one slip, which must cost one rule and leave the others."""

from tests.drafting.drafted import draft
from tests.judge.in_process import graded

BOX = """
width = float(input("Width: "))
height = float(input("Height: "))
print(f"Area: {width * height:.2f}")
print(f"Perimeter: {2 * (width + height):.2f}")
"""
HALF = """
n = int(input("Number: "))
print("Double:", 2 * n)
print("Half:", n / 2)
"""


def test_whole_numbers_for_decimals_at_two_questions_cost_one_rule(tmp_path):
    spec, _ = draft(tmp_path, BOX, ["2.5\n4", "3\n1.5", "6\n7"])
    assert graded(spec, BOX.replace("float(", "int(")).lost() == {"area"}


def test_a_line_that_a_crash_cuts_off_costs_once(tmp_path):
    spec, _ = draft(tmp_path, HALF, ["7", "12"])
    cut = HALF.replace('print("Half:", n / 2)', 'print("Half: ", end="")\nprint(m / 2)')
    assert graded(spec, cut).lost() == {"half"}


def test_a_value_that_is_always_wrong_beside_a_slip_leaves_the_flow(tmp_path):
    source = "n = int(input('Number: '))\nprint('The square is', n * n)"
    spec, _ = draft(tmp_path, source, ["7", "12"])
    wrong = source.replace("n * n)", "n * n + 1)\nprint('Bye')")
    assert graded(spec, wrong).lost() == {"wording", "square"}


def test_the_word_that_closes_a_row_is_wording(tmp_path):
    source = (
        "first = int(input('First: '))\nfor n in range(first, first + 5):\n"
        "    print(n, end=' -> ')\nprint('PAUSE')"
    )
    spec, _ = draft(tmp_path, source, ["7", "12"])
    assert graded(spec, source.replace("PAUSE", "End")).lost() == {"wording"}
    assert graded(spec, source.replace("+ 5", "+ 4")).lost() - {"wording"}


def test_a_refusal_that_says_the_reply_back_is_wording(tmp_path):
    source = (
        "while (n := int(input('Number: '))) < 0:\n    print('Sorry, that is below zero.')\n"
        "print('The number is', n)"
    )
    spec, _ = draft(tmp_path, source, ["-3\n-8\n12", "5"])
    for words in "'Sorry:', n, 'is below zero.'", "n, 'will not do'":
        own = source.replace("'Sorry, that is below zero.'", words)
        assert graded(spec, own).lost() == {"wording"}
