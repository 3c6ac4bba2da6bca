"""The numbers and texts that a solution has written out. Fresh replies are made of them."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from grader.solution.syntax import Names, is_table, name_of

_SEEKING = ("startswith", "endswith")


class Literals:
    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self._trees = list(trees)
        self._nodes = [node for tree in self._trees for node in ast.walk(tree)]

    @cached_property
    def entries(self) -> set[float]:
        """The numbers in its tables."""
        return set(_numbers_in(table for table in self._nodes if is_table(table)))

    @cached_property
    def numbers(self) -> list[float]:
        """The other numbers that it has written out."""
        every = Counter(_numbers_in(self._trees))
        return sorted(every - Counter(_numbers_in(filter(is_table, self._nodes))))

    @cached_property
    def word_lists(self) -> dict[str, list[str]]:
        """For each word of a list that is written out, that list."""
        lists = (node.elts for node in self._nodes if isinstance(node, ast.List | ast.Tuple))
        values = ([getattr(item, "value", None) for item in items] for items in lists)
        texts = ([word for word in own if isinstance(word, str)] for own in values)
        return {word: own for own in texts for word in own if word.isalpha()}

    @cached_property
    def keywords(self) -> Names:
        """The words that some text is held against, in small letters."""
        return frozenset(text.strip().lower() for text in self.sought)

    @cached_property
    def sought(self) -> list[str]:
        """The texts that some other is held against."""
        calls = (x for x in self._nodes if isinstance(x, ast.Call) and name_of(x) in _SEEKING)
        tests = (x for x in self._nodes if isinstance(x, ast.Compare | ast.MatchValue))
        texts = (getattr(part, "value", 0) for test in (*calls, *tests) for part in ast.walk(test))
        return sorted(
            {x for x in texts if isinstance(x, str) and x.isprintable()} - {"", "__main__"}
        )


def _numbers_in(roots: Iterable[ast.AST]) -> Iterator[float]:
    parts = (part for root in roots for part in ast.walk(root) if isinstance(part, ast.Constant))
    values: Iterator[Any] = (part.value for part in parts)
    return (value for value in values if type(value) in (int, float))
