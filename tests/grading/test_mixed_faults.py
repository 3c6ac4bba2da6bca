"""Mistakes that come together, or show in another rule's line. The programs are model-written."""

import json

import pytest
from msgspec.structs import replace

import grader
from grader.reports.submission.github import render_summary
from grader.reports.submission.gradescope_results import render_results
from grader.reports.submission.html_report import render_report
from grader.reports.submission.json_and_junit import render_json, render_junit
from grader.reports.submission.text_report import render_result
from grader.spec.catalog import find_spec
from grader.spec.load import load_spec
from tests.grading.test_one_mistake import SLIPS
from tests.judge.in_process import graded


def rule_of(result, name):
    return next(rule for rule in result.rules if rule.id == name)


@pytest.fixture
def small(root):
    """Grades a source, or a rejected sample by its name, on one of the small assignments."""

    def check(name, source, seed=1):
        folder = root / "tests/judge/assignments" / name
        if "\n" not in source:
            source = (folder / "reference/rejected" / f"{source}.py").read_text()
        return graded(load_spec(folder / f"{name}.yaml"), source, seed)

    return check


@pytest.mark.slow
def test_own_words_and_a_repeat_that_costs_a_life(judge_edited):
    costs = ('print("You tried', 'self.lives -= 1; print("You tried')
    assert judge_edited(*SLIPS["every line reworded"], *costs).lost() == {"wording", "repeat_free"}


def test_a_long_list_of_built_in_words_costs_the_dictionary(edited):
    words = [
        a + b + "e" * (ord(a) % 5) + "t" for a in "bcdfghjklmnprst" for b in "abcdefghijklmnopqrst"
    ]
    source = edited("hangman", 'read_words("dictionary.txt")', repr(words)).read_text()
    spec = find_spec("hangman")
    few = tuple(replace(scenario, runs=1) for scenario in spec.scenarios)
    result = graded(replace(spec, scenarios=few), source)
    assert result.lost() == {"dictionary"}


def test_items_one_to_a_line_are_wording(judge_edited):
    edit = ('", ", ".join(', r'\n" + "\n".join(')
    assert judge_edited("math_practice", *edit).lost() == {"wording"}


def test_an_end_before_the_lists_costs_the_lists(judge_edited):
    result = judge_edited("math_practice", 'Points!")', 'Points!"); return')
    assert result.lost() == {"correct_list", "incorrect_list"}


def test_right_hints_earn_their_rule_though_no_level_is_asked_for(small):
    result = small(
        "game",
        """
import random
number = random.randint(1, 100)
while True:
    if (typed := input("Guess: ")).isdigit() and int(typed) > 0:
        if int(typed) == number:
            break
        print("Too small!" if int(typed) < number else "Too large!")
print("Just right!")
""",
    )
    assert "level" in result.failed()
    assert result.lost() <= {"level", "number"}


def test_catching_the_end_of_input_as_a_bad_price_costs_the_items(root, tmp_path):
    folder = root / "examples/specs/bill"
    (tmp_path / "bill.py").write_text(
        'for _ in range(40):\n    try:\n        float(input("Price: $"))\n'
        '    except Exception:\n        print("That is not a price.")\n'
    )
    result = grader.check(tmp_path, folder / "bill.yaml")
    assert result.failed() == {"items"}
    assert rule_of(result, "items").faults[0].hint_applies


def test_a_score_that_is_not_wiped_is_shown_at_the_score(small):
    fault = rule_of(small("pig", "keeps_total"), "score").faults[0]
    assert fault.actual.startswith("Score: you")
    assert fault.expected.startswith("Score: you")


def test_a_number_out_of_range_in_a_prompt_gets_the_specs_message(small):
    fault = rule_of(small("drill", "range_in_prompt"), "numbers").faults[0]
    assert fault.message == "Both must be from 5 to 20."


def test_a_branch_that_never_comes_up_is_unseen(small):
    source = 'who = input("Name: ")\nprint("You rolled 1 and 2.")\nprint(who, "wins 3 points.")'
    result = small("jackpot", source)
    assert rule_of(result, "jackpot").status == "unseen"


