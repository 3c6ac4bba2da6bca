"""Ordinary programs that are easy to grade wrongly."""

import pytest

import grader
from grader.reports.submission.text_report import render_result

OWN_HANGMAN = """
import random

class Hangman:
    def __init__(self, word):
        self.word = word
        self.lives = 5
        self.guessed = []

    def play(self):
        while self.lives and not set(self.word) <= set(self.guessed):
            letter = input("Your guess? ")
            self.guessed.append(letter)
            if letter in self.word:
                print("Good one!")
            else:
                self.lives -= 1
                print("Nope. Tries left:", self.lives)
        print("You win!" if self.lives else "Game over. It was " + self.word)

Hangman(random.choice(["apple", "tiger", "house"])).play()
"""


def rule_of(result, name):
    return next(rule for rule in result.rules if rule.id == name)


@pytest.mark.parametrize(
    "edit",
    [
        ('"Answer: "', '"Answer (then press Enter): "'),
        (
            '    print(f"You Scored',
            '    input("[Enter] to see your score")\n    print(f"You Scored',
        ),
        (".join(correct))", '.join(correct) or "N/A")'),
    ],
)
def test_words_that_sound_like_something_else_are_wording(edit, judge_edited):
    assert judge_edited("math_practice", *edit).lost() == {"wording"}


def test_one_fault_does_not_hide_a_score_that_is_always_zero(judge_edited):
    result = judge_edited(
        "math_practice",
        *("range(1, count + 1)", "range(count)"),
        *('int(input("Answer: "))', 'input("Answer: ")'),
    )
    assert result.lost() == {"questions", "score"}


@pytest.mark.slow
def test_one_fixed_word_costs_the_dictionary(judge_edited):
    assert judge_edited("hangman", "random.choice(words)", '"python"').lost() == {"dictionary"}


def test_rules_about_repeats_are_not_earned_without_any_handling_of_them(judge_edited):
    result = judge_edited("hangman", "while letter in self.guessed:", "while False:")
    assert result.lost() == {"repeat", "repeat_free", "new_letter"}
    assert rule_of(result, "new_letter").status == "unseen"


def test_stalls_in_two_places_both_cost(edited, tmp_path):
    spec = tmp_path / "quick.yaml"
    spec.write_text("format: 1\nname: quick\nextends: hangman\nlimits: {cpu_seconds: 0.4}\n")
    stall = "sum(1 for _ in range(3 * 10**8)); "
    path = edited(
        "hangman",
        *(part for line in ('print("Sorry', 'print("Letter') for part in (line, stall + line)),
    )
    assert {"lose", "repeat"} <= grader.check(path, spec).failed()


def test_commands_for_a_windows_console_are_as_on_windows(check_briefly):
    commands = 'import os, random; os.system("color 0a"); os.system("title x"); os.system("cls")'
    assert not check_briefly("hangman", "import random", commands).lost()
    pause = '{guesses}"); __import__("os").system("pause")'
    result = check_briefly("anagrams", '{guesses}")', pause)
    assert result.lost() == {"wording"}
    assert rule_of(result, "wording").faults[0].actual == "Press any key to continue . . . "


@pytest.mark.slow
def test_a_dictionary_of_the_students_own_is_named(edited, tmp_path):
    (tmp_path / "Dictionary.txt").write_text("otter\nbadger\n")
    edited("hangman", '"dictionary.txt"', '"Dictionary.txt"')
    result = grader.check(tmp_path, "hangman")
    assert result.lost() == {"dictionary"}
    assert "Dictionary.txt" in rule_of(result, "dictionary").faults[0].message


@pytest.mark.slow
def test_a_game_of_the_students_own_design_is_not_judged_but_its_source_is(tmp_path):
    (tmp_path / "hangman.py").write_text(OWN_HANGMAN)
    result = grader.check(tmp_path)
    assert not result.followed
    assert result.failed() == {"dictionary"}  # The source shows the list that is built in.
    assert {rule.id for rule in result.rules if rule.earned} == {
        "class",
        "state",
        "methods",
        "driver",
    }
    text = render_result(result, colour=False)
    assert "Your guess?" in text
    assert "Enter a letter:" in text
    assert len(text.splitlines()) <= 40
