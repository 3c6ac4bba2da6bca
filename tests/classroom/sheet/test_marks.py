import pytest

from grader.classroom.gradebook.marker_entries import MarkerEntries
from grader.classroom.lateness import judge_lateness
from grader.classroom.result_outline import outline_assignment
from grader.classroom.sheet.marks import MarksSheet
from grader.errors import GraderError
from grader.intake.dates import read_deadline, read_platform_time


@pytest.fixture
def sheet(spec):
    def read(text, encoding="utf-8"):
        marks = MarksSheet(text.encode(encoding), outline_assignment(spec))
        marks.raise_complaints()
        return marks

    return read


def test_a_sheet_from_a_german_excel(sheet):
    text = 'Noten\r\nStudent;Mark: Style (out of 2);Comment\r\nZoë;1,50;"a\r\nb"'
    [row] = sheet(text, "cp1252").rows
    assert (row.student, row.cells) == ("Zoë", {"mark:style": "1.5", "comment": "a\nb"})


@pytest.mark.parametrize(
    "comment", ["=1+1", "- tidy", "'=x", 'a;"b"\nc', "好 ✓", "'tis", "x;=1+1;", "Mine: x"]
)
def test_what_is_shown_in_a_cell_reads_back_and_is_no_formula(sheet, comment):
    marks = sheet("student;style;comment\nZoë;;", "cp1252")
    marks.show(marks.rows[0], {"comment": comment, "mark:style": "0.5"})
    again = MarksSheet(marks.to_bytes(), marks._assignment).rows[0]
    assert (again.student, again.cells["comment"]) == ("Zoë", comment)
    assert again.row[1] == "0,5"
    assert again.row[2][0] not in "=-"


def test_zero_is_a_mark_and_blank_is_not(sheet):
    assert [row.cells["mark:style"] for row in sheet("student,style\na,0\nb,").rows] == ["0", ""]


def test_a_mistyped_heading_is_reported(sheet):
    assert '"overide"' in sheet("student,overide\na,3").notices[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,style\na,3", 'line 2: "3" under style: it must be a number from 0 to 2'),
        ("student,style\na,nan", "must be a number"),
        ("student,style,mark: style\na,1,2", "two columns for style"),
        ("student,override\na,5", "line 2: an override needs a reason"),
        ("student,due\n(everyone),2026-10-05 23:59", "needs a time zone"),
        ("student,override,reason\na,+5,bonus", "could mean that much more"),
        ("student,style,override,reason\n(everyone),skip\na,,9,why", "from 0 to 8"),
        ("student,due\na,10/5/2026 23:59", "either way round"),
        ("student,due\na,2026-10-05 23:59 Mars/Olympus", "not a time zone"),
        ("student,comment,key\na,x,k1\nb,y,k1", "line 3: its key is also on line 2"),
        ("student,key\n(everyone),format-3", "Upgrade"),
        ("a,b\n1,2", "lost its header"),
    ],
)
def test_bad_entries_name_the_line_and_the_cause(sheet, text, cause):
    with pytest.raises(GraderError, match=cause):
        sheet(text)


@pytest.mark.parametrize(
    ("handed_in", "own", "days"),
    [
        ("2026-10-31 23:59:59", {}, 0),
        ("2026-11-01 00:00:00", {}, 1),
        ("2026-11-01 03:59:00 UTC", {}, 0),
        ("2026-11-01 04:00:00 UTC", {}, 1),
        # The clocks go back that night: a day is still from one 23:59 to the next.
        ("2026-11-01 23:30", {}, 1),
        ("2026-11-01 23:30", {"extension": 1}, 0),
        ("2026-11-03 12:00", {"due": read_deadline("2026-11-02")}, 1),
        ("2026-11-03 12:00", {"days_late": 0}, 0),
        ("", {}, None),
        ("", {"days_late": 3, "extension": 1}, 2),
    ],
)
def test_days_late(handed_in, own, days):
    everyone = MarkerEntries(due=read_deadline("2026-10-31 America/New_York"), late_penalty=10)
    lateness = judge_lateness(read_platform_time(handed_in), True, MarkerEntries(**own), everyone)
    assert lateness.days == days


def test_marks_typed_beside_an_unsplit_row_are_not_lost(sheet):
    text = "student,mark: style,key;\n(everyone),,format-1;\nAda,,k0123456789ab;2\n"
    with pytest.raises(GraderError, match="each row as one cell"):
        sheet(text)
