"""On the sample class, whose programs are model-written."""

import ast

import pytest

from grader.classroom.similarity import shared_lines, similar_pairs


@pytest.fixture(scope="module")
def programs(root):
    return [path.read_text() for path in sorted(root.glob("examples/class/*/?angman.py"))]


def disguised(source):
    tree = ast.parse(source)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    for node in names:
        node.id += "_of_mine" * (node.id in own)
    return '"""My own work."""\n' + ast.unparse(tree).replace("\n", "  # Note\n\n")


def test_a_disguised_copy_comes_first(programs):
    pairs = similar_pairs([[text] for text in (*programs, disguised(programs[1]))], [])
    assert (pairs[0].first, pairs[0].second) == (1, len(programs))
    assert pairs[0].share > 0.9


def test_a_formatter_hides_nothing():
    original = "".join(f"row = [{number}.50, {number}.00,]\n" for number in range(9))
    [pair] = similar_pairs([[original], [disguised(original)]], [])
    assert pair.share == 1


def test_the_starter_is_nobodys_copy(programs):
    both = [[programs[0] + "\nprint(1)"], [programs[0] + "\nx = [2]"]]
    assert len(similar_pairs(both, [])) == 1
    assert similar_pairs(both, [programs[0]]) == []


def test_what_everyone_writes_is_no_evidence(right):
    assert similar_pairs([[right]] * 8, []) == []


def test_only_the_shared_lines_are_marked(right):
    assert shared_lines("import os\n\n" + right, [disguised(right)], []) == {3, 4, 5}


def test_copies_reach_the_instructor_alone_and_partners_are_none(
    run, make_download, programs, out, tmp_path
):
    files = {"ada": programs[1], "bo": disguised(programs[1]), "cy": programs[2], "di": programs[4]}
    source = make_download({f"{name}/double.py": text for name, text in files.items()})
    run(source)
    header, pair = (out / "similar.csv").read_text().splitlines()
    assert (header, pair[:7]) == ("student_a,student_b,share,decision,note", "ada,bo,")
    assert "alike" not in (out / "feedback/ada.html").read_text("utf-8").lower()
    roster = tmp_path / "roster.csv"
    roster.write_text("username,team\nada,A\nbo,A\ncy,B\ned,B\ndi,C\nfay,C\n")
    run(source, roster=roster)
    assert (out / "similar.csv").read_text().splitlines() == [header]
