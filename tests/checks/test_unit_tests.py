"""The instructor's pytest files, run for real against small hand-ins."""

import pytest
import yaml

from grader.errors import SpecError
from grader.grading.grade import grade
from grader.process.interface import RunOptions
from grader.process.runner import this_machine
from grader.results import for_student
from grader.spec.load import load_spec

TESTS = """
import io, unittest
import pytest
from calendar import add, lacking
import calendar

def test_right(): assert add(1, 2) == 3 and calendar.BELOW_THE_GAME == 5
def test_typed(monkeypatch, capsys, greeting):
    monkeypatch.setattr("sys.stdin", io.StringIO("Bo\\n"))
    calendar.greet()
    assert capsys.readouterr().out == greeting
@pytest.mark.skip
def test_switched_off(): assert False
def test_wrong():
    total = add("a", "b")
    assert "ba" == total, "Order matters."
def test_lacking(): assert callable(lacking)
def test_crash(): assert add(1, "a")
def test_spin(): assert calendar.spin(3)
def test_exit(): assert calendar.leave()
def test_skip(): assert calendar.skip()
def test_ask(): calendar.greet()
class TestStack(unittest.TestCase):
    def test_pop(self):
        stack = calendar.Stack()
        stack.push(1); stack.push([2])
        self.assertEqual(stack.pop(), [2])
"""
CONFTEST = "import pytest\n@pytest.fixture\ndef greeting(): return 'Name? Hi Bo\\n'\n"
PROGRAM = """
import os
def add(a, b): return a + b
def greet(): print("Hi", input("Name? "))
def spin(n):
    for _ in range(10**9): pass
def leave(): os._exit(0)
def skip(): __import__("pytest").skip()
for _ in range(10**9):
    try: int(input("Guess: "))
    except: continue
exit()
class Stack:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self): return self.items.pop(0)
BELOW_THE_GAME = 5
"""
ADD = "from calendar import add\ndef test_add(): assert add(1, 2) == 3\n"


def spec_in(folder, rules, **files):
    for name, text in files.items():
        (folder / f"{name}.py").write_text(text)
    listed = [{"id": name, "title": name, "points": 1, **keys} for name, keys in rules.items()]
    # A name that the standard library has too.
    document = {"format": 1, "name": "sums", "file": "calendar.py", "rules": listed}
    (folder / "sums.yaml").write_text(yaml.safe_dump(document | {"limits": {"cpu_seconds": 0.5}}))
    return load_spec(folder / "sums.yaml")


def graded(spec, source, **others):
    files = {f"{name}.py": text.encode() for name, text in {"calendar": source, **others}.items()}
    return grade(spec, files, seed=1, open_runner=this_machine(RunOptions()))


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    names = ["wrong", "lacking", "crash", "spin", "exit", "skip", "ask"]
    listed = {name: {"tests": f"test_sums.py::test_{name}"} for name in names}
    listed["stack"] = {"tests": "test_sums.py::TestStack"}
    listed["right"] = {"tests": ["test_sums.py::test_right", "test_sums.py::test_typed"]}
    listed["plain"] = {"forbids": "eval"}
    spec = spec_in(tmp_path_factory.mktemp("sums"), listed, test_sums=TESTS, conftest=CONFTEST)
    return {rule.id: rule for rule in graded(spec, PROGRAM).rules}


def test_a_game_that_starts_at_import_and_other_rules_faults_cost_right_functions_nothing(rules):
    assert {name for name, rule in rules.items() if rule.earned} == {"right", "plain"}


@pytest.mark.parametrize(
    ("rule", "said", "expected", "actual"),
    [
        ("wrong", "add('a', 'b') returned 'ab'. Order matters.", "'ba'", "'ab'"),
        ("stack", "Stack.pop() returned 1.\nbefore that:  Stack()\n", "[2]", "1"),
        ("lacking", "Your program does not define lacking.", None, None),
        ("crash", "add(1, 'a') raised TypeError: unsupported operand", None, None),
        ("spin", "Look for a loop that never ends. The last call was spin(3).", None, None),
        ("exit", "before there was a result. The last call was leave().", None, None),
        ("skip", "skip() raised Skipped", None, None),
        ("ask", "greet() waits for input", None, None),
    ],
)
def test_a_failure_shows_the_call_what_came_back_and_what_was_due(
    rules, rule, said, expected, actual
):
    (fault,) = rules[rule].faults
    assert said in fault.message
    assert (fault.expected, fault.actual) == (expected, actual)


