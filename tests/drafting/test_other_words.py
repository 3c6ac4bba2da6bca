"""Programs that say more, or less, than the solution does of the same outcome."""

import pytest

from grader.spec.load import load_spec
from tests.drafting.drafted import draft
from tests.judge.in_process import graded

SUM = """
import random
first, second = random.randint(1, 50), random.randint(1, 50)
print(first, "+", second)
answer = int(input("Sum: "))
if answer == first + second:
    print("Correct.")
else:
    print("No, it is", first + second)
"""
GUESS = """
import random
secret, tries, guess = random.randint(1, 20), 0, 0
while guess != secret:
    guess = int(input("Your guess? "))
    tries += 1
    if guess < secret:
        print("Higher")
    elif guess > secret:
        print("Lower")
    else:
        print("You have it!")
print("That took", tries, "tries")
"""
BASKET = """
total = 0
for number in range(1, 3):
    name = input(f"Item {number}: ")
    price = int(input(f"Price of {name}: "))
    if price > 20:
        print(name, "is too dear")
    else:
        total += price
        print(name, "makes the total", total)
"""


@pytest.fixture(scope="module")
def basket(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("basket"), BASKET, ["Tea\n4\nWine\n30"])[0]


def test_praise_may_show_the_number_that_the_correction_does(tmp_path):
    spec, _ = draft(tmp_path, SUM, ["12"])
    own = SUM.replace('"Correct."', '"Well done,", answer, "it is"').replace("No, it is", "Alas:")
    assert graded(spec, own).lost() == {"wording"}
    always_no = own.replace("answer == first + second", "False")
    assert graded(spec, always_no).lost() == {"wording", "correct"}
    assert graded(spec, SUM.replace("(1, 50)", "(-50, 50)")).lost() == {"chance"}


def test_a_win_may_be_told_in_the_line_of_its_count(tmp_path):
    spec, _ = draft(tmp_path, GUESS, ["10\n5\n7"])
    joined = GUESS.replace('print("You have it!")', "pass").replace("That took", "Got it in")
    assert graded(spec, joined).lost() == {"wording"}
    assert graded(spec, joined.replace(', tries, "', ', tries - 1, "')).lost() == {
        "wording",
        "took",
    }


def test_a_value_that_only_says_back_the_reply_may_be_left_out(basket):
    own = BASKET.replace("Item {number}", "Next").replace("Price of {name}", "Cost")
    own = own.replace('name, "is too dear"', '"No"').replace('name, "makes the total"', '"Sum"')
    assert graded(basket, own).lost() == {"wording"}
    assert graded(basket, own.replace("> 20", ">= 20")).lost() == {"wording", "too_dear"}
    result = graded(
        basket, own.replace("+= price", "+= price + 100").replace('"Sum"', 'name, "Sum"')
    )
    assert result.lost() == {"wording", "makes_total"}
    fault = next(rule for rule in result.rules if rule.id == "makes_total").faults[0]
    due = int(fault.expected.split()[-1])
    assert fault.message == f"This line should show {due}, and shows {due + 100}."


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("{number}", "{number - 1}", {"item"}),
        ("Item {number}", "Thing {number - 1}", {"item", "wording"}),
        ('name, "is', 'name.lower(), "is', {"too_dear"}),
    ],
)
def test_such_a_value_must_be_right_if_it_is_shown(basket, old, new, lost):
    assert graded(basket, BASKET.replace(old, new)).lost() == lost


def test_a_greeting_must_show_the_name(tmp_path):
    source = "name = input('Name: ')\nprint('Hello,', name)\nprint('Letters:', len(name))"
    spec, _ = draft(tmp_path, source, ["Ada"])
    assert "hello" in graded(spec, source.replace("'Hello,', name", "'Hi there'")).lost()


def test_lines_in_the_opposite_order_have_only_moved(tmp_path):
    lines = [f"print('{name}:', n * {n})" for n, name in enumerate(["Two", "Three", "Four"], 2)]
    lines += ["print('Square:', n * n)"]
    spec, _ = draft(tmp_path, "\n".join(["n = int(input('N: '))", *lines]), ["17"])
    turned = "\n".join(["n = int(input('N: '))", *reversed(lines)])
    assert graded(spec, turned).lost() == {"wording"}
    assert graded(spec, turned.replace("n * 3", "n + 3")).lost() == {"wording", "three"}


def test_a_line_after_a_break_has_a_rule_of_its_own(tmp_path):
    source = (
        "while True:\n    n = int(input('N: '))\n    print('Half:', n // 2)\n"
        "    if n % 2 == 0:\n        break\n    print('Odd, so again.')"
    )
    spec, _ = draft(tmp_path, source, ["7\n8"])
    assert graded(spec, source.replace("print('Odd, so again.')", "pass")).lost() == {"odd_so"}


