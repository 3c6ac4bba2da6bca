"""Writes a drafted spec as YAML that is meant to be read and edited."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.draft.games import RecordedGame
from grader.authoring.draft.rubric import DraftRubric, Entry
from grader.authoring.record.insert import as_yaml
from grader.authoring.record.recorder import transcript_text
from grader.authoring.scaffold import SCHEMA_COMMENT, title_for
from grader.judge.models.recorded import entry_for, escaped
from grader.spec.language.steps import Listed, Prompt, Say
from grader.spec.language.templates import VISIBLE_SPACE, Template
from grader.spec.model import SPEC_FORMAT, WORDING

_LINES = """
# Each line of a game is judged as the entry that fits it. What stands in braces is a value, and a
# wrong one costs the entry's rule. The rest is wording.
"""
_NEVER_PRINTED = "  # No game has come to these yet.\n"
_RULES = """
# A rule may also have a `hint`. `follows` lists the rules whose faults would spoil it too.
"""
_EXAMPLES = """
# The games that every program must play as the solution did. `grader record` adds to them, and
# `hidden: true` keeps one from students.
"""


def heading(name: str, file: str) -> str:
    keys = {"name": name, "title": title_for(name), "file": file, "handout": "handout"}
    lines = (f"{key}: {_scalar(value)}\n" for key, value in keys.items())
    return f"{SCHEMA_COMMENT}format: {SPEC_FORMAT}\n{''.join(lines)}"


def rules_text(rules: Sequence[Entry]) -> str:
    return f"{_RULES}rules:\n{_indented(rules)}"


def spec_text(
    name: str,
    file: str,
    games: Sequence[RecordedGame],
    rubric: DraftRubric,
    unreached: Sequence[Entry],
) -> str:
    # Files that every game has are also there for the games that are recorded later.
    shared = {
        name: text
        for name, text in games[0].files.items()
        if all(game.files.get(name) == text for game in games) and VISIBLE_SPACE not in text
    }
    text = heading(name, file)
    if shared:
        files = as_yaml({"files": {name: escaped(text) for name, text in shared.items()}})
        text += "\n" + textwrap.dedent(f" {files[1:]}")
    if rubric.entries or unreached:
        text += f"{_LINES}lines:\n" + "".join(map(_one_line, rubric.entries))
        text += _NEVER_PRINTED * bool(unreached) + "".join(map(_one_line, unreached))
    text += f"ending: {_scalar(rubric.ending)}\n" + rules_text(rubric.rules)
    entries, rules = [*map(_listed, [*rubric.entries, *unreached])], iter(rubric.rule_of)
    examples = [_example(game, shared, entries, rules) for game in games]
    return f"{text}{_EXAMPLES}examples:\n{_indented(examples)}"


def _example(
    game: RecordedGame, shared: dict[str, str], entries: list[Listed], rules: Iterator[str]
) -> Entry:
    transcript = ""
    for line, rule in zip(game.lines, rules, strict=False):
        fit = entry_for(entries, line)
        # A line names its rule only where it would be taken for another print's.
        is_clear = (fit[0].rule if fit else WORDING) == rule
        transcript += transcript_text([line])[:-1] + f"  # rule: {rule}" * (not is_clear) + "\n"
    entry = {
        "name": game.name,
        "args": list(game.args),
        "files": {name: text for name, text in game.files.items() if name not in shared},
        "writes": game.writes,
        "tolerance": game.tolerance,
    }
    return {key: value for key, value in entry.items() if value} | {"transcript": transcript}


def _listed(entry: Entry) -> Listed:
    rule = entry.get("rule", "")
    if "say" in entry:
        return Say(say=Template(entry["say"], "the draft"), rule=rule)
    return Prompt(ask=Template(entry["ask"], "the draft"), rule=rule)


def _indented(items: Sequence[Entry]) -> str:
    return "".join(
        textwrap.indent(as_yaml(item), "  ", lambda line: line != "\n") for item in items
    )


def _one_line(entry: Entry) -> str:
    pairs = (f"{key}: {_scalar(value, key in ('say', 'ask'))}" for key, value in entry.items())
    return f"  - {{{', '.join(pairs)}}}\n"


def _scalar(value: Any, is_quoted: bool = False) -> str:
    if isinstance(value, float):
        return f"{value:.12f}".rstrip("0")
    is_plain = isinstance(value, str) and re.fullmatch(r"\w[\w .-]*", value) and not is_quoted
    return str(value) if is_plain else json.dumps(value, ensure_ascii=not str(value).isprintable())
