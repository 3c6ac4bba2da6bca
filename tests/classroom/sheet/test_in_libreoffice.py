"""Our tables, opened and saved by a real spreadsheet."""

import shutil
import subprocess

import openpyxl
import pytest

from grader.classroom.gradebook.database import connect

SOFFICE = shutil.which("soffice")
pytestmark = pytest.mark.skipif(not SOFFICE, reason="needs LibreOffice Calc on PATH")


@pytest.fixture
def calc(tmp_path):
    """Opens the files as UTF-8 that is split at `delimiters`, and saves them in a new folder."""

    def calc(paths, delimiters, saved_as):
        codes = "/".join(str(ord(delimiter)) for delimiter in delimiters)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        options = (f"--infilter=CSV:{codes},34,76", "--convert-to", saved_as)
        command = (SOFFICE, profile, "--headless", *options, "--outdir", tmp_path / "saved", *paths)
        subprocess.run(command, check=True, capture_output=True, timeout=600)
        return tmp_path / "saved"

    return calc


def test_nothing_runs_and_saving_changes_no_entry(calc, make_download, right, run, out):
    crash = 'raise ValueError("x;=1+1;")\n'
    names = {"007": right, "=2+2": right, "a;=3+3;": right, "Zoë": crash, "1e5": right}
    source = make_download({f"{name}/double.py": text for name, text in names.items()})
    run(source)
    with connect(out) as book:
        keys = list(book.records())
        comments = ("=SUM(A1)", '- "Très", bien;\n+1', "007", "1/2", "true")
        book.enter({(key, "comment"): text for key, text in zip(keys, comments, strict=True)}, "A")
        book.enter({(keys[0], "mark:style"): "1.5", (keys[0], "due"): "2026-10-06 12:00"}, "A")
    run(source, due="2026-10-05 23:59 UTC")
    assert "=1+1" in (out / "grades.csv").read_text("utf-8")

    for workbook in calc([out / "grades.csv", out / "marks.csv"], ";", "xlsx").iterdir():
        cells = [cell for row in openpyxl.load_workbook(workbook).active for cell in row]
        assert [cell.value for cell in cells if cell.data_type == "f"] == []

    saved = calc([out / "marks.csv"], ",;", "csv:Text - txt - csv (StarCalc):44,34,76")
    shutil.copy(saved / "marks.csv", out)
    with connect(out) as book:
        before = len(book.history().changes)
        run(source)
        assert book.history().changes[before:] == []
