"""game.py as a student runs it, and the rules that it states."""

import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="module")
def handout(root):
    return root / "assignments" / "hangman_solver"


@pytest.fixture(scope="module")
def game(handout):
    return SimpleNamespace(**runpy.run_path(str(handout / "game.py")))


@pytest.fixture
def run_game(handout, tmp_path):
    (tmp_path / "wordlist.txt").write_text("bad\nend\nzoo\ncab\nface\nfed\n")

    def run(*args, solver=None):
        (tmp_path / "solver.py").write_text(solver or (handout / "solver.py").read_text())
        done = subprocess.run(
            [sys.executable, handout / "game.py", *args],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert "Traceback" not in done.stderr
        return done

    return run


def scripted(game, guesses):
    """A match whose solver gives these replies, then ends; and the lines that it is sent."""
    sent, replies = [], iter(guesses)

    def receive():
        for reply in replies:
            return reply
        raise EOFError("ended")

    def start():
        sent.append("START")
        return SimpleNamespace(send=sent.append, receive=receive, close=lambda: None)

    return game.Match(start), sent


def test_the_last_board_is_sent_and_takes_no_reply(game):
    match, sent = scripted(game, ["o", "x", " z \r\n"])
    assert match.play("zoo").won
    assert sent == ["START", "___", "_oo", "_oo", "zoo"]
    assert (match.score, match.totalerr) == (1, 1)


@pytest.mark.parametrize("reply", ["x", "Z", "", "zo", "oo", "_", "score is 9"])
def test_all_but_a_letter_of_the_word_is_a_miss(game, reply):
    match, _ = scripted(game, [reply] * 9)
    played = match.play("zoo")
    assert (played.won, played.misses, len(played.guesses), played.forfeit) == (False, 6, 6, None)


@pytest.mark.parametrize(("repeats", "won", "misses"), [(25, True, 0), (26, False, 6)])
def test_the_26th_repeat_forfeits(game, repeats, won, misses):
    match, _ = scripted(game, "o" + "o" * repeats + "z")
    played = match.play("zoo")
    assert (played.won, played.misses) == (won, misses)


def test_three_restarts_are_allowed(game):
    match, sent = scripted(game, "")
    for word in ["zoo"] * 10:
        match.play(word)
    assert sent.count("START") == 4
    assert (match.score, match.totalerr) == (0, 60)


@pytest.mark.parametrize(
    "data",
    [
        b"one\r\ntwo\r\n",
        b"one\rtwo",
        b"\xef\xbb\xbfOne \n\n\tTWO\n\n",
        "one\r\ntwo\r\n".encode("utf-16"),
        b'# by frequency\n1,"one",0.5\n2,"two",0.25\n,,\n',
    ],
)
def test_a_list_is_read_however_it_was_saved(game, data):
    assert game.read_words(data) == ["one", "two"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"one\ndon't\n", "line 2 .*don't"),
        (b"one two\n", "line 1"),
        (b"a_b\n", "line 1"),
        (b"caf\xe9\n", "line 1"),
        (b"\n\n", "no words"),
        (b"a\n" * 1_000_001, "at most 2,000,000 bytes"),
    ],
    ids=range(6),
)
def test_a_bad_list_is_refused_with_the_cause(game, data, message):
    with pytest.raises(ValueError, match=message):
        game.read_words(data)


@pytest.mark.parametrize("command", [[sys.executable, "-u", "solver.py"], ["solver.py"]])
def test_the_last_line_is_the_score(run_game, command):
    assert run_game(*command).stderr.splitlines() == ["score is 4, totalerr is 18"]


def test_one_game_is_shown(run_game):
    shown = run_game("--show", "bad", "solver.py").stdout.splitlines()
    assert [line.split()[0] for line in shown] == ["___", "_a_", "ba_", "ba_", "bad", "solved:"]


def test_a_seed_fixes_the_shuffle(run_game):
    def order(seed):
        return run_game("--seed", seed, "solver.py", solver="exit()").stderr

    assert order("1") == order("1") != order("2")


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        ("import sys\nfor line in sys.stdin: sys.stdout.write('e')", "flush"),
        ("import time; time.sleep(20)", "no guess in"),
        ("import subprocess; subprocess.Popen(['sleep', '20'])", "no guess in"),
    ],
)
def test_a_silent_solver_cannot_hang_the_game(run_game, solver, message):
    lines = run_game("--timeout", "0.2", "solver.py", solver=solver).stderr.splitlines()
    assert message in lines[0] or "ended" in lines[0]
    assert lines[-1] == "score is 0, totalerr is 36"


def test_a_solver_that_ignores_end_keeps_its_score(run_game, handout):
    solver = (handout / "solver.py").read_text() + "input()\n"
    assert run_game("--timeout", "2", "solver.py", solver=solver).stderr.splitlines() == [
        "the solver did not exit on END, and was stopped",
        "score is 4, totalerr is 18",
    ]


@pytest.mark.parametrize("args", [["no-such-solver"], ["--words", "no-such-list", "solver.py"]])
def test_a_missing_file_is_named(run_game, args):
    done = run_game(*args)
    assert done.returncode == 2
    assert "no-such-" in done.stderr


def test_only_the_solver_itself_can_turn_buffering_off(run_game, handout, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    unflushed = (handout / "solver.py").read_text().replace(", flush=True", "")
    done = run_game("--timeout", "0.3", "--show", "bad", "solver.py", solver=unflushed)
    assert "does it flush" in done.stderr
    done = run_game("--show", "bad", "solver.py", solver="#!/usr/bin/python -u\n" + unflushed)
    assert done.stderr == "score is 1, totalerr is 1\n"


@pytest.mark.parametrize(
    "text",
    ["Word,Rank\nthe,1\nend,2", "word\tshare\nthe\t0.5%\nend\t5e-3", "1) the\n2) end"],
)
def test_a_table_gives_its_words(game, text):
    assert game.read_words(text.encode()) == ["the", "end"]


def test_two_words_are_no_heading_without_a_table(game):
    with pytest.raises(ValueError, match="line 1"):
        game.read_words(b"ice cream\nend")


def test_a_solver_that_cannot_start_is_explained(run_game):
    done = run_game("python solver.py")
    assert done.returncode == 2
    assert "cannot start 'python solver.py'" in done.stderr
