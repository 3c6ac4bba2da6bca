"""Reads one attempt into memory, archives included. Whatever is left out is named."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.intake import mail
from grader.classroom.intake.entries import DAMAGE, escapes, litter_in, tar_entries, zip_entries
from grader.classroom.intake.model import Attempt, Entry, Unreadable
from grader.grading.environments import CONFIG
from grader.grading.submission import MAX_BYTES, MAX_FILES

NESTING = 3
# An archive's whole index, which counts folders and litter such as a virtual environment.
INDEX_ENTRIES = 20_000

ARCHIVE_SUFFIX = re.compile(r"\.(?:zip|tar|tgz|tar\.(?:gz|bz2|xz)|rar|7z|eml)$", re.I)
_TOTAL = f"{MAX_BYTES // 10**6} MB"
# A file this large is read last, and only if it fits: a film must not crowd out the program.
_LARGE_BYTES = MAX_BYTES // 4
_NAME_BYTES = 255
_PATH_BYTES = 1000
_NAMES_SHOWN = 8


class Unpacked(Struct):
    files: dict[str, bytes] = {}
    notes: list[str] = []
    # What was refused or could not be read, and might have held the program.
    problems: list[str] = []


class _OverLimit(Unreadable):
    """Ends the outermost archive too, so that nesting cannot multiply the work."""


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpack(attempt: Attempt) -> Unpacked:
    reader = _Reader()
    try:
        reader.read(attempt.entries(), "", depth=0)
    except Unreadable as reason:
        return Unpacked(problems=[f"The hand-in was refused: it {reason}."])
    if reader.litter:
        reader.kept.notes.append(f"Left out as system or editor files: {listed(reader.litter)}.")
    return reader.kept


def listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = len(ordered) - _NAMES_SHOWN
    return ", ".join(ordered[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


class _Reader:
    def __init__(self) -> None:
        self.kept = Unpacked()
        self.litter: set[str] = set()
        self._folders: set[str] = set()
        self._bytes = 0
        self._count = 0

    def read(self, entries: Sequence[Entry], folder: str, depth: int) -> None:
        for entry in entries:
            if escapes(entry.name):
                raise Unreadable(f"holds {entry.name[:200]}, which lies outside its own folder")
        entries = self._without_litter(entries, folder)
        real = [
            replace(entry, name=unicodedata.normalize("NFC", folder + entry.name))
            for entry in entries
            if not entry.name.endswith("/")
        ]
        archives = [entry for entry in real if ARCHIVE_SUFFIX.search(entry.name)]
        plain = [entry for entry in real if not ARCHIVE_SUFFIX.search(entry.name)]
        small = [entry for entry in plain if entry.size <= _LARGE_BYTES]
        self._charge(real if depth else small)
        for entry in plain if depth else small:
            self._keep(entry)
        for entry in archives:
            before = dict(self.kept.files)
            try:
                self._read_archive(entry, depth + 1)
            except Unreadable as reason:
                if depth and isinstance(reason, _OverLimit):
                    raise
                self.kept.files = before
                self.kept.problems.append(f"{entry.name} was refused: it {reason}.")
        for entry in () if depth else sorted(plain, key=lambda entry: entry.size)[len(small) :]:
            self._keep(entry, charge=True)

    def _keep(self, entry: Entry, *, charge: bool = False) -> None:
        try:
            self._charge([entry] if charge else [])
            self._read_file(entry)
        except Unreadable as reason:
            self.kept.problems.append(f"{entry.name[:200]} was left out: it {reason}.")

    def _without_litter(self, entries: Sequence[Entry], folder: str) -> list[Entry]:
        names = (entry.name.rpartition("/") for entry in entries)
        venvs = {parent + slash for parent, slash, name in names if name == CONFIG}
        kept = []
        for entry in entries:
            if litter := litter_in(entry.name, venvs):
                self.litter.add(folder + litter)
            else:
                kept.append(entry)
        return kept

    def _charge(self, entries: Sequence[Entry]) -> None:
        """Sizes are charged as declared, before anything is unpacked."""
        count = self._count + len(entries)
        size = self._bytes + sum(entry.size for entry in entries)
        if count > MAX_FILES:
            raise _OverLimit(f"passes the limit of {MAX_FILES:,} files")
        if size > MAX_BYTES:
            raise _OverLimit(f"passes the limit of {_TOTAL}, unpacked")
        self._count, self._bytes = count, size

    def _read_file(self, entry: Entry) -> None:
        path = PurePosixPath(entry.name)
        if (
            not path.name
            or "\0" in entry.name
            or len(entry.name.encode()) > _PATH_BYTES
            or any(len(part.encode()) > _NAME_BYTES for part in path.parts)
        ):
            raise Unreadable("has a name that no file can have")
        folders = [str(parent) for parent in path.parents]
        if entry.name in self._folders or any(name in self.kept.files for name in folders):
            raise Unreadable("uses one name for both a file and a folder")
        data = entry.read()
        if self.kept.files.get(entry.name, data) != data:
            self.kept.problems.append(f"{entry.name} was handed in twice; the later copy counts.")
        self.kept.files[entry.name] = data
        self._folders.update(folders)

    def _read_archive(self, entry: Entry, depth: int) -> None:
        if depth > NESTING:
            raise _OverLimit(f"passes the limit of {NESTING} archives inside one another")
        if entry.size > MAX_BYTES:
            raise _OverLimit(f"is larger than {_TOTAL}")
        members = _members(entry.name, entry.read())
        folder = ARCHIVE_SUFFIX.sub("", entry.name)
        while (
            not PurePosixPath(folder).name.strip(".")
            or folder[-1] in "/."
            or folder in self.kept.files
        ):
            folder += "_"
        self.read(members, folder + "/", depth)
        self.kept.notes.append(f"{entry.name} was unpacked into the folder {folder}.")


def _members(name: str, data: bytes) -> list[Entry]:
    if name.lower().endswith(".eml"):
        return mail.attachments(data)
    if data.startswith((b"Rar!", b"7z\xbc\xaf")):
        raise Unreadable("is a RAR or 7z archive, and only zip and tar can be opened")
    crowded = _OverLimit(f"passes the limit of {MAX_FILES:,} files")
    try:
        if is_zip(data):
            # Counting index records first spares building a huge index only to refuse it.
            if data.count(b"PK\x01\x02") > INDEX_ENTRIES:
                raise crowded
            return list(zip_entries(zipfile.ZipFile(io.BytesIO(data))))
        archive = tarfile.TarFile(fileobj=io.BytesIO(_inflate(data)))
        members = list(islice(tar_entries(archive), INDEX_ENTRIES + 1))
    except (*DAMAGE, lzma.LZMAError, RecursionError) as error:
        raise Unreadable("is damaged, or is not an archive") from error
    if len(members) > INDEX_ENTRIES:
        raise crowded
    return members


def _inflate(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    elif data.startswith(b"BZh"):
        data = bz2.BZ2File(io.BytesIO(data)).read(MAX_BYTES + 1)
    elif data.startswith(b"\xfd7zXZ"):
        data = lzma.LZMADecompressor(memlimit=2**27).decompress(data, MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _OverLimit(f"passes the limit of {_TOTAL}, unpacked")
    return data