def test_a_bar_of_one_is_a_value(tmp_path):
    source = "print('*' * int(input('Stars: ')))"
    spec, _ = draft(tmp_path, source, ["1", "4"])
    assert graded(spec, "print('*' * max(int(input('Stars: ')), 2))").lost() == {"line"}


def test_a_count_of_none_that_should_be_left_out_is_a_fault(tmp_path):
    source = (
        "pairs, odd = divmod(int(input('Socks: ')), 2)\n"
        "if pairs > 0:\n    print(pairs, 'pair' if pairs == 1 else 'pairs')\n"
        "if odd > 0:\n    print(odd, 'sock' if odd == 1 else 'socks')"
    )
    spec, _ = draft(tmp_path, source, ["7", "2"])
    assert graded(spec, source.replace("odd > 0", "True")).lost() == {"odd"}


def test_a_board_is_no_rewording_of_a_verdict(tmp_path):
    source = (
        "board = '....'\nwhile '.' in board:\n    cell = int(input('Cell: '))\n"
        "    if 0 < cell < 5:\n        board = board[: cell - 1] + '#' + board[cell:]\n"
        "        print(board)\n    else:\n        print('Outside!')"
    )
    spec, _ = draft(tmp_path, source, ["1\n9\n2\n3\n4"])
    assert graded(spec, source.replace("'Outside!'", "board")).lost() - {"wording"} == {"outside"}


def test_a_crash_in_a_wrong_sum_costs_that_sum_alone(tmp_path):
    source = (
        "marks = [int(mark) for mark in input('Marks: ').split()]\n"
        "mean = sum(marks) / len(marks)\nprint('Best:', max(marks))\nprint('Mean:', mean)"
    )
    spec, _ = draft(tmp_path, source, ["4 9 2", "7"])
    assert graded(spec, source.replace("len(marks)", "(len(marks) - 1)")).lost() == {"mean"}


HINTS = """
import random
secret = random.randint(1, 100)
while True:
    reply = input("Guess: ")
    if not reply.isdigit():
        print("Not a number.")
    elif int(reply) > secret:
        print("Too high!")
    elif int(reply) < secret:
        print("Too low!")
    else:
        print("Yes!")
        break
"""


@pytest.fixture(scope="module")
def hints(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("hints"), HINTS, ["50\nten\nabc\n25\n37"])[0]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_hints_are_not_learnt_from_games_that_never_gave_their_secret_away(hints, seed):
    own = HINTS.replace("Too high!", "Go down").replace("Too low!", "Go up")
    crashes = own.replace("not reply.isdigit()", "False")
    assert len(graded(hints, crashes, seed).lost() - {"wording"}) == 1


def test_a_greeting_is_not_taken_for_a_hint(hints):
    own = HINTS.replace("Guess: ", "Well? ").replace(
        "while", "print('Hello', input('Name: '))\nprint('Think of a number.')\nwhile"
    )
    assert graded(hints, own).lost() == {"wording"}


def test_nothing_follows_from_a_number_that_is_only_left_unrounded(tmp_path):
    source = (
        "total = sum(int(input('Mark: ')) for _ in range(3))\nmean = total / 3\n"
        "print(f'Mean: {mean:.1f}')\nprint('Stars:', '*' * (total // 10))"
    )
    spec, _ = draft(tmp_path, source, ["12\n19\n7"])
    both = source.replace(":.1f", "").replace("total // 10", "(total + 1) // 10")
    assert graded(spec, both).lost() == {"mean", "stars"}


def test_a_little_word_between_two_values_claims_no_other_line(tmp_path):
    source = (
        "n = int(input('Number: '))\nprint('Half:', n // 2)\nprint('Square:', n * n)\n"
        "print(n, 'is', 'big' * (n > 9) + 'fine')"
    )
    spec, _ = draft(tmp_path, source, ["14", "6"])
    reworded = source.replace("Half:", "The half is").replace("Square:", "This squared:")
    assert graded(spec, reworded).lost() == {"wording"}


def test_values_that_are_joined_by_a_word_or_by_nothing_are_found_in_other_words(tmp_path):
    source = (
        "names = input('Names: ').split()\nprint('Team of', ' and '.join(names))\n"
        "print('Code:', str(len(names)) + str(len(names[0])))"
    )
    spec, _ = draft(tmp_path, source, ["Ada Bob", "Cyd Eve Fay"])
    reworded = source.replace("Team of", "Players:").replace("Code:", "Their key is")
    assert graded(spec, reworded).lost() == {"wording"}


