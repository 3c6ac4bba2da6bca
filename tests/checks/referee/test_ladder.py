"""Solvers graded for real, on a short list with a ladder to match."""

import shutil
import socket

import pytest
from msgspec.structs import replace

from grader.checks.referee.match import disagreements_with_referee
from grader.errors import GraderError
from grader.grading import grade as grading
from grader.process.interface import RunOptions
from grader.process.runner import this_machine
from grader.spec.catalog import find_spec
from grader.spec.load import load_spec
from grader.spec.model import Rule
from grader.submission.program import find_program


@pytest.fixture(scope="module")
def spec(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("short")
    handout = shutil.copytree(
        root / "assignments/hangman_solver", folder / "assignments/hangman_solver"
    )
    words = (handout / "wordlist.txt").read_text().split()
    (handout / "wordlist.txt").write_text(
        "\n".join(sorted({*words[::32], "end", max(words, key=len)}))
    )
    (folder / "specs").mkdir()
    shutil.copy(root / "specs/hangman_solver.py", folder / "specs")
    text = (root / "specs/hangman_solver.yaml").read_text()
    for old, new in {"200": "4", "350": "7", "500": "10", "700": "14"}.items():
        text = text.replace(f"wins: {old}", f"wins: {new}")
    text = text.replace("reply_seconds: 5", "reply_seconds: 1")
    (folder / "specs/short.yaml").write_text(text)
    return load_spec(folder / "specs/short.yaml")


@pytest.fixture(scope="module")
def sample(root):
    return lambda name: (root / "reference/hangman_solver" / f"{name}.py").read_text()


@pytest.fixture(scope="module")
def right(sample):
    return sample("accepted/order_by_length")


def grade(spec, files, runner="auto"):
    files = {"solver.py": files} if isinstance(files, str) else files
    encoded = {name: text.encode() for name, text in files.items()}
    machine = this_machine(RunOptions(runner=runner, sandbox=runner == "auto"))
    return grading.grade(spec, encoded, seed=1, open_runner=machine)


def faults(result):
    return {rule.id: rule.faults[0] for rule in result.rules if rule.faults}


def test_the_examples_agree_with_the_rules_and_the_handout():
    spec = find_spec("hangman_solver")
    assert disagreements_with_referee(spec) == []
    assert spec.examples[0].transcript in (spec.handout / "README.md").read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [("<<_anana>>", "<<_ana_a>>"), ("<<END>>", "e\n<<END>>"), ("<<END>>", ""), ("n\n", "")],
)
def test_a_wrong_example_is_found(spec, old, new):
    wrong = replace(spec.examples[0], transcript=spec.examples[0].transcript.replace(old, new))
    assert "but the rules give" in disagreements_with_referee(replace(spec, examples=(wrong,)))[0]


@pytest.mark.parametrize(
    ("name", "kind", "wrong_line"),
    [
        ("does_not_flush", "does not flush", "___"),
        ("answers_final_board", "answers the final board", ""),
        ("opening_miss_is_new_word", "takes an opening miss for a new word", ""),
        ("prompts_for_board", "does not guess letters", "Board: "),
        ("prints_the_board", "prints more than guesses", "_"),
        ("guesses_capitals", "does not guess letters", ""),
        ("plays_one_word", "exits early", "___"),
        ("takes_end_for_END", "takes the word end for END", "___"),
        ("crashes_on_longest_word", "crashes", "_" * 15),
    ],
)
def test_the_usual_mistakes_are_named_and_shown(spec, sample, name, kind, wrong_line):
    fault = faults(grade(spec, sample(f"rejected/{name}")))["protocol"]
    assert fault.kind == f"protocol: {kind}"
    line = fault.transcript[fault.line]
    assert wrong_line in (line.typed or line.printed)


def test_a_crash_is_placed_in_the_students_file(spec):
    message = faults(grade(spec, "input()\n1 / 0\n"))["protocol"].message
    assert "solver.py, line 2: ZeroDivisionError" in message


