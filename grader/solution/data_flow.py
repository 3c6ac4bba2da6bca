"""What each variable of a solution is worked out from.

Variables are known by name alone, whatever their scope. An attribute goes by its own name, and a
function's name stands for what it returns. That can link too much, and never too little.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from grader.python_source import closure
from grader.solution.structure import ASKING, Structure
from grader.solution.syntax import (
    Function,
    Names,
    name_of,
    names_in,
    returns_a_value,
    stored_in,
    stores,
    tested,
)
from grader.solution.undecided import Place


class DataFlow(Structure):
    @cached_property
    def uses(self) -> dict[str, set[str]]:
        uses: dict[str, set[str]] = defaultdict(set)
        for node in self.nodes:
            for name, value in self._flows(node):
                # The model follows a judged test the program's way, so it needs no link.
                tests = (f for f in self.forks(node) if isinstance(f, ast.If | ast.While))
                silent = (test.test for test in tests if not self.is_judged(test))
                uses[name] |= {used for part in (value, *silent) for used in names_in(part)}
        return dict(uses)

    @cached_property
    def variables(self) -> Names:
        modules = {node.name for node in self.nodes if isinstance(node, ast.alias)}
        own = {function.name for function in self.functions}
        return frozenset(self.uses) - self._constants - (modules - own) - {"self"}

    def sources(self, names: Iterable[str]) -> Names:
        return closure(names, self.uses) & self.variables

    def spoilt(self, names: Iterable[str]) -> Names:
        return closure(names, self._users)

    def behind(self, node: ast.AST) -> Names:
        """All the names that a test or a comparison goes by, however far back."""
        return closure(tested(node) or names_in(node), self.uses)

    def assigned(self, nodes: Iterable[ast.AST], *, in_calls: bool = True) -> Names:
        """What these statements set, themselves or through the functions that they call."""
        nodes = list(nodes)
        called = closure((name for node in nodes for name in names_in(node)), self._mentions)
        returning = (self._left_by(n) for own in nodes for n in ast.walk(own) if returns_a_value(n))
        nodes += [function for function in self.functions if in_calls and function.name in called]
        stored = (name for node in nodes for name in stored_in(node))
        return frozenset([*stored, *(getattr(function, "name", "") for function in returning)])

    def set_outside(self, loop: ast.AST) -> Names:
        """What is set other than in a loop or a function that it calls, and so outlasts a pass."""
        called = closure(names_in(loop), self._mentions)
        parts = [
            loop,
            *(function for function in self.functions if self._called_as(function) in called),
        ]
        inside = {node for part in parts for node in ast.walk(part)}
        names = (name for node in self.nodes if node not in inside for name, _ in stores(node))
        return frozenset(names) - self.tables

    def read_into(self, place: Place) -> Names:
        """The variables that a statement sets from a reply, or the parameters that take it."""
        if isinstance(statement := self.statements[place], ast.Assign):
            return self.assigned([statement])
        own = (node for node in self.nodes if self.places[node] == place)
        given = (pair for call in own if isinstance(call, ast.Call) for pair in self._flows(call))
        return frozenset(name for name, value in given if names_in(value) & ASKING)

    def taken_from(self, names: Names) -> Names:
        """The variables that are set to these, or to parts of them, with no arithmetic."""
        pairs = (pair for x in self.nodes if isinstance(x, ast.Assign) for pair in stores(x))
        return frozenset(
            name
            for name, value in pairs
            if frozenset() < names_in(value) & self.variables <= names
            if not any(isinstance(part, ast.BinOp) for part in ast.walk(value))
        )

    def at_call(self, names: Names, stack: Sequence[Place]) -> Names:
        """With the caller's own variables in place of a function's parameters."""
        calls = [node for place in stack[1:2] for node in ast.walk(self.statements[place])]
        *_, function = self.statements[stack[0]], *self.around(self.statements[stack[0]])
        own = {arg.arg for arg in function.args.args} if isinstance(function, Function) else set()
        given = [pair for call in calls if isinstance(call, ast.Call) for pair in self._flows(call)]
        passed = {name: names_in(value) & self.variables for name, value in given if name in own}
        return frozenset(other for name in names for other in passed.get(name, [name]))

    def stood_for(self, names: Names) -> Names:
        """A parameter is still the caller's variable, and a loop's item is still its list's."""
        return names | closure(names, self._stand_ins) & self.variables

    @cached_property
    def counters(self) -> Names:
        loops = (x for x in self.nodes if isinstance(x, ast.For) and name_of(x.iter) == "range")
        return frozenset(name_of(loop.target) for loop in loops)

    @cached_property
    def flows(self) -> list[tuple[str, ast.AST]]:
        """Each variable, with each expression that it is set from."""
        return [pair for node in self.nodes for pair in self._flows(node)]

    @cached_property
    def _stand_ins(self) -> dict[str, set[str]]:
        loops = (node for node in self.nodes if isinstance(node, ast.For))
        items = {name for loop in loops for name, _ in stores(loop)} - self.counters
        parameters = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return {name: self.uses[name] for name in (items | parameters) & self.uses.keys()}

    def _flows(self, node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
        yield from stores(node)
        if isinstance(node, ast.Return) and node.value:
            yield getattr(self._left_by(node), "name", ""), node.value
        if isinstance(node, ast.Call):
            yield from self._arguments(node)

    def _arguments(self, call: ast.Call) -> Iterator[tuple[str, ast.AST]]:
        for function in self.functions:
            if name_of(call) == self._called_as(function):
                names = [arg.arg for arg in function.args.args if arg.arg != "self"]
                yield from zip(names, call.args, strict=False)
                yield from ((named.arg, named.value) for named in call.keywords if named.arg)

    @cached_property
    def _users(self) -> dict[str, set[str]]:
        users = defaultdict(set)
        for name, used in self.uses.items():
            for other in used - {"self"}:
                users[other].add(name)
        return users
