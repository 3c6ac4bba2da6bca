import pytest

from grader.errors import GraderError
from grader.grading.submission import MAX_BYTES, locate, read_submission
from grader.spec.catalog import find_spec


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
    assert set(read_submission(tmp_path / "game.py")) == {"game.py", "art.py", "stages.txt"}
    assert "linked.txt" not in read_submission(tmp_path)


@pytest.mark.parametrize("env", ["venv/", ".venv/", "my env/", ""])
def test_work_saved_in_a_virtual_environment_is_found(env, tmp_path):
    for name in ("main.py", "pyvenv.cfg", "bin/activate_this.py", "lib/python3/hangman.py"):
        path = tmp_path / (env + name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    files = read_submission(tmp_path)
    assert set(files) == {env + "main.py"}
    assert locate(find_spec("hangman"), files) == {"hangman.py": env + "main.py"}


def test_too_much_is_refused(tmp_path):
    with (tmp_path / "film.mp4").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(GraderError, match="too much for one submission"):
        read_submission(tmp_path)