def test_a_float_that_is_equal_but_for_noise_or_notation_is_a_slip(tmp_path):
    source = (
        "rate = float(input('Rate: '))\nprint(f'Share: {rate:.1%}')\n"
        "print(f'Grains: {rate * 1e25:.2f}')"
    )
    spec, _ = draft(tmp_path, source, ["0.14", "0.07"])
    for old, new in ("{rate:.1%}", "{rate * 100}%"), ("1e25:.2f", "1e25"):
        assert graded(spec, source.replace(old, new)).lost() == {"wording"}


MESSAGES = """
def check(age):
    if age < 18:
        raise ValueError("You are too young")
    if age > 60:
        raise ValueError("You are too old")

try:
    check(int(input("Age: ")))
    print("Come in.")
except ValueError as error:
    print("Error:", error)
"""


def test_a_sentence_that_is_passed_about_is_words_and_pythons_own_is_not_asked_for(tmp_path):
    spec, _ = draft(tmp_path, MESSAGES, ["12", "30", "70"])
    own = MESSAGES.replace("You are too young", "Adults only")
    assert graded(spec, own).lost() == {"wording"}
    assert graded(spec, MESSAGES.replace("too old", "too young")).lost() == {"error"}
    unguarded = MESSAGES.replace(
        'try:\n    check(int(input("Age: ")))', 'age = int(input("Age: "))\ntry:\n    check(age)'
    )
    assert not graded(spec, unguarded).lost()
    listed = "    - 'Error: You are too young'\n    - 'Error: You are too old'\n"
    text = spec.path.read_text()
    assert listed in text
    spec.path.write_text(text.replace(listed, "    - 'Error: {error}'\n"))
    assert graded(load_spec(spec.path), MESSAGES.replace("< 18", "< 17")).lost() == {"error"}


def test_what_stands_between_the_items_of_a_row_is_words(tmp_path):
    source = (
        "n = int(input('Number: '))\nprint('Factors:', end='')\nfor d in range(1, n + 1):\n"
        "    if n % d == 0:\n        print('', d, end='')\nprint()\nprint(*[n, 2 * n], sep=' | ')"
    )
    spec, _ = draft(tmp_path, source, ["12", "7"])
    own = source.replace("print('', d, end='')", "print(f' [{d}]', end='')").replace(" | ", ", ")
    assert graded(spec, own).lost() == {"wording"}
    assert graded(spec, own.replace("n + 1", "n")).lost() == {"wording", "factors"}


def test_a_word_may_go_with_the_value_beside_it(tmp_path):
    source = "n = int(input('Number: '))\nprint('Kind:', ['even', 'odd', 'prime'][n % 3])"
    spec, _ = draft(tmp_path, source, ["30", "17"])
    own = source.replace("'Kind:'", "'It is', ['an', 'an', 'a'][n % 3]")
    assert graded(spec, own).lost() == {"wording"}


def test_a_farewell_is_no_rewording_of_the_outcome_above_it(tmp_path):
    source = (
        "for _ in range(3):\n    if (size := len(input('Word: '))) > 4:\n"
        "        print('Letters:', size)\n        break\nelse:\n    print('Too many attempts.')"
    )
    spec, _ = draft(tmp_path, source, ["tea\nmilk\ncoffee", "egg\nham\nbun"])
    own = source.replace("Too many attempts.", "Sorry, you are out of tries.") + "\nprint('Bye.')"
    assert graded(spec, own).lost() == {"wording"}


def test_a_misspelt_verdict_is_not_a_long_value_in_a_shorter_line(tmp_path):
    source = (
        "score = 3 * int(input('Hits: '))\nif score > 30:\n"
        "    print(f'Your score is {score}, and you go through to the final.')\n"
        "else:\n    print(f'Your score is {score}.')"
    )
    spec, _ = draft(tmp_path, source, ["14", "5"])
    misspelt = source.replace("through", "thru")
    assert graded(spec, misspelt).lost() == {"wording"}
    assert graded(spec, misspelt.replace("> 30", ">= 30")).lost() == {"wording", "score"}


def test_a_total_beside_a_list_is_no_further_item(tmp_path):
    source = (
        "marks = [int(input('Mark: ')) for _ in range(3)]\n"
        "print('You have', ', '.join(map(str, marks)), '=', sum(marks))"
    )
    spec, _ = draft(tmp_path, source, ["4\n7\n9"])
    own = source.replace("You have", "Marks:")
    assert graded(spec, own).lost() == {"wording"}
    assert graded(spec, own.replace("'='", "'->'")).lost() == {"wording"}
    assert graded(spec, own.replace("str, marks", "str, [*marks, 0]")).lost() > {"wording"}


