"""Programs that say things again, later or not at all, where their logic is right."""

import pytest

from tests.drafting.drafted import draft, lost
from tests.judge.in_process import graded

SEATS = """
def show():
    print("=======")
    for row in rows:
        print("|", row[0], row[1], "|")
    print("=======")

rows = [["-", "-"], ["-", "-"], ["-", "-"]]
show()
for guest in "ABC":
    while True:
        seat = int(input("Seat: "))
        if not 1 <= seat <= 6:
            print("No such seat.")
        elif rows[(seat - 1) // 2][(seat - 1) % 2] != "-":
            print("That seat is taken.")
        else:
            break
        pass
    rows[(seat - 1) // 2][(seat - 1) % 2] = guest
    show()
"""
SIZES = """
while True:
    print("Which size?")
    print("s - small")
    print("l - large")
    size = input()
    if size in ("s", "l"):
        break
    print("No such size.")
print("How many?")
print("Price:", int(input()) * (3 if size == "s" else 5))
"""
AGES = """
line = input()
while line != "end":
    print("Next year:", int(line) + 1)
    line = input()
"""
KIOSK = """
stock = 2
def has_stock():
    if stock == 0:
        print("Sold out.")
    return stock > 0

while (order := input("Order: ")) != "off":
    if order == "stock":
        print("Stock:", stock)
    elif order == "tea" and has_stock():
        print("Coins, please.")
        coins = int(input("Coins: "))
        if coins < 3:
            print("Too few.")
        else:
            stock -= 1
            print("Change:", coins - 3)
"""


@pytest.fixture(scope="module")
def kiosk(tmp_path_factory):
    game = "stock\ntea\n2\ntea\n5\ntea\n4\ntea\nstock\noff"
    return draft(tmp_path_factory.mktemp("kiosk"), KIOSK, [game])[0]


def test_a_board_shown_again_after_a_refusal_is_wording(tmp_path):
    spec, _ = draft(tmp_path, SEATS, ["1\n1\n9\n4\n6"])
    again = SEATS.replace("pass", "show()")
    assert graded(spec, again).lost() == {"wording"}
    assert graded(spec, again.replace("<= 6", "< 6")).lost() == {"wording", "seat_taken"}


def test_a_row_that_should_have_gone_is_not_merely_said_again(tmp_path):
    source = (
        "queue = []\nwhile (name := input('Name: ')) != 'q':\n"
        "    queue = queue[1:] if name == 'next' else [*queue, name]\n"
        "    for waiting in queue:\n        print('Waiting:', waiting)"
    )
    spec, _ = draft(tmp_path, source, ["Ada\nBob\nnext\nEve\nnext\nnext\nq"])
    assert graded(spec, source.replace("queue[1:]", "(queue[1:] or queue)")).lost() == {"waiting"}


def test_a_menu_that_is_not_shown_again_is_wording(tmp_path):
    spec, _ = draft(tmp_path, SIZES, ["x\ns\n4", "l\n2"])
    menu, rest = SIZES.removeprefix("\nwhile True:\n").split("    size = input()\n")
    once = f"if True:\n{menu}while True:\n    size = input()\n{rest}"
    assert graded(spec, once).lost() == {"wording"}
    assert graded(spec, SIZES.replace('size in ("s", "l")', "size")).lost() == {"no_such"}


def test_a_question_above_the_cursor_is_no_rule(tmp_path):
    source = (
        "print('Save?')\nif input() == 'yes':\n"
        "    print('Your name? (one word)')\n    print('Hi', input())"
    )
    spec, _ = draft(tmp_path, source, ["yes\nAda", "no"])
    assert [rule.id for rule in spec.rules] == ["wording", "flow", "hi"]
    assert graded(spec, source.replace("print('Your name? (one word)')", "pass")).lost() == {
        "wording"
    }


def test_lines_that_are_saved_up_or_come_early_have_moved(tmp_path):
    spec, _ = draft(tmp_path, AGES, ["7\n30\n30\n12\nend"])
    late = "for line in list(iter(input, 'end')):\n    print('Next year:', int(line) + 1)"
    assert graded(spec, late).lost() == {"wording"}
    assert "next_year" in graded(spec, late.replace("+ 1", "+ 2")).lost()
    assert "next_year" in graded(spec, late.replace("list(", "sorted(")).lost()