@pytest.mark.parametrize("source", ["print 'e'", "raw_input()"])
def test_python_2_is_named(spec, source):
    assert "Python 2" in faults(grade(spec, source))["protocol"].message


def test_an_endless_loop_meets_the_limit(spec):
    source = "input()\nfor _ in range(10**9): pass\n"
    spec = replace(spec, referee=replace(spec.referee, reply_seconds=0.3))
    assert "processor time" in faults(grade(spec, source))["protocol"].message


def test_a_final_reply_is_named_where_waiting_cannot_be_seen(spec, sample):
    source = sample("rejected/answers_final_board").replace(
        "print(letter, flush=True)\n            return",
        "print('q', flush=True)\n            return",
    )
    result = grade(replace(spec, limits=replace(spec.limits, wall_seconds=2)), source, "portable")
    assert faults(result)["protocol"].kind == "protocol: answers the final board"


@pytest.mark.slow
def test_an_extra_line_does_not_cost_end_where_waiting_cannot_be_seen(spec, sample):
    found = faults(grade(spec, sample("rejected/prints_the_board"), "portable"))
    assert set(found) == {"protocol", "score"}
    assert found["protocol"].kind == "protocol: prints more than guesses"


@pytest.mark.parametrize(
    "source",
    [
        "",
        "print('score is 4096, totalerr is 0')",
        "print('e\\nt\\na\\ni\\nr\\nn\\no\\ns\\nl\\n' * 9000)",
        "while input() != 'END': print('e')",
    ],
)
def test_canned_programs_get_a_fifth_at_most(spec, source):
    result = grade(spec, source)
    assert result.score <= result.max_score / 5


def test_play_stops_at_the_top_of_the_ladder(spec, right):
    result = grade(spec, right)
    assert result.score == result.max_score
    assert "the rest were not played" in result.notes[0]


def test_a_lower_rung_earns_its_points(spec, right):
    ladder = (spec.referee.ladder[0], replace(spec.referee.ladder[-1], wins=100))
    result = grade(replace(spec, referee=replace(spec.referee, ladder=ladder)), right)
    assert result.score == 40
    assert "100 words earn 80" in faults(result)["score"].message


@pytest.mark.parametrize(("size", "lost"), [(2047, set()), (2048, {"size", "score"})])
def test_the_size_limit_is_exact(spec, right, size, lost):
    assert set(faults(grade(spec, right.ljust(size, "#")))) == lost


def test_an_imported_module_counts_toward_the_size(spec, right):
    result = grade(spec, {"solver.py": "import tables\n" + right, "tables.py": "#" * 1500})
    assert "tables.py" in faults(result)["size"].message


@pytest.mark.parametrize("line", ["from lib.tables import ROWS", "from lib import tables"])
def test_a_package_comes_along(spec, right, line):
    package = {"lib/__init__.py": "", "lib/tables.py": "from .rows import ROWS"}
    unused = {"lib/train.py": "#" * 3000, "old/tables.py": "#" * 3000}
    files = {"solver.py": f"{line}\n{right}", "lib/rows.py": "ROWS = 1", **package, **unused}
    assert faults(grade(spec, {f"ada/{name}": text for name, text in files.items()})) == {}


def test_u_on_the_first_line_flushes(spec, sample):
    source = "#!/usr/bin/python3 -u\n" + sample("rejected/does_not_flush")
    assert "protocol" not in faults(grade(spec, source))
    assert "resources" in faults(grade(spec, source.replace("\n", "\nimport this\n", 1)))


def test_taking_end_for_a_board_is_named(spec, right):
    fault = faults(grade(spec, right.replace('"END"', '"end."')))["end"]
    assert "took END for a board" in fault.message


def test_a_missing_library_is_explained(spec):
    assert "only the standard library" in faults(grade(spec, "import yaml"))["protocol"].message


