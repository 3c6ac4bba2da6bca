"""What has been released keeps working. Only ever add to stored/.

Commit ae4640e made it, but for class/reviewed, which efde0e9 made from class/marked.
"""

import csv
import json
import re
import shutil
from copy import deepcopy
from pathlib import Path

import pytest

import grader
from tests.released import surface

STORED = Path(__file__).parent / "stored"
SURFACE = json.loads((STORED / "surface.json").read_text())
# These had fixed defaults. Their values now come from the folder or zip that is written.
KEPT_WITH_THE_OUTPUT = {
    "grade": ["--seed", "--runner"],
    "tournament": ["--seed", "--runner"],
    "export gradescope": ["--seed"],
}
BACKWARDS = "while (word := input()) != 'END':\n    print(word[::-1], flush=True)\n"


def assert_still_offered(then, now, path=()):
    if not isinstance(then, dict):
        assert now == then, path
        return
    for name, value in then.items():
        assert name in now, (*path, name)
        assert_still_offered(value, now[name], (*path, name))
    for name in now.keys() - then.keys():
        assert not (isinstance(now[name], dict) and now[name].get("required")), (*path, name)


def test_every_command_keeps_its_options():
    then = deepcopy(SURFACE["commands"])
    for command, options in KEPT_WITH_THE_OUTPUT.items():
        for option in options:
            then[command][option]["default"] = "None"
    assert_still_offered(then, surface.command_line())


def test_the_python_interface_keeps_its_signatures():
    assert_still_offered(SURFACE["functions"], surface.functions())


def test_json_keeps_its_keys_and_tables_their_columns(run_grader, tmp_path):
    for name, now in surface.outputs(run_grader, STORED, tmp_path).items():
        then = SURFACE["outputs"][name]
        kept = now[: len(then)] if name.endswith(".csv") else [key for key in now if key in then]
        assert kept == then, name


@pytest.mark.parametrize(
    ("game", "sample", "loses"),
    [
        ("anagrams", "rejected/chops_last_letter.py", {"word"}),
        ("flashcards", "flashcards.py", set()),
        ("math_practice", "rejected/high_never_drawn.py", {"operands"}),
        ("hangman", "rejected/repeat_costs_life.py", {"repeat_free"}),
    ],
)
def test_a_format_1_spec_grades(root, game, sample, loses):
    result = grader.check(root / "reference" / game / sample, STORED / f"specs/{game}.yaml")
    assert {rule.id for rule in result.rules if rule.status != "passed"} == loses


def test_a_format_1_lab_loads(tmp_path):
    assert grader.check(tmp_path, STORED / "specs/input_lab.yaml").max_score == 300


def test_a_format_1_record_of_survivors_is_read(run_grader, tmp_path):
    run_grader("new", "quiz", cwd=tmp_path)
    shutil.copy(STORED / "specs/survivors.yaml", tmp_path / "quiz/reference")
    done = run_grader("verify", "-a", "quiz/quiz.yaml", "--sample", "1", cwd=tmp_path)
    assert (done.stderr, " recorded, " in done.stdout) == ("", True)


@pytest.mark.parametrize(
    ("source", "score", "kinds"),
    [
        (BACKWARDS, 10, []),
        (BACKWARDS.replace("[::-1]", "") + "input()", 5, ["end: stays", "score: 3"]),
        ("input(); 1 / 0", 0, ["protocol: crashed"]),
        ("input(); input()", 0, ["protocol: waiting"]),
    ],
)
def test_a_referees_helpers_get_what_they_were_promised(tmp_path, source, score, kinds):
    (tmp_path / "spell.py").write_text(source)
    result = grader.check(tmp_path, STORED / "referee/spell.yaml")
    assert result.score == score
    assert [fault.kind for rule in result.rules for fault in rule.faults] == kinds


def grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize("sheet_is_lost", [False, True])
@pytest.mark.parametrize("folder", ["marked", "reviewed"])
def test_a_marked_results_folder_opens_whole(run_grader, tmp_path, folder, sheet_is_lost):
    course = shutil.copytree(STORED / "class", tmp_path / "class")
    then, now = STORED / "class" / folder, course / folder
    for name in ("grades.csv", "upload.csv", *["marks.csv"] * sheet_is_lost):
        (now / name).unlink()
    done = run_grader("grade", "download", "-a", "double.yaml", "--out", folder, cwd=course)
    assert done.returncode == 0, done.stderr
    assert "Scores that moved" not in done.stdout
    assert "This folder keeps seed 1" in done.stdout
    for old, new in zip(grades(then), grades(now), strict=True):
        assert {column: new[column] for column in old} == old
    for name in ("marks.csv", "upload.csv"):
        # An upgrade that enters something gives the sheet a new revision.
        old, new = (re.sub(rb" r\w+ ", b"", (side / name).read_bytes()) for side in (then, now))
        assert new == old
    page = (now / "feedback/ada.html").read_text("utf-8")
    assert "Très bien" in page and "Thank you all." in page
