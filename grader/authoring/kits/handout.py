"""Gathers what a student reads and starts from, and makes sure that no solution is among it."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.errors import GraderError
from grader.grading.grade import grade
from grader.grading.referee.entry import referee_file
from grader.grading.submission import read_submission
from grader.process.model import RunOptions
from grader.spec.model import Spec

_README = "README.md"
# Editors' backups may be older, or finished, versions of a starter.
_LEFTOVER = re.compile(r"(~|#|\.(bak|orig|swp|pyc)|-(student|gradescope)\.zip)$")
_COMMAND = re.compile(rb"(?m)(^[ \t]*(?:\$ )?|`)grader (?:check|(replay))\b")


def handout_files(spec: Spec, launcher: str) -> dict[str, bytes]:
    """A lab's programs share one folder, as they do when they are handed in."""
    files = _read(spec, spec)
    moved = {}
    for part in spec.parts:
        if part.handout is None or part.handout == spec.handout:
            continue
        for name, content in _read(part, spec).items():
            place = f"{part.name}.md" if name == _README else name
            if files.get(place, content) != content:
                place = f"{part.name}/{name}"
            files[place] = content
            moved[f"](../{part.handout.name}/{name}"] = f"]({place}"
    for name, text in files.items():
        if name.endswith(".md"):
            for old, new in moved.items():
                text = text.replace(old.encode(), new.encode())
            files[name] = _with_launcher(text, launcher)
    return files


def refuse_solutions(spec: Spec, files: dict[str, bytes]) -> Iterator[str]:
    """Grades each source file as the program. Yields a warning where that cannot be done."""
    for part in spec.programs:
        suffix = PurePosixPath(part.file).suffix
        others = {other.file for other in spec.programs} - {part.file}
        for name in files:
            if PurePosixPath(name).suffix != suffix or name in others:
                continue
            try:
                solved = _solves(part, name, files)
            except GraderError as error:
                yield f"{name} could not be tried, so make sure that it is no solution. {error}"
                break
            if solved:
                raise GraderError(
                    f"{name} in the handout gets full marks for {part.name}, so it is a solution. "
                    "Move it out of the handout's folder."
                )


def _solves(spec: Spec, name: str, files: dict[str, bytes]) -> bool:
    folder = name[: name.rfind("/") + 1]
    beside = {key[len(folder) :]: data for key, data in files.items() if key.startswith(folder)}
    result = grade(spec, beside | {spec.file: files[name]}, seed=1, options=RunOptions())
    return all(rule.status == "passed" for rule in result.rules)


def _read(spec: Spec, whole: Spec) -> dict[str, bytes]:
    if spec.handout is None:
        return {}
    files = read_submission(spec.handout)
    public = {
        referee_file(part, name)
        for part in whole.programs
        if part.referee
        for name in part.referee.files
    }
    for source in set(whole.sources) - public:
        if source.is_relative_to(spec.handout):
            raise GraderError(
                f"The handout's folder, {spec.handout}, holds {_relative(source, spec.handout)}, "
                "which students must not get. Give the handout a folder of its own."
            )
    return {name: content for name, content in files.items() if not _LEFTOVER.search(name)}


def _relative(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _with_launcher(text: bytes, launcher: str) -> bytes:
    """A kit has no `grader` command."""
    command = f"python {launcher}".encode()
    return _COMMAND.sub(lambda m: m[1] + command + (b" replay" if m[2] else b""), text)
