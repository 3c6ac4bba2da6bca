import shutil

import pytest

from grader.assignment.handout_check import check_handout
from grader.assignment.samples import find_reference
from grader.drafting.scaffold import lay_out
from grader.errors import GraderError
from grader.spec.catalog import builtin_names, find_spec
from grader.spec.load import load_spec
from grader.verify.examples import check_examples
from grader.verify.survivors import check_mutants
from grader.verify.trials import VerifyOptions


@pytest.fixture
def quiz(tmp_path):
    """A new assignment's folder, with few runs."""
    folder = tmp_path / "quiz"
    lay_out(folder)
    edit(folder / "quiz.yaml", "runs: 20", "runs: 6")
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def add_sample(folder, name, old, new, comment=""):
    path = folder / "reference" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(comment + (folder / "reference/quiz.py").read_text())
    edit(path, old, new)


def messages(check):
    return "\n".join(line for one in check.problems for line in (one.message, *one.detail))


def test_a_new_assignment_verifies_as_it_is(tmp_path, run_grader):
    made = run_grader("new", "labs/week 3/my-quiz", cwd=tmp_path)
    assert "grader verify -a 'labs/week 3/my-quiz/my-quiz.yaml'" in made.stdout
    done = run_grader("verify", "-a", "labs/week 3/my-quiz/my-quiz.yaml", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert "3 of 3 rules seen to fail" in done.stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [("quiz", "is there already"), ("random", "hide Python's own"), ("a: b", "cannot name")],
)
def test_new_refuses_and_overwrites_nothing(quiz, name, cause):
    with pytest.raises(GraderError, match=cause):
        lay_out(quiz.parent / name)
    assert "runs: 6" in (quiz / "quiz.yaml").read_text()
    assert list(quiz.parent.iterdir()) == [quiz]


@pytest.mark.slow
def test_every_kind_of_problem_is_named(quiz, run_grader):
    spec = quiz / "quiz.yaml"
    edit(spec, "      right: number * 2\n", "      right: number * 2\n      unused: 0\n")
    edit(spec, "ending: verdict", "  - if: number > 3\n    then: [let: {x: 1}]\nending: verdict")
    edit(spec, "rules:\n", "rules:\n  - {id: free, title: F, points: 1, source: fine}\n")
    edit(spec, "handout: handout", "handout: handout\nhelpers: helpers.py")
    (quiz / "helpers.py").write_text("def fine(main, others):\n    return []\n")
    add_sample(quiz, "accepted/loud.py", "Correct!", "CORRECT!")
    add_sample(quiz, "accepted/folder/quiz.py", "randint(1, 3)", "choice([1, 2, 3])")
    add_sample(quiz, "rejected/mislabelled.py", "1, 3", "1, 4", "\ufeff# loses: verdict\r\n")
    add_sample(quiz, "rejected/triples.py", "== number * 2", "== number * 3", "# loses: verdict\n")
    shutil.copy(quiz / "reference/quiz.py", quiz / "handout")
    done = run_grader("verify", "-a", "quiz.yaml", "--seeds", "2", cwd=quiz)
    assert done.returncode == 1
    for expected in (
        "the table of marks lacks `free`",
        "full marks in 2 of 4 (2 programs, 2 seeds)",
        "accepted/loud.py loses wording with seed 1. It is also graded wrongly with 1 other seed.",
        "exactly the rules named lost in 2 of 4",
        "mislabelled.py loses number with seed 1, and should lose verdict",
        "handout/quiz.py, which students are given, gets full marks",
        "quiz.yaml:29: no run reaches this step",
        'no run types the move "unused"',
        "no program fails `free`",
        "Not verified: 7 problems.",
    ):
        assert expected in done.stdout


def test_a_wrong_solution_is_shown_with_its_fault(quiz, run_grader):
    edit(quiz / "reference/quiz.py", "it is {number * 2}", "it is {number * 3}")
    done = run_grader("verify", "-a", "quiz.yaml", cwd=quiz)
    assert done.returncode == 1
    assert "reference/quiz.py loses verdict with seed 1" in done.stdout
    assert "you printed" in done.stdout


def test_one_literal_example_is_passed_by_reciting_it(tmp_path, run_grader):
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference/hi.py").write_text("print('Hi,', input('Name? '))\n")
    (tmp_path / "hi.yaml").write_text(
        "format: 1\nname: hi\nfile: hi.py\nrules: {id: greets, title: G, points: 1}\n"
        'examples: {name: one, transcript: "Name? <<Bo>>\\nHi, Bo"}\n'
    )
    done = run_grader("verify", "-a", "hi.yaml", cwd=tmp_path)
    assert done.returncode == 1
    assert 'A program that recites the example "one" earns greets.' in done.stdout


def test_a_spec_that_extends_another_needs_nothing_of_its_own(quiz, run_grader):
    (quiz.parent / "mine.yaml").write_text("format: 1\nname: mine\nextends: quiz/quiz.yaml\n")
    done = run_grader("verify", "-a", "mine.yaml", cwd=quiz.parent)
    assert done.returncode == 0, done.stdout
    assert "all are inherited or manual" in done.stdout


