import subprocess
import sys

import pytest

from grader.export.autograder import gradescope_kit
from grader.export.student import student_kit
from grader.files import write_files
from grader.spec.load import load_spec

EXAMPLE = "examples/specs/bulls_and_cows"


@pytest.mark.slow
def test_a_student_runs_the_visible_tests_and_never_gets_the_hidden_ones(root, tmp_path):
    files = student_kit(load_spec(root / EXAMPLE / "bulls_and_cows.yaml")).files
    assert not [name for name, data in files.items() if b"test_every_guess" in data]
    assert b"pytest" in files["bulls_and_cows/.grader/requirements.txt"]
    wrong = (root / EXAMPLE / "reference/rejected/bulls_are_cows_too.py").read_bytes()
    write_files(tmp_path, files | {"bulls_and_cows/bulls_and_cows.py": wrong})
    command = [sys.executable, "selfcheck.py"]
    done = subprocess.run(command, cwd=tmp_path / "bulls_and_cows", capture_output=True, text=True)
    assert "count_cows('152', '123') returned 2." in done.stdout


def test_gradescope_gets_every_test(root, tmp_path):
    spec = load_spec(root / EXAMPLE / "bulls_and_cows.yaml")
    files = gradescope_kit(spec, seed=1, visibility="visible", minutes=10, sandbox=True, apt=())
    write_files(tmp_path, {name: data for name, data in files.items() if "/builtin/" in name})
    shipped = load_spec(tmp_path / "grader/builtin/specs/bulls_and_cows.yaml")
    assert list(shipped.files_of_tests(hidden=True)) == ["test_hidden.py"]
    assert list(shipped.files_of_tests(hidden=False)) == ["test_functions.py"]
