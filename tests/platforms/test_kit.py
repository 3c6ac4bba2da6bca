import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec as find_module
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from grader.errors import GraderError
from grader.export.leaks import refuse_solutions
from grader.export.student import student_kit
from grader.export.vendor import requirements
from grader.judge.plan import Plan
from grader.spec.catalog import builtin_names, find_spec

LITERAL = """
format: 1
name: hello
file: hello.py
rules:
  - {id: wording, title: Wording, points: 1}
  - {id: empty, title: Copes with no name, points: 2}
  - {id: greets, title: Greets, points: 4}
examples:
  - {name: CANARY, hidden: true, transcript: "Name: <<>>\\nCANARY\\n"}
  - {name: one, rule: greets, transcript: "Name: <<Al>>\\nHi Al\\n"}
"""


def selfcheck(kit, *args, python=sys.executable, env=None):
    cache = {"XDG_CACHE_HOME": str(kit.parent / "cache")}
    done = subprocess.run(
        [python, "selfcheck.py", *args],
        cwd=kit,
        env={**os.environ, **cache, **(env or {})},
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("name", builtin_names())
def test_a_builtin_kit_has_the_same_runs_and_no_solution(name, root, tmp_path, monkeypatch):
    # Trying the starters is slow, and has a test of its own.
    monkeypatch.setattr("grader.export.student.refuse_solutions", lambda *_: [])
    spec = find_spec(name)
    files = student_kit(spec).files
    solutions = {path.read_bytes() for path in (root / "reference").rglob("*.py")}
    assert not solutions & set(files.values())
    assert {f"{name}/{file}" for file in ("README.md", spec.programs[0].file)} <= set(files)
    for file, content in files.items():
        assert str(root).encode() not in content
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_bytes(content)
    for page in (tmp_path / name).glob("*.md"):
        assert "grader check" not in page.read_text()
        for link in re.findall(r"\]\(([\w./]+)\)", page.read_text()):
            assert (page.parent / link).exists()

    specs = tmp_path / name / ".grader/grader/builtin/specs"
    assert {path.stem for path in specs.iterdir()} == {name, *(p.name for p in spec.programs)}
    for ours, theirs in zip(spec.programs, find_spec(specs / f"{name}.yaml").programs, strict=True):
        runs = [
            [(run.name, run.args, run.files, run.script, run.seed) for run in Plan(one, 3).runs()]
            for one in (ours, theirs)
        ]
        assert runs[0] == runs[1]
        assert [(r.id, r.points) for r in ours.rules] == [(r.id, r.points) for r in theirs.rules]


def test_nothing_hidden_leaks_and_a_right_program_passes(course, export, tmp_path):
    kit = export("student", course / "shout.yaml", tmp_path / "out") / "shout"
    with zipfile.ZipFile(tmp_path / "kit.zip") as archive:
        assert [n for n in archive.namelist() if b"CANARY" in archive.read(n) + n.encode()] == []
    assert "    python selfcheck.py shout.py" in (kit / "README.md").read_text()
    shipped = find_spec(kit / ".grader/grader/builtin/specs/shout.yaml")
    assert shipped.data == {"plain": ["cat", "007", 12, "no"], "table": {"open": ["dog"]}}

    assert selfcheck(kit).returncode == 1
    shutil.copy(course / "reference/shout.py", kit)
    shutil.rmtree(course)
    done = selfcheck(kit, "--format", "json")
    result = json.loads(done.stdout)
    # Six open runs, and twelve more in search of the line that only a hidden run comes to.
    assert (done.returncode, result["score"], result["max_score"], result["runs"]) == (0, 3, 3, 18)
    assert "Not checked here: Meets every word; Shouts long words." in result["notes"]


def test_a_rule_with_only_hidden_examples_is_left_out(export, tmp_path):
    (tmp_path / "hello.yaml").write_text(LITERAL)
    kit = export("student", tmp_path / "hello.yaml", tmp_path / "out") / "hello"
    assert "CANARY" not in (kit / ".grader/grader/builtin/specs/hello.yaml").read_text()
    (kit / "hello.py").write_text('print("Hi", input("Name: "))\n')
    done = selfcheck(kit)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "hello: 5/5")
    assert "Copes with no name" in done.stdout


