"""From a platform's download to what its importer makes of our upload. All names are invented."""

import email.policy
from email.message import EmailMessage

import pytest

from tests.classroom.platforms import importers

WORKSHEET = (
    'Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Last modified (submission)",'
    '"Last modified (grade)"\n'
)
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Doubling (55)
    Points Possible,,,,,"1,000.00"
"Okafor, Ada",41,s1,aokafor,A,
"Li, Bo",42,s2,bli,A,
"Li, Xin",43,s3,xli,A,
"Young, Cy",44,s4,cyoung,A,
"Ross, Di",45,s5,dross,A,
"""


@pytest.fixture
def wrong(right):
    """Earns 3 of 8."""
    return right.replace("* 2", "* 3")


@pytest.fixture
def grade(run, make_download, tmp_path, out):
    """Grades with the manual rule skipped, and gives the summary."""
    out.mkdir()
    (out / "marks.csv").write_text("student,style\n(everyone),skip\n")

    def grade(files, name="export.csv", **tables):
        paths = {"export": tmp_path / name, "roster": tmp_path / "roster.csv"}
        for role, table in tables.items():
            paths[role].write_bytes(table if isinstance(table, bytes) else table.encode())
        return run(make_download(files), **{role: paths[role] for role in tables})

    return grade


@pytest.mark.parametrize(
    "export", [CANVAS, CANVAS.replace(",", ";").replace("; ", ", ").replace("1;000.", "1.000,")]
)
def test_canvas(export, grade, right, wrong, out):
    grade({"okaforada_41_901_double.py": right, "libo_LATE_42_902_double.py": wrong}, export=export)
    assert importers.canvas_grades((out / "upload.csv").read_bytes(), 55) == {"41": 1000, "42": 375}
    files = importers.canvas_feedback(out / "feedback.zip")
    assert "Okafor, Ada: 8 / 8" in files.pop(("41", "901"))
    assert "Li, Bo: 3 / 8" in files.pop(("42", "902"))
    assert files == {}


def test_a_canvas_groups_file_tells_nothing_of_one_member(grade, right, out, enter):
    roster = "name,canvas_user_id,group_name\nAda Okafor,41,Red\nBo Li,42,Red\n"
    grade({"red_41_901_double.py": right}, export=CANVAS, roster=roster)
    enter({"Ada Okafor": {"override": "2", "reason": "Was absent"}})
    grade({"red_41_901_double.py": right})
    [text] = importers.canvas_feedback(out / "feedback.zip").values()
    assert "Red: 8 / 8" in text and "absent" not in text


def test_moodle(grade, right, wrong, out):
    export = WORKSHEET.replace("Group,", "") + (
        '"Participant 7","Ada Okafor",Submitted,,3.125,-,-\n'
        '"Participant 8","Bo Li",Submitted,,3.125,-,-'
    )
    files = {"Ada Okafor_7": right, "Bo Li_8": wrong}
    grade({f"{who}_assignsubmission_file/double.py": files[who] for who in files}, export=export)
    assert importers.moodle_grades((out / "upload.csv").read_bytes(), 3.125) == {7: 3.125, 8: 1.172}
    pages = importers.moodle_feedback(out / "feedback.zip", {7: ["Ada"], 8: ["Bo"]})
    assert "<h1>Ada Okafor" in pages["Ada"] and "<h1>Bo Li" in pages["Bo"]


def test_moodles_teams(grade, right, wrong, out, enter):
    """Ada's participant number is also the number of the other team."""
    people = {8: "Ada,Team Red", 21: "Cy,Team Red", 22: "Bo,Team Blue", 23: "Di,Team Blue"}
    people |= {24: "Ed,Default group", 25: "Fay,Default group"}
    export = WORKSHEET + "".join(
        f"Participant {number},{who.replace(',', ',Submitted,')},,8.00,-,-\n"
        for number, who in people.items()
    )
    teams = {"Team Red_7": right, "Team Blue_8": wrong, "Default group": right}
    files = {f"{team}_assignsubmission_file/double.py": teams[team] for team in teams}
    assert "Moodle takes no feedback file for its default group" in grade(files, export=export)
    enter(
        {"Ada": {"override": "1", "reason": "Was absent"}, "Team Red (group)": {"comment": "Neat"}}
    )
    grade(files)
    uploaded = importers.moodle_grades((out / "upload.csv").read_bytes(), 8)
    assert uploaded == {8: 1, 21: 8, 22: 3, 23: 3, 24: 8, 25: 8}
    pages = importers.moodle_feedback(out / "feedback.zip", {7: ["Ada", "Cy"], 8: ["Bo", "Di"]})
    assert "<h1>Team Red" in pages["Cy"] and "Neat" in pages["Ada"]
    assert "<h1>Team Blue" in pages["Bo"] and "Neat" not in pages["Di"]
    assert "absent" not in pages["Cy"] and "Ada" not in pages["Cy"]


def test_a_moodle_team_that_is_settled_by_hand_keeps_its_number(grade, right, out, enter):
    export = WORKSHEET + "Participant 8,Ada,,Red,,8,-,-\nParticipant 9,Bo,,Blue,,8,-,-\n"
    files = {"Renamed_7_assignsubmission_file/double.py": right}
    grade(files, export=export)
    enter({"Renamed": {"roster_id": "Ada"}})
    grade(files)
    assert list(importers.moodle_feedback(out / "feedback.zip", {7: ["Ada"], 8: ["Bo"]})) == ["Ada"]


