"""Picks the program out of what was handed in, and gives it a fixed name.

Only the program and the source files that it imports go on, and every byte of those is counted.
So nothing can travel in a data file or in the program's name.
"""

import shlex
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from msgspec import Struct

from grader.errors import SpecError
from grader.grading.referee import source
from grader.grading.submission import find_program
from grader.process.model import Program
from grader.spec.model import Spec
from grader.spec.referee import Language, Referee

_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar")
_HEADERS = (".h", ".hpp")
# A source this many times over the limit is only measured, never searched.
_SEARCHED_SIZES = 32


class NoProgram(Exception):
    """Nothing that was handed in can be run. The message is a sentence."""


class Entry(Struct, frozen=True, kw_only=True):
    """`handed_in` is the program's name as it came, and `file` its name in `program`."""

    handed_in: str
    file: str
    program: Program
    probe: tuple[str, ...]
    left_out: tuple[str, ...]

    @property
    def size(self) -> int:
        return sum(map(len, self.program.files.values()))


def referee_of(spec: Spec) -> Referee:
    if spec.referee is None:
        raise SpecError(f'{spec.path}:1: the spec has no "referee"')
    return spec.referee


def referee_file(spec: Spec, name: str) -> Path:
    """Where one of the referee's `files` is; a spec may inherit them from another folder."""
    return next(path for path in reversed(spec.sources) if path.name == PurePosixPath(name).name)


def find_entry(spec: Spec, files: Mapping[str, bytes]) -> Entry:
    main = _choose_program(spec, files)
    language = _language(spec, main, files[main])
    assert language is not None
    file = PurePosixPath(spec.file).stem + _suffix(main)
    modules = _modules(spec, main, files)
    taken = {_path_from(main, name): files[name] for name in modules} | {file: files[main]}
    return Entry(
        handed_in=main,
        file=file,
        program=Program(files=taken, run=language.run, build=language.build, libraries=False),
        probe=language.probe,
        left_out=tuple(name for name in files if name != main and name not in modules),
    )


def is_searchable(spec: Spec, content: bytes) -> bool:
    return len(content) <= _SEARCHED_SIZES * referee_of(spec).max_bytes


def is_referees_own(spec: Spec, name: str) -> bool:
    """Whether a file is named like one that the referee keeps, such as its rules or its list."""
    own = {PurePosixPath(file).name for file in referee_of(spec).files} - {spec.file}
    return PurePosixPath(name).name in own


def _suffix(name: str) -> str:
    path = PurePosixPath(name.lower())
    inner = PurePosixPath(path.stem).suffix
    return inner if inner and path.suffix == ".txt" else path.suffix


def _language(spec: Spec, name: str, content: bytes) -> Language | None:
    suffix = _suffix(name)
    if suffix == PurePosixPath(spec.file).suffix:
        is_python = spec.run == ("python", spec.file)
        return Language(
            run=_python(spec.file, content) if is_python else spec.run, build=spec.build
        )
    if suffix in referee_of(spec).languages:
        return referee_of(spec).languages[suffix]
    if not content.startswith(b"#!"):
        return None
    try:
        words = shlex.split(content[2:256].decode("latin-1").splitlines()[0])
    except (ValueError, IndexError):
        return None
    # The interpreter is found by name, as its path on the author's machine means nothing here.
    if words and PurePosixPath(words[0]).name == "env":
        words = words[2:] if words[1:2] == ["-S"] else words[1:]
    if not words or "\0" in "".join(words):
        return None
    interpreter = PurePosixPath(words[0]).name
    file = PurePosixPath(spec.file).stem + suffix
    if interpreter.startswith("python"):
        return Language(run=_python(file, content))
    return Language(run=(interpreter, *words[1:], file))


def _python(file: str, content: bytes) -> tuple[str, ...]:
    """`-u` on the `#!` line is a short way to flush."""
    first_line = content[:256].partition(b"\n")[0]
    unbuffered = first_line.startswith(b"#!") and b"-u" in first_line.split()
    return ("python", "-u", file) if unbuffered else ("python", file)


def _choose_program(spec: Spec, files: Mapping[str, bytes]) -> str:
    names = [
        name
        for name, content in files.items()
        if not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
        and not is_referees_own(spec, name)
        and _language(spec, name, content)
    ]
    if not names:
        known = ", ".join([PurePosixPath(spec.file).suffix, *referee_of(spec).languages])
        message = f"There is no program: no file ends in {known} or starts with #!."
        packed = any(name.lower().endswith(_ARCHIVES) for name in files)
        raise NoProgram(f"{message} Unpack the archive first." if packed else message)
    stem = PurePosixPath(spec.file).stem
    starters = [
        referee_file(spec, name).read_bytes().split()
        for name in referee_of(spec).files
        if PurePosixPath(name).name == spec.file
    ]
    names = [name for name in names if files[name].split() not in starters] or names
    own_language = {name: files[name] for name in names if _suffix(name) == _suffix(spec.file)}
    for wanted in (stem, "main"):
        named = [name for name in names if PurePosixPath(name).stem.lower() == wanted]
        if named:
            return min(named, key=lambda name: (name.count("/"), name not in own_language, name))
        found = find_program(spec, own_language)
        if found and wanted in PurePosixPath(found.handed_in_as).name.lower():
            return found.handed_in_as
    few = names if len(names) <= 16 else []
    imported = {module for name in few for module in _modules(spec, name, files)}
    roots = [name for name in names if name not in imported]
    if len(roots) != 1:
        raise NoProgram(f"Any of {', '.join(names[:6])} could be the program. Call it {spec.file}.")
    return roots[0]


def _modules(spec: Spec, main: str, files: Mapping[str, bytes]) -> list[str]:
    """The source files beside or below `main` that it imports, directly or not."""
    beside = [
        name
        for name in files
        if PurePosixPath(main).parent in PurePosixPath(name).parents
        and _suffix(name) in (_suffix(main), *_HEADERS)
        and not is_referees_own(spec, name)
    ]
    found = [main]
    for name in found:
        if is_searchable(spec, files[name]):
            found += [
                other
                for other in beside
                if other not in found
                and any(
                    source.imports(name, files[name], _path_from(root, other).rsplit(".", 1)[0])
                    for root in {main, name}
                )
            ]
    return found[1:]


def _path_from(importer: str, name: str) -> str:
    return name.removeprefix(importer[: importer.rfind("/") + 1])
