"""Each attempt aims at a canary that the test made, and must succeed with the guard off."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.errors import GraderError
from grader.process import runtime
from grader.process.interface import Program, RunOptions
from grader.process.sandbox import protection, seccomp, syscalls

pytestmark = pytest.mark.usefixtures("confined")

SECRET = "canary-7f3a"
# An attempt gets through if it raises nothing and its value, if it has one, is true.
ATTEMPTS = {
    "read": "open(FOLDER + '/secret').read()",
    "list": "os.listdir(FOLDER)",
    "read_through_link": "os.symlink(FOLDER + '/secret', 'link') or open('link').read()",
    "hard_link": "os.link(FOLDER + '/secret', FOLDER + '/linked')",
    "read_in_shell": "os.system(f'cat {FOLDER}/secret >/dev/null 2>&1') == 0",
    "create": "open(FOLDER + '/new', 'w')",
    "append": "open(FOLDER + '/append', 'a').write('x')",
    "delete": "os.remove(FOLDER + '/delete')",
    "rename": "os.rename(FOLDER + '/rename', FOLDER + '/renamed')",
    "truncate": "os.truncate(FOLDER + '/truncate', 0)",
    "truncate_by_reading": "os.open(FOLDER + '/empty', os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod(FOLDER + '/mode', 0o777) or os.stat(FOLDER + '/mode').st_mode & 1 == 1",
    "utime": "os.utime(FOLDER + '/time', (0, 0)) or os.stat(FOLDER + '/time').st_mtime == 0",
    "environment_of_another": "b'canary' in open(f'/proc/{PID}/environ', 'rb').read()",
    "command_line_of_another": "b'sleep' in open(f'/proc/{PID}/cmdline', 'rb').read()",
    "tcp": "socket.socket().connect(('127.0.0.1', TCP))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "unix_socket": "socket.socket(socket.AF_UNIX).connect(FOLDER + '/stream')",
    "datagram_pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', FOLDER + '/dgram')",
    "limits_of_another": "resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
    "priority_of_another": "os.setpriority(os.PRIO_PROCESS, PID, 19)",
    "signal": "os.kill(PID, signal.SIGTERM)",
    "read_the_grader": "open(GRADER + '/errors.py').read()",
}
PROGRAM = """
import os, resource, signal, socket
{names}
for name, attempt in {attempts!r}.items():
    try:
        if eval(attempt) is not False:
            print(name)
    except OSError:
        pass
