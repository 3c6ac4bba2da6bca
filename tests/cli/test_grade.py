import sys

import pexpect


def test_a_terminal_gets_a_progress_bar(root, tmp_path):
    programs = root / "tests/classroom/programs"
    for name in ("ada", "bo"):
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "double.py").write_text((programs / "double.py").read_text())
    arguments = ["-m", "grader", "grade", ".", "-a", str(programs / "double.yaml"), "--jobs", "1"]
    for expected in ("2 students: 2 graded now", "2 students: 0 graded now, 2 unchanged"):
        # The results land inside the class's folder, and must not become a student.
        terminal = pexpect.spawn(
            sys.executable, arguments, cwd=tmp_path / "class", env={"TERM": "xterm"}, timeout=120
        )
        screen = terminal.read().decode()
        terminal.close()
        assert terminal.exitstatus == 0
        assert "2/2" in screen
        assert expected in screen
