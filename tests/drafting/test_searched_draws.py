"""Solutions with too many hidden outcomes to follow, whose draws are searched for."""

from functools import cache

import pytest

from grader.errors import GraderError
from grader.grading.grade import grade
from grader.spec.load import load_spec
from tests.drafting.drafted import MACHINE, draft, lost, source_of
from tests.judge.in_process import changed, graded

pytestmark = pytest.mark.slow

GAMES = {
    "flips": ["20", "7"],
    "dice_sum": ["10", "3"],
    "jumble": ["apple\n\n"],
    "soft_ace": ["y\nn"],
}
# The luck that it is given then says nothing of what it draws.
OTHER_LUCK = "import random\nfor _ in range(7):\n    random.random()\n"


@pytest.fixture(scope="module")
def spec_of(tmp_path_factory):
    return cache(lambda name: draft(tmp_path_factory.mktemp(name), source_of(name), GAMES[name])[0])


def with_other_luck(name, *pairs):
    return OTHER_LUCK + changed(source_of(name), *pairs)


@pytest.mark.parametrize("name", GAMES)
def test_a_right_program_with_other_luck_gets_full_marks(spec_of, name):
    assert spec_of(name).draws == "searched"
    assert not lost(spec_of(name), with_other_luck(name))


def test_a_program_that_draws_in_another_style_gets_full_marks(spec_of):
    source = with_other_luck("flips", ("random.randint(0, 1) == 0", "random.random() > 0.5"))
    assert not graded(spec_of("flips"), source).lost()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("flips", '"Heads:", heads', 'f"Of {n} flips,", heads, "were heads"'),
        ("flips", 'heads)\nprint("Tails:"', 'heads, "and tails:"'),
        ("dice_sum", "The sum is", "Total of your 6-sided dice:"),
        ("jumble", "The jumble is:", "Unscramble this:"),
        ("soft_ace", "You lose.", "Too bad"),
    ],
)
def test_other_words_cost_only_wording(spec_of, name, old, new):
    assert lost(spec_of(name), with_other_luck(name, (old, new))) == {"wording"}


def test_lines_in_another_order_cost_only_wording(tmp_path):
    start = "import random\nnums = [random.randint(1, 100) for _ in range(10)]\n"
    most, least = "print('Largest:', max(nums))\n", "print('Smallest:', min(nums))\n"
    spec, _ = draft(tmp_path, start + most + least, [""])
    assert graded(spec, OTHER_LUCK + start + least + most).lost() == {"wording"}


@pytest.mark.parametrize(
    ("name", "old", "new", "rule"),
    [
        ("flips", "tails += 1", "pass", "tails"),
        ("flips", "heads += 1", "pass", "heads"),
        ("flips", "randint(0, 1)", "randint(0, 2)", "chance"),
        ("flips", "heads = 0", "random.seed(3); heads = 0", "chance"),
        ("dice_sum", "total / n", "total // n", "average"),
        ("dice_sum", "randint(", "randrange(", "chance"),
        ("jumble", "random.randrange(len(word))", "0", "chance"),
        ("soft_ace", "s > score(dealer)", "s >= score(dealer)", "lose"),
        ("soft_ace", "< 17", "< 16", "dealers_cards"),
    ],
)
def test_one_mistake_costs_its_own_rule(spec_of, name, old, new, rule):
    assert lost(spec_of(name), with_other_luck(name, (old, new))) == {rule}


def test_counts_that_do_not_add_up_cost_one_rule(spec_of):
    rules = graded(spec_of("flips"), with_other_luck("flips", ("range(n)", "range(1, n)"))).lost()
    assert rules in ({"heads"}, {"tails"})


def test_a_report_gives_no_guess_as_the_value_that_was_due(spec_of):
    result = graded(spec_of("dice_sum"), with_other_luck("dice_sum", ("total +=", "total =")))
    fault = next(rule for rule in result.rules if rule.id == "sum").faults[0]
    assert fault.expected == "The sum is <total>"
    assert "cannot come up" in fault.message


