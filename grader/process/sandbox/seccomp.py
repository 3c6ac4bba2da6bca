"""The system calls that a program may not make, as classic BPF. These close what Landlock leaves.

A long filter takes a millisecond to install, so the keeper installs `common` once, for every run
to inherit, and each run adds only a few instructions.
"""

import errno
import struct

from grader.process.inside.protocol import OWN_GROUP, OWN_PID
from grader.process.sandbox import syscalls

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_FIRST_NEW_CALL = 424
_NEW_NAMESPACE = 0x7E020000
_O_TRUNC = 0o1000
# TIOCSTI, TIOCLINUX, TIOCCONS, TIOCSETD: they type into, or reach beyond, a terminal.
_UNSAFE_TERMINAL_REQUESTS = (0x5412, 0x541C, 0x541D, 0x5423)
# F_SETOWN and F_SETOWN_EX aim signals; F_SETLEASE stalls others; F_NOTIFY watches a folder.
_UNSAFE_FILE_COMMANDS = (8, 15, 1024, 1026)

_REFUSED = """
    socket connect bind ptrace process_vm_readv process_vm_writev kcmp
    unshare setns mount umount2 pivot_root chroot open_by_handle_at quotactl
    ioprio_set migrate_pages move_pages inotify_add_watch fanotify_init
    syslog bpf perf_event_open userfaultfd add_key request_key keyctl mq_open mq_unlink
    shmget shmat shmctl semget semop semctl semtimedop msgget msgsnd msgrcv msgctl
"""
# Landlock cannot keep these inside the folder, and refusing them would break `shutil.copy`.
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
"""
_UNSUPPORTED = """
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
    getxattr lgetxattr listxattr llistxattr fallocate memfd_create
"""
_ONLY_ON_ITSELF = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
_HARMLESS_NEW_CALLS = """
    close_range faccessat2 epoll_pwait2
    landlock_create_ruleset landlock_add_rule landlock_restrict_self
"""


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _fail(number: int) -> bytes:
    return _step(_RETURN, 0x00050000 | number)


_ALLOW = _step(_RETURN, 0x7FFF0000)
_REFUSE = _fail(errno.EPERM)
_DO_NOTHING = _fail(0)
_CALL_NUMBER = _step(_LOAD, 0)


def _argument(index: int) -> bytes:
    """Its low half, which is all that the kernel reads of the arguments tested here."""
    return _step(_LOAD, 16 + 8 * index)


def _when(test: int, value: int, block: bytes) -> bytes:
    return _step(test, value, 0, len(block) // 8) + block


def _among(values: tuple[int, ...], block: bytes) -> bytes:
    """Runs the block, which must return, if the loaded word is one of the values."""
    *others, last = values
    jumps = [_step(_IF_EQUAL, value, len(others) - i) for i, value in enumerate(others)]
    return b"".join(jumps) + _when(_IF_EQUAL, last, block)


def _only(index: int, *values: int) -> bytes:
    return _argument(index) + _among(values, _ALLOW) + _REFUSE


def _no_truncating_read(flags: int) -> bytes:
    """Before Landlock's third version, opening a file to read it could also empty it."""
    mode = _argument(flags) + _step(_AND, _O_TRUNC | 3)
    return mode + _among((_O_TRUNC, _O_TRUNC | 3), _REFUSE) + _ALLOW


def _rules(machine: str, rules: dict[str, bytes]) -> bytes:
    numbers = syscalls.numbers(machine)
    program = _CALL_NUMBER
    for names, block in rules.items():
        if calls := tuple(numbers[name] for name in names.split() if name in numbers):
            program += _among(calls, block)
    return program


def common(machine: str) -> bytes:
    native = _step(_IF_EQUAL, syscalls.AUDIT_ARCHITECTURES[machine], 1)
    terminal_requests = (
        _argument(1)
        + _among(_UNSAFE_TERMINAL_REQUESTS, _REFUSE)
        + _step(_AND, 0xFF00)
        + _when(_IF_EQUAL, ord("T") << 8, _ALLOW)
        + _fail(errno.ENOTTY)
    )
    rules = {
        "ioctl": terminal_requests,
        "fcntl": _argument(1) + _among(_UNSAFE_FILE_COMMANDS, _REFUSE) + _ALLOW,
        "open": _no_truncating_read(1),
        "openat": _no_truncating_read(2),
        "clone": _argument(0) + _when(_IF_ANY_BIT, _NEW_NAMESPACE, _REFUSE) + _ALLOW,
        # asyncio needs a stream pair. A datagram pair could send to any socket on the machine.
        "socketpair": _argument(1) + _step(_AND, 0xF) + _when(_IF_EQUAL, 1, _ALLOW) + _REFUSE,
        "setpriority": _argument(0) + _when(_IF_EQUAL, 0, _only(1, 0)) + _REFUSE,
        _ONLY_ON_ITSELF: _only(0, 0),
        _REFUSED: _REFUSE,
        _IGNORED: _DO_NOTHING,
        _UNSUPPORTED: _fail(errno.EOPNOTSUPP),
        _HARMLESS_NEW_CALLS: _ALLOW,
    }
    # Newer calls, such as io_uring and clone3, look absent: libraries fall back to older ones.
    absent = _fail(errno.ENOSYS)
    newer = _when(_IF_AT_LEAST, _FIRST_NEW_CALL, absent)
    return _step(_LOAD, 4) + native + absent + _rules(machine, rules) + newer + _ALLOW


def for_each_run(machine: str, *, guard_signals: bool, guard_truncate: bool) -> bytes:
    """Keeps a run in one process group, so that one signal ends all of it."""
    rules = {"setsid setpgid": _DO_NOTHING}
    if guard_truncate:
        rules["truncate"] = _REFUSE
    if guard_signals:
        rules["kill"] = _only(0, 0, OWN_PID, OWN_GROUP)
        rules["tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"] = _only(0, OWN_PID)
    return _rules(machine, rules) + _ALLOW


def for_wrapper(machine: str) -> bytes:
    """Both filters as one, since bubblewrap installs only one."""
    return _rules(machine, {"setsid setpgid": _DO_NOTHING}) + common(machine)


def skip_sleep(machine: str) -> bytes:
    """Makes the C library's sleep functions return at once."""
    return _rules(machine, {"clock_nanosleep": _DO_NOTHING}) + _ALLOW
