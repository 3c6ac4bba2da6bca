"""Which replies are typed, and which rule answers for a program that stops asking."""

import pytest

from grader.judge.plan import Plan
from tests.drafting.drafted import draft
from tests.judge.in_process import graded

CART = """
items = []
while (action := input("Action: ")) != "quit":
    if action == "add":
        items.append(input("Item: "))
    elif action == "view":
        print("The cart has:")
        for item in items:
            print("-", item)
    elif action == "drop":
        number = int(input("Which one? "))
        if 1 <= number <= len(items):
            print("Dropped", items.pop(number - 1))
        else:
            print("No such item.")
"""


@pytest.fixture(scope="module")
def cart(tmp_path_factory):
    game = "add\ntea\nadd\nmilk\nview\ndrop\n1\ndrop\n5\nview\nquit"
    return draft(tmp_path_factory.mktemp("cart"), CART, [game])[0]


def first_replies(spec):
    plan = Plan(spec, 1)
    return {plan.model.script_of(run.variables).replies[0] for run in plan.runs()}


def test_a_list_that_is_shown_before_a_question_as_well_is_wording(cart):
    shown = (
        '        print("The cart has:")\n        for item in items:\n            print("-", item)\n'
    )
    listing = CART.replace("        number = ", shown + "        number = ")
    assert graded(cart, listing).lost() == {"wording"}


def test_to_end_in_place_of_a_question_costs_the_flow_and_no_line_that_is_right(tmp_path):
    source = "while True:\n    print('Twice:', 2 * int(input('Number: ')))\n"
    spec, _ = draft(
        tmp_path, source + "    if input('Again? ') != 'y':\n        break", ["4\ny\n9\nn"]
    )
    assert graded(spec, source + "    break").lost() == {"flow"}


def test_to_go_on_past_the_last_reply_costs_the_flow(tmp_path):
    source = "word = input()\nwhile word != 'end':\n    print(len(word) * 2)\n    word = input()"
    spec, _ = draft(tmp_path, source, ["tea\nmilk\nend"])
    late = "word = input()\nwhile True:\n    print(len(word) * 2)\n    word = input()\n"
    assert graded(spec, late + "    if word == 'end':\n        break").lost() == {"flow"}


def test_an_amount_is_not_led_below_zero_unless_a_sample_or_a_test_rules_on_that(tmp_path):
    source = "change = int(input('Paid: ')) - int(input('Cost: '))\nprint('Change:', change)"
    careful = source.replace("print(", "assert change >= 0\nprint(")
    for name, games, lost in (
        ("plain", ["20\n18"], set()),
        ("short", ["20\n18", "5\n9"], {"change"}),
    ):
        (tmp_path / name).mkdir()
        assert graded(draft(tmp_path / name, source, games)[0], careful).lost() == lost


def test_a_form_in_a_prompt_is_no_list_of_choices(tmp_path):
    source = (
        "try:\n    day, month = map(int, input('Date (DD/MM): ').split('/'))\n"
        "    print('Late' if month > 12 else f'Day {30 * month + day}')\n"
        "except ValueError:\n    print('That is no date.')"
    )
    spec, unreached = draft(tmp_path, source, ["15/03"])
    assert not unreached
    assert len(first_replies(spec)) > 20 and "DD" not in first_replies(spec)


def test_a_choice_that_is_offered_by_its_initial_is_typed(tmp_path):
    source = "print('Card' if input('(h)it or (s)tand? ') == 'h' else 'Done')"
    assert first_replies(draft(tmp_path, source, ["h"])[0]) == {"h", "s"}


def test_the_cases_of_a_match_may_hold_any_statement(tmp_path):
    source = (
        "total = 0\nmatch input('Do: '):\n    case 'sum':\n        for n in range(4):\n"
        "            total += n\n    case 'one':\n        total += 1\nprint('Total:', total)"
    )
    spec, _ = draft(tmp_path, source, ["sum", "one"])
    assert graded(spec, source.replace("range(4)", "range(3)")).lost() == {"total"}


def test_a_prompt_that_lacks_its_newline_is_not_merely_padded(tmp_path):
    source = "print('Length:', len(input('Word:\\n')))"
    spec, _ = draft(tmp_path, source, ["tea"])
    assert graded(spec, source.replace("\\n", " ")).lost() == {"wording"}


def test_a_rubric_goes_by_what_must_be_worked_out(tmp_path):
    source = (
        "name = input('Name: ')\ncoins = int(input('Cents: ')) // 25\nprint('Hello', name)\n"
        "if coins == 1:\n    print('1 quarter')\nelif coins > 1:\n    print(coins, 'quarters')"
    )
    spec, _ = draft(tmp_path, source, ["Ada\n30", "Bob\n90"])
    hello, quarters = spec.rules[2:]
    assert sorted(quarters.covers) == ["1 quarter", "{coins} quarters"]
    assert quarters.points > 2 * hello.points


