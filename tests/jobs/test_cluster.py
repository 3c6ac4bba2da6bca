"""A real scheduler and real workers, which listen on 127.0.0.1 only."""

import csv
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import dask
import psutil
import pytest

from grader.errors import GraderError, SpecError
from grader.jobs import cluster
from grader.jobs.executor import JobFailure, run_jobs
from grader.process.interface import RunOptions
from grader.spec.catalog import find_spec
from tests.jobs.programs.sample_work import NO_CONFINEMENT, SPEC, obey

pytestmark = pytest.mark.slow

LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Each of these is run at the start of every Python process of one machine.
OTHER_GRADER = "import grader.version; grader.version.VERSION = '0.0.1'"
NO_GRADER = "import sys; sys.modules['grader'] = None"


class Machines:
    def __init__(self, root, folder, protocol="tcp"):
        self.root, self.folder, self.protocol = root, folder, protocol
        self.processes = []
        contact = folder / "scheduler.json"
        arguments = ["--port", "0", "--scheduler-file", contact]
        self.scheduler = self._start("scheduler", arguments, NO_GRADER)
        wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]

    def add_worker(self, threads=1, site=""):
        arguments = [self.address, "--no-nanny", "--nthreads", str(threads)]
        worker = self._start("worker", arguments, site)
        wait_until(lambda: "Registered to" in worker.log.read_text())
        return worker

    def _start(self, role, arguments, site=""):
        home = self.folder / f"{role}{len(self.processes)}"
        home.mkdir()
        (home / "sitecustomize.py").write_text(site)
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK_ONLY]
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                [*command, "--protocol", self.protocol, *arguments],
                cwd=home,
                env={**os.environ, "PYTHONPATH": f"{home}:{self.root}", "TMPDIR": str(home)},
                stdout=log,
                stderr=log,
            )
        process.log = home / "log"
        self.processes.append(process)
        return process

    def run(self, jobs):
        spec = find_spec(SPEC)
        return list(run_jobs(obey, spec, jobs, options=RunOptions(), scheduler=self.address))

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def busy_parents(folder):
    """The process ids of the Dask workers that hold a job, once for each job."""
    return [int(path.name.split(".")[1]) for path in folder.glob("*.busy")]


@pytest.fixture(scope="module")
def shared(root, tmp_path_factory):
    with closing(Machines(root, tmp_path_factory.mktemp("cluster"))) as machines:
        machines.add_worker(threads=2)
        yield machines


@pytest.fixture
def machines(shared):
    """A scheduler with one worker of two threads. Workers that a test adds end with the test."""
    yield shared
    for process in shared.processes[2:]:
        process.kill()
        process.wait()


@pytest.fixture
def background():
    with ThreadPoolExecutor(1) as threads:
        yield threads.submit


def test_jobs_get_a_copy_of_the_spec_and_a_main_thread(machines):
    [(_, (fingerprint, path, on_main_thread))] = machines.run([("describe",)])
    assert fingerprint == find_spec(SPEC).fingerprint
    assert path.startswith(str(machines.folder))
    assert on_main_thread


def test_a_failing_or_fatal_job_costs_only_itself(machines):
    squares = [("square", n) for n in range(10)]
    done = dict(machines.run([("die",), ("fail",), *squares]))
    assert "died twice" in done["die",].message
    assert done["fail",] == JobFailure("ValueError: no good")
    assert [done[job] for job in squares] == [n * n for n in range(10)]


def test_a_spec_error_ends_the_run(machines):
    with pytest.raises(SpecError, match=r"double\.yaml:3: no good"):
        machines.run([("blame_spec",)])


def test_a_killed_worker_loses_and_duplicates_nothing(machines, tmp_path, background):
    doomed = machines.add_worker()
    jobs = [("hold", str(tmp_path), n) for n in range(30)]
    done = background(machines.run, jobs)
    wait_until(lambda: len(busy_parents(tmp_path)) == 3)
    assert doomed.pid in busy_parents(tmp_path)
    doomed.kill()
    wait_until(lambda: doomed.pid not in busy_parents(tmp_path))
    (tmp_path / "go").touch()
    assert sorted(done.result()) == [(job, job[2]) for job in jobs]


def test_a_worker_with_another_python_refuses(machines, monkeypatch):
    monkeypatch.setattr("platform.python_implementation", lambda: "OtherPython")
    with pytest.raises(GraderError, match=r"has .* CPython 3\.\d+ but .* OtherPython 3\.\d+"):
        machines.run([("square", 1)])


