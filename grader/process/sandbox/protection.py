"""Finds out, by trying, how this machine can confine a program."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from grader.errors import GraderError
from grader.process import runtime
from grader.process.interface import RunOptions
from grader.process.sandbox import syscalls, wrappers

LANDLOCK_COVERS_TRUNCATE = 3
LANDLOCK_SCOPES_SIGNALS = 6


class Protection(Struct, frozen=True, kw_only=True):
    """The means in force. The default is none."""

    landlock_abi: int = 0
    # The processor that seccomp filters are written for, where they can be installed.
    seccomp: str | None = None
    # The path of bubblewrap or sandbox-exec, where one of them stands in for Landlock.
    wrapper: str | None = None

    @property
    def guards(self) -> dict[str, str]:
        """What is protected, and by what."""
        if self.wrapper:
            tool = "sandbox-exec" if self.wrapper == wrappers.SANDBOX_EXEC else "bubblewrap"
            return dict.fromkeys(("files", "environment", "network", "signals"), tool)
        if not self.seccomp:
            return {}
        scoped = self.landlock_abi >= LANDLOCK_SCOPES_SIGNALS
        guards = {"network": "seccomp", "signals": "Landlock" if scoped else "seccomp"}
        if self.landlock_abi:
            return {"files": "Landlock, seccomp", "environment": "Landlock", **guards}
        return guards

    def wrap(self, readable: Sequence[str], hidden: Sequence[str], folder: str) -> list[str]:
        """The words to put before a command."""
        if self.wrapper is None:
            return []
        if self.wrapper == wrappers.SANDBOX_EXEC:
            return wrappers.sandbox_exec(readable, hidden, folder)
        return wrappers.bubblewrap(
            self.wrapper, readable, hidden, folder, filtered=bool(self.seccomp)
        )


def _wrapper_works(wrapper: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        command = Protection(wrapper=wrapper).wrap(
            runtime.readable([], []), runtime.hidden(), os.path.realpath(folder)
        )
        try:
            trial = subprocess.run(
                [*command, runtime.PYTHON, "-S", "-c", "import random"],
                cwd=folder,
                env=runtime.environment([]),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=60,
            )
        except (OSError, subprocess.TimeoutExpired):
            return False
    return trial.returncode == 0


@cache
def available() -> Protection:
    seccomp = wrapper = None
    if sys.platform == "linux":
        from grader.process.inside import kernel

        seccomp = syscalls.machine() if kernel.has_seccomp() else None
        # Landlock alone would leave chmod, truncate and most sockets open.
        if seccomp and (abi := kernel.landlock_abi()):
            return Protection(landlock_abi=abi, seccomp=seccomp)
        wrapper = shutil.which("bwrap")
    elif sys.platform == "darwin":
        wrapper = wrappers.SANDBOX_EXEC
    return Protection(
        seccomp=seccomp, wrapper=wrapper if wrapper and _wrapper_works(wrapper) else None
    )


def in_force(options: RunOptions) -> Protection:
    # Confinement is applied between fork and exec.
    return available() if options.sandbox and hasattr(os, "fork") else Protection()


def require_confinement(options: RunOptions) -> None:
    """For commands that run other people's programs."""
    if options.sandbox and "files" not in in_force(options).guards:
        raise GraderError(
            "This machine cannot keep a program away from your files; `grader doctor` says why. "
            "Use a machine that can, or pass --no-sandbox to run the programs unconfined."
        )
