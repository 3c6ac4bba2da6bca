"""A score that the grader has reason to doubt waits for a person."""

import pytest

from grader.process.sandbox import protection


@pytest.mark.skipif("files" not in protection.available().guards, reason="needs the sandbox")
def test_a_program_that_the_sandbox_stopped_is_not_uploaded(
    run, right, make_download, enter, out, tmp_path
):
    refused = f"open({str(tmp_path / 'log')!r}, 'w')\n{right}"
    greets = f"import getpass; getpass.getuser()\n{right}"
    source = make_download({"ada_1_901_double.py": refused, "bo_2_902_double.py": greets})
    export = tmp_path / "export.csv"
    export.write_text("Student,ID,Section,Double (5)\nAda,1,A,\nBo,2,A,\n")
    run(source, export=export)
    enter({"(everyone)": {"mark: style (out of 2)": "2"}})
    assert "Ada: The sandbox refused" in run(source)
    assert (out / "upload.csv").read_text().splitlines()[1:] == ["Ada,1,A,", "Bo,2,A,10.00"]