def test_a_closing_question_is_wording_and_carrying_on_is_not(tmp_path):
    source = "while int(input('Code: ')) != 42:\n    print('Wrong code.')\nprint('Open.')"
    spec, _ = draft(tmp_path, source, ["7\n42"])
    body = "".join(f"    {line}\n" for line in source.split("\n"))
    replays = f"while True:\n{body}    if input('Once more? (y/n) ') == 'n':\n        break"
    assert graded(spec, replays).lost() == {"wording"}
    endless = f"while True:\n{body}".replace("Code: ", "Number? ")
    assert graded(spec, endless).lost() == {"wording", "flow"}


def test_a_line_that_only_introduces_a_question_is_wording(kiosk):
    assert graded(kiosk, KIOSK.replace('print("Coins, please.")', "pass")).lost() == {"wording"}


def test_a_test_of_a_function_costs_the_rule_of_what_that_says(kiosk):
    assert graded(kiosk, KIOSK.replace("stock > 0", "stock > 1")).lost() == {"sold_out"}


def test_a_question_of_its_own_is_found_though_the_program_has_a_fault(kiosk):
    own = KIOSK.replace("Coins: ", "Pay: ").replace('"Too few."', 'coins, "is less than 3"')
    own += "    if input(\"More? 'Y' or 'N' \") != 'Y':\n        break"
    assert graded(kiosk, own).lost() == {"wording"}
    assert graded(kiosk, own.replace("coins - 3", "coins")).lost() == {"wording", "change"}


def test_a_heading_shares_the_rule_of_its_table(tmp_path):
    source = (
        "count = int(input('Count: '))\nif count > 2:\n    print('SQUARES')\n"
        "    for n in range(count):\n        print('Square:', n * n)"
    )
    spec, _ = draft(tmp_path, source, ["5", "1"])
    assert [rule.id for rule in spec.rules] == ["wording", "flow", "square"]


def test_a_zero_that_the_solution_never_comes_to_divide_by_is_not_ruled_on(tmp_path):
    start = "guests = int(input('Guests: '))\nif guests > 0:\n"
    each = "    for guest in range(1, guests):\n        print('Pays:', {})"
    spec, _ = draft(tmp_path, start + each.format("60 // (guests - 1)"), ["4", "0"])
    hoisted = start + "    share = 60 // (guests - 1)\n" + each.format("share")
    assert not graded(spec, hoisted).lost()


def test_an_amount_that_is_left_unrounded_is_a_slip(tmp_path):
    source = "print('Change:', round(int(input('Dimes: ')) * 0.1 - 0.3, 2))"
    spec, _ = draft(tmp_path, source, ["9", "27"])
    assert graded(spec, source.replace("round(", "(").replace(", 2)", ")")).lost() == {"wording"}
    assert graded(spec, source.replace("round(", "(").replace(", 2)", " + 1)")).lost() == {"change"}


def test_a_count_with_a_chosen_word_is_known_by_that_word(tmp_path):
    source = (
        "count = int(input('Count: '))\nif count <= 0:\n    print('Nothing')\n"
        "else:\n    print(count, 'coin' if count == 1 else 'coins')"
    )
    spec, _ = draft(tmp_path, source, ["3", "1", "0"])
    assert graded(spec, source.replace("else:", "if True:")).lost() - {"wording"}


def test_a_menu_is_played_at_length_after_a_long_start(tmp_path):
    source = (
        "total = sum(int(input('Mark: ')) for _ in range(25))\n"
        "while (choice := input('Choice: ')) != 'q':\n"
        "    if choice == 'd':\n        total *= 2\n"
        "    elif choice == 'i':\n        total += 1\n"
        "    elif choice == 's':\n        print('Total:', total)"
    )
    spec, _ = draft(tmp_path, source, ["5\n" * 25 + "d\ns\ni\ns\nq"])
    forgets = source.replace("total += 1", "total = start = start + 1")
    assert graded(spec, forgets.replace("total = sum", "total = start = sum")).lost() == {"total"}


def test_a_menu_that_never_comes_round_again_loses_the_flow(kiosk):
    assert graded(kiosk, KIOSK + "    break").failed() == {"flow"}


def test_a_row_too_many_is_a_fault_though_it_has_no_words(tmp_path):
    source = (
        "ages = {}\nwhile name := input('Name: '):\n    ages[name] = int(input('Age: '))\n"
        "for name in sorted(ages):\n    if ages[name] > 17:\n        print(name)"
    )
    spec, _ = draft(tmp_path, source, ["Ada\n30\nBob\n12\nCyd\n18\n\n"])
    for old, new in ("> 17", ">= 17"), ("> 17", "> 0"), ("t(name)", "t(name); print(name)"):
        assert graded(spec, source.replace(old, new)).lost() == {"name"}
    assert graded(spec, source + "\nprint('Done')").lost() == {"wording"}


