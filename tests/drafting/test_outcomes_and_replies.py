"""Small solutions whose outcomes have few words, or whose samples show few right replies."""

from grader.judge.plan import Plan
from grader.solution.game_history import History
from grader.solution.instrument import SolutionCode
from grader.solution.surroundings import Inputs
from tests.drafting.drafted import draft, lost
from tests.judge.in_process import graded

SHARE = """
top = int(input("Top: "))
bottom = int(input("Bottom: "))
while bottom == 0:
    print("Not zero!")
    bottom = int(input("Bottom: "))
print("Share:", top / bottom)
print("Finished.")
"""


def test_outcomes_that_only_a_number_tells_apart_have_a_rule_and_are_no_wording(tmp_path):
    source = "word = input('Word: ')\nprint('$20' if word.startswith('h') else '$100')"
    spec, _ = draft(tmp_path, source, ["hat", "hot", "cap"])
    assert [rule.id for rule in spec.rules] == ["wording", "flow", "says_20"]
    reworded = source.replace("Word: ", "Say something")
    assert graded(spec, reworded.replace("'h'", "'ha'")).lost() == {"wording", "says_20"}
    assert graded(spec, reworded.replace("$20", "You get 20")).lost() == {"wording"}


def test_outcomes_that_differ_in_a_number_may_be_reworded_alike(tmp_path):
    source = "print('Team 1 wins.' if int(input()) > int(input()) else 'Team 2 wins.')"
    spec, _ = draft(tmp_path, source, ["4\n3", "2\n5"])
    reworded = source.replace("wins.", "is the winner")
    assert graded(spec, reworded).lost() == {"wording"}
    assert graded(spec, reworded.replace(">", ">=")).lost() == {"wording", "team_wins"}


def test_a_mistake_in_the_first_runs_is_not_learnt_as_wording(tmp_path):
    source = (
        "year = int(input('Year: '))\nis_leap = year % 4 == 0 and (year % 100 or year % 400 == 0)\n"
        "print('Leap year.' if is_leap else 'Not leap year.')"
    )
    spec, _ = draft(tmp_path, source, ["2400", "1989", "2100", "2024"])
    own = source.replace("Not leap year.", "Short").replace("Leap year.", "Long")
    own = own.replace("Year: ", "When? ").replace(" or year % 400 == 0", "")
    for seed in 1, 2, 3:
        assert graded(spec, own, seed).lost() == {"wording", "leap_year"}


def test_a_farewell_does_not_stand_in_for_an_outcome_that_never_comes(tmp_path):
    source = (
        "hour = int(input('Hour: '))\nif 7 <= hour <= 8:\n    print('Breakfast')\n"
        "elif 12 <= hour <= 13:\n    print('Lunch')"
    )
    spec, _ = draft(tmp_path, source, ["7", "13", "22"])
    own = source.replace("Breakfast", "Toast").replace("12 <=", "14 <=") + "\nprint('So long')"
    assert graded(spec, own).lost() == {"wording", "breakfast"}


def test_a_verdict_may_stand_in_a_sentence_with_numbers_of_its_own(tmp_path):
    source = "mark = int(input('Mark: '))\nprint('Passed' if mark >= 50 else 'Failed')"
    spec, _ = draft(tmp_path, source, ["72"])
    said = source.replace("print(", "print('With', mark, 'of 100:', ") + "\nprint('Bye')"
    assert graded(spec, said).lost() == {"wording"}
    assert graded(spec, said.replace(">=", ">")).lost() == {"wording", "passed"}
    tossed = "import random\ninput('Mark: ')\nprint(random.choice(['Well done', 'Sorry']))"
    assert graded(spec, tossed).score == 0


def test_a_prompt_whose_only_sample_is_refused_is_given_right_replies_too(tmp_path):
    spec, _ = draft(tmp_path, SHARE, ["7\n0\n2"])
    assert graded(spec, SHARE.replace("while bottom == 0", "if True")).lost() == {"not_zero"}
    gives_up = SHARE.replace('    bottom = int(input("Bottom: "))\n', "").replace("while", "if")
    gives_up = gives_up.replace('print("Share', 'else: print("Share')
    assert graded(spec, gives_up).lost() == {"not_zero"}


def test_a_reply_that_goes_straight_to_a_function_to_be_validated_is_varied_in_shape(tmp_path):
    source = (
        "def is_code(text):\n    return 2 <= len(text) <= 5 and text[:2].isalpha()\n"
        "print('Good' if is_code(input('Code: ')) else 'Bad')"
    )
    spec, _ = draft(tmp_path, source, ["AB12", "1234"])
    assert lost(spec, source.replace("2 <=", "2 <")) == {"good"}


