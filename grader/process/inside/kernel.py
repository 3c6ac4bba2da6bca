"""The Linux calls that confine a process. What to allow is decided by the grader, not here."""

from __future__ import annotations

import ctypes
import os
import struct

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl = _libc.syscall, _libc.prctl
_word = ctypes.c_long

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = _word(444), _word(445), _word(446)
_PDEATHSIG, _GET_SECCOMP, _SET_SECCOMP, _CHILD_SUBREAPER, _NO_NEW_PRIVS = 1, 21, 22, 36, 38
_ZERO, _ONE = _word(0), _word(1)

# Landlock's rights over files.
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICE_OR_SOCKET = 1 << 6 | 1 << 9 | 1 << 11
_TRUNCATE, _IOCTL_DEV = 1 << 14, 1 << 15
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL_DEV
_RIGHTS_KNOWN_TO_ABI = {1: 13, 2: 14, 3: 15, 4: 15}
_ACCESS = {
    "list": _READ_DIR,
    "read": _EXECUTE | _READ_FILE | _READ_DIR,
    "device": _READ_FILE | _WRITE_FILE | _TRUNCATE | _IOCTL_DEV,
    "own": ~_MAKE_DEVICE_OR_SOCKET,
}
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1 << 1, 1 << 2


def _checked(result: int, what: str) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{what}: {os.strerror(number)}")
    return result


def _set_option(option: int, value: int, pointer: object = _ZERO) -> None:
    _checked(_prctl(option, _word(value), pointer, _ZERO, _ZERO), f"prctl {option}")


def landlock_abi() -> int:
    """0 where the kernel lacks Landlock or has it switched off."""
    return max(0, int(_syscall(_CREATE_RULESET, None, _ZERO, _ONE)))


def has_seccomp() -> bool:
    # Asked for a filter at address 0, only a kernel that takes filters answers EFAULT.
    _prctl(_SET_SECCOMP, _word(2), None, _ZERO, _ZERO)
    return ctypes.get_errno() == 14


def adopt_orphans() -> None:
    _set_option(_CHILD_SUBREAPER, 1)


def die_with_parent() -> None:
    _set_option(_PDEATHSIG, 9)


def drop_privileges(needed_folders: list[str]) -> None:
    """Leaves root an ordinary user, who cannot regain anything by running a program."""
    _set_option(_NO_NEW_PRIVS, 1)
    header = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
    held = ctypes.create_string_buffer(24)
    _checked(_libc.capget(header, held), "capget")
    permitted = struct.unpack("6I", held.raw)[1]

    def keep(effective: int, permitted: int) -> None:
        _checked(
            _libc.capset(header, struct.pack("6I", effective, permitted, 0, 0, 0, 0)), "capset"
        )

    keep(0, permitted)
    # Under sudo, the interpreter may lie in a home folder that only a capability opens.
    reachable = all(os.path.exists(folder) for folder in needed_folders)
    kept = 0 if reachable else permitted & _CAP_DAC_READ_SEARCH or permitted & _CAP_DAC_OVERRIDE
    keep(kept, kept)


def install_filter(program: bytes) -> None:
    address = ctypes.cast(ctypes.c_char_p(program), ctypes.c_void_p).value
    _set_option(_SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, address))


class Ruleset:
    """A Landlock allow-list. Each process that enters it gets a domain of its own."""

    def __init__(self, abi: int) -> None:
        self._handled = (1 << _RIGHTS_KNOWN_TO_ABI.get(abi, 16)) - 1
        tcp, signals_and_sockets = 3 if abi >= 4 else 0, 3 if abi >= 6 else 0
        handled = struct.pack("3Q", self._handled, tcp, signals_and_sockets)
        self.fd = _checked(_syscall(_CREATE_RULESET, handled, _word(24), _ZERO), "Landlock")

    def allow_open(self, fd: int, access: str, mask: int = _FILE_RIGHTS) -> None:
        rule = struct.pack("=Qi", _ACCESS[access] & self._handled & mask, fd)
        _checked(_syscall(_ADD_RULE, _word(self.fd), _ONE, rule, _ZERO), "Landlock rule")

    def allow(self, path: str, access: str) -> None:
        try:
            fd = os.open(path, os.O_PATH)
        except OSError:
            return
        self.allow_open(fd, access, -1 if os.path.isdir(fd) else _FILE_RIGHTS)
        os.close(fd)

    def enter(self) -> None:
        _checked(_syscall(_RESTRICT_SELF, _word(self.fd), _ZERO), "Landlock")
