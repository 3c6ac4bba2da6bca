"""Rewrites what an inherited handout repeats of its spec, so that students read today's rules."""

import re
from collections.abc import Iterator

from grader.authoring.adapt.handout_parts import (
    README,
    TEXT_BLOCK,
    forms_of,
    lines_of,
    marks_in,
    statements,
    worth,
)
from grader.judge.models.retell import current_examples
from grader.spec.convert import Converter
from grader.spec.model import Rule, Spec
from grader.text import decode, points, unix_lines


def is_inherited(spec: Spec) -> bool:
    converter = Converter()
    return "handout" not in converter.entries(converter.read(spec.path))


def brought_up_to_date(spec: Spec, name: str, data: bytes) -> bytes:
    """One file of the handout. A handout that is the spec's own is its author's to change."""
    if name not in (README, spec.file) or not is_inherited(spec):
        return data
    decoded = decode(data)
    text = old = unix_lines(decoded.text)
    for pattern, due in statements(spec):
        text = pattern.sub(due.replace("\\", "\\\\"), text)
    if name == README:
        text = "\n".join(_with_marks(spec, _with_transcripts(spec, text)))
    return data if text == old else text.encode()


def _with_transcripts(spec: Spec, text: str) -> str:
    retold = {
        tuple(before): after
        for old, new in zip(spec.examples, current_examples(spec), strict=True)
        for before, after in zip(forms_of(old), forms_of(new), strict=True)
        if before != after
    }

    def replaced(block: re.Match[str]) -> str:
        lines = retold.get(tuple(lines_of(block)))
        fenced = ("```text", *(lines or ()), "```")
        return "\n".join(block[1] + line for line in fenced) if lines else block[0]

    return TEXT_BLOCK.sub(replaced, text)


def _with_marks(spec: Spec, text: str) -> Iterator[str]:
    """Only a table that names its rules can be followed."""
    rows = {row.line: row.cells for row in marks_in(text) if "rule" in row.cells}
    rules = {rule.id: rule for rule in spec.rules}
    listed = {cells["rule"] for cells in rows.values()}
    for number, line in enumerate(text.split("\n")):
        if (cells := rows.get(number)) is None:
            yield line
            continue
        if rule := rules.get(cells["rule"]):
            yield line if worth(cells) == rule.points else _repriced(line, cells, rule)
        if number == max(rows):
            yield from (_new_row(cells, rule) for rule in spec.rules if rule.id not in listed)


def _repriced(line: str, cells: dict[str, str], rule: Rule) -> str:
    written = line.strip().strip("|").split("|")
    written[list(cells).index("points")] = f" {points(rule.points)} "
    return f"|{'|'.join(written)}|"


def _new_row(like: dict[str, str], rule: Rule) -> str:
    known = {"rule": f"`{rule.id}`", "points": points(rule.points)}
    sentence = rule.title.replace("|", "\\|") + "."
    return f"| {' | '.join(known.get(column, sentence) for column in like)} |"
