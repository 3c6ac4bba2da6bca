"""Slips and bugs unlike those under reference/: each must cost its own rule and no other."""

from functools import cache
from pathlib import Path

import pytest

import grader
from grader.spec.catalog import find_spec
from tests.judge.in_process import graded

pytestmark = pytest.mark.slow

LIVES = 'print(f"You have {self.lives} {noun} remaining")'
BOARD = 'print(f"The word is:  {self.board()}")'
GALLOWS = r'print(" ___\n |  |\n |  " + "O|/"[: 6 - self.lives] + "\n_|_")'

SLIPS = {
    "every line reworded": (
        "hangman",
        *("You have {self.lives} {noun} remaining", "Lives left: {self.lives}"),
        *("The word is:  {self.board()}", "{' '.join(self.board())}"),
        *("The following letters have already been guessed:  {self.guessed}", "Used: {self.used}"),
        *("self.used", "', '.join(self.guessed)"),
        *("Enter a letter: ", "> ", "Enter a new letter: ", "> "),
        *("Letter has already been guessed.", "You tried that one"),
        *("{letter} is in the word", "Good guess!", "{letter} is not in the word", "Nope."),
        *("You guessed it!  The word is {self.word}", "You win!"),
        *('"Sorry you lose"', 'f"Game over. It was {self.word}"'),
        *("Do you want to play again? (y/n) ", "Again? "),
    ),
    "a gallows": ("hangman", LIVES, f"{GALLOWS}; {LIVES}"),
    "status lines swapped": ("hangman", LIVES, "pass", BOARD, f"{BOARD}; {LIVES}"),
    "dashes for blanks": ("hangman", 'else "_"', 'else "-"'),
    "one prompt for both": ("hangman", "Enter a new letter: ", "Enter a letter: "),
    "status once more at the end": (
        "hangman",
        *("        if self.is_won():", "        self.show_status()\n        if self.is_won():"),
    ),
    "a pause": ("hangman", '    again = "y"', '    again = "y"; input("Press Enter to start")'),
    "asks for a name": (
        "hangman",
        *('    again = "y"', '    again = "y"; name = input("Hello!\\nWhat is your name? ")'),
        *('"Sorry you lose"', 'f"Sorry {name}, you lose"'),
    ),
    "asks whether to begin": (
        "hangman",
        *('    again = "y"', '    again = input("Would you like to play hangman? (y/n) ")'),
    ),
    "asks for a name and a yes": (
        "math_practice",
        "    quiz(count=",
        '    assert input("Name: ") and input("Ready? (yes/no) ") == "yes"\n    quiz(count=',
    ),
    "asks for a level": (
        "hangman",
        *('    again = "y"', '    again = "y"; {"easy": 1}[input("Level (easy/hard): ")]'),
    ),
    "a menu first": (
        "flashcards",
        *("    score = 0", '    score = int(input("1. Play\\n2. Quit\\nChoice: ")) - 1'),
    ),
    "asks for a name, an age and a colour": (
        "anagrams",
        "    play(random",
        '    input("Name: "); int(input("How old are you? ")); input("Colour? ")\n    play(random',
    ),
    "prompt printed": ("anagrams", 'input("Guess: ")', '(print("Guess: ") or input())'),
    "letters as a list": ("anagrams", '" ".join(random', '"Unscramble: " + str(random'),
    "letters downwards": ("anagrams", '" ".join(', r'"\n".join('),
    "random praise": ("anagrams", '"Correct!"', 'random.choice(["Yes!", "Great!", "Well done"])'),
    "sum as the prompt": (
        "math_practice",
        *("        print(question)\n", "", '"Answer: "', 'f"What is {question}? "'),
    ),
    "one point": ("math_practice", "Points!", "Point{'s' * (len(correct) != 1)}!"),
    "none for an empty list": ("math_practice", ".join(correct))", '.join(correct) or "None")'),
    "no label for an empty list": (
        "math_practice",
        *('print("Correct', 'correct and print("Correct'),
        *('print("Incorrect', 'incorrect and print("Incorrect'),
    ),
    "no list before the first guess": (
        "hangman",
        *('print(f"The following', 'self.guessed and print(f"The following'),
    ),
    "results in lists with other labels": (
        "math_practice",
        *("correct.append(question)", 'correct.append(f"{question} = {left + right}")'),
        *("Incorrect Answers:", "Wrong:", "Correct Answers:", "Right:"),
    ),
    "questions numbered": ("flashcards", "print(question)", 'print("Q:", question)'),
    "verdict reworded and joined": (
        "flashcards",
        *('print("Incorrect.")', "pass", "Correct answer: {answer}", "Wrong! It is {answer}."),
    ),
    "a percentage": ("flashcards", " correct.", " correct ({score / len(flashcards):.0%})."),
}