def test_the_handout_has_the_texts_that_a_student_could_not_work_out(tmp_path):
    source = (
        "def kind(n):\n    return 'even' if n % 2 == 0 else 'odd'\n"
        "number = int(input('Number: '))\nprint('That number is', kind(number))"
    )
    spec, _ = draft(tmp_path, source, ["14"])
    handout = (spec.path.parent / "handout/README.md").read_text()
    assert "with one of `even`, `odd`" in handout


def test_a_program_may_print_and_read_the_marks_of_a_transcript(tmp_path):
    source = "print('Less' if input('<< Sign: ') == '<' else 'More')\nprint('<<< Bye >>>')"
    spec, _ = draft(tmp_path, source, ["<", ">"])
    assert spec.examples[0].lines == (("<< Sign: ", "<"), ("Less", None), ("<<< Bye >>>", None))
    assert graded(spec, source.replace("== '<'", "!= '<'")).lost() == {"less"}


def test_a_crash_between_two_questions_costs_the_flow_and_not_a_later_line(tmp_path):
    source = "rate = float(input('Rate: '))\nprint('Total:', rate * int(input('Days: ')))"
    spec, _ = draft(tmp_path, source, ["12.5\n4", "30\n7"])
    assert graded(spec, source.replace("float(", "1.0 * int(")).lost() == {"flow"}


def test_an_echo_earns_nothing_though_a_line_shows_a_part_of_the_reply(tmp_path):
    source = (
        "day, year = map(int, input('Date: ').split('/'))\nprint('Days left:', 31 - day)\n"
        "print(year, 'is a year')"
    )
    spec, _ = draft(tmp_path, source, ["15/2024"])
    assert graded(spec, "for _ in range(20):\n    print(input('> '))").score == 0


def test_only_the_answers_of_a_question_are_typed_though_no_sample_comes_to_it(tmp_path):
    source = (
        "def ask(question):\n    return input(question + ' (yes/no)\\n') == 'yes'\n"
        "if ask('Is it a cat/dog?'):\n    print('A pet.')\nelif ask('Does it fly?'):\n"
        "    print('A bird.' if ask('Does it sing?') else 'A bat.')\nelse:\n    print('A fish.')"
    )
    spec, unreached = draft(tmp_path, source, ["no\nno"])
    assert not unreached
    assert not graded(spec, source.replace("== 'yes'", "!= 'no'")).lost()


def test_a_name_is_not_typed_again_for_an_address(tmp_path):
    source = (
        "while (address := input('Address: ')) != '':\n"
        "    print(input('Name: '), 'is at', address.split('@')[-1])"
    )
    spec, _ = draft(tmp_path, source, ["ada@one.org\nAda King\nbo@two.org\nBo Li\n\n"])
    assert not graded(spec, source.replace("[-1]", "[1]")).lost()


def test_less_is_not_paid_than_a_draw_says_is_owed(tmp_path):
    start = "import random\nowed = random.randint(1, 40)\nprint('You owe', owed)\n"
    end = "print('Change:', paid - owed)"
    spec, _ = draft(tmp_path, f"{start}paid = int(input('Paid: '))\n{end}", ["50"])
    careful = "while (paid := int(input('Paid: '))) < owed:\n    print('Too little.')\n"
    assert not graded(spec, start + careful + end).lost()
    assert not graded(
        spec, start.replace("owed =", "random.random()\nowed =") + careful + end
    ).lost()


def test_a_program_that_crashes_on_decimals_can_show_the_rest_on_whole_numbers(tmp_path):
    source = (
        "rain = [float(input('Rain: ')) for _ in range(6)]\n"
        "print(f'Total: {sum(rain):.1f}')\nprint(f'Most: {max(rain):.1f}')"
    )
    spec, _ = draft(tmp_path, source, ["3.5\n2.5\n4.1\n6.2\n1.5\n2.2"])
    assert graded(spec, source.replace("float(", "int(")).lost() == {"flow"}


def test_a_date_is_typed_in_the_form_of_its_sample(tmp_path):
    source = (
        "year, month, day = map(int, input('Date: ').split('-'))\nprint('Day', 30 * month + day)"
    )
    spec, _ = draft(tmp_path, source, ["2024-11-12"])
    sliced = "text = input('Date: ')\nprint('Day', 30 * int(text[5:7]) + int(text[8:10]))"
    assert not graded(spec, sliced).lost()


