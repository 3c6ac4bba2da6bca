"""python -m builder WORDS SOLVER [--effort quick|normal|full]"""

import argparse
import re
import sys
from pathlib import Path

MOST_WORDS = 20_000
LONGEST_WORD = 30


def read_words(path: Path) -> list[str]:
    """The distinct words of a list, sorted, so that their order cannot change the solver."""
    raw = path.read_bytes()
    encoding = "utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    words = set(raw.decode(encoding, errors="replace").lower().split())
    if not 0 < len(words) <= MOST_WORDS:
        raise ValueError(f"{path} holds {len(words)} words; it needs 1 to {MOST_WORDS}")
    for word in sorted(words):
        if not re.fullmatch("[a-z]+", word) or len(word) > LONGEST_WORD:
            raise ValueError(f"{path}: {word[:40]!r} is not 1 to {LONGEST_WORD} letters, a to z")
    return sorted(words)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="builder", description="Build a Hangman solver that is tuned to one word list."
    )
    parser.add_argument("words", type=Path, help="the word list, one word to a line")
    parser.add_argument("solver", type=Path, help="the file to write")
    parser.add_argument("--effort", choices=["quick", "normal", "full"], default="normal")
    options = parser.parse_args(arguments)
    try:
        words = read_words(options.words)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    # Found out now, not after minutes of search.
    if options.solver.is_dir() or not options.solver.parent.is_dir():
        parser.error(f"cannot write {options.solver}: name a file in a folder that exists")
    if options.solver.exists() and options.solver.samefile(options.words):
        parser.error("the solver would overwrite the word list")
    try:
        from .build import EFFORTS, build
    except ModuleNotFoundError as error:
        parser.error(f"{error.name} is missing: run pip install '.[solver]' in the project's root")
    solver = build(words, EFFORTS[options.effort], lambda line: print(line, file=sys.stderr))
    options.solver.write_bytes(solver.file)
    print(f"{options.solver}: {len(solver.file)} bytes, wins {solver.won} of {len(words)}")


if __name__ == "__main__":
    main()
