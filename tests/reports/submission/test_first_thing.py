"""What a beginner reads first, for the programs that beginners write."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import grader
from grader.grading.grade import grade
from grader.process.interface import RunOptions
from grader.process.runner import this_machine
from grader.reports.submission.github import render_log
from grader.reports.submission.html_report import render_report
from grader.reports.submission.overview import overview
from grader.reports.submission.text_report import MOST_LINES, render_result
from grader.spec.catalog import find_spec

OWN_HANGMAN = """
import random
word, lives, guessed = random.choice(["apple", "banana", "cherry"]), 5, []
while lives and not set(word) <= set(guessed):
    print("Lives:", lives)
    guessed.append(input("Your guess? "))
    print("Good guess!" if guessed[-1] in word else "Wrong!")
    lives -= guessed[-1] not in word
print("You win!" if lives else f"Game over, it was {word}")
"""


def briefly(spec):
    """A few runs of each scenario are enough to show most faults."""
    return replace(
        spec,
        scenarios=tuple(replace(one, runs=min(one.runs, 3)) for one in spec.scenarios),
        rules=tuple(replace(rule, across=()) for rule in spec.rules),
        parts=tuple(map(briefly, spec.parts)),
    )


def graded(assignment, sources):
    files = {name: source.encode() for name, source in sources.items()}
    spec = briefly(find_spec(str(assignment)))
    return grade(spec, files, seed=1, open_runner=this_machine(RunOptions()))


@pytest.fixture
def check(root):
    """Grades a game's solution after some replacements, or a whole source in its place."""

    def check(game, *edits, assignment=None):
        source = edits[0] if len(edits) == 1 else (root / f"reference/{game}/{game}.py").read_text()
        for old, new in zip(edits[::2], edits[1::2], strict=False):
            assert old in source
            source = source.replace(old, new)
        return graded(assignment or game, {f"{game}.py": source})

    return check


def told(result, **how):
    """The report on one line."""
    text = render_result(result, colour=False, **how)
    assert how or text.count("\n") <= MOST_LINES
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("def main() -> None:", "def main()", "SyntaxError"),
        ("    guesses = 1", "     guesses = 1", "IndentationError"),
        ("import random", "import randon", "ModuleNotFoundError"),
    ],
)
def test_a_program_that_does_not_start_gets_its_line_and_no_rule(check, old, new, error):
    result = check("anagrams", old, new)
    text, page = told(result), render_report(result, {}, rubric=False)
    assert re.match(rf"Anagrams: 0/100 Fix this first: Your program does not start .*{error}", text)
    assert re.search(rf"anagrams.py, line \d+: {re.escape(new.strip())}$", text)
    assert not any(rule.title in text + page for rule in result.rules)
    assert "Hint" not in text + page
    stops = [fault for rule in result.rules for fault in rule.faults if fault.stage == "start"]
    assert [fault.hint_applies for fault in stops] == [False]


def test_a_solver_that_does_not_start_is_told_the_same(check):
    text = told(check("solver", "def play(:\n", assignment="hangman_solver"))
    assert "Your program does not start" in text
    assert text.endswith("solver.py, line 1: def play(:")


def test_an_untouched_starter_gets_one_next_step(check, root):
    starter = (root / "assignments/hangman/hangman.py").read_text()
    text = render_result(check("hangman", starter), colour=False)
    assert "Your next step" in text
    assert text.endswith('raise NotImplementedError("write play")\n')
    assert text.count("\n") <= 10


def test_a_fixed_word_leads_and_not_the_board_that_shows_it_rightly(root, tmp_path):
    prints = (
        'print("You have 6 lives remaining")',
        'print("The word is: ", "_" * len(self.word))',
        'print("The following letters have already been guessed: ", [])',
    )
    starter = (root / "assignments/hangman/hangman.py").read_text()
    source = starter.replace('raise NotImplementedError("write play")', "; ".join(prints))
    (tmp_path / "hangman.py").write_text(source)
    assert overview(grader.check(tmp_path, "hangman")).first.rule.id == "dictionary"