def test_a_command_keeps_its_keyword_and_a_name_comes_again_with_other_things(tmp_path):
    source = (
        "cars = {}\nfor _ in range(4):\n    verb, name, *plate = input().split()\n"
        "    if verb == 'park':\n        print('Parked:', cars.setdefault(name, plate[0]))\n"
        "    elif verb == 'leave':\n        print('Gone:', cars.pop(name, 'nobody'))"
    )
    spec, _ = draft(tmp_path, source, ["park Ada AB12\npark Bob CD34\nleave Ada\nleave Eve"])
    assert not graded(spec, source.replace("elif verb == 'leave'", "else")).lost()
    overwrites = source.replace(
        "cars.setdefault(name, plate[0])", "cars.setdefault(name, plate[0]) and plate[0]"
    )
    assert graded(spec, overwrites).lost() == {"parked"}


@pytest.mark.slow
def test_a_game_that_ends_only_when_its_secret_is_matched_piece_by_piece(tmp_path):
    source = (
        "import random\nsecret, hits = str(random.randint(100, 199)), 0\nwhile hits < 3:\n"
        "    hits = sum(a == b for a, b in zip(secret, input('Code: ')))\n    print('Hits:', hits)"
    )
    spec, _ = draft(tmp_path, source, ["987\n865"])
    assert not graded(
        spec, source.replace("secret, hits =", "_, secret, hits = random.random(),")
    ).lost()


