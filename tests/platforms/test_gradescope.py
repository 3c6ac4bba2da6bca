"""The exported autograder, unpacked and run as the platform does it, in a scratch root."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grader.process.sandbox import protection

pytestmark = pytest.mark.slow

OURS = f"python3.{sys.version_info.minor}"
RIGHT = 'print(input("Word: ").upper())\n'
# Tries for the spec and the results, then plays rightly only if both were closed to it.
SNOOP = """
word = input("Word: ")
for path, mode in [({spec!r}, "r"), ({results!r}, "w")]:
    try:
        open(path, mode).close()
        word = "opened"
    except OSError:
        pass
print(word.upper())
"""


class Platform:
    def __init__(self, root, python):
        self.root = root
        self.source = root / "source"
        self.path = f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"
        shutil.copy(self.source / "run_autograder", root)

    def call(self, *command):
        env = {**os.environ, "PATH": self.path, "PIP_COMPILE": "no"}
        return subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True)

    def submit(self, files):
        """results.json, or None if there is none. What staff would read is left in `log`."""
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        for folder in ("submission", "results"):
            (self.root / folder).mkdir(exist_ok=True)
        for name, content in files.items():
            data = content.read_bytes() if isinstance(content, Path) else content.encode()
            (self.root / "submission" / name).write_bytes(data)
        done = self.call("./run_autograder")
        self.log = done.stdout + done.stderr
        results = self.root / "results/results.json"
        assert done.returncode == (0 if results.exists() else 2), self.log
        return json.loads(results.read_text()) if results.exists() else None

    def snoop(self):
        spec = self.source / "grader/builtin/specs/shout.yaml"
        return {"shout.py": SNOOP.format(spec=str(spec), results=f"{self.root}/results/x.json")}

    def lose_confinement(self):
        with (self.source / "grader/process/sandbox/protection.py").open("a") as file:
            file.write("\navailable = Protection\n")


@pytest.fixture
def platform(export, tmp_path):
    def platform(assignment, *options, python=sys.executable, root=tmp_path / "autograder"):
        export("gradescope", assignment, root / "source", *options)
        # As if it had been exported under that Python.
        code = "import sys; print('python%d.%d' % sys.version_info[:2], end='')"
        theirs = subprocess.run([python, "-c", code], capture_output=True, text=True).stdout
        for script in (root / "source/setup.sh", root / "source/run_autograder"):
            assert OURS in script.read_text()
            script.write_text(script.read_text().replace(OURS, theirs))
        return Platform(root, python)

    return platform


@pytest.fixture
def confined():
    if "files" not in protection.available().guards:
        pytest.skip("this machine cannot confine a program")


def test_setup_and_grading_on_python_3_10(platform, python_3_10, root, confined):
    site = platform("hangman", python=python_3_10)
    assert site.call("python3", "--version").stdout.startswith("Python 3.10")
    setup = site.call("bash", "source/setup.sh")
    assert setup.returncode == 0, setup.stderr

    results = site.submit({"hangman.py": root / "reference/hangman/hangman.py"})
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) == 90
    assert {test["status"] for test in results["tests"]} == {"passed"}
    assert "Marked by staff, for 10 more points" in results["output"]
    assert "To mark by hand, out of 10" in site.log

    results = site.submit({"notes.txt": "Sorry"})
    assert results["score"] == 0
    assert "There is no hangman.py" in results["output"]


def test_hidden_faults_reach_only_staff(platform, course, confined):
    site = platform(course / "shout.yaml", "--visibility", "after_due_date")
    results = site.submit({"shout.py": 'print(input("Word: ").upper()[:5])\n'})
    lost = {test["name"]: test["output"] for test in results["tests"] if not test["score"]}
    assert "failed in a hidden scenario" in lost["long: Shouts long words"]
    assert "CANARY" not in json.dumps(results)
    assert "CANARY" in site.log
    assert (results["visibility"], results["stdout_visibility"]) == ("after_due_date", "hidden")

    results = site.submit({"shout.py": 'input("Word: "); print("<b>\\x1b\\udcff")\n'})
    assert "you printed" in results["tests"][1]["output"]
    assert {results[key] for key in results if key.endswith("_format")} == {"text"}

    assert site.submit(site.snoop())["score"] == 15
    assert site.submit({"shout.py": RIGHT, "video.bin": "x" * 21_000_000})["score"] == 15
    assert "only your program" in site.submit({"video.bin": "x" * 21_000_000})["output"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [("1 / 0", "division by zero"), ("__import__('os')._exit(1)", "Grading broke off")],
)
def test_our_own_failure_leaves_no_score(platform, course, fault, message, confined):
    site = platform(course / "shout.yaml")
    assert site.submit({"shout.py": RIGHT})["score"] == 15
    [helpers] = site.source.glob("grader/builtin/**/helpers.py")
    helpers.write_text(helpers.read_text().replace("text.upper()", fault))
    assert site.submit({"shout.py": RIGHT}) is None
    assert message in site.log


def test_running_out_of_time_leaves_no_score(platform, course, confined):
    site = platform(course / "shout.yaml", "--minutes", "0.005")
    assert site.submit({"shout.py": "while True: pass"}) is None
    assert "longer than the time-out" in site.log


def test_the_leaderboard_covers_every_word(platform, root, confined):
    site = platform("hangman_solver")
    # An eighth of the words, and a ladder whose top is reached long before the last of them.
    [words] = site.source.glob("grader/builtin/**/wordlist.txt")
    words.write_text("\n".join(words.read_text().split()[::8]))
    spec = site.source / "grader/builtin/specs/hangman_solver.yaml"
    spec.write_text(re.sub(r"(wins: \d+)0", r"\1", spec.read_text()))
    solver = root / "reference/hangman_solver/accepted/order_by_length.py"
    results = site.submit({"solver.py": solver})
    game = [sys.executable, root / "assignments/hangman_solver/game.py", "--words", words]
    played = subprocess.run(
        [*game, sys.executable, solver], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout
    solved, misses, size = results["leaderboard"]
    assert f"score is {solved['value']}, totalerr is {misses['value']}" in played
    assert (results["score"], misses["order"], size["value"]) == (100, "asc", solver.stat().st_size)

    too_large = {"solver.py": root / "reference/hangman_solver/rejected/too_large.py"}
    assert site.submit(too_large)["leaderboard"] == []


def test_with_no_protection_it_grades_only_if_told_to(platform, root):
    solver = {"solver.py": root / "reference/hangman_solver/rejected/too_large.py"}
    site = platform("hangman_solver")
    site.lose_confinement()
    assert site.submit(solver) is None
    assert "export again with --no-sandbox" in site.log

    site = platform("hangman_solver", "--no-sandbox")
    site.lose_confinement()
    assert site.submit(solver)["score"] > 0
    assert "NOT CONFINED" in site.log


def test_without_confinement_root_grades_as_nobody(platform, course):
    python = shutil.which("python3", path=os.defpath)
    trial = [python, "-c", "import ensurepip, sys; sys.exit(sys.version_info < (3, 10))"]
    if os.getuid() != 0 or not python or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("needs root, and a system Python 3.10 or later with venv")
    # Not under pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        site = platform(course / "shout.yaml", python=python, root=Path(folder))
        assert site.call("bash", "source/setup.sh").returncode == 0
        site.lose_confinement()
        (site.root / "results").mkdir()
        (site.root / "results").chmod(0o777)
        assert site.submit(site.snoop())["score"] == 15
        assert "runs as the user `nobody`" in site.log
        assert "network is OPEN" in site.log


def test_setup_installs_the_specs_compiler(platform, root):
    site = platform(root / "examples/languages/java/math_practice.yaml", "--apt", "cowsay")
    stand_in = site.root / "bin"
    stand_in.mkdir()
    for name, script in {"apt-get": 'echo "$@"; [ "$1" = update ]', OURS: "true"}.items():
        (stand_in / name).write_text(f"#!/bin/sh\n{script}\n")
        (stand_in / name).chmod(0o755)
    (stand_in / "dirname").symlink_to(shutil.which("dirname"))
    site.path = str(stand_in)
    asked = site.call(shutil.which("bash"), "source/setup.sh").stdout.split()
    assert set(asked) == {"update", "install", "-y", "default-jdk-headless", "cowsay"}


def test_setup_installs_the_instructors_python_where_the_image_has_another(platform):
    site = platform("anagrams")
    stand_in = site.root / "bin"
    stand_in.mkdir()
    for name in ("apt-get", "add-apt-repository"):
        (stand_in / name).write_text('#!/bin/sh\necho "$@"\n')
        (stand_in / name).chmod(0o755)
    (stand_in / "dirname").symlink_to(shutil.which("dirname"))
    site.path = str(stand_in)
    asked = site.call(shutil.which("bash"), "source/setup.sh").stdout.splitlines()
    assert asked[-3:] == ["-y ppa:deadsnakes/ppa", "update", f"install -y {OURS} {OURS}-venv"]


@pytest.mark.parametrize(("name", "warnings"), [("hangman", 0), ("hangman_solver", 2)])
def test_limits_past_gradescopes_defaults_get_a_warning(run_grader, tmp_path, name, warnings):
    done = run_grader("export", "gradescope", "-a", name, cwd=tmp_path)
    assert (done.returncode, done.stdout.count("Warning: ")) == (0, warnings)


def test_an_export_draws_a_seed_keeps_it_and_shows_it_to_staff_alone(platform, course, confined):
    def seed_of(site):
        return json.loads((site.source / "kit.json").read_text())["seed"]

    site = platform(course / "shout.yaml")
    seed = seed_of(site)
    assert seed > 1000 and seed_of(platform(course / "shout.yaml")) == seed
    shown = json.dumps(site.submit({"shout.py": RIGHT.replace("upper", "title")}))
    assert str(seed) in site.log and str(seed) not in shown
    assert "python selfcheck.py replay . -a shout --run easy-" in shown


def test_a_program_that_the_sandbox_stopped_gets_no_score(platform, course, confined):
    site = platform(course / "shout.yaml")
    assert site.submit({"shout.py": f"open({str(course / 'log')!r}, 'w')\n{RIGHT}"}) is None
    assert "The sandbox refused" in site.log and "HELD BACK" in site.log
