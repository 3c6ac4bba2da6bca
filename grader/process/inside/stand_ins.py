"""What an ordinary program expects of its computer, where a graded run would find it closed.

The user and the shell are the same with the sandbox on or off, and on every machine.
"""

from __future__ import annotations

import os

from .patching import when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

USER = "student"
CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"
PAUSE = "Press any key to continue . . . "
# Commands of Windows that print nothing there, or whose output beginners send to `nul`.
SILENT_COMMANDS = ("chcp", "color", "mode", "title")


class Shell:
    """Answers the commands that beginners know from Windows as Windows would, with no shell."""

    def __init__(self) -> None:
        self._real_system = os.system

    def system(self, command: Any) -> int:
        text = command.lower().replace("2>&1", "") if isinstance(command, str) else ""
        # Nothing after `||` runs, since none of these fails.
        parts = text.partition("||")[0].replace(">", " > ").replace("@", "").split("&")
        commands = [part.split() for part in parts if part.strip()]
        # Linux has a `timeout` too, which takes no `/t`.
        known = ("clear", "cls", "pause", *SILENT_COMMANDS, *["timeout"] * ("/t " in text))
        if not isinstance(command, str) or any(words[0] not in known for words in commands):
            return self._real_system(command)
        for name, *arguments in commands:
            if name in ("clear", "cls"):
                os.write(1, CLEAR_SCREEN.encode())
            elif name == "pause":
                input("" if ">" in arguments else PAUSE)
        return 0


def _one_user(pwd: Any) -> None:
    """The real list of users may name classmates, so it stays closed."""

    def entry(_: object) -> Any:
        home = os.environ.get("HOME", "")
        return pwd.struct_passwd((USER, "x", os.getuid(), os.getgid(), USER, home, "/bin/sh"))

    pwd.getpwuid = pwd.getpwnam = entry


def _one_group(grp: Any) -> None:
    grp.getgrgid = grp.getgrnam = lambda _: grp.struct_group((USER, "x", os.getgid(), []))


def _start_by_fork(context: Any) -> None:
    """From Python 3.14 the default is a server on a Unix socket, which the sandbox refuses."""
    default = context._default_context
    if default._default_context.get_start_method() == "forkserver":
        default._default_context = default.get_context("fork")


def _unnamed_semaphores(synchronize: Any) -> None:
    """Named ones live in /dev/shm, with other runs' folders. Forks can share plain memory."""
    named = synchronize._multiprocessing.SemLock

    def semaphore(kind: int, value: int, most: int, name: str, for_forks: bool) -> Any:
        try:
            return named(kind, value, most, name, for_forks)
        except OSError:
            if not for_forks:
                raise
        import ctypes
        import mmap

        memory = mmap.mmap(-1, mmap.PAGESIZE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        if ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value):
            return named(kind, value, most, name, for_forks)  # Raises the refusal again.
        lock = named._rebuild(address, kind, most, None)
        # Never freed, because Python would close it as if it had a name.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object((lock, memory)))
        return lock

    vars(semaphore)["_rebuild"] = named._rebuild
    synchronize._multiprocessing = __import__("types").SimpleNamespace(SemLock=semaphore)


def install() -> None:
    vars(os)["getlogin"] = lambda: USER
    when_imported("pwd", _one_user)
    when_imported("grp", _one_group)
    when_imported("mimetypes", lambda mimetypes: mimetypes.knownfiles.clear())
    when_imported("multiprocessing.context", _start_by_fork)
    when_imported("multiprocessing.synchronize", _unnamed_semaphores)
    when_imported("multiprocessing.heap", lambda heap: setattr(heap.Arena, "_dir_candidates", []))
