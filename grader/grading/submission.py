"""Reads what a student handed in, and finds the program in it."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.errors import GraderError
from grader.grading.environments import CONFIG, USUAL_NAMES, environment_part
from grader.spec.model import Spec

MAX_FILES = 2000
MAX_BYTES = 20_000_000
# Files are copied for every run, so beyond this only those that the program names go with it.
_FEW_FILES, _FEW_BYTES = 24, 200_000
_UNRELATED = 5
_LITTER = frozenset({"selfcheck.py", "__MACOSX", "__pycache__", "node_modules", "site-packages"})
_COPY_MARK = re.compile(r"(?:[ _-]*\((\d{1,6})\)|-(\d{1,6})|-[0-9a-f-]{36}|[ -]+copy)$")
_IMPORT = re.compile(rb"\b(?:from|import)[ \t]+([\w., \t]+)")

Files = Mapping[str, bytes]


class Found(NamedTuple):
    """`files` is the program's folder, with the program under the name that the spec asks for."""

    handed_in_as: str
    files: dict[str, bytes]
    notes: tuple[str, ...]


def read_submission(path: Path) -> dict[str, bytes]:
    """A folder's files; or one file, with those beside it that it names. Links are left out."""
    path = Path(path)
    if path.is_dir():
        return _read_all(path, _walk(path))
    if not path.is_file():
        raise GraderError(f"There is no file or folder at {path}.")
    beside = [entry for entry in path.parent.iterdir() if not _is_ignored(entry)]
    files = _read_all(path.parent, [path])
    unread = dict(files)
    while unread:
        _, source = unread.popitem()
        for entry in [entry for entry in beside if _names(source, entry.name)]:
            beside.remove(entry)
            if entry != path:
                more = _read_all(path.parent, _walk(entry) if entry.is_dir() else [entry])
                files |= more
                unread |= {name: data for name, data in more.items() if _is_like(name, path.name)}
    return files


def locate(spec: Spec, files: Files) -> dict[str, str]:
    """For each file that the assignment asks for, the handed-in file that would be graded as it."""
    chosen = {part.file: _choose_any(part, files, spec) for part in spec.programs}
    return {wanted: name for wanted, name in chosen.items() if name}


def find_program(spec: Spec, files: Files, *, within: Spec | None = None) -> Found | None:
    """`within` is the lab, if there is one, whose other programs must not be taken for this one."""
    name = _choose(spec.file, files, within or spec)
    if name is None:
        return None
    folder = name[: name.rfind("/") + 1]
    own = {key[len(folder) :]: data for key, data in files.items() if key.startswith(folder)}
    if len(own) > _FEW_FILES or sum(map(len, own.values())) > _FEW_BYTES:
        own = {key: own[key] for key in files_used(name[len(folder) :], own)}
    # Under its old name it could shadow a module, so it stays only if another file needs it.
    old = name[len(folder) :]
    if not any(_names(data, old) for key, data in own.items() if key != old):
        del own[old]
    notes = []
    if name != spec.file:
        notes.append(f"{name} was graded as {spec.file}, the name that the assignment asks for.")
    if others := [key for key in files if key != name and _closeness(key, spec.file) < 3]:
        notes.append(f"{name} was graded, and not {', '.join(sorted(others)[:5])}.")
    return Found(name, {**own, spec.file: files[name]}, tuple(notes))


def resembles(name: str, wanted: str) -> int:
    """From 0, for an unrelated name, to 5. From 3 up, it is the same name, differently saved."""
    return _UNRELATED - _closeness(name, wanted)


def files_used(main: str, files: Files) -> list[str]:
    """The program, then the files that it imports or names, and so on."""
    used = [main]
    for name in used:
        if name == main or _is_like(name, main):
            tops = {other.partition("/")[0] for other in files}
            named = {top for top in tops if _names(files[name], top)}
            used += [key for key in files if key.partition("/")[0] in named and key not in used]
    return used


def file_names(spec: Spec) -> list[str]:
    """A refereed assignment may also take a program in another language."""
    suffixes = spec.referee.languages if spec.referee else ()
    return [spec.file, *(str(PurePosixPath(spec.file).with_suffix(end)) for end in suffixes)]


def _choose_any(spec: Spec, files: Files, whole: Spec) -> str | None:
    return next(filter(None, (_choose(name, files, whole) for name in file_names(spec))), None)


