"""What can be told of a Python program without running it."""

import ast
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import decode_source
from pathlib import Path

from grader.text import decode, unix_lines

_MAX_SOURCE_BYTES = 1_000_000
_IMPORT = re.compile(rb"\b(?:import|from(?=[^\n]{,200}import))[ \t]+([\w\x80-\xff., \t]{1,200})")


def is_python(command: Sequence[str]) -> bool:
    return command[0] in ("python", "python3")


def source_text(data: bytes) -> str:
    """As Python reads it. A file that Python would refuse must still be shown to its author."""
    try:
        return decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        return unix_lines(decode(data).text)


def files_named(source: bytes, folder: Path) -> list[Path]:
    """The files in `folder` that the source names in quotes, if it uses `__file__`."""
    nodes = list(ast.walk(ast.parse(source))) if b"__file__" in source else []
    texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
    names = sorted(t for t in texts if isinstance(t, str) and t.isprintable() and len(t) < 80)
    paths = (folder / name for name in names if not Path(name).is_absolute())
    return [path.resolve() for path in paths if path.is_file()]


def parse(source: bytes | str) -> ast.Module | None:
    if len(source) > _MAX_SOURCE_BYTES:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def syntax_error(source: bytes | str, version: tuple[int, int] | None = None) -> SyntaxError | None:
    """Why Python refuses the source. An older `version` is imitated as far as `ast` can."""
    if len(source) > _MAX_SOURCE_BYTES:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(source, feature_version=version)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return None
    return None


def imported_names(source: bytes) -> set[str]:
    """Every word near an `import`: perhaps too many, but even from a file that does not parse."""
    return set(re.findall(r"\w+", b" ".join(_IMPORT.findall(source)).decode(errors="replace")))


def uses(trees: Iterable[ast.Module], module: str, functions: Iterable[str]) -> bool:
    """Whether one of the module's functions is used, under any style of import or alias."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    wanted, is_imported = set(functions), False
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == module:
            is_imported = True
            for alias in node.names:
                bound = wanted if alias.name == "*" else wanted & {alias.name}
                if any((alias.asname or name) in names for name in bound):
                    return True
        elif isinstance(node, ast.Import):
            is_imported |= any(alias.name == module for alias in node.names)
        elif isinstance(node, ast.Constant):
            is_imported |= node.value == module  # As in `__import__("random")`.
    # Any object may be the module or one of its generators, so the attribute is enough.
    return is_imported and any(
        isinstance(node, ast.Attribute) and node.attr in wanted for node in nodes
    )


def closure(names: Iterable[str], edges: Mapping[str, set[str]]) -> frozenset[str]:
    """These names, and all that they lead to."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += edges.get(name, ())
    return frozenset(found)
