"""Random games whose draws show in a picture, in a clue, or only after a test of them."""

from textwrap import indent

import pytest

from tests.drafting.drafted import draft
from tests.judge.in_process import graded, lost_with

pytestmark = pytest.mark.slow

WALK = """
import random
place = 3
input("Press Enter.")
while 0 < place < 6:
    place += random.choice([-1, 1])
    print("|" + " " * place + "*" + " " * (6 - place) + "|")
print("It fell off the", "left" if place == 0 else "right")  # rule: side
"""
FIGHT = """
import random
health = {"Ann": 30, "Orc": 25}
def hit(name, other, low, high):
    damage = random.randint(low, high)
    health[other] = max(0, health[other] - damage)
    print(f"{name} hits {other} for {damage}.")
while min(health.values()) > 0:
    action = input("(a)ttack or (w)ait? ")
    if action == "a":
        hit("Ann", "Orc", 4, 9)
    elif action == "w":
        print("You wait.")
    else:
        print("What?")  # rule: junk
        continue
    if health["Orc"] > 0:
        hit("Orc", "Ann", 3, 8)
    print("Health:", health["Ann"], health["Orc"])
"""
CARDS = """
import random
for _ in range(int(input("Rounds? "))):
    mine, yours = random.sample(range(2, 12), 2)
    print(f"You draw {yours}, and I draw {mine}.")
    print("You take it." if yours > mine else "I take it.")
"""
WARM = """
import random
secret = random.randint(1, 30)
for _ in range(5):
    guess = int(input("Guess: "))
    if guess == secret:
        print("You have it.")
        break
    print("It is", "warm" if abs(guess - secret) <= 3 else "cold", "here")  # rule: hint
else:
    print("It was", secret)  # rule: secret
"""
BARS = """
import random
counts = [0] * 6
for _ in range(int(input("Rolls? "))):
    counts[random.randint(1, 6) - 1] += 1
for face, count in enumerate(counts, 1):
    print(f"{face}: {'*' * count} ({count})")  # rule: bars
print("The most is", max(counts))  # rule: most
"""
STICKS = """
import random
sticks = 9
while True:
    print("|" * sticks, f"({sticks})")
    take = int(input("Take 1-3: "))
    if take < 1 or take > min(3, sticks):
        print("Illegal move.")  # rule: illegal
        continue
    sticks -= take
    if sticks == 0:
        print("You lose.")
        break
    mine = random.randint(1, min(3, sticks))
    print("I take", mine)
    sticks -= mine
    if sticks == 0:
        print("You win.")
        break
"""
SHIP = """
import random
row, column = random.randint(1, 4), random.randint(1, 4)
for _ in range(3):
    down = int(input("Row: "))
    across = int(input("Column: "))
    if down == row and across == column:
        print("You sank it!")
        break
    print("Miss!")
else:
    print(f"Game over. It was at {row},{column}.")
"""
DRILL = """
import random
for _ in range(int(input("How many? "))):
    first, second = random.randint(1, 9), random.randint(1, 9)
    print("Right." if int(input(f"{first} + {second} = ")) == first + second else "Wrong.")
"""
HANDS = """
import random
SAYINGS = {"rock": "Rock crushes scissors", "scissors": "Scissors cut paper"}
mine = input("Hand (rock/scissors): ")
theirs = random.choice(["rock", "scissors"])
if mine == theirs:
    print(f"Both {mine}, a tie.")
else:
    print(f"{SAYINGS[mine]}, they say.")
"""
BINGO = """
import random
card = sorted(random.sample(range(1, 6), 2))
print("Your card:", card)
for ball in random.sample(range(1, 6), 5):
    input("Press Enter.")
    if ball in card:
        card.remove(ball)
    print(f"Ball {ball} leaves {card}")
"""


def test_a_picture_whose_spaces_show_the_draw_is_followed_exactly(tmp_path):
    spec, _ = draft(tmp_path, WALK, ["\n"])
    assert lost_with(spec, WALK, "place == 0", "place != 0") == {"side"}