def test_only_the_choices_that_a_prompt_offers_are_typed_though_one_leads_to_an_else(tmp_path):
    asked = "input(\"Type 'easy' or 'hard': \")"
    spec, _ = draft(tmp_path, f"print('Turns:', 10 if {asked} == 'easy' else 5)", ["hard"])
    assert not graded(spec, f"print('Turns:', dict(easy=10, hard=5)[{asked}])").lost()


def test_a_function_that_is_not_required_may_have_another_job_but_not_print_its_result(tmp_path):
    source = "def twice(word):\n    return f'{word}-{word}'\nprint('Echo', twice(input()))"
    spec, _ = draft(tmp_path, source, ["tea"])
    other = "def twice(word):\n    if word[0] == ' ':\n        return f'{word}-{word[1:]}'\n"
    assert not lost(spec, other + "print('Echo' + twice(' ' + input()))")
    prints = "def twice(word):\n    print(f'Echo {word}-{word}')\ntwice(input())"
    assert lost(spec, prints) == {"echo"}


def test_two_replies_that_are_compared_with_each_other_stay_keys_of_the_table(tmp_path):
    source = (
        "BEATS = {'rock': 'scissors', 'paper': 'rock', 'scissors': 'paper'}\n"
        "one = input('One: ')\ntwo = input('Two: ')\n"
        "if one == two: print('Tie')\nelse: print('Won' if BEATS[one] == two else 'Lost')"
    )
    spec, _ = draft(tmp_path, source, ["rock\npaper", "paper\npaper", "scissors\npaper"])
    assert not graded(spec, source + "\nassert one in BEATS and two in BEATS").lost()


def test_right_lines_in_another_order_after_one_of_its_own_cost_only_wording(tmp_path):
    source = "meal = int(input())\nprint('Tip:', meal * 3)\nprint('Tax:', meal * 2)"
    spec, _ = draft(tmp_path, source, ["43"])
    own = (
        "meal = int(input())\nprint('Food', meal)\nprint('Levy', meal * 2)\nprint('Gift', meal * 3)"
    )
    assert graded(spec, own).lost() == {"wording"}


def test_two_draws_of_one_line_must_be_made_again_each_round(tmp_path):
    drawn = "a, b = random.randint(10, 99), random.randint(10, 99)"
    source = f"import random\nfor _ in range(3):\n    {drawn}\n    print(a, 'and', b)"
    spec, _ = draft(tmp_path, source, [""])
    once = f"import random\n{drawn}\nfor _ in range(3):\n    print(a, 'and', b)"
    assert not graded(spec, source).lost()
    assert graded(spec, once).lost() == {"chance"}


def test_a_try_too_few_costs_the_line_for_running_out(tmp_path):
    source = (
        "for _ in range(3):\n    if input('Word: ') == 'open':\n        print('Welcome')\n"
        "        break\n    print('Wrong')\nelse:\n    print('Locked')"
    )
    spec, _ = draft(tmp_path, source, ["shut\najar\nopen"])
    assert graded(spec, source.replace("(3)", "(2)")).lost() == {"locked"}


def test_a_wrong_turn_into_an_endless_loop_is_soon_given_up():
    source = b"n = int(input())\nif n < 0:\n    while n: n += 1\n    print('Up')\nprint('Done')"
    history = History(SolutionCode({"x.py": source}), Inputs(), ("5",))
    turned = history.turned(history.trace.lines[1].tests[0], 1).trace
    assert "still looping" in turned.failure.text
    assert turned.steps < 1000


def test_no_particular_draw_is_expected_of_a_line_that_shows_one_which_cannot_come(tmp_path):
    source = (
        "import random\ncode = random.choices('123', k=2) + random.choices('!#', k=1)\n"
        "random.shuffle(code)\nprint('Code:', ''.join(code))"
    )
    spec, _ = draft(tmp_path, source, [""])
    faults = [f for rule in graded(spec, source.replace("!#", "=@")).rules for f in rule.faults]
    assert {fault.expected for fault in faults} == {"Code: <code>"}


def test_a_title_quotes_the_instructors_own_game(tmp_path):
    spec, _ = draft(tmp_path, "print(input('Word: ').upper() * 2)", ["quince"])
    assert spec.rules[-1].title == 'Gets lines such as "QUINCEQUINCE" right'


