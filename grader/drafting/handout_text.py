"""Writes the parts of a handout that follow from the solution: what is typed and printed."""

import ast
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.drafting.function_tests import calls_of, required_by, signature
from grader.judge.models.solution import model_of
from grader.judge.models.solution_steps import Steps
from grader.solution.question import Question
from grader.solution.survey import Survey
from grader.solution.trace import OutputLine
from grader.solution.variation import NUMBER
from grader.spec.language.functions import END_OF_INPUT
from grader.spec.language.templates import VISIBLE_SPACE
from grader.spec.model import WORDING, Example, Spec

_MARK = "[//]: # (`grader refresh` writes this section again, while it has this line.)"
_SECTION = re.compile(rf"^## (.*)\n\n{re.escape(_MARK)}\n(?s:.*?)(?=^## |\Z)", re.MULTILINE)
_EASY_TO_MISS = re.compile(r"^ +| +$|  +")
_GAMES_SHOWN, _LINES_OF_A_FILE, _REPLIES_SHOWN = 3, 12, 8


def handout_text(spec: Spec) -> str:
    marks = (f"| `{rule.id}` | {rule.points:g} | {_cell(rule.title)}. |" for rule in spec.rules)
    blocks = [
        f"# {spec.title}\n\nWrite `{spec.file}`. TODO: say here what it must do.\n\n",
        *(_section(title, blocks) for title, blocks in _sections(spec).items() if blocks),
        "\n".join(["## Marks\n", "| Rule | Points | Your program |", "|---|---:|---|", *marks]),
        f"\n\nA line with the right values in other words costs only `{WORDING}`.\n",
    ]
    return "".join(blocks)


def with_sections(spec: Spec, readme: str) -> str:
    sections = _sections(spec)

    def written(found: re.Match[str]) -> str:
        blocks = sections.get(found[1])
        return found[0] if blocks is None else _section(found[1], blocks)

    return _SECTION.sub(written, readme)


def _section(title: str, blocks: Sequence[str]) -> str:
    return "".join(f"{block}\n\n" for block in (f"## {title}", _MARK, *blocks))


def _sections(spec: Spec) -> dict[str, list[str]]:
    model = model_of(spec)
    shown = [example for example in spec.examples if not example.hidden][:_GAMES_SHOWN]
    has_tests = any(rule.tests for rule in spec.rules)
    return {
        "Sample runs": [block for example in shown for block in _sample_run(spec, example)],
        "What it prints": list(_printed(model.known, model.survey)),
        "What is typed": list(_typed(model.known, model.survey)),
        "Functions": list(_functions(spec, model.survey)) if has_tests else [],
    }


def _sample_run(spec: Spec, example: Example) -> Iterator[str]:
    yield f"    {shlex.join([*spec.run, *example.args])}"
    for name, text in example.files.items():
        yield from (f"where `{name}` holds:", _fenced(text))
    if example.lines:
        screen = "".join(f"{printed}{typed or ''}\n" for printed, typed in example.lines)
        yield f"```text\n{screen}```"
    for name, text in example.writes.items():
        yield from (f"Afterwards, `{name}` holds:", _fenced(text))


def _printed(steps: Steps, survey: Survey) -> Iterator[str]:
    """A line that only a hidden game has is listed with no example."""
    seen = defaultdict(list)
    for line in (line for game in survey.games + survey.samples for line in game.trace.lines):
        seen[line.kind].append(line)
    rows = {
        _code(steps.lines.for_students(line)): _example(line, {x.text for x in seen[line.kind]})
        + "".join(_texts_shown(steps, seen[line.kind]))
        for line in steps.lines
        if line.text
    }
    yield f"A word in CAPITALS or `...` stands for a value, and `{VISIBLE_SPACE}` for a space."
    yield "\n".join(
        ["| Line | For example |", "|---|---|", *(f"| {a} | {b} |" for a, b in rows.items())]
    )


