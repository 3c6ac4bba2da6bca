"""Opens a download and sorts its files by student. Every file goes to someone or is listed."""

import re
import tarfile
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timezone
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.intake import mail
from grader.classroom.intake.entries import (
    DAMAGE,
    escapes,
    folder_entries,
    litter_in,
    tar_entries,
    zip_entries,
)
from grader.classroom.intake.model import Attempt, Claimed, Entry, HandIn, Sender, Unreadable
from grader.classroom.intake.platforms import PLATFORMS
from grader.classroom.intake.unpack import ARCHIVE_SUFFIX, is_zip
from grader.errors import GraderError

_PACKED_MAILBOX_MB = 250
_WRAPPERS = 5


class Download(Struct, frozen=True):
    hand_ins: list[HandIn]
    # Files that belong to no student.
    strays: list[str]


@contextmanager
def open_download(source: Path, wanted: Sequence[str], out: Path) -> Iterator[Download]:
    """`wanted` names the assignment's files; `out` is skipped if it lies inside `source`."""
    with ExitStack() as stack:
        entries = _unwrap(_list_source(source, out, stack), wanted, packed=source.is_file())
        entries = list(_open_mailboxes(entries, source, stack))
        strays = [entry.name for entry in entries if _is_nobodys(entry.name)]
        entries = [entry for entry in entries if not _is_nobodys(entry.name)]
        attempts = []
        for claim in (*PLATFORMS, mail.claim_messages):
            found, entries = claim(entries)
            attempts += found
        found, entries = _claim_folders(entries, wanted)
        attempts += found
        if not attempts or _is_one_students(attempts, entries, wanted):
            raise GraderError(_why_no_class(source, entries, wanted))
        strays = [name for name in strays if not litter_in(name)]
        yield Download(_by_sender(attempts), sorted(strays + [entry.name for entry in entries]))


def _list_source(source: Path, out: Path, stack: ExitStack) -> list[Entry]:
    if source.is_dir():
        out = out.resolve()
        if out == source.resolve():
            raise GraderError("--out must be a folder other than the one with the submissions.")

        def is_results(folder: Path) -> bool:
            return folder == out

        return list(folder_entries(source.resolve(), is_results))
    if not source.is_file():
        raise GraderError(f"There is no file or folder {source}.")
    with source.open("rb") as stream:
        start = stream.read(5)
    if start == b"From ":
        return list(mail.mailbox_entries(source, stack))
    if source.suffix.lower() == ".eml":
        return [Entry(source.name, source.stat().st_size, source.read_bytes)]
    try:
        if is_zip(start):
            return list(zip_entries(stack.enter_context(zipfile.ZipFile(source))))
        if tarfile.is_tarfile(source):
            return list(tar_entries(stack.enter_context(tarfile.open(source))))
    except DAMAGE as error:
        raise GraderError(f"{source} is damaged or incomplete; download it again.") from error
    raise GraderError(
        f"{source} is not a folder, a zip, a tar file or a mailbox. "
        "To grade one program, use `grader check`."
    )


def _is_nobodys(name: str) -> bool:
    top = name.partition("/")[0]
    return bool(litter_in(top)) or escapes(top + "/") or top.startswith(".")


def _unwrap(entries: list[Entry], wanted: Sequence[str], *, packed: bool) -> list[Entry]:
    """Step into a lone folder that holds the class, as zipping or unzipping a download leaves."""
    for _ in range(_WRAPPERS):
        real = [entry for entry in entries if not _is_nobodys(entry.name)]
        folders = {entry.name.partition("/")[0] for entry in real if "/" in entry.name}
        beside = [entry for entry in real if "/" not in entry.name]
        if len(folders) != 1 or _is_named_by_platform(real) or _claim_folders(beside, wanted)[0]:
            break
        prefix = folders.pop() + "/"
        inner = [
            replace(entry, name=entry.name.removeprefix(prefix))
            for entry in entries
            if entry.name != prefix
        ]
        if not _holds_a_class(inner, wanted, packed=packed):
            break
        entries = inner
    return entries


def _is_named_by_platform(entries: list[Entry]) -> bool:
    return any(mail.is_mail(entry.name) for entry in entries) or any(
        claim(entries)[0] for claim in PLATFORMS
    )


def _holds_a_class(entries: list[Entry], wanted: Sequence[str], *, packed: bool) -> bool:
    entries = [entry for entry in entries if not _is_nobodys(entry.name)]
    if _is_named_by_platform(entries):
        return True
    if any(_is_wanted(entry.name, wanted) for entry in entries):
        return False
    if packed:
        return bool(entries)
    # One student's subfolders are not a class: a class holds some program more than once.
    names = [
        PurePosixPath(entry.name).name.lower() for entry in entries if not litter_in(entry.name)
    ]
    archives = sum(bool(ARCHIVE_SUFFIX.search(name)) for name in names)
    loose = _claim_folders([entry for entry in entries if "/" not in entry.name], wanted)[0]
    return len(loose) > len(wanted) + 1 or any(
        archives + sum(PurePosixPath(file).stem.lower() in name for name in names) > 1
        for file in wanted
    )


