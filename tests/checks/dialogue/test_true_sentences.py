"""What a report says of model-written programs, and what it must not say."""

import pytest

from grader.grading.grade import grade
from grader.process.interface import RunOptions
from grader.process.runner import this_machine
from grader.reports.submission.text_report import render_result
from grader.spec.load import load_spec

RIGHT = """\
for word in sorted(input("Labels: ").upper().split()):
    print(len(word), word)
try:
    count = int(input("Boxes: "))
    while count < 1:
        print("Too few.")
        count = int(input("Boxes: "))
    weight = count / 7
    print(f"Weight: {weight:.2f}")
    if count in (2, 3):
        print("Small order.")
except ValueError:
    print("Not a number.")
print("Goodbye.")
"""
# The change to the right program, what must be said, and what must not.
CASES = {
    "operator": ("count / 7", "count * 7", "line 8: weight = count * 7 weight became", "robably"),
    "formula": ("count / 7", "count**2 % 5 + 0.31", "0.31 Probably here. weight became", "line 4"),
    "not rounded": ("{weight:.2f}", "{weight}", "Printed by: boxes.py, line 9", "Where to look"),
    "text among numbers": ("if count", "text = str(count)\n    if text", "That is text", "robably"),
    "name used again": (
        "count / 7",
        "count / len([count for count in 'eight' if count != ' '])",
        "line 8: weight =",
        "compares text",
    ),
    "not sorted": ("sorted(", "list(", "line 1: for word", "ended too soon"),
    "asks again once": ("while count", "if count", "line 5: if count < 1", "wrong turn"),
    "line break": ('"Labels: "', '"Labels:\\n"', "no line break before it", "input()."),
    "extra": ("try:", 'print("Hello there.")\ntry:', "Printed by: boxes.py, line 3", "Where to"),
    "one line": (':\n        print("Small order.")', ': print("Small")', "wording comes", "tested"),
    "left over": (
        "    weight = count / 7",
        "    pass\n    weight = count",
        "Weight",
        "did nothing",
    ),
    "short loop": ("split()):", "split())[:-1]:", "line 1: for word", "This loop ran"),
    "other number": (
        'f"Weight: {weight:.2f}"',
        '"Under 9 is light"',
        "did not find the expected",
        "9,",
    ),
    "decimal": ("{weight:.2f}", "{weight:.2f}0", "must be written as", "end sooner"),
    "rounded": ("{weight:.2f}", "{round(weight + 1e-9)} kg", "Printed by", "Probably"),
    "wrong list": (
        "if count in (2, 3)",
        "few = [23]\n    if count in few",
        "what it tests",
        "Less",
    ),
    "caught": ('print("Small order.")', "try: smal\n        except: 0", "had no value", "line 10"),
    "crash": ("count / 7", "count / (count - count)", "raised ZeroDivisionError, when", "robably"),
    "unset": ("weight = ", "weights = ", "'weight' is not defined", "Did you mean"),
    "no such branch": (
        '    if count in (2, 3):\n        print("Small order.")\n',
        "",
        "not in your code",
        "Where to",
    ),
    "branch not reached": ("(2, 3)", "(-2, -3)", "Small order", "not in your code"),
    "number in a name": ('"Goodbye."', '"Goodbye, R2."', "worded differently", "missing"),
    "stray": (
        "in (2, 3)",
        "in (2, 3) or print('Too few.')",
        "expected Goodbye. you printed",
        "is missing",
    ),
    "empty block": ("print(len(word), word)", "", "below it. boxes.py, line 1", "Compare"),
}


@pytest.fixture(scope="module")
def spec(run_grader, tmp_path_factory):
    folder = tmp_path_factory.mktemp("boxes")
    (folder / "boxes.py").write_text(RIGHT)
    (folder / "game.txt").write_text("red blue\n0\n3\n")
    run_grader("new", "boxes", "--solution", "boxes.py", "game.txt", cwd=folder)
    return load_spec(folder / "boxes/boxes.yaml")


def report(spec, source):
    files = {spec.file: source.encode()}
    result = grade(spec, files, seed=1, open_runner=this_machine(RunOptions()))
    return " ".join(render_result(result, colour=False).split())


@pytest.mark.parametrize("name", CASES)
def test_a_report_says_only_what_is_so(name, spec):
    old, new, said, unsaid = CASES[name]
    told = report(spec, RIGHT.replace(old, new))
    assert said in told and unsaid not in told


def test_a_line_that_is_on_the_screen_is_not_called_missing(spec):
    told = report(spec, RIGHT.replace("split()):", "split(), key=lambda word: word[::-1]):"))
    assert "is missing" not in told and "ended too soon" not in told


def test_nothing_is_expected_of_a_reply_that_was_never_typed(spec):
    again = '        count = int(input("Boxes: "))'
    told = report(spec, RIGHT.replace(again, "        exit(print('Goodbye.'))"))
    assert "expected Boxes:" in told and "expected Weight" not in told


def test_a_function_whose_result_nobody_uses_may_print(spec):
    told = report(spec, RIGHT + 'def main():\n    print("Extra.")\nmain()\n')
    assert "line 16" in told and "Printing is not returning" not in told


def test_what_follows_a_detour_is_not_told_as_if_it_were_sure(spec):
    source = 'input("Ready? Press Enter")\n' + RIGHT.replace("(2, 3)", "()")
    first, others = report(spec, source).split("After that:")
    assert "no such prompt" in first and "had gone wrong before" in others


def test_a_none_that_is_printed_is_followed_into_its_function(spec):
    source = RIGHT.replace("print(len(word), word)", "print(size(word), word)")
    told = report(spec, "def size(word):\n    len(word)\n" + source)
    assert "line 2: len(word)" in told and "size() ended here and returned no value" in told


def test_a_line_in_words_of_its_own_is_not_surely_wrong(spec):
    told = report(spec, RIGHT.replace("count < 1", "count < 3").replace("Too few.", "No way."))
    assert 'The grader takes this line to mean "Too few."' in told


def test_a_crash_on_a_reply_to_another_question_says_so(spec):
    told = report(spec, 'int(input("Boxes: "))\n')
    assert 'The last reply was meant for "Labels:", which your program did not ask' in told
    assert "was meant for" not in report(spec, 'int(input("Labels: "))\n')


def test_a_default_prompt_is_its_functions_own(spec):
    source = 'def ask(text="Tags: "):\n    return input(text)\n'
    assert "line 3" not in report(spec, source + RIGHT.replace('input("Labels: ")', "ask()"))


def test_files_that_are_not_written_or_not_there(run_grader, tmp_path):
    right = "import os, sys\nif not os.path.exists(sys.argv[1]):\n    sys.exit('No file.')\n"
    copies = "open('out.txt', 'w').write(open(sys.argv[1]).read().upper())\n"
    (tmp_path / "loud.py").write_text(right + copies)
    for name, text in ("in", "red\n"), ("one", "args: in.txt"), ("two", "args: gone.txt"):
        (tmp_path / f"{name}.txt").write_text(text)
    run_grader("new", "loud", "--solution", "loud.py", "one.txt", "two.txt", cwd=tmp_path)
    told = report(load_spec(tmp_path / "loud/loud.yaml"), "import sys\nopen(sys.argv[1])\n")
    assert "out.txt" in told and "FileNotFoundError" in told and "when it is graded" not in told
