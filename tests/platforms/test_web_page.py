"""The exported page in Chromium, opened from disk with the network off.

Starting its Python takes seconds, so all the tests share one page: a lab with every kind of spec.
"""

import re
import sys

import pytest
from playwright.sync_api import expect

import grader
from grader.files import write_files
from tests.drafting.drafted import GAMES, draft, source_of

pytestmark = pytest.mark.slow

IMPATIENT = """
format: 1
name: spin
file: spin.py
limits: {cpu_seconds: 0.2}
examples: {name: only, transcript: "Done\\n"}
rules: {id: ends, title: Ends, points: 1}
"""
FUNCTIONS = """
format: 1
name: halves
file: halves.py
limits: {cpu_seconds: 0.3}
rules:
  - {id: half, title: Halves, points: 2, tests: test_halves.py::test_half}
  - {id: third, title: Thirds, points: 3, tests: test_halves.py::test_third}
"""
TESTS = """
from halves import half, third

def test_half():
    assert half(8) == 4

def test_third(capfd):
    print(third(9))
    assert capfd.readouterr().out == "3\\n"
"""
ROWS = "".join(f"{n}\\n" for n in range(50))
TABLE = f"""
format: 1
name: table
file: table.py
examples: {{name: only, transcript: "{ROWS}More? <<n>>\\n"}}
rules: {{id: rows, title: Rows, points: 2}}
"""
FEWER_RUNS = """
extends: anagrams
change:
  scenarios:
    - {name: first_guess, runs: 2}
    - {name: near_misses, runs: 4}
    - {name: one_word, runs: 2}
    - {name: no_final_newline, runs: 4}
    - {name: random, runs: 2}
"""
LAB = """
format: 1
name: everything
lab: [anagrams.yaml, shout.yaml, twice.yaml, spin.yaml, halves.yaml, table.yaml, mine/mine.yaml,
      {specs}/bulls_and_cows/bulls_and_cows.yaml,
      {specs}/bill/bill.yaml, {specs}/line_numbers/line_numbers.yaml]
"""
TRIPLES = 'number = int(input("Number: "))\nprint("Twice that is", number * 3)\n'


@pytest.fixture(scope="module")
def folder(course_files, root, twice_page, tmp_path_factory):
    folder, specs = tmp_path_factory.mktemp("web"), root / "examples/specs"
    own = {
        "twice.yaml": twice_page.with_name("twice.yaml").read_text(),
        "anagrams.yaml": FEWER_RUNS,
        "spin.yaml": IMPATIENT,
        "halves.yaml": FUNCTIONS,
        "test_halves.py": TESTS,
        "table.yaml": TABLE,
        "lab.yaml": LAB.format(specs=specs),
    }
    write_files(folder, course_files | {name: text.encode() for name, text in own.items()})
    drafted, _ = draft(folder, source_of("penalties"), GAMES["penalties"])
    (drafted.handout / "README.md").write_text("Take some kicks.")
    return folder


@pytest.fixture(scope="module")
def shared_page(browser, folder, pyodide, run_grader):
    done = run_grader("export", "web", "-a", "lab.yaml", "--runtime", pyodide, cwd=folder)
    assert done.returncode == 0, done.stderr
    with browser.new_context(offline=True) as context:
        page, surprises = context.new_page(), []
        page.set_default_timeout(600_000)
        page.goto((folder / "everything-selfcheck.html").as_uri())
        page.on("pageerror", surprises.append)
        context.on("request", lambda sent: sent.url.startswith("data:") or surprises.append(sent))
        yield page
        assert surprises == []


@pytest.fixture
def page(shared_page):
    """With no file open, so that a check plays only what the test opens."""
    for _ in range(shared_page.locator("#files button").count()):
        shared_page.click("#remove")
    return shared_page


@pytest.fixture
def phone(page):
    size = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 640})
    yield page
    page.set_viewport_size(size)


def wait_for_report(page):
    page.wait_for_selector("#progress", state="hidden")


def drop(page, files):
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, text] of files) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [list(pair) for pair in files.items()],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": transfer})