def test_two_lines_in_the_place_of_a_missing_branch_cost_its_rule_alone(tmp_path):
    lines = (
        "print('The largest number is', n)\n{0}print('The count of the largest number is', n % 7)"
    )
    start = "n = int(input('Number: '))\n"
    source = f"{start}if n == 9:\n    print('No numbers')\nelse:\n    {lines.format('    ')}"
    spec, _ = draft(tmp_path, source, ["9", "30"])
    unchecked = f"{start}n = -1 if n == 9 else n\n{lines.format('')}"
    assert graded(spec, unchecked).lost() == {"no_numbers"}


def test_verdicts_in_other_words_show_that_a_quiz_follows_its_input(tmp_path):
    source = (
        "import random\na, b = random.randint(0, 99), random.randint(0, 99)\n"
        "if int(input(f'What is {a} + {b}? ')) == a + b:\n    print('You are correct!')\n"
        "else:\n    print('That is wrong.')\n    print('The sum is', a + b)"
    )
    spec, _ = draft(tmp_path, source, ["12"])
    own = source.replace("You are correct!", "Yes").replace("That is wrong.", "No, sorry")
    assert graded(spec, own.rpartition("\n")[0]).lost() == {"wording", "sum"}


def test_a_line_that_two_branches_print_may_say_the_reply_back(tmp_path):
    source = """n = int(input('Pocket: '))
if n <= 30:
    if n % 2:
        print('The pocket is red.')
    else:
        print('The pocket is black.')
elif n % 2:
    print('The pocket is black.')
else:
    print('The pocket is red.')
"""
    spec, _ = draft(tmp_path, source, ["7", "12", "3", "32"])
    assert graded(spec, source.replace("'The pocket is", "n, 'is")).lost() == {"wording"}


BUDGET = """budget, more = int(input('Budget: ')), 'y'
while more == 'y':
    budget -= int(input('Expense: '))
    more = input('Another? (y/n) ')
if budget < 0:
    print(f'You are {-budget} over.')
elif budget > 0:
    print(f'You are {budget} under.')
else:
    print('You are exactly on budget.')
"""


def test_the_values_tell_which_of_two_prompts_is_the_programs_own(tmp_path):
    games = ["9\n9\nn", "20\n20\nn", "80\n45\ny\n12\nn", "30\n25\ny\n9\nn"]
    spec, _ = draft(tmp_path, BUDGET, games)
    asks = "    input('What was it for? ')\n    budget -= int(input('How much? '))"
    program = BUDGET.replace("    budget -= int(input('Expense: '))", asks)
    assert graded(spec, program).lost() == {"wording"}


def test_a_verdict_may_stand_below_the_values_that_it_closes(tmp_path):
    source = """a, b = int(input('One: ')), int(input('Two: '))
print(f'{a} and {b} make {a + b}', end=' ')
if (a + b) % 2:
    print('AN ODD SUM')
else:
    print('AN EVEN SUM')
"""
    spec, _ = draft(tmp_path, source, ["3\n4", "2\n6"])
    program = source.replace(", end=' '", "").replace("make", "come to")
    assert graded(spec, program).lost() == {"wording"}
    assert graded(spec, program.replace("% 2", "% 3")).lost() > {"wording"}


UNTIL_BLANK = """
names = []
while name := input("Name (blank to stop): "):
    names.append(name)
print("There are", len(names))
"""
ASKED_AGAIN = """
mode = input("Up or down? ")
while mode not in ("up", "down"):
    mode = input("Up or down? ")
word = input("Word: ")
print("It becomes", word.upper() if mode == "up" else word.lower())
"""


@pytest.mark.parametrize(
    ("source", "games"),
    [(UNTIL_BLANK, ["Ann\nBob\n\n", "\n"]), (ASKED_AGAIN, ["up\nTea", "left\ndown\nWine"])],
    ids=["Enter also ends the dialogue", "the first question is asked again"],
)
def test_a_pause_at_the_start_is_not_taken_for_the_first_question(tmp_path, source, games):
    spec, _ = draft(tmp_path, source, games)
    assert graded(spec, 'input("Press any key to begin...")' + source).lost() == {"wording"}


def test_a_closing_question_may_want_a_yes(tmp_path):
    spec, _ = draft(tmp_path, ASKED_AGAIN, ["up\nTea", "down\nWine"])
    looped = f"while True:\n    exec({ASKED_AGAIN!r})\n    if input('Quit? (Y/N) ') == 'Y': break"
    assert graded(spec, looped).lost() == {"wording"}