@pytest.mark.slow
def test_survivors_are_listed_until_they_are_recorded(quiz, run_grader):
    add_sample(quiz, "rejected/four.py", "1, 3", "1, 4", "# loses: number\n")
    add_sample(quiz, "rejected/loud.py", "Correct", "CORRECT", "# loses: wording\n")
    # Code in a string has few mutants, which keeps this quick.
    solution = quiz / "reference/quiz.py"
    solution.write_text(f"spare = True\nexec({solution.read_text()!r})\n")
    (quiz / "reference/survivors.yaml").write_text(
        "format: 1\nsurvivors:\n"
        "  - {line: spare = True, becomes: pass, reason: Unused.}\n"
        "  - {line: gone = 1, reason: Unused.}\n"
    )
    done = run_grader("verify", "-a", "quiz.yaml", "--mutants", cwd=quiz)
    assert done.returncode == 1
    assert "1 recorded, 2 unexplained" in done.stdout
    assert "- spare = True\n            + spare = False\n" in done.stdout
    assert "survivors.yaml:4: no survivor fits this entry any more" in done.stdout


def test_a_later_format_of_survivors_is_refused(quiz):
    (quiz / "reference/survivors.yaml").write_text("format: 2\nnovelty: 1\n")
    spec = load_spec(quiz / "quiz.yaml")
    with pytest.raises(GraderError, match="a later format needs an upgrade"):
        check_mutants(spec, find_reference(spec), VerifyOptions())


@pytest.mark.parametrize(
    ("comment", "cause"),
    [("", "must start with a comment"), ("# loses: verdit\n", 'did you mean "verdict"')],
)
def test_a_rejected_program_must_name_real_rules(quiz, comment, cause):
    add_sample(quiz, "rejected/bad.py", "1, 3", "1, 4", comment)
    with pytest.raises(GraderError, match=cause):
        find_reference(load_spec(quiz / "quiz.yaml"))


@pytest.mark.parametrize(
    "comment",
    [
        "// loses: number,verdict",
        "/* loses: verdict, number */",
        "#!/bin/sh\n# loses: number, verdict.",
    ],
)
def test_the_comment_may_be_in_any_language(quiz, comment):
    add_sample(quiz, "rejected/bad.py", "1, 3", "1, 4", comment + "\n")
    assert find_reference(load_spec(quiz / "quiz.yaml")).rejected[0].loses == {"number", "verdict"}


def test_a_missing_solution_says_where_to_put_one(quiz):
    (quiz / "reference/quiz.py").unlink()
    with pytest.raises(GraderError, match=r"Save one as .*reference/quiz\.py"):
        find_reference(load_spec(quiz / "quiz.yaml"))


def test_an_installed_grader_finds_solutions_only_in_a_checkout(root, tmp_path, monkeypatch):
    shutil.copytree(root / "specs", tmp_path / "specs")
    monkeypatch.setattr("grader.spec.builtin.BUILTIN_ROOT", tmp_path.resolve())
    monkeypatch.chdir(tmp_path)
    with pytest.raises(GraderError, match="solutions come only with the source"):
        find_reference(find_spec("anagrams"))
    monkeypatch.chdir(root / "docs")
    assert find_reference(find_spec("anagrams")).folder == root / "reference/anagrams"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("      No, it is 6.", "      No, it is 7.", 'line 3 of example "a_miss"'),
        ("double? <<5>>", "double?<<5>>", 'line 2 of example "a_miss"'),
        ("      No, it is 6.\n", "", "(it ends)"),
        ("      No, it is 6.\n", "      No, it is 6.\n      Again? <<y>>\n", "leaves the dialogue"),
    ],
)
def test_an_example_that_leaves_the_dialogue_is_found(quiz, old, new, expected):
    edit(quiz / "quiz.yaml", old, new)
    assert expected in messages(check_examples(load_spec(quiz / "quiz.yaml")))


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("handout/README.md", "it is 6.", "it is 6. ", 'handout  "No, it is 6. "'),
        ("handout/README.md", "| 5 |", "| 4 |", "`verdict` is worth 4 here and 5 in the spec"),
        ("handout/README.md", "`number`", "`numbers`", "lists `numbers`, which is not a rule"),
        ("quiz.yaml", "name: a_miss", "name: a_miss\n    hidden: true", "shows the hidden example"),
    ],
)
def test_a_handout_that_differs_is_found(quiz, file, old, new, expected):
    edit(quiz / file, old, new)
    assert expected in messages(check_handout(load_spec(quiz / "quiz.yaml")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_handout_may_be_saved_on_windows(quiz, encoding):
    path = quiz / "handout/README.md"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    check = check_handout(load_spec(quiz / "quiz.yaml"))
    assert (check.summary, check.problems) == ("1 transcript and 3 rules compared", ())


@pytest.mark.parametrize("name", builtin_names())
def test_built_in_examples_and_handouts_agree_with_their_specs(name):
    for spec in find_spec(name).programs:
        for check in (check_examples(spec), check_handout(spec)):
            assert not check.skipped
            assert messages(check) == ""
