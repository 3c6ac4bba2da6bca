"""Adjusts standard modules as they are imported, so that a program pays only for those it uses."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from typing import Any

_STANDARD_LIBRARY = os.path.dirname(os.__file__)


class _Finder:
    def __init__(self) -> None:
        self.patches: dict[str, Callable[[Any], None]] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.patches:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        # A student's own `random.py` is left as it is.
        if spec and spec.origin and spec.origin.startswith(_STANDARD_LIBRARY):
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_patch(module: Any) -> None:
                execute(module)
                self.patches[name](module)

            loader.exec_module = execute_and_patch
        return spec


_finder = _Finder()


def when_imported(name: str, patch: Callable[[Any], None]) -> None:
    if name in sys.builtin_module_names:
        patch(__import__(name))
        return
    if not _finder.patches:
        sys.meta_path.insert(0, _finder)
    _finder.patches[name] = patch
