"""Fills in the holes of a `say` or an `ask`, to give the forms in which its line is right."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any

from grader.judge.bounds import LONGEST_LINE, WAYS
from grader.judge.due import Form, Role, Step, Value
from grader.judge.models.tolerance import tolerated
from grader.judge.wording.frames import has_words, letters
from grader.judge.wording.values import atoms
from grader.spec.language.expressions import Expr, tree_of
from grader.spec.language.functions import Joined, ordered
from grader.spec.language.steps import Ask, Prompt, Say
from grader.spec.language.templates import Hole, Template
from grader.text import interleaved

# Gives a hole's value, and its text.
Fill = Callable[[Hole], tuple[Any, str]]

_NEGATIVE_ZERO = re.compile(r"-(?=0(\.0*)?(?![\d.]))")


class Phrase:
    """`lets` has the expression behind each variable that is set in just one place."""

    def __init__(self, source: Say | Ask | Prompt, lets: Mapping[str, Expr] | None = None) -> None:
        self.source = source
        self.template = source.say if isinstance(source, Say) else source.ask
        self.right = (self.template, *source.also)
        self._slips = source.slips if isinstance(source, Say) else ()
        self.tolerance = source.tolerance if isinstance(source, Say) else 0.0
        self.optional = set(source.optional)
        self._phrases: dict[Hole, list[str]] = {}
        for template in (*self.right, *self._slips):
            for before, hole in zip(template.literals, template.holes, strict=False):
                expr = (lets or {}).get(hole.expr.source, hole.expr)
                self._phrases[hole] = (
                    _phrases_in(expr) if "'" in expr.source or '"' in expr.source else []
                )
                if self._phrases[hole] and before[-1:].isalpha():
                    self.optional.add(hole.expr.source)  # The ending of a word, such as a plural.
        self.required = [
            h.expr.source for h in self.template.holes if h.expr.source not in self.optional
        ]

    def step(self, number: int, rule: str) -> Step:
        source = self.source
        return Step(
            number=number,
            role=Role.SAY if isinstance(source, Say) else Role.ASK,
            rule=rule,
            stop_rule=rule,
            words=tuple(template.literals for template in self.right),
            has_values=bool(self.required),
            is_read=bool(source.read),
            is_strict=isinstance(source, Say) and source.strict,
            is_optional=isinstance(source, Say) and source.may_be_left_out,
        )

    def forms(self, fill: Fill, printed: str = "") -> tuple[Form, ...]:
        """Numbers in `printed` that are within the step's tolerance stand for those due."""
        return tuple(
            _form(template, values, template in self._slips)
            for template in (*self.right, *self._slips)
            for options in [[self._values(hole, fill, printed) for hole in template.holes]]
            for values in islice(product(*options), WAYS)
        )

    def sketch(self, fill: Callable[[Hole], tuple[Any, str] | None]) -> Form:
        """`fill` gives None for a value that is the program's to choose."""
        values = [
            self._value(hole, *filled)
            if (filled := fill(hole))
            else _unknown(hole, self.source.read)
            for hole in self.template.holes
        ]
        shown = (value.shown for value in values)
        text = interleaved(self.template.literals, shown)
        return Form(text, self.template.literals, tuple(values))

    def _values(self, hole: Hole, fill: Fill, printed: str) -> list[Value]:
        raw, shown = fill(hole)
        value = self._value(hole, raw, shown)
        values = [value]
        if self.tolerance:
            values = tolerated(hole, raw, value, printed[:LONGEST_LINE], self.tolerance)
        if isinstance(raw, float) and _NEGATIVE_ZERO.search(shown):
            # Whether a zero keeps its sign depends on the order of the arithmetic.
            values.append(value._replace(shown=hole.show(0.0)))
        return values

    def _value(self, hole: Hole, raw: Any, shown: str) -> Value:
        name, is_optional = hole.expr.source, hole.expr.source in self.optional
        value = value_of(raw, shown, name)._replace(is_optional=is_optional)
        if value.type == "number":
            return value
        others = {word for other in self._phrases[hole] if other != shown for word in other.split()}
        names = [word for word in shown.split() if word.isalpha() and word not in others]
        short_names = tuple(names) if shown in self._phrases[hole] and " " in shown.strip() else ()
        return value._replace(any_case=self._is_any_case(hole), short_names=short_names)

    def _is_any_case(self, hole: Hole) -> bool:
        return any(self.source.read.get(name) in ("word", "letters") for name in hole.expr.names)


def value_of(raw: Any, shown: str, name: str) -> Value:
    if isinstance(raw, Joined | list | tuple | set | dict):
        found = tuple(atom.text for item in _items(raw) for atom in atoms(item))
        # The word in "Ann and Bo" is no further item.
        has_joint = isinstance(raw, Joined) and letters(shown) != letters(*raw.items)
        value = Value(shown, "sequence", found, name, short_names=(re.escape(shown),) * has_joint)
        if isinstance(raw, Joined) and any(map(has_words, raw.items)):
            return value._replace(joint=raw.separator)
        return value
    grouped = atoms(shown, grouped=True)
    if len(grouped) == 1 and grouped[0].text[-1].isdecimal():
        return Value(shown, "number", (grouped[0].text,), name)
    return Value(shown, "text", tuple(atom.text for atom in atoms(shown)), name)


def _form(template: Template, values: Iterable[Value], is_slip: bool) -> Form:
    text, words, kept, indent = template.literals[0], [template.literals[0]], list[Value](), None
    for hole, value, literal in zip(template.holes, values, template.literals[1:], strict=True):
        if not (text or hole.format or value.shown[:1].strip()) and value.type == "text":
            indent = len(value.shown + literal) - len((value.shown + literal).lstrip(" "))
        text += value.shown + literal
        last = kept[-1] if kept and not words[-1] else None
        if (
            last
            and last.type == value.type == "text"
            and not (last.is_optional or value.is_optional)
        ):
            # With nothing between them, two pieces of text are one to whoever reads the line.
            kept[-1] = last._replace(shown=last.shown + value.shown, atoms=last.atoms + value.atoms)
            words[-1] = literal
        else:
            kept.append(value)
            words.append(literal)
    return Form(text, tuple(words), tuple(kept), indent, is_slip)


def _unknown(hole: Hole, read: Mapping[str, str]) -> Value:
    names = sorted(read.keys() & set(hole.expr.names) or hole.expr.names)
    name = names[0].replace("_", " ") if len(names) == 1 else "value"
    return Value(f"<{name}>", "unknown", (), name)


def _phrases_in(expr: Expr) -> list[str]:
    """The author's own phrases, if the expression does nothing but choose among them."""

    def choices(node: ast.expr) -> list[ast.expr]:
        match node:
            case ast.IfExp(_, first, second):
                return choices(first) + choices(second)
            case ast.Subscript(ast.Dict(_, items) | ast.List(items) | ast.Tuple(items)):
                return items
        return [node]

    nodes = choices(tree_of(expr.source))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant)]
    phrases = [text for text in texts if isinstance(text, str)]
    return phrases if len(phrases) == len(nodes) > 1 else []


def _items(value: Any) -> Iterator[str]:
    if isinstance(value, Joined):
        yield from (part for item in value.items for part in _items(item))
    elif isinstance(value, list | tuple | set | dict):
        for item in value.items() if isinstance(value, dict) else ordered(value):
            yield from _items(item)
    else:
        yield str(value)
