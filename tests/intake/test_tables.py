import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.intake.tables import guard_formulas, parse_table, unguard_formulas

CLEAN = 'name,id\r\n"Lind, Zoë",7\r\nBo,8\r\n'


def parse(data):
    return parse_table("t.csv", data, lambda cell: cell.lower() in ("name", "id"))


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        CLEAN.replace("\r\n", "\r").encode(),
        CLEAN.replace("ë", "e\u0308").encode(),
        "NAME;Id\nLind, Zoë;7\n;\n\nBo ; 8".encode(),
        "name\tid\nLind, Zoë\t7\nBo\t8\n".encode("utf-16"),
        ("Class list, autumn, 2026\n\n" + CLEAN).encode(),
        ("sep=,\n" + CLEAN + "name,id\n").encode(),
    ],
)
def test_every_way_of_saving_reads_alike_and_writes_back_unchanged(data):
    table = parse(data)
    columns = table.column("name"), table.column("id")
    assert [[row[c] for c in columns] for row in table.rows] == [["Lind, Zoë", "7"], ["Bo", "8"]]
    assert table.to_bytes() == data


@given(st.lists(st.text('ab ,;"\n', max_size=5), min_size=2, max_size=2), st.text('a,"\n'))
def test_a_cell_that_is_set_reads_back_with_the_csv_module(cells, value):
    text = io.StringIO()
    csv.writer(text).writerows([["name", "id", "x"], ["a", *cells]])
    table = parse(text.getvalue().encode())
    table.set(table.rows[0], 1, value)
    assert list(csv.reader(io.StringIO(table.to_bytes().decode())))[1] == ["a", value, cells[1]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b'name,id\n"Bo,8\n', "line 2: a quotation mark"),
        (b"name,id\nAda,7\nBo,8,5\n", "line 3: the row has more cells"),
    ],
)
def test_bad_tables_name_the_cause(data, cause):
    with pytest.raises(GraderError, match=cause):
        parse(data)


@given(st.text("=+@-,;\t\n'\" x", max_size=12))
def test_guarded_text_is_no_formula_at_any_delimiter_and_reads_back(text):
    guarded = guard_formulas(text)
    pieces = re.split(r"[,;\t\n]", guarded)
    assert not any(piece.lstrip('" ').startswith(tuple("=+@-")) for piece in pieces)
    assert unguard_formulas(guarded) == text
