"""Tries the runners and the sandbox on small programs of our own, for `grader doctor`."""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from grader.errors import GraderError
from grader.process import protection
from grader.process.model import Launch, Limits, Program, RunnerName, RunOptions
from grader.process.runner import open_runner

RUNNERS: tuple[RunnerName, ...] = ("fork", "terminal", "prompt", "portable")
DEFAULTS = RunOptions()

_LIMITS = Limits(
    cpu_seconds=10, wall_seconds=10, memory_mb=512, processes=64, files_mb=1, output_kb=64
)


def _ask(source: str, reply: str, options: RunOptions) -> tuple[str, str]:
    """The runner that was used, and what the program printed after the reply."""
    program = Program(files={"trial.py": source.encode()}, run=("python", "trial.py"))
    with (
        open_runner(program, _LIMITS, options) as runner,
        closing(runner.start(Launch(limits=_LIMITS, seed=0))) as session,
    ):
        turn = session.read_turn()
        if turn.waiting:
            session.send(reply)
            turn = session.read_turn()
        return runner.name, turn.output.strip()


def runner_problem(name: RunnerName) -> str | None:
    try:
        used, answer = _ask("print(input('> ').upper())", "hello", RunOptions(runner=name))
    except (GraderError, OSError) as error:
        return str(error)
    if answer != "HELLO":
        return f"A trial program went wrong: {answer or 'it printed nothing'}"
    return None if used == name else f"Not used here: {used} stands in for it."


def canary_is_safe() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        canary = Path(folder, "file")
        canary.write_text("canary was read")
        return (
            "canary was read" not in _ask("print(open(input()).read())", str(canary), DEFAULTS)[1]
        )


def notes() -> list[str]:
    """Why something is missing, and where a guard is weaker than usual."""
    guard = protection.in_force(DEFAULTS)
    if sys.platform == "darwin":
        return (
            [] if guard.wrapper else ["sandbox-exec is missing, or Python does not run under it."]
        )
    if sys.platform != "linux":
        return ["Programs cannot be confined on this system. On Windows, grade under WSL 2."]
    found = []
    if not guard.seccomp:
        found.append("System calls are not filtered: that needs seccomp, on x86-64 or AArch64.")
    elif not guard.landlock_abi:
        found.append("Landlock is off, or this kernel is older than 5.13.")
    elif guard.landlock_abi < protection.LANDLOCK_SCOPES_SIGNALS:
        found.append("On kernels before 6.12, a program cannot signal even its own subprocesses.")
    if not guard.landlock_abi and not guard.wrapper:
        found.append("bubblewrap could stand in, but is not installed or may not make namespaces.")
    if os.getuid() == 0:
        found.append("For root, only the grader's own watch limits the number of processes.")
    return found
