import json
import os
import shlex
import shutil
import sys
from xml.etree import ElementTree

import pexpect
import pytest
import yaml

from grader.spec.catalog import find_spec


@pytest.fixture
def faulty(root, tmp_path):
    path = tmp_path / "my work; $HOME" / "anagrams.py"
    path.parent.mkdir()
    shutil.copy(root / "reference/anagrams/rejected/winning_guess_not_counted.py", path)
    return path


@pytest.fixture
def brief(tmp_path):
    """The option that names a built-in game with two runs of each scenario."""

    def option(game):
        few = [{"name": scenario.name, "runs": 2} for scenario in find_spec(game).scenarios]
        spec = tmp_path / "brief.yaml"
        spec.write_text(yaml.safe_dump({"extends": game, "change": {"scenarios": few}}))
        return f"--assignment={spec}"

    return option


def test_json_has_the_fixed_keys(run_grader, root):
    done = run_grader("check", root / "reference/hangman/hangman.py", "--format", "json")
    result = json.loads(done.stdout)
    assert done.returncode == 0
    assert (result["format"], result["assignment"], result["seed"]) == (1, "hangman", 1)
    assert result["score"] == result["max_score"] == sum(r["earned"] for r in result["rules"]) == 90
    assert result["runs"] >= 100
    assert {"id", "points", "earned", "faults"} <= result["rules"][0].keys()
    assert [rule["status"] for rule in result["manual"]] == ["pending"]


def test_junit_has_a_case_for_each_rule(run_grader, faulty, brief):
    done = run_grader("check", faulty, brief("anagrams"), "--format", "junit")
    suites = ElementTree.fromstring(done.stdout)
    suite = suites[0]
    assert (suites.get("skipped"), suite.get("skipped")) == (None, "0")
    assert (suite.get("tests"), suite.get("failures")) == ("7", "1")
    assert "Total Guesses: 1" in suite.find("testcase[@name='total']/failure").text


def test_the_replay_command_shows_the_fault_until_it_is_mended(run_grader, faulty, root):
    report = run_grader("check", faulty)
    assert report.returncode == 1
    command = shlex.split(report.stdout.partition("See it again: ")[2].splitlines()[0])
    replay = run_grader(*command[1:])
    assert replay.returncode == 1
    game = replay.stdout.partition("\n\n")[0]
    assert "  > Total Guesses: 0" in game
    assert game in report.stdout
    shutil.copy(root / "reference/anagrams/anagrams.py", faulty)
    assert run_grader(*command[1:]).returncode == 0


@pytest.mark.slow
def test_a_fault_behind_built_in_data_is_found_and_replayed(run_grader, root, tmp_path, brief):
    source = (root / "reference/hangman/rejected/built_in_words.py").read_text()
    (tmp_path / "hangman.py").write_text(source.replace("self.lives = 6", "self.lives = 5"))
    done = run_grader("check", tmp_path / "hangman.py", brief("hangman"), "--format", "json")
    result = json.loads(done.stdout)
    lost = {rule["id"]: rule for rule in result["rules"] if rule["status"] != "passed"}
    assert set(lost) == {"dictionary", "lives"}
    replay = run_grader(*shlex.split(lost["lives"]["faults"][0]["replay"])[1:]).stdout
    assert "xylophone" in replay
    assert "> You have 5 lives remaining" in replay


def test_a_lab_has_one_total_and_survives_a_missing_program(run_grader, faulty, root):
    shutil.copy(root / "reference/flashcards/flashcards.py", faulty.parent)
    result = json.loads(run_grader("check", faulty.parent, "--format", "json").stdout)
    assert (result["assignment"], result["score"], result["max_score"]) == ("input_lab", 185, 300)
    assert "no math_practice.py" in result["notes"][0]
    total = next(rule for rule in result["rules"] if rule["id"] == "anagrams/total")
    assert "Total Guesses: 0" in run_grader(*shlex.split(total["faults"][0]["replay"])[1:]).stdout


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_refused(faulty, brief, no_color, coloured):
    command = shlex.join([sys.executable, "-m", "grader", "check", str(faulty), brief("anagrams")])
    env = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    output = pexpect.run(command, env=env, timeout=300)
    assert b"85/100" in output
    assert (b"\x1b[" in output) == coloured


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["check", "absent.py"], "no file or folder at absent.py"),
        (["check", "essay.py"], "Add -a"),
        (["check", "essay.py", "-a", "absent.yaml"], "no spec file"),
        (["replay", "essay.py", "-a", "hangman", "--run", "clean_wins"], "clean_win-1"),
    ],
)
def test_what_cannot_be_graded_exits_with_2(run_grader, tmp_path, args, message):
    (tmp_path / "essay.py").touch()
    done = run_grader(*args, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr


def test_list_and_version(run_grader):
    assert "anagrams.py, math_practice.py, flashcards.py" in run_grader("list").stdout
    assert run_grader("--version").stdout.startswith("dialogue-grader 0.")


def test_an_unexpected_failure_is_a_sentence_and_status_2(run_grader, faulty, brief, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import grader.grading.score as s; s.Result = None")
    done = run_grader("check", faulty, brief("anagrams"), env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stdout) == (2, "")
    assert "failed unexpectedly in grader.grading.score, line" in done.stderr


def test_the_file_that_is_named_is_graded_though_it_mentions_a_likelier_one(
    faulty, brief, root, run_grader
):
    mine = faulty.with_name("second_try.py")
    mine.write_text(faulty.read_text() + '\nUSAGE = "anagrams.py"\n')
    shutil.copy(root / "reference/anagrams/anagrams.py", faulty)
    done = run_grader("check", mine, brief("anagrams"), "--format", "json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["graded_files"] == {"anagrams.py": "second_try.py"}


def test_the_file_that_is_named_is_graded_though_it_mentions_a_folder_of_programs(
    faulty, brief, run_grader
):
    mine = faulty.rename(faulty.with_name("second_try.py"))
    mine.write_text(mine.read_text() + '\nFOLDER = "old"\n')
    mine.with_name("old").mkdir()
    (mine.with_name("old") / "notes.py").write_text("print()\n")
    done = run_grader("check", mine, brief("anagrams"), "--format", "json")
    assert json.loads(done.stdout)["graded_files"] == {"anagrams.py": "second_try.py"}