def _example(line: OutputLine, seen: set[str]) -> str:
    texts = sorted(seen, key=lambda text: (len(text), text)) or [""]
    return _code(texts[len(texts) * 3 // 4]) if line.values else "a prompt" * line.is_prompt


def _texts_shown(steps: Steps, alike: Sequence[OutputLine]) -> Iterator[str]:
    """Where a value is one of the solution's own texts, a student cannot work it out."""
    lists = steps.outline.literals.word_lists
    for column in zip(*(line.values for line in alike), strict=True):
        shown = dict.fromkeys(value.shown.strip() for value in column)
        if shown.keys() <= steps.lines.literals and len(shown) > 1:
            every = dict.fromkeys(text for own in shown for text in lists.get(own, [own]))
            yield f"; with one of {', '.join(map(_code, every))}"


def _typed(steps: Steps, survey: Survey) -> Iterator[str]:
    prompts = (
        own
        for own in survey.replies.prompts.known.values()
        if own.line.kind in steps.lines.sightings
    )
    kinds: dict[str, list[str]] = defaultdict(list)
    for own in prompts:
        prompt = _code(steps.lines.for_students(own.line)) or "with no prompt"
        kinds[prompt] += _replies(survey, own)
    rows = [f"| {prompt} | {', '.join(dict.fromkeys(own))} |" for prompt, own in kinds.items()]
    if rows:
        others = "hidden games" if survey.hidden else "no others"
        yield f"Your program is tested on these kinds of reply, and on {others}."
        yield "\n".join(["| Prompt | Replies |", "|---|---|", *rows])
    if any(END_OF_INPUT in row for row in rows):
        yield (
            f"{END_OF_INPUT} ends the input; on Windows it is Ctrl-Z and Enter. "
            "Deal with each line of input before you read the next."
        )
    if any(game.history.inputs.files for game in survey.samples):
        yield "It is tested on other files of the same form, whose last line may lack its newline."


def _replies(survey: Survey, prompt: Question) -> list[str]:
    kinds = []
    if prompt.is_open:
        samples = survey.replies.prompts.samples_for(prompt)
        kind = "a number" if any("." in text for text in samples) else "a whole number"
        kinds.append(f"{kind if prompt.is_number else 'text'} such as {_code(samples[0])}")
        kinds += [
            name
            for name, number in (("zero", 0), ("negative", -1))
            if prompt.is_number and prompt.allows(number)
        ]
    elif any(move.kind != "text" for move in prompt.moves):
        kinds.append("a reply that fits the game")
    fixed = [move.text for move in (*prompt.moves, *prompt.odd) if move.kind == "text"]
    fixed = [
        text
        for text in fixed
        if not (prompt.is_open and NUMBER.fullmatch(text) and float(text) <= 0)
    ]
    shown = [_code(text) or "an empty line" for text in dict.fromkeys(fixed)]
    return [*kinds, *shown[:_REPLIES_SHOWN], *["and the like"] * bool(shown[_REPLIES_SHOWN:])]


def _functions(spec: Spec, survey: Survey) -> Iterator[str]:
    required = required_by(spec)
    items = []
    for function, calls in calls_of(survey).items():
        call, told = calls[0], " ".join((ast.get_docstring(function) or "").split())
        shown = f"{function.name}({', '.join(map(repr, call.args.values()))})"
        does = f"returns `{call.result!r}`" if call.result is not None else "returns nothing"
        changed = [name for name in call.args if call.args[name] != call.args_after[name]]
        does += "".join(f", and makes `{name}` `{call.args_after[name]!r}`" for name in changed)
        is_mutable = any(isinstance(arg, list | dict | set) for arg in call.args.values())
        does += ", and leaves what it is given as it was" * (is_mutable and not changed)
        need = " (required)" * (function.name in required)
        items.append(f"- `{signature(function)}`{need}: {told}{' ' * bool(told)}`{shown}` {does}.")
    yield (
        "A required function must do just this. Any other may be left out, but if it is there it "
        "must return its result, and change only the arguments that this one does."
    )
    yield "\n".join(items)


def _code(text: str) -> str:
    text = _EASY_TO_MISS.sub(lambda gap: VISIBLE_SPACE * len(gap[0]), text)
    fence = "`` " if "`" in text else "`"
    return f"{fence}{_cell(text)}{fence[::-1]}" if text else ""


def _fenced(text: str) -> str:
    lines = text.splitlines()
    more = [f"[{len(lines) - _LINES_OF_A_FILE:,} more lines]"] * bool(lines[_LINES_OF_A_FILE:])
    return "\n".join(["````", *lines[:_LINES_OF_A_FILE], *more, "````"])


def _cell(text: str) -> str:
    return text.replace("|", "\\|")
