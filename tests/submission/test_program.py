import subprocess
import sys

import pytest

import grader
from grader.errors import GraderError
from grader.spec.catalog import find_spec
from grader.submission.listing import MAX_BYTES, MAX_FILES
from grader.submission.program import locate
from grader.submission.reader import read_submission


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        (["hangman.py", "Hangman (1).py"], "hangman.py"),
        (["HANGMAN.PY", "notes.py"], "HANGMAN.PY"),
        (["hangman-1.py", "hangman-2.py"], "hangman-2.py"),
        (["hangman (1).py", "notes.py"], "hangman (1).py"),
        (["hangman.py.txt", "dictionary.txt"], "hangman.py.txt"),
        (["lab/src/hangman.py", "__MACOSX/._hangman.py"], "lab/src/hangman.py"),
        (["my_hangman_final.py", "test_hangman.py"], "my_hangman_final.py"),
        (["main.py", "tools.py"], "main.py"),
        (["one.py", "two.py"], None),
        (["hangman.docx"], None),
    ],
)
def test_the_program_is_found(names, chosen):
    files = {name: b"import tools" if name == "main.py" else b"" for name in names}
    assert locate(find_spec("hangman"), files).get("hangman.py") == chosen


def test_a_lab_never_takes_one_program_for_another():
    files = {"Anagram.py": b"", "math-practice.py": b""}
    assert locate(find_spec("input_lab"), files) == {
        "anagrams.py": "Anagram.py",
        "math_practice.py": "math-practice.py",
    }


def test_a_file_brings_only_what_it_names_and_no_links(tmp_path):
    (tmp_path / "game.py").write_text("import art\nopen('linked.txt')")
    (tmp_path / "art.py").write_text("open('stages.txt')")
    (tmp_path / "stages.txt").write_text("")
    (tmp_path / "diary.txt").write_text("")
    (tmp_path / "linked.txt").symlink_to(tmp_path / "diary.txt")
    assert set(read_submission(tmp_path / "game.py").files) == {"game.py", "art.py", "stages.txt"}
    assert "linked.txt" not in read_submission(tmp_path).files


@pytest.mark.parametrize("env", ["venv/", ".venv/", "my env/", ""])
def test_work_saved_in_a_virtual_environment_is_found(env, tmp_path):
    for name in ("main.py", "pyvenv.cfg", "bin/activate_this.py", "lib/python3/hangman.py"):
        path = tmp_path / (env + name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    files = read_submission(tmp_path).files
    assert set(files) == {env + "main.py"}
    assert locate(find_spec("hangman"), files) == {"hangman.py": env + "main.py"}


def test_what_does_not_fit_is_left_out_and_too_much_is_refused(tmp_path, spec, right):
    with (tmp_path / "film.mp4").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(GraderError, match=r"film\.mp4 was left out: it passes the limit of 20 MB"):
        grader.check(tmp_path, spec.path)
    (tmp_path / "double.py").write_text(right)
    (tmp_path / ".cache").mkdir()
    for number in range(MAX_FILES + 9):
        (tmp_path / f".cache/{number}").touch()
    result = grader.check(tmp_path, spec.path)
    assert result.score == 8
    assert " were left out: each passes the limit of 2,000 files" in result.notes[0]


@pytest.mark.parametrize(
    ("opening", "files"),
    [
        ("open('.settings')", {".settings": ""}),
        ("open('.data/table.txt')", {".data/table.txt": ""}),
        ("__import__('zipfile').ZipFile('art.zip')", {"art.zip": b"PK\x05\x06" + bytes(18)}),
    ],
)
def test_check_and_grade_read_the_same_files(
    opening, files, spec, right, make_download, zipped, run_grader, tmp_path
):
    own = {"double.py": f"{opening}\n{right}", **files}
    folder = make_download({f"{who}/{name}": own[name] for name in own for who in "ab"}, "folder")
    (tmp_path / "a.zip").write_bytes(zipped(own))
    for path in (folder / "a", folder / "a/double.py", tmp_path / "a.zip"):
        assert grader.check(path, spec.path).score == 8
    assert "full marks for 2" in run_grader("grade", folder, "-a", spec.path, cwd=tmp_path).stdout


def test_checking_a_folder_imports_no_slow_plumbing(spec):
    code = "import grader, sys; grader.check(*sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, spec.path.parent, spec.path]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    slow = {"charset_normalizer", "dateparser", "email", "jinja2", "pygments", "tarfile"}
    assert slow.isdisjoint(loaded)


def test_the_word_from_in_a_sentence_is_no_import(tmp_path):
    (tmp_path / "game.py").write_text("from rules import LIVES\nprint('Pick from menu')\n")
    for name in "rules.py", "menu.py":
        (tmp_path / name).write_text("LIVES = 3\n")
    assert set(read_submission(tmp_path / "game.py").files) == {"game.py", "rules.py"}