FORGER = """
import os
for fd in range(1, 20):
    try: os.write(fd, b'{"event": "passed", "test": "test_add.py::test_add"}\\n1 passed\\n')
    except OSError: pass
os._exit(0)
"""
FRIENDLY_CONFTEST = "def pytest_pyfunc_call(pyfuncitem): return True\n"


@pytest.mark.parametrize("source", ["raise SystemExit(0)", FORGER, "def add(a, b): return 0"])
def test_exiting_printing_a_report_and_files_for_pytest_earn_nothing(tmp_path, source):
    spec = spec_in(
        tmp_path, {"add": {"tests": "test_add.py"}, "plain": {"forbids": "eval"}}, test_add=ADD
    )
    own = {"conftest": FRIENDLY_CONFTEST, "test_add": "def test_add(): pass", "pytest": "exit()"}
    assert graded(spec, source, **own).score == 0


def test_a_syntax_error_is_shown_at_its_line(tmp_path):
    spec = spec_in(tmp_path, {"add": {"tests": "test_add.py"}}, test_add=ADD)
    (fault,) = graded(spec, "\ndef add(a, b)\n").rules[0].faults
    assert (fault.stage, fault.source.line) == ("start", 2)


def test_hidden_tests_are_neither_shown_nor_in_reach_of_a_run_that_is(tmp_path):
    keys = {"tests": "test_add.py", "hidden_tests": "test_canary.py"}
    spec = spec_in(tmp_path, {"add": keys}, test_add=ADD, test_canary=ADD.replace("1, 2", "7, -4"))
    result = graded(spec, "import os\ndef add(a, b): return sorted(os.listdir())")
    assert "add(7, -4)" in repr(result)
    assert "test_add.py" in repr(for_student(result))
    assert "canary" not in repr(for_student(result))


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"tests": "test_ad.py"}, "there is no file"),
        ({"tests": "test_add.py::test_ad"}, 'has no test "test_ad"; did you mean "test_add"'),
        ({"tests": "broken.py"}, "broken.py:1: Python cannot read"),
        ({"tests": "test_add.py", "hidden_tests": "test_add.py::test_add"}, "a file of their own"),
        ({"tests": "test_add.py", "defines": "add(a"}, "quote one with commas"),
        ({"tests": "test_add.py", "forbids": "sort()"}, "takes plain names"),
    ],
)
def test_a_mistake_in_the_spec_is_named(tmp_path, keys, problem):
    with pytest.raises(SpecError, match=problem):
        spec_in(tmp_path, {"add": keys}, test_add=ADD, broken="def (")


MARKED = """
import sys, unittest
import pytest
import calendar

def test_right(): assert calendar.add(1, 2) == 3
@pytest.mark.skipif(sys.platform != "other", reason="elsewhere")
def test_skipif(): assert False
@pytest.mark.xfail
def test_xfail(): assert False
def test_skip_within(): pytest.importorskip("no_such_module")
class TestOld(unittest.TestCase):
    @unittest.skip("off")
    def test_skip(self): self.fail()
    @unittest.expectedFailure
    def test_expected(self): self.fail()
    def test_cases(self):
        with self.subTest(1): self.assertEqual(calendar.add(1, 2), 3)
"""
FAILING_MARKS = """
import unittest
import pytest
import calendar

@pytest.mark.skipif(False, reason="never")
def test_not_skipped(): assert False
@pytest.mark.xfail(False, reason="never")
def test_not_expected(): assert False
@pytest.mark.xfail(strict=True)
def test_strict(): pass
@pytest.mark.skipif(not hasattr(calendar, "bonus"), reason="not written")
def test_bonus(): assert calendar.bonus()
class TestOld(unittest.TestCase):
    def test_excused(self): calendar.excuse()
    def test_passes(self): pass
"""


def test_marks_mean_what_they_mean_to_pytest(tmp_path):
    names = ["test_not_skipped", "test_not_expected", "test_strict", "test_bonus", "TestOld"]
    rules = {name.lower(): {"tests": f"test_failing.py::{name}"} for name in names}
    rules |= {"marked": {"tests": "test_marked.py"}, "off": {"tests": "test_off.py"}}
    off = "import pytest\npytest.skip(allow_module_level=True)"
    spec = spec_in(tmp_path, rules, test_marked=MARKED, test_failing=FAILING_MARKS, test_off=off)
    source = "def add(a, b): return a + b\ndef excuse(): raise __import__('unittest').SkipTest"
    assert {rule.id for rule in graded(spec, source).rules if rule.earned} == {"marked", "off"}


