"""Reads our uploads as each platform says that it does. None of the grader's code is used.

Canvas: lib/gradebook_importer.rb, and the assignment's infer_comment_context_from_filename.
Moodle: mod/assign/feedback/offline/importgradeslib.php and file/importziplib.php.
Blackboard: "Uploading or Downloading Grade Center Items for Working Offline".
Brightspace: "Importing grades", article 3538 of D2L's knowledge base.
"""

import csv
import io
import re
import zipfile


def _rows(text, delimiter=","):
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    assert len({len(row) for row in rows}) == 1, "every row must be as wide as the header"
    return rows


def canvas_grades(data, assignment_id):
    """By user id. Of a number's marks the last is the decimal one, whichever it is."""
    text = data.decode("utf-8-sig")
    top = text.splitlines()[0]
    header, *rows = _rows(text, ";" if top.count(";") > top.count(",") else ",")
    assert ("Student" in header[0], "ID" in header[1], "Section" in header) == (True, True, True)
    [column] = (at for at, title in enumerate(header) if title.endswith(f"({assignment_id})"))
    return {
        row[1]: float(re.sub(r"[.,](?=.*[.,])", "", row[column]).replace(",", "."))
        for row in rows
        if "Points Possible" not in row[0] and row[column]
    }


def canvas_feedback(path):
    """By user id and file id, which are the first two parts of a name that are all digits."""
    with zipfile.ZipFile(path) as archive:
        return {
            tuple(filter(str.isdigit, name.split("_")))[:2]: archive.read(name).decode()
            for name in archive.namelist()
        }


def moodle_grades(data, maximum):
    """By participant number. A grade that is blank or out of range is passed over."""
    header, *rows = _rows(data.decode("utf-8-sig"))
    assert {"Identifier", "Grade", "Last modified (grade)"} <= set(header)
    records = (dict(zip(header, row, strict=True)) for row in rows)
    return {
        int(record["Identifier"].removeprefix("Participant ")): float(record["Grade"])
        for record in records
        if record["Grade"] and 0 <= float(record["Grade"]) <= maximum
    }


def moodle_feedback(path, people_by_number):
    """By person. The numbers are those of groups if groups hand in, and else of participants."""
    received = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            _, number, *plugin = name.partition("/")[0].split("_")
            assert plugin == ["assignsubmission", "file"]
            for person in people_by_number.get(int(number), ()):
                assert person not in received
                received[person] = archive.read(name).decode()
    return received


def blackboard_grades(data, column_id):
    """By username. An .xls file has tabs, and a .csv file has every cell in quotation marks."""
    is_xls = data.startswith(b"\xff\xfe")
    text = data.decode("utf-16" if is_xls else "utf-8-sig")
    assert is_xls or all(re.fullmatch(r'"[^"]*"(,"[^"]*")*', line) for line in text.splitlines())
    header, *rows = _rows(text, "\t" if is_xls else ",")
    [column] = (at for at, title in enumerate(header) if title.endswith(f"|{column_id}"))
    return {row[header.index("Username")]: float(row[column]) for row in rows if row[column]}


def brightspace_grades(data, item, maximum):
    """By OrgDefinedId. A grade above the maximum is cut down to it."""
    header, *rows = _rows(data.decode("utf-8-sig"))
    assert header[-1] == "End-of-Line Indicator" and all(row[-1] == "#" for row in rows)
    [column] = (at for at, title in enumerate(header) if title.startswith(f"{item} Points Grade"))
    return {
        row[header.index("OrgDefinedId")].lstrip("#"): min(float(row[column]), maximum)
        for row in rows
        if row[column]
    }
