"""Draws the runs. A run depends on the seed, the spec and its own name, and on nothing else."""

from collections.abc import Callable, Iterable, Mapping
from itertools import zip_longest
from random import Random
from typing import Any

from msgspec import Struct

from grader.errors import GraderError
from grader.judge.due import Model, Variables
from grader.judge.models.dialogue import Dialogue
from grader.judge.models.moves import Mover
from grader.judge.models.recorded import EXAMPLE, Examples
from grader.spec.language.functions import BUILTINS, ordered
from grader.spec.model import Example, Scenario, Spec
from grader.spec.validate import expand_script
from grader.text import suggestion

# Ends the name of a run that is played on a program's own data.
OWN = "+own"


class Run(Struct, frozen=True, kw_only=True):
    name: str
    scenario: str
    model: Model
    variables: Variables
    args: tuple[str, ...]
    files: dict[str, str]
    script: tuple[str, ...] = ()
    weights: Mapping[str, float] = {}
    # Drives the program's own draws, and the grader's replies.
    seed: int
    turns: int
    cold: bool = False
    hidden: bool = False

    def mover(self) -> Mover:
        return Mover(Random(f"replies {self.seed}"), self.script, self.weights)


class Plan:
    """The runs of one program's spec. Run N of scenario S is named `S-N`."""

    def __init__(self, spec: Spec, seed: int, own_values: Variables | None = None) -> None:
        self.spec = spec
        self.seed = seed
        self._own_values = own_values
        self.model: Model = _model_of(spec)
        # Every draw passes through this, with the names of its run and its `let`. See `run_keys`.
        self.tap: Callable[[Random, str, str], Random] = lambda random, run, let: random
        self.scenarios = {scenario.name: scenario for scenario in spec.scenarios}

    def runs(self) -> list[Run]:
        """The scenarios take turns, so that a program that must be cut short has met them all."""
        if not self.spec.has_fresh_runs:
            return [self.example(example) for example in self.spec.examples]
        rows = [
            [self.draw(scenario, number + 1) for number in range(scenario.runs)]
            for scenario in self.spec.scenarios
        ]
        # Fresh runs of a solution may all miss what the author put an example there to show.
        rows += [[self.example(example)] for example in self.spec.examples if self.spec.solution]
        return [run for column in zip_longest(*rows) for run in column if run]

    def named(self, name: str) -> Run:
        scenario, _, number = name.removesuffix(OWN).rpartition("-")
        if scenario in self.scenarios and number.isdecimal() and len(number) < 6:
            return self.draw(self.scenarios[scenario], int(number))
        runs = {run.name: run for run in self.runs()}
        if name not in runs:
            firsts = [f"{scenario}-1" for scenario in self.scenarios] or list(runs)
            raise GraderError(f'There is no run "{name}"{suggestion(name, firsts)}')
        return runs[name]

    def draw(self, scenario: Scenario, number: int) -> Run:
        """Runs past the planned number confirm a lack of variety, each in a new interpreter."""
        name = f"{scenario.name}-{number}"
        variables = self._variables(scenario, name, same=scenario.same)
        args = self.spec.args if scenario.args is None else scenario.args
        files = self.spec.files | scenario.files
        run = Run(
            name=name if self._own_values is None else name + OWN,
            scenario=scenario.name,
            model=self.model,
            variables=variables,
            args=tuple(arg(variables) for arg in args),
            files={file: content(variables) for file, content in files.items()},
            script=tuple(expand_script(scenario.script)),
            weights=scenario.weights or self.spec.weights,
            seed=self.program_seed(name),
            turns=self.spec.limits.turns,
            cold=number > scenario.runs,
            hidden=scenario.hidden,
        )
        return self.model.complete(run, number)

    def example(self, example: Example) -> Run:
        """The run in which the example's transcript would be printed."""
        spec = self.spec
        variables = self._variables(example, example.name)
        return Run(
            name=example.name,
            scenario=example.name,
            model=self.model,
            variables=variables | {EXAMPLE: example.name},
            args=example.args or tuple(arg(variables) for arg in spec.args),
            files={name: text(variables) for name, text in spec.files.items()} | example.files,
            seed=self.program_seed(example.name) if example.seed is None else example.seed,
            turns=spec.limits.turns,
            hidden=example.hidden,
        )

    def program_seed(self, name: str) -> int:
        """A program can read its seed, so it never gets the plan's own."""
        return self.tap(self._random(f"{name} program"), name, "").getrandbits(31)

    def _random(self, label: str) -> Random:
        return Random(f"{self.seed} {self.spec.name} {label}")

    def _variables(self, holder: Scenario | Example, name: str, *, same: bool = False) -> Variables:
        """A `let` of the holder's takes the place of the spec's, so later ones build on it."""
        fresh = self._random(name)
        own = self._random(holder.name) if same else fresh
        variables = {**BUILTINS, **self.spec.functions, **self.spec.data}
        for key, expr in (self.spec.let | holder.let).items():
            random = self.tap(own if key in holder.let else fresh, name, key)
            drawn = expr({**_drawing(random), **variables})
            variables[key] = (self._own_values or {}).get(key, drawn)
        return variables


def _model_of(spec: Spec) -> Model:
    if spec.solution:
        # Imported here, so that checking a dialogue starts quickly.
        from grader.judge.models.solution import model_of

        return model_of(spec)
    return Dialogue(spec) if spec.dialogue else Examples(spec)


def _drawing(random: Random) -> Variables:
    def shuffled(items: Iterable[Any]) -> list[Any]:
        listed = ordered(items)
        return random.sample(listed, len(listed))

    return {
        "choice": lambda items: random.choice(ordered(items)),
        "randint": random.randint,
        "sample": lambda items, count: random.sample(ordered(items), count),
        "shuffled": shuffled,
    }