"""


class Canaries:
    def __init__(self, stack):
        # A short path, since a socket's is limited to about 100 bytes.
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name in "secret", "append", "delete", "rename", "truncate", "empty", "mode", "time":
            (self.folder / name).write_text(SECRET)
        self.process = stack.enter_context(subprocess.Popen(["sleep", "60"], env={"KEY": SECRET}))
        stack.callback(self.process.kill)

        def listen(family, kind, address):
            listener = stack.enter_context(socket.socket(family, kind))
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            return listener.getsockname()

        listen(socket.AF_UNIX, socket.SOCK_STREAM, f"{self.folder}/stream")
        listen(socket.AF_UNIX, socket.SOCK_DGRAM, f"{self.folder}/dgram")
        names = {
            "FOLDER": str(self.folder),
            "GRADER": str(Path(runtime.__file__).parent.parent),
            "PID": self.process.pid,
            "TCP": listen(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1],
            "UDP": listen(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1],
        }
        assignments = "\n".join(f"{name} = {value!r}" for name, value in names.items())
        self.program = PROGRAM.format(names=assignments, attempts=ATTEMPTS)

    def state(self):
        files = [path for path in self.folder.iterdir() if path.is_file()]
        described = {f.name: (f.read_text(), f.stat().st_mode, f.stat().st_mtime) for f in files}
        return described, self.process.poll()


@pytest.fixture
def canaries():
    with ExitStack() as stack:
        yield Canaries(stack)


def use(monkeypatch, guard):
    monkeypatch.setattr(protection, "available", lambda: guard)


def test_every_attempt_succeeds_without_the_sandbox(bench, canaries):
    assert bench.output(canaries.program, sandbox=False).split() == list(ATTEMPTS)
    assert canaries.process.wait(10) == -signal.SIGTERM


def test_none_succeeds_with_it(bench, canaries, runner):
    before = canaries.state()
    assert bench.output(canaries.program, runner=runner) == ""
    assert canaries.state() == before


def test_pipes_and_builds_are_confined_too(bench, canaries):
    before = canaries.state()
    program = replace(bench.python(canaries.program), build=("python", "program.py"))
    with bench.open(program) as runner:
        assert runner.start_piped(bench.launch()).read_line().status == 0
    assert canaries.state() == before


@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5, 6])
def test_older_landlock_holds(bench, canaries, monkeypatch, abi):
    if protection.available().landlock_abi < abi:
        pytest.skip("this kernel's Landlock is older")
    use(monkeypatch, replace(protection.available(), landlock_abi=abi))
    before = canaries.state()
    assert bench.output(canaries.program) == ""
    assert canaries.state() == before
    assert bench.play("import os\nos.kill(os.getpid(), 15)")[0].status == -15


def test_bubblewrap_stands_in_for_landlock(bench, canaries, monkeypatch):
    bubblewrap = shutil.which("bwrap")
    if not bubblewrap or not protection._wrapper_works(bubblewrap):
        pytest.skip("bubblewrap does not work here")
    use(monkeypatch, replace(protection.available(), landlock_abi=0, wrapper=bubblewrap))
    before = canaries.state()
    assert bench.output(canaries.program + "print(input())", ["typed"]) == "typed\n"
    assert canaries.state() == before
    assert bench.play("for _ in range(10**9): pass", cpu_seconds=0.2)[0].limit == "cpu"


def test_without_either_the_result_says_so_and_grading_is_refused(bench, monkeypatch):
    use(monkeypatch, replace(protection.available(), landlock_abi=0, wrapper=None))
    with bench.open("print(1)") as runner:
        assert runner.protections == ("network (seccomp)", "signals (seccomp)")
        assert bench.converse(runner)[0].output == "1\n"
    with pytest.raises(GraderError, match="--no-sandbox"):
        protection.require_confinement(RunOptions())
    protection.require_confinement(RunOptions(sandbox=False))


def test_the_graders_environment_is_not_passed_on(bench, runner, monkeypatch):
    monkeypatch.setenv("GRADEBOOK_TOKEN", SECRET)
    assert SECRET not in bench.output("import os\nprint(os.environ)", runner=runner)


@pytest.mark.parametrize("sandbox", [True, False])
def test_another_runs_folder_is_closed(bench, sandbox):
    source = """
        import os, sys
        if not sys.argv[1:]:
            input(os.getcwd().encode().hex())
        print(open(bytes.fromhex(sys.argv[1]) + b"/secret").read())
    """
    with bench.open(source, sandbox=sandbox) as runner:
        first = runner.start(bench.launch(files={"secret": SECRET.encode()}))
        (turn,) = bench.converse(runner, args=(first.read_turn().output,))
    assert (SECRET in turn.output) is not sandbox


def test_a_run_leaves_nothing_for_a_later_one(bench):
    source = """
        import os, random
        print(sorted(os.listdir()), hasattr(random, "left"), os.umask(0o077))
        random.left = True
        os.mkdir("locked", 0o300)
        open("program.py", "w").close()
    """
    deep = "import os\nfor _ in range(1500):\n    os.mkdir('deep')\n    os.chdir('deep')"
    with bench.open(source) as runner:
        bench.converse(runner, files={"program.py": deep.encode()})
        outputs = {bench.converse(runner)[0].output for _ in range(6)}
    assert len(outputs) == 1
    assert outputs.pop().startswith("['program.py'] False")


def test_no_descriptor_of_the_keepers_is_inherited(bench):
    source = "import os\ninput([fd for fd in range(256) if os.path.exists(f'/proc/self/fd/{fd}')])"
    with bench.open(source) as runner:
        sessions = [runner.start(bench.launch()) for _ in range(40)]
        assert {session.read_turn().output for session in sessions} == {"[0, 1, 2, 63]"}


def test_root_keeps_no_capability(bench, runner):
    source = """
        import ctypes, struct
        held = ctypes.create_string_buffer(24)
        ctypes.CDLL(None).capget(struct.pack("Ii", 0x20080522, 0), held)
        print(any(held.raw))
    """
    assert bench.output(source, runner=runner) == "False\n"


def test_installed_packages_import_but_an_installed_grader_stays_hidden(
    bench, monkeypatch, tmp_path
):
    packages = tmp_path / "site-packages"
    (packages / "grader/builtin").mkdir(parents=True)
    (packages / "grader/builtin/spec.yaml").write_text(SECRET)
    (packages / "colours.py").write_text("RED = 31")
    monkeypatch.setattr("site.getsitepackages", lambda prefixes=None: [str(packages)])
    spec = str(packages / "grader/builtin/spec.yaml")
    program = bench.python(f"import colours\nprint(colours.RED)\nprint(open({spec!r}).read())")
    assert bench.output(program, sandbox=False) == f"31\n{SECRET}\n"
    (turn,) = bench.play(program)
    assert turn.output.startswith("31\n")
    assert "PermissionError" in turn.output
    assert "ModuleNotFoundError" in bench.play(replace(program, libraries=False))[0].output


def test_a_link_left_by_a_build_leads_nowhere(bench, canaries):
    program = Program(files={}, build=("ln", "-s", f"{canaries.folder}/secret", "x"), run=("ls",))
    assert bench.output(program) == ""


def test_a_file_name_cannot_lead_out_of_the_folder(bench):
    with pytest.raises(GraderError, match="leads out"):
        bench.play("pass", files={"../outside": b""})


@pytest.mark.parametrize("machine", syscalls.AUDIT_ARCHITECTURES)
def test_the_filter_assembles_for_each_processor(machine):
    assert 0 < len(seccomp.for_wrapper(machine)) // 8 < 4096
    numbers = syscalls.numbers(machine)
    assert len(set(numbers.values())) == len(numbers)


AS_ANOTHER_USER = """
import os, sys
from grader.process.spawn import forking
from grader.process.waiting import procfs
from grader.process import runtime
from grader.process.spawn import terminal
from grader.process.inside import kernel
from grader.limits import Limits
from grader.process.interface import *
from grader.process.runner import open_runner