def test_a_solution_that_the_search_cannot_follow_is_refused_at_that_line(tmp_path):
    source = (
        "import random\nrolls = [random.randint(1, 6) for _ in range(12)]\n"
        "print('Code:', int(''.join(map(str, rolls))) * 7919 % 1000003)"
    )
    with pytest.raises(GraderError, match=r"solution.py:3: the grader cannot always tell"):
        draft(tmp_path, source, [""])


WRITER = """
import random
count = int(input("How many numbers? "))
with open("numbers.txt", "w") as out:
    for _ in range(count):
        out.write(f"{random.randint(1, 500)}\\n")
print("They are in numbers.txt")
"""


@pytest.fixture(scope="module")
def writer(tmp_path_factory):
    return draft(tmp_path_factory.mktemp("writer"), WRITER, ["5", "12"])[0]


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("randint(1, 500)", "randrange(500) + 1", set()),
        ("They are in", "See", {"wording"}),
        ("range(count)", "range(1, count)", {"file"}),
        ("1, 500", "1, 1000", {"file"}),
        ("1, 500", "1, 100", {"chance"}),
        ("count =", "random.seed(1)\ncount =", {"chance"}),
    ],
)
def test_draws_that_show_only_in_a_file_are_read_from_it(writer, old, new, rules):
    assert lost(writer, OTHER_LUCK + WRITER.replace(old, new)) == rules


def test_a_spec_without_the_key_is_told_to_add_it(spec_of):
    path = spec_of("flips").path.with_name("bare.yaml")
    path.write_text(spec_of("flips").path.read_text().replace("draws: searched\n", ""))
    with pytest.raises(GraderError, match="add `draws: searched` to the spec"):
        graded(load_spec(path), source_of("flips"))


def test_replies_that_foresee_the_luck_do_not_make_results_look_too_good(tmp_path):
    source = (
        "import random\nguess = int(input('Guess: '))\n"
        "total = sum(random.randint(1, 6) for _ in range(8))\n"
        "print('Total', total, 'and you are out by', abs(total - guess))\n"
        "if guess == total:\n    print('Spot on')"
    )
    spec, _ = draft(tmp_path, source, ["30"])
    assert not graded(spec, source).lost()


def test_a_flood_of_numbers_is_stopped_and_told_as_one(spec_of):
    source = with_other_luck(
        "flips", ("range(n)", "range(100_000):\n    print(i)\nfor i in range(n)")
    )
    faults = [fault for rule in graded(spec_of("flips"), source).rules for fault in rule.faults]
    assert any(fault.stage == "runaway" for fault in faults)


def test_a_program_that_lists_each_hidden_draw_loses_only_wording(tmp_path):
    source = (
        "import random\nevens = 0\nfor _ in range(100):\n    n = random.randint(1, 1000)\n"
        "    if n % 2 == 0:\n        evens += 1\n    pass\n"
        "print('Even:', evens)\nprint('Odd:', 100 - evens)"
    )
    spec, _ = draft(tmp_path, source, [""])
    listed = OTHER_LUCK + source.replace("pass", "print(n)").replace("Even:", "Evens")
    assert graded(spec, listed).lost() == {"wording"}


def test_a_report_on_a_file_of_draws_blames_no_line_that_may_be_right(writer):
    short = WRITER.replace("range(count)", "range(1, count)")
    result = grade(writer, {writer.file: short.encode()}, seed=1, open_runner=MACHINE, causes=False)
    fault = next(rule for rule in result.rules if rule.id == "file").faults[0]
    assert "found no draws that give numbers.txt" in fault.message
    assert fault.expected is fault.actual is None


def test_a_code_of_letters_and_digits_in_two_forms_is_followed(tmp_path):
    source = (
        "from random import randint\n"
        "def some(count, first, last):\n"
        "    return ''.join(chr(randint(ord(first), ord(last))) for _ in range(count))\n"
        "if randint(1, 2) == 1:\n    plate = some(3, 'A', 'Z') + some(3, '0', '9')\n"
        "else:\n    plate = some(4, '0', '9') + some(3, 'A', 'Z')\nprint(plate)"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert not graded(spec, OTHER_LUCK + source).lost()
    assert graded(spec, source.replace("some(4", "some(3")).lost() == {"plate"}
    fault = graded(spec, source.replace("== 1", "> 0")).rules[-1].faults[0]
    assert "the results in lines such as" in fault.message
