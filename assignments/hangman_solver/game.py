#!/usr/bin/env python3
"""Plays Hangman against a solver: this program holds the words, and the solver guesses.

    python game.py python solver.py
    python game.py --show banana python solver.py

The protocol and the scoring are those of Code Golf Stack Exchange question 25496. The grader and
the tournament play through `Match` below, so the rules are stated here and nowhere else.
"""

from __future__ import annotations

import argparse
import codecs
import contextlib
import os
import queue
import random
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

MISSES = 6
FREE_REPEATS = 26
RESTARTS = 3
END = "END"

LONGEST_WORD = 64
LARGEST_LIST = 2_000_000
LONGEST_REPLY = 65_536
WORD = re.compile(rf"[A-Za-z]{{1,{LONGEST_WORD}}}")
NUMBER = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?[%):]?")
FIELD = re.compile(r'[^\s,;"\ufeff\u200b\x1a]+')


class Game:
    """One word. `boards[0]` is blank, and `boards[n + 1]` is the answer to `guesses[n]`."""

    def __init__(self, word: str) -> None:
        self.word = word
        self.boards = ["_" * len(word)]
        self.guesses: list[str] = []
        self.misses = 0
        self.won = False
        # The error that cost the solver this word, if one did.
        self.forfeit: Exception | None = None


class RepeatsError(Exception):
    """The solver keeps guessing letters that are already on the board."""


class Match:
    """A solver playing one word after another.

    `start()` starts the solver and returns an object like `SolverProcess`.
    """

    def __init__(self, start: Callable[[], SolverProcess]) -> None:
        self.start = start
        self.solver: SolverProcess | None = None
        self.breakdowns = 0
        self.score = 0
        self.totalerr = 0

    @property
    def abandoned(self) -> bool:
        return self.breakdowns > RESTARTS

    def play(self, word: str) -> Game:
        game = Game(word)
        if self.abandoned:
            game.misses = MISSES
        else:
            self.solver = self.solver or self.start()
            try:
                self._take_guesses(self.solver, game)
            except (EOFError, TimeoutError, RepeatsError) as error:
                game.forfeit = error
                game.misses = MISSES
                self.breakdowns += 1
                self.stop()
        self.score += game.won
        self.totalerr += game.misses
        return game

    def _take_guesses(self, solver: SolverProcess, game: Game) -> None:
        word, board = game.word, game.boards[0]
        letters, hidden = set(word), set(word)
        repeats = 0
        solver.send(board)
        while hidden and game.misses < MISSES:
            guess = solver.receive().strip()
            if guess in hidden:
                hidden.remove(guess)
                board = word
                for letter in hidden:
                    board = board.replace(letter, "_")
            elif guess in letters:
                repeats += 1
            else:
                game.misses += 1
            game.guesses.append(guess)
            game.boards.append(board)
            if repeats == FREE_REPEATS:
                raise RepeatsError(f"guessed letters already on the board {repeats} times")
            solver.send(board)
        game.won = not hidden

    def finish(self) -> bool:
        """Send END, and say whether the solver obeyed it."""
        if self.solver is None:
            return True
        self.solver.send(END)
        obeyed = self.solver.exits()
        self.stop()
        return obeyed

    def stop(self) -> None:
        if self.solver is not None:
            self.solver.close()
            self.solver = None


def shuffled(words: list[str], seed: int | None) -> list[str]:
    words = list(words)
    random.Random(seed).shuffle(words)
    return words


def read_words(data: bytes) -> list[str]:
    """The words in a list's bytes, however it was saved. Raises ValueError, naming the line.

    Blank lines, `#` comments, quotes, and columns of numbers with their headings are skipped.
    """
    if len(data) > LARGEST_LIST:
        raise ValueError(f"a word list may hold at most {LARGEST_LIST:,} bytes")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8", "replace")
    words = []
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        if WORD.fullmatch(line):
            words.append(line.lower())
            continue
        fields = FIELD.findall(line.partition("#")[0])
        found = [field for field in fields if not NUMBER.fullmatch(field)]
        if not fields:
            continue
        if (
            number == 1
            and 1 < len(found) == len(fields)
            and re.search("[0-9]", "".join(lines[1:2]))
        ):
            continue  # The headings of a table.
        if len(found) != 1 or not WORD.fullmatch(found[0]):
            raise ValueError(
                f"line {number} should be one word of the letters a to z "
                f"({LONGEST_WORD} at most), but is {line[:80]!r}"
            )
        words.append(found[0].lower())
    if not words:
        raise ValueError("there are no words in it")
    return words