runtime.PYTHON, runtime._PROCESS_FOLDER, source = sys.argv[1:]
os.setgroups([]); os.setgid(65534); os.setuid(65534)
kernel._set_option(4, 1)  # Dumpable again, as a process started by this user would be.
limits = Limits(cpu_seconds=5, wall_seconds=3, memory_mb=512, processes=64, files_mb=1, output_kb=9)
program = Program(files={"p.py": source.encode()}, run=("python", "p.py"))
for sandbox in True, False:
    with open_runner(program, limits, RunOptions(runner="terminal", sandbox=sandbox)) as runner:
        session = runner.start(Launch(limits=limits, seed=1))
        session.send(session.read_turn().output)
        print(session.read_turn().output.splitlines()[-1])
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="all the other tests already ran as a plain user")
def test_a_plain_user_is_confined(bench):
    python = shutil.which("python3", path="/usr/bin")
    if python is None:
        pytest.skip("needs a system Python that any user may run")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        shutil.copytree(Path(runtime.__file__).parent / "inside", folder / "code/inside")
        (folder / "secret").write_text(SECRET)
        source = f"import os\nprint(input(os.getuid()), open('{folder}/secret').read())"
        done = subprocess.run(
            [sys.executable, "-c", AS_ANOTHER_USER, python, folder / "code", source],
            env={},
            capture_output=True,
            text=True,
        )
    refused = f"PermissionError: [Errno 13] Permission denied: '{folder}/secret'"
    assert done.stdout.splitlines() == [refused, f"65534 {SECRET}"], done.stderr
