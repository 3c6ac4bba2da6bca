"""From a solution and its sample games to an assignment's folder."""

import ast
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.drafting import function_tests
from grader.drafting.games import example_of, files_at_hand, read_sample, script_of
from grader.drafting.handout_text import handout_text
from grader.drafting.record.recorder import play_example
from grader.drafting.rubric import FLOW, Entry, draft_rules
from grader.drafting.scaffold import (
    filled,
    name_for,
    refuse_module_name,
    refuse_taken,
    write_assignment,
)
from grader.drafting.spec_text import spec_text
from grader.errors import GraderError
from grader.files import write_files
from grader.grading.grade import grade
from grader.judge.conversation import Respond
from grader.judge.models.solution import model_of, surveyed
from grader.judge.models.solution_steps import Steps
from grader.process.interface import OpenRunner
from grader.solution.game_history import History
from grader.solution.instrument import SolutionCode
from grader.solution.script import Script
from grader.solution.showing import Unfollowed
from grader.solution.surroundings import Inputs
from grader.solution.survey import Survey
from grader.solution.syntax import names_in
from grader.solution.watched import Watched
from grader.spec.load import load_spec, modules_of
from grader.spec.model import SPEC_FORMAT, WORDING, Example, Rule, Spec

# Students are not to hand in a file that is called so.
_CALLED_A_SOLUTION = re.compile(r"(?<![a-z])sol(n|ution)?s?(?![a-z])", re.IGNORECASE)


class Drafted(NamedTuple):
    # The spec comes first.
    paths: list[Path]
    unreached: list[str]


