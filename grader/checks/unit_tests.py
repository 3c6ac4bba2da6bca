"""Rules that the instructor's pytest files decide. A test counts only if it is heard to pass."""

import json
import secrets
from collections.abc import Iterator
from contextlib import closing
from pathlib import PurePosixPath

import msgspec
from msgspec.structs import replace

from grader.checks.findings import Finding, Outcome
from grader.checks.source import Source
from grader.checks.unit_test_faults import Failure, fault_in_test, stopped
from grader.errors import GraderError
from grader.judge.plan import Plan
from grader.process.interface import Launch, OpenRunner, Piped, Program, Runner, Turn
from grader.process.runtime import inside_command
from grader.spec.model import Rule
from grader.spec.pytest_files import CONFTEST, Selection, files_for, selections
from grader.submission.program import Found

_MAX_FAULTS_SHOWN = 2
# Beside the spec's own limits, which hold for each test: what pytest needs for itself.
_START_SECONDS = 20
_PYTEST_MB = 64
# A run as a whole may take as long as this many tests at their limit.
_SLOW_TESTS = 30
_LONGEST_REPORT_KB = 1024

# By test, why it did not pass, or None if it did. A file's name stands for all its tests.
Results = dict[str, Failure | None]


class Event(msgspec.Struct):
    event: str
    test: str = ""
    tests: tuple[str, ...] = ()
    call: str = ""
    failure: Failure | None = None


def check_tests(plan: Plan, found: Found, source: Source, open_runner: OpenRunner) -> Outcome:
    """Hidden tests get a run of their own, so that no failure that is shown can quote them."""
    spec, outcome = plan.spec, Outcome()
    for hidden in False, True:
        rules = {rule.id: own for rule in spec.rules if (own := _chosen(rule, hidden))}
        if not rules:
            continue
        suite = Suite(plan, found, list(rules.values()))
        with open_runner(suite.program, suite.launch.limits) as runner:
            results = suite.run(runner)
        outcome.runner, outcome.protections = runner.name, runner.protections
        for rule, chosen in rules.items():
            for test, failure in list(_failures(chosen, results))[:_MAX_FAULTS_SHOWN]:
                fault = fault_in_test(rule, test, failure, source)
                outcome.findings.append(Finding(rule, fault=replace(fault, hidden=hidden)))
    passed = {rule.id for rule in spec.rules if rule.has_tests} - outcome.failed()
    outcome.findings += [Finding(rule, held=True, is_proof=True) for rule in sorted(passed)]
    return outcome


def _chosen(rule: Rule, hidden: bool) -> list[Selection]:
    return selections(rule.hidden_tests if hidden else rule.tests)


def _failures(chosen: list[Selection], results: Results) -> Iterator[tuple[str, Failure]]:
    """One for each test function: its other cases mostly show the same mistake."""
    first: dict[str, tuple[str, Failure]] = {}
    for one in chosen:
        own = {
            test: why for test, why in results.items() if one.covers(test) or test == one.path.name
        }
        for test, why in own.items():
            if why:
                first.setdefault(why.undefined or test.partition("[")[0], (test, why))
    if not first:
        for one in chosen:
            if not any(map(one.covers, results)):
                yield one.path.name, Failure(stop=f"No test was found in {one.name or 'it'}.")
    yield from first.values()


class Suite:
    """Some rules' tests, with one student's files. `rules` holds the tests of each."""

    def __init__(self, plan: Plan, found: Found, rules: list[list[Selection]]) -> None:
        spec = plan.spec
        self._rules = rules
        self._limits = limits = spec.limits
        self._seconds = limits.cpu_seconds
        chosen = [one for rule in rules for one in rule]
        ours = {name: path.read_bytes() for name, path in files_for(chosen, spec.file).items()}
        own = {
            name: data
            for name, data in found.files.items()
            if name not in ours and name != "__init__.py" and PurePosixPath(name).name != CONFTEST
        }
        # A file that starts its game when it is imported finds what a real game would.
        run = next((run for run in plan.runs() if not run.hidden), None)
        given = {name: text.encode() for name, text in run.files.items()} if run else {}
        self.program = Program(
            files=own | given | ours, run=inside_command("under_pytest"), needs="pytest"
        )
        self.launch = Launch(
            seed=plan.program_seed("tests"),
            seeded=True,
            limits=replace(
                limits,
                cpu_seconds=_START_SECONDS + _SLOW_TESTS * limits.cpu_seconds,
                memory_mb=limits.memory_mb + _PYTEST_MB,
                output_kb=_LONGEST_REPORT_KB,
            ),
        )
        self._order = {
            "own": [name for name in own if name.endswith(".py")],
            "modules": [name for name in ours if name.endswith(".py")],
            "tests": sorted({one.path.name for one in chosen}),
            "argv": [spec.file, *(run.args if run else ())],
        }

    def run(self, runner: Runner) -> Results:
        """A test that ends the process costs only its own rules: the others get a new process."""
        results: Results = {}
        is_done = False
        while not is_done:
            with closing(runner.start_piped(self.launch)) as process:
                is_done = self._listen(process, results)
        return results

    def _listen(self, process: Piped, results: Results) -> bool:
        """Returns whether no test is left to run."""
        token, left, call = secrets.token_hex(16), None, ""
        process.send(json.dumps(self._order | {"token": token}))
        if not isinstance(process.read_line(_START_SECONDS), str):
            raise GraderError(f"pytest could not be started: {process.stderr.strip()[-500:]}")
        seconds: float = _START_SECONDS
        while isinstance(heard := _hear(process, token, seconds), Event):
            seconds = self._seconds
            if heard.event == "collected":
                left = self._still_needed(heard.tests, results)
                process.send(json.dumps(left))
            elif heard.event == "unreadable":
                results[heard.test.partition("::")[0]] = heard.failure
            elif heard.event in ("passed", "failed") and left and heard.test == left[0]:
                failure = heard.failure or Failure(stop="It did not run to its end.")
                results[left.pop(0)] = None if heard.event == "passed" else failure
            call = heard.call
            if left == []:
                return True
        failure = stopped(heard, call, self._limits)
        if left is None:
            results |= {one.path.name: failure for rule in self._rules for one in rule}
            return True
        results[left.pop(0)] = failure
        return not self._still_needed(left, results)

    def _still_needed(self, tests: tuple[str, ...] | list[str], results: Results) -> list[str]:
        failed = [test for test, why in results.items() if why]
        open_rules = [
            rule for rule in self._rules if not any(one.covers(t) for one in rule for t in failed)
        ]
        return [
            test
            for test in tests
            if test not in results and any(one.covers(test) for rule in open_rules for one in rule)
        ]


def _hear(process: Piped, token: str, seconds: float) -> Event | Turn:
    line = process.read_line(seconds)
    if isinstance(line, Turn):
        return line
    try:
        return msgspec.json.decode(line.partition(token)[2], type=Event)
    except msgspec.MsgspecError:
        return Turn(output=line)
