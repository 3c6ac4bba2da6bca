"""The project as a user gets it: installed by pip, and run far from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from importlib import metadata
from urllib.request import urlopen

import pytest

pytestmark = pytest.mark.slow

UNSET = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNSET}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_wheel_and_a_git_url_both_install_a_working_grader(root, tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    source, work, python = tmp_path / "source", tmp_path / "work", tmp_path / "env/bin/python"
    grader = python.with_name("grader")
    ignored = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "results")
    shutil.copytree(root, source, ignore=ignored)
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run(*git, *words, cwd=source)
    work.mkdir()
    for name in ("anagrams", "math_practice", "flashcards"):
        shutil.copy(root / "reference" / name / f"{name}.py", work)
    venv.create(tmp_path / "env", symlinks=True)
    pip = (sys.executable, "-m", "pip")
    install = (*pip, "--python", python, "install", "--no-compile")

    run(*pip, "wheel", "--no-deps", source, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {archive.read(name) for name in archive.namelist()}
    solutions = [*(root / "reference").rglob("*.py"), *root.glob("examples/*/*/reference/*.*")]
    assert len(solutions) > 100
    assert [path for path in solutions if path.read_bytes() in packed - {b""}] == []

    run(*install, wheel, cwd=work)
    where = run(python, "-c", "import grader; print(grader.__file__)", cwd=work)
    assert where.startswith(str(tmp_path / "env"))
    lab = json.loads(run(grader, "check", ".", "--format", "json", cwd=work))
    assert (lab["assignment"], lab["score"]) == ("input_lab", 300)

    run(grader, "export", "gradescope", "-a", "input_lab", cwd=tmp_path)
    run(grader, "export", "student", "-a", "hangman_solver", "--out", "kit.zip", cwd=tmp_path)
    shutil.unpack_archive(tmp_path / "kit.zip", tmp_path)
    kit = tmp_path / "hangman_solver"
    shutil.copy(root / "reference/hangman_solver/house/letter_pairs.py", kit / "solver.py")
    assert "100/100" in run(python, "selfcheck.py", cwd=kit)

    run(*install, "--force-reinstall", "--no-deps", f"git+{source.as_uri()}", cwd=work)
    [origin] = tmp_path.glob("env/lib/*/site-packages/dialogue_grader-*/direct_url.json")
    assert "vcs_info" in json.loads(origin.read_text())
    assert "100/100" in run(grader, "check", "anagrams.py", cwd=work)


def test_the_oldest_libraries_that_we_allow_work(root, python_3_10, tmp_path):
    wanted = (line for line in metadata.requires("dialogue-grader") if "extra ==" not in line)
    oldest = [re.sub(r"^([\w-]+).*>=([\d.]+).*", r"\1==\2", line) for line in wanted]
    run(python_3_10, "-m", "pip", "install", "--no-compile", "--target", ".", *oldest, cwd=tmp_path)
    (tmp_path / "grader").symlink_to(root / "grader")
    course = shutil.copytree(root / "tests/released/stored/class", tmp_path / "class")
    grader = (python_3_10, "-S", "-m", "grader")
    assert "--seed" in run(*grader, "check", "--help", cwd=tmp_path)
    arguments = (course / "download", "-a", course / "double.yaml", "--out", course / "marked")
    assert "Median 70%" in run(*grader, "grade", *arguments, cwd=tmp_path)
    command = (*grader, "review", course / "marked")
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as review:
        try:
            with urlopen(review.stdout.readline().split()[1], timeout=60) as page:
                assert "Thank you all." in page.read().decode()
        finally:
            review.kill()