def test_a_default_list_that_games_share_is_named(check, root):
    result = check("hangman", (root / "examples/class/student-12/hangman.py").read_text())
    assert "guessed=[]): A default value is made only once" in told(result)


def test_a_main_that_is_never_called(check):
    assert "make sure that something calls them" in told(
        check("anagrams", "    main()", "    main")
    )


def test_in_a_lab_work_begun_comes_before_work_not_begun(root):
    wrong = root / "reference/anagrams/rejected/total_reworded.py"
    sources = {"anagrams.py": wrong.read_text(), "flashcards.py": "raise NotImplementedError"}
    view = overview(graded("input_lab", sources))
    assert [problem.fault.stage for problem in view.problems] == ["wording", "unwritten"]
    assert view.others[0].heading.startswith("flashcards: ")


def test_the_empty_word_says_what_was_due_and_why(root):
    text = told(grader.check(root / "reference/anagrams/rejected/empty_word.py", "anagrams"))
    assert "cannot find <letters> here" in text
    assert "the final newline of puzzle_words.txt" in text
    assert "expected <letters> you printed (an empty line)" in text
    assert "…" not in text


def test_a_crash_comes_before_the_wrong_line_that_led_to_it(check):
    result = check(
        "hangman",
        *("self.guessed.append(letter)", "self.guessed = self.guessed.append(letter)"),
        *("all(letter in self.guessed for letter in self.word)", "False"),
        *("if letter in self.guessed else", "if letter in (self.guessed or ()) else"),
    )
    first = told(result).partition("After that")[0]
    assert "Fix this first: Your program crashes (-11) Your program crashed: TypeError" in first
    assert re.search(r"hangman.py, line \d+: while letter in self.guessed:", first)
    assert "Hint" not in first
    assert "Start with" not in told(result, everything=True)


def test_a_crash_and_its_suspect_are_two_sentences(check):
    result = check("hangman", 'input("Enter a new letter: ")', 'input("Enter a new letter: ") + 1')
    assert re.search(r"to str\. It happens only [^.]*repeat[^.]*\. ", told(result))


def test_logic_is_told_in_the_specs_terms_before_wording(check):
    result = check("hangman", "LIVES = 6", "LIVES = 5", "Sorry you lose", "Sorry, you lose!")
    first, _, later = told(result).partition("After that")
    assert "This line should show 6 lives, and shows 5." in first
    assert 'Printed by: hangman.py, line 28: print(f"You have' in first
    assert "Hint: Start with" in first
    assert "hangman.py, line 57" in later
    notes = re.findall(r"::error .*,file=(.*),line=(\d+)::", render_log(result, Path("work")))
    assert notes == [("work/hangman.py", "8"), ("work/hangman.py", "57")]


def test_asking_on_after_the_win(check, root):
    game = root / "tests/judge/assignments/game"
    source = (game / "reference/rejected/never_ends.py").read_text()
    result = check("game", source, assignment=game / "game.yaml")
    assert "should have ended here" in told(result)
    assert "expected" not in told(result)


def test_an_extra_line_gets_no_hint_about_spelling(check):
    text = told(check("anagrams", "    guesses = 1", '    guesses = 1; print("Good luck")'))
    assert "This line is extra" in text
    assert "Hint" not in text


@pytest.mark.slow
def test_a_hangman_of_ones_own_is_shown_beside_the_example(check):
    result = check("hangman", OWN_HANGMAN)
    assert not result.followed
    for text in told(result), told(result, everything=True), render_report(result, {}):
        assert re.search(r"Your program\b.*Lives: 5.*example.*You have 6 lives", text, re.S)
        assert "not tested" not in text and "not be tested" not in text
        assert "you printed" not in text.lower()
