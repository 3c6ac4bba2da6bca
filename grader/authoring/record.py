"""Plays a solution with a person at the keyboard, and keeps the transcript."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any

from msgspec.structs import replace

from grader.authoring.samples import Sample
from grader.dialogue.screen import readable
from grader.errors import GraderError
from grader.grading.crash import split_crash
from grader.grading.grade import open_table
from grader.grading.plan import Plan, Run
from grader.grading.play import limits_of
from grader.grading.submission import find_program
from grader.process.model import BuildError, Launch, RunOptions, Session
from grader.spec.expressions import Expr, suggestion
from grader.spec.model import Example, ExampleLine, Spec
from grader.spec.templates import VISIBLE_SPACE
from grader.spec.validate import validate

# Shows what the program printed. If it is waiting, returns the line typed, or None for no more.
Console = Callable[[str, bool], str | None]


def blank_example(
    spec: Spec, name: str, *, args: Sequence[str], settings: Sequence[str], rule: str, hidden: bool
) -> Example:
    """Refuses now whatever could not be saved, before anyone has played for nothing."""
    if spec.parts or spec.referee:
        kind = "a lab; record into one of its parts" if spec.parts else "played by a referee"
        raise GraderError(f"{spec.name} is {kind}.")
    if args and spec.dialogue:
        raise GraderError("This spec makes its own arguments. Set what they come from with --let.")
    ids = [one.id for one in spec.rules if not one.manual]
    if rule and rule not in ids:
        raise GraderError(f'There is no rule "{rule}"{suggestion(rule, ids)}')
    let = {}
    for setting in settings:
        variable, _, source = (part.strip() for part in setting.partition("="))
        if variable not in spec.let:
            raise GraderError(
                f'The spec\'s `let` has no "{variable}"{suggestion(variable, spec.let)}'
            )
        let[variable] = Expr(source, f"--let {variable}")
    example = Example(
        name=name,
        transcript="",
        let=let,
        args=tuple(args),
        rule=rule,
        hidden=hidden,
        where=str(spec.path),
    )
    validate(replace(spec, examples=(*spec.examples, example)), unfinished=True)
    return example


def record(
    spec: Spec, blank: Example, program: Sample, console: Console, *, seed: int, options: RunOptions
) -> dict[str, Any]:
    """The example as it is to stand in the spec."""
    found = find_program(spec, program.files)
    if found is None:
        raise GraderError(f"There is no {spec.file} in {program.name}.")
    run = Plan(spec, seed).example(blank)
    files = {name: text.encode() for name, text in run.files.items()}
    launch = Launch(limits=limits_of(spec), seed=run.seed, args=run.args, files=files)
    try:
        with (
            open_table(replace(spec, examples=(blank,)), found, options) as table,
            closing(table.runner.start(launch)) as session,
        ):
            lines = _converse(session, run, console, found.files)
    except BuildError as error:
        raise GraderError(f"{program.name} did not build:\n{error}") from None
    entry = {
        "name": blank.name,
        "rule": blank.rule,
        "hidden": blank.hidden,
        # What was drawn for this run is part of the example: with other values it is untrue.
        "let": {name: _literal(run.variables[name]) for name in spec.let},
        "args": list(blank.args),
        "transcript": _transcript(lines),
    }
    return {key: value for key, value in entry.items() if value}


def _converse(
    session: Session, run: Run, console: Console, own_files: Mapping[str, bytes]
) -> list[ExampleLine]:
    prompts = [line.phrase.template.literals[-1] for line in run.flow.prompts]
    lines: list[ExampleLine] = []
    while True:
        turn = session.read_turn(prompts)
        text = readable(turn.output)
        typed = console(text, turn.waiting)
        *whole, last = text.split("\n")
        lines += [ExampleLine(line, None) for line in whole]
        if not turn.waiting:
            break
        if typed is None:
            raise GraderError("The input ended before the program did, so nothing was recorded.")
        lines.append(ExampleLine(last, typed))
        session.send(typed)
    if turn.limit:
        raise GraderError(f"The program met its {turn.limit} limit, so nothing was recorded.")
    if split_crash(text, turn.status or 0, own_files)[1]:
        raise GraderError("The program crashed, so nothing was recorded.")
    return [*lines, ExampleLine(last, None)] if last else lines


def _transcript(lines: list[ExampleLine]) -> str:
    if not lines:
        raise GraderError("The program printed nothing, so nothing was recorded.")
    text = ""
    for line in lines:
        written = line.printed if line.typed is None else f"{line.printed}<<{line.typed}>>"
        bare = written.rstrip(" ")
        written = bare + VISIBLE_SPACE * (len(written) - len(bare)) + "\n"
        if Example(name="", transcript=written).lines != (line,):
            raise GraderError(
                f"Nothing was recorded: in a transcript, <<...>> marks what is typed and "
                f"{VISIBLE_SPACE} a space, so this line cannot be written: {bare}"
            )
        text += written
    return text


def _literal(value: object) -> object:
    """An expression that gives the value."""
    if isinstance(value, set | frozenset):
        return f"set({sorted(value)!r})"
    return value if type(value) is int else repr(value)
