"""Lists the files of a folder or an archive, without reading them or following links."""

import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from grader.classroom.intake.model import Entry, Unreadable
from grader.grading.environments import environment_part

_LITTER = re.compile(
    r"(?:^|/)(?:__MACOSX|__pycache__|\.git|\.hg|\.svn|\.idea|\.vscode|node_modules"
    r"|site-packages|\.ipynb_checkpoints|\.\w+_cache|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini"
    r"|\.grader|\.github|selfcheck\.py|SELFCHECK\.md)"
    r"(?=/|$)"
)
_UTF8_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1

# What the archive modules raise on damaged input.
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
)


def litter_in(name: str, environments: Container[str] = ()) -> str:
    """The start of `name` that an editor, a tool or the system made; empty if there is none."""
    found = _LITTER.search(name)
    starts = (name[: found.end()] if found else "", environment_part(name, environments))
    return min(filter(None, starts), key=len, default="")


def escapes(name: str) -> bool:
    return name.startswith("/") or ".." in name.split("/") or bool(re.match(r"[A-Za-z]:/", name))


def in_memory(name: str, data: bytes) -> Entry:
    return Entry(name, len(data), lambda: data)


def folder_entries(root: Path, *, skip: Path) -> Iterator[Entry]:
    waiting = [(root, "")]
    while waiting:
        folder, prefix = waiting.pop()
        try:
            children = sorted(os.scandir(folder), key=lambda child: child.name)
        except OSError as error:
            if not prefix:
                raise
            yield _unreadable(prefix + "*", f"cannot be listed ({error.strerror})")
            continue
        for child in children:
            name = prefix + _valid_text(child.name)
            if child.is_symlink():
                slash = "/*" if os.path.isdir(child.path) else ""
                yield _unreadable(name + slash, "is a link, and links are not followed")
            elif child.is_file():
                yield Entry(name, child.stat().st_size, partial(_read_file, child.path))
            elif not child.is_dir():
                yield _unreadable(name, "is not an ordinary file")
            elif Path(child.path) != skip:
                yield in_memory(name + "/", b"")
                if not litter_in(name + "/"):
                    waiting.append((Path(child.path), name + "/"))


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name = _tidy(_zip_name(member))
        if stat.S_ISLNK(member.external_attr >> 16):
            yield _unreadable(name, "is a link, and links are not followed")
        elif member.flag_bits & _ENCRYPTED_FLAG:
            yield _unreadable(name, "is locked with a password")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods cannot be stopped at a size limit.
            yield _unreadable(name, "is compressed with a method other than the usual, Deflate")
        elif name:
            yield Entry(name, member.file_size, partial(_read_zip_member, archive, member))


def tar_entries(archive: tarfile.TarFile) -> Iterator[Entry]:
    for member in archive:
        name = _tidy(_valid_text(member.name) + "/" * member.isdir())
        if member.isfile():
            yield Entry(name, member.size, partial(_read_tar_member, archive, member))
        elif not member.isdir():
            yield _unreadable(name, "is a link or a device, not an ordinary file")
        elif name:
            yield in_memory(name, b"")


def _tidy(name: str) -> str:
    """Windows tools write backslashes, and tar a leading `./`."""
    return re.sub(r"(?<![^/])\./", "", re.sub(r"[\\/]+", "/", name))


def _valid_text(name: str) -> str:
    try:
        name.encode()
    except UnicodeEncodeError:
        return os.fsencode(name).decode("latin-1")
    return name


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS and many servers write UTF-8 names without setting the flag that says so."""
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _unreadable(name: str, reason: str) -> Entry:
    def refuse() -> NoReturn:
        raise Unreadable(reason)

    return Entry(name, 0, refuse)


def _read_file(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from error


def _read_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as stream:
            # Asking for a size keeps a member that lies about its own from filling memory.
            return stream.read(member.file_size + 1)
    except DAMAGE as error:
        raise Unreadable("is damaged") from error


def _read_tar_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    try:
        stream = archive.extractfile(member)
        return stream.read() if stream else b""
    except DAMAGE as error:
        raise Unreadable("is damaged") from error
