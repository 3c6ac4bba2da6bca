"""What the grader and the keeper say to each other.

The grader sends requests on one socket: a letter and a process id, with descriptors attached.
Each run has a channel of its own, on which travel, in this order:

    child to grader    `PID SLOT`, or why it could not confine itself
    grader to child    the order: what to run
    to the grader      `STATUS CPU_SECONDS PEAK_BYTES`

A forked program can write to its channel, so the grader trusts nothing after the order further
than it trusts the program's exit status.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from resource import struct_rusage
    from typing import Any

FORK, RELEASE = b"F", b"R"
REQUEST_BYTES = 5
# Stand in a seccomp filter for a process id, and its negative, that are not known yet.
OWN_PID, OWN_GROUP = 0x7A7A7A01, 0x7A7A7A02


def pack(message: Any) -> bytes:
    data = marshal.dumps(message)
    return len(data).to_bytes(4, "little") + data


def _read_exactly(fd: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        more = os.read(fd, size - len(data))
        if not more:
            raise EOFError
        data += more
    return data


def receive(fd: int) -> Any:
    return marshal.loads(_read_exactly(fd, int.from_bytes(_read_exactly(fd, 4), "little")))


def report_ending(channel: int, status: int, *usages: struct_rusage) -> None:
    cpu, peak = 0.0, 0
    for usage in usages:
        cpu += usage.ru_utime + usage.ru_stime
        peak = max(peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    try:
        os.set_blocking(channel, False)
        os.write(channel, b"\n%d %f %d\n" % (status, cpu, peak))
    except OSError:
        return  # Nobody is listening any more, or the program closed the descriptor.
