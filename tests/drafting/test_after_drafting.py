"""What an instructor goes on to do with a drafted assignment, by the real commands."""

import json
import subprocess
import sys
import zipfile

import pytest

from grader.spec.load import load_spec
from tests.drafting.drafted import GAMES, draft, source_of

SPEC = "mine/mine.yaml"


@pytest.fixture
def drafted(tmp_path):
    def of(name):
        spec, _ = draft(tmp_path, source_of(name), GAMES[name])
        readme = spec.handout / "README.md"
        readme.write_text(readme.read_text().replace("TODO: say here what it must do.", ""))
        return spec

    return of


def self_check(kit, source):
    (kit / "mine.py").write_text(source)
    command = [sys.executable, "selfcheck.py", "--format", "json"]
    result = json.loads(subprocess.run(command, cwd=kit, capture_output=True).stdout)
    lost = {rule["id"] for rule in result["rules"] if rule["status"] != "passed"}
    return lost, any("could not follow" in note for note in result["notes"])


def test_a_kit_knows_padded_columns_and_plurals(run_grader, tmp_path):
    source = (
        "name, count = input('Item: '), int(input('Count: '))\nprint(f'{name:<9}{count * 3:>4}')\n"
        "print('In', count, 'box' if count == 1 else 'boxes')"
    )
    spec, _ = draft(tmp_path, source, ["tea\n1", "coffee\n4"])
    readme = spec.handout / "README.md"
    readme.write_text(readme.read_text().replace("TODO", "Price it"))
    assert run_grader("export", "student", "-a", SPEC, cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "mine-student.zip") as kit:
        kit.extractall(tmp_path / "kit")
    own = source.replace(":<9}", "} costs").replace("'box' if count == 1 else 'boxes'", "'bags'")
    assert self_check(tmp_path / "kit/mine", own)[0] == {"wording"}
    assert (
        len(self_check(tmp_path / "kit/mine", source.replace("* 3", "* 2"))[0] - {"wording"}) == 1
    )


@pytest.mark.slow
def test_a_kit_checks_without_the_solution_and_says_what_it_cannot_follow(
    drafted, run_grader, tmp_path
):
    drafted("craps")
    assert run_grader("export", "student", "-a", SPEC, cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "mine-student.zip") as kit:
        assert not any(b"(2, 3, 12)" in kit.read(name) for name in kit.namelist())
        assert not any(name.endswith(".pyc") for name in kit.namelist())
        kit.extractall(tmp_path / "kit")
    source, folder = source_of("craps"), tmp_path / "kit/mine"
    assert self_check(folder, source) == (set(), False)
    other_draws = source.replace("random.randint(1, 6)", "int(random.random() * 6) + 1")
    assert self_check(folder, other_draws) == (set(), True)
    assert self_check(folder, source.replace('with", chips', 'with", -chips'))[0] == {"leave"}


@pytest.mark.parametrize(
    "output", ["", pytest.param("with open('out', 'w') as out:\n", marks=pytest.mark.slow)]
)
def test_a_kit_charges_nothing_for_draws_that_are_searched_for(run_grader, tmp_path, output):
    source = source_of("flips")
    if output:
        source = source.partition("print(")[0] + output + "    print(heads, tails, file=out)"
    spec, _ = draft(tmp_path, source, ["20", "7"])
    readme = spec.handout / "README.md"
    readme.write_text(readme.read_text().replace("TODO", "Flip coins"))
    assert run_grader("export", "student", "-a", SPEC, cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "mine-student.zip") as kit:
        kit.extractall(tmp_path / "kit")
    assert self_check(tmp_path / "kit/mine", source) == (set(), False)
    other = source.replace("random.randint(0, 1) == 0", "random.random() < 0.5")
    assert self_check(tmp_path / "kit/mine", other) == (set(), True)


@pytest.mark.slow
def test_feedback_offers_no_replay_that_a_kit_could_not_give(drafted, run_grader, tmp_path):
    drafted("penalties")
    (tmp_path / "class/ada").mkdir(parents=True)
    wrong = source_of("penalties").replace("goals = 0", "goals = 1")
    (tmp_path / "class/ada/mine.py").write_text(wrong)
    run_grader("grade", "class", "-a", SPEC, "--out", "results", cwd=tmp_path)
    feedback = (tmp_path / "results/feedback/ada.html").read_text()
    assert "Goals: " in feedback and "selfcheck.py replay" not in feedback


def test_a_hidden_game_is_graded_and_shows_nowhere(run_grader, tmp_path):
    source = "name = input('Name: ')\nprint('Hello,', name[:40])"
    canary = "Canary" * 8
    spec, _ = draft(tmp_path, source, ["Ada", canary])
    hidden = "name: game1\n    hidden: true"
    spec.path.write_text(spec.path.read_text().replace("name: game1", hidden))
    assert run_grader("refresh", "-a", SPEC, cwd=tmp_path).returncode == 0
    assert "Canary" not in (spec.handout / "README.md").read_text()
    (tmp_path / "mine.py").write_text(source.replace("[:40]", ""))
    report = run_grader("check", "mine.py", "-a", SPEC, cwd=tmp_path)
    assert report.returncode == 1 and "hidden" in report.stdout and "Canary" not in report.stdout
    (spec.handout / "README.md").write_text("Greet someone.")
    assert run_grader("export", "student", "-a", SPEC, cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "mine-student.zip") as kit:
        shipped = kit.read("mine/.grader/grader/builtin/specs/mine.yaml")
    assert b"Ada" in shipped and b"Canary" not in shipped


def test_a_solution_needs_a_game_that_is_not_hidden(run_grader, tmp_path):
    spec, _ = draft(tmp_path, "print('Hello,', input('Name: '))", ["Ada"])
    hidden = "name: game0\n    hidden: true"
    spec.path.write_text(spec.path.read_text().replace("name: game0", hidden))
    refused = run_grader("refresh", "-a", SPEC, cwd=tmp_path)
    assert refused.returncode == 2 and "examples that are not hidden; add one" in refused.stderr


def test_gradescope_gets_the_solution(drafted, run_grader, tmp_path):
    drafted("penalties")
    assert run_grader("export", "gradescope", "-a", SPEC, cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "mine-gradescope.zip") as kit:
        kit.extractall(tmp_path / "kit")
    shipped = load_spec(tmp_path / "kit/grader/builtin/specs/mine.yaml")
    assert shipped.solution_files == {"mine.py": source_of("penalties").encode()}


@pytest.mark.slow
def test_refresh_follows_a_change_to_the_solution(drafted, run_grader, tmp_path):
    spec = drafted("bank")
    spec.path.write_text(spec.path.read_text().replace("# defines:", "defines:"))
    assert run_grader("refresh", "-a", SPEC, cwd=tmp_path).returncode == 0
    changed = source_of("bank").replace("Item ", "Item no. ").replace("return 2 if", "return 3 if")
    spec.solution.write_text(changed)
    assert run_grader("check", spec.solution, "-a", SPEC, cwd=tmp_path).returncode == 1
    assert run_grader("refresh", "-a", SPEC, cwd=tmp_path).returncode == 0
    assert run_grader("check", spec.solution, "-a", SPEC, cwd=tmp_path).returncode == 0
    covers = {rule.id: rule.covers for rule in load_spec(spec.path).rules}
    assert covers["item"] == ("Item no. {number}: {amount}",)
    assert "Item no. 1: 30" in spec.path.read_text()
    assert "`Item no. NUMBER: AMOUNT`" in (spec.handout / "README.md").read_text()
