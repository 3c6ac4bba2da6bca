"""What a solution uses each variable for: to hold a reply or a draw, as a key, or as a label."""

import ast
from collections.abc import Iterator
from functools import cached_property

from grader.python_source import closure
from grader.solution.data_flow import DataFlow
from grader.solution.structure import ASKING
from grader.solution.syntax import (
    DRAWS,
    Names,
    has_draw,
    is_reply,
    is_table,
    looked_up_by,
    name_of,
    names_in,
    stores,
    tested,
)

_WALKING = frozenset("enumerate range len zip items keys values".split())


class Outline(DataFlow):
    @cached_property
    def typed(self) -> Names:
        """The variables that hold a reply as it came, but for its case, or else a first value."""
        others = {
            name for name, value in self.flows if not (is_reply(value) or self.is_fixed(value))
        }
        return frozenset(name for name, value in self.flows if is_reply(value)) - others

    @cached_property
    def lessened(self) -> Names:
        """The variables that are set to a reply less 1."""
        return frozenset(
            name
            for node in self.nodes
            for name, value in stores(node)
            if isinstance(value, ast.BinOp) and ast.unparse(value).endswith(" - 1")
            if is_reply(value.left) or name_of(value.left) in self.typed
        )

    @cached_property
    def straight(self) -> Names:
        """The variables that hold a draw as it came."""
        calls = (node for node in self.nodes if isinstance(node, ast.Call))
        shuffles = (call.args[0] for call in calls if name_of(call) == "shuffle" and call.args)
        return frozenset(
            [*map(name_of, shuffles), *(name for name, value in self.flows if has_draw(value))]
        )

    @cached_property
    def drawn(self) -> Names:
        return self.spoilt(self.straight | DRAWS) - DRAWS

    @cached_property
    def labels(self) -> Names:
        """The parameters that are only ever given text written out, as in `show("Tax", tax)`."""
        others = {name for name, value in self.flows if type(getattr(value, "value", 0)) is not str}
        parameters = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return frozenset(name for name, _ in self.flows if name in parameters) - others

    @cached_property
    def captions(self) -> Names:
        """The variables that only go through a table, and the parameters only given constants."""
        own, others = set[str](), set[str]()
        for node in self.nodes:
            for name, value in self._flows(node):
                is_walk = isinstance(node, ast.For | ast.comprehension) and self._is_tour(value)
                is_given = isinstance(node, ast.Call) and self.is_fixed(value)
                (own if is_walk or is_given else others).add(name)
        return frozenset(own - others)

    def _is_tour(self, items: ast.AST) -> bool:
        return names_in(items) <= self.tables | self._constants | _WALKING - {"range", "len"}

    @cached_property
    def recited(self) -> Names:
        """The variables that only go through tables which are written out, as a quiz's do."""
        plain = self.variables | self._constants | _WALKING
        behind = {name: closure([name], self.uses) for name in self.variables - self.drawn}
        own = {name for name, used in behind.items() if used <= plain}
        return frozenset(own | self.tables - self.drawn)

    @cached_property
    def tested(self) -> Names:
        tests = (node for node in self.nodes if isinstance(node, ast.If | ast.IfExp | ast.While))
        return frozenset(name for test in tests for name in tested(test))

    @cached_property
    def keys(self) -> Names:
        """The variables that something is looked up by, and those that they come from."""
        return self.sources(name for node in self.nodes for name in looked_up_by(node))

    @cached_property
    def validated(self) -> Names:
        """The texts whose characters are tested by kind, for a verdict that does not show them."""
        tests = (x for x in self.nodes if isinstance(x, ast.Attribute) and hasattr(str, x.attr))
        inspected = (name for x in tests if x.attr.startswith("is") for name in names_in(x.value))
        prints = (x for x in self.nodes if isinstance(x, ast.Call) and name_of(x) == "print")
        return self.sources(inspected) - self.sources(name for x in prints for name in names_in(x))

    @cached_property
    def ranked(self) -> list[Names]:
        """The groups of variables that it sorts, or of which it takes the largest or smallest."""
        groups = []
        for call in (node for node in self.nodes if isinstance(node, ast.Call)):
            if name_of(call) in ("max", "min", "sorted", "sort"):
                given = call.args or [getattr(call.func, "value", call)]
                items = given if given[1:] else getattr(self._written_out(given[0]), "elts", [])
                groups.append(frozenset(x.id for x in items if isinstance(x, ast.Name)))
        return groups

    @cached_property
    def indexed(self) -> dict[str, int]:
        """For each variable that picks from a list which is written out, the list's length."""
        picks = (node for node in self.nodes if isinstance(node, ast.Subscript))
        return {
            name: len(table.elts)
            for node in picks
            if isinstance(table := self._written_out(node.value), ast.List | ast.Tuple)
            if not any(isinstance(part, ast.Mod | ast.FloorDiv) for part in ast.walk(node.slice))
            for name in names_in(node.slice)
        }

    def _written_out(self, value: ast.AST) -> ast.AST:
        """The list that a variable is given, or else the value itself."""
        pairs = (pair for node in self.nodes for pair in stores(node))
        own = (x for name, x in pairs if name == getattr(value, "id", None))
        return next((x for x in own if isinstance(x, ast.List | ast.Tuple)), value)

    def is_entry(self, node: ast.AST) -> bool:
        """Whether it is taken from a table that is written out, by a loop or by a key."""
        if isinstance(node, ast.Subscript):
            return name_of(node) in self._from_tables
        return not self.is_fixed(node) and getattr(node, "id", "") in self._from_tables

    @cached_property
    def _from_tables(self) -> Names:
        tables = (name for name, value in self.flows if any(map(is_table, ast.walk(value))))
        return self.spoilt(tables) - self.spoilt(ASKING | DRAWS) | self.tables

    def adds_blindly(self, node: ast.AST) -> bool:
        """Whether it sets an entry of a dict that starts empty, with no look at what is there."""
        match node:
            case ast.Assign([ast.Subscript(ast.Name() | ast.Attribute() as table)], value):
                name, block = name_of(table), self.block_of(node)
                beside = (value, *(statement for statement in block if statement is not node))
                is_tested = any(name in tested(fork) for fork in self.forks(node))
                is_used = is_tested or any(name in names_in(part) for part in beside)
                starts = (
                    ast.unparse(x) for own in self.nodes for to, x in stores(own) if to == name
                )
                return not is_used and not {"{}", "dict()"}.isdisjoint(starts)
        return False

    def steady_divisors(self, loop: ast.For) -> Iterator[ast.expr]:
        """Those that the loop neither sets nor tests, so that dividing could come before it."""
        parts = list(ast.walk(loop))
        tests = (tested(part) for part in parts if isinstance(part, ast.If | ast.IfExp))
        unsteady = self.assigned([loop]).union(*tests)
        for part in parts:
            if isinstance(part, ast.BinOp) and isinstance(part.op, ast.Div | ast.FloorDiv):
                calls = {name_of(x) for x in ast.walk(part.right) if isinstance(x, ast.Call)}
                if calls <= {"len"} and not names_in(part.right) & unsteady:
                    yield part.right
