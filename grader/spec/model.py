"""A spec as frozen data. `SpecFile` is exactly what the YAML may hold."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from grader.limits import Limits
from grader.python_source import files_named
from grader.spec.language.expressions import Expr
from grader.spec.language.steps import Listed, Step, Tolerance
from grader.spec.language.templates import VISIBLE_SPACE, Template
from grader.spec.pytest_files import files_for, selections
from grader.spec.referee import Referee

SPEC_FORMAT = 1
WORDING = "wording"

Runs = Annotated[int, Meta(ge=1, le=10_000)]
Weights = dict[str, Annotated[float, Meta(ge=0, le=1_000_000)]]

# An entry of `defines`: a name, or a class's member, and perhaps its parameters.
DEFINITION = re.compile(r"((?:\w+\.)?\w+)(?: *\(([\w, ]*)\))?")
_TYPED = re.compile(r"(.*?)<<((?!<).*)>>\s*")
# It stands for no character, and keeps a program's own << and >> from being taken for marks.
_NOTHING = "\u2038"
_LINE_RULE = re.compile(r"(?<! ) {2,}# rule: (\w[\w.-]*) *$")


class Across(Struct, frozen=True, kw_only=True):
    """Something that must turn up, sooner or later, in the runs of one scenario."""

    scenario: str
    collect: Expr
    require: Expr
    message: Template
    confirm: Runs = 60
    where: str = ""


class Rule(Struct, frozen=True, kw_only=True):
    """One line of the rubric: all its points or none, unless it is `partial`."""

    id: str
    title: str
    points: Annotated[float, Meta(ge=0, le=1_000_000)]
    partial: bool = False
    hint: str = ""
    follows: tuple[str, ...] = ()
    # With a `solution`: its lines, draws and files that are this rule's.
    covers: tuple[str, ...] = ()
    across: tuple[Across, ...] = ()
    tests: tuple[Path, ...] = ()
    hidden_tests: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    forbids: tuple[str, ...] = ()
    calls: str = ""
    source: str = ""
    evidence: str = ""
    own_values: str = ""
    manual: bool = False
    where: str = ""

    @property
    def has_tests(self) -> bool:
        return bool(self.tests or self.hidden_tests)

    @property
    def reads_code(self) -> bool:
        """Whether it can be judged with no step of a dialogue."""
        return bool(self.has_tests or self.defines or self.forbids or self.calls or self.source)

    @property
    def helpers(self) -> list[str]:
        """The helper functions that it names."""
        return [name for name in (self.source, self.evidence, self.own_values) if name]


class Scenario(Struct, frozen=True, kw_only=True):
    """A family of runs. Its keys add to, or replace, the spec's own."""

    name: str
    runs: Runs = 20
    let: dict[str, Expr] = {}
    same: bool = False
    args: tuple[Template, ...] | None = None
    files: dict[str, Template] = {}
    script: tuple[str, ...] = ()
    weights: Weights = {}
    hidden: bool = False
    where: str = ""


class ExampleLine(NamedTuple):
    printed: str
    typed: str | None

    @classmethod
    def read(cls, written: str) -> "ExampleLine":
        if marked := _TYPED.fullmatch(written):
            return cls(*(part.replace(_NOTHING, "") for part in marked.groups()))
        return cls(written.replace(_NOTHING, ""), None)

    def written(self) -> str:
        """As it stands in a transcript."""
        if self.typed is None:
            plain, apart = self.printed, self.printed + _NOTHING
        else:
            plain = f"{self.printed}<<{self.typed}>>"
            apart = f"{self.printed.replace('<', '<' + _NOTHING)}<<{_NOTHING}{self.typed}>>"
        return plain if self.read(plain) == self else apart


class Example(Struct, frozen=True, kw_only=True):
    """A literal transcript, with what is typed written <<like this>>."""

    name: str
    transcript: str
    let: dict[str, Expr] = {}
    args: tuple[str, ...] = ()
    files: dict[str, str] = {}
    # What each of these files holds when the program has ended.
    writes: dict[str, str] = {}
    tolerance: Tolerance = 0.0
    # With a `solution`, or recorded from one: the seed of its draws, and by their numbers from 1
    # the lines that other draws would have changed.
    seed: int | None = None
    chance: tuple[int, ...] = ()
    rule: str = ""
    hidden: bool = False
    where: str = ""

    @property
    def lines(self) -> tuple[ExampleLine, ...]:
        texts = (_LINE_RULE.sub("", line).replace(VISIBLE_SPACE, " ") for line in self._written)
        return tuple(map(ExampleLine.read, texts))

    @property
    def line_rules(self) -> tuple[str, ...]:
        """For each line, the rule that it names at its end, or else nothing."""
        return tuple(
            named[1] if (named := _LINE_RULE.search(line)) else "" for line in self._written
        )

    @property
    def _written(self) -> list[str]:
        return self.transcript.removesuffix("\n").split("\n") if self.transcript else []


