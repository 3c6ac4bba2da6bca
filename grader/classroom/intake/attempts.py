"""Decides which of a student's attempts is graded: the latest that holds a program."""

import re
from datetime import datetime
from pathlib import PurePosixPath

from msgspec import Struct

from grader.classroom.dates import show_time
from grader.classroom.intake.model import Attempt, HandIn
from grader.classroom.intake.unpack import Unpacked, listed, unpack
from grader.grading.submission import locate
from grader.spec.model import Spec

_CANVAS_SUFFIX = re.compile(r"-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$")


class Work(Struct, frozen=True, kw_only=True):
    """The attempt that counts. The student may read `notes` and `problems`."""

    time: datetime | None = None
    marked_late: bool = False
    feedback_name: str = ""
    # Its first few files, in words.
    contents: str = ""
    notes: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    # No program was found, but one may be in what could not be read.
    refused: bool = False


def choose_work(hand_in: HandIn, spec: Spec) -> tuple[Work, dict[str, bytes]]:
    wanted = [program.file for program in spec.programs]
    chosen: tuple[Attempt, Unpacked] | None = None
    latest: tuple[Attempt, Unpacked] | None = None
    notes, problems = [], []
    have: set[str] = set()
    for number, attempt in reversed(list(enumerate(hand_in.attempts, 1))):
        title = f"attempt {number}" + (f" ({show_time(attempt.time)})" if attempt.time else "")
        unpacked = unpack(attempt)
        if hand_in.sender.platform == "Canvas":
            _restore_names(unpacked, wanted)
        found = locate(spec, unpacked.files)
        latest = latest or (attempt, unpacked)
        if chosen:
            for file in sorted(found.keys() - have):
                chosen[1].files[file] = unpacked.files[found[file]]
                notes.append(f"{file} was taken from {title}, as no later attempt holds it.")
        else:
            problems += unpacked.problems
            if len(hand_in.attempts) > 1:
                verdict = "was graded" if found else f"holds no program{_contents(unpacked)}"
                notes.append(f"Of {len(hand_in.attempts)} attempts, {title} {verdict}.")
            chosen = (attempt, unpacked) if found else None
        have.update(found)
        if have.issuperset(wanted):
            break
    assert latest is not None
    attempt, unpacked = chosen or latest
    for file in wanted if chosen else ():
        if len(versions := _versions(file, unpacked.files)) > 1:
            problems.append(f"{file} differs between {listed(versions)}; only one was graded.")
    if len(hand_in.attempts) > 1 and not all(attempt.time for attempt in hand_in.attempts):
        problems.append("An attempt has no time that can be read, so their order is a guess.")
    work = Work(
        time=attempt.time,
        marked_late=attempt.marked_late,
        feedback_name=attempt.feedback_name,
        contents=listed(unpacked.files) or "nothing",
        notes=(*notes, *unpacked.notes),
        problems=tuple(problems),
        refused=bool(problems) and not chosen,
    )
    return work, unpacked.files


def _versions(file: str, files: dict[str, bytes]) -> list[str]:
    """One name for each different copy: an old draft, or a folder that holds several students."""
    copies = (name for name in files if PurePosixPath(name).name.lower() == file.lower())
    return list({files[name]: name for name in copies}.values())


def _contents(unpacked: Unpacked) -> str:
    return f", only {listed(unpacked.files)}" if unpacked.files else ""


def _restore_names(unpacked: Unpacked, wanted: list[str]) -> None:
    """Canvas turns a resubmitted helper.py into helper-1.py, which no import would find."""
    files = unpacked.files
    for name in sorted(files, key=lambda name: (len(name), name), reverse=True):
        path = PurePosixPath(name)
        stem = _CANVAS_SUFFIX.sub("", path.stem)
        original = stem + path.suffix
        if "/" in name or name in wanted or original in files or original in wanted:
            continue
        others = [data for other, data in files.items() if other != name]
        if any(stem.encode() in data and path.stem.encode() not in data for data in others):
            files[original] = files.pop(name)
            unpacked.notes.append(
                f"{name} was given back its name {original}, which Canvas changed."
            )
