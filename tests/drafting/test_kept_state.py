"""Solutions that keep a table, a board or a balance, and show it by several lines."""

import pytest

from grader.judge.models.solution import survey_of
from tests.drafting.drafted import draft, lost
from tests.judge.in_process import graded, lost_with

STOCK = """
stock = {"pear": 4, "apple": 10}
while (choice := input("Choice: ")) != "quit":
    if choice == "add":
        stock[input("Item: ")] = 1
    elif choice == "list":
        for item in sorted(stock):
            print(f"{item}: {stock[item]}")  # rule: listing
"""
LIBRARY = """
out = {"Dune": False, "Emma": False, "Ulysses": False}
while (command := input("Command: ")) != "quit":
    if command == "list":
        for title in out:
            print(f"Book {title} is {'out' if out[title] else 'in'}")  # rule: listing
    else:
        title = input("Title: ")
        if command == "borrow":
            out[title] = True
            print("Enjoy it.")  # rule: borrow
        else:
            out[title] = False
            print("Thank you.")  # rule: give_back
print(sum(out.values()), "on loan")  # rule: count
"""
ACCOUNT = """
balance = 0.0
while (words := input("Command: ").split())[0] != "exit":
    if words[0] == "deposit":
        balance += float(words[1])
    elif words[0] == "withdraw":
        if float(words[1]) > balance:
            print("Too much.")  # rule: refusal
        else:
            balance -= float(words[1])
    elif words[0] == "balance":
        print(f"Balance: {balance:.2f}")  # rule: balance
"""
SEATS = """
hall = [["free"] * 2 for _ in range(2)]
for _ in range(3):
    row, seat = int(input("Row: ")), int(input("Seat: "))
    if hall[row - 1][seat - 1] == "sold":
        print("That is taken.")  # rule: taken
    hall[row - 1][seat - 1] = "sold"
    for seats in hall:
        print("Row:", " ".join(seats))  # rule: hall
"""
WAGES = """
totals, late = {}, []
for _ in range(3):
    name, team, hours = input("Name: "), input("Team (a/b): "), int(input("Hours: "))
    totals[team] = totals.get(team, 0) + hours
    if hours > 40:
        late.append(name)
for team in sorted(totals):
    print(f"Team {team} worked {totals[team]}")  # rule: teams
print("In all", sum(totals.values()))  # rule: total
print("Overtime:", ", ".join(["Boss", *late]))  # rule: overtime
"""
COMMONEST = """
words = input("Text: ").split()
for word in sorted(set(words))[:2]:
    print(f"{word} -> {words.count(word)}")  # rule: table
"""
LOAN = """
debt, payment = float(input("Debt: ")), float(input("Payment: "))
if payment <= debt / 100:
    print("It will never be paid.")
else:
    while debt > 0:
        debt = debt * 1.01 - payment
        print(f"Left: {debt:.2f}")
"""
SHOP = """
stock = {"apple": 10, "pear": 4}
while (choice := input("Choice: ")) != "quit":
    if choice == "sell":
        item = input("Item: ")
        stock[item] -= 1
        print(f"Sold. {stock[item]} left.")  # rule: sold
    elif choice == "list":
        for item, count in stock.items():
            print(f"{item}: {count}")  # rule: listing
    elif choice == "total":
        print("In all:", sum(stock.values()))  # rule: total
"""
WALK = """
metres = float(input("Metres: "))
miles = metres / 1609.34
print("Miles:", round(miles, 3))  # rule: miles
print("Minutes:", round(miles * 20, 1))  # rule: minutes
"""
EVENS = """
numbers = [int(word) for word in input("Numbers: ").split()]
print("Evens:", sum(n for n in numbers if n % 2 == 0))  # rule: evens
print("Mean:", round(sum(numbers) / len(numbers), 2))  # rule: mean
print("Sorted:", sorted(numbers))  # rule: sorted
"""
BADGE = """
name = input("Name: ").title()
print(f"Hello {name}.")  # rule: greeting
width = float(input("Width: "))
print(f"Badge [{name}]")  # rule: badge
print("Area:", width * float(input("Height: ")))  # rule: area
"""
LETTERS = """
while input("Play or quit? ") == "play":
    tried, lives = [], 2
    while lives:
        print("Tried:", "".join(tried))  # rule: tried
        tried.append(input("Letter: "))
        if tried[-1] == "q":
            print("Found it.")  # rule: found
            break
        lives -= 1
    else:
        print("No lives left.")  # rule: lives
"""


def test_rows_out_of_order_cost_their_rule_and_no_wording(tmp_path):
    spec, _ = draft(tmp_path, STOCK, ["add\nfig\nlist\nadd\nkiwi\nlist\nquit"])
    assert lost_with(spec, STOCK, "sorted(stock)", "stock") == {"listing"}


def test_a_branch_that_forgets_to_set_a_table_pays_for_every_line_that_shows_it(tmp_path):
    game = "borrow Dune borrow Emma list return Dune list borrow Ulysses return Emma list quit"
    spec, _ = draft(tmp_path, LIBRARY, [game.replace(" ", "\n")])
    assert lost_with(spec, LIBRARY, "out[title] = True", "pass") == {"borrow"}
    # A return changes the table too seldom to be singled out, but it still costs only once.
    assert len(lost_with(spec, LIBRARY, "out[title] = False", "pass")) == 1


