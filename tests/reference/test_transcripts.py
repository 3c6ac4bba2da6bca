"""Given the same draws, each model solution prints its handout's example, byte for byte."""

import re
import shutil
import sys

import pexpect
import pytest

PROMPT = r"(?:Guess: |Answer: |Enter a letter: |Enter a new letter: |Do you .*\(y/n\) )"

# Each named function of `random` hands out its draws in turn, and refuses one that it could not
# have made from its arguments.
RIGGED = """
import ast, random, runpy, sys
draws = ast.literal_eval(sys.argv[1])

def choice(items):
    return items[items.index(draws["choice"].pop(0))]

def randint(low, high):
    assert low <= draws["randint"][0] <= high
    return draws["randint"].pop(0)

def sample(items, count):
    order = draws["sample"].pop(0)
    assert sorted(order) == list(range(count)) and count == len(items)
    return [items[index] for index in order]

random.choice, random.randint, random.sample = choice, randint, sample
del sys.argv[:2]
runpy.run_path(sys.argv[0], run_name="__main__")
assert not any(draws.values())
"""

GAMES = {
    "anagrams": (["words.txt"], {"choice": ["tacos"], "sample": [[0, 3, 4, 2, 1]]}),
    "math_practice": (["3", "1", "10"], {"randint": [7, 1, 5, 4, 8, 2]}),
    "flashcards": (["cards.txt"], {"sample": [[1, 3, 0, 2]]}),
    "hangman": ([], {"choice": ["rhythm", "python"]}),
}


def play(program, arguments, draws, transcript, folder):
    """Type the transcript's replies on a terminal, and return all that the terminal showed."""
    command = ["-c", RIGGED, repr(draws), str(program), *arguments]
    shown = b""
    with pexpect.spawn(sys.executable, command, cwd=folder, timeout=60) as child:
        child.delaybeforesend = None
        for prompt, reply in re.findall(f"^({PROMPT})(.*)$", transcript, re.MULTILINE):
            child.expect_exact(prompt)
            shown += child.before + child.after
            child.sendline(reply)
        shown += child.read()
    assert child.exitstatus == 0, shown
    return shown.replace(b"\r\n", b"\n")


@pytest.mark.parametrize("ending", ["\n", ""], ids=["final newline", "no final newline"])
@pytest.mark.parametrize("name", GAMES)
def test_the_reference_prints_the_example(root, tmp_path, name, ending):
    folder = shutil.copytree(root / "assignments" / name, tmp_path / name)
    for data in folder.glob("*.txt"):
        data.write_text(data.read_text().rstrip("\n") + ending)
    handout = (folder / "README.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```text\n(.*?)```", handout, re.DOTALL)
    program = root / "reference" / name / f"{name}.py"
    assert play(program, *GAMES[name], example, folder) == example.encode()
