"""Gradescope's export of submissions: numbered folders, and one file that says whose each is."""

import re
from collections import defaultdict
from functools import lru_cache

import msgspec
import yaml
from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.dates import read_platform_time
from grader.intake.hand_ins import Attempt, Claimed, Sender
from grader.submission.listing import ListedFile, Unreadable
from grader.text import decode

_METADATA = "submission_metadata.yml"


class _Submitter(Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Exported(Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter]
    created_at: object = ""


def claim_export(entries: list[ListedFile]) -> Claimed:
    metadata = next((entry for entry in entries if entry.name == _METADATA), None)
    if metadata is None:
        return [], entries
    try:
        exported = _read_metadata(metadata.read())
    except (Unreadable, yaml.YAMLError, msgspec.ValidationError) as error:
        raise GraderError(
            f"{_METADATA} cannot be read, so it is not known whose each folder is. "
            f"Export the submissions again. ({' '.join(str(error).split())})"
        ) from error
    files: dict[str, list[ListedFile]] = defaultdict(list)
    rest = []
    for entry in entries:
        folder, _, name = entry.name.partition("/")
        if folder in exported and exported[folder].submitters:
            files[folder] += [replace(entry, name=name)] if name else []
        elif entry is not metadata:
            rest.append(entry)
    attempts = []
    for folder, submission in exported.items():
        senders = sorted(map(_sender, submission.submitters), key=lambda sender: sender.id)
        if senders:
            sender = replace(senders[0], id=senders[0].id or folder, partners=tuple(senders[1:]))
            time = read_platform_time(str(submission.created_at))
            attempts.append((sender, Attempt(entries=files[folder].copy, time=time)))
    return attempts, rest


@lru_cache(maxsize=1)
def _read_metadata(data: bytes) -> dict[str, _Exported]:
    # The base loader builds only text, lists and mappings: it passes over Ruby's tags, and keeps
    # the zeros of a student number.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    # After an output that ends in blank lines, the export has an end-of-document mark, and goes on.
    text = re.sub(r"(?m)^\.\.\.\s*?\n", "", decode(data).text)
    return msgspec.convert(yaml.load(text, loader), dict[str, _Exported])


def _sender(submitter: _Submitter) -> Sender:
    return Sender(
        platform="Gradescope",
        id=submitter.email.lower() or submitter.sid or submitter.name,
        name=submitter.name,
        student_number=submitter.sid,
    )
