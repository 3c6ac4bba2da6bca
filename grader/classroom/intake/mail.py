"""Hand-ins by e-mail: the sender's address is the student, and each message an attempt."""

import codecs
import mailbox
import mimetypes
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from datetime import datetime, timezone
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parseaddr, parsedate_to_datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.classroom.intake.entries import in_memory
from grader.classroom.intake.model import Attempt, Claimed, Entry, Sender, Unreadable

MESSAGE_MB = 40
# The address parser recurses on nested brackets.
_FROM_CHARACTERS = 400
_HEADER_BYTES = 2**17
_FROM_LINE = re.compile(rb"\n[> ]{0,9}From:[^\n@]{0,200}?([\w.+-]{1,64}@[\w.-]{1,200})")


def is_mail(name: str) -> bool:
    """Apple Mail exports a folder `NAME.mbox` that holds the file `mbox`."""
    return bool(re.fullmatch(r"[^/]*\.(?:eml|mbox|mbox/mbox)|mbox", name, re.I))


def mailbox_entries(path: Path, stack: ExitStack) -> Iterator[Entry]:
    with path.open("rb") as stream:
        # The mailbox module would pass over a first message that follows a byte order mark.
        if stream.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
            path = Path(stack.enter_context(TemporaryDirectory())) / path.name
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
    box = mailbox.mbox(path, create=False)
    stack.callback(box.close)
    for key in box.iterkeys():
        with box.get_file(key) as message:
            message.seek(0, 2)
            size = message.tell()
        yield Entry(f"{path.stem} message {int(key) + 1}.eml", size, partial(box.get_bytes, key))


def claim_messages(entries: list[Entry]) -> Claimed:
    attempts, rest = [], []
    for entry in entries:
        if "/" in entry.name or not entry.name.lower().endswith(".eml"):
            rest.append(entry)
            continue
        data = b""
        # An oversized message still has a sender, who needs a row; only an absurd one stays unread.
        with suppress(Unreadable):
            if entry.size <= 4 * MESSAGE_MB * 2**20:
                data = entry.read().removeprefix(codecs.BOM_UTF8)
        headers = BytesHeaderParser(_RawHeaders).parsebytes(data[:_HEADER_BYTES])
        name, address = parseaddr(str(headers.get("From", ""))[:_FROM_CHARACTERS])
        if "@" in address:
            address = address.lower()
            sender = Sender(platform="e-mail", id=address, name=_decoded(name) or address)
        else:
            sender = Sender(platform="e-mail", id=entry.name, name=entry.name)
        quoted = frozenset(found.decode().lower() for found in _FROM_LINE.findall(data)) - {address}
        attempt = Attempt(entries=_opener(entry), time=_arrival(headers), quoted=quoted)
        attempts.append((sender, attempt))
    return attempts, rest


def attachments(data: bytes) -> list[Entry]:
    """The files attached to a message, and to the messages that it forwards."""
    found = []
    try:
        for number, part in enumerate(_parse(data).walk()):
            name = _utf8(part.get_filename() or "")
            if not name and part.get_content_disposition() == "attachment":
                suffix = mimetypes.guess_extension(part.get_content_type()) or ""
                name = f"attachment {number}{suffix}"
            content = part.get_payload(decode=True)
            if name and isinstance(content, bytes):
                name = re.split(r"[\\/]", _decoded(name))[-1]
                found.append(in_memory(name, content))
    except (RecursionError, MessageError, ValueError) as error:
        raise Unreadable("is not a message that can be read") from error
    return found


class _RawHeaders(Message):
    """Gives headers as text even where a mail program sent bare UTF-8 in them."""

    def get(self, name: str, failobj: object = None) -> object:  # type: ignore[override]
        for key, value in self.raw_items():
            if key.lower() == name.lower():
                return _utf8(re.sub(r"\r?\n", "", value))
        return failobj


def _parse(data: bytes) -> Message:
    return message_from_bytes(data.removeprefix(codecs.BOM_UTF8), _RawHeaders)


def _opener(entry: Entry) -> Callable[[], list[Entry]]:
    def entries() -> list[Entry]:
        if entry.size > MESSAGE_MB * 2**20:
            raise Unreadable(f"is larger than {MESSAGE_MB} MB")
        return attachments(entry.read())

    return entries


def _utf8(text: str) -> str:
    raw = text.encode("utf-8", "surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def _decoded(text: str) -> str:
    try:
        decoded = str(make_header(decode_header(text))) if "=?" in text else text
        return decoded.encode(errors="replace").decode()
    except (MessageError, LookupError, UnicodeError):
        return text


def _arrival(headers: Message) -> datetime | None:
    """The receiving server's stamp comes first, because the sender sets the Date header."""
    for stamp in (str(headers.get("Received", "")).rpartition(";")[2], headers.get("Date", "")):
        with suppress(ValueError, TypeError, OverflowError):
            time = parsedate_to_datetime(str(stamp).strip())
            if 1970 < time.year < 9999:
                return time if time.tzinfo else time.replace(tzinfo=timezone.utc)
    return None
