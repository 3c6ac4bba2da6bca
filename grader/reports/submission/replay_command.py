"""Adds to each fault the command that shows its run again."""

import os
import shlex
import subprocess

from msgspec.structs import replace

from grader.results import Fault, Result


def command_line(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def with_replay(result: Result, path: str, assignment: str) -> Result:
    """For whoever chose the seed."""
    target = f"./{path}" if path.startswith("-") else path
    words = ["grader", "replay", target, "-a", assignment, "--seed", str(result.seed)]

    def add(fault: Fault) -> Fault:
        return replace(fault, replay=fault.run and command_line([*words, "--run", fault.run]))

    return result.with_faults(add)


def with_replay_in_kit(result: Result) -> Result:
    """For a student, who has a kit, and must not learn the seed."""
    words = ["python", "selfcheck.py", "replay", ".", "-a", result.assignment]

    def add(fault: Fault) -> Fault:
        command = command_line([*words, "--run", fault.run, "--key", fault.key])
        return replace(fault, replay=fault.key and command)

    return result.with_faults(add)
