"""Rules and evidence that come from reading Python source. Nothing here runs it."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from grader.checks.findings import Finding, Share
from grader.checks.source_names import lacks, lines_using
from grader.errors import SpecError
from grader.judge.plan import Run
from grader.judge.wording.frames import essence
from grader.python_source import parse, source_text, uses
from grader.results import Evidence, Fault
from grader.spec.model import Rule, Spec
from grader.submission.names import folder_of
from grader.submission.program import Found
from grader.submission.references import files_used

_MAX_EVIDENCE = 30
_ARGUMENTS = (b"argv", b"argparse", b"fileinput")
_ABSOLUTE_PATH = re.compile(r"(?:[A-Za-z]:[\\/]|/(?!dev/)|~/)[^\n]*\.\w{1,5}")


class Source:
    """The program and the modules beside it that it imports."""

    def __init__(self, spec: Spec, found: Found) -> None:
        self._spec = spec
        self._found = found
        used = files_used(spec.file, found.files) if found.file.endswith(".py") else []
        trees = {name: parse(found.files[name]) for name in used if name.endswith(".py")}
        self._trees = {name: tree for name, tree in trees.items() if tree}
        self.main = trees.pop(spec.file, None)
        self._others = [tree for tree in trees.values() if tree]

    def python_files(self, *, unused_too: bool = False) -> dict[str, str]:
        """The text of the program and of each of its modules that parses, the program first."""
        files = self._found.files
        unused = [name for name in files if name.endswith(".py")] if unused_too else []
        return {name: source_text(files[name]) for name in [*self._trees, *unused]}

    def has_text(self, text: str) -> bool:
        """In any file that was handed in, whatever its case, spacing and punctuation."""
        return any(
            essence(text) in essence(source_text(data)) for data in self._found.files.values()
        )

    def findings(self) -> Iterator[Finding]:
        for rule in self._spec.rules:
            if rule.manual:
                yield Finding(rule.id, evidence=self.ask(rule.evidence))
            elif self.main and (rule.source or rule.calls):
                yield Finding(rule.id, held=True)
                yield from (
                    Finding(rule.id, fault=fault) for fault in self._faults(rule, self.main)
                )

    def name_findings(self) -> Iterator[Finding]:
        """The findings of `defines` and `forbids`. A program that does not parse has none."""
        for rule in self._spec.rules if self.main else ():
            if rule.defines or rule.forbids:
                yield Finding(rule.id, held=True)
            for wanted in rule.defines:
                if message := lacks(wanted, self._spec.file, self._trees):
                    fault = Fault(message=message, kind=f"{rule.id}/defines/{wanted}")
                    yield Finding(rule.id, fault=fault, share=Share("name", 0, 1), is_counted=True)
            for name in rule.forbids:
                places = self.places(f"Your program uses `{name}`, which is not allowed.", [name])
                if place := next(places, None):
                    kind = f"{rule.id}/forbids/{name}"
                    yield Finding(
                        rule.id, fault=Fault(message=place.message, kind=kind, source=place)
                    )

    def with_empty_functions(self) -> bytes:
        """A program that has this one's functions, with nothing in them."""
        nodes = self.main.body if self.main else []
        names = (node.name for node in nodes if isinstance(node, ast.FunctionDef))
        return "".join(f"def {name}(*args, **keywords): pass\n" for name in names).encode()

    def places(
        self, message: str, names: Iterable[str], texts: Callable[[str], bool] = lambda _: False
    ) -> Iterator[Evidence]:
        """Each line that uses one of the names, as `forbids` reads them, or holds such a text."""
        for file, tree in self._trees.items():
            code, program = source_text(self._found.files[file]), [*self._trees.values()]
            lines = [line for name in names for line in lines_using(name, code, tree, program)]
            lines += [
                node.lineno
                for node in ast.walk(tree)
                if isinstance(node, ast.Constant)
                and isinstance(node.value, str)
                and texts(node.value)
            ]
            yield from (self.evidence(message, line, file) for line in lines)

    def _faults(self, rule: Rule, main: ast.Module) -> Iterator[Fault]:
        kind = f"{rule.id}/source"
        for problem in self.ask(rule.source):
            yield Fault(message=problem.message, kind=kind, source=problem)
        module, _, function = rule.calls.rpartition(".")
        if rule.calls and not uses([main, *self._others], module, [function]):
            yield Fault(message=f"Your program does not use {rule.calls}.", kind=kind)

    def evidence(self, message: str, line: int = 0, file: str = "") -> Evidence:
        file = file or self._spec.file
        lines = source_text(self._found.files.get(file, b"")).split("\n")
        code = lines[line - 1].strip()[:500] if 0 < line <= len(lines) else ""
        handed_in = self._found.handed_in_as
        name = handed_in if file == self._spec.file else folder_of(handed_in) + file
        return Evidence(message=message, file=name, line=line, code=code)

    def ask(self, function: str) -> tuple[Evidence, ...]:
        """Calls a function of the spec's helpers file, and gives its remarks on the source."""
        if not function or self.main is None:
            return ()
        with self._calling(function):
            remarks = list(self._spec.functions[function](self.main, self._others))
            return tuple(self.evidence(text, line) for line, text in remarks[:_MAX_EVIDENCE])
        return ()

    def own_values(self) -> tuple[Rule, dict[str, Any]] | None:
        """The rule that built-in data breaks, and the `let` values that the data stands for."""
        for rule in self._spec.rules:
            if rule.own_values and self.main:
                with self._calling(rule.own_values):
                    values = dict(self._spec.functions[rule.own_values](self.main, self._others))
                    if unknown := values.keys() - self._spec.let.keys():
                        raise KeyError(f"the spec's let has no {min(unknown)}")
                    if values:
                        return rule, values
        return None

    @contextmanager
    def _calling(self, function: str) -> Iterator[None]:
        """A source too deep to read is passed over. Any other failure is the author's."""
        try:
            yield
        except RecursionError:
            pass
        except Exception as error:
            raise SpecError(f"{self._spec.helpers}: {function}() failed: {error!r}") from None

    def fixed_paths(self, run: Run) -> Iterator[tuple[int, str]]:
        """Files that the source names, where it should open the ones that a run is given."""
        nodes = list(ast.walk(self.main)) if self.main and run.files else []
        reads_arguments = any(word in self._found.files[self._spec.file] for word in _ARGUMENTS)
        suffixes = tuple(arg[arg.rfind(".") :] for arg in run.args if arg in run.files)
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
                is_fixed = text.endswith(suffixes) and " " not in text and not reads_arguments
                if is_fixed or _ABSOLUTE_PATH.fullmatch(text):
                    yield node.lineno, text