class SpecFile(Struct, frozen=True, kw_only=True):
    """An assignment for dialogue-grader."""

    format: int
    name: str
    title: str = ""
    extends: str = ""
    without: tuple[str, ...] = ()
    # Applied to the base while both are still YAML, so it is empty once loaded.
    change: dict[str, Any] = {}
    parameters: dict[str, Any] = {}
    lab: tuple[str, ...] = ()
    file: str = ""
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    handout: Path | None = None
    handout_says: tuple[Template, ...] = ()
    helpers: Path | None = None
    limits: Limits = Limits()
    data: dict[str, Any] = {}
    let: dict[str, Expr] = {}
    args: tuple[Template, ...] = ()
    files: dict[str, Template] = {}
    weights: Weights = {}
    dialogue: tuple[Step, ...] = ()
    solution: Path | None = None
    draws: Literal["read", "searched"] = "read"
    lines: tuple[Listed, ...] = ()
    ending: str = ""
    # Whether spaces at the end of a printed line, and blank lines after Ctrl-D, cost nothing.
    trim: bool = False
    referee: Referee | None = None
    scenarios: tuple[Scenario, ...] = ()
    rules: tuple[Rule, ...] = ()
    examples: tuple[Example, ...] = ()
    where: str = ""


class Spec(SpecFile, frozen=True, kw_only=True):
    """A spec file with all that it refers to loaded, and its defaults filled in."""

    path: Path
    sources: tuple[Path, ...]
    functions: dict[str, Callable[..., Any]]
    # The solution's file, and then the modules of its own that it imports.
    solution_files: dict[str, bytes] = {}
    parts: tuple["Spec", ...] = ()
    # By name, the examples inherited from before a change, with the parameters that held then.
    outdated_examples: dict[str, dict[str, Any]] = {}

    @property
    def programs(self) -> tuple["Spec", ...]:
        return self.parts or (self,)

    @property
    def has_fresh_runs(self) -> bool:
        """Whether it can say what is due in any game, and not only in its examples."""
        return bool(self.dialogue or self.solution)

    @property
    def referee_files(self) -> list[Path]:
        return [self.referee_file(name) for name in self.referee.files] if self.referee else []

    def files_of_tests(self, *, hidden: bool) -> dict[str, Path]:
        """The pytest files and what they need, by the names that they have in a run."""
        named = (rule.hidden_tests if hidden else rule.tests for rule in self.rules)
        return files_for(selections(test for own in named for test in own), self.file)

    def referee_file(self, name: str) -> Path:
        """Where one of the referee's `files` is; a spec may inherit them from another folder."""
        return next(path for path in reversed(self.sources) if path.name == Path(name).name)

    def is_referees_own(self, name: str) -> bool:
        """Whether a file is named like one that the referee keeps, such as its word list."""
        return Path(name).name in {path.name for path in self.referee_files} - {self.file}

    @property
    def inputs(self) -> list[Path]:
        """Every file that a grade depends on: the sources, and the data that helpers open."""
        helpers = (part.helpers.resolve() for part in self.programs if part.helpers)
        data = (path for own in helpers for path in files_named(own.read_bytes(), own.parent))
        return list(dict.fromkeys([*self.sources, *data]))

    @property
    def fingerprint(self) -> str:
        import hashlib  # Only a class needs it, and `check` should start quickly.

        digests = (hashlib.sha256(path.read_bytes()).digest() for path in self.inputs)
        return hashlib.sha256(b"".join(digests)).hexdigest()

    @property
    def version(self) -> str:
        """Enough of the fingerprint for a person to tell a stale kit from a fresh one."""
        return self.fingerprint[:8]

    @property
    def default_rule(self) -> str:
        """The rule of every step that names none."""
        played = (rule for rule in self.rules if not (rule.manual or rule.reads_code))
        return next((rule.id for rule in played if rule.id != WORDING), WORDING)