class SolverProcess:
    """A running solver. A thread does all that can block, so that the game itself never hangs."""

    def __init__(self, command: list[str], timeout: float) -> None:
        self.timeout = timeout
        # Some editors set this, which would hide a missing flush until the solver is graded.
        env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, start_new_session=True
        )
        self.unsent: list[str] = []
        self.requests: queue.SimpleQueue[list[str] | None] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._exchange, daemon=True).start()

    def send(self, line: str) -> None:
        self.unsent.append(line)

    def receive(self) -> str:
        """The solver's next line. Raises EOFError if it has ended, TimeoutError if it stalls."""
        self._hand_over()
        try:
            reply = self.replies.get(timeout=self.timeout)
        except queue.Empty:
            raise TimeoutError(
                f"sent no guess in {self.timeout:g} seconds (does it flush each guess?)"
            ) from None
        if not reply:
            raise EOFError("ended before it was sent END")
        return reply.decode("utf-8", "replace")

    def exits(self) -> bool:
        self._hand_over()
        self.requests.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(self.timeout)
        return self.process.poll() is not None

    def close(self) -> None:
        self.requests.put(None)
        with contextlib.suppress(OSError):
            if os.name == "posix":
                os.killpg(self.process.pid, signal.SIGKILL)
            else:
                self.process.kill()
        self.process.wait()

    def _hand_over(self) -> None:
        self.requests.put(self.unsent)
        self.unsent = []

    def _exchange(self) -> None:
        sent, got = self.process.stdin, self.process.stdout
        assert sent and got
        with contextlib.suppress(OSError), sent, got:
            for lines in iter(self.requests.get, None):
                # A solver that has gone shows as the end of its output.
                with contextlib.suppress(OSError):
                    for line in lines:
                        sent.write(line.encode() + b"\n")
                        sent.flush()
                self.replies.put(got.readline(LONGEST_REPLY))
            while got.read(LONGEST_REPLY):
                pass


def show(game: Game) -> None:
    print(game.boards[0])
    for turn, guess in enumerate(game.guesses):
        before, after = game.boards[turn : turn + 2]
        verdict = "hit" if after != before else "repeat" if guess in set(game.word) else "miss"
        print(f"{after}  {guess!a} {verdict}")
    print(f"{'solved' if game.won else 'lost'}: {game.word}", flush=True)


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Play Hangman against a solver.")
    parser.add_argument("--words", metavar="FILE", help="the list (default: wordlist.txt)")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed, the same shuffle")
    parser.add_argument("--show", metavar="WORD", help="play this word alone, guess by guess")
    parser.add_argument(
        "--timeout", type=float, default=5, metavar="SECONDS", help="for one guess (default: 5)"
    )
    parser.add_argument("solver", metavar="SOLVER", help="the command that runs the solver")
    arguments = parser.add_argument("arguments", metavar="ARG", nargs=argparse.REMAINDER)
    arguments.required = False
    options = parser.parse_args()
    if not 0 < options.timeout <= 86_400:
        parser.error("--timeout must be above 0, and a day at most")
    return options


def choose_words(options: argparse.Namespace) -> list[str]:
    if options.show is not None:
        source, data = "--show", os.fsencode(options.show)
    else:
        source = options.words or "wordlist.txt"
        if options.words is None and not os.path.exists(source):
            source = os.path.join(os.path.dirname(os.path.abspath(__file__)), source)
        with open(source, "rb") as file:
            data = file.read(LARGEST_LIST + 1)
    try:
        return shuffled(read_words(data), options.seed)
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None


def solver_command(options: argparse.Namespace) -> list[str]:
    command = [options.solver, *options.arguments]
    if options.solver.lower().endswith(".py") and os.path.isfile(options.solver):
        with open(options.solver, "rb") as file:
            first_line = file.readline(256)
        unbuffered = first_line.startswith(b"#!") and b"-u" in first_line.split()
        return [sys.executable, "-u", *command] if unbuffered else [sys.executable, *command]
    return command


def start_solver(options: argparse.Namespace) -> SolverProcess:
    try:
        return SolverProcess(solver_command(options), options.timeout)
    except OSError as error:
        raise OSError(
            f"cannot start {options.solver!r}: {error.strerror}. Give the solver's command "
            "without quotes, such as: python solver.py, node solver.js or ./solver"
        ) from None


def run(options: argparse.Namespace) -> None:
    words = choose_words(options)
    match = Match(lambda: start_solver(options))
    try:
        for word in words:
            game = match.play(word)
            if options.show is not None:
                show(game)
            if game.forfeit:
                report(f"forfeited {word!r} at {game.boards[-1]}: the solver {game.forfeit}")
        if match.abandoned:
            report(f"the solver had used its {RESTARTS} restarts, and forfeited the other words")
        if not match.finish():
            report(f"the solver did not exit on {END}, and was stopped")
    finally:
        match.stop()
    report(f"score is {match.score}, totalerr is {match.totalerr}")


def main() -> None:
    try:
        run(parse_arguments())
    except (OSError, ValueError) as error:
        report(f"game.py: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
