"""One sample game is enough to reach each bound of a solution, however that is written."""

import os
import subprocess
import sys

import pytest

from grader.judge.plan import Plan
from tests.drafting.drafted import draft
from tests.judge.in_process import graded

POSTAGE = """
RATES = [(2, 1.5), (6, 3.0), (10, 4.0), (50, 4.75)]
weight = float(input("Weight: "))
for most, rate in RATES:
    if weight <= most:
        print(f"Postage: {weight * rate:.2f}")
        break
else:
    print("Too heavy")
"""
STORM = """
from bisect import bisect
print("Category", bisect([74, 96, 111, 130, 157], int(input("Wind speed: "))))
"""
LEAP = """
year = int(input("Year: "))
if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0):
    print("A leap year")
else:
    print("A common year")
"""
DATE = """
DAYS = {1: 31, 2: 28, 3: 31, 4: 30, 5: 31, 6: 30, 7: 31, 8: 31, 9: 30, 10: 31, 11: 30, 12: 31}
month = int(input("Month: "))
day = int(input("Day: "))
if day in range(1, DAYS[month] + 1):
    print("That date exists")
else:
    print("No such date")
"""
SEASON = """
month = input("Month: ")
day = int(input("Day: "))
MONTHS = ["January", "February", "March", "April", "May", "June", "July"]
if (3, 20) <= (MONTHS.index(month) + 1, day) < (6, 21):
    print("It is spring")
else:
    print("It is another season")
"""
TILES = """
POINTS = {1: "aeilnorstu", 2: "dg", 3: "bcmp", 4: "fhvwy", 5: "k", 8: "jx", 10: "qz"}
word = input("Word: ").lower()
score = sum(points for c in word for points, letters in POINTS.items() if c in letters)
if len(word) >= 7:
    score += 50
print("Score:", score)
"""
MEDIAN = """
marks = sorted(map(int, input("Marks: ").split()))
half = len(marks) // 2
print("Median:", marks[half] if len(marks) % 2 else (marks[half - 1] + marks[half]) / 2)
"""
TRIANGLE = """
a, b, c = int(input("Side: ")), int(input("Next side: ")), int(input("Last side: "))
print("It is", {1: "equilateral", 2: "isosceles", 3: "scalene"}[len({a, b, c})])
"""
DURATION = """
days, rest = divmod(int(input("Seconds: ")), 86400)
if days:
    print("Days:", days)
print("Hours:", rest // 3600)
"""
SEATS = """
row = int(input("Row: "))
if row < 1 or row > 4:
    print("No such row")
elif row == 1:
    print("At the front")
else:
    print("Further back")
"""
SWEETS = """
sweets = wrappers = int(input("Money: ")) // 4
while wrappers >= 3:
    wrappers, sweets = wrappers - 2, sweets + 1
print("Sweets:", sweets)
"""
RAFFLE = """
import random
total = float(input("Price: ")) * int(input("How many: "))
rate = next(rate for least, rate in [(500, 0.15), (200, 0.1), (0, 0)] if total >= least)
print(f"To pay: {total * (1 - rate):.2f}")
print("Your ticket is", random.randint(1, 6))
"""
BUILD = """
index = 703 * float(input("Pounds: ")) / int(input("Inches: ")) ** 2
print("Heavy" if index > 25 else "Light")
"""
COUNTS = """
text = input("Text: ")
print("Vowels:", sum(letter in "aeiou" for letter in text.lower()))
print("Words:", len(text.split()))
"""
SUM = """
left, sign, right = input("Sum: ").split()
if sign == "+":
    print("Result:", int(left) + int(right))
elif sign == "*":
    print("Result:", int(left) * int(right))
"""
SHELF = """
place = int(input("Place: ")) - 1
if 0 <= place < 9:
    print("Row", place // 3)
else:
    print("No such place")
"""
CLOCK = """
hour = int(input("Hour: "))
half = "am" if hour < 12 else "pm"
print(f"It is {hour % 12 + 20} {half}")
"""
RAIN = """
rain = float(input("Rain: "))
mark = " (wet)" if rain >= 100 else ""
print(f"In inches: {rain / 25.4:.1f}{mark}")
"""
STOCK = """
stock = {}
while (choice := input("Add, sell or quit? ")) != "quit":
    name = input("Item: " if choice == "add" else "Which item? ")
    if choice == "add":
        stock[name] = 1
    elif name not in stock:
        print("Not stocked")
    else:
        print("Sold", stock.pop(name))
"""
HEIGHT = """
print("Too short" if float(input("Metres: ")) <= 1.6 else "Tall enough")
"""
BASKET = """
print("Total:", 3 * int(input("Pears: ")) + 50 * int(input("Melons: ")))
"""
TAX = """
BRACKETS = [(11600, 0.1), (47150, 0.12), (100525, 0.22), (191950, 0.24), (float("inf"), 0.37)]
income = float(input("Income: "))
owed = lower = 0
for upper, rate in BRACKETS:
    owed += max(min(income, upper) - lower, 0) * rate
    lower = upper
print(f"You owe {owed:.2f}")
"""
CASES = {
    "table": (POSTAGE, "3.5", [("(10, 4", "(11, 4"), ("4.75", "4.5"), ("Too heavy", "")]),
    "bisect": (STORM, "80", [("157", "158"), ("111", "110")]),
    "century": (LEAP, "2023", [(" or year % 400 == 0", "")]),
    "range": (DATE, "3\n5", [("] + 1", "]"), ("] + 1", "] + 2")]),
    "tuple": (SEASON, "April\n11", [("(3, 20) <=", "(3, 20) <"), ("(6, 21)", "(6, 22)")]),
    "letters": (TILES, "Table", [(">= 7", "> 7"), ("10:", "9:"), ("5:", "6:")]),
    "items": (MEDIAN, "71 45 88 62 90", [("half - 1", "half")]),
    "entry": (TRIANGLE, "300\n400\n500", [("equilateral", "isosceles")]),
    "truth": (DURATION, "4000", [('"Days:", days', '"Days:", days + 1')]),
    "no pass": (SWEETS, "60", [("wrappers >= 3", "wrappers >= 3 or wrappers == sweets")]),
    "draws": (RAFFLE, "12.50\n6", [("0.15", "0.2"), ("(200", "(201")]),
    "fraction": (BUILD, "150\n69", [("> 25", "> 25.3"), ("> 25", "> 24.7")]),
    "steady": (COUNTS, "The quick fox", [("len(text.split())", "3"), (".lower()", "")]),
    "from one": (SHELF, "2", [("< 9", "< 8"), ("place // 3", "place // 3 - (3 < place < 7)")]),
    "no plural": (CLOCK, "9", [("hour < 12", "hour < 13")]),
    "mark": (RAIN, "80.5", [("rain >= 100", "True")]),
    "key": (STOCK, "add\npens\nsell\npens\nquit", [('print("Not stocked")', "pass")]),
    "as typed": (HEIGHT, "1.75", [("<= 1.6", "< 1.6")]),
    "none": (BASKET, "4\n0", [("50", "5")]),
    "brackets": (TAX, "25000.50", [("0.37", "0.35"), ("100525", "100521")]),
    "zero": (SEATS, "2", [("row < 1", "row < 0")]),
}