def _is_wanted(name: str, wanted: Sequence[str]) -> bool:
    return name.lower() in (file.lower() for file in wanted)


def _open_mailboxes(entries: list[Entry], source: Path, stack: ExitStack) -> Iterator[Entry]:
    for entry in entries:
        if re.fullmatch(r"[^/]*\.mbox/(?:table_of_contents|Info\.plist)?", entry.name):
            continue
        if not mail.is_mail(entry.name) or entry.name.lower().endswith(".eml"):
            yield entry
        elif (source / entry.name).is_file():
            yield from mail.mailbox_entries(source / entry.name, stack)
        elif entry.size > _PACKED_MAILBOX_MB * 2**20:
            raise GraderError(f"{entry.name} is too large to read in place: give its own path.")
        else:
            copy = Path(stack.enter_context(TemporaryDirectory())) / "mailbox"
            try:
                copy.write_bytes(entry.read())
            except Unreadable as reason:
                raise GraderError(f"{entry.name} {reason}.") from reason
            yield from mail.mailbox_entries(copy, stack)


def _claim_folders(entries: list[Entry], wanted: Sequence[str]) -> Claimed:
    """A folder is a student, and so is a loose archive or program that carries a name."""
    owned: dict[str, list[Entry]] = defaultdict(list)
    rest = []
    for entry in entries:
        top, slash, inside = entry.name.partition("/")
        if slash:
            owned[top] += [replace(entry, name=inside)] if inside else []
        elif owner := _owner_of_loose(entry.name, wanted):
            owned[owner[0]].append(replace(entry, name=owner[1]))
        else:
            rest.append(entry)
    found = [
        (Sender(platform="folder", id=name, name=name), Attempt(entries=files.copy))
        for name, files in owned.items()
    ]
    return found, rest


def _owner_of_loose(name: str, wanted: Sequence[str]) -> tuple[str, str] | None:
    """The student whom a loose file names, and what to call the file."""
    if ARCHIVE_SUFFIX.search(name):
        return ARCHIVE_SUFFIX.sub("", name), name
    loose = PurePosixPath(name.removesuffix(".txt"))
    files = [file for file in map(PurePosixPath, wanted) if file.suffix == loose.suffix.lower()]
    for file in sorted(files, key=lambda file: -len(file.stem)):
        owner, count = re.subn(re.escape(file.stem), "", loose.stem, count=1, flags=re.I)
        if count:
            owner = owner.strip(" _-.")
            return (owner, str(file)) if owner else None
    return (loose.stem, name) if files else None


def _is_one_students(
    attempts: list[tuple[Sender, Attempt]], rest: list[Entry], wanted: Sequence[str]
) -> bool:
    """The assignment's file lies at the top, and nothing else looks like a hand-in of it."""
    stems = [PurePosixPath(file).stem.lower() for file in wanted]
    return any(_is_wanted(entry.name, wanted) for entry in rest) and not any(
        sender.platform != "folder"
        or any(
            ARCHIVE_SUFFIX.search(entry.name) or any(stem in entry.name.lower() for stem in stems)
            for entry in attempt.entries()
        )
        for sender, attempt in attempts
    )


def _why_no_class(source: Path, rest: list[Entry], wanted: Sequence[str]) -> str:
    if any(_is_wanted(entry.name, wanted) for entry in rest):
        return (
            f"{source} looks like one student's work. Use `grader check` for that, "
            "or give the folder that holds a folder for each student."
        )
    return (
        f"{source} holds no submissions: no folder for each student, no e-mail, and no files "
        "named as Canvas, Moodle, Blackboard or Brightspace name them."
    )


def _by_sender(attempts: list[tuple[Sender, Attempt]]) -> list[HandIn]:
    def age(pair: tuple[Sender, Attempt]) -> float:
        time = pair[1].time
        return time.replace(tzinfo=time.tzinfo or timezone.utc).timestamp() if time else 0

    grouped: dict[tuple[str, str], list[tuple[Sender, Attempt]]] = {}
    for sender, attempt in sorted(attempts, key=age):
        grouped.setdefault((sender.platform, sender.id), []).append((sender, attempt))
    hand_ins = []
    for pairs in grouped.values():
        senders = [sender for sender, _ in pairs]
        named = next((sender for sender in senders if sender.name != sender.id), senders[0])
        name = unicodedata.normalize("NFC", named.name or named.id)
        hand_ins.append(HandIn(replace(named, name=name), tuple(pair[1] for pair in pairs)))
    return hand_ins