@pytest.mark.parametrize("seed", range(1, 4))
def test_a_rare_branch_is_played_until_it_is_seen(small, root, seed):
    solution = (root / "tests/judge/assignments/jackpot/reference/jackpot.py").read_text()
    assert not small("jackpot", solution, seed).lost()
    assert small("jackpot", "no_jackpot", seed).failed() == {"jackpot"}


PAY = """
h, r = int(input("Hours: ")), int(input("Rate: "))
gross = h * r + 7
print("Gross pay:", gross)
print("Tax:", gross // 5)
print("Pension:", gross // {share})
print("Net pay:", gross - gross // 5)
print("Yearly:", gross * 52)
"""


def test_a_wrong_number_is_carried_forward_and_a_second_mistake_still_costs(small):
    result = small("pay", PAY.format(share=9))
    assert result.lost() == {"gross"}
    assert rule_of(result, "yearly").excused_by == ("gross",)
    assert small("pay", PAY.format(share=8)).lost() == {"gross", "pension"}


def test_every_report_says_that_a_rule_was_let_off(judge_edited):
    result = judge_edited("hangman", "self.lives -= 1", "self.lives -= 2")
    lose = rule_of(result, "lose")
    assert (lose.status, lose.excused_by) == ("passed", ("lives",))
    rules = json.loads(render_json(result))["rules"]
    assert {rule["id"]: rule["excused_by"] for rule in rules}["lose"] == ["lives"]
    for text in (
        render_result(result, colour=False),
        render_result(result, colour=False, everything=True),
        render_report(result, {}),
        render_results(result, visibility="visible"),
        render_junit(result),
        render_summary(result),
    ):
        assert "Let off: " in " ".join(text.split())


TILL = """
format: 1
name: till
file: till.py
dialogue:
  - let: {cash: 50}
  - repeat:
      - {say: "Pick a, t or q:", rule: menu}
      - {ask: "", into: job, moves: {add: "'a'", take: "'t'", quit: "'q'"}}
      - if: job == 'a'
        rule: add
        then:
          - say: "Amount to add:"
          - {ask: "", into: amount, moves: {some: "range(1, 9)", none: 0}}
          - while: amount == '0'
            rule: refuse
            do: [{ask: "Again: ", into: amount, moves: {some: "range(1, 9)"}}]
          - let: {cash: cash + int(amount)}
      - {elif: job == 't', rule: take, then: [say: "Taken {cash}", let: {cash: 0}]}
    until: job == 'q'
    rule: menu
weights: {add: 4, take: 3, quit: 1, some: 2, none: 1}
scenarios: {name: any, runs: 40}
rules:
  - {id: wording, title: Wording, points: 1}
  - {id: menu, title: Menu, points: 1}
  - {id: add, title: Add, points: 1}
  - {id: refuse, title: Refuse, points: 1}
  - {id: take, title: Take, points: 1}
"""
TILL_SOLUTION = """
cash = 50
while (job := input("Pick a, t or q:\\n")) != "q":
    if job == "a":
        amount = input("Amount to add:\\n")
        while amount == "0":
            amount = input("Again: ")
        cash += int(amount)
    else:
        print("Taken", cash)
        cash = 0
"""


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (r'"Amount to add:\n"', "", "wording"),
        ("+= int(amount)", "+= amount", "add"),
        ("+= int(amount)", "-= int(amount)", "add"),
        ('print("Taken", cash)', 'print("Taken", cash / 1); print("Taken", cash)', "wording"),
    ],
)
def test_a_menus_mistake_costs_the_choice_that_has_it(tmp_path, old, new, lost):
    (tmp_path / "till.yaml").write_text(TILL)
    assert old in TILL_SOLUTION
    assert graded(load_spec(tmp_path / "till.yaml"), TILL_SOLUTION.replace(old, new)).lost() == {
        lost
    }