@pytest.mark.slow
def test_a_bare_python_checks_a_lab_and_replays_a_fault(python_3_10, export, root, tmp_path):
    subprocess.run([python_3_10, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    # Quicker than installing a pip.
    [packages] = tmp_path.glob("bare/lib/*/site-packages")
    (packages / "pip").symlink_to(Path(find_module("pip").origin).parent)
    python = tmp_path / "bare/bin/python"
    kit = export("student", "input_lab", tmp_path / "my work") / "input_lab"
    shutil.copy(root / "reference/math_practice/rejected/score_in_lower_case.py", kit / "x")
    (kit / "x").replace(kit / "math_practice.py")
    (kit / "tempfile.py").write_text("raise SystemExit('this is not the real one')")

    offline = selfcheck(kit, python=python, env={"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(kit)})
    assert offline.returncode == 2
    assert "needs a network" in offline.stderr
    first = selfcheck(kit, "math_practice.py", python=python, env={"PIP_COMPILE": "no"})
    assert (first.returncode, first.stdout.splitlines()[0]) == (1, "Math practice: 90/100")
    assert "This happens once" in first.stderr and "Spec version" in first.stderr

    command = re.search("See it again: (.*)", first.stdout)[1]
    env = {**os.environ, "XDG_CACHE_HOME": str(kit.parent / "cache")}
    again = subprocess.run(command, shell=True, cwd=kit, env=env, capture_output=True, text=True)
    assert (again.returncode, again.stderr) == (1, "")
    assert "you printed" in again.stdout


def test_a_handout_with_a_solution_is_refused(course, run_grader, tmp_path):
    shutil.copy(course / "reference/shout.py", course / "handout/answer.py")
    done = run_grader("export", "student", "-a", course / "shout.yaml", cwd=tmp_path)
    assert done.returncode == 2
    assert "answer.py in the handout gets full marks" in done.stderr
    assert not list(tmp_path.glob("*.zip"))


def test_a_solution_or_a_secret_is_refused_in_any_form(course, zipped):
    right = (course / "reference/shout.py").read_text()
    cells = [{"cell_type": "code", "source": ["%load_ext x\n", right]}]
    forms = {
        "solution.txt": right.encode("utf-16"),
        "shout.py.old": right.encode(),
        "answer": right.encode(),
        "notes.md": f"Like this:\n\n```python\n{right}```\n".encode(),
        "lab.ipynb": json.dumps({"cells": cells}).encode(),
        "last_year.dat": zipped({"inner.zip": zipped({"a/b.py": right})}),
        "shout.py.gz": gzip.compress(right.encode()),
        "locked.7z": b"7z\xbc\xaf\x27\x1c",
        "spec.txt": (course / "shout.yaml").read_bytes(),
        "upload.zip": zipped({"run_autograder": "#!/bin/sh"}),
    }
    spec = find_spec(course / "shout.yaml")
    for name, data in forms.items():
        with pytest.raises(GraderError, match=f"^{name}.* in the handout"):
            list(refuse_solutions(spec, {name: data}))
    harmless = {"words.txt": b"cat\ndog\n", "data.zip": zipped({"a.png": b"\x89PNG\0\xff"})}
    assert list(refuse_solutions(spec, harmless)) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("base.yaml", "handout: handout", "handout: .", "Give the handout a folder of its own"),
        ("shout.yaml", "runs: 6", "runs: 6, hidden: true", "Every scenario of shout is hidden"),
        (
            "helpers.py",
            "STYLES = {}",
            "STYLES = {'x': open(__file__[:-10] + 'base.yaml').read()}",
            "base.yaml, which is not in the handout",
        ),
        (
            "helpers.py",
            "STYLES = {}",
            "STYLES = {'x': open(__file__[:-10] + 'base' + '.yaml').read()}",
            "would not work in a kit",
        ),
    ],
)
def test_a_kit_that_would_leak_or_not_work_is_refused(course, file, old, new, message):
    edit(course / file, old, new)
    with pytest.raises(GraderError, match=message):
        student_kit(find_spec(course / "shout.yaml"))


def test_out_never_replaces_a_file_that_is_not_a_zip(course, run_grader):
    spec = course / "shout.yaml"
    before = spec.read_text()
    done = run_grader("export", "gradescope", "-a", spec, "--out", spec)
    assert (done.returncode, spec.read_text()) == (2, before)


def test_a_kit_asks_for_the_projects_own_versions(root):
    project = (root / "pyproject.toml").read_text()
    declared = set(map(Requirement, re.findall(r'^    "([\w-]+>=.*)",$', project, re.MULTILINE)))
    assert {Requirement("pyyaml>=6.0")} < set(map(Requirement, requirements())) < declared


def test_a_self_check_fails_what_the_instructors_python_cannot_read(export, tmp_path):
    (tmp_path / "hello.yaml").write_text(LITERAL)
    kit = export("student", tmp_path / "hello.yaml", tmp_path / "out") / "hello"
    workflow = (kit / ".github/workflows/selfcheck.yml").read_text()
    assert f'python-version: "3.{sys.version_info.minor}"' in workflow
    settings = json.loads((kit / ".grader/kit.json").read_text())
    assert settings["python"] == list(sys.version_info[:2])
    if sys.version_info < (3, 11):
        pytest.skip("no kit is older than this Python")
    (kit / ".grader/kit.json").write_text(json.dumps(settings | {"python": [3, 10]}))
    (kit / "hello.py").write_text('try: print("Hi", input("Name: "))\nexcept* OSError: pass\n')
    done = selfcheck(kit)
    told = " ".join(done.stdout.split())
    assert done.returncode == 1
    assert "Fix this first: Your program will not start when it is graded" in told
    assert "needs Python 3.11 or later, and your work will be graded with Python 3.10" in told
    assert "hello.py, line 2" in told


@pytest.mark.parametrize("kind", ["student", "web"])
def test_a_handout_that_says_todo_is_refused(kind, course, run_grader):
    (course / "handout/README.md").write_text("# Shout\n\n```\nTODO\n```\nWrite it. TODO: how.\n")
    before = set(course.iterdir())
    done = run_grader("export", kind, "-a", "shout.yaml", cwd=course)
    assert done.returncode == 2
    assert "handout/README.md:6: the handout still says TODO." in done.stderr
    assert set(course.iterdir()) == before


def test_a_starter_may_say_todo_and_the_handout_may_quote_it(course):
    (course / "handout/README.md").write_text("Fill in each `TODO`.\n\n```python\n# TODO\n```\n")
    (course / "handout/shout.py").write_text("# TODO\n")
    assert student_kit(find_spec(course / "shout.yaml")).files["shout/shout.py"] == b"# TODO\n"


def test_a_kit_says_which_version_of_the_spec_it_holds(course, run_grader):
    def exported():
        done = run_grader("export", "student", "-a", "shout.yaml", cwd=course)
        return re.search(r"Spec version \w{8}\n", done.stdout)[0]

    first = exported()
    shutil.unpack_archive(course / "shout-student.zip", course / "kit")
    assert exported() == first
    edit(course / "shout.yaml", "runs: 6", "runs: 7")
    assert exported() != first
    assert selfcheck(course / "kit/shout").stderr == first