def test_rules_for_lines_that_read_alike_are_told_apart_by_their_choice(tmp_path):
    source = (
        "choice = input('Choice: ')\nsize = int(input('Size: '))\n"
        "if choice == 'a':\n    print('Result:', size * size)\n"
        "elif choice == 'e':\n    print('Result:', 4 * size + len(choice))"
    )
    spec, _ = draft(tmp_path, source, ["a\n3", "e\n5"])
    assert {rule.title for rule in spec.rules[2:]} == {
        'Gets "Result: ..." right for the choice "a"',
        'Gets "Result: ..." right for the choice "e"',
    }


def test_a_function_that_is_not_required_may_go_by_the_programs_variables(tmp_path):
    source = "def area(side):\n    return side * side\nprint('Area:', area(int(input('Side: '))))"
    spec, _ = draft(tmp_path, source, ["4", "9"])
    own = "size = int(input('Side: '))\ndef area(side):\n    return size * size\n"
    assert not lost(spec, own + "print('Area:', area(size))")


@pytest.mark.slow
def test_the_indent_of_a_row_of_numbers_is_no_mere_wording(tmp_path):
    source = (
        "size = int(input('Size: '))\nfor row in range(1, size + 1):\n"
        "    for _ in range(size - row):\n        print('  ', end='')\n"
        "    for n in range(row):\n        print(n + 1, end=' ')\n    print()"
    )
    spec, _ = draft(tmp_path, source, ["5"])
    assert graded(spec, source.replace("size - row", "0")).lost() - {"wording"}


def test_a_bare_row_that_should_have_gone_is_a_fault(tmp_path):
    source = (
        "names = []\nwhile (name := input('Name: ')) != 'q':\n"
        "    names = (names[1:] or names) if name == 'next' else [*names, name]\n"
        "    for waiting in names:\n        print(waiting)"
    )
    spec, _ = draft(tmp_path, source, ["Ada\nBob\nnext\nEve\nnext\nq"])
    assert graded(spec, source.replace("names[1:] or ", "")).lost() == {"names"}


def test_lines_may_move_in_words_of_the_programs_own(tmp_path):
    start = "dogs = int(input('Guests: ')) * 3\n"
    source = start + (
        "print('Packs of dogs:', dogs // 10 + 1)\nprint('Packs of buns:', dogs // 8 + 1)\n"
        "print('Dogs left:', 10 - dogs % 10)\nprint('Buns left:', 8 - dogs % 8)"
    )
    spec, _ = draft(tmp_path, source, ["14"])
    own = start + (
        "print(dogs // 8 + 1, 'packs of buns')\nprint(dogs // 10 + 1, 'packs of dogs')\n"
        "print('There are', 8 - dogs % 8, 'buns left')\n"
        "print('There are', 10 - dogs % 10, 'dogs left')"
    )
    assert graded(spec, own).lost() == {"wording"}
    assert graded(spec, own.replace("// 8", "// 7")).lost() == {"wording", "packs_buns"}


def test_a_line_that_moves_above_a_table_is_not_taken_for_its_heading(tmp_path):
    start = "marks = [int(input('Mark: ')) for _ in range(3)]\n"
    table = "for mark in marks:\n    print('Twice', mark, 'is', 2 * mark)\n"
    spec, _ = draft(
        tmp_path, f"{start}print('TABLE')\n{table}print('Sum:', sum(marks))", ["9\n5\n7"]
    )
    assert graded(spec, f"{start}print('They make', sum(marks))\n{table}").lost() == {"wording"}


def test_two_outcomes_may_come_in_the_other_order(tmp_path):
    start = "age = int(input('Age: '))\n"
    lines = (
        "if age > 20:\n    print('Over by', age - 20)\n",
        "if age < 60:\n    print('Under by', 60 - age)\n",
    )
    spec, _ = draft(tmp_path, start + "".join(lines), ["40", "70", "10"])
    assert graded(spec, start + "".join(reversed(lines))).lost() == {"wording"}


def test_one_line_may_do_for_two_that_always_come_together(tmp_path):
    source = (
        "while (code := input('Code: ')) != 'q':\n    if len(code) == 3:\n"
        "        print('That fits.')\n        print('Let us go on.')\n"
        "    else:\n        print('No good.')"
    )
    spec, _ = draft(tmp_path, source, ["abc\nde\nq"])
    short = source.replace("print('Let us go on.')", "pass")
    assert graded(spec, short).lost() == {"wording"}
    assert graded(spec, short.replace("print('That fits.')", "pass")).lost() == {"fits"}


