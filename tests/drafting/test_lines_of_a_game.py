"""Which of a game's lines get a rule of their own, and what the others cost."""

import pytest

from tests.drafting.drafted import draft
from tests.judge.in_process import graded, lost_with

GUESS = """
import random
secret, turns = random.randint(1, 100), 6
while True:
    print(f"You have {turns} turns.")
    guess = int(input("Guess: "))
    if guess == secret:
        print("You got it!")
        break
    if guess > secret:
        print("Too high.")
    else:
        print("Too low.")
    turns -= 1
    if turns == 0:
        print("You lose.")
        break
    print("Guess again.")
"""
SUMS = """
def play():
    kind, first, second = input("Kind (a/s): "), int(input("First: ")), int(input("Second: "))
    if kind in ("a", "s"):
        print("Take", first, "and", second)
        guess = int(input("Answer: "))
        while guess != (first + second if kind == "a" else first - second):
            print("That is not it.")
            guess = int(input("Try again: "))
        print("Well done!")

again = "y"
while again == "y":
    play()
    again = input("Again? (y/n) ")
"""
BREW = """
water, beans = int(input("Water: ")), int(input("Beans: "))
missing = "water" if water < 200 else "coffee beans" if beans < 15 else ""
if missing:
    print(f"Not enough {missing}!")
"""
SQUARES = """
def show():
    print("[" + "|".join(board) + "]")  # rule: board

board = ["."] * 7
show()
while "." in board:
    reply = input("Square: ")
    if not reply.isdigit() or not 1 <= int(reply) <= 7:
        print("No such square.")  # rule: refusal
        continue
    if board[int(reply) - 1] == "X":
        print("You lose.")  # rule: lost
        break
    board[int(reply) - 1] = "X"
    show()
else:
    print("All full.")  # rule: full
"""


@pytest.fixture(scope="module")
def guess(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("guess"), GUESS, ["50\n25\n75\n12\n88\n37"])[0]


@pytest.fixture(scope="module")
def squares(tmp_path_factory):
    games = ["x 3 1 7 2 6 4 5", "2 9 2"]
    games = [game.replace(" ", "\n") for game in games]
    return draft(tmp_path_factory.mktemp("squares"), SQUARES, games)[0]


def test_a_line_that_only_leads_to_the_next_guess_is_wording(guess):
    assert lost_with(guess, GUESS, 'print("Guess again.")', "") == {"wording"}
    assert lost_with(guess, GUESS, 'print("You lose.")', "") == {"lose"}


def test_a_secret_that_is_printed_for_debugging_is_not_out_of_range(guess):
    own = GUESS.replace('"Too ', '"you went too ').replace(
        "You have {turns} turns.", "{turns} left"
    )
    assert lost_with(guess, own, 'print("Guess again.")', "print(secret)") == {"wording"}


def test_all_the_texts_of_one_print_share_a_rule(tmp_path):
    spec, _ = draft(tmp_path, BREW, ["100\n20", "300\n5", "250\n30"])
    assert [len(rule.covers) for rule in spec.rules if rule.covers] == [2]


def test_a_board_may_be_shown_again_after_a_refusal(squares):
    assert lost_with(squares, SQUARES, "continue", "show(); continue") == {"wording"}


def test_a_crash_on_a_bad_reply_does_not_hide_a_rare_ending(squares):
    for seed in 1, 2:
        wrong = SQUARES.replace("not reply.isdigit() or ", "")
        assert graded(squares, wrong, seed).lost() == {"refusal"}


def test_a_wrong_formula_behind_a_verdict_keeps_the_other_rules(tmp_path):
    source = """
digits = input("Code: ")
total = sum(place * int(digit) for place, digit in enumerate(digits, 1))
print("Valid" if total % 7 == 0 else "Invalid")
"""
    spec, _ = draft(tmp_path, source, ["1234", "5102", "7000"])
    assert len(lost_with(spec, source, "% 7", "% 5")) == 1
    assert graded(spec, source.replace("total % 7 == 0", "False")).score == 0


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("sums"), SUMS, ["a\n3\n4\n5\n7\ny\ns\n9\n2\n7\nn"])[0]


def test_a_game_that_never_offers_another_loses_only_the_flow(sums):
    assert lost_with(sums, SUMS, 'input("Again? (y/n) ")', '"n"') == {"flow"}


def test_a_question_may_be_shown_again_with_its_first_prompt(sums):
    again = 'print("Take", first, "and", second); guess = int(input("Answer: "))'
    assert lost_with(sums, SUMS, 'guess = int(input("Try again: "))', again) == {"wording"}


def test_an_end_after_one_choice_of_a_menu_is_not_charged_to_that_choice(tmp_path):
    source = """
MENU = "(H)ello\\n(G)oodbye\\n(Q)uit"
name = input("Name: ")
print(MENU)
while (choice := input(">>> ")) != "Q":
    print(f"Hello {name}" if choice == "H" else f"Goodbye {name}")
    print(MENU)
print("Finished.")
"""
    spec, _ = draft(tmp_path, source, ["Ann\nH\nG\nQ"])
    wrong = source.replace("    print(MENU)", "    break").replace('print("Finished.")', "")
    assert graded(spec, wrong.replace("Hello {", "hello {")).lost() == {"flow", "wording"}