def test_a_file_that_is_never_closed_is_written_as_python_writes_it(tmp_path):
    source = "with open('log.txt', 'w') as out:\n    out.write(input('Name: '))\nprint('Saved')"
    spec, _ = draft(tmp_path, source, ["Ann"])
    left_open = "def main(): pass\nout = open('log.txt', 'w')\nout.write(input('Name: '))\n"
    assert not lost(spec, left_open + "print('Saved')")


RIDE = """\
if int(input("Height: ")) >= 120:
    age = int(input("Age: "))
    if age < 12:
        print("Child tickets are $5.")
    else:
        print("Adult tickets are $12.")
    print("Queue", age % 4)
else:
    print("Too short.")
"""


def test_a_test_that_lets_the_work_go_on_belongs_to_its_refusal(tmp_path):
    spec, _ = draft(tmp_path, RIDE, ["130\n9", "150\n30", "100"])
    assert lost(spec, RIDE.replace(">= 120", "> 120")) == {"too_short"}


def test_a_number_tells_outcomes_apart_that_a_program_words_alike(tmp_path):
    spec, _ = draft(tmp_path, RIDE, ["130\n9", "150\n30", "100"])
    alike = RIDE.replace("Child tickets are", "Cost:").replace("Adult tickets are", "Cost:")
    assert lost(spec, alike) == {"wording"}
    assert lost(spec, RIDE.replace("$5", "$6")) - {"wording"}


def test_a_line_that_is_never_right_is_not_put_down_to_a_test_that_always_passes(tmp_path):
    source = (
        "def ask():\n    while True:\n        n = int(input('Number: '))\n        if n > 1:\n"
        "            return n\n        print('Invalid.')\n"
        "n = ask()\nfactors = [i for i in range(2, n + 1) if n % i == 0]\n"
        "print('It has', len(factors), 'factors')"
    )
    spec, _ = draft(tmp_path, source, ["0\n12", "7"])
    both = source.replace("n > 1", "n > 0").replace("len(factors)", "2 * len(factors)")
    assert lost(spec, both) == {"invalid", "factors"}


def test_the_questions_of_a_fixed_list_are_wording(tmp_path):
    source = (
        "QUIZ = [('What is two and two?', '4'), ('How many legs has a bee?', '6')]\nscore = 0\n"
        "for number, (question, answer) in enumerate(QUIZ, 1):\n"
        "    print(f'{number}. {question}')\n    score += input('Answer: ') == answer\n"
        "print('Score:', score)"
    )
    spec, _ = draft(tmp_path, source, ["4\n6", "3\n8"])
    assert lost(spec, source.replace("{number}. ", "").replace("a bee", "an ant")) == {"wording"}
    assert lost(spec, source.replace("'6'", "'8'")) == {"score"}


def test_a_card_whose_name_is_put_together_is_read_off_the_screen(tmp_path):
    source = (
        "import random\ndeck = [f'{r} of {s}' for s in ('Clubs', 'Hearts') for r in range(2, 11)]\n"
        "random.shuffle(deck)\nfor _ in range(3):\n    print(deck.pop())"
    )
    spec, _ = draft(tmp_path, source, [""])
    assert not Plan(spec, 1).model.survey.showing.hidden_places


def test_a_sum_of_too_many_dice_costs_one_rule(tmp_path):
    source = (
        "import random\nn = int(input('Dice: '))\n"
        "total = 0\nfor _ in range(n):\n    total += random.randint(1, 6)\nprint('Sum:', total)"
    )
    spec, _ = draft(tmp_path, source, ["3", "2"])
    assert lost(spec, source.replace("range(n)", "range(n + 1)")) == {"sum"}


def test_a_test_that_returns_a_text_belongs_to_the_line_that_shows_it(tmp_path):
    source = (
        "def advice():\n    if input('Rain? ') == 'y':\n        if input('Wind? ') == 'y':\n"
        "            return 'Stay in.'\n        return 'Take an umbrella.'\n    return 'Go out.'\n"
        "print('Advice:', advice())"
    )
    spec, _ = draft(tmp_path, source, ["y\ny", "y\nn", "n"])
    assert graded(spec, source.replace("Take an umbrella.", "Stay in.")).lost() == {"advice"}


def test_a_missing_branch_is_charged_though_the_other_shows_a_wrong_count(tmp_path):
    start = "count = 0\nwhile int(input('Number: ')):\n    count += 1\n"
    source = start + "if count == 0:\n    print('Nothing.')\nelse:\n    print('Count:', count)"
    spec, _ = draft(tmp_path, source, ["4\n7\n0", "0"])
    result = graded(spec, start + "print('Count:', max(count, 1))")
    assert result.lost() == result.failed() == {"nothing"}
