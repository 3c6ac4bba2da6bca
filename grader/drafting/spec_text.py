"""Writes a drafted spec as YAML that is meant to be read and edited."""

import json
import textwrap
from collections.abc import Mapping, Sequence

from grader.drafting.record.insert import as_yaml
from grader.drafting.rubric import FLOW, Entry
from grader.drafting.scaffold import SCHEMA_COMMENT, title_for
from grader.spec.model import SPEC_FORMAT

_RULES = """
# Change the names, titles and points as you like, and then run `grader refresh`. `covers` has the
# solution's lines that belong to a rule. A rule may also have a `hint`, and `partial: true`.
"""
_EXAMPLES = """
# The sample games. Programs are graded on fresh ones, whose replies and files are modelled on
# these. `grader record` adds another.
"""


def spec_text(
    name: str,
    file: str,
    rules: Sequence[Entry],
    examples: Sequence[Entry],
    functions: Mapping[str, Sequence[str]],
    is_searched: bool,
) -> str:
    """`functions` has, for a rule, the signatures of those that it tests."""
    keys = {
        "format": SPEC_FORMAT,
        "name": name,
        "title": title_for(name),
        "file": file,
        "handout": "handout",
        "solution": f"reference/{file}",
        **({"draws": "searched"} if is_searched else {}),
        "ending": FLOW,
        "trim": True,
        # Lines left in for debugging should cost `wording`, and not stop the program.
        "limits": {"output_kb": 256},
    }
    text = SCHEMA_COMMENT + textwrap.dedent(f" {as_yaml(keys)[1:]}") + f"{_RULES}rules:\n"
    for rule in rules:
        text += _item(rule)
        if offered := functions.get(rule["id"]):
            text += "    # To require these functions, uncomment this and run `grader refresh`:\n"
            text += f"    # defines: {json.dumps(list(offered), ensure_ascii=False)}\n"
    return f"{text}{_EXAMPLES}examples:\n{''.join(map(_item, examples))}"


def _item(entry: Entry) -> str:
    return textwrap.indent(as_yaml(entry), "  ", lambda line: line != "\n")