@pytest.mark.parametrize(
    ("site", "reason"),
    [
        (NO_CONFINEMENT, r"Worker tcp://127\S+ refuses.*--no-sandbox"),
        (OTHER_GRADER, r"has dialogue-grader 0\.0\.1"),
        (NO_GRADER, "Install this version"),
    ],
    ids=["cannot confine", "other version", "not installed"],
)
def test_an_unfit_worker_refuses_whenever_it_joins(machines, tmp_path, background, site, reason):
    done = background(machines.run, [("hold", str(tmp_path))] * 30)
    wait_until(lambda: busy_parents(tmp_path))
    machines.add_worker(site=site)
    try:
        with pytest.raises(GraderError, match=reason):
            done.result(timeout=50)
    finally:
        (tmp_path / "go").touch()
    with pytest.raises(GraderError, match=reason):
        machines.run([])


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("tcp://127.0.0.1:{port}", "Cannot reach a Dask scheduler at tcp://127.0.0.1"),
        ("tls://127.0.0.1:{port}", "certificates"),
        ("nonsense://127.0.0.1:{port}", "Cannot reach"),
        (" ", "needs an address"),
    ],
)
def test_a_wrong_address_is_named(monkeypatch, address, reason):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf, pytest.raises(GraderError, match=reason):
        deaf.bind(("127.0.0.1", 0))
        address = address.format(port=deaf.getsockname()[1])
        spec = find_spec(SPEC)
        list(run_jobs(obey, spec, [], options=RunOptions(), scheduler=address))


def test_losing_every_worker_or_the_scheduler_ends_the_run(root, tmp_path, monkeypatch, background):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    monkeypatch.setattr(cluster, "OUTAGE_SECONDS", 0)
    jobs = [("hold", str(tmp_path))] * 5
    with closing(Machines(root, tmp_path)) as machines:
        with pytest.raises(GraderError, match="has no workers"):
            machines.run(jobs)
        for lose_scheduler, reason in [(False, "has no workers"), (True, "stopped answering")]:
            worker = machines.add_worker()
            done = background(machines.run, jobs)
            wait_until(lambda worker=worker: worker.pid in busy_parents(tmp_path))
            (machines.scheduler if lose_scheduler else worker).kill()
            with pytest.raises(GraderError, match=reason):
                done.result(timeout=50)


@pytest.mark.skipif(not shutil.which("openssl"), reason="making a certificate needs openssl")
def test_tls_comes_from_dasks_own_configuration(root, tmp_path, monkeypatch):
    key, certificate = str(tmp_path / "key.pem"), str(tmp_path / "cert.pem")
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=grading"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    roles = {role: {"key": key, "cert": certificate} for role in ("scheduler", "worker", "client")}
    comm = {"require-encryption": True, "tls": {"ca-file": certificate, **roles}}
    (tmp_path / "dask.json").write_text(json.dumps({"distributed": {"comm": comm}}))
    monkeypatch.setenv("DASK_CONFIG", str(tmp_path / "dask.json"))
    with closing(Machines(root, tmp_path, "tls")) as machines:
        machines.add_worker()
        with pytest.raises(GraderError, match="certificates"):
            machines.run([])
        settings = {f"distributed.comm.tls.{name}": value for name, value in comm["tls"].items()}
        with dask.config.set(settings):
            assert machines.run([("square", 3)]) == [(("square", 3), 9)]


@pytest.fixture
def run_while_killing_a_worker(machines, run_grader, background):
    def runs_a_program(worker):
        with suppress(psutil.NoSuchProcess):
            return any(child.children() for child in psutil.Process(worker.pid).children())

    def run(*arguments):
        doomed = machines.add_worker()
        done = background(run_grader, *arguments, "--scheduler", machines.address)
        wait_until(lambda: done.done() or runs_a_program(doomed))
        assert not done.done(), done.result().stderr
        doomed.kill()
        assert done.result().returncode == 0, done.result().stderr
        return done.result()

    return run


def test_ranks_equal_a_local_runs(root, tmp_path, run_grader, machines):
    starter = (root / "assignments/hangman_solver/solver.py").read_text()
    (tmp_path / "entries").mkdir()
    for skipped in range(3):
        order = "etaoinsrhldcumfpgwybvkxjqz"[skipped:]
        source = starter.replace("abcdefghijklmnopqrstuvwxyz", order)
        (tmp_path / f"entries/skips{skipped}.py").write_text(source)
    (tmp_path / "words.txt").write_text("tea\nstone\nrain\nnoon\nsir\njazz\n")
    command = ["tournament", tmp_path / "entries", "--words", tmp_path / "words.txt"]
    local = json.loads(run_grader(*command, "--format", "json").stdout)
    assert [entry["status"] for entry in local["entries"]] == ["ok"] * 3
    assert len({entry["score"] for entry in local["entries"]}) > 1
    remote = run_grader(*command, "--format", "json", "--scheduler", machines.address)
    assert json.loads(remote.stdout) == local


def test_grades_equal_a_local_runs(tmp_path, run_grader, run_while_killing_a_worker):
    for number in range(9):
        words, factor = [("Twice that is", 2), ("twice that is", 2), ("Twice that is", 3)][
            number % 3
        ]
        program = tmp_path / f"class/student{number}/double.py"
        program.parent.mkdir(parents=True)
        program.write_text(
            f"import time; time.sleep(0.1{number})\n"
            f"print({words!r}, {factor} * int(input('Number: ')))\n"
        )
    command = ["grade", tmp_path / "class", "-a", SPEC, "--out"]
    run_grader(*command, tmp_path / "local", "--jobs", 1)
    run_while_killing_a_worker(*command, tmp_path / "remote")
    local = (tmp_path / "local/grades.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(local.splitlines()))
    assert len(rows) == 9
    assert len({row["score"] for row in rows}) == 3
    assert (tmp_path / "remote/grades.csv").read_text("utf-8-sig") == local
