"""The `# rule:` comments of a solution, and the statements that each is about."""

import ast
import re
import tokenize
from collections.abc import Iterator

from grader.solution.structure import Structure
from grader.solution.undecided import Place

_RULE = re.compile(r"#\s*rule:\s*(\w[\w.-]*\w|\w)")


class RuleComments:
    def __init__(self, source: Structure) -> None:
        self._source = source
        self.rules = {
            statement: named[1]
            for file, text in source.texts.items()
            for token in tokenize.generate_tokens(iter(text.splitlines(True)).__next__)
            if token.type == tokenize.COMMENT and (named := _RULE.search(token.string))
            for statement in self._about(file, token)
        }

    def rule_at(self, place: Place) -> str:
        """That which the statement names, or else a branch or a function round it."""
        parents, places = self._source.parents, self._source.places
        node: ast.AST | None = self._source.statements.get(place)
        while node in parents:
            outer = parents[node]
            if node in self.rules:
                return self.rules[node]
            # The comment on an `if` is not about its `else`.
            while (
                isinstance(outer, ast.If) and node in outer.orelse and places[node] != places[outer]
            ):
                node, outer = outer, parents[outer]
            node = outer
        return ""

    def _about(self, file: str, comment: tokenize.TokenInfo) -> Iterator[ast.stmt]:
        """One on a line of its own is about the next statement, and one after `else:` about all
        those below it.
        """
        source, (line, column) = self._source, comment.start
        before = comment.line[:column].strip()
        is_header = not before or before.startswith(("else", "except", "case "))
        below = (at for at in source.statements if at[0] == file and at[1] > line)
        place = min(below, default=("", 0)) if is_header else (file, line)
        if first := source.statements.get(place):
            while (
                isinstance(outer := source.parents[first], ast.If)
                and source.places[outer] == source.places[first]
            ):
                first = outer
            yield from source.block_of(first) if before and is_header else [first]
