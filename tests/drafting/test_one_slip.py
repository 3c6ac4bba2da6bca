"""Programs with one slip, which must cost one rule and leave the others."""

import pytest

from grader.reports.submission.text_report import render_result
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


def test_a_verdict_on_the_line_of_a_wrong_value_keeps_its_points(tmp_path):
    source = (
        "speed = int(input('Metres: ')) / int(input('Seconds: '))\n"
        "print(f'The speed is {speed:.1f}')\n"
        "if speed < 5:\n    print('That is a walk.')\nelse:\n    print('That is a run.')"
    )
    spec, _ = draft(tmp_path, source, ["100\n31", "200\n23"])
    own = source.replace("The speed is {speed:.1f}'", "you went at {speed:.3f}, ', end=''")
    own = own.replace("That is a walk.", "so you strolled").replace("That is a run.", "so you ran")
    assert graded(spec, own).lost() == {"speed", "wording"}


@pytest.mark.slow
def test_a_last_roll_that_is_not_shown_is_no_fault_of_the_die(tmp_path):
    source = (
        "import random\nn = 0\nwhile n != 6:\n    n = random.randint(1, 6)\n    print('Got', n)"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert graded(spec, source.replace("print(", "n == 6 or print(")).lost() == {"flow"}
    assert graded(spec, source.replace("(1, 6)", "(2, 6)")).lost() == {"chance"}


def test_names_for_the_count_in_a_question_are_wording(tmp_path):
    source = (
        "total = 0\nfor day in range(1, 6):\n    print('Enter the eggs laid on day', day)\n"
        "    total += int(input())\nprint('Total:', total)"
    )
    spec, _ = draft(tmp_path, source, ["4\n7\n0\n12\n3"])
    named = source.replace("range(1, 6)", "'Mon Tues Wednes Thurs Fri'.split()")
    named = named.replace("'Enter the eggs laid on day', day", "f'How many on {day}day:'")
    assert graded(spec, named).lost() == {"wording"}


def test_an_invisible_character_in_a_board_is_wording_and_is_named(tmp_path):
    source = "row = ['⬜'] * 3\nrow[int(input('Place: ')) % 3] = 'X'\nprint(row)"
    spec, _ = draft(tmp_path, source, ["0", "1", "2"])
    result = graded(spec, source.replace("⬜", "⬜\ufe0f"))
    assert result.lost() == {"wording"}
    report = render_result(result, colour=False)
    assert "cannot be seen" in report
    assert "<U+FE0F>" in report


def test_a_verdict_with_a_letter_more_is_not_taken_for_a_value(tmp_path):
    source = (
        "n = int(input('Number: '))\nprint('Pay', n * 2)\n"
        "if n % 2:\n    print('Pay Odd')\nelse:\n    print('Pay Even')"
    )
    spec, _ = draft(tmp_path, source, ["7", "12"])
    assert graded(spec, source.replace("Odd", "Odds")).lost() == {"wording"}


def test_words_that_two_outcomes_share_belong_to_the_one_that_they_are_like(tmp_path):
    source = (
        "if int(input('Code: ')) > 5:\n    print('The safe opens.')\n"
        "elif input('Key: ').lower() == 'gold':\n    print('You win the prize.')\n"
        "else:\n    print('Wrong key. Game over.')"
    )
    spec, _ = draft(tmp_path, source, ["1\nGold", "2\nGOLD", "0\ngOLD", "4\nGold", "3\ntin", "9"])
    own = source.replace(".lower() == 'gold'", " == 'gOLD'").replace(
        "Wrong key. Game", "Sorry, game"
    )
    faults = [fault for rule in graded(spec, own).rules[1:] for fault in rule.faults]
    assert {fault.expected for fault in faults} == {"You win the prize."}


def test_a_crash_below_a_debugging_line_costs_the_line_that_was_due(tmp_path):
    source = "n = int(input('Side: '))\nprint('The area is', n * n)"
    spec, _ = draft(tmp_path, source, ["4", "7"])
    program = source.replace("print(", "print([n])\n1 / (n % 2)\nprint(")
    assert graded(spec, program).lost() == {"wording", "area"}


def test_a_label_may_run_into_a_word_of_drawn_characters(tmp_path):
    source = """
import random
code = "".join(random.choice("abcdeis123!?") for _ in range(int(input("Length: "))))
print(f"Your code is: {code}")
"""
    spec, _ = draft(tmp_path, source, ["6", "9"])
    assert graded(spec, source.replace("is: ", "is:")).lost() == {"wording"}
