"""`grader refresh`, on a small assignment that is made of examples."""

import shutil

import pytest

from grader.drafting.refresh import refresh
from grader.errors import GraderError
from grader.files import write_files
from grader.spec.load import load_spec

SPEC = """\
# Mine.
format: 1
name: twice
file: twice.py
handout: handout
rules:
  - {id: wording, title: Wording, points: 2}
  - {id: double, title: It doubles, points: 5}
  - {id: bye, title: It says goodbye, points: 1}

examples:
  # An ordinary game.
  - name: seven
    transcript: |  # Recorded.
      Number: <<7>>
      Twice 7 is 14
      Goodbye now  # rule: bye

    writes:
      log.txt: |
        14
  - {name: secret, hidden: true, transcript: "Number: <<9>>\\nTwice 9 is 18\\nGoodbye now\\n"}
# The end.
"""
SOLUTION = """\
number = int(input("Number: "))
print("Twice", number, "is", number * 2)
print("Goodbye now")
print(number * 2, file=open("log.txt", "w"))
"""
README = """\
# Twice, café style

```text
Number:␣7
Twice 7 is 14
Goodbye now
```

| Week | Rule | When `a \\| b` | Points |
|---|---|---|---:|
| 1 | `wording` | Every word is exact. | 2 |
| 1 | `double` | You double, in my own words. | 5 |
| 2 | `bye` | You are polite. | 1 |
| | **Total** | | **8** |
"""


@pytest.fixture
def folder(tmp_path):
    files = {"twice.yaml": SPEC, "reference/twice.py": SOLUTION, "handout/README.md": README}
    write_files(tmp_path, {name: text.encode() for name, text in files.items()})
    return tmp_path


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_examples_and_handout_follow_the_solution(folder, run_grader):
    edit(folder / "reference/twice.py", "* 2", "* 3")
    edit(folder / "reference/twice.py", 'print("Goodbye now")', 'print("\\nGoodbye for now")')
    done = run_grader("refresh", "-a", "twice.yaml", cwd=folder)
    assert done.returncode == 0
    assert "Changed handout/README.md:\n  -Twice 7 is 14\n" in done.stdout
    assert (folder / "twice.yaml").read_text() == (
        SPEC.replace("14\n      Goodbye now", "21\n\n      Goodbye for now")
        .replace("14", "21")
        .replace("18\\nGoodbye now", "27\\n\\nGoodbye for now")
    )
    expected = README.replace("14\nGoodbye now", "21\n\nGoodbye for now")
    assert (folder / "handout/README.md").read_text() == expected
    assert run_grader("check", "reference", "-a", "twice.yaml", cwd=folder).returncode == 0
    assert run_grader("refresh", "-a", "twice.yaml", cwd=folder).stdout == "Nothing was changed.\n"


@pytest.mark.slow
def test_verify_names_the_command_that_mends_the_table(folder, run_grader):
    edit(folder / "twice.yaml", "points: 5", "points: 7.5")
    edit(folder / "twice.yaml", "bye, title: It says goodbye", "end, title: It ends well")
    edit(folder / "twice.yaml", "rule: bye", "rule: end")
    done = run_grader("verify", "-a", "twice.yaml", "--jobs", 1, cwd=folder)
    assert done.returncode == 1 and "grader refresh -a twice.yaml" in done.stdout
    assert refresh(load_spec(folder / "twice.yaml")) == [folder / "handout/README.md"]
    assert (folder / "handout/README.md").read_text() == (
        README.replace("| 5 |", "| 7.5 |")
        .replace("**8**", "**10.5**")
        .replace("| 2 | `bye` | You are polite. |", "|  | `end` | It ends well. |")
    )
    assert run_grader("verify", "-a", "twice.yaml", "--jobs", 1, cwd=folder).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_keep_their_encoding_and_line_ends(folder, encoding):
    texts = {folder / "twice.yaml": SPEC, folder / "handout/README.md": README}
    for path, text in texts.items():
        path.write_text(text, encoding, newline="\r\n")
    edit(folder / "reference/twice.py", "Twice", "Double")
    refresh(load_spec(folder / "twice.yaml"))
    for path, text in texts.items():
        new = text.replace("Twice 7", "Double 7").replace("Twice 9", "Double 9")
        assert path.read_bytes() == new.replace("\n", "\r\n").encode(encoding)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("print(number", "input()\nprint(number", r'yaml:13: .*"seven".* asks for more replies'),
        ('int(input("Number: "))', "7", "ends before <<7>>"),
        ("number * 2)", "1 / (number - 9))", r'"secret".* crashed \(ZeroDivisionError'),
        ("log.txt", "other.txt", "no longer writes log.txt"),
        ('print("Goodbye now")', "", "no step or example has `rule: bye`"),
        ("Twice", "Double", "yaml:24: the solution no longer prints this line"),
    ],
)
def test_what_cannot_be_recorded_again_changes_nothing(folder, old, new, message):
    edit(folder / "twice.yaml", "# The end.", '\nlines: {say: "Twice {a} is {b}"}')
    edit(folder / "twice.yaml", "points: 5", "points: 6")
    edit(folder / "reference/twice.py", old, new)
    before = contents(folder)
    with pytest.raises(GraderError, match=message):
        refresh(load_spec(folder / "twice.yaml"))
    assert contents(folder) == before


def test_a_block_that_is_no_example_is_left_to_the_author(folder, run_grader):
    others = "```text\nRun it so.\n```\n\n```text\nNumber: 3\nTwice 3 is 6\nGoodbye now\n```\n"
    (folder / "handout/README.md").write_text(others + README)
    before = contents(folder)
    done = run_grader("refresh", "-a", "twice.yaml", cwd=folder)
    assert (done.returncode, done.stderr.count("Mend this by hand: handout/README.md")) == (1, 2)
    assert contents(folder) == before


def test_a_copy_of_a_dialogue_follows_its_edited_example_and_points(tmp_path, run_grader):
    run_grader("new", "mine", "--from", "hangman", cwd=tmp_path)
    path, readme = tmp_path / "mine/mine.yaml", tmp_path / "mine/handout/README.md"
    assert refresh(load_spec(path)) == []
    edit(path, "lives: 6", "lives: 7")
    edit(path, "points: 7", "points: 9")
    edit(path, "Sorry you lose", "Alas you lose")
    assert run_grader("refresh", "-a", path).returncode == 0
    text = readme.read_text()
    assert "gives the player 7 lives" in text and "| `replay` | 9 |" in text
    assert "\nAlas you lose" in text


def test_what_belongs_to_another_spec_is_left_alone(folder, run_grader):
    (folder / "more.yaml").write_text("extends: twice.yaml\nchange: {rules: {id: bye, points: 3}}")
    shutil.rmtree(folder / "reference")
    assert refresh(load_spec(folder / "more.yaml")) == []
    done = run_grader("refresh", "-a", "hangman")
    assert done.returncode == 2 and "hangman is built in" in done.stderr
