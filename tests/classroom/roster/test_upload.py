import pytest

from grader.classroom.roster.people import parse_roster
from grader.classroom.roster.upload import choose_column, fill
from grader.errors import GraderError

BRIGHTSPACE = "Username,Lab Points Grade <Numeric MaxPoints:%s>,End-of-Line Indicator"
# `{}` is the one cell that may change. Ada scores 6.8 of 8.
EXPORTS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5511),Doubling (5512),Final Score\n"
        ",,,,,Manual Posting,,\n    Points Possible,,,,,5.00,10.00,(read only)\n"
        '"Okafor, Ada",4821,007,ada,A,4.00,{},80\n"Lind, Zoë",77,008,zl,A,EX,3.00,60\n',
        "utf-8-sig",
        "8.50",
    ),
    "Canvas, semicolons": (
        "Student;ID;Section;Doubling (5512)\r\n    Mögliche Punkte;;;20,00\r\nOkafor, Ada;4821;;{}",
        "utf-8",
        "17,00",
    ),
    "Moodle": (
        'Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"\n'
        '"Participant 731","Ada Okafor",Submitted,{},100.00,-\n',
        "utf-8-sig",
        "85.00",
    ),
    "Moodle, German": (
        'ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Zuletzt geändert (Bewertung)"\n'
        'Teilnehmer/in731,"Ada Okafor",Abgegeben,{},"10,00",-\n',
        "utf-8",
        '"8,50"',
    ),
    "Blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 10 Score] |1"\t'
        '"Doubling [Total Pts: 1,000 Score] |88123"\r\n"Okafor"\t"Ada"\t"ada"\t""\t"{}"\r\n',
        "utf-16",
        "850.00",
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Lab 2 Points Grade <Numeric MaxPoints:10 Weight:5>,"
        "End-of-Line Indicator\r\n#007,#ada,{},#\r\n",
        "utf-8",
        "8.50",
    ),
    "no platform": ("name,doubling,other\nAda Okafor,{},=1+1\n", "cp1252", "6.80"),
}
OTHER_ASSIGNMENTS = {
    "Canvas": {"Lab 1 (5511),": "", "Manual Posting,": "", "5.00,": "", "4.00,": "", "EX,": ""},
    "Blackboard": {'"Total [Total Pts: up to 10 Score] |1"\t': "", '""\t': ""},
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_one_cell_changes_and_other_assignments_are_left_out(kind):
    text, encoding, expected = EXPORTS[kind]
    export = parse_roster("export.csv", text.format("").encode(encoding))
    assert (export.platform or "no platform") == kind.split(",")[0]
    column = choose_column(export, "", ("double", "Doubling"))
    upload = fill(export, column, {export.people[0].line: (6.8, 8)})
    for old, new in OTHER_ASSIGNMENTS.get(kind, {}).items():
        text = text.replace(old, new)
    assert upload.data == text.format(expected).encode(encoding)


@pytest.mark.parametrize(
    ("header", "row", "full_marks"),
    [
        (BRIGHTSPACE % "3.125", "#a,{},#", "3.125"),
        ("Username,Lab [Total Pts: 3.125 Score] |8", "a,{}", "3.125"),
        ("Username,Lab [Total Pts: 1\xa0000 Score] |8", "a,{}", "1000.00"),
        (BRIGHTSPACE % "1.250", "#a,{},#", "1.25"),
        (BRIGHTSPACE % "10.000", "#a,{},#", "10.00"),
        (BRIGHTSPACE % "16.66666667", "#a,{},#", "16.66666667"),
        (BRIGHTSPACE.replace(",", ";") % "1.250", "#a;{};#", "1,25"),
        ("Student;ID;SIS Login ID;Lab (8)\nPoints Possible;;;1\u202f000,00", "A;1;a;{}", "1000,00"),
        ('Student,ID,SIS Login ID,Lab (8)\nPoints Possible,,,"1,000.00"', "A,1,a,{}", "1000.00"),
    ],
)
def test_full_marks_are_the_columns_maximum(header, row, full_marks):
    export = parse_roster("export.csv", f"{header}\n{row.format('')}".encode())
    upload = fill(export, choose_column(export, "", ()), {export.people[0].line: (8, 8)})
    assert upload.data.decode().endswith(row.format(full_marks))


@pytest.mark.parametrize(
    "text",
    [
        "Identifier,Full name,Grade,Scale\nParticipant 7,Ada,,Poor\n",
        "Username,Lab [Total Pts: 10 Percentage] |8\nada,\n",
    ],
)
def test_a_column_that_takes_no_points_is_refused(text):
    with pytest.raises(GraderError, match="and not points"):
        choose_column(parse_roster("export.csv", text.encode()), "", ())


def test_a_maximum_that_reads_two_ways_is_never_guessed():
    export = parse_roster("export.csv", b"Username,Lab [Total Pts: 1.250 Score] |8\nada,\n")
    with pytest.raises(GraderError, match=r"may be out of 1\.25 or 1250"):
        choose_column(export, "", ())


def canvas(columns, cells):
    text = f"Student,ID,SIS Login ID,Section,{columns}\nAda,1,ada,A,{cells}\n"
    return parse_roster("export.csv", text.encode())


def test_an_unclear_column_is_never_guessed():
    export = canvas("Lab 1 (5),Lab 10 (6)", ",")
    with pytest.raises(GraderError, match=r"--column one of:\n  Lab 1 \(5\)\n  Lab 10 \(6\)"):
        choose_column(export, "", ("double",))
    assert choose_column(export, "lab 1", ()).index == 4
    with pytest.raises(GraderError, match="--column"):
        choose_column(canvas("Lab 1 (5)", "7"), "", ("double",))


@pytest.mark.parametrize(("cell", "counts"), [("EX", (0, 0, 1)), ("2", (1, 1, 0))])
def test_grades_already_there_are_counted_and_excuses_kept(cell, counts):
    export = canvas("double (5)", cell)
    upload = fill(export, choose_column(export, "", ("double",)), {2: (8, 8)})
    assert (upload.filled, upload.replaced, upload.excused) == counts
