"""Draws that are easy to misread, and ranges that are slightly out."""

import pytest

from grader.judge.models.solution import model_of
from grader.judge.plan import Plan
from tests.drafting.drafted import GAMES, draft, lost, source_of
from tests.judge.in_process import graded

pytestmark = pytest.mark.slow

# It draws as often as the solution, but other numbers.
OTHER_LUCK = "import random\nrandom.random()\n"


def test_draws_that_look_like_a_count_are_still_read(tmp_path):
    source = (
        "import random\nfor _ in range(2):\n"
        "    print(*sorted(random.sample(range(1, 7), 4)))\nprint('Good luck')"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert not graded(spec, OTHER_LUCK + source).lost()
    assert graded(spec, source.replace("Good luck", "Bye")).lost() == {"wording"}


def test_a_draw_is_read_in_its_own_place_beside_other_numbers(tmp_path):
    source = (
        "import random\nprint('Welcome to the quiz')\nfor q in range(1, 4):\n"
        "    a, b = random.randint(1, 12), random.randint(1, 12)\n"
        "    sign = random.choice('+-')\n    answer = a + b if sign == '+' else a - b\n"
        "    reply = int(input(f'Q{q}: {a} {sign} {b} = '))\n"
        "    print('Right' if reply == answer else 'Wrong')"
    )
    spec, _ = draft(tmp_path, source, ["4\n20\n9"])
    assert graded(spec, OTHER_LUCK + source.replace("Welcome to", "This is")).lost() == {"wording"}
    assert graded(spec, OTHER_LUCK + source.replace("Q{q}:", "What is")).lost() == {"wording"}


def test_a_draw_that_shows_as_a_picture_is_read_beside_an_extra_line(tmp_path):
    source = (
        "import random\ndef picture(at):\n    return '|' + '.' * at + '*' + '.' * (4 - at) + '|'\n"
        "at = 2\nwhile 0 < at < 4:\n    at += random.choice([-1, 1])\n    print(picture(at))\n"
        "print('Fell off at', at)"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert lost(spec, f"{source}\nprint('Thanks')") == {"wording"}


def test_a_secret_out_of_range_costs_the_draw_and_not_the_hints(tmp_path):
    source = source_of("guess")
    spec, _ = draft(tmp_path, source, GAMES["guess"])
    for bounds, side in ("0, 100", "below"), ("1, 101", "above"), ("1, 200", "above"):
        result = graded(spec, source.replace("1, 100", bounds))
        assert result.lost() == {"chance"}, bounds
        assert f"a draw {side} its range" in result.rules[-1].faults[0].message


def test_no_guess_lies_outside_the_range_of_the_secret(tmp_path):
    source = source_of("guess")
    spec, _ = draft(tmp_path, source, GAMES["guess"])
    careful = source.replace("    count += 1", "    count += 1\n    assert 1 <= guess <= 100")
    assert not graded(spec, OTHER_LUCK + careful).lost()


def test_a_sample_may_go_on_after_a_secret_is_found(tmp_path):
    source = (
        "import random\nagain = 'yes'\nwhile again == 'yes':\n    secret = random.randint(1, 60)\n"
        "    while (guess := int(input('Guess: '))) != secret:\n"
        "        print('Higher' if guess < secret else 'Lower')\n    again = input('Again? ')"
    )
    spec, _ = draft(tmp_path, source, ["30\n45\n38\nno"])
    assert [line.typed for line in spec.examples[0].lines if line.typed] == ["30", "45", "38", "no"]
    assert "game0" in [run.name for run in Plan(spec, 1).runs()]


def test_a_board_that_is_joined_in_a_function_still_tells_what_follows_from_it(tmp_path):
    source = (
        "import random\ndef drawn(cells):\n"
        "    return '\\n'.join([' | '.join(cells[:2]), ' | '.join(cells[2:])])\n"
        "cells = list('1234')\nspot = random.randrange(4)\ncells[spot] = 'O'\n"
        "print(f'I take {spot + 1}.')\nprint(drawn(cells))\n"
        "print('Taken.' if cells[int(input('You: ')) - 1] == 'O' else 'Yours.')"
    )
    spec, _ = draft(tmp_path, source, ["1", "4"])
    costs = graded(spec, source.replace("{spot + 1}", "{spot}")).lost()
    assert costs and costs <= {"take", "line", "chance"}


def test_a_reply_that_is_said_back_is_not_taken_for_the_draw_beside_it(tmp_path):
    source = (
        "import random\nyours, mine = int(input('Number: ')), random.randint(0, 10)\n"
        "total = yours + mine\nprint(f'You {yours}, me {mine}, in all {total}: ', end='')\n"
        "print('odd' if total % 2 else 'even')"
    )
    spec, _ = draft(tmp_path, source, ["3", "2"])
    assert graded(spec, f"{OTHER_LUCK}{source}\nprint('Bye')").lost() == {"wording"}


def test_an_amount_that_is_drawn_is_read_with_its_last_zero(tmp_path):
    source = (
        "import random\nowed = round(random.uniform(0.1, 100), 1)\nprint(f'You owe {owed:.2f}')\n"
        "print(f'With tip: {owed + int(input(\"Tip: \")):.2f}')"
    )
    spec, _ = draft(tmp_path, source, ["4"])
    assert not Plan(spec, 1).model.survey.showing.hidden_places
    assert graded(spec, OTHER_LUCK + source.replace("You owe", "Due:")).lost() == {"wording"}


def test_draws_that_cannot_be_read_from_the_solutions_own_games_are_searched_for(tmp_path):
    source = (
        "import random\nhand = []\nwhile sum(hand) < 30:\n"
        "    hand.append(random.randint(2, 9))\nprint('Hand:', sorted(hand), sum(hand))"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert spec.draws == "searched"
    assert not graded(spec, OTHER_LUCK + source).lost()


def test_cards_on_one_line_each_keep_their_own_suit(tmp_path):
    source = (
        "import random\ndeck = [(r, s) for r in range(2, 15) for s in 'SHDC']\n"
        "random.shuffle(deck)\nfor n in range(5):\n    x, y = deck.pop(), deck.pop()\n"
        "    print(f'You: {x[0]}{x[1]}  Me: {y[0]}{y[1]}')"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert spec.draws == "read"
    assert not graded(spec, OTHER_LUCK + source).lost()


def test_an_outcome_is_not_read_inside_a_longer_one(tmp_path):
    source = (
        "import random\n"
        "capitals = {'Virginia': 'Richmond', 'West Virginia': 'Charleston', 'Ohio': 'Columbus'}\n"
        "for _ in range(3):\n    state = random.choice(list(capitals))\n"
        "    is_right = input(f'Capital of {state}? ') == capitals[state]\n"
        "    print('Right' if is_right else 'Wrong')"
    )
    spec, _ = draft(tmp_path, source, ["Richmond\nColumbus\nParis"])
    own = source.replace("Capital of {state}? ", "Name the seat of {state}: ")
    assert graded(spec, OTHER_LUCK + own).lost() == {"wording"}


def test_digits_that_are_run_together_are_wording(tmp_path):
    source = (
        "import random\ndigits = [random.randint(0, 9) for _ in range(7)]\n"
        "print('Your ticket:')\nfor digit in digits:\n    print(digit, end=' ')\nprint()"
    )
    spec, _ = draft(tmp_path, source, [""])
    joined = OTHER_LUCK + source.replace("end=' '", "end=''")
    assert graded(spec, joined).lost() == {"wording"}
    assert graded(spec, joined.replace("range(7)", "range(6)")).lost() - {"wording"}


NUMBER = "import random\nprint('Your number is', random.randint(1, 100))"


@pytest.fixture(scope="module")
def number(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("number"), NUMBER, [""])[0]


@pytest.mark.parametrize(
    ("draw", "end"), [("randrange(1, 100)", "highest"), ("randint(2, 100)", "lowest")]
)
def test_a_wide_range_that_lacks_an_end_costs_the_draw(number, draw, end):
    result = graded(number, NUMBER.replace("randint(1, 100)", draw))
    assert result.lost() == {"chance"}
    assert f"the {end} of the possible outcomes" in result.rules[-1].faults[0].message


@pytest.mark.parametrize(
    "draw",
    [
        "100 - random.randrange(100)",
        "random.randrange(100) or 100",
        "(random.randrange(100) + 1) % 100 + 1",
        "int(random.random() * 100) + 1",
        "random.choice(range(1, 101))",
    ],
)
def test_the_whole_range_in_any_style_keeps_its_points(number, draw):
    source = NUMBER.replace("random.randint(1, 100)", draw)
    assert not any(graded(number, source, seed).lost() for seed in range(3))


def test_a_secret_that_is_never_the_highest_costs_the_draw(tmp_path):
    source = source_of("guess")
    spec, _ = draft(tmp_path, source, GAMES["guess"])
    assert graded(spec, source.replace("1, 100", "1, 99")).lost() == {"chance"}


def test_an_end_that_the_solution_itself_draws_again_is_not_missed(tmp_path):
    source = "import random\nwhile (n := random.randint(1, 50)) == 50:\n    pass\nprint('Got', n)"
    spec, _ = draft(tmp_path, source, [""])
    assert not graded(spec, "import random\nprint('Got', random.randint(1, 49))").lost()


def test_a_top_that_is_read_as_another_outcome_is_not_missed(tmp_path):
    source = (
        "import random\nslot = random.randrange(38)\n"
        "if slot == 37:\n    print('The ball is on 00')\nelse:\n    print('The ball is on', slot)"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert "chance" not in graded(spec, source.replace("The ball is on", "Slot:")).lost()


def test_own_words_for_every_outcome_are_wording_and_must_still_vary(tmp_path):
    source = (
        "import random\nn = random.randint(1, 3)\nif n == 1:\n    print('Rain is coming.')\n"
        "elif n == 2:\n    print('The sun will shine.')\nelse:\n    print('Expect snow.')"
    )
    spec, _ = draft(tmp_path, source, [""])
    own = "import random\nprint(random.choice(['Wet', 'Fine day', 'Bitter cold']))"
    assert graded(spec, own).lost() == {"wording"}
    assert "chance" in graded(spec, "print('Fine day')").lost()


def test_a_fixed_seed_is_caught_below_a_line_that_never_varies(tmp_path):
    source = (
        "import random\ndef roll():\n    die = random.randint(1, 6)\n"
        "    print('Total:', die + random.randint(1, 6))\n"
        "die = 10\nprint('The die starts as', die)\nroll()\nroll()"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert graded(spec, source.replace("die = 10", "random.seed(1); die = 10")).lost() == {"chance"}


def test_two_cards_that_are_compared_before_they_show_are_read_in_their_places(tmp_path):
    source = (
        "import random\ncards = [0, 0, 1, 1, 2, 2]\nrandom.shuffle(cards)\n"
        "for first, second in (1, 0), (2, 5), (3, 4):\n"
        "    if cards[first] == cards[second]:\n        print('A pair of', cards[first])\n"
        "    else:\n        print('Card', first, 'is', cards[first])\n"
        "        print('Card', second, 'is', cards[second])\n    input('Ready? ')"
    )
    spec, _ = draft(tmp_path, source, ["\n\n\n"])
    own = OTHER_LUCK + source.replace("Ready? ", "Go on? ")
    assert all(graded(spec, own, seed).lost() == {"wording"} for seed in range(3))


@pytest.mark.parametrize("draw", ["random()", "uniform(-50, 950)", "random() / 5000"])
def test_a_fraction_that_is_shown_in_full_is_read(tmp_path, draw):
    source = f"import random\nfor _ in range(4):\n    print(random.{draw})"
    spec, _ = draft(tmp_path, source, [""])
    assert not graded(spec, OTHER_LUCK + source).lost()


def test_a_count_that_may_stop_before_it_starts_is_no_fixed_seed(tmp_path):
    source = (
        "import random\ndef done():\n    return random.random() < 0.3\n"
        "def count():\n    for n in range(1, 11):\n        if done():\n            return\n"
        "        print(n)\nprint('Counting')\ncount()\nprint('Finished')"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert not graded(spec, OTHER_LUCK + source).lost()


@pytest.mark.parametrize(
    "line",
    [
        "f'{random.uniform(-1, 1):.1f} degrees'",
        "f'PIN: {random.randint(0, 9999):04d}'",
        "','.join(str(random.randint(1, 500)) for _ in range(4))",
    ],
)
def test_a_draw_is_read_with_a_sign_padding_or_bare_commas(tmp_path, line):
    spec, _ = draft(tmp_path, source := f"import random\nprint({line})", [""])
    assert spec.draws == "read"
    assert not model_of(spec).survey.showing.hidden_places
    assert not graded(spec, OTHER_LUCK + source).lost()


def test_a_die_that_is_made_from_a_fraction_must_have_every_face(tmp_path):
    source = "import random\nprint('Die:', int(random.random() * 6) + 1)"
    spec, _ = draft(tmp_path, source, [""])
    assert graded(spec, source.replace("* 6", "* 5")).lost() == {"chance"}
    assert not graded(spec, "import random\nprint('Die:', random.randint(1, 6))").lost()


def test_a_guess_that_never_wins_is_no_fixed_seed(tmp_path):
    source = """import random
guess = ''
while guess not in ('heads', 'tails'):
    print('Guess the coin toss! Enter heads or tails:')
    guess = input()
toss = random.choice(['heads', 'tails'])
if toss == guess:
    print('You got it!')
else:
    print('Nope! Guess again!')
    guess = input()
    if toss == guess:
        print('You got it!')
    else:
        print('Nope. You are really bad at this game.')
"""
    spec, _ = draft(tmp_path, source, ["heads\ntails", "tails\ntails", "x\nheads\nheads"])
    result = graded(spec, source.replace("choice(['heads', 'tails'])", "randint(0, 1)"))
    assert result.lost() == {"got"}
