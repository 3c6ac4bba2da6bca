"""Writes again the parts of a drafted assignment that follow from its solution."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

import yaml
from msgspec.structs import replace
from yaml.reader import Reader

from grader.drafting import function_tests
from grader.drafting.games import screen_of
from grader.drafting.record.example_text import transcript_text
from grader.errors import GraderError
from grader.judge.models.solution import model_of
from grader.python_source import source_text
from grader.spec.model import Spec
from grader.spec.pytest_files import selections


def with_fresh_examples(spec: Spec) -> Spec:
    """With the examples as the solution plays them now."""
    games = model_of(spec).examples
    examples = (
        replace(
            example,
            transcript=example.transcript
            if tuple(screen_of(game)) == example.lines
            else transcript_text(screen_of(game)),
            writes={name: game.trace.written.get(name, "") for name in example.writes},
        )
        for example, game in ((example, games[example.name]) for example in spec.examples)
    )
    return replace(spec, examples=tuple(examples))


def with_fresh_covers(spec: Spec, data: bytes) -> bytes:
    """The spec's file, in which `covers` names each reworded line as it is now."""
    reworded, encoding = model_of(spec).known.named.reworded, Reader(data).encoding
    text = data.decode(encoding)
    rules = _under("rules", list(yaml.compose_all(text, yaml.BaseLoader)))
    for node in reversed(list(_under("covers", list(rules)))):
        if new := reworded.get(node.value):
            quoted = json.dumps(new, ensure_ascii=False)
            text = text[: node.start_mark.index] + quoted + text[node.end_mark.index :]
    return text.encode(encoding)


def fresh_tests(spec: Spec) -> Iterator[tuple[Path, bytes]]:
    """Unless the author has made the file their own."""
    chosen = [own for rule in spec.rules for own in selections(rule.tests)]
    for path in {
        own.path for own in chosen if function_tests.MARK in source_text(own.path.read_bytes())
    }:
        calls = function_tests.calls_of(model_of(spec).survey)
        text = function_tests.tests_text(
            Path(spec.file).stem, calls, function_tests.required_by(spec)
        )
        names = {"", *(getattr(node, "name", "") for node in ast.parse(text).body)}
        for own in chosen:
            if own.path == path and own.node_id.partition("::")[2] not in names:
                raise GraderError(
                    f"The solution no longer has a function for {own.node_id}. "
                    "Take that test out of the spec, and refresh again."
                )
        yield path, text.encode()


def _under(key: str, mappings: list[yaml.Node]) -> Iterator[yaml.Node]:
    """The items of each mapping's list of that name."""
    for value in (value for own in mappings for name, value in own.value if name.value == key):
        yield from value.value if isinstance(value, yaml.SequenceNode) else [value]