def check(page, name, source):
    """Types a new file and removes the one before it, so that only this one is played."""
    page.click("#add")
    page.keyboard.type(f"{name}\n")
    page.keyboard.insert_text(source)
    if page.locator("#files button").count() > 1:
        page.click("#files button >> nth=0")
        page.click("#remove")
    page.keyboard.press("Control+Enter")
    wait_for_report(page)
    return page.inner_text("#results")


def click_editor(page):
    """Ace takes the focus again in a timer after a click, which a person cannot outrun."""
    page.click("#editor")
    page.evaluate("new Promise(done => setTimeout(done))")


def step_through(page):
    page.get_by_role("button", name="Step through this run").first.click()
    page.wait_for_selector("#next:focus")
    page.click("#last", force=True)


def statuses(page, program):
    rows = page.locator(f"tr[data-rule^='{program}/']:not([data-status=pending])")
    pairs = rows.evaluate_all("rows => rows.map(row => [row.dataset.rule, row.dataset.status])")
    return {rule.partition("/")[2]: status for rule, status in pairs}


def same_as_command_line(page, path, spec):
    result = grader.check(path, spec)
    assert statuses(page, result.assignment) == {rule.id: rule.status for rule in result.rules}
    return result.lost()


def test_a_picked_program_and_its_helper_get_full_marks(page, root):
    sample = root / "reference/anagrams/accepted/with_helper"
    page.set_input_files("#picker", sorted(sample.glob("*.py")))
    wait_for_report(page)
    assert set(statuses(page, "anagrams").values()) == {"passed"}
    assert re.fullmatch(r"100/\d+", page.inner_text("#score"))


def test_dropped_programs_lose_what_they_lose_on_the_command_line(page, root, folder):
    specs = root / "examples/specs"
    samples = {
        "anagrams": root / "reference/anagrams/rejected/index_past_the_end.py",
        "bill": specs / "bill/reference/rejected/tips_18_percent.py",
        "line_numbers": specs / "line_numbers/reference/rejected/appends.py",
    }
    drop(page, {f"{name}.py": path.read_text() for name, path in samples.items()})
    wait_for_report(page)
    for name, path in samples.items():
        spec = (folder if name == "anagrams" else specs / name) / f"{name}.yaml"
        assert same_as_command_line(page, path, spec)
    assert "Your program crashes" in page.inner_text(".first h2")


def test_a_typed_program_is_stepped_through_and_played_by_keyboard(page, folder):
    assert "This line should show 14, and shows 21." in check(page, "twice.py", TRIPLES)
    (folder / "twice.py").write_text(TRIPLES)
    assert same_as_command_line(page, folder / "twice.py", folder / "twice.yaml") == {"answer"}
    assert page.inner_text(".first [data-line]") == "twice.py, line 2"

    page.get_by_role("button", name="Step through this run").first.press("Enter")
    page.wait_for_selector("#next:focus")
    assert "Twice" not in page.inner_text("#screen")
    page.keyboard.press("Enter")
    assert page.inner_text("#screen .wrong").splitlines() == ["Twice that is 21", "line 2"]

    page.press("#again", "Enter")
    page.wait_for_selector("#reply:focus")
    page.keyboard.type("5\n")
    page.wait_for_selector("text=Your program has ended.")
    assert "Twice that is 15" in page.inner_text("#screen")


def test_stepping_shows_the_variables_and_then_the_cause(page):
    source = 'n = 0\nn = int(input("Number: "))\nm = n * 3\nprint("Twice that is", m)\nt = "<b>"\n'
    assert "m became 21 here, when n was 7" in check(page, "twice.py", source)
    assert page.inner_text(".first .cause [data-line]") == "twice.py, line 3"
    page.get_by_role("button", name="Step through this run").first.click()
    page.wait_for_selector("#next:focus")
    assert page.inner_text("#variables tbody").split() == ["n", "0"]
    page.keyboard.press("Enter")
    assert " ".join(page.inner_text("#variables tbody").split()) == "n 7 was 0 m 21 t '<b>'"
    assert page.inner_text("#causes").startswith("twice.py, line 3: m became 21")


