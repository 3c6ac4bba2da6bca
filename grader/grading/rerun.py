"""Plays one named run again, for `grader replay`."""

from msgspec import Struct

from grader.errors import GraderError
from grader.grading.blame import Record, charge_faults, charge_slips
from grader.grading.faults import command_of, explain, few, screen_lines
from grader.grading.grade import open_table
from grader.grading.plan import OWN, Plan
from grader.grading.results import Fault, Line
from grader.grading.source import Source
from grader.grading.submission import Files, find_program
from grader.process.model import BuildError, RunOptions
from grader.spec.expressions import suggestion
from grader.spec.model import Spec


class Rerun(Struct, frozen=True, kw_only=True):
    command: str
    files: dict[str, str]
    transcript: tuple[Line, ...]
    faults: tuple[Fault, ...]


def rerun(spec: Spec, files: Files, name: str, *, seed: int, options: RunOptions) -> Rerun:
    part, name = _part_of(spec, name)
    if part.referee:
        raise GraderError(
            f"{part.name} has no runs to replay; its handout shows how to watch a game."
        )
    found = find_program(part, files, within=spec)
    if found is None:
        raise GraderError(f"There is no {part.file} to replay.")
    source = Source(part, found)
    own = source.own_values() if name.endswith(OWN) else None
    run = Plan(part, seed, own[1] if own else None).named(name)
    try:
        with open_table(part, found, options) as table:
            game = table.play(run)
    except BuildError as error:
        raise GraderError(f"The program does not build:\n{error}") from None
    records = [Record(game)]
    # With no other run to compare, only the first fault is surely a mistake of its own.
    charges = charge_faults(part, records)[:1]
    slips = charge_slips(part, records, charges)
    return Rerun(
        command=command_of(part, game),
        files=run.files,
        transcript=tuple(line for turn in game.exchanges for line in few(screen_lines(turn))),
        faults=explain(part, source, charges) + explain(part, source, slips),
    )


def _part_of(spec: Spec, name: str) -> tuple[Spec, str]:
    if not spec.parts:
        return spec, name
    parts = {part.name: part for part in spec.parts}
    part, _, run = name.partition("/")
    if part not in parts:
        raise GraderError(f'A lab\'s run is PROGRAM/RUN, not "{name}"{suggestion(part, parts)}')
    return parts[part], run
