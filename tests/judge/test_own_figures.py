"""Mistakes add up where one shows a wrong number, and that one still costs once."""

from itertools import combinations

import pytest

from grader.spec.load import load_spec
from tests.drafting.drafted import draft
from tests.judge.in_process import changed, graded

LIFT = """
at, travelled = 0, 0
while (reply := input("Floor? ")) != "stop":
    floor = int(reply)
    if floor > 9:
        print("No such floor.")  # rule: bound
    else:
        travelled += abs(floor - at)
        at = floor
        print("Now at floor", at)  # rule: floor
print("Floors travelled:", travelled)  # rule: total
"""
LIFT_DIALOGUE = """
format: 1
name: lift
file: lift.py
dialogue:
  - let: {at: 0, travelled: 0}
  - repeat:
      - ask: "Floor? "
        into: reply
        moves: {go: "range(9)", edge: "[9, 10]", stop: "'stop'"}
      - if: reply != 'stop'
        then:
          - let: {floor: "int(reply)"}
          - if: floor > 9
            rule: bound
            then: [{say: "No such floor."}]
            else:
              - let: {travelled: "travelled + abs(floor - at)", at: floor}
              - {say: "Now at floor {at}", rule: floor}
    until: reply == 'stop'
  - {say: "Floors travelled: {travelled}", rule: total}
scenarios:
  - {name: short, runs: 6, script: [go, stop]}
  - {name: long, runs: 12, script: [go * 2, edge, go, stop]}
rules:
  - {id: flow, title: Flow, points: 1}
  - {id: bound, title: Bound, points: 1}
  - {id: floor, title: Floor, points: 1}
  - {id: total, title: Total, points: 1}
"""
MISTAKES = [
    ("floor", '"Now at floor", at', '"Now at floor", at + 1'),
    ("bound", "> 9", ">= 9"),
    ("total", "abs(floor - at)", "floor - at"),
]


@pytest.fixture(scope="module", params=["solution", "dialogue"])
def lift(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lift")
    if request.param == "solution":
        return draft(folder, LIFT, ["3\n12\n7\n1\nstop"])[0]
    (folder / "lift.yaml").write_text(LIFT_DIALOGUE)
    return load_spec(folder / "lift.yaml")


def test_a_number_that_is_only_shown_wrongly_lets_nothing_off(lift):
    for mix in (mix for size in (1, 2, 3) for mix in combinations(MISTAKES, size)):
        source = changed(LIFT, *(mistake[1:] for mistake in mix))
        assert graded(lift, source).failed() == {mistake[0] for mistake in mix}


def test_what_is_right_on_a_wrong_number_is_let_off_and_nothing_else(lift):
    astray = ("at = floor", "at = floor + 1")
    result = graded(lift, changed(LIFT, astray))
    assert result.lost() == {"floor"}
    assert {rule.id: rule.excused_by for rule in result.rules}["total"] == ("floor",)
    assert graded(lift, changed(LIFT, astray, MISTAKES[2][1:])).lost() == {"floor", "total"}


def test_a_huge_number_is_not_put_into_the_solution(tmp_path):
    source = "n = int(input()) % 9\nprint('Bits:', n)  # rule: bits\nprint('Top:', 2**n)"
    spec, _ = draft(tmp_path, source, ["4"])
    assert graded(spec, source.replace("'Bits:', n", "'Bits:', n + 10**15")).lost() == {"bits"}


TANK = """
fuel = 30
while (order := input("Order: ")) != "park":
    if order == "fill":
        print("Bought", 50 - fuel, "litres")
        fuel = 50
    elif (km := int(order)) > fuel:
        print("Too far")
    else:
        fuel -= km
        print("Fuel left:", fuel)
"""
BILL = """
meal = float(input("Meal: "))
tip = meal * int(input("Percent: ")) / 100
total = meal * 1.0825 + tip
print(f"Tip: {tip:.2f}")
print(f"Total: {total:.2f}")
print(f"Each: {total / 2:.2f}")
"""
STORY = """
story = []
while (word := input("Word: ")) != "end":
    story.append(word)
    print("Count:", len(story))
print("Story:", " ".join(story))
"""


@pytest.mark.parametrize(
    ("source", "sample", "costs"),
    [
        (
            TANK,
            "12\n40\nfill\npark",
            {("= 30", "= 29"): {"fuel_left"}, ("= 50", "= 51"): {"fuel_left"}},
        ),
        (BILL, "15.00\n2", {("/ 100", "/ 101"): {"tip"}}),
        (
            STORY,
            "once\nupon\nend",
            {
                ("append(word)", "extend([word] * (1 + (len(story) == 1)))"): {"count"},
                ("len(story)", "len(story) + 1", "append(", "insert(0, "): {"count", "story"},
            },
        ),
    ],
    ids=["unshown", "rounded", "list"],
)
def test_a_mistake_in_what_is_not_quite_shown_costs_once(tmp_path, source, sample, costs):
    spec, _ = draft(tmp_path, source, [sample])
    for texts, rules in costs.items():
        program = changed(source, *zip(texts[::2], texts[1::2], strict=True))
        assert graded(spec, program).lost() == rules


def test_not_to_round_costs_once_and_a_wrong_formula_beside_it_costs_too(tmp_path):
    source = """
rods = float(input("Rods: "))
print("Meters:", round(rods * 5.0292, 2))
print("Miles:", round(rods / 320.7, 2))
print("Feet:", round(rods * 16.5003, 2))  # rule: feet
"""
    spec, _ = draft(tmp_path, source, ["2", "125.5"])
    unrounded = changed(source, ("round(", "("), (", 2)", ")"))
    assert len(graded(spec, unrounded).lost()) == 1
    lost = graded(spec, changed(unrounded, ("16.5003", "17.5003"))).lost()
    assert "feet" in lost
    assert len(lost) == 2
