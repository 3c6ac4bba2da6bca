"""Runs the tests' own small programs in this interpreter, many times quicker than a process.

A program gets its own `print`, `input` and `open`, so it must do its I/O through those.
"""

import builtins
import io
import random
import sys
import traceback
from contextlib import contextmanager
from types import SimpleNamespace

from grader.grading.grade import grade
from grader.process.interface import Turn, Unpausable


class Halt(BaseException):
    pass


class CalledSession(Unpausable):
    """The program calls the judge when it reads."""

    def __init__(self, program, code, launch):
        self._files = {**program.files, **launch.files}
        self._code = code
        self._launch = launch
        self._argv = [program.run[1], *launch.args]
        self._printed = io.StringIO()

    def run(self, hear):
        self._hear = hear
        argv, sys.argv = sys.argv, self._argv
        random.seed(2 * self._launch.seed + 1)  # As the real runner does.
        own = {"print": self._print, "input": self._input, "open": self._open}
        ending = {"status": 0}
        try:
            exec(self._code, {"__name__": "__main__", "__builtins__": vars(builtins) | own})
        except SystemExit:
            pass
        except Halt as halt:
            ending = halt.args[0]
        except Exception:
            traceback.print_exc(file=self._printed)
            ending = {"status": 1}
        finally:
            sys.argv = argv
        if isinstance(ending, Exception):
            raise ending
        if ending:
            self._end_turn(**ending)

    def _end_turn(self, **how):
        output, self._printed = self._printed.getvalue(), io.StringIO()
        return self._hear(Turn(output=output, **how))

    def _print(self, *values, **options):
        print(*values, **options | {"file": self._printed})
        if self._printed.tell() > self._launch.limits.output_kb * 1024:
            raise Halt({"status": -9, "limit": "output"})

    def _input(self, prompt=""):
        self._print(prompt, end="")
        try:
            line = self._end_turn(waiting=True)
        except Exception as error:  # The judge's own, which the program must not catch.
            raise Halt(error) from None
        if line is None:
            raise Halt(None)
        return line

    def _open(self, name, *_, **__):
        if name not in self._files:
            raise FileNotFoundError(2, "No such file or directory", name)
        return io.StringIO(self._files[name].decode())

    def read_file(self, name, most):
        return None

    def close(self):
        pass


@contextmanager
def in_process(program, limits):
    code = compile(program.files[program.run[1]], program.run[1], "exec")
    yield SimpleNamespace(
        name="call",
        protections=(),
        start=lambda launch: CalledSession(program, code, launch),
    )


def graded(spec, source, seed=1):
    data = source.encode() if isinstance(source, str) else source
    return grade(spec, {spec.file: data}, seed=seed, open_runner=in_process, causes=False)


def changed(source, *changes):
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return source


def lost_with(spec, source, old, new):
    return graded(spec, changed(source, (old, new))).lost()