def test_a_mended_line_is_judged_afresh(page):
    check(page, "twice.py", TRIPLES)
    for factor, ending in ("4", "should show 14, and shows 28"), ("2", "shows no fault now"):
        page.click(".first [data-line]")
        for key in "End", "ArrowLeft", "Backspace", factor:
            page.keyboard.press(key)
        step_through(page)
        assert ending in page.inner_text("#ending")
        assert page.locator("#screen .wrong").count() == (factor == "4")
        page.click("#results-tab")
    expect(page.locator("#editor .wrong")).to_have_count(0)


def test_every_box_takes_typing(page):
    check(page, "bill.py", "import sys\nprint(sys.argv[-2:], [input() for _ in range(3)])")
    page.click("#play")
    page.wait_for_selector("#reply:focus")
    page.click("#command")
    page.keyboard.press("End")
    page.keyboard.type(" one 2\n")
    page.wait_for_selector("#reply:focus")
    page.keyboard.type("a\nb\nc\n")  # Faster than they are answered.
    page.wait_for_selector("text=Your program has ended.")
    assert "['one', '2'] ['a', 'b', 'c']" in page.inner_text("#screen")

    page.press("#command", "Tab")
    expect(page.locator("#again")).to_be_focused()
    click_editor(page)
    page.keyboard.press("Control+f")
    expect(page.locator(".ace_search_field").first).to_be_focused()
    page.keyboard.type("argv")
    expect(page.locator(".ace_search_field").first).to_have_value("argv")
    page.keyboard.press("Escape")


@pytest.mark.parametrize("button", ["#check", "#play"])
def test_an_answer_that_comes_while_one_types_moves_nothing(page, button):
    drop(page, {"twice.py": "import notes\n", "notes.py": "1 / 0\n", "todo.txt": ""})
    wait_for_report(page)
    page.click("#files >> text=todo.txt")
    # In one step, so that no answer can come between the two.
    page.evaluate("id => (document.querySelector(id).click(), ace.edit('editor').focus())", button)
    page.keyboard.type("ab")
    page.wait_for_selector("#ending.alert" if button == "#play" else "#score:not(:empty)")
    page.keyboard.type("cd")
    assert page.inner_text("#files [aria-selected=true]") == "todo.txt"
    expect(page.locator("#editor .ace_content")).to_have_text("abcd")


def test_a_long_turn_is_shown_whole_with_its_wrong_line(page):
    check(page, "table.py", "for n in range(50): print(99 if n == 40 else n)\ninput('More? ')")
    step_through(page)
    rows = page.locator("#screen > div > span").all_inner_texts()
    assert rows == [*(str(99 if n == 40 else n) for n in range(50)), "More? "]
    expect(page.locator("#screen > div").nth(40)).to_have_class("wrong")
    expect(page.locator("#screen .wrong")).to_be_in_viewport()


def test_tab_leaves_the_editor_after_escape(page):
    click_editor(page)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator("#download")).to_be_focused()


def test_play_can_end_the_input_and_shows_a_written_file(page, root):
    specs = root / "examples/specs"
    check(page, "line_numbers.py", (specs / "line_numbers/reference/line_numbers.py").read_text())
    page.click("#play")
    page.wait_for_selector("#written pre")
    assert page.locator("#written h3").all_inner_texts() == ["Your program wrote out.txt"]
    assert page.text_content("#written pre") == "  1  red sky at night\n  2  one\n"

    check(page, "bill.py", "import sys\nprint('Read', repr(sys.stdin.read()))")
    page.click("#play")
    page.wait_for_selector("#reply:focus")
    page.click("#end")
    page.wait_for_selector("#screen >> text=Read ''")


def test_tests_run_as_on_the_command_line(page, root):
    example = root / "examples/specs/bulls_and_cows"
    wrong = example / "reference/rejected/bulls_are_cows_too.py"
    told = check(page, "bulls_and_cows.py", wrong.read_text())
    assert "count_cows('152', '123') returned 2." in told
    assert "count_cows() returned 2 here" in told
    assert same_as_command_line(page, wrong, example / "bulls_and_cows.yaml") == {"counting"}


def test_a_function_that_runs_away_costs_only_its_own_rule(page):
    source = "def half(n): any(k < 0 for k in range(10**8))\ndef third(n): return n // 3\nprint(7)"
    assert "computed for more than 0.3 seconds" in check(page, "halves.py", source)
    assert statuses(page, "halves") == {"half": "failed", "third": "passed"}
    page.click("#play")
    page.wait_for_selector("text=Your program has ended.")
    assert page.inner_text("#screen span") == "7"


