"""A list that a menu can show, printed where it is not asked for."""

import pytest

from tests.drafting.drafted import draft
from tests.judge.in_process import graded

SHOW = """        print("Your list:")
        for place, item in enumerate(items, 1):
            print(f"Item {place}: {item}")
"""
ASK = "        number = int("
MENU = f"""items = []
while (choice := input("Choice: ")) != "quit":
    if choice == "add":
        items.append(input("Item: "))
        print("Added.")
    elif choice == "remove":
{ASK}input("Which number? "))
        if 1 <= number <= len(items):
            del items[number - 1]
            print("Removed.")
        else:
            print("No such item.")
    elif choice == "show":
{SHOW}    elif choice == "long":
        for place, item in enumerate(items, 1):
            if len(item) > 4:
                print(f"Item {{place}}: {{item}}")
"""


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    game = "add milk add butter show long remove 1 show remove 7 quit".replace(" ", "\n")
    return draft(tmp_path_factory.mktemp("menu"), MENU, [game])[0]


@pytest.mark.parametrize("below", [ASK, '    elif choice == "remove"'])
def test_the_true_list_is_only_wording(spec, below):
    assert graded(spec, MENU.replace(below, SHOW + below)).lost() == {"wording"}


def test_a_wrong_list_is_charged(spec):
    wrong = SHOW.replace("items, 1", "items")
    assert "item" in graded(spec, MENU.replace(ASK, wrong + ASK)).lost()


def test_the_whole_list_is_no_answer_to_a_search(spec):
    assert graded(spec, MENU.replace("len(item) > 4", "True")).lost() == {"item"}
