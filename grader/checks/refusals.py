"""Tells a program that the sandbox stopped from one that is wrong. Only a person can grade it."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from grader.checks.source import Source
from grader.results import Evidence, Fault, Result, ScreenLine
from grader.text import sentences

# Python's words for a refusal, those of a name that cannot be looked up, and other languages'
# words. A game may print "Permission denied" too, so that counts only beside a path.
_REFUSAL = re.compile(
    r"(?:\w+: )?\[Errno (?:1|13|30|-2|-3)\].*"
    r"|(?<![\w.])(?:\.\.)?/\w.*(?:Permission denied|Read-only file system).*"
    r"|\bE(?:ACCES|PERM|ROFS)\b.*|(?:socket|SocketException)\b.*Operation not permitted"
)
# A program may catch the error and say nothing of it, so its source is read as well.
_NETWORK = "socket.socket socket.create_connection urllib.request.urlopen requests.get smtplib.SMTP"
_SHARED_FOLDERS = ("/tmp/", "/var/tmp/")
_CLOSED = "the network and files outside its own folder are closed to a program that is graded"


def with_refusals(result: Result, source: Source) -> Result:
    """A program that lost nothing, or that never started, was not hindered."""
    stages = {fault.stage for rule in result.rules for fault in rule.faults}
    if not (result.protections and result.lost()) or stages == {"start"}:
        return result
    doubts = []

    def explained(fault: Fault) -> Fault:
        error = fault.source.message if fault.source else ""
        refusal = _refusal_in([error, fault.message, *_printed(fault.transcript)])
        if not refusal:
            return fault
        message = _sentence("in a hidden scenario" if fault.hidden else refusal)
        doubts.append(replace(fault.source or Evidence(message=""), message=message))
        # What was said of a crash blames the program. Any other fault may have a second cause.
        said = "" if fault.stage == "crash" else fault.message
        return replace(fault, message=sentences(said, _sentence(refusal)), hint_applies=False)

    result = result.with_faults(explained)
    if result.strayed and (
        told := _refusal_in([*result.notes, *_printed(result.strayed.transcript)])
    ):
        doubts.append(Evidence(message=_sentence(told)))
    doubts += source.places(
        f"The sandbox may have refused this line: {_CLOSED}.",
        names=_NETWORK.split(),
        texts=lambda text: text.startswith(_SHARED_FOLDERS),
    )
    return result.with_doubts(doubts[:1])


def _printed(transcript: Iterable[ScreenLine]) -> list[str]:
    return [line.printed for line in transcript]


def _refusal_in(texts: Iterable[str]) -> str:
    return next((found[0][:200] for text in texts if (found := _REFUSAL.search(text))), "")


def _sentence(refusal: str) -> str:
    return f"The sandbox refused what this program asked for ({refusal}): {_CLOSED}."