@pytest.mark.parametrize(
    ("suffix", "delimiter", "encoding"), [("csv", ",", "utf-8-sig"), ("xls", "\t", "utf-16")]
)
def test_blackboard(suffix, delimiter, encoding, grade, right, wrong, out):
    rows = [
        ("Last Name", "First Name", "Username", "Doubling [Total Pts: 12.5 Score] |88123"),
        ("Okafor", "Ada", "aokafor", ""),
        ("Li", "Bo", "bli", "Needs Grading"),
    ]
    export = "".join(delimiter.join(f'"{cell}"' for cell in row) + "\r\n" for row in rows)
    files = {"aokafor": right, "bli": wrong}
    grade(
        {f"Lab_{who}_attempt_2026-10-05-21-14-09_double.py": files[who] for who in files},
        f"export.{suffix}",
        export=export.encode(encoding),
    )
    uploaded = importers.blackboard_grades((out / f"upload.{suffix}").read_bytes(), 88123)
    assert uploaded == {"aokafor": 12.5, "bli": 4.69}


def test_brightspace(grade, right, wrong, out):
    export = (
        "OrgDefinedId,Last Name,First Name,Doubling Points Grade <Numeric MaxPoints:1.250>,"
        "End-of-Line Indicator\r\n#007,Okafor,Ada,,#\r\n#008,Li,Bo,,#\r\n"
    )
    files = {"1-9 - Ada Okafor": right, "2-9 - Bo Li": wrong}
    grade({f"{who} - Oct 5, 2026 914 PM/double.py": files[who] for who in files}, export=export)
    uploaded = importers.brightspace_grades((out / "upload.csv").read_bytes(), "Doubling", 1.25)
    assert uploaded == {"007": 1.25, "008": 0.47}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_gradescopes_export_goes_on_after_an_end_of_document(ending, grade, right, out, read_csv):
    submission = """submission_{0}:
  :submitters:
  - :name: {1}
    :email: {1}@example.edu
  :results:
    output: |+
      ...

...
  :created_at: 2026-10-05 21:14:09.123456000 Z
...
"""
    metadata = "---\n" + submission.format(11, "ada") + submission.format(12, "bo")
    files = {f"submission_{number}/double.py": right for number in (11, 12)}
    grade(files | {"submission_metadata.yml": metadata.replace("\n", ending)})
    times = {name: row["handed_in"] for name, row in read_csv(out / "grades.csv").items()}
    assert times == {"ada": "2026-10-05 21:14 UTC", "bo": "2026-10-05 21:14 UTC"}


@pytest.mark.parametrize(
    "identifiers",
    [("Okafor, Ada", "Bo Li", "Li, Xin", "Young, Cy"), ("s1", "s2", "xli", "cyoung")],
)
def test_a_github_classroom_roster(identifiers, grade, right, wrong, out):
    """Its `name` is whatever the student put in a profile, and one login may end another."""
    accounts = ("adaok,1001,moonbeam", "bo-li,1002,", "li,1003,Bo Li", "cy99,1004,Cy Young")
    roster = "identifier,github_username,github_id,name\n" + "".join(
        f'"{who}",{account}\n' for who, account in zip(identifiers, accounts, strict=True)
    )
    logins = {"adaok": right, "bo-li": right, "li": wrong, "cy99-1": right, "jo-adaok": wrong}
    files = {f"lab-2-submissions/lab-2-{login}/double.py": logins[login] for login in logins}
    assert "lab-2-jo-adaok: Matches nobody" in grade(files, export=CANVAS, roster=roster)
    uploaded = importers.canvas_grades((out / "upload.csv").read_bytes(), 55)
    assert uploaded == {"41": 1000, "42": 1000, "43": 375, "44": 1000}


@pytest.mark.parametrize(
    "id", [f"<{'AB12' * 70}@mail.example.edu>", "<=?utf-8?q?=0A?=@example.edu>"]
)
def test_a_reply_repeats_the_threads_ids_as_they_came(id, grade, right, out):
    message = EmailMessage()
    message["From"] = "ada@example.edu"
    message.add_attachment(right, filename="double.py")
    thread = f"Message-ID:\n {id}\nReferences: <1@example.edu>\n <2@example.edu>\n"
    grade({"1.eml": thread.encode() + message.as_bytes()})
    [path] = (out / "replies").iterdir()
    draft = email.message_from_bytes(path.read_bytes(), policy=email.policy.compat32)
    assert draft["In-Reply-To"] == id
    assert draft["References"].split() == ["<1@example.edu>", "<2@example.edu>", id]
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")


@pytest.mark.parametrize(("name", "encoding"), [("Zoë Lind", "mac_roman"), ("Анна Ким", "cp1251")])
def test_a_roster_in_an_old_encoding_is_not_misread_in_silence(name, encoding, grade, right):
    files, roster = {"s1/double.py": right}, f"id,name\ns1,{name}\n"
    misread = name.encode(encoding).decode("cp1252")
    assert f'{misread}. If that is wrong, save it as "CSV UTF-8"' in grade(
        files, roster=roster.encode(encoding)
    )
    assert "UTF-8" not in grade(files, roster=roster)