def _choose(wanted: str, files: Files, whole: Spec) -> str | None:
    rivals = [part.file for part in whole.programs if part.file != wanted and whole.parts]
    ranked = sorted(
        (closeness, name.count("/"), -_copy_number(name), name)
        for name in files
        if not _is_litter(name)
        and (closeness := _closeness(name, wanted)) < _UNRELATED
        and all(closeness <= _closeness(name, rival) for rival in rivals)
    )
    if ranked:
        return ranked[0][-1]
    # Under any other name, it must be the one source file that no other file uses.
    sources = [name for name in files if _is_like(name, wanted) and not _is_litter(name)][:50]
    mains = [
        name
        for name in sources
        if not any(_names(files[other], _base(name)) for other in sources if other != name)
    ]
    return mains[0] if len(mains) == 1 and not rivals else None


def _closeness(name: str, wanted: str) -> int:
    base, goal = _base(name), PurePosixPath(wanted.lower())
    if base == _base(wanted):
        return 0
    if base.lower() == goal.name:
        return 1
    stem = _stem(base, goal.suffix)
    if stem is None:
        return _UNRELATED
    letters, goal_letters = (re.sub(r"[\W_]", "", text) for text in (stem, goal.stem))
    if re.sub(r"[\W_]", "", _COPY_MARK.sub("", stem)) == goal_letters or letters == goal_letters:
        return 2
    if re.search(r"(^|[\W_])tests?($|[\W_])", stem):
        return _UNRELATED
    if goal_letters in letters:
        return 3
    return 4 if difflib.get_close_matches(letters, [goal_letters], cutoff=0.8) else _UNRELATED


def _stem(base: str, suffix: str) -> str | None:
    """The name less its suffix, through an added `.txt` or a doubled suffix."""
    name = base.lower()
    if name.endswith(".txt") and suffix != ".txt":
        name = _COPY_MARK.sub("", name.removesuffix(".txt"))
    return name.removesuffix(suffix).removesuffix(suffix) if name.endswith(suffix) else None


def _copy_number(name: str) -> int:
    mark = _COPY_MARK.search(_base(name).lower().partition(".")[0])
    return int(mark[1] or mark[2] or 0) if mark else 0


def _base(name: str) -> str:
    return name.rpartition("/")[2]


def _is_like(name: str, other: str) -> bool:
    return _stem(_base(name), PurePosixPath(other.lower()).suffix) is not None


def _names(source: bytes, entry: str) -> bool:
    """Whether the source imports this file or folder, or has its name in quotes."""
    module = os.fsencode(entry.removesuffix(".py"))
    if module not in source:
        return False
    imported = (word for names in _IMPORT.findall(source) for word in re.findall(rb"\w+", names))
    quoted = rb"""["'}](?:\.?/)?""" + re.escape(os.fsencode(entry)) + rb"""["'/]"""
    return module in imported or re.search(quoted, source) is not None


def _is_litter(name: str) -> bool:
    parts = set(name.split("/")).difference(USUAL_NAMES)
    is_made = any(part.startswith(".") or part in _LITTER for part in parts)
    return is_made or bool(environment_part(name))


def _is_ignored(path: Path) -> bool:
    return _is_litter(path.name) or path.is_symlink() or not (path.is_dir() or path.is_file())


def _walk(root: Path) -> Iterator[Path]:
    waiting = [root]
    while waiting:
        folder = waiting.pop()
        configured = [f"{folder.name}/"] if (folder / CONFIG).exists() else []
        for entry in sorted(folder.iterdir()):
            name = f"{folder.name}/{entry.name}" + "/" * entry.is_dir()
            if _is_ignored(entry) or environment_part(name, configured):
                continue
            if entry.is_file():
                yield entry
            else:
                waiting.append(entry)


def _read_all(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    size = 0
    for path in paths:
        size += path.stat().st_size
        if len(files) >= MAX_FILES or size > MAX_BYTES:
            raise GraderError(
                f"{root} holds more than {MAX_FILES:,} files or {MAX_BYTES // 10**6} MB, "
                "which is too much for one submission. Give the program's own file or folder."
            )
        files[path.relative_to(root).as_posix()] = path.read_bytes()
    return files
