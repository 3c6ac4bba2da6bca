"""Drafts specs from unlike solutions, and grades changed copies of those with them."""

import re
import shutil

import pytest

from grader.assignment.handout_check import check_handout
from grader.drafting.games import read_sample
from grader.drafting.refresh import refresh
from grader.errors import GraderError
from grader.grading.grade import grade
from grader.judge.plan import Plan
from grader.solution.instrument import SolutionCode
from grader.spec.load import load_spec
from grader.verify.examples import check_examples
from tests.drafting.drafted import GAMES, INPUTS, MACHINE, draft, lost, source_of

DIE = "second = random.randint(1, 6)"
CODE = "random.choice(COLOURS) for _ in range(4)"
QUESTIONS = "random.sample(list(CAPITALS), 3)"
ELSE = """        else:
            coins -= amount + fee(amount)
"""
# For each solution: what is replaced, by what, and the rule that this costs.
CHANGES = {
    "bank": [
        (ELSE, ELSE.replace("else", "if True"), "balance"),
        ("> coins", ">= coins", "limit"),
        ("amount < 20", "amount <= 20", "balance"),
        ("enumerate(spent, 1)", "enumerate(spent)", "item"),
    ],
    "blackjack": [
        ("[deck.pop(), deck.pop()]", "[deck.pop(0), deck.pop(5)]", ""),
        ("points > 21 and aces", "False", "cards"),
    ],
    "capitals": [
        ("random.shuffle(options)", "options.sort(key=lambda _: random.random())", ""),
        ("random.shuffle(options)", "pass", "chance"),
        (QUESTIONS, "random.choices(list(CAPITALS), k=3)", "capital"),
        ("right += 1", "right = 1", "got"),
    ],
    "collatz": [
        ("print(steps)", "print(steps + 1)", "steps"),
        ("row in range(1,", "row in range(2,", "line"),
        ("steps > 10", "steps > 2", "quick"),
    ],
    "craps": [
        (DIE, "second = random.choices(range(1, 7))[0]", ""),
        (DIE, "second = first", "chance"),
        (DIE, "second = random.randrange(1, 6)", "chance"),
        (DIE, "second = random.randint(0, 6)", "chance"),
        ("(2, 3, 12)", "(2, 3)", "win"),
        ("You rolled {first} + {second} =", "Throw 1 gave {first} and {second}, in all", "wording"),
    ],
    "guess": [
        ("random.randint(1, 100)", "int(random.random() * 100) + 1", ""),
        ("secret =", "random.seed(4)\nsecret =", "chance"),
        ('"Too low."', '"Go higher!"', "wording"),
    ],
    "mastermind": [
        (CODE, "random.sample(COLOURS, 4)", "chance"),
        ("shared - black", "shared", "black"),
    ],
    "penalties": [
        ("random.random() < 0.7", "random.randint(1, 10) > 3", ""),
        ("< 0.7", "> 0.7", "chance"),
    ],
    "receipt": [
        ("meal * percent / 100", "meal * (percent / 100)", ""),
        ("meal * percent / 100", "meal * percent / 90", "tip"),
        ("meal + tax + tip", "meal + tax + tip * 2", "total"),
        ('"Tax", tax', '"Tax", tax + 1', "tax"),
        ('"Tax"', '"Sales tax"', "wording"),
    ],
    "squeeze": [
        ('" ".join(words)', "line.strip()", "file"),
        ("dropped += 1", "dropped += 2", "dropped"),
        ('("" if kept == 1 else "s")', '"(s)"', "wording"),
    ],
    "tally": [
        ("len(set(words))", "len(words)", "figures"),
        ('"Mean length"', '"Average length:"', "wording"),
    ],
    "todo": [
        ("enumerate(self.items, 1)", "enumerate(self.items)", "task"),
        ("Task {number}:", "To do {number}:", "wording"),
        ("1) Add a task", "1. New task", "wording"),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CHANGES)
def test_a_change_costs_its_own_rule(tmp_path, name):
    source = source_of(name)
    spec, _ = draft(tmp_path, source, GAMES[name])
    assert sum(rule.points for rule in spec.rules) == 100
    for claim in check_handout(spec), check_examples(spec):
        assert (claim.problems, claim.skipped) == ((), False)
    assert all(old in source for old, _, _ in CHANGES[name])
    costs = {new: lost(spec, source.replace(old, new)) for old, new, _ in CHANGES[name]}
    assert list(costs.values()) == [set(rule.split()) for _, _, rule in CHANGES[name]], costs


def test_answers_that_are_looked_up_do_not_pass(tmp_path):
    spec, _ = draft(tmp_path, "print('Square:', int(input('Number: ')) ** 2)", ["12"])
    assert lost(spec, "print('Square:', {'12': 144}.get(input('Number: '), 0))") == {"square"}


def test_a_reply_that_the_solution_does_not_rule_on_is_never_typed(tmp_path):
    source = "n = int(input('n? '))\nprint('Yes' if input('Go? ') == 'y' else 'No')\nprint(60 // n)"
    spec, _ = draft(tmp_path, source, ["5\ny", "4\nn"])
    careful = source.replace("input('Go? ')", "input('Go? ').lower()").replace("// n", "// abs(n)")
    assert not any(lost(spec, careful, seed) for seed in (1, 2))


def test_a_reply_that_is_only_asked_for_again_is_typed_where_it_is_checked_and_only_there(tmp_path):
    source = (
        "side = ''\nwhile side not in ('left', 'right'):\n    print('Which side?')\n"
        "    side = input()\nfirst = side\nside = input('And now? ')\nprint(first == side)\n"
    )
    spec, _ = draft(tmp_path, source, ["left\nright"])
    assert lost(spec, source.replace("while side", "if side")) - {"wording"}
    careful = "while side not in ('left', 'right'):\n    side = input('And now? ')\nprint(first"
    assert not lost(spec, source.replace("print(first", careful))


@pytest.mark.parametrize(
    ("source", "screen", "args", "replies"),
    [
        (
            "import sys\nwhile name := input('Name: '):\n    print(sys.argv[1], name)",
            "$ python3 greet.py Hello\nName: Ada L\nHello Ada L\nName: Name: Bo\nName:",
            ("Hello",),
            ["Ada L", "Name: Bo", ""],
        ),
        (
            "import random\nwhile input(f'Roll {random.randint(1, 99)}. Again? ') == 'y':\n  pass",
            "Roll 12. Again? y\nRoll 80. Again? y\nRoll 7. Again? n\n",
            (),
            ["y", "y", "n"],
        ),
        (
            "print('Width?')\nwidth = input()\nprint()\nprint('Height?')\nprint(width, input())",
            "Width?\n3\n\nHeight?\n4\n3 4\n",
            (),
            ["3", "4"],
        ),
        ("import sys\nprint(len(list(sys.stdin)))", "tea\nmilk\n2", (), ["tea", "milk", "Ctrl-D"]),
    ],
)
def test_a_sample_may_be_copied_from_a_terminal(tmp_path, source, screen, args, replies):
    (tmp_path / "sample.txt").write_text(screen)
    script = read_sample(SolutionCode({"x.py": source.encode()}), tmp_path / "sample.txt", [])
    assert (script.inputs.args, list(script.replies)) == (args, replies)


def test_with_other_draws_each_pasted_reply_still_goes_to_its_own_question(tmp_path):
    source = (
        "import random\nsecret = random.randint(1, 9000)\nfor _ in range(4):\n    print('Guess?')\n"
        "    if int(input('> ')) == secret:\n        break\nprint('Again?')\ninput('> ')"
    )
    (tmp_path / "sample.txt").write_text("Guess?\n> 12\nGuess?\n> 34\nAgain?\n> no\n")
    script = read_sample(SolutionCode({"x.py": source.encode()}), tmp_path / "sample.txt", [])
    assert script.replies == ("12", "34", "12", "34", "no")


def test_what_no_screen_could_show_costs_nothing(tmp_path):
    source = "import sys\nfor line in list(sys.stdin):\n    print(line.strip(), end=' ')\nprint()"
    spec, _ = draft(tmp_path, source, ["tea\nmilk"])
    tidy = "import sys\nwords = sys.stdin.read().split()\nprint()\nprint(*words)"
    assert not lost(spec, tidy)
    assert lost(spec, f"{tidy}\nprint()") == {"wording"}


def test_an_empty_lists_label_is_no_blank_line_after_the_end_of_the_input(tmp_path):
    source = (
        "import sys\nlong = [word for word in sys.stdin.read().split() if len(word) > 3]\n"
        "print('Long words:', ' '.join(long))\nprint('Count:', len(long))"
    )
    spec, _ = draft(tmp_path, source, ["tea\nmilk", "tea"])
    assert lost(spec, source.replace("print('Long", "long and print('Long")) == {"wording"}


def test_lines_that_are_joined_by_a_space_are_not_trimmed(tmp_path):
    source = "for n in range(int(input())):\n    print(n)\nprint('Done')"
    spec, _ = draft(tmp_path, source, ["4"])
    assert lost(spec, source.replace("print(n)", "print(n, end=' ')")) == {"wording"}


def test_a_number_of_the_programs_own_is_not_taken_for_a_draw(tmp_path):
    source = "import random\nfor n in range(1, 5):\n    print(random.randint(0, 20))"
    spec, _ = draft(tmp_path, source, [""])
    labelled = "print('Here are 4:')\n" + source.replace("print(", "print(f'Number {n}:', ")
    assert lost(spec, labelled) == {"wording"}


def test_outcomes_that_are_both_reworded_say_nothing_of_a_hidden_draw(tmp_path):
    source = (
        "import random\ncave = input('Cave 1 or 2? ')\nassert cave in ('1', '2')\n"
        "print('Treasure!' if int(cave) == random.randint(1, 2) else 'A dragon.')"
    )
    spec, _ = draft(tmp_path, source, ["1", "2"])
    reworded = source.replace("Treasure!", "You are rich").replace("A dragon.", "It ends badly")
    assert lost(spec, reworded) == {"wording"}


def test_a_rate_may_be_written_with_no_zero_and_drawn_in_whole_percent(tmp_path):
    source = "import random\nprint('Born:', int(4000 * float(input()) * random.uniform(0.1, 0.2)))"
    spec, _ = draft(tmp_path, source, [".5"])
    assert lost(spec, source.replace("float(input())", "(float(input()) + 1)")) == {"born"}
    assert not lost(spec, source.replace("uniform(0.1, 0.2)", "randint(10, 20) / 100"))


def test_a_key_that_is_not_there_is_typed_only_if_the_solution_answers_it(tmp_path):
    source = (
        "stock = {11: 5, 27: 8, 40: 1}\nitem = int(input('Item: '))\n"
        "stock[item] = int(input('Count: '))\nprint('In all', sum(stock.values()))"
    )
    spec, _ = draft(tmp_path, source, ["27\n3"])
    assert not lost(spec, source.replace("stock[item] =", "if item in stock: stock[item] ="))
    (tmp_path / "told").mkdir()
    told = source.replace("stock[item] =", "if item not in stock: print('New')\nstock[item] =")
    assert lost(draft(tmp_path / "told", told, ["27\n3"])[0], source) == {"new"}


def test_a_reply_that_the_solution_passes_over_is_not_typed_even_if_it_may_crash(tmp_path):
    source = (
        "adults = kids = 0\nwhile (kind := input()) != 'End':\n    if kind == 'adult':\n"
        "        adults += 1\n    elif kind == 'kid':\n        kids += 1\n"
        "print('Kids:', kids * 100 // (adults + kids))"
    )
    spec, _ = draft(tmp_path, source, ["adult\nkid\nEnd"])
    assert not lost(spec, source.replace("elif kind == 'kid'", "else"))


def test_a_text_that_is_only_validated_is_typed_in_other_shapes(tmp_path):
    source = (
        "code = input('Code: ')\n"
        "print('Good' if code[:2].isalpha() and code[2:].isdigit() else 'Bad')"
    )
    spec, _ = draft(tmp_path, source, ["AB12", "12", "ABC"])
    assert lost(spec, source.replace("[:2]", "[:1]")) == {"good"}
    assert lost(spec, source.replace("code[2:].isdigit()", "code[-1].isdigit()")) == {"good"}


def test_drawn_symbols_are_read_among_other_words(tmp_path):
    source = (
        "import random\nrow = random.choices('♠♥♦♣', k=3)\n"
        "print(f'{row[0]} | {row[1]} | {row[2]}')\n"
        "print('Flush!' if row[0] == row[1] == row[2] else 'No luck.')"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert lost(spec, source.replace("No luck.", "Try again").replace(" | ", "|")) == {"wording"}


def test_draws_that_run_together_on_a_later_line_are_followed(tmp_path):
    source = (
        "import random\nbits = input()\n"
        "code = ''.join(random.choice('01') for _ in range(3)) + bits\n"
        "is_same = code[-1] == code[0]\nprint('Code 1:')\nprint(code)\nprint(is_same)"
    )
    spec, _ = draft(tmp_path, source, ["0110"])
    assert not lost(spec, source, seed=2)


@pytest.mark.parametrize(
    "clear", ["for _ in range(20): print()", r"print('\033[2J')", r"print('\033[H', end='')"]
)
def test_a_solution_may_clear_the_screen_and_a_program_need_not(tmp_path, clear):
    source = f"n = int(input('Number: '))\n{clear}\nprint('Twice:', 2 * n)"
    spec, _ = draft(tmp_path, source, ["4"])
    assert not lost(spec, source.replace(clear, "pass"))


def test_a_drawn_phrase_with_other_punctuation_is_a_slip_of_wording(tmp_path):
    source = (
        "import random\nSAID = ['Yes - for sure.', \"Don't count on it.\", 'Ask me again.']\n"
        "for _ in range(2):\n    print('Ball:', random.choice(SAID))"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert lost(spec, source.replace("Don't count on it.", "Dont count on it")) == {"wording"}
    other = {spec.file: source.replace("Ask me again.", "Ask me later.").encode()}
    rules = grade(spec, other, seed=1, open_runner=MACHINE).rules
    assert {fault.message for rule in rules for fault in rule.faults} == {
        "This line shows `Ask me later.` for <said>, and that cannot come up here. "
        "One line that could come: `Ball: Ask me again.`"
    }


@pytest.mark.slow
def test_a_function_whose_arguments_come_in_another_order_is_tested_only_if_required(tmp_path):
    source = "def left(have, spent):\n    return have - spent\nprint(left(90, int(input())))"
    source = source.replace("print(", "if __name__ == '__main__':\n    print('Left:', ")
    spec, _ = draft(tmp_path, source, ["30"])
    swapped = source.replace("(have, spent)", "(spent, have)")
    swapped = swapped.replace("90, int(input())", "int(input()), 90")
    assert not lost(spec, swapped)
    negated = source.replace("have - spent", "spent - have").replace(" left(90", " -left(90")
    assert not lost(spec, negated)

    spec.path.write_text(spec.path.read_text().replace("# defines:", "defines:"))
    refresh(load_spec(spec.path))
    assert not lost(load_spec(spec.path), source)
    assert lost(load_spec(spec.path), swapped) == lost(load_spec(spec.path), negated) == {"left"}


def test_a_function_that_is_not_required_may_round_or_take_another_kind_of_argument(tmp_path):
    source = (
        "def hours(time):\n    return int(time.split(':')[0]) + int(time.split(':')[1]) / 60\n"
        "if __name__ == '__main__':\n    print('Late' if hours(input()) > 9 else 'Early')"
    )
    spec, _ = draft(tmp_path, source, ["8:20", "11:00"])
    in_parts = source.replace(".split(':')", "").replace("input()", "input().split(':')")
    assert not lost(spec, in_parts)
    assert not lost(spec, source.replace("return", "return round(").replace("/ 60", "/ 60, 2)"))
    typed = (
        Plan(spec, 1).model.script_of(run.variables).replies[0] for run in Plan(spec, 1).runs()
    )
    assert all(re.fullmatch(r"\d+:[0-5]\d", time) for time in typed)


@pytest.mark.slow
def test_a_random_solution_may_crash_if_the_samples_last_reply_comes_first(tmp_path):
    source = "import random\nprint('Winner:', random.choice(list(iter(input, ''))))"
    spec, _ = draft(tmp_path, source, ["Ada\nBen\nCleo\n\n"])
    assert lost(spec, source.replace("random.choice", "(lambda names: names[0])")) == {"chance"}


def test_a_program_that_asks_on_is_told_of_the_line_that_should_end_it(tmp_path):
    source = "n = int(input('One: '))\nif n < 0: exit('Too low')\nprint(n + int(input('Two: ')))"
    spec, _ = draft(tmp_path, source, ["4\n5", "-2"])
    late = "n, m = int(input('First? ')), int(input('Two: '))\nprint('Too low' if n < 0 else n + m)"
    rules = grade(spec, {spec.file: late.encode()}, seed=1, open_runner=MACHINE).rules
    assert "Too low" in {fault.expected for rule in rules for fault in rule.faults}


@pytest.mark.slow
def test_a_number_that_is_worked_up_to_a_bound_comes_to_meet_it(tmp_path):
    source = "n = int(input())\nwhile n < 90:\n    n *= 3\n    print(n)"
    spec, _ = draft(tmp_path, source, ["2"])
    assert lost(spec, source.replace("<", "<=")) == {"flow"}


@pytest.mark.slow
def test_a_word_that_the_samples_repeat_is_a_choice_even_if_it_only_leads_to_else(tmp_path):
    source = (
        "left = 9\nwhile (what := input()) != 'stop':\n    if what == 'spend':\n        left -= 1\n"
        "    else:\n        left += 1\nprint('Left:', left)"
    )
    spec, _ = draft(tmp_path, source, ["spend\nsave\nsave\nstop"])
    assert not lost(spec, source.replace("else", "elif what == 'save'"))
    short = source.replace("(what := input()) != 'stop':", "left < 11:\n    what = input()")
    (tmp_path / "two").mkdir()
    spec, _ = draft(tmp_path / "two", short, ["spend\nsave\nsave\nsave"])
    assert not lost(spec, short.replace("else", "elif what == 'save'"))


def test_a_number_that_a_function_only_names_is_a_part_of_the_words(tmp_path):
    source = (
        "def main():\n    top = 6\n    print('Up to', top)\n    print(int(input()) % top)\nmain()"
    )
    spec, _ = draft(tmp_path, source, ["20"])
    assert lost(spec, source.replace("print('Up to', top)", "pass")) == {"wording"}


def test_a_missing_greeting_does_not_make_the_first_prompt_a_pause(tmp_path):
    source = "print('Welcome.')\nname = input('Who? ')\nprint(name, 'bids', int(input('Bid? ')))"
    spec, _ = draft(tmp_path, source, ["Ada\n12"])
    own = "name = input('Name: ')\nprint(name, 'offers', int(input('Amount: ')))"
    assert lost(spec, own) == {"wording"}


def test_dice_that_are_thrown_unseen_until_they_match_are_followed(tmp_path):
    throw = "a, b = random.randint(1, 3), random.randint(1, 3)"
    source = f"import random\n{throw}\nwhile a != b:\n    print('No')\n    {throw}\nprint('Pair')"
    spec, _ = draft(tmp_path, source, [""])
    assert not lost(spec, "import random\nwhile random.randrange(3): print('No')\nprint('Pair')")


def test_an_ending_that_no_sample_has_is_typed(tmp_path):
    source = (
        "name = input()\nif name.endswith('.txt'):\n    print('Plain text')\n"
        "elif name.endswith(('.jpg', '.png')):\n    print('A picture')"
    )
    spec, unreached = draft(tmp_path, source, ["poem.txt", "poem.doc"])
    assert not unreached
    assert lost(spec, source.replace("'.png'", "'.gif'")) == {"plain_text"}


def test_a_question_that_lacks_its_newline_is_told_so(tmp_path):
    source = "print(2 * int(input('Number?\\n')))"
    spec, _ = draft(tmp_path, source, ["4"])
    joined = {spec.file: source.replace("\\n", "").encode()}
    rules = grade(spec, joined, seed=1, open_runner=MACHINE).rules
    assert ["below this line" in fault.message for rule in rules for fault in rule.faults] == [True]


def test_one_wrong_number_that_each_outcome_shows_costs_one_rule(tmp_path):
    source = (
        "score = int(input()) + int(input()) % 4\nif score < 12:\n    print('Low:', score)\n"
        "elif score < 24:\n    print('Fair:', score)\nelse:\n    print('High:', score)"
    )
    spec, _ = draft(tmp_path, source, ["8\n9", "40\n30", "20\n14"])
    assert len(lost(spec, source.replace("% 4", "% 3"))) == 1


def test_a_win_that_is_too_rare_to_wait_for_is_known_and_costs_a_right_program_nothing(tmp_path):
    source = (
        "import random\ndrawn, pick = random.randint(100, 399), int(input())\nprint(drawn)\n"
        "print('You win' if pick == drawn else 'No luck')"
    )
    spec, unreached = draft(tmp_path, source, ["123", "321"])
    assert not unreached
    own = "random.randint(1, 3) * 100 + random.randrange(100)"
    careful = source.replace("random.randint(100, 399)", own) + "\nassert pick >= 100"
    assert not any(lost(spec, careful, seed) for seed in (1, 2))


def test_zero_is_not_typed_for_a_limit_that_a_count_is_held_against(tmp_path):
    source = (
        "limit, misses = int(input()), 0\nwhile input() != 'End':\n    misses += 1\n"
        "    if misses == limit:\n        print('Out')\n        break\nprint('Misses:', misses)"
    )
    spec, _ = draft(tmp_path, source, ["2\nmiss\nmiss", "3\nmiss\nEnd"])
    assert not lost(spec, source.replace("==", ">="))


def test_a_halfway_number_may_round_either_way(tmp_path):
    spec, _ = draft(tmp_path, "print(f'Half: {float(input()) / 2:.2f}')", ["1.25", "3.75"])
    assert not lost(spec, "print(f'Half: {float(input()) / 2 + 1e-12:.2f}')")


def test_a_total_may_be_worked_out_from_the_amounts_as_shown(tmp_path):
    source = (
        "bill = float(input())\ntip = bill * 0.153\ntax = bill * 0.0817\n"
        "print(f'Tip {tip:.2f}, tax {tax:.2f}')\nprint(f'Total {bill + tip + tax:.2f}')\n"
    )
    spec, _ = draft(tmp_path, source, ["41.37"])
    assert not lost(spec, source.replace("+ tip + tax", "+ round(tip, 2) + round(tax, 2)"))
    assert lost(spec, source.replace("+ tax:", "+ tax + 0.01:")) == {"total"}


@pytest.mark.slow
def test_a_secret_among_a_million_may_be_given_away(tmp_path):
    source = (
        "import random\nsecret = random.randint(1, 10**6)\n"
        "while (guess := int(input('Guess: '))) not in (0, secret):\n"
        "    print('Higher' if guess < secret else 'Lower')  # rule: hints\n"
        "print('It was', secret)\n"
    )
    spec, _ = draft(tmp_path, source, ["500000\n0"])
    assert not lost(spec, source.replace("randint(1, 10**6)", "randrange(10**6) + 1"))
    assert lost(spec, source.replace("'It was'", "'The number:'")) == {"wording"}


@pytest.mark.slow
def test_characters_that_are_drawn_and_then_shuffled_are_read_off_their_word(tmp_path):
    source = (
        "import random\ncount = int(input('How many?\\n'))\n"
        "parts = [random.choice(pool) for pool in ('yourKEY', '123') for _ in range(count)]\n"
        "random.shuffle(parts)\nprint('Your key is', ''.join(parts))\n"
    )
    spec, _ = draft(tmp_path, source, ["3"])
    assert [rule.id for rule in spec.rules] == ["wording", "flow", "key", "chance"]
    assert lost(spec, source.replace("Your key is", "Key:")) == {"wording"}
    assert lost(spec, source.replace("random.shuffle(parts)", "pass")) == {"chance"}
    assert lost(spec, source.replace("range(count)", "range(2)")) == {"key"}


@pytest.mark.slow
def test_a_draw_that_is_made_again_until_it_is_new_may_be_a_sample(tmp_path):
    source = (
        "import random\npicks = []\nwhile len(picks) < 4:\n"
        "    if (ball := random.randint(1, 30)) not in picks:\n        picks.append(ball)\n"
        "print('Balls:', *sorted(picks))\n"
    )
    spec, _ = draft(tmp_path, source, [""])
    program = "import random\nprint('Balls:', *sorted(random.sample(range(1, 31), 4)))"
    assert not lost(spec, program)
    assert lost(spec, program.replace("sample(range(1, 31), ", "choices(range(1, 31), k=")) == {
        "balls"
    }


def test_a_programs_own_store_may_have_any_format(tmp_path):
    source = (
        "with open('store.txt', 'a') as file:\n    file.write(input('Name: ') + ';')\n"
        "print(open('store.txt').read().split(';')[0], 'is kept')\n"
    )
    spec, _ = draft(tmp_path, source, ["Ada"])
    assert not lost(spec, source.replace(";", "|"))
    assert lost(spec, source.replace("print(open", "print('', open")) == {"wording"}


def test_a_turn_that_is_left_out_does_not_spoil_the_draws_after_it(tmp_path):
    source = (
        "import random\nfor lap in range(3):\n    print('You throw', random.randint(1, 6))\n"
        "    if input('Pass? ') == 'y':\n"
        "        print('I throw', random.randint(1, 6))  # rule: me\n"
    )
    spec, _ = draft(tmp_path, source, ["y\nn\ny"])
    assert lost(spec, source.replace("== 'y'", "== 'y' and lap == 0")) == {"me"}


def test_a_menu_choice_that_is_passed_over_is_never_typed(tmp_path):
    source = (
        "while True:\n    print('1 or 0')\n    choice = input('> ')\n"
        "    if choice == '1':\n        print('Twice:', 2 * input('Text: '))\n"
        "    elif choice == '0':\n        break\n"
    )
    spec, _ = draft(tmp_path, source, ["1\nword\n0"])
    assert not lost(spec, source.replace("elif choice == '0'", "else"))


def test_a_draw_that_shows_after_other_lines_is_read_in_any_words(tmp_path):
    source = (
        "import random\nhand = sorted(random.sample(range(1, 30), 3))\n"
        "print('Deal 1 of 1')\nprint('Cards:', hand)\nprint('Best:', hand[-1])\n"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert lost(spec, source.replace("Cards:", "You hold")) == {"wording"}


def test_a_game_keeps_only_the_files_that_it_needs(tmp_path):
    spec, unreached = draft(tmp_path, source_of("squeeze"), GAMES["squeeze"])
    first, _, missing = spec.examples
    assert (first.files, first.writes) == ({"in.txt": INPUTS["in.txt"]}, {"out.txt": "a b\nc\n"})
    assert missing.files == missing.writes == {}
    assert unreached == ["solution.py:4: never true: if len(sys.argv) != 3:"]


def test_a_function_is_tested_if_it_is_there(tmp_path):
    source = source_of("bank")
    spec, _ = draft(tmp_path, source, GAMES["bank"])
    assert '# defines: ["fee(amount)"]' in spec.path.read_text()
    assert not lost(spec, source.replace("fee", "charge"))
    unused = source.replace("fee", "charge") + "\ndef fee(amount):\n    print(2)\n"
    assert lost(spec, unused) == {"balance"}


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
@pytest.mark.slow
def test_a_program_in_c_is_graded_by_a_solution_in_python(tmp_path):
    spec, _ = draft(tmp_path, source_of("penalties"), GAMES["penalties"])
    keys = "file: kick.c\nbuild: [gcc, kick.c, -o, kick]\nrun: [./kick]"
    spec.path.write_text(spec.path.read_text().replace("file: mine.py", keys))
    program = """#include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        int main(void) {
            int kicks, goals = 0;
            struct timespec now;
            timespec_get(&now, TIME_UTC);
            srand(now.tv_nsec);
            printf("How many kicks? ");
            scanf("%d", &kicks);
            while (kicks--) puts(rand() % 10 < 7 ? goals++, "Goal!" : "Saved.");
            printf("Goals: %d\\n", goals);
        }"""
    spec = load_spec(spec.path)
    assert lost(spec, program.replace("goals = 0", "goals = 1")) == {"goals"}


@pytest.mark.parametrize(
    ("source", "game", "cause"),
    [
        ("print(", "", "solution.py:1: Python cannot read this"),
        ("print(1 / int(input()))", "0", "solution.py:1: the solution crashes with ZeroDivision"),
        ("input()\nwhile True:\n    pass", "a", "solution.py:2: the solution is still looping"),
        ("import time\nprint(time.time())", "", "solution.py:2: the solution reads the clock"),
        ("import socket", "", "solution.py:1: the solution imports socket"),
        (
            "import random\nprint(6 // random.randint(0, 2))",
            "",
            "solution.py:2: the solution crash",
        ),
        ("print(input())", "a\nb", 'ended before it read the reply "b"'),
        ("print(input())", "args: 'a", "never closed"),
        ("print(input())", "\0", "must be text"),
        ("print(set('abcdefghijklmnop'))", "", "must always go the same way"),
    ],
)
def test_what_cannot_be_drafted_is_refused_and_nothing_is_written(tmp_path, source, game, cause):
    with pytest.raises(GraderError, match=re.escape(cause)):
        draft(tmp_path, source, [game])
    assert not (tmp_path / "mine").exists()
