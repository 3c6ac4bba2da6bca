"""Runs a Python program in this interpreter just as the `python` command would."""

from __future__ import annotations

import _imp
import atexit
import builtins
import gc
import os
import site
import sys

from . import repeatable, stand_ins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType
    from typing import Any, NoReturn

_OUR_FOLDER = os.path.dirname(__file__)
_INTERRUPTED = -2


class _Depth:
    """Keeps our frames, which lie below the program's, from counting against its recursion."""

    def __init__(self, ours: int) -> None:
        self._ours = ours
        self._get, self._set = sys.getrecursionlimit, sys.setrecursionlimit
        self.set(self._get())

    def get(self) -> int:
        return self._get() - self._ours

    def set(self, limit: Any, /) -> None:
        self._set(limit + self._ours if isinstance(limit, int) and 0 < limit < 2**30 else limit)


def prepare(libraries: list[str], dialogue: bool) -> None:
    """Once for an interpreter. It was started with -S, so this does what `site` would have."""
    sys.path[:] = [path for path in sys.path[1:] if path] + libraries
    site.setquit()
    site.setcopyright()
    site.sethelper()
    stand_ins.install()
    if dialogue:
        stdout: Any = sys.stdout
        stdout.reconfigure(line_buffering=True)
        vars(os)["system"] = stand_ins.Shell().system
        repeatable.install()
    for name in [name for name in sys.modules if name.partition(".")[0] == __package__]:
        del sys.modules[name]


def compile_script(source: bytes, path: str) -> CodeType | None:
    """None where Python would refuse the file."""
    try:
        if b"coding" not in b"".join(source.splitlines()[:2]):
            source.decode()  # compile() lets bad bytes pass in comments; Python proper does not.
        return compile(source, path, "exec", dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _let_python_refuse(arguments: list[str]) -> NoReturn:
    """compile() words some errors differently, so the real command gets to report them."""
    command = [sys.executable, "-S", *arguments]
    if os.name == "posix":
        os.execv(sys.executable, command)
    del sys.path[0]
    import subprocess

    os._exit(subprocess.call(command))


def load(arguments: list[str], code: CodeType | None, namespace: dict[str, Any]) -> CodeType | str:
    if arguments[0] == "-c":
        sys.argv = ["-c", *arguments[2:]]
        sys.path.insert(0, "")
        return arguments[1]
    if arguments[0] == "-m":
        sys.argv = ["-m", *arguments[2:]]
        __import__("runpy")
        sys.path.insert(0, os.getcwd())
        return f"__import__('runpy')._run_module_as_main({arguments[1]!r})"
    path = os.getcwd() + os.sep + arguments[0]
    sys.argv = list(arguments)
    sys.path.insert(0, os.path.normpath(path).rpartition(os.sep)[0])
    if code is not None:
        vars(_imp)["_fix_co_filename"](code, path)
    elif os.path.isfile(path):
        with open(path, "rb") as file:
            code = compile_script(file.read(), path)
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", path)
    namespace.update(__file__=path, __cached__=None, __loader__=loader)
    return code or _let_python_refuse(arguments)


def _hide_our_frames(error: BaseException | None, seen: set[int]) -> None:
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    entries = []
    entry = error.__traceback__
    while entry:
        if not entry.tb_frame.f_code.co_filename.startswith(_OUR_FOLDER):
            entries.append(entry)
        entry = entry.tb_next
    following: TracebackType | None = None
    for entry in reversed(entries):
        entry.tb_next, following = following, entry
    error.__traceback__ = following
    _hide_our_frames(error.__cause__, seen)
    _hide_our_frames(error.__context__, seen)


def _flush() -> bool:
    flushed = True
    for name in "stderr", "stdout", "__stderr__", "__stdout__":
        stream = getattr(sys, name, None)
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        except Exception:
            flushed = False
    return flushed


def _status_after(error: BaseException) -> int:
    _flush()
    try:
        if not isinstance(error, SystemExit):
            _hide_our_frames(error, set())
            sys.excepthook(type(error), error, error.__traceback__)
        elif error.code is None or isinstance(error.code, int):
            return (error.code or 0) & 0xFF
        else:
            print(error.code, file=sys.stderr)
    except SystemExit as request:
        return _status_after(request)
    except Exception:
        sys.__excepthook__(type(error), error, error.__traceback__)
    return _INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1


def run(arguments: list[str], seed: int | None, code: CodeType | None = None) -> int:
    """Returns the exit status. `code` is the script, where it has been compiled already."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__annotations__={}, __builtins__=builtins)
    program = load(arguments, code, vars(main))
    frames, frame = 0, sys._getframe()
    while frame.f_back:
        frames, frame = frames + 1, frame.f_back
    # Before 3.12 the call of exec() counts as a level too.
    depth = _Depth(frames + (2 if sys.version_info < (3, 12) else 1))
    vars(sys).update(getrecursionlimit=depth.get, setrecursionlimit=depth.set)
    if seed is not None:
        repeatable.begin(seed)
    try:
        exec(program, vars(main))
    except BaseException as error:
        failure = error
    else:
        _flush()
        return 0
    return _status_after(failure)


def shut_down(status: int, warm_modules: int) -> int:
    """All that a program can notice of Python's exit, without taking the interpreter apart."""
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    flushed = _flush()
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    # Python does this too. It puts each file ahead of its buffer, so that one left open is flushed.
    gc.collect()
    while len(sys.modules) > warm_modules:
        sys.modules.popitem()
    sys.modules.pop("__main__", None)
    gc.collect()
    _flush()
    return status if flushed else 120


def interrupt_self() -> None:
    signal = __import__("_signal")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.raise_signal(signal.SIGINT)


def main() -> None:
    """A cold start. The command line holds: mode, seed, library path, then Python's arguments."""
    mode, seed, libraries, *arguments = sys.argv[1:]
    if mode == "announce":
        from . import announce

        announce.install()
    dialogue = mode != "plain"
    prepare([path for path in libraries.split(os.pathsep) if path], dialogue)
    status = run(arguments, int(seed) if dialogue else None)
    if status == _INTERRUPTED:
        shut_down(status, len(sys.modules))
        interrupt_self()
    sys.exit(status)