def test_an_amount_in_thousands_that_is_left_unrounded_is_a_slip(tmp_path):
    source = "print(f'Saved: ${int(input()) * 99 * 0.4:,.2f}')"
    spec, _ = draft(tmp_path, source, ["101"])
    assert graded(spec, source.replace(":,.2f", "")).lost() == {"wording"}


def test_a_line_after_a_loop_that_may_return_is_an_outcome(tmp_path):
    source = (
        "def main():\n    for turn in range(3):\n        if input('Word: ') == 'open':\n"
        "            print('In on try', turn)\n            return\n    print('Locked out.')\nmain()"
    )
    spec, _ = draft(tmp_path, source, ["shut\nopen", "one\ntwo\nsix"])
    assert graded(spec, source.replace("print('Locked out.')", "pass")).lost() == {"locked_out"}


def test_a_list_that_is_wrong_costs_once_though_it_is_tested_first(tmp_path):
    source = (
        "kept = []\nwhile (amount := int(input('Amount: '))) != 0:\n"
        "    if amount <= 50:\n        kept.append(amount)\n"
        "    if not kept:\n        print('Nothing yet.')\n"
        "    for each in kept:\n        print('Kept:', each)"
    )
    spec, _ = draft(tmp_path, source, ["70\n20\n90\n0"])
    assert graded(spec, source.replace("<= 50", "<= 75")).lost() == {"kept"}


def test_a_cent_that_is_lost_costs_one_rule_whichever_coin_shows_it(tmp_path):
    source = "cents = round(float(input('Change: ')) * 100)\n" + "".join(
        f"{coin}, cents = divmod(cents, {worth})\nif {coin}:\n    print('{coin}:', {coin})\n"
        for coin, worth in (("quarters", 25), ("dimes", 10), ("nickels", 5), ("pennies", 1))
    )
    spec, _ = draft(tmp_path, source, ["4.35", "0.29", "1.15"])
    assert len(graded(spec, source.replace("round(", "int(")).lost()) == 1


def test_a_line_may_be_split_into_a_picture_and_a_sentence(tmp_path):
    source = (
        "seen = ''\nfor left in range(4, 0, -1):\n    seen += input('Letter: ')\n"
        "    shown = ' '.join(c if c in seen else '_' for c in 'tiger')\n"
        "    print('Word:', shown, ' Tries:', left)"
    )
    spec, _ = draft(tmp_path, source, ["t\nx\ne\nr"])
    split = source.replace("'Word:', shown, ' Tries:'", "shown + '\\nChances remaining:'")
    assert graded(spec, split).lost() == {"wording"}
    assert graded(spec, split.replace("', left", "', left + (left == 2)")).lost() == {
        "wording",
        "word",
    }


def test_a_closing_pause_that_is_left_out_costs_only_wording(tmp_path):
    game = "n = int(input('Number: '))\nif n > 5:\n    print('Large')\nelse:\n    print('Small')\n"
    spec, _ = draft(tmp_path, game + "input('Press Enter to exit.')", ["7\n\n", "2\n\n"])
    assert graded(spec, game).lost() == {"wording"}
    assert graded(spec, game.replace("Large", "Big")).lost() == {"wording"}
    assert graded(spec, game.replace("> 5", ">= 5")).lost() == {"wording", "large"}


def test_a_test_that_raises_answers_for_what_its_handler_prints(tmp_path):
    source = (
        "try:\n    age = int(input('Age: '))\n    if age < 18:\n        raise ValueError\n"
        "    print('Rate:', 220 - age)\nexcept ValueError:\n    print('Invalid age.')"
    )
    spec, _ = draft(tmp_path, source, ["30", "12"])
    assert graded(spec, source.replace("<", "<=")).lost() == {"invalid_age"}


def test_thousands_of_debugging_lines_cost_only_wording(tmp_path):
    start, end = "n = int(input('Years: '))\n", "print('Hours:', n * 8760)"
    spec, _ = draft(tmp_path, start + end, ["3"])
    noise = "for i in range(2500):\n    print('debug: the hour is now', i, 'of many')\n"
    assert graded(spec, start + noise + end).lost() == {"wording"}


def test_a_list_on_the_line_of_its_reworded_heading_is_wording(tmp_path):
    rows = "print('The sorted list is:')\nfor n in sorted(numbers):\n    print(n)"
    source = f"numbers = []\nwhile n := int(input('Number: ')):\n    numbers.append(n)\n{rows}"
    spec, _ = draft(tmp_path, source, ["5\n18\n-12\n7\n0", "3\n1\n2\n0"])
    joined = source.replace(rows, "print('Sorted list: ', sorted(numbers))")
    assert graded(spec, joined).lost() == {"wording"}