@pytest.fixture(scope="module")
def fight(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("fight"), FIGHT, ["a\nw\nx\na\na\na\na\na"])[0]


def test_a_draw_that_is_tested_before_it_is_shown_is_read_in_other_words(fight):
    words = "hits {other} for {damage}.", "strikes {other}, dealing {damage} damage"
    assert lost_with(fight, FIGHT, *words) == {"wording"}


def test_junk_that_a_sample_has_is_typed_in_other_games_too(fight):
    result = graded(fight, FIGHT.replace('print("What?")', "pass"))
    assert result.failed() == {"junk"}


def test_two_draws_may_have_a_line_each(tmp_path):
    spec, _ = draft(tmp_path, CARDS, ["2"])
    assert lost_with(spec, CARDS, ", and I", r"\nI") == {"wording"}


def test_wrong_clues_cost_their_own_rule_and_not_that_of_the_secret(tmp_path):
    spec, _ = draft(tmp_path, WARM, ["15\n8\n22\n4\n27"])
    assert lost_with(spec, WARM, "<= 3", "< 3") == {"hint"}
    assert lost_with(spec, WARM, '"It was", secret', '"It was", guess') == {"secret"}
    assert lost_with(spec, WARM, '"It was", secret', '"It was", secret + 30') == {"secret"}


def test_a_chart_of_bars_with_their_counts_is_searched(tmp_path):
    spec, _ = draft(tmp_path, BARS, ["12", "20"])
    assert not lost_with(spec, BARS, "randint(1, 6) - 1", "choice(range(5, -1, -1))")
    assert lost_with(spec, BARS, "max(", "min(") == {"most"}


@pytest.fixture(scope="module")
def sticks(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("sticks"), STICKS, ["3\n5\n1\n1\n1\n1"])[0]


def test_a_number_may_come_before_a_picture(sticks):
    words = '"|" * sticks, f"({sticks})"', '"There are", sticks, "sticks:", "|" * sticks'
    assert lost_with(sticks, STICKS, *words) == {"wording"}


def test_a_move_that_should_be_refused_and_ends_the_game_costs_once(sticks):
    lenient = STICKS.replace("sticks == 0", "sticks <= 0")
    assert lost_with(sticks, lenient, "take > min(3, sticks)", "take > 3") == {"illegal"}


def test_a_drawn_list_may_be_empty(tmp_path):
    spec, _ = draft(tmp_path, BINGO, ["\n" * 5])
    assert lost_with(spec, BINGO, "Ball {ball} leaves {card}", "Ball {ball}") == {"ball", "wording"}


def test_two_secrets_that_are_given_away_in_other_words_keep_their_places(tmp_path):
    spec, _ = draft(tmp_path, SHIP, ["1\n2\n3\n4\n2\n2"])
    assert lost_with(spec, SHIP, "Game over. It was at", "It lay on") == {"wording"}


def test_a_sum_may_stand_above_a_cursor_that_every_question_shares(tmp_path):
    spec, _ = draft(tmp_path, DRILL, ["2\n5\n6"])
    own = "ask = input\ndef input(prompt):\n    print(prompt.strip())\n    return ask('>> ')\n"
    assert graded(spec, own + DRILL).lost() == {"wording"}


def test_a_misspelt_phrase_is_held_against_its_own_line(tmp_path):
    spec, _ = draft(tmp_path, HANDS, ["rock", "scissors"])
    result = graded(spec, HANDS.replace("cut ", "cuts "))
    faults = [fault for rule in result.rules for fault in rule.faults]
    assert result.lost() == {"wording"}
    assert {fault.expected for fault in faults} == {"Scissors cut paper, they say."}


def test_a_greeting_by_name_is_not_taken_for_a_wrong_round(tmp_path):
    source = f"for _ in range(3):\n{indent(HANDS, '    ')}"
    spec, _ = draft(tmp_path, source, ["rock\nscissors\nrock"])
    greeting = 'print("Welcome,", input("What is your name? ") + "! Have fun.")\n'
    assert graded(spec, greeting + source).lost() == {"wording"}
