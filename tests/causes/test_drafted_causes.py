"""Causes on specs that are drafted from a solution, in real processes."""

from grader.grading.grade import grade
from grader.reports.submission.overview import overview
from tests.drafting.drafted import MACHINE, draft

ADULTS = """\
adults = 0
for _ in range(3):
    age = int(input("Age: "))
    if age > 18:
        adults += 1
print("Adults:", adults)
"""
SUIT = """\
from random import randrange
suit = randrange(4)
print("You got", ["Clubs", "Spades", "Hearts", "Diamonds"][suit])
"""
LARGEST = """\
number = int(input("Number: "))
largest = number
while number != 0:
    if number > largest:
        largest = number
    number = int(input("Number: "))
print("Largest:", largest)
"""
MIDDLE = """\
def report(ages):
    print("Middle:", ages[1])

ages = [int(input("Age: ")) for _ in range(3)]
report(sorted(ages))
"""
PASSWORD = """\
def is_valid(word):
    if len(word) < 3:
        return False
    return len(word) < 9

while not is_valid(input("Password: ")):
    print("Not valid.")
print("Saved.")
"""


def first_fault(folder, solution, games, old, new):
    spec, _ = draft(folder, solution, games)
    files = {spec.file: solution.replace(old, new).encode()}
    return overview(grade(spec, files, seed=1, open_runner=MACHINE)).first.fault


def test_a_line_is_told_with_the_pass_at_which_it_went_wrong(tmp_path):
    fault = first_fault(tmp_path, ADULTS, ["18\n40\n30"], "> 18", ">= 18")
    assert [cause.line for cause in fault.causes] == [4]
    assert "when age was 18" in fault.causes[0].message


def test_a_fair_draw_is_not_cited_for_an_outcome_that_is_told_wrongly(tmp_path):
    fault = first_fault(tmp_path, SUIT, [""], "Diamonds", "Plums")
    assert 2 not in [cause.line for cause in fault.causes]
    assert "One line that could come: `You got " in fault.message


def test_an_import_is_not_cited_as_a_draw(tmp_path):
    fault = first_fault(tmp_path, SUIT, [""], "randrange(4)", "randrange(3)")
    assert [cause.line for cause in fault.causes] == [2]


def test_a_number_of_the_handouts_words_is_not_told_as_the_value(tmp_path):
    solution = ADULTS.replace('"Adults:", adults', 'adults, "people are over 18"')
    fault = first_fault(tmp_path, solution, ["19\n40\n30"], 'adults, "people are', '"People are')
    assert "shows 18" not in fault.message


def test_a_first_value_that_nothing_changed_is_cited(tmp_path):
    fault = first_fault(
        tmp_path, LARGEST, ["-3\n-8\n0", "4\n9\n0"], "= number\nwhile", "= -1\nwhile"
    )
    assert [cause.line for cause in fault.causes] == [2]
    assert "largest became -1, and that is the number that was printed" in fault.causes[0].message


def test_a_list_that_was_never_sorted_is_named_as_out_of_order(tmp_path):
    fault = first_fault(tmp_path, MIDDLE, ["9\n1\n5"], "sorted(ages)", "ages")
    assert "which is not in order" in fault.causes[0].message


def test_a_call_that_only_relays_a_verdict_is_followed_to_the_test(tmp_path):
    fault = first_fault(tmp_path, PASSWORD, ["ab\nabcdefghijk\nabcd"], "< 3", "< 5 or ' ' > word")
    assert [cause.line for cause in fault.causes] == [2]


def test_rounding_to_the_nearest_in_place_of_up_is_found(tmp_path):
    source = (
        "import math\narea = int(input()) * 3\ncans = math.ceil(area / 35)\nprint('Cans:', cans)"
    )
    fault = first_fault(tmp_path, source, ["13"], "math.ceil", "round")
    assert [cause.line for cause in fault.causes] == [3]


def test_a_seed_that_is_set_only_on_request_is_not_the_cause_of_a_fixed_draw(tmp_path):
    solution = 'import random\ninput("Roll? ")\nprint("You roll", random.randint(1, 6))\n'
    on_request = "import random, sys\nif sys.argv[1:]:\n    random.seed(sys.argv[1])\n"
    program = on_request + solution.replace("1, 6", "3, 3")
    fault = first_fault(tmp_path, solution, ["y"], solution, program)
    assert [cause.line for cause in fault.causes] == [6]


def test_a_slip_in_every_game_does_not_make_the_last_test_look_guilty(tmp_path):
    solution = """
income = int(input("How high is your income? "))
deposit = int(input("How large is your deposit? "))
granted = False
if income >= 7 or deposit >= 7:
    granted = True
if granted:
    print("Yes.")
else:
    print("No.")
"""
    program = solution.replace("income >= 7", "income").replace("your income", "the income")
    fault = first_fault(tmp_path, solution, ["8\n1", "2\n3", "1\n9"], solution, program)
    assert [cause.line for cause in fault.causes] == [5]
