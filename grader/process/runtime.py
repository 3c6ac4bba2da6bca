"""What a program is given of this machine: an interpreter, tools, an environment, files to read."""

import os
import shutil
import site
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from typing import Literal

from grader.errors import GraderError
from grader.process.inside.stand_ins import USER

Access = Literal["list", "read", "device"]

# Not a virtual environment's launcher: that would put the grader's own packages on the path.
PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
_PROCESS_FOLDER = os.path.dirname(os.path.realpath(__file__))
_STANDARD_LIBRARY = os.path.realpath(os.path.dirname(os.__file__))

_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/local/bin /usr/local/lib
    /etc/ld.so.cache /etc/localtime /usr/share/locale /usr/share/zoneinfo
    /etc/terminfo /usr/share/terminfo /nix/store /etc/os-release
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
"""
_FOR_OTHER_LANGUAGES = """
    /usr/include /usr/share /usr/local/include /usr/local/share /etc/alternatives
    /etc/ssl/openssl.cnf /etc/crypto-policies
"""
_MACOS = """
    /System/Library /System/Cryptexes /System/Volumes/Preboot /private/var/db/dyld
    /private/var/db/timezone /private/var/select /Library/Apple /Library/Developer /Library/Java
    /Applications/Xcode.app /opt/homebrew/Cellar /opt/homebrew/lib /opt/homebrew/opt
    /usr/local/Cellar /usr/local/opt
"""
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty")
_TOOL_FOLDERS = ("bin", "lib", "lib64", "libexec", "include", "conf")
# Without these a program may not start at all. They hold no secret.
_INHERITED = ("LD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT")


def boot_command(module: str, flags: Iterable[str] = ()) -> list[str]:
    """Starts a lean interpreter that calls `main` in one of the `inside` modules."""
    code = (
        f"import sys; sys.path[:] = [{_PROCESS_FOLDER!r}, *filter(None, sys.path)]; "
        f"from inside.{module} import main; main()"
    )
    return [PYTHON, "-S", *flags, "-c", code]


def inside_command(module: str) -> tuple[str, ...]:
    """For a Program: calls `main` in one of the `inside` modules, past the program's files."""
    code = f"sys.path[0] = {_PROCESS_FOLDER!r}; from inside.{module} import main; main()"
    return "python", "-c", f"import sys; {code}"


def folders_with(package: str) -> list[str]:
    """Those of the installed packages, and wherever else a kit has put this one."""
    found = find_spec(package)
    if found is None or found.origin is None:
        raise GraderError(f"This assignment needs {package}: python -m pip install {package}")
    folder = os.path.dirname(os.path.dirname(os.path.realpath(found.origin)))
    return list(dict.fromkeys([folder, *library_folders()]))


def find_tool(word: str) -> str:
    path = shutil.which(word)
    if path is None:
        raise GraderError(f"This assignment needs the command `{word}`, which is not installed.")
    return os.path.abspath(path)


def library_folders() -> list[str]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    folders = (os.path.realpath(folder) for folder in user + site.getsitepackages())
    # On Windows, `site` lists the prefix itself.
    return [folder for folder in folders if folder.endswith("-packages") and os.path.isdir(folder)]


def environment(first_on_path: Iterable[str]) -> dict[str, str]:
    if os.name == "nt":
        system = [os.path.join(os.environ.get("SYSTEMROOT", ""), "System32")]
    else:
        system = ["/usr/local/bin", "/usr/bin", "/bin"]
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        "PATH": os.pathsep.join(dict.fromkeys([*first_on_path, os.path.dirname(PYTHON), *system])),
        "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
        **dict.fromkeys(("USER", "LOGNAME", "USERNAME"), USER),
        "TERM": "xterm",
        "TZ": "UTC",
        # GNU readline would otherwise wrap each prompt in codes for bracketed paste.
        "INPUTRC": os.path.join(_PROCESS_FOLDER, "inside", "inputrc"),
        "OMP_NUM_THREADS": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONWARNINGS": "ignore",
        "PYTHON_COLORS": "0",
    }


def _installation(executable: str) -> list[str]:
    """A tool's own folders. Never their parent, which may be a home or a project's folder."""
    folder = os.path.dirname(executable)
    if os.path.basename(folder) != "bin":
        return [executable]
    return [os.path.join(os.path.dirname(folder), name) for name in _TOOL_FOLDERS]


def readable(tools: Iterable[str], libraries: Iterable[str]) -> list[str]:
    paths = [*_SYSTEM.split(), PYTHON, _STANDARD_LIBRARY, _PROCESS_FOLDER, *libraries]
    for prefix in {sys.base_prefix, sys.base_exec_prefix}:
        paths += [os.path.join(prefix, name) for name in ("bin", "lib", sys.platlibdir)]
    if sys.platform == "darwin":
        paths += _MACOS.split()
        if ".framework" in sys.base_prefix:
            paths.append(sys.base_prefix)
    if tools := list(tools):
        paths += _FOR_OTHER_LANGUAGES.split()
        paths += [f"/etc/{name}" for name in os.listdir("/etc") if name.startswith("java")]
    for tool in tools:
        paths += [tool, *_installation(os.path.realpath(tool))]
    return [path for path in dict.fromkeys(paths) if os.path.exists(path)]


def hidden(*, all_packages: bool = False) -> list[str]:
    """Off limits even inside a readable folder: any copy of the grader, and word lists."""
    sites = site.getsitepackages([sys.prefix, sys.base_prefix, "/usr", "/usr/local"])
    sites = [folder for folder in sites if folder.endswith("-packages")]
    copies = sites if all_packages else [os.path.join(folder, "grader") for folder in sites]
    paths = [os.path.dirname(_PROCESS_FOLDER), *copies, "/usr/share/dict"]
    return sorted({os.path.realpath(path) for path in paths if os.path.exists(path)})


def is_within(path: str, folder: str) -> bool:
    return path.startswith(folder + os.sep)


def allow_list(
    paths: Iterable[str], off_limits: list[str], libraries: Iterable[str]
) -> list[tuple[str, Access]]:
    """Landlock can only allow, so a folder that holds a hidden one is allowed entry by entry."""
    imported_from = {_STANDARD_LIBRARY, *libraries}

    def rules(path: str) -> Iterator[tuple[str, Access]]:
        if path in off_limits:
            return
        if not any(is_within(secret, path) for secret in off_limits):
            yield path, "read"
            return
        if path in imported_from:
            yield path, "list"
        for entry in list(os.scandir(path)):
            if not entry.is_symlink():
                yield from rules(entry.path)

    found = [rule for path in set(map(os.path.realpath, paths)) for rule in rules(path)]
    return [*dict.fromkeys(found), *((device, "device") for device in DEVICES)]
