"""Whatever a student does in the page, their code is still there after a reload."""

import json
import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

FINISHED = 'print("Twice that is", 2 * int(input("Number: ")))'
FILL_STORAGE = """() => {
    for (let size = 2 ** 22, n = 0; size >= 1; ) {
        try { localStorage.setItem(n++, "x".repeat(size)); } catch { size /= 2; }
    }
}"""
# The page starts Python at each load, which takes seconds. Saving needs none.
NO_PYTHON = "Worker = class { postMessage() {} }"


@pytest.fixture
def blank(browser):
    """A tab with storage of its own."""
    with browser.new_context(offline=True) as context:
        surprises = []
        context.on("weberror", lambda error: surprises.append(error.error))
        context.set_default_timeout(600_000)
        yield context.new_page()
        assert surprises == []


@pytest.fixture(scope="module")
def light_page(twice_page):
    """The same page without its 10 MB of Python, so that it loads at once."""
    light = twice_page.with_name("light.html")
    light.write_bytes(re.sub(rb'(id="packed">)[^<]*', rb"\1{}", twice_page.read_bytes()))
    return light


@pytest.fixture
def page(blank, light_page):
    blank.context.add_init_script(NO_PYTHON)
    blank.goto(light_page.as_uri())
    return blank


def type_at_end(page, text):
    page.click("#editor")
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def in_editor(page):
    return page.evaluate("ace.edit('editor').getValue()")


def versions(page):
    page.click("#earlier")
    return page.locator("#version-list pre").all_text_contents()


def open_file(page, name, text):
    page.set_input_files("#picker", {"name": name, "mimeType": "", "buffer": text.encode()})
    page.wait_for_selector("#progress", state="hidden")


def test_an_older_tab_follows_a_newer_one(page):
    type_at_end(page, "# begun\n")
    newer = page.context.new_page()
    newer.goto(page.url)
    type_at_end(newer, FINISHED)
    expect(page.locator("#editor")).to_contain_text(FINISHED)
    type_at_end(page, " ")
    page.reload()
    assert in_editor(page) == f"# begun\n{FINISHED} "


def test_a_tab_that_has_missed_the_news_destroys_nothing(page):
    page.add_init_script("addEventListener('storage', event => event.stopImmediatePropagation())")
    page.reload()
    type_at_end(page, "# begun\n")
    newer = page.context.new_page()
    newer.goto(page.url)
    type_at_end(newer, FINISHED)
    type_at_end(page, " ")
    expect(newer.locator("#editor")).not_to_contain_text(FINISHED)
    newer.reload()
    assert f"# begun\n{FINISHED}" in versions(newer)


def test_a_variant_with_the_same_name_has_its_own_files(page, twice_page, pyodide, run_grader):
    folder = twice_page.parent
    (folder / "harder.yaml").write_text("extends: twice.yaml")
    export = "export", "web", "-a", "harder.yaml", "--out", "harder.html", "--runtime", pyodide
    assert run_grader(*export, cwd=folder).returncode == 0
    type_at_end(page, FINISHED)
    page.goto((folder / "harder.html").as_uri())
    type_at_end(page, "# harder")
    page.goto(twice_page.as_uri())
    assert in_editor(page) == FINISHED
    page.go_back()
    assert in_editor(page) == "# harder"


@pytest.mark.parametrize("button", ["#reset", "#remove"])
def test_a_double_click_can_be_undone_and_its_loss_restored(page, button):
    type_at_end(page, FINISHED)
    page.dblclick(button)
    page.click("#undo")
    assert in_editor(page) == FINISHED
    page.dblclick(button)
    page.reload()
    assert (in_editor(page), versions(page)) == ("", [FINISHED])
    page.click("#version-list summary")
    page.click("text=Restore")
    assert in_editor(page) == FINISHED


def test_opening_files_and_undo_leave_every_version(blank, twice_page):
    page = blank  # With Python, which opens the files.
    page.goto(twice_page.as_uri())
    open_file(page, "twice.py", "# older\n")
    type_at_end(page, FINISHED)
    page.click("#undo")
    type_at_end(page, "# typed")
    open_file(page, "twice.py", "# older\n")
    open_file(page, "words.txt", "word\n" * 800_000)
    expect(page.locator("#unsaved")).to_contain_text("could not save words.txt")
    page.click("#files >> text=twice.py")
    type_at_end(page, "# more")
    page.reload()
    assert in_editor(page) == "# older\n# more"
    assert {"# typed", f"# older\n{FINISHED}"} <= set(versions(page))


def test_typing_over_a_program_leaves_it_however_many_versions_follow(page):
    type_at_end(page, FINISHED)
    for number in range(60):
        page.keyboard.press("Control+a")
        page.keyboard.insert_text("pass\n" * (number + 1))
    page.reload()
    kept = versions(page)
    assert FINISHED in kept
    assert len(kept) < 55


def test_full_storage_keeps_the_last_copy_and_says_so(page):
    type_at_end(page, FINISHED)
    page.evaluate(FILL_STORAGE)
    type_at_end(page, "  # and more")
    expect(page.locator("#unsaved")).to_contain_text("could not save twice.py")
    page.click("#reset")
    assert f"{FINISHED}  # and more" in versions(page)
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.accept())
        page.reload()
    assert asked.value.type == "beforeunload"
    assert in_editor(page).startswith(FINISHED)


def test_work_saved_by_a_page_of_0_2_opens_and_can_be_erased(page):
    saved = [
        {"name": "twice.py", "text": FINISHED, "isEdited": True},
        {"name": "words.txt", "text": "cat", "data": "Y2F0"},
        {"name": "logo.png", "text": None, "data": "AAE="},
    ]
    page.evaluate("text => localStorage.setItem('dialogue-grader twice', text)", json.dumps(saved))
    page.reload()
    type_at_end(page, " ")
    page.reload()
    assert page.locator("#files button").all_inner_texts() == [file["name"] for file in saved]
    assert (in_editor(page), versions(page)) == (f"{FINISHED} ", [FINISHED])

    page.click("#leaving summary")
    with page.expect_navigation():
        page.click("#erase")
    assert (in_editor(page), page.evaluate("localStorage.length")) == ("", 0)
