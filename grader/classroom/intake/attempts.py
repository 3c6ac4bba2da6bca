"""Decides which of a student's attempts is graded: the latest that holds a program."""

import re
import sys
from collections.abc import Iterator
from datetime import datetime
from itertools import permutations
from pathlib import PurePosixPath

from msgspec import Struct

from grader.classroom.dates import show_time
from grader.classroom.intake.model import Attempt, HandIn
from grader.classroom.intake.unpack import Unpacked, listed, unpack
from grader.grading.submission import files_used, locate, resembles
from grader.spec.model import Spec

_ATTEMPTS = 20
# The resemblance of a name that is the right one, differently saved.
_SAME_NAME = 3
_TEST = re.compile(r"(?<![a-z])tests?(?![a-z])", re.I)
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


class _Opened(Struct, frozen=True):
    number: int
    attempt: Attempt
    unpacked: Unpacked
    # The handed-in name of each program that it holds.
    programs: dict[str, str]

    @property
    def title(self) -> str:
        time = self.attempt.time
        return f"attempt {self.number}" + (f" ({show_time(time)})" if time else "")


def accepted_names(program: Spec) -> list[str]:
    """A refereed assignment may also take its program in other languages."""
    suffixes = program.referee.languages if program.referee else ()
    others = (str(PurePosixPath(program.file).with_suffix(suffix)) for suffix in suffixes)
    return list(dict.fromkeys((program.file, *others)))


def choose_work(hand_in: HandIn, spec: Spec) -> tuple[Work, dict[str, bytes]]:
    attempts = _open_newest_first(hand_in, spec)
    _pass_over_helpers(attempts)
    chosen = next((one for one in attempts if one.programs), attempts[0])
    notes, problems = [], []
    for one in attempts:
        if one.number >= chosen.number or not chosen.programs:
            problems += one.unpacked.problems
            if len(attempts) > 1:
                notes.append(f"Of {len(hand_in.attempts)} attempts, {one.title} {_verdict(one)}.")
    files = dict(chosen.unpacked.files)
    newest = chosen
    for program in spec.programs:
        if holder := next((one for one in attempts if program.file in one.programs), None):
            problems += _rivals(holder, program)
            for name, data, source in _needed(holder, program.file, attempts):
                if files.get(name) != data and (holder is chosen or name not in files):
                    files[name] = data
                    notes.append(f"{name} was taken from {source.title}, the latest to hold it.")
                    newest = max(newest, source, key=lambda one: one.number)
    refused = bool(problems) and not chosen.programs
    if len(attempts) > 1 and not all(one.attempt.time for one in attempts):
        problems.append("An attempt has no time that can be read, so their order is a guess.")
    if len({address for attempt in hand_in.attempts for address in attempt.quoted}) > 1:
        problems.append(
            "These messages forward or quote several senders, and were graded as one student's. "
            "If they hold other students' work, save each original as its own .eml file."
        )
    work = Work(
        time=newest.attempt.time,
        marked_late=newest.attempt.marked_late,
        feedback_name=chosen.attempt.feedback_name,
        contents=listed(files) or "nothing",
        notes=(*notes, *chosen.unpacked.notes),
        problems=tuple(problems),
        refused=refused,
    )
    return work, files


def _open_newest_first(hand_in: HandIn, spec: Spec) -> list[_Opened]:
    opened = []
    for number, attempt in reversed(list(enumerate(hand_in.attempts, 1))[-_ATTEMPTS:]):
        unpacked = unpack(attempt)
        if hand_in.sender.platform == "Canvas":
            _restore_names(unpacked, [program.file for program in spec.programs])
        opened.append(_Opened(number, attempt, unpacked, locate(spec, unpacked.files)))
    return opened


def _pass_over_helpers(attempts: list[_Opened]) -> None:
    """A forgotten module or test, sent on its own, must not be graded in the program's place."""
    for one, other in permutations(attempts, 2):
        for file, name in list(one.programs.items()):
            main = other.programs.get(file)
            if main and resembles(name, file) < _SAME_NAME and _base(main) != _base(name):
                pair = {_base(main): other.unpacked.files[main], _base(name): b""}
                if _TEST.search(_base(name)) or _base(name) in files_used(_base(main), pair):
                    del one.programs[file]


def _needed(
    holder: _Opened, file: str, attempts: list[_Opened]
) -> Iterator[tuple[str, bytes, _Opened]]:
    """The program and the files that it names, each from the latest attempt that holds it."""
    path = holder.programs[file]
    pool: dict[str, tuple[bytes, _Opened]] = {}
    for one in reversed(attempts):
        folder = _folder(one.programs.get(file, ""))
        for name, data in one.unpacked.files.items():
            # An old data file, or an old random.py, may have been left out on purpose.
            stale = one.number < holder.number and (
                PurePosixPath(name).suffix != PurePosixPath(path).suffix
                or PurePosixPath(name).stem in sys.stdlib_module_names
            )
            if name.startswith(folder) and not stale:
                pool[name.removeprefix(folder)] = (data, one)
    pool[_base(path)] = (holder.unpacked.files[path], holder)
    if len(attempts) > 1:
        for name in files_used(_base(path), {name: data for name, (data, _) in pool.items()}):
            yield _folder(path) + name, *pool[name]


def _rivals(holder: _Opened, program: Spec) -> list[str]:
    """Names any different file with as good a claim: an old draft, or another student's."""
    files, graded = holder.unpacked.files, holder.programs[program.file]

    def claim(name: str) -> int:
        return max(resembles(name, accepted) for accepted in accepted_names(program))

    own = claim(graded)
    copies = {
        files[name]: name
        for name in files
        if claim(name) >= (min(own, _SAME_NAME + 1) or 1)
        # Copies in one folder are numbered, so the newest is known.
        and (name == graded or own != _SAME_NAME or _folder(name) != _folder(graded))
    }
    if len(copies) < 2:
        return []
    return [f"{program.file} differs between {listed(copies.values())}; only one was graded."]


def _verdict(one: _Opened) -> str:
    if one.programs:
        return "was graded"
    files = one.unpacked.files
    return "holds no program" + (f", only {listed(files)}" if files else "")


def _folder(name: str) -> str:
    return name[: name.rfind("/") + 1]


def _base(name: str) -> str:
    return name.rpartition("/")[2]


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
