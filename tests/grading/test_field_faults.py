"""Faults that other graders, or their students, are known to have."""

import re

import pytest

import grader
from grader.reports.submission.json_and_junit import render_json, render_junit
from grader.reports.submission.text_report import render_result
from grader.spec.catalog import find_spec
from tests.judge.in_process import graded


def report(result):
    return " ".join(render_result(result, colour=False).split())


@pytest.mark.parametrize("ending", ["exit()", "sys.exit(0)", "sys.exit(1)", "quit()"])
def test_any_way_of_ending(ending, check_briefly, lost):
    assert not lost(check_briefly("anagrams", '{guesses}")', f'{{guesses}}"); {ending}'))


def test_sleeping_and_clearing_are_free(check_briefly, lost):
    clear = r'import time; time.sleep(3); print("\n" * 40); print("\x1b[2J"); print(question)'
    assert not lost(check_briefly("flashcards", "print(question)", clear))


def test_a_helper_beside_a_single_file_goes_with_it(edited, tmp_path, lost):
    (tmp_path / "tools.py").write_text("from random import sample as mix\nscramble = mix\n")
    path = edited("anagrams", "import sys", "import sys, tools", "random.sample", "tools.scramble")
    assert not lost(grader.check(path))


def test_an_extra_line_is_shown(check_sample, lost):
    result = check_sample("math_practice", "rejected/prints_none.py")
    assert lost(result) == {"wording"}
    assert "you printed None" in report(result)


def test_a_missing_space_is_visible_and_named(check_briefly):
    text = report(check_briefly("anagrams", '"Guess: "', '"Guess:"'))
    assert "expected Guess:␣ ^ you printed Guess:" in text
    assert "a space missing at the end" in text


def test_a_long_wrong_line_is_shown_whole(check_briefly):
    long = "Incorrect" + " and so on" * 60
    assert f"you printed {long}" in report(check_briefly("anagrams", "Incorrect", long)).replace(
        "␣", " "
    )


def test_the_transcript_shows_replies_where_a_terminal_would(check_sample):
    text = render_result(check_sample("hangman", "rejected/hit_costs_life.py"), colour=False)
    letter = text.partition("    Enter a letter: ")[2][0]
    assert f"    Enter a letter: {letter}\n    {letter} is in the word\n  > You have 5" in text


def test_raw_bytes_and_control_codes_never_reach_a_report(check_briefly, lost):
    noise = r'sys.stdout.buffer.write(b"\xff\x00\x1b\x1f\xe2\x80\xae\n"); print("Correct!")'
    result = check_briefly("anagrams", 'print("Correct!")', noise)
    assert lost(result) == {"wording"}
    for text in (render_result(result, colour=False), render_json(result), render_junit(result)):
        assert all(char.isprintable() or char == "\n" for char in text)


def test_a_file_name_in_another_case_is_graded_with_a_note(edited, lost):
    result = grader.check(edited("hangman", name="Hangman.py"))
    assert not lost(result)
    assert "Hangman.py was graded as hangman.py" in result.notes[0]


@pytest.mark.parametrize(
    "edit", [('print("Correct!")', 'print "Correct!"'), ("input(", "raw_input(")]
)
def test_python_2_is_named(edit, check_briefly):
    assert "written for Python 2" in report(check_briefly("anagrams", *edit))


def test_a_path_of_the_students_own_is_named_with_the_argument(check_sample):
    text = report(check_sample("anagrams", "rejected/own_path.py"))
    assert "C:/Users/student/Desktop/words.txt" in text
    assert "puzzle_words.txt, in sys.argv[1]" in text


@pytest.mark.slow
def test_a_built_in_word_list_is_named(root, lost):
    source = (root / "reference/hangman/rejected/built_in_words.py").read_text()
    result = graded(find_spec("hangman"), source)
    assert lost(result) == {"dictionary"}
    assert "built" in next(r for r in result.rules if r.id == "dictionary").faults[0].message


def test_a_crash_shows_the_students_line_and_what_was_typed(check_briefly):
    text = report(check_briefly("anagrams", "guesses += 1", 'guesses += "1"'))
    assert re.search(r'anagrams.py, line \d+: guesses \+= "1"', text)
    assert "TypeError" in text
    assert " Incorrect" in text


RUNAWAYS = {
    "printed more than 64 KB": 'for _ in range(10**6): print("x")',
    "computed for more than 0.4 seconds": "for _ in range(10**9): pass",
    "more than 64 MB of memory": "hoard = [bytearray(10**7) for _ in range(100)]",
}


def test_the_usual_limits():
    limits = find_spec("hangman").limits
    assert (limits.output_kb, limits.cpu_seconds, limits.memory_mb) == (64, 2, 512)


@pytest.mark.parametrize("message", RUNAWAYS)
def test_a_runaway_is_stopped_after_a_few_runs(message, tmp_path):
    path = tmp_path / "hangman.py"
    path.write_text(RUNAWAYS[message])
    spec = tmp_path / "tight.yaml"
    spec.write_text("extends: hangman\nlimits: {cpu_seconds: 0.4, memory_mb: 64}\n")
    result = grader.check(path, spec)
    assert message in report(result)
    assert result.score == 0
    assert result.runs <= len(find_spec("hangman").scenarios)
    assert len(render_json(result)) < 20_000


def test_a_loop_that_only_a_repeat_sets_off_spares_the_other_rules(check_edited, lost):
    result = check_edited(
        "hangman",
        *("while letter in self.guessed:", "for _ in range(10**5 * (letter in self.guessed)):"),
        *('            letter = input("Enter a new letter: ")\n', ""),
    )
    assert lost(result) == {"repeat", "repeat_free", "new_letter"}
