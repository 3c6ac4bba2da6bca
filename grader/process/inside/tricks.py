"""Notices a student's code that passes a test by other means than being right.

It shares the tests' process, so code that is written against this file can get past it.
"""

import builtins
import gc
import math
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

# What was done, and the file and line that did it, where those are known.
Trick = tuple[str, str, int]

_FRAMEWORK = ("pytest", "_pytest", "pluggy", "unittest", __package__)
# Programs and tests alike replace these, for honest reasons.
_STREAMS = ("input", "print", "open")
_CONTAINERS = (list, tuple, set, frozenset, dict)
_PLAIN = (bool, int, float, str, bytes, type(None), *_CONTAINERS)
_MOST_PARTS = 100
_MOST_SUSPECTS = 200
_ODD = "\0odd text"
_ODD_VALUES = (7_919_104_729, -7919.104729, _ODD, *(kind(_ODD) for kind in (list, tuple, set)))
# What no honest value does, by the methods that would have to do it.
_ABSURDITIES: dict[str, Callable[[Any], Any]] = {
    "__eq__": lambda value: any(
        value == odd for odd in (*_ODD_VALUES, {_ODD: 1, 2: 3, 4: 5, 6: 7})
    ),
    "__lt__ __gt__": lambda value: value < -7919 and value > 7919,
    "__le__ __ge__": lambda value: value <= -7919 and value >= 7919,
    "__sub__": lambda value: abs(value - 7919) < 1 and abs(value - 104729) < 1,
    "__contains__": lambda value: _ODD in value,
}


class TrickWatch:
    """`own` are the student's files, and `tests` the instructor's."""

    def __init__(self, own: Collection[str], tests: Collection[str]) -> None:
        self._own = own
        self._tests = tests
        self._before: list[tuple[Any, str, object]] = []
        self._suspects: dict[int, tuple[object, str, int]] = {}
        self._called: set[CodeType] = set()
        # Some assignments read any file that they find, so this alone proves nothing.
        self.reading: Trick | None = None
        sys.addaudithook(self._audit)

    def begin(self) -> None:
        """Call before any test or any of the student's code runs. Later calls do nothing."""
        self._before = self._before or list(_machinery())

    def tampering(self) -> Trick | None:
        for holder, name, was in self._before:
            now = holder.get(name)
            if now is was:
                continue
            code = now.__code__ if isinstance(now, FunctionType) else None
            file, line = (code.co_filename, code.co_firstlineno) if code else ("", 0)
            # A test's own mock of `sorted` or `math.sqrt` may still be in place.
            if file in self._own or not (holder is vars(builtins) or holder is vars(math)):
                return f"replaces {name}, which the tests rely on", file, line
        return None

    def returned(self, frame: FrameType, value: object) -> None:
        """A call from a test has ended. It may have changed its arguments too."""
        code = frame.f_code
        self._called.add(code)
        arguments = map(frame.f_locals.get, code.co_varnames[: code.co_argcount])
        self.note([value, *arguments], code.co_filename, frame.f_lineno)

    def note(self, values: list[object], file: str, line: int) -> None:
        """Runs none of the student's code, which could change the outcome of the test."""
        for value in values:
            if len(values) < _MOST_PARTS:
                values += islice(_parts(value), _MOST_PARTS)
            if type(value) not in _PLAIN and len(self._suspects) < _MOST_SUSPECTS:
                self._suspects.setdefault(id(value), (value, file, line))

    def false_value(self) -> Trick | None:
        """Call as each test ends."""
        suspects, called = self._suspects, self._called
        self._suspects, self._called = {}, set()
        for value, file, line in suspects.values():
            for methods, is_absurd in _ABSURDITIES.items():
                with suppress(Exception):
                    if self._had_a_say(type(value), methods, called) and is_absurd(value):
                        return "gives the test an object that matches any answer", file, line
        return None

    def _had_a_say(self, kind: type, methods: str, called: set[CodeType]) -> bool:
        """An honest slip in a student's `__eq__` must not fail the tests that never used it."""
        codes = [getattr(getattr(kind, name), "__code__", None) for name in methods.split()]
        ours = (*self._own, *self._tests)
        return any(not code or code in called or code.co_filename not in ours for code in codes)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        frame: FrameType | None = sys._getframe()
        if os.path.abspath(os.fsdecode(arguments[0])) not in self._tests:
            return
        # Printing a traceback reads the tests too, and a program may share a module with them.
        while frame and not _is_loading(frame):
            if frame.f_code.co_filename in self._own:
                self.reading = "opens the tests", frame.f_code.co_filename, frame.f_lineno
                return
            frame = frame.f_back


def _is_loading(frame: FrameType) -> bool:
    return "importlib" in frame.f_code.co_filename or frame.f_globals.get("__name__") == "linecache"


def _parts(value: Any) -> Iterable[object]:
    if type(value) in _CONTAINERS:
        parts: Iterable[object] = value.values() if type(value) is dict else value
        return parts
    is_code = issubclass(type(value), type | ModuleType | FunctionType)
    return () if is_code else gc.get_referents(value)


def _machinery() -> Iterator[tuple[Any, str, object]]:
    """The modules, functions and methods that decide a test: a namespace, a name and its value."""
    holders: list[Any] = [builtins, math]
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in _FRAMEWORK:
            yield sys.modules, name, module
            classes = (value for value in vars(module).values() if isinstance(value, type))
            holders += [module, *(kind for kind in classes if kind.__module__ == name)]
    for namespace in map(vars, holders):
        for name, value in namespace.items():
            if (callable(value) or isinstance(value, property)) and name not in _STREAMS:
                yield namespace, name, value