class Drafter:
    """Refuses at once whatever could not be written, before anyone has played for nothing."""

    def __init__(self, folder: Path, path: Path, open_runner: OpenRunner) -> None:
        self._folder, self._name, self._path = folder, name_for(folder), path
        self._open_runner = open_runner
        if not path.is_file():
            raise GraderError(f"There is no solution at {path}.")
        if path.suffix != ".py":
            raise GraderError(
                f"{path} is not a .py file. The solution must be Python, though the students' "
                "programs need not be."
            )
        self._sources = {module.name: data for module, data in modules_of(path).items()}
        file = f"{self._name}.py" if _CALLED_A_SOLUTION.search(path.stem) else path.name
        self._file = path.name if file in self._sources else file
        refuse_module_name(self._file.removesuffix(".py"))
        self._program = SolutionCode(self._sources)
        self._folders = path.parent, Path()
        for name in "handout/README.md", f"reference/{self._file}", function_tests.FILE:
            refuse_taken(folder / name)

    @property
    def takes_arguments(self) -> bool:
        return any(
            "argv" in text or "argparse" in text for text in self._program.outline.texts.values()
        )

    def read(self, path: Path) -> Script:
        return read_sample(self._program, path, self._folders)

    def play(self, args: Sequence[str], respond: Respond, seed: int) -> Script:
        """A game with a person, on the real program."""
        inputs = Inputs(tuple(args), files_at_hand(self._program, args, self._folders))
        blank = Example(
            name="game", transcript="", args=inputs.args, files={**inputs.files}, seed=seed
        )
        spec = self._bare_spec(self._path.name, ())
        lines, _ = play_example(spec, blank, self._sources, respond, seed, self._open_runner)
        replies = tuple(line.typed for line in lines if line.typed is not None)
        return script_of(Watched(History(self._program, inputs, replies), seed).played())

    def unreached(self, samples: Sequence[Script]) -> list[str]:
        return unreached_in(surveyed(self._sources, samples, is_searched=True))

    def write(self, samples: Mapping[str, Script]) -> Drafted:
        """Draws are read off the screen if they can be, as that is quicker and misses none."""
        try:
            return self._write(samples, is_searched=False)
        except Unfollowed:
            return self._write(samples, is_searched=True)

    def _write(self, samples: Mapping[str, Script], is_searched: bool) -> Drafted:
        # A sample that stops short is played to its end first, as that is what the spec will hold.
        games = surveyed(self._sources, list(samples.values()), is_searched).samples
        survey = surveyed(self._sources, list(map(script_of, games)), is_searched)
        survey.refuse_bad_luck()  # Now, while its errors name the author's own file.
        named = dict.fromkeys([WORDING, FLOW, *survey.program.comments.rules.values()])
        rules = draft_rules(Steps(self._bare_spec(self._file, list(named)), survey))
        files = {
            f"reference/{self._file if name == self._path.name else name}": data
            for name, data in self._sources.items()
        }
        files[f"handout/{self._file}"] = filled("starter.py", self._name)
        for inputs in reversed([game.history.inputs for game in survey.samples]):
            files |= {f"handout/{name}": text.encode() for name, text in inputs.files.items()}
        functions = self._add_tests(survey, rules, files)
        examples = [example_of(survey, *pair) for pair in zip(samples, survey.samples, strict=True)]
        text = spec_text(self._name, self._file, rules, examples, functions, is_searched)
        files = {f"{self._name}.yaml": text.encode(), **files}
        with tempfile.TemporaryDirectory() as trial:
            write_files(Path(trial), files)
            spec = load_spec(Path(trial, f"{self._name}.yaml"))
            self._refuse_if_it_fails(spec)
            files["handout/README.md"] = handout_text(spec).encode()
        return Drafted(write_assignment(self._folder, files), unreached_in(survey))

    def _add_tests(
        self, survey: Survey, rules: list[Entry], files: dict[str, bytes]
    ) -> dict[str, list[str]]:
        """A function is tested under the rule of the first line that shows its work.

        Then a wrong function costs one rule, and a program without it loses nothing.
        """
        functions: dict[str, list[str]] = defaultdict(list)
        if calls := function_tests.calls_of(survey):
            text = function_tests.tests_text(self._file.removesuffix(".py"), calls)
            files[function_tests.FILE] = text.encode()
            drafted = [Rule(**{**rule, "covers": tuple(rule.get("covers", ()))}) for rule in rules]
            steps = Steps(self._bare_spec(self._file, drafted), survey)
        by_id = {rule["id"]: rule for rule in rules}
        for function in calls:
            # Where it makes a line's text, the values are known by their names inside it.
            users = [step for step in steps.all if function.name in step.sources] + [
                steps.of_line(line)
                for line in steps.lines
                if function.name in names_in(steps.outline.statements[line.stack[0]])
            ]
            users = [step for step in users if step.rule not in (WORDING, FLOW)]
            users.sort(key=lambda step: not step.has_values)
            first, *others = dict.fromkeys(step.rule for step in users) or [FLOW]
            by_id[first].setdefault("tests", []).append(
                f"{function_tests.FILE}::test_{function.name}"
            )
            functions[first].append(function_tests.signature(function))
            for rule in others:
                by_id[rule]["follows"] = list(
                    dict.fromkeys([*by_id[rule].get("follows", ()), first])
                )
        return functions

    def _refuse_if_it_fails(self, spec: Spec) -> None:
        """The solution, as a real process, must get full marks from the spec that it has made."""
        refuse_unsound(spec, self._path)
        result = grade(spec, spec.solution_files, seed=1, open_runner=self._open_runner)
        for rule in (rule for rule in result.rules if rule.status != "passed"):
            fault = rule.faults[0] if rule.faults else None
            line = f":{fault.source.line}" if fault and fault.source else ""
            told = fault.message if fault else f"No game showed the rule `{rule.id}` to hold."
            if fault and fault.expected is not None and fault.actual is not None:
                told = f'It printed "{fault.actual}", and also "{fault.expected}".'
            if any(example.seed is not None for example in spec.examples):
                raise _unreadable(f"{self._path}{line}")
            raise GraderError(
                f"{self._path}{line}: given the same input and draws, the solution must always go "
                f"the same way. {told} The order of a set is one such cause. Nothing was written."
            )

    def _bare_spec(self, file: str, rules: Sequence[Rule | str]) -> Spec:
        return Spec(
            format=SPEC_FORMAT,
            name=self._name,
            file=file,
            run=("python", file),
            ending=FLOW * bool(rules),
            rules=tuple(
                r if isinstance(r, Rule) else Rule(id=r, title="", points=0) for r in rules
            ),
            path=Path(file),
            sources=(),
            functions={},
        )


def refuse_unsound(spec: Spec, path: Path) -> None:
    """These take too long to try whenever a program is graded."""
    model_of(spec).survey.refuse_bad_luck()
    if unread := model_of(spec).unread_line():
        raise _unreadable(f"{path}" + "".join(f":{n}" for _, n in unread.stack[:1]))


def _unreadable(place: str) -> Unfollowed:
    return Unfollowed(
        f"{place}: the grader cannot always tell from the screen what the solution has drawn, so "
        "it could fail a right program. Print each draw as it is made, draw fewer times in the "
        "sample games, or write a `dialogue` for this assignment. Nothing was written."
    )


def unreached_in(survey: Survey) -> list[str]:
    return list(dict.fromkeys(_unreached(survey)))


def _unreached(survey: Survey) -> Iterator[str]:
    outline = survey.program.outline
    for node, way in survey.unreached():
        file, line = place = outline.places[node]
        never = (
            f"never {str(way).lower()}" if isinstance(node, ast.If | ast.IfExp) else "never reached"
        )
        yield f"{file}:{line}: {never}: {outline.source(place)}"
    for file, line in (prompt.line.stack[0] for prompt in survey.unvaried()):
        yield f"{file}:{line}: never given a reply but your own: {outline.source((file, line))}"
