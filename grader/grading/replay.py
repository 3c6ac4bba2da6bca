"""Plays one named run again, for `grader replay`."""

from msgspec import Struct

from grader.checks.dialogue.faults import command_of, transcript_of
from grader.checks.dialogue.play import open_player
from grader.checks.dialogue.tracing import tracer_for
from grader.checks.dialogue.verdicts import check_dialogue
from grader.checks.source import Source
from grader.errors import GraderError
from grader.grading.own_data import own_data
from grader.grading.run_keys import run_with_key
from grader.grading.score import score
from grader.judge.plan import OWN, Plan
from grader.process.interface import BuildError, OpenRunner
from grader.results import Fault, ScreenLine
from grader.spec.model import Spec
from grader.submission.names import Files
from grader.submission.program import Found, NoProgram, find_program
from grader.text import suggestion


class Replay(Struct, frozen=True, kw_only=True):
    command: str
    files: dict[str, str]
    transcript: tuple[ScreenLine, ...]
    faults: tuple[Fault, ...]


def replay(
    spec: Spec, files: Files, name: str, *, seed: int, open_runner: OpenRunner, key: str = ""
) -> Replay:
    part, name = _part_of(spec, name)
    if part.referee:
        raise GraderError(
            f"{part.name} has no runs to replay; its handout shows how to watch a game."
        )
    try:
        found = find_program(part, files, within=spec)
        source = Source(part, found)
        plan = plan_of(part, seed, found, source, name)
        run = run_with_key(plan, name, key) if key else plan.named(name)
        with open_player(part, found, open_runner) as player:
            # What a run costs depends on the others, so they are played too.
            games = list(
                player.play_all([run, *(other for other in plan.runs() if other.name != name)])
            )
            games = player.revised(games)
            tracer = tracer_for(part, player, found.files)
            outcome = check_dialogue(part, source, games, games[0], tracer)
            if tracer:
                # Imported here, since every report imports this module.
                from grader.checks.dialogue.game_causes import with_game_causes

                outcome.findings = with_game_causes(outcome.findings, part, source, games, player)
    except NoProgram as error:
        raise GraderError(str(error)) from None
    except BuildError as error:
        raise GraderError(f"The program does not build:\n{error}") from None
    result = score(part, seed, outcome)
    faults = (fault for rule in result.rules for fault in rule.faults)
    return Replay(
        command=command_of(part, games[0]),
        files=run.files,
        transcript=transcript_of(games[0]),
        faults=tuple(sorted(faults, key=lambda fault: len(fault.transcript))),
    )


def plan_of(spec: Spec, seed: int, found: Found, source: Source, run: str) -> Plan:
    own = own_data(spec, seed, found, source) if run.endswith(OWN) else None
    return own.plan if own else Plan(spec, seed)


def _part_of(spec: Spec, name: str) -> tuple[Spec, str]:
    if not spec.parts:
        return spec, name
    parts = {part.name: part for part in spec.parts}
    part, _, run = name.partition("/")
    if part not in parts:
        raise GraderError(f'A lab\'s run is PROGRAM/RUN, not "{name}"{suggestion(part, parts)}')
    return parts[part], run
