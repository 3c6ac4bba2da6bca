"""Lists the files inside a zip, a tar file or an e-mail."""

import bz2
import codecs
import email.policy
import gzip
import io
import lzma
import mimetypes
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from grader.submission.listing import (
    MAX_BYTES,
    MAX_LISTED,
    TOO_LARGE,
    TOO_MANY,
    ListedFile,
    OverLimit,
    Unreadable,
    in_memory,
    unreadable,
    valid_text,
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


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def members(name: str, data: bytes) -> list[ListedFile]:
    if name.lower().endswith(".eml"):
        return _attachments(data)
    if data.startswith((b"Rar!", b"7z\xbc\xaf")):
        raise Unreadable("is a RAR or 7z archive, and only zip and tar can be opened")
    try:
        if is_zip(data):
            # Counting index records first spares building a huge index only to refuse it.
            if data.count(b"PK\x01\x02") > MAX_LISTED:
                raise OverLimit(TOO_MANY)
            return list(zip_entries(zipfile.ZipFile(io.BytesIO(data))))
        archive = tarfile.TarFile(fileobj=io.BytesIO(inflate(data)))
        entries = list(islice(tar_entries(archive), MAX_LISTED + 1))
    except (*DAMAGE, RecursionError) as error:
        raise Unreadable("is damaged, or is not an archive") from error
    if len(entries) > MAX_LISTED:
        raise OverLimit(TOO_MANY)
    return entries


def inflate(data: bytes) -> bytes:
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        elif data.startswith(b"BZh"):
            data = bz2.BZ2File(io.BytesIO(data)).read(MAX_BYTES + 1)
        elif data.startswith(b"\xfd7zXZ"):
            data = lzma.LZMADecompressor(memlimit=2**27).decompress(data, MAX_BYTES + 1)
    except (*DAMAGE, lzma.LZMAError) as error:
        raise Unreadable("is damaged, or is not an archive") from error
    if len(data) > MAX_BYTES:
        raise OverLimit(TOO_LARGE)
    return data


def _attachments(data: bytes) -> list[ListedFile]:
    """The files attached to a message, and to the messages that it forwards."""
    found = []
    try:
        unmarked = data.removeprefix(codecs.BOM_UTF8)
        message = email.message_from_bytes(unmarked, policy=email.policy.default)
        for number, part in enumerate(message.walk()):
            name = part.get_filename()
            if not name and part.is_attachment():
                suffix = mimetypes.guess_extension(part.get_content_type()) or ""
                name = f"attachment {number}{suffix}"
            if name and isinstance(content := part.get_payload(decode=True), bytes):
                found.append(in_memory(re.split(r"[\\/]", name)[-1], content))
    except Exception as error:  # The header parser fails in many ways on malformed text.
        raise Unreadable("is not a message that can be read") from error
    return found


def zip_entries(archive: zipfile.ZipFile) -> Iterator[ListedFile]:
    for member in archive.infolist():
        name = _tidy(_zip_name(member))
        if stat.S_ISLNK(member.external_attr >> 16):
            yield unreadable(name, "is a link, and links are not followed")
        elif member.flag_bits & _ENCRYPTED_FLAG:
            yield unreadable(name, "is locked with a password")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods cannot be stopped at a size limit.
            yield unreadable(name, "is compressed with a method other than the usual, Deflate")
        elif name:
            yield ListedFile(name, member.file_size, partial(_read_zip_member, archive, member))


def tar_entries(archive: tarfile.TarFile) -> Iterator[ListedFile]:
    for member in archive:
        name = _tidy(valid_text(member.name) + "/" * member.isdir())
        if member.isfile():
            yield ListedFile(name, member.size, partial(_read_tar_member, archive, member))
        elif not member.isdir():
            yield unreadable(name, "is a link or a device, not an ordinary file")
        elif name:
            yield in_memory(name, b"")


def _tidy(name: str) -> str:
    """Windows tools write backslashes, and tar a leading `./`."""
    return re.sub(r"(?<![^/])\./", "", re.sub(r"[\\/]+", "/", name))


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS and many servers write UTF-8 names without setting the flag that says so."""
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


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
