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
