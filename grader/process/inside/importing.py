"""Imports a student's module for its functions, even if it plays a game as it is imported.

A statement at the top of the module is given up as soon as it reads input, exits or raises, and the
next one is tried. So everything that the file defines is there, above the game or below it.
"""

import ast
import io
import os
import sys
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, NoReturn

_GIVE_UP = "try: pass\nexcept BaseException: __import_guard__.give_up()"
_LET_THROUGH = "try: pass\nexcept __import_guard__.InputWanted: raise"


class InputWanted(BaseException):
    """Not an Exception, so that a loop which asks again after any error lets it through."""


class _NoKeyboard(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> NoReturn:
        raise InputWanted


class Undefined:
    """Stands for a name that a test file imports and the student lacks, until tests begin."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"<{self.name}, which is not defined>"


class ImportGuard:
    """`paths` are the student's files. `argv` is what the program would be given in a real run.

    Each of those modules is run inside `watched`.
    """

    InputWanted = InputWanted

    def __init__(
        self,
        paths: Collection[str],
        argv: list[str],
        watched: Callable[[ModuleType], AbstractContextManager[None]],
    ) -> None:
        self._watched = watched
        self._paths = paths
        self._argv = argv
        self._has_begun = False
        # The first error that was not the result of a game cut short.
        self.error: BaseException | None = None
        # By module, the names that the test files import from it.
        self.wanted: dict[str, set[str]] = {}

    def install(self) -> None:
        usual = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            path = os.path.abspath(loader.path)
            if path in self._paths:
                with self._watched(module):
                    self._execute(path, module)
            else:
                usual(loader, module)

        setattr(SourceFileLoader, "exec_module", exec_module)  # noqa: B010

    def give_up(self) -> None:
        error = sys.exc_info()[1]
        if isinstance(error, InputWanted | SystemExit):
            self._has_begun = True
        elif not self._has_begun:
            self.error = self.error or error

    def _execute(self, path: str, module: ModuleType) -> None:
        with open(path, "rb") as file:
            tree = ast.parse(file.read(), path)
        code = compile(_guarded(tree), path, "exec", dont_inherit=True)
        vars(module)["__import_guard__"] = self
        stdin, argv = sys.stdin, sys.argv
        # A test may have put its own input and arguments in place, to play the game.
        if type(stdin).__module__.startswith("_pytest"):
            sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoKeyboard()))
        if argv == ["-c"]:
            sys.argv = list(self._argv)
        try:
            exec(code, vars(module))
        finally:
            sys.stdin, sys.argv = stdin, argv
        for name in self.wanted.get(module.__name__, ()):
            vars(module).setdefault(name, Undefined(name))

    def drop_undefined(self, modules: Collection[Any]) -> None:
        """Now only the tests that use such a name fail, and not every test in their file."""
        self.wanted = {}
        for module in modules:
            for name, value in list(getattr(module, "__dict__", {}).items()):
                if type(value) is Undefined:
                    delattr(module, name)


def _guarded(tree: ast.Module) -> ast.Module:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Try) and any(map(_catches_all, node.handlers)):
            node.handlers[:0] = _template(_LET_THROUGH, node.handlers[0]).handlers
    for number, statement in enumerate(tree.body):
        is_docstring = number == 0 and ast.get_docstring(tree) is not None
        if not is_docstring and getattr(statement, "module", "") != "__future__":
            tree.body[number] = wrapper = _template(_GIVE_UP, statement)
            wrapper.body = [statement]
    return tree


def _catches_all(handler: ast.ExceptHandler) -> bool:
    return handler.type is None or "BaseException" in ast.unparse(handler.type)


def _template(source: str, place: ast.AST) -> ast.Try:
    statement = ast.parse(source).body[0]
    assert isinstance(statement, ast.Try)
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
