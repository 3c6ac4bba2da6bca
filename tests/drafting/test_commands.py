"""Solutions that read a list of things, and then commands about them."""

import pytest

from tests.drafting.drafted import draft
from tests.judge.in_process import lost_with

GARDEN = """
heights = {}
for _ in range(int(input())):
    plant, height = input().split("PAIR")
    heights[plant] = int(height)
while (line := input()) != "Stop":
    action, plant, *amount = line.replace("PAIR", "GAP").split("GAP")
    if plant not in heights:
        print("No such plant:", plant)  # rule: unknown
    elif action == "Grow":
        heights[plant] += int(amount[0])
    elif action == "Cut":
        heights[plant] = 0
for plant, height in heights.items():
    print(f"{plant} is {height} cm")  # rule: heights
"""
GAME = "2\nFernPAIR4\nIvyPAIR9\nGrowGAPFernPAIR3\nCutGAPRose\nCutGAPIvy\nGrowGAPIvyPAIR12\nStop"


@pytest.fixture(scope="module", params=[("|", "|"), (": ", " - ")])
def garden(request, tmp_path_factory):
    source, game = (
        text.replace("GAP", request.param[0]).replace("PAIR", request.param[1])
        for text in (GARDEN, GAME)
    )
    return *draft(tmp_path_factory.mktemp("garden"), source, [game]), source


def test_only_the_solutions_own_commands_are_typed(garden):
    spec, _, source = garden
    test = "if plant not in heights"
    assert not lost_with(spec, source, test, f"{test} and action in ('Grow', 'Cut')")
    assert lost_with(spec, source, "] += int", "] = int") == {"heights"}


def test_a_name_is_not_added_twice_where_nothing_says_which_is_kept(garden):
    spec, _, source = garden
    keeps_first = "heights.setdefault(plant, int(height))"
    assert not lost_with(spec, source, "heights[plant] = int(height)", keeps_first)


def test_the_last_choice_is_not_reported_for_never_being_passed(garden):
    assert not garden[1]


def test_a_name_is_added_twice_where_a_sample_does_that(tmp_path):
    source = GARDEN.replace("GAP", "|").replace("PAIR", "|")
    spec, _ = draft(tmp_path, source, ["3\nFern|4\nIvy|9\nFern|6\nGrow|Ivy|3\nCut|Rose\nStop"])
    keeps_first = "heights.setdefault(plant, int(height))"
    assert lost_with(spec, source, "heights[plant] = int(height)", keeps_first) == {"heights"}


def test_a_keyword_may_have_two_words(tmp_path):
    source = """
route = input()
while (parts := input().split(":"))[0] != "Travel":
    if parts[0] == "Add Stop":
        route += parts[1]
    elif parts[0] == "Remove Stop":
        route = route.replace(parts[1], "")
    print("Route:", route)
"""
    spec, _ = draft(tmp_path, source, ["Oslo:Bern\nAdd Stop:Rome\nRemove Stop:Oslo\nTravel"])
    assert not lost_with(spec, source, 'elif parts[0] == "Remove Stop"', "else")
    assert lost_with(spec, source, "+= parts", "= parts") == {"route"}
