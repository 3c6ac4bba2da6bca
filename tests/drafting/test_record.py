import subprocess
import sys

import pexpect
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from grader.drafting.record.insert import add_example
from grader.spec.load import load_spec

HEAD = "format: 1  # é\nname: hi\nfile: hi.py\nrules: {id: greets, title: G, points: 1}\n"
ENTRY = {"name": "new", "transcript": "  Name? <<Bo>>\n\nHi # there\n"}
GREETER = "import sys\nprint('Hello ', *sys.argv[1:], '')\nprint('Hi,', input('Name? '))\n"


@pytest.fixture
def spec(tmp_path):
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference/hi.py").write_text(GREETER)
    (tmp_path / "hi.yaml").write_text(HEAD, encoding="utf-8")
    return tmp_path / "hi.yaml"


def record(spec, typed, *args):
    command = [sys.executable, "-m", "grader", "record", "-a", spec, *args]
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=60)
    assert "Traceback" not in done.stderr
    return done


def test_a_spec_is_built_from_games_played_at_a_terminal(spec, run_grader):
    arguments = ["-m", "grader", "record", "first", "-a", str(spec), "--", "-x", "007"]
    child = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=60)
    child.expect_exact("Name? ")
    child.sendline("Bx\x7fo")
    child.expect_exact("Hi, Bo")
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    assert record(spec, "no\n", "second", "--hidden").returncode == 0
    first, second = load_spec(spec).examples
    assert first.args == ("-x", "007")
    assert first.transcript == "Hello  -x 007␣\nName? <<Bo>>\nHi, Bo\n"
    assert second.hidden
    assert run_grader("check", spec.parent / "reference/hi.py", "-a", spec).returncode == 0


def test_what_was_drawn_is_kept_and_a_disagreement_is_shown(spec):
    spec.write_text(
        HEAD + "let: {word: \"choice(['a', 'b'])\", n: 'randint(1, 99)'}\nargs: '{word}'\n"
        "dialogue: [say: 'Hello  {word} ', {ask: 'Name? ', moves: {a: 1}}, say: Bye]\n",
        encoding="utf-8",
    )
    done = record(spec, "Bo\n", "one", "--let", "n=7")
    assert done.returncode == 1
    assert 'line 3 of example "one" leaves the dialogue' in done.stdout
    (example,) = load_spec(spec).examples
    assert example.let["n"]({}) == 7
    assert example.lines[0].printed == f"Hello  {example.let['word']({})} "


@pytest.mark.parametrize(
    ("program", "typed", "args", "cause"),
    [
        (GREETER, "", ["a"], "The input ended before the program did"),
        ("import sys\nfor _ in range(9): sys.stdin.read()", "", ["a"], "The input ended before"),
        (GREETER, "Bo\n", ["old"], "is used twice"),
        (GREETER, "Bo\n", ["a", "--rule", "greet"], 'did you mean "greets"'),
        ("1 / 0", "", ["a"], "The program crashed"),
        ("print('a\\u2423b')", "", ["a"], "cannot be written"),
    ],
)
def test_a_refusal_leaves_the_spec_alone(spec, program, typed, args, cause):
    spec.write_text(HEAD + "examples: [{name: old, transcript: x}]\n", encoding="utf-8")
    (spec.parent / "reference/hi.py").write_text(program)
    before = spec.read_bytes()
    done = record(spec, typed, *args)
    assert (done.returncode, spec.read_bytes()) == (2, before)
    assert cause in done.stderr


def test_a_game_that_cannot_be_added_is_printed(spec):
    spec.write_text(HEAD + "examples: {name: old, transcript: x}\n", encoding="utf-8")
    done = record(spec, "Bo\n", "new")
    assert done.returncode == 2
    assert "Name? <<Bo>>" in done.stderr


def test_inherited_examples_are_not_replaced_unasked(spec):
    spec.write_text("format: 1\nname: hi\nextends: anagrams\n")
    assert "inherits its examples" in record(spec, "", "new").stderr


@pytest.mark.parametrize("form", ["utf-8 \n", "utf-8-sig \r\n", "utf-16 \r\n"])
@pytest.mark.parametrize(
    "tail",
    [
        "# No examples, and no final newline",
        "title: |+\n  kept\n\n",
        "examples:\n- name: a  # first\n  transcript: |\n    x\n\n# About limits\nlimits: {}\n",
        "examples:  # mine\n    - name: a\n      transcript: |+\n        # x\n\nlimits: {}\n...\n",
        "examples:\n  - {name: a, transcript: x}",
        "examples: [{name: a, transcript: x},  # one\n  ]\n",
    ],
)
def test_an_example_is_added_without_touching_the_rest(tmp_path, tail, form):
    encoding, newline = form.split(" ")
    before = (HEAD + tail).replace("\n", newline)
    real, link = tmp_path / "real.yaml", tmp_path / "link.yaml"
    real.write_bytes(before.encode(encoding))
    real.chmod(0o640)
    link.symlink_to(real)
    add_example(link, ENTRY)
    after = real.read_bytes().decode(encoding)
    old = yaml.safe_load(before)
    assert yaml.safe_load(after) == {**old, "examples": [*old.get("examples", []), ENTRY]}
    added = len(after) - len(before)
    assert any(after[:at] + after[at + added :] == before for at in range(len(before) + 1))
    assert after.count("\n") == after.count(newline)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)


@given(st.text(st.sampled_from(" \n\t#:-'\"\\|aé\u2028\x1b"), min_size=1))
def test_any_transcript_reads_back_the_same(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(HEAD + "examples: []  # none yet\n\nlimits: {}\n", encoding="utf-8")
    add_example(path, {"name": "a", "transcript": text + "\n"})
    assert load_spec(path).examples[0].transcript == text + "\n"
    assert "# none yet" in path.read_text(encoding="utf-8")


def test_the_end_of_the_input_is_recorded_and_played(spec, run_grader):
    (spec.parent / "reference/hi.py").write_text("import sys\nprint(len(list(sys.stdin)), 'lines')")
    assert record(spec, "a\nb\n", "two").returncode == 0
    assert load_spec(spec).examples[0].transcript == "<<a>>\n<<b>>\n<<Ctrl-D>>\n2 lines\n"
    assert run_grader("check", spec.parent / "reference/hi.py", "-a", spec).returncode == 0


def test_a_file_that_is_written_is_recorded_and_compared(spec, run_grader):
    program = spec.parent / "reference/hi.py"
    program.write_text("import sys\nopen('out.txt', 'w').write('{' + sys.argv[1] + '}\\n')")
    assert record(spec, "", "silent", "--", "a").returncode == 0
    assert load_spec(spec).examples[0].writes == {"out.txt": "{a}\n"}
    assert run_grader("check", program, "-a", spec).returncode == 0
    program.write_text("open('out.txt', 'w').write('a\\n')")
    assert "Line 1 of the file out.txt" in run_grader("check", program, "-a", spec).stdout


def test_a_file_that_is_read_is_kept_with_its_game(spec):
    (spec.parent / "reference/hi.py").write_text("print(len(open('in.txt').read()))")
    (spec.parent / "in.txt").write_bytes(b"{a}\r\n")
    assert record(spec, "", "four", "--file", spec.parent / "in.txt").returncode == 0
    (example,) = load_spec(spec).examples
    assert (example.files, example.transcript) == ({"in.txt": "{a}\n"}, "4\n")