def test_the_score_says_what_is_unchecked_when_tests_cannot_run(page):
    check(page, "twice.py", TRIPLES)
    before = float(re.search(r"not check (\d+)", page.inner_text("#unchecked"))[1])
    drop(page, {"halves.py": "import psutil\ndef half(n): return psutil.cpu_count() * 0 + 4"})
    wait_for_report(page)
    assert "tests, because one needs psutil" in page.inner_text("#report")
    assert statuses(page, "halves") == {}
    assert statuses(page, "twice") == {"wording": "passed", "answer": "failed"}
    # With those of bulls_and_cows, the lab's tests decide 13 points.
    assert f"did not check {before + 13:g} of the assignment's" in page.inner_text("#unchecked")


def test_a_page_gives_a_program_the_draws_of_the_recorded_games(page):
    report = check(page, "mine.py", source_of("penalties").replace("goals = 0", "goals = 1"))
    assert 'Gets "Goals: ..." right' in report and "This line should show" in report
    assert "could not follow" not in report


def test_output_stays_text_and_fits_a_phone(page, phone):
    markup = "<img src=x onerror=alert(1)><i>" + "wide" * 50
    assert markup in check(page, "shout.py", f"input('Word: ')\nprint({markup!r})")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    step_through(page)
    assert markup in page.inner_text("#screen")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("#view img").count() == 0


def test_one_run_leaves_nothing_for_the_next(page):
    spoils = "import builtins\nprint(input('Word: ').upper())\nbuiltins.input = None"
    assert "hidden cases" in check(page, "shout.py", spoils)
    assert set(statuses(page, "shout").values()) == {"passed"}


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python can read the line")
def test_a_line_that_the_instructors_python_cannot_read(page):
    told = check(page, "shout.py", 'print(f"{input("Word: ").upper()}")')
    assert "Your program will not start when it is graded" in told
    assert "needs Python 3.12" in told


@pytest.mark.parametrize(
    ("line", "need"),
    [
        ("import threading; threading.Thread(target=print).start()", "threads"),
        ("import hashlib; hashlib.pbkdf2_hmac('sha1', b'', b'', 1)", "hashlib.pbkdf2_hmac"),
        ("from hashlib import scrypt", "hashlib.scrypt"),
        ("import psutil", "psutil"),
        ("import os; os.system('ls')", "other programs"),
    ],
)
def test_what_a_browser_lacks_is_said_and_gets_no_score(page, line, need):
    told = check(page, "twice.py", line)
    assert f"This page cannot run your program, because it needs {need}," in told
    assert page.text_content("#score") == ""


@pytest.mark.parametrize("line", ["import randon", "import os; os.sistem", "import winsound"])
def test_what_the_real_grading_lacks_too_is_the_students_fault(page, line):
    assert re.search("ModuleNotFoundError|AttributeError", check(page, "twice.py", line))
    assert page.inner_text(".first [data-line]") == "twice.py, line 1"


def test_time_zones_and_an_empty_command_work(page):
    start = "import os, zoneinfo\nos.system('')\nzoneinfo.ZoneInfo('Europe/Paris')\n"
    check(page, "twice.py", start + TRIPLES.replace("3", "2"))
    assert set(statuses(page, "twice").values()) == {"passed"}


def test_a_long_loop_is_stopped_whatever_it_catches(page):
    loop = "for _ in range(3):\n try: any(n < 0 for n in range(10**8))\n except: pass"
    assert "Your program had to be stopped" in check(page, "spin.py", loop)


def test_one_press_of_stop_ends_every_check_and_is_in_view(page, phone):
    click_editor(page)
    page.keyboard.insert_text("sum(range(10**9))")  # One step, which cannot be interrupted.
    page.dblclick("#check")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#stop")).to_be_in_viewport(ratio=1, timeout=60_000)
    page.click("#stop")
    wait_for_report(page)
    assert page.inner_text("#status") == "Stopped."
    expect(page.locator("#stop")).to_be_hidden()
