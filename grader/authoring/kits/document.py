"""A program's spec as plain dicts, lists and text: one document, with no comment and no base."""

import re
from typing import Any

import yaml

from grader.spec.convert import Converter
from grader.spec.model import Spec

Document = dict[str, Any]


class _Number(str):
    """Written without quotes, which under `data:` is what makes it a number."""


class _Dumper(yaml.SafeDumper):
    pass


def _represent_number(dumper: yaml.SafeDumper, number: _Number) -> yaml.Node:
    kind = "float" if "." in number else "int"
    return dumper.represent_scalar(f"tag:yaml.org,2002:{kind}", str(number))


_Dumper.add_representer(_Number, _represent_number)


def flatten(spec: Spec) -> Document:
    document: Document = {}
    # A spec's sources start with its own file, and go on through those that it extends.
    for path in spec.sources:
        own = _plain(Converter().read(path))
        document = own | document
        if "extends" not in own:
            break
    for key in ("extends", "without", "handout"):
        document.pop(key, None)
    kept = {rule.id for rule in spec.rules}
    document["rules"] = [rule for rule in listed(document, "rules") if rule["id"] in kept]
    return document


def listed(holder: Document, key: str) -> list[Any]:
    """Wherever a spec takes a list, it also takes one item alone."""
    value = holder.get(key, [])
    return value if isinstance(value, list) else [value]


def dump(document: Document) -> bytes:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=2**30).encode()


def _plain(node: yaml.Node) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {key.value: _plain(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    assert isinstance(node, yaml.ScalarNode)
    is_number = not node.style and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", node.value)
    return _Number(node.value) if is_number else node.value