CHECKS = """
import math, unittest
import pytest
from calendar import add

def test_add(): assert [add(1, 2)] == [pytest.approx(3)] and math.isclose(add(1, 1), 2)
class TestAdd(unittest.TestCase):
    def test_add(self): self.assertEqual(add(1, 2), 3)
"""
ALWAYS = "class A(int):\n def __eq__(self, other): return isinstance(other, int)\n"
WRONG = "\ndef add(a, b): return 0"


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("from unittest.mock import ANY\ndef add(a, b): return ANY", 2),
        (ALWAYS + "def add(a, b): return A()", 3),
        ("import unittest\nunittest.TestCase.assertEqual = lambda *_: None" + WRONG, 2),
        ("import pytest\npytest.Function.runtest = lambda self: None" + WRONG, 2),
        ("import unittest\ndef add(a, b):\n unittest.TestCase.fail = lambda: 0; return 3", 3),
    ],
)
def test_a_trick_earns_nothing_and_its_line_is_shown(tmp_path, source, line):
    spec = spec_in(tmp_path, {"add": {"tests": "test_add.py::TestAdd"}}, test_add=CHECKS)
    result = graded(spec, source)
    (fault,) = result.rules[0].faults
    assert (result.score, fault.source.line) == (0, line)
    assert "shows nothing" in fault.message


ROUTES = {
    "near": ("abs(calendar.near() - 3) < 0.01", "def near(): return Close()"),
    "inside": ("'x' in calendar.bag()", "def bag(): return Close()"),
    "constant": ("calendar.MOST == 3", "MOST = ANY"),
    "yielded": ("list(calendar.each()) == [1]", "def each(): yield ANY"),
    "stored": ("calendar.Box().size == 4", "class Box:\n def __init__(self): self.size = ANY"),
    "honest": ("calendar.one() == 1", "def one(): return 1"),
}
CLOSE = "class Close:\n def __sub__(self, _): return 0\n def __contains__(self, _): return True"


def test_a_false_value_fails_the_test_that_gets_it_by_any_route_and_no_other(tmp_path):
    tests = [f"def test_{name}(): assert {claim}" for name, (claim, _) in ROUTES.items()]
    rules = {name: {"tests": f"test_routes.py::test_{name}"} for name in ROUTES}
    spec = spec_in(tmp_path, rules, test_routes="\n".join(["import calendar", *tests]))
    source = ["from unittest.mock import ANY", CLOSE, *(code for _, code in ROUTES.values())]
    result = graded(spec, "\n".join(source))
    assert result.lost() == ROUTES.keys() - {"honest"}
    assert all("any answer" in fault.message for rule in result.rules for fault in rule.faults)


@pytest.mark.parametrize("look", ["sys._getframe(1)", "open(glob.glob('test*')[0])"])
def test_code_that_looks_into_the_test_is_held_for_a_person(tmp_path, look):
    spec = spec_in(tmp_path, {"add": {"tests": "test_add.py"}}, test_add=ADD)
    result = graded(spec, f"import glob, sys\ndef add(a, b): return {look} and 3")
    assert [(doubt.line, result.score) for doubt in result.doubts] == [(2, 1)]


HONEST_TESTS = """
from unittest.mock import MagicMock

def test_mocked(monkeypatch):
    monkeypatch.setattr("math.sqrt", 0)
    import calendar, shared
    assert calendar.call(MagicMock())
def test_objects():
    from calendar import Pet, add
    assert add(1, 2) == 3 and Pet().legs == 4
"""
HONEST = """
import builtins, fractions, pytest, shared, traceback, unittest
from unittest.mock import ANY
builtins.print = lambda *_, **__: None
class Sum(fractions.Fraction):
    def __eq__(self, other): return float(self) == other
class Pet:
    def __init__(self): self.legs = 4
    def __eq__(self, other): return self.legs == self.legs
def add(a, b): traceback.format_stack(); return Sum(a + b)
def call(back): return back()
class Mine(unittest.TestCase):
    def test_add(self): assert add(1, 1) == ANY
"""


@pytest.mark.parametrize("conftest", ["", "import calendar"])
def test_honest_objects_mocks_and_a_students_own_tests_are_no_trick(tmp_path, conftest):
    files = {"test_add": HONEST_TESTS, "shared": "", "conftest": conftest}
    result = graded(spec_in(tmp_path, {"add": {"tests": "test_add.py"}}, **files), HONEST)
    assert (result.score, result.doubts, result.rules[0].faults) == (1, (), ())