def test_a_command_gets_other_amounts_and_no_junk(tmp_path):
    game = "deposit 120.50\nwithdraw 20\nbalance\nwithdraw 500\ndeposit 8\nexit"
    spec, _ = draft(tmp_path, ACCOUNT, [game])
    assert lost_with(spec, ACCOUNT, "> balance", ">= balance") == {"refusal"}
    assert not graded(spec, f"{ACCOUNT}    else:\n        print('Unknown command.')\n").lost()


def test_a_test_of_a_board_follows_from_its_wrong_rows(tmp_path):
    spec, _ = draft(tmp_path, SEATS, ["1\n2\n2\n1\n1\n2"])
    assert lost_with(spec, SEATS, " for _ in range(2)]", "] * 2") == {"hall"}


@pytest.fixture(scope="module")
def wages(tmp_path_factory):
    game = "Ann a 38 Bob b 45 Cyd a 42".replace(" ", "\n")
    return draft(tmp_path_factory.mktemp("wages"), WAGES, [game])[0]


def test_a_sum_of_wrong_entries_is_let_off(wages):
    assert lost_with(wages, WAGES, "totals.get(team, 0) + ", "") == {"teams"}
    assert lost_with(wages, WAGES, "get(team, 0)", "get(team, 1)") == {"teams"}


def test_a_wrong_table_does_not_excuse_what_only_shares_its_input(wages):
    wrong = WAGES.replace("totals.get(team, 0) + ", "")
    assert lost_with(wages, wrong, "hours > 40", "hours >= 40") == {"teams", "overtime"}


def test_a_name_too_many_in_a_list_is_no_slip_of_wording(wages):
    assert lost_with(wages, WAGES, "hours > 40", "hours >= 40") == {"overtime"}
    assert lost_with(wages, WAGES, "*late]))", '*late]), "(over 40)")') == {"wording"}


def test_a_further_row_of_the_input_is_wrong_and_a_summary_is_not(tmp_path):
    spec, _ = draft(tmp_path, COMMONEST, ["the cat saw the dog"])
    assert lost_with(spec, COMMONEST, "[:2]", "[:3]") == {"table"}
    assert graded(spec, f"{COMMONEST}print('Total ->', len(words))").lost() == {"wording"}


def test_no_game_has_a_table_far_longer_than_the_samples(tmp_path):
    survey = survey_of(draft(tmp_path, LOAN, ["1000\n200", "5000\n40"])[0])
    lengths = [len(survey.script(seed, seed).turns[-1].lines) for seed in range(1, 61)]
    assert 20 < max(lengths) < 160


def test_a_wrong_entry_at_the_start_costs_once_and_a_wrong_sum_of_it_costs_too(tmp_path):
    spec, _ = draft(
        tmp_path, SHOP, ["list sell pear total sell apple list quit".replace(" ", "\n")]
    )
    wrong = SHOP.replace('"pear": 4', '"pear": 5')
    assert graded(spec, wrong).lost() == {"listing"}
    assert lost_with(spec, wrong, "sum(stock.values())", "len(stock)") == {"listing", "total"}


@pytest.mark.parametrize("mistake", ["/ 1600", "* 1609.34"])
def test_a_rounded_number_is_carried_forward_however_far_out_it_is(tmp_path, mistake):
    spec, _ = draft(tmp_path, WALK, ["5000", "812.5"])
    assert lost_with(spec, WALK, "/ 1609.34", mistake) == {"miles"}


def test_a_list_that_is_shown_rightly_excuses_nothing(tmp_path):
    spec, _ = draft(tmp_path, EVENS, ["4 7 10", "3 8 8 1 6 5 2"])
    wrong = EVENS.replace("% 2", "% 3")
    assert lost_with(spec, wrong, "), 2))", "), 1))") == {"evens", "mean"}


def test_what_is_not_reset_for_a_second_game_costs_once_and_is_named(tmp_path):
    spec, _ = draft(tmp_path, LETTERS, ["play a b play c q quit".replace(" ", "\n")])
    start = "    tried, lives = [], 2\n"
    result = graded(spec, start.strip() + LETTERS.replace(start, ""))
    (rule,) = (rule for rule in result.rules if rule.faults)
    assert result.lost() == {rule.id}
    assert "only after the first round" in rule.faults[0].message


@pytest.fixture(scope="module")
def badge(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("badge"), BADGE, ["ann lee\n1.5\n2.25", "bo li\n3\n0.5"])[
        0
    ]


def test_a_wrong_text_costs_once_however_often_it_is_shown(badge):
    assert lost_with(badge, BADGE, ".title()", ".capitalize()") == {"greeting"}
    wrong = BADGE.replace(".title()", ".capitalize()")
    assert lost_with(badge, wrong, "[{name}]", "[{name[1:]}]") == {"greeting", "badge"}


def test_a_wrong_text_does_not_excuse_a_crash_on_a_reply(badge):
    wrong = BADGE.replace("float(", "int(")
    assert (crash := lost(badge, wrong)) == {"area", "wording"}
    assert lost(badge, wrong.replace(".title()", ".capitalize()")) == crash | {"greeting"}


def test_state_that_is_meant_to_last_is_never_said_to_need_a_reset(tmp_path):
    source = """
class Jar:
    def __init__(self):
        self.coins = 0
    def add(self, count):
        self.coins += count
        print("The jar has", self.coins)

def main(jar):
    while (count := int(input("Coins: "))) != 0:
        jar.add(count)

main(Jar())
"""
    spec, _ = draft(tmp_path, source, ["4\n7\n2\n0"])
    result = graded(spec, source.replace("+= count", "= count"))
    (fault,) = (fault for rule in result.rules for fault in rule.faults)
    assert "reset" not in fault.message