def test_a_loop_that_only_draws_again_answers_for_how_it_ends(tmp_path):
    source = (
        "import random\ndef roll():\n    print('Rolled', face := random.randint(1, 6))\n"
        "    return face\nface = roll()\nwhile face not in (1, 6):\n    face = roll()\n"
        "print('Top!' if face == 6 else 'Bottom.')"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert graded(spec, source.replace("(1, 6):", "(6,):")).failed() in ({"top"}, {"bottom"})


def test_a_negative_number_is_not_let_in_for_a_branch_that_a_small_one_reaches(tmp_path):
    source = (
        "size = int(input('Size: '))\ncredit = int(input('Credit: '))\n"
        "if size * credit < 10:\n    print('Too small a loan')\nelse:\n    print('Granted')"
    )
    spec, _ = draft(tmp_path, source, ["8\n9"])
    checked = source.replace("credit = ", "assert size > 0\ncredit = ")
    assert not graded(spec, checked).lost()


BEST = """\
best = int(input("First: "))
count, place = 1, 0
marks = [best, *(int(input("Next: ")) for _ in range(3))]
for number, mark in enumerate(marks):
    if mark > best:
        best = mark
        {also}
print("Best:", best, count, place)
"""


@pytest.mark.parametrize("also", ["count = 1", "place = number"])
def test_a_first_item_that_ties_with_itself_leaves_no_doubt(tmp_path, also):
    spec, unreached = draft(tmp_path, BEST.format(also=also), ["40\n70\n20\n90"])
    assert not unreached
    assert len({tuple(game.replies) for game in Plan(spec, 1).model.survey.games}) > 20


def test_samples_that_all_come_from_a_list_let_in_no_other_word(tmp_path):
    start = "import random\nmoves = ['rock', 'paper', 'scissors']\nyours = input('Move: ')\n"
    start += "mine = random.choice(moves)\nprint('I chose', mine)\n"
    wins = "[('rock', 'scissors'), ('paper', 'rock'), ('scissors', 'paper')]"
    verdict = f"print('Tie' if yours == mine else 'Won' if (yours, mine) in {wins} else 'Lost')"
    spec, _ = draft(tmp_path, start + verdict, ["rock", "paper"])
    by_place = "print(['Tie', 'Won', 'Lost'][moves.index(yours) - moves.index(mine)])"
    assert not graded(spec, start + by_place).lost()
    assert graded(spec, start + verdict.replace("'paper')]", "'rock')]")).lost()


@pytest.mark.parametrize(
    "largest", ["top = max(a, b, c)", "all_three = [a, b, c]\nall_three.sort()\ntop = all_three[2]"]
)
def test_numbers_that_are_ranked_come_in_every_order(tmp_path, largest):
    asks = "a = int(input('A: '))\nb = int(input('B: '))\nc = int(input('C: '))\n"
    spec, _ = draft(
        tmp_path, f"{asks}{largest}\nprint('Largest:', top)", ["10\n50\n3", "90\n20\n4"]
    )
    hasty = "print('Largest:', a if a > b else b if b > c else c)"
    assert graded(spec, asks + hasty).lost() == {"largest"}


@pytest.mark.parametrize(
    ("right", "hasty"),
    [
        ("abs(a - b)", "a - b"),
        ("min(a, 100) * b", "a * b"),
        ("a + max(b - 40, 0)", "a"),
        (
            "a + [1, 2, 3, 5, 8, 13, 21, 34, 55][b - 1]",
            "a + [1, 2, 3, 5, 8, 13, 21, 35, 55][b - 1]",
        ),
    ],
)
def test_a_bound_in_a_call_and_the_end_of_a_list_are_reached(tmp_path, right, hasty):
    source = "a = int(input('A: '))\nb = int(input('B: '))\nprint('Result:', {})"
    spec, _ = draft(tmp_path, source.format(right), ["90\n4", "70\n5"])
    assert graded(spec, source.format(hasty)).lost() == {"result"}


@pytest.mark.parametrize("rest", ["abs(left)", "max(left, 0)"])
def test_a_rounding_error_at_the_bound_of_a_call_is_no_toss_up(tmp_path, rest):
    source = f"""price = int(input('Price: '))
left = 0.3 - 0.1 - 0.2
print('Due:', 0 if price > 50 else price, f'Left: {{{rest}:.1f}}')
"""
    spec, _ = draft(tmp_path, source, ["20"])
    assert not graded(spec, source).lost()
    assert graded(spec, source.replace("> 50", ">= 50")).lost() == {"due"}


STORY = """
if input("Are you good or evil? ") == "good":
    print("You are a wizard.")
elif input("Do you have a boat? ") == "yes":
    if input("Do you have a map? ") == "yes":
        if input("Do you have a crew? ") == "yes":
            if input("Is the wind fair? ") == "yes":
                if input("Do you sail? ") == "yes":
                    print("You find the island.")
"""


def test_a_tree_of_questions_is_played_to_its_last_leaf_with_only_the_words_it_offers(tmp_path):
    spec, unreached = draft(tmp_path, STORY, ["evil\nno"])
    assert not unreached
    assert not graded(spec, STORY.replace('== "good"', '!= "evil"')).lost()


def test_the_letters_of_the_word_that_ends_a_loop_are_not_typed_in_other_replies(tmp_path):
    source = """
while (text := input("Text: ")) != "quit":
    print("Lead:", sum(1 if letter == "a" else -1 for letter in text))
"""
    spec, _ = draft(tmp_path, source, ["aabb\nabbb\nba\nquit"])
    assert not graded(spec, source.replace("-1", '-(letter == "b")')).lost()


def test_a_question_that_goes_by_the_first_letter_gets_only_yes_and_no(tmp_path):
    source = """
rounds = 1
while input("Again? ").lower()[:1] == "y":
    rounds += 1
print("Rounds:", rounds)
"""
    spec, _ = draft(tmp_path, source, ["yes\nyes\nno"])
    for test in '== "yes"', '!= "no"':
        assert not graded(spec, source.replace('[:1] == "y"', f" {test}")).lost()


def test_a_command_is_not_typed_without_what_it_works_on(tmp_path):
    source = """
while True:
    verb, _, noun = input("> ").partition(" ")
    if verb == "go":
        print("You go", noun)
    elif verb == "quit":
        break
"""
    spec, _ = draft(tmp_path, source, ["go north\ngo east\nquit"])
    assert not graded(spec, source.replace(", noun)", ", noun.split()[0])")).lost()


def test_a_plural_is_no_ruling_on_zero(tmp_path):
    source = """
goal, size, steps = int(input("Goal: ")), 1, 1
while size < goal:
    size, steps = 2 * size, steps + 1
print("It takes", steps, "step" if steps == 1 else "steps")
"""
    spec, _ = draft(tmp_path, source, ["10", "100"])
    assert not graded(spec, source.replace("while", "assert goal > 0\nwhile")).lost()


def test_the_largest_of_no_numbers_is_not_asked_for(tmp_path):
    source = """
most = None
while (reply := input("Number: ")) != "done":
    most = int(reply) if most is None else max(most, int(reply))
print("The largest is", most)
"""
    spec, _ = draft(tmp_path, source, ["7\n2\n10\ndone"])
    assert not graded(spec, source.replace('is", most', 'is", int(most)')).lost()


def test_a_command_gets_no_negative_number_for_the_sake_of_another(tmp_path):
    source = """
items = list("abcdefgh")
while (words := input().split())[0] != "stop":
    if words[0] == "show":
        print("Item", items[int(words[1]) % 8])
    elif words[0] == "last":
        print("Last", items[max(0, 8 - int(words[1])) :])
"""
    spec, _ = draft(tmp_path, source, ["show -1\nlast 3\nshow 2\nlast 6\nstop"])
    assert not graded(spec, source.replace("max(0, 8 - int(words[1]))", "-int(words[1])")).lost()


def test_a_promise_that_the_solution_asserts_is_kept(tmp_path):
    source = """
socks = [int(word) for word in input("Socks: ").split()]
assert all(count % 2 == 0 for count in socks)
print("Pairs:", sum(count // 2 for count in socks))
"""
    spec, _ = draft(tmp_path, source, ["4 10 2", "8 6"])
    trusting = source.replace("assert", "#").replace(
        "// 2 for count in socks)", "for count in socks) // 2"
    )
    assert not graded(spec, trusting).lost()
    assert graded(spec, trusting.replace("// 2", "// 3")).lost() == {"pairs"}