def typed_in(spec):
    plan = Plan(spec, 1)
    return [plan.model.script_of(run.variables).replies for run in plan.runs()]


@pytest.mark.parametrize("case", CASES)
def test_a_mistake_far_from_the_sample_costs_a_rule(tmp_path, case):
    source, game, mistakes = CASES[case]
    spec, unreached = draft(tmp_path, source, [game])
    assert not unreached
    for right, wrong in mistakes:
        assert right in source
        assert graded(spec, source.replace(right, wrong)).lost() - {"wording"}, wrong


def test_no_negative_number_is_typed_for_a_branch_that_a_large_one_takes(tmp_path):
    spec, _ = draft(tmp_path, DURATION, ["4000"])
    assert min(int(replies[0]) for replies in typed_in(spec)) > 0


def test_a_text_keeps_its_form_where_nothing_goes_by_its_length(tmp_path):
    source = "hours, minutes = input('Time: ').split(':')\nprint('Late:', int(minutes) > 30)"
    spec, _ = draft(tmp_path, source + "\nprint('Parts:', len([hours, minutes]))", ["10:45"])
    assert {len(replies[0].partition(":")[2]) for replies in typed_in(spec)} == {2}


def test_a_negative_numbers_root_is_not_ruled_on(tmp_path):
    source = "import math\na, b = float(input('Base: ')), float(input('Power: '))\nprint(a ** b)"
    spec, _ = draft(tmp_path, source, ["-2.0\n3", "4.0\n0.5"])
    assert not graded(spec, source.replace("a ** b", "math.pow(a, b)")).lost()


def test_the_else_of_a_loop_and_of_an_expression_are_named_if_no_reply_takes_them(tmp_path):
    source = (
        "word = input('Word: ')\nsize = 1 if word != word[::-1] * 9 else 2\n"
        "for letter in word:\n    print(letter * size)\n    break\nelse:\n    print('None')\n"
    )
    _, unreached = draft(tmp_path, source.replace("'Word: ')", "'Word: ') + '!'"), ["tea"])
    assert [line.split(": ")[:2] for line in unreached] == [
        ["solution.py:2", "never false"],
        ["solution.py:7", "never reached"],
    ]


def test_a_question_that_only_the_samples_reply_fits_is_named(tmp_path):
    source = "import json\nprint('Keys:', len(json.loads(input('Record: '))['name']))\n"
    _, unreached = draft(tmp_path, source, ['{"name": null, "name": [true, false]}'])
    assert [line.split(": ")[1] for line in unreached] == ["never given a reply but your own"]


