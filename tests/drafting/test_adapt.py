"""Copies of the built-in assignments, and specs that extend them."""

import zipfile

import pytest

from grader.assignment.handout_check import check_handout, handout_warnings
from grader.assignment.samples import find_reference
from grader.errors import GraderError
from grader.export.document import dump, flatten
from grader.export.editable_copy import copy_assignment
from grader.export.student_files import handout_files
from grader.judge.models.retell import current_examples
from grader.spec.catalog import find_spec
from grader.spec.load import load_spec
from grader.verify.examples import check_examples
from tests.judge.in_process import graded

EIGHT = "extends: hangman\nname: hangman8\nparameters: {starting_lives: 8}\n"
FEW_RUNS = "{name: three_words, runs: 4, script: [miss * 8, again]}"


def loaded(folder, text):
    (folder / "mine.yaml").write_text(text)
    return load_spec(folder / "mine.yaml")


def assert_agrees_with_itself(spec):
    for claim in (check_examples(spec), check_handout(spec)):
        assert (claim.problems, claim.skipped) == ((), False)


@pytest.mark.parametrize("lives", [1, 3, 8, 12])
def test_the_example_and_the_handout_follow_the_lives(tmp_path, lives):
    spec = loaded(tmp_path, EIGHT.replace("8}", f"{lives}}}"))
    assert_agrees_with_itself(spec)
    (example,) = current_examples(spec)
    assert example.transcript.startswith(f"You have {lives} li")
    assert "Sorry you lose" in example.transcript
    files = handout_files(spec, "selfcheck.py")
    assert f"gives the player {lives} lives".encode() in files["README.md"]
    assert f"before {lives} misses".encode() in files["hangman.py"]


@pytest.mark.slow
def test_eight_lives_are_graded(tmp_path):
    spec = loaded(tmp_path, EIGHT + f"scenarios: [{FEW_RUNS}]")
    source = find_reference(spec).solution.files["hangman.py"]
    assert "lives" not in graded(spec, source).lost()
    six = graded(spec, source.replace(b"LIVES = 8", b"LIVES = 6"))
    assert "Start with 8," in next(rule.hint for rule in six.rules if rule.status == "failed")


def test_a_kits_spec_has_the_example_as_it_is_now(tmp_path):
    (tmp_path / "kit.yaml").write_bytes(
        dump(flatten(loaded(tmp_path, EIGHT)) | {"helpers": str(find_spec("hangman").helpers)})
    )
    kit = load_spec(tmp_path / "kit.yaml")
    assert kit.examples[0].transcript.startswith("You have 8 lives")
    assert check_examples(kit).problems == ()


def test_what_the_program_drew_is_kept_when_an_example_is_told_again(tmp_path):
    change = "change: {examples: {name: three_questions, let: {count: 2}}}"
    base = find_spec("math_practice")
    (tmp_path / "two.yaml").write_text(f"extends: math_practice\n{change}")
    spec = loaded(tmp_path, "extends: two.yaml\nchange: {limits: {turns: 200}}")
    assert current_examples(spec)[0].lines[:6] == base.examples[0].lines[:6]
    assert check_examples(spec).problems == ()


def test_the_table_of_marks_follows_the_rules(tmp_path):
    rules = "[{id: idiom, points: 2.5}, {id: neat, title: It is neat, points: 1, manual: true}]"
    spec = loaded(tmp_path, f"extends: hangman\nwithout: driver\nchange: {{rules: {rules}}}")
    text = handout_files(spec, "selfcheck.py")["README.md"].decode()
    assert "| `idiom` | 2.5 | Lists" in text and "| `neat` | 1 | It is neat. |" in text
    assert "`driver`" not in text
    assert_agrees_with_itself(spec)


def test_a_copy_keeps_its_comments_and_export_warns_once_it_is_changed(tmp_path, run_grader):
    assert run_grader("new", "mine", "--from", "hangman", cwd=tmp_path).returncode == 0
    path = tmp_path / "mine/mine.yaml"
    assert "# A dictionary has one word of each length" in path.read_text()
    spec = load_spec(path)
    assert all(source.is_relative_to(path.parent) for source in (*spec.sources, spec.handout))
    assert find_reference(spec).rejected and not list(handout_warnings(spec))

    text = path.read_text().replace("lives: 6", "lives: 7").replace("points: 7", "points: 9")
    path.write_text(text)
    done = run_grader("export", "student", "-a", path, cwd=tmp_path)
    assert zipfile.is_zipfile(tmp_path / "mine-student.zip")
    assert "`replay` is worth 7 here and 9 in the spec" in done.stderr
    assert 'README.md:11: this says "gives the player 6 lives", not "gives' in done.stderr


def test_a_copy_of_an_extension_stands_alone(tmp_path):
    path, *_ = copy_assignment(tmp_path / "copy", loaded(tmp_path, EIGHT + "without: idiom"))
    spec = load_spec(path)
    assert (spec.extends, spec.name, spec.data["starting_lives"]) == ("", "copy", 8)
    assert "idiom" not in [rule.id for rule in spec.rules]
    assert_agrees_with_itself(spec)


def test_a_lab_is_copied_with_its_programs(tmp_path):
    lab = load_spec(copy_assignment(tmp_path / "lab", find_spec("input_lab"))[0])
    assert all(source.is_relative_to(tmp_path) for source in lab.sources)
    assert all(find_reference(part).folder.is_relative_to(tmp_path) for part in lab.parts)
    assert b"](anagrams.md)" in handout_files(lab, "selfcheck.py")["README.md"]


def test_nothing_is_written_over_or_half_written(tmp_path):
    (tmp_path / "a/handout").mkdir(parents=True)
    (tmp_path / "a/handout/README.md").write_text("Mine.")
    with pytest.raises(GraderError, match=r"README.md is there already"):
        copy_assignment(tmp_path / "a", find_spec("hangman"))
    with pytest.raises(GraderError, match="played by a referee"):
        copy_assignment(tmp_path / "b", find_spec("hangman_solver"))
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["README.md"]