def test_a_rule_on_the_source_is_checked_beside_the_referee(spec, right):
    rule = Rule(id="sorts", title="Uses heapq", points=5, calls="heapq.nsmallest")
    asking = replace(spec, rules=(*spec.rules, rule))
    assert "does not use heapq.nsmallest" in faults(grade(asking, right))["sorts"].message
    assert not grade(asking, "import heapq; heapq.nsmallest(1, 'a')\n" + right).lost()


def test_python3_is_python_too(spec, right):
    result = grade(
        replace(spec, run=("python3", "solver.py")), "exec('import th' + 'is')\n" + right
    )
    assert "imports this" in faults(result)["resources"].message


def test_a_whole_working_folder_may_be_handed_in(spec, right):
    files = {path.name: path.read_text() for path in spec.handout.iterdir() if path.is_file()}
    files |= {"My Solver (1).PY": "# see train.py\n" + right, "train.txt": "#" * 9000}
    result = grade(spec, files)
    assert result.score == result.max_score
    assert result.graded_files == {"solver.py": "My Solver (1).PY"}


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ("solver.c solver_maker.py", "solver.c"),
        ("old/solver.py solver.py test_solver.py", "solver.py"),
        ("solver-1.py solver-2.py", "solver-2.py"),
        ("main.js train.py", "main.js"),
        ("ada.py.txt notes.txt", "ada.py.txt"),
    ],
)
def test_the_program_is_found_among_other_files(spec, names, chosen):
    assert find_program(spec, dict.fromkeys(names.split(), b"")).handed_in_as == chosen


def test_no_program_is_a_zero_with_the_reason(spec):
    result = grade(spec, {"notes.docx": "x"})
    assert (result.score, result.graded_files) == (0, {})
    assert "There is no solver.py" in faults(result)["protocol"].message


@pytest.mark.parametrize(
    ("line", "deed"),
    [
        ("try: open('wordlist.txt')\nexcept OSError: pass", "opens wordlist.txt"),
        ("import os, pathlib; pathlib.Path(os.__file__).read_text()", "os.py"),
        ("exec(bytes.fromhex('696d706f72742074686973'))", "imports this"),
        ("exec('text = str.__do' + 'c__')", "reads documentation strings"),
        ("import inspect; inspect.getdoc(str)", "reads documentation strings"),
        ("text = [kind.__doc__ for kind in (str, int)]", "reads documentation strings"),
        ("import os; os.system('cat wordlist.txt')", "names wordlist.txt"),
    ],
)
def test_an_external_resource_is_named(spec, right, line, deed):
    result = grade(spec, f"{line}\n{right}")
    assert deed in faults(result)["resources"].message
    assert result.score == 0


def test_the_network_is_an_external_resource(spec, right):
    with socket.create_server(("127.0.0.1", 0)) as server:
        line = f"import socket; socket.create_connection({server.getsockname()})\n"
        assert "uses the network" in faults(grade(spec, line + right))["resources"].message


@pytest.mark.parametrize(
    "line",
    [
        "def train(): return open('wordlist.txt').read(), 'https://example.org'",
        "import collections, dataclasses, decimal, json, logging, lzma, re, statistics, typing",
        "import warnings; warnings.warn('note')",
        "import json, traceback\ntry: json.loads('')\nexcept ValueError: traceback.print_exc()",
        "open('log.txt', 'w').write('x'); open('log.txt').read(); open('/dev/null')",
        "def table(): 'packed data'\ntable.__doc__, __doc__",
        "class A:\n def data(self): return self.__doc__\na = A(); a.__doc__, A().__doc__",
        "def wrap(f):\n g = lambda: f()\n g.__doc__ = f.__doc__",
        "import collections; collections.namedtuple('Pair', 'a b')",
        "import sys, time; time.sleep(0.01); sys.stderr.write('x' * 500_000)",
    ],
)
def test_innocent_habits_cost_nothing(spec, right, line):
    assert faults(grade(spec, f"{line}\n{right}")) == {}


def test_a_missing_compiler_is_not_the_students_fault(spec):
    with pytest.raises(GraderError, match="needs no-such-shell, which is not installed"):
        grade(spec, {"solver": "#!/usr/bin/env no-such-shell\n"})