def test_questions_that_a_loop_names_have_their_own_replies_and_no_rule(tmp_path):
    source = (
        "year, month = (int(input(f'The {part}: ')) for part in ('year', 'month'))\n"
        "print('Months:', year * 12 + month)\n"
    )
    spec, _ = draft(tmp_path, source, ["2023\n11"])
    assert [rule.id for rule in spec.rules] == ["wording", "flow", "months"]
    assert max(int(month) for _, month in typed_in(spec)) <= 11
    assert graded(spec, source.replace("'year', 'month'", "'Y', 'M'")).lost() == {"wording"}


def test_numbered_questions_share_their_replies(tmp_path):
    source = "print('Most:', max([int(input(f'Number {n}: ')) for n in (1, 2, 3)]))"
    spec, _ = draft(tmp_path, source, ["1\n20\n30"])
    assert graded(spec, source.replace("3)]", "3)][1:]")).lost() == {"most"}


def test_words_that_the_question_offers_do_not_let_in_junk(tmp_path):
    source = "print('Both:', all([input('True or False? ') in ('True', 'T') for _ in range(2)]))"
    spec, _ = draft(tmp_path, source, ["T\nFalse", "F\nTrue"])
    assert {reply for replies in typed_in(spec) for reply in replies} == {"True", "T", "False", "F"}


def test_a_number_in_another_base_is_varied_in_its_own_digits(tmp_path):
    spec, unreached = draft(tmp_path, "print('Worth', int(input('Bits: '), 2))", ["101101"])
    assert not unreached
    assert len(set(typed_in(spec))) > 20


@pytest.mark.parametrize("subject", ["score // 10", "tens"])
def test_a_match_on_constants_is_one_behaviour_and_has_its_bounds(tmp_path, subject):
    source = (
        f"score = int(input('Score: '))\ntens = score // 10\nmatch {subject}:\n"
        "    case 10 | 9:\n        print('Grade A')\n    case 8:\n        print('Grade B')\n"
        "    case _:\n        print('Grade F')\n"
    )
    spec, unreached = draft(tmp_path, source, ["85"])
    assert not unreached
    assert graded(spec, source.replace("// 10", "// 9")).lost() == {"grade"}
    assert graded(spec, source.replace("10 | 9", "9")).lost() == {"grade"}


def test_each_sign_that_the_solution_looks_for_is_typed_and_no_other(tmp_path):
    spec, _ = draft(tmp_path, SUM, ["12 + 5"])
    assert {replies[0].split()[1] for replies in typed_in(spec)} == {"+", "*"}
    assert graded(spec, SUM.replace(") * int", ") ** int")).lost() == {"result"}


def test_the_games_do_not_depend_on_the_order_of_a_set(tmp_path):
    source = SEASON + TRIANGLE + SUM
    spec, _ = draft(tmp_path, source, ["April\n11\n300\n400\n500\n12 + 5"])
    script = (
        "import pathlib, sys; from grader.spec.load import load_spec\n"
        "from tests.drafting.test_reaching_bounds import typed_in\n"
        "print(typed_in(load_spec(pathlib.Path(sys.argv[1]))))"
    )
    command = [sys.executable, "-c", script, spec.path]
    printed = {
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(printed) == 1


@pytest.mark.parametrize(
    ("question", "use", "sample"),
    [
        ("Smoker? ", "50 if smoker == 1 else 0", "0"),
        ("Smoker? ", "50 if smoker else 0", "0"),
        ("Smoker? ", "50 if smoker else 0", "1"),
        ("Smoker (1 or 0)? ", "50 * smoker", "1"),
    ],
)
def test_a_question_that_takes_1_or_0_gets_both_and_no_other(tmp_path, question, use, sample):
    source = f"smoker = int(input({question!r}))\nprint('Extra:', {use})"
    spec, _ = draft(tmp_path, source, [sample])
    assert set(typed_in(spec)) == {("0",), ("1",)}


def test_a_bound_on_a_count_of_certain_letters_is_met(tmp_path):
    source = """
name = input("Name: ").lower()
count = sum(name.count(letter) for letter in "xyz")
print("A rare name." if count >= 3 else "A common name.")
"""
    spec, _ = draft(tmp_path, source, ["Alexandra Hamilton", "Ben Smith"])
    assert graded(spec, source.replace(">= 3", "> 3")).lost() == {"common_name"}


def test_some_game_has_only_negative_numbers_if_a_sample_has_one(tmp_path):
    source = """
days = [int(input("Degrees: ")) for _ in range(5)]
print("Warmest:", max(days))
"""
    spec, _ = draft(tmp_path, source, ["12\n-4\n7\n20\n3"])
    assert graded(spec, source.replace("max(days)", "max(0, *days)")).lost() == {"warmest"}