BUGS = {
    "a miss costs two": ("lives", "hangman", "self.lives -= 1", "self.lives -= 2"),
    "no list": ("guessed", "hangman", 'print(f"The following', 'str(f"The following'),
    "the word is shown": ("board", "hangman", "{self.board()}", "{self.word}"),
    "silent on a hit": ("verdict", "hangman", 'print(f"{letter} is in the word")', "pass"),
    "lost a life early": ("lose", "hangman", "self.lives > 0", "self.lives > 1"),
    "a win is also lost": (
        "lose",
        "hangman",
        *('else:\n            print("Sorry', 'if True:\n            print("Sorry'),
    ),
    "the wrong word on winning": ("win", "hangman", "is {self.word}", "is {self.word[1:]}"),
    "n is ignored": ("replay", "hangman", 'again == "y"', 'again in "yn"'),
    "a fixed seed": ("dictionary", "hangman", '    again = "y"', '    again = "y"; random.seed(1)'),
    "one guess only": ("verdict", "anagrams", "guesses += 1", "return"),
    "text against number": (
        "score",
        "math_practice",
        'int(input("Answer: "))',
        'input("Answer: ")',
    ),
    "a list only when all are wrong": (
        "incorrect_list",
        "math_practice",
        *('print("Incorrect', 'correct or print("Incorrect'),
    ),
    "one question more": ("questions", "math_practice", "count + 1", "count + 2"),
    "signs dropped": (
        "operands",
        "math_practice",
        "        right = r",
        "        left = abs(left); right = r",
    ),
    "the answer always shown": (
        "answer",
        "flashcards",
        *('            print(f"Correct answer', '        print(f"Correct answer'),
    ),
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_costs_wording_only(name, judge_edited):
    assert judge_edited(*SLIPS[name]).lost() == {"wording"}


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_costs_its_own_rule_only(name, judge_edited):
    rule, *edit = BUGS[name]
    assert judge_edited(*edit).lost() == {rule}


def test_one_rewording_for_both_outcomes_is_a_slip_and_a_bug(judge_edited):
    edits = ("{letter} is in the word", "Noted.", "{letter} is not in the word", "Noted.")
    assert judge_edited("hangman", *edits).lost() == {"verdict", "wording"}


def test_two_bugs_and_a_slip_cost_three_rules(judge_edited, lost):
    result = judge_edited(
        "hangman",
        *("{self.guessed}", "{[]}"),
        *('print("Letter has', 'self.lives -= 1; print("Letter has'),
        *("Sorry you lose", "Sorry, you lose"),
    )
    assert lost(result) == {"guessed", "repeat_free", "wording"}


@pytest.mark.parametrize("prompt", ["Enter a letter: ", "Your go: "])
def test_a_first_turn_gone_wrong_is_not_an_opening_question(prompt, judge_edited, lost):
    result = judge_edited(
        "hangman",
        *("            self.show_status()", "            self.guessed and self.show_status()"),
        *("Enter a letter: ", prompt),
    )
    assert lost(result) - {"wording"}
    assert not any("extra_prompt" in fault.kind for rule in result.rules for fault in rule.faults)


def test_a_bug_is_found_behind_an_opening_question(judge_edited, lost):
    result = judge_edited(
        "anagrams",
        *("    play(random", '    input("Level? ")\n    play(random'),
        *("guesses = 1", "guesses = 0"),
    )
    assert lost(result) == {"wording", "total"}


def test_swapped_lists_are_shown_as_wrong_lists(judge_edited, lost):
    result = judge_edited(
        "math_practice",
        *('Answers:", ", ".join(correct)', 'Answers:", ", ".join(incorrect[:])'),
        *('Answers:", ", ".join(incorrect))', 'Answers:", ", ".join(correct))'),
    )
    assert lost(result) == {"correct_list"}
    for fault in (fault for rule in result.rules for fault in rule.faults):
        assert fault.actual.partition(":")[0] == fault.expected.partition(":")[0]


def test_a_wrong_line_is_reported_as_well_as_the_crash_that_follows_it(check_edited):
    result = check_edited("math_practice", '{len(correct)} Points!")', '{count + 1} Points!"); 1/0')
    assert result.failed() == {"score", "correct_list"}
    faults = [fault for rule in result.rules for fault in rule.faults]
    assert any((fault.actual or "").startswith("You Scored") for fault in faults)
    assert any("ZeroDivisionError" in fault.message for fault in faults)


def test_a_program_that_echoes_its_input_earns_nothing():
    source = 'for _ in range(99): print("You typed", input("> "))'
    assert graded(find_spec("hangman"), source).score == 0


def test_a_program_that_ignores_its_input_earns_nothing_for_judging_it():
    source = (
        'import sys\nfor line in open(sys.argv[1]): print(line.split("|")[0]); '
        'input("Guess: "); print("Correct!")'
    )
    assert {"verdict", "answer", "score"} <= graded(find_spec("flashcards"), source).lost()


def test_one_seed_gives_one_result(check_sample):
    sample = "rejected/index_past_the_end.py"
    first, again, other = (check_sample("anagrams", sample, seed=seed) for seed in (5, 5, 6))
    assert first == again
    assert first.rules != other.rules


@cache
def two_mistakes_under(runner):
    folder = Path(__file__).parents[1] / "judge/assignments/coke"
    sample = folder / "reference/rejected/two_mistakes.py"
    return grader.check(sample, folder / "coke.yaml", runner=runner).rules


@pytest.mark.parametrize("runner", ["terminal", "prompt", "portable"])
def test_every_runner_gives_the_same_result(runner):
    assert two_mistakes_under(runner) == two_mistakes_under("auto")
