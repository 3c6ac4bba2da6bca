"""Finds the program among the files that were handed in."""

from contextlib import suppress
from itertools import permutations
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.spec.model import Spec
from grader.submission.litter import is_hidden
from grader.submission.names import (
    Files,
    Resemblance,
    accepted_names,
    base_of,
    beside,
    copy_number,
    folder_of,
    is_like,
    resembles,
)
from grader.submission.references import files_used, refers_to, sources_imported
from grader.text import listed

# Files are copied for every run, so beyond this only those that the program names go with it.
_FEW_FILES, _FEW_BYTES = 24, 200_000
_MOST_SOURCES = 50


class NoProgram(Exception):
    """Nothing that was handed in can be graded. The message is a sentence."""


class Found(NamedTuple):
    """`files` is the program's folder, in which the program has the name `file`."""

    handed_in_as: str
    file: str
    files: dict[str, bytes]
    notes: tuple[str, ...]
    # The handed-in files that are not among `files`.
    left_out: tuple[str, ...] = ()


def find_program(spec: Spec, files: Files, *, within: Spec | None = None) -> Found:
    """`within` is the lab, if there is one, whose other programs must not be taken for this one."""
    candidates = _candidates(spec, files)
    name = _choose(spec, candidates, files, within or spec)
    file, old, own = candidates[name], base_of(name), beside(name, files)
    if spec.referee:
        # Only imported source is kept, so that data files cannot get round the size limit.
        own = {key: data for key, data in own.items() if not spec.is_referees_own(key)}
        own = {key: own[key] for key in sources_imported(old, own)}
    elif len(own) > _FEW_FILES or sum(map(len, own.values())) > _FEW_BYTES:
        own = {key: own[key] for key in files_used(old, own)}
    # Under its old name it could shadow a module, so it stays only if another file needs it.
    if not any(refers_to(data, old) for key, data in own.items() if key != old):
        own.pop(old, None)
    notes = []
    if name != file:
        notes.append(f"{name} was graded as {file}, the name that the assignment asks for.")
    copies = [key for key in files if resembles(key, file) >= Resemblance.SAVED_DIFFERENTLY]
    if others := set(copies) - {name}:
        notes.append(f"{name} was graded, and not {listed(others)}.")
    taken = {*own, file, old}
    left_out = tuple(key for key in files if key.removeprefix(folder_of(name)) not in taken)
    return Found(name, file, {**own, file: files[name]}, tuple(notes), left_out)


def locate(spec: Spec, files: Files) -> dict[str, str]:
    """For each file that the assignment asks for, the handed-in file that would be graded as it."""
    found = {}
    for part in spec.programs:
        with suppress(NoProgram):
            found[part.file] = _choose(part, _candidates(part, files), files, spec)
    return found


def as_named(spec: Spec, files: Files, path: Path) -> Files:
    """A file that is given by name is the program, though it mention one with a likelier name."""
    name = path.name if path.is_file() else ""
    while name in files and name not in (chosen := set(locate(spec, files).values())):
        # Where none stands out, any other source may be what leaves it in doubt.
        chosen = chosen or {key for key in files if key != name and is_like(key, name)}
        if not (others := chosen - set(sources_imported(name, files))):
            break
        files = {key: data for key, data in files.items() if key not in others}
    return files


def rivals(spec: Spec, files: Files, graded: str) -> list[str]:
    """The different files with as good a claim as the graded one: old drafts, or a classmate's."""

    def claim(name: str) -> Resemblance:
        return max(resembles(name, accepted) for accepted in accepted_names(spec))

    own = claim(graded)
    least = max(min(own, Resemblance.OTHER_CASE), Resemblance.MISSPELT)
    # Copies in one folder are numbered, so the newest is known.
    numbered = folder_of(graded) if own == Resemblance.SAVED_DIFFERENTLY else None
    claimants = [
        name
        for name in files
        if claim(name) >= least and (name == graded or folder_of(name) != numbered)
    ]
    distinct = list({files[name]: name for name in claimants}.values())
    return distinct if distinct[1:] else []


def _candidates(spec: Spec, files: Files) -> dict[str, str]:
    """Each file that could be the program, with the name under which it would run."""
    found, accepted = {}, accepted_names(spec)
    for name, content in files.items():
        file = next((file for file in accepted if is_like(name, file)), None)
        if file is None and spec.referee and content.startswith(b"#!"):
            file = PurePosixPath(spec.file).stem + PurePosixPath(name.removesuffix(".txt")).suffix
        if file and not is_hidden(name) and not spec.is_referees_own(name):
            found[name] = file
    # An untouched starter must not be graded in place of a solution in another language.
    starters = [path.read_bytes().split() for path in spec.referee_files if path.name == spec.file]
    return {
        name: file for name, file in found.items() if files[name].split() not in starters
    } or found


def _choose(spec: Spec, candidates: dict[str, str], files: Files, whole: Spec) -> str:
    others = [part.file for part in whole.parts if part.file != spec.file]
    ranked = sorted(
        (-resemblance, name.count("/"), file != spec.file, -copy_number(name), name)
        for name, file in candidates.items()
        if (resemblance := resembles(name, file))
        and all(resemblance >= resembles(name, other) for other in others)
    )
    if ranked:
        return ranked[0][-1]
    # Under any other name, it must be `main`, or the one source file that no other uses.
    sources = [] if others else list(candidates)[:_MOST_SOURCES]
    if spec.referee:
        used = {module for name in sources for module in sources_imported(name, files)}
    else:
        used = {a for a, b in permutations(sources, 2) if refers_to(files[b], base_of(a))}
    roots = [name for name in sources if name not in used]
    mains = [name for name in roots if PurePosixPath(name).stem.lower() == "main"] or roots
    if len(mains) == 1:
        return mains[0]
    message = f"There is no {spec.file} in what was handed in ({listed(files) or 'nothing'})."
    raise NoProgram(message + " Give the program that name." * bool(mains))
