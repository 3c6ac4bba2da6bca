"""Adds to each fault the command that shows its run again."""

import os
import shlex
import subprocess

from msgspec.structs import replace

from grader.grading.results import Fault, Result


def with_replay(result: Result, path: str, assignment: str) -> Result:
    target = f"./{path}" if path.startswith("-") else path
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join

    def add(fault: Fault) -> Fault:
        words = ["grader", "replay", target, "-a", assignment, "--seed", str(result.seed)]
        return replace(fault, replay=join([*words, "--run", fault.run])) if fault.run else fault

    rules = (replace(rule, faults=tuple(map(add, rule.faults))) for rule in result.rules)
    return replace(result, rules=tuple(rules))
