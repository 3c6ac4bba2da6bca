"""Where each statement of a solution stands, what leads to it, and what is fixed."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import product

from grader.errors import SpecError
from grader.python_source import closure, source_text, syntax_error
from grader.solution.literals import Literals
from grader.solution.syntax import (
    Function,
    Jump,
    Loop,
    Names,
    blocks_of,
    branch_of,
    is_of_text,
    jumping_past,
    lines_of,
    name_of,
    names_in,
    parsed,
    stores,
)
from grader.solution.undecided import Place

ASKING = frozenset({"input", "stdin"})
_ON_SCREEN = ASKING | {"print", "stdout", "stderr", "exit", "quit"}


class Structure:
    def __init__(self, sources: Mapping[str, bytes]) -> None:
        self.texts = {file: source_text(data) for file, data in sources.items()}
        for file, data in sources.items():
            if error := syntax_error(data):
                raise SpecError(f"{file}:{error.lineno or 1}: Python cannot read this: {error.msg}")
        self.trees = {file: parsed(text) for file, text in self.texts.items()}
        self.nodes = [node for tree in self.trees.values() for node in ast.walk(tree)]
        self.literals = Literals(self.trees.values())
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.functions = [node for node in self.nodes if isinstance(node, Function)]
        self.places: dict[ast.AST, Place] = {}
        # By each of its lines, the innermost statement.
        self.statements: dict[Place, ast.stmt] = {}
        for file, tree in self.trees.items():
            for node in ast.walk(tree):
                self.places[node] = file, getattr(node, "lineno", 1)
                for line in lines_of(node) if isinstance(node, ast.stmt) else ():
                    self.statements[file, line] = node  # type: ignore[assignment]
        self.asking = self._with_callers(ASKING)
        self.on_screen = self._with_callers(_ON_SCREEN)
        self._find_constants()

    def source(self, place: Place) -> str:
        return self.texts[place[0]].split("\n")[place[1] - 1].partition("  #")[0].strip()

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Innermost first, as far as its function."""
        while node in self.parents and not isinstance(node, Function):
            yield (node := self.parents[node])

    def block_of(self, statement: ast.AST) -> list[ast.stmt]:
        return next(block for block in blocks_of(self.parents[statement]) if statement in block)

    def forks(self, node: ast.AST) -> Iterator[ast.AST]:
        """The tests, loops and handlers that decide whether a statement is reached."""
        for outer in self.around(node):
            is_test = isinstance(outer, ast.If) and not self.is_guard(outer)
            if is_test or isinstance(outer, Loop | ast.ExceptHandler | ast.Match):
                yield outer
            block = next((part for part in blocks_of(outer) if node in part), [])
            for earlier in block[: block.index(node)] if block else ():
                yield from jumping_past(earlier)
            node = outer

    def forks_of(self, stack: Iterable[Place]) -> list[ast.AST]:
        """Those of each call that is under way, innermost first."""
        return [fork for place in stack for fork in self.forks(self.statements[place])]

    def beside(self, branch: list[ast.stmt]) -> Iterator[ast.stmt]:
        """The statements of the other branches, apart from those that hold it or that it holds."""
        around = {branch[0], *self.around(branch[0])}
        for node, way in product(self.nodes, (True, False)):
            other = branch_of(node, way)
            if around.isdisjoint(other) and {node, *self.around(node)}.isdisjoint(branch):
                yield from other

    def is_fixed(self, node: ast.AST) -> bool:
        """Whether its value is the same in every game, as that of `"-" * WIDTH` is."""
        return all(
            part.id in self._constants
            if isinstance(part, ast.Name)
            else not isinstance(part, ast.Call) or is_of_text(part)
            for part in ast.walk(node)
        )

    def is_written(self, node: ast.AST) -> bool:
        """Whether it is fixed, or is a range or a table that is written out."""
        if isinstance(node, ast.Call) and name_of(node) == "range":
            return all(map(self.is_fixed, node.args))
        return self.is_fixed(node) or (isinstance(node, ast.Name) and node.id in self.tables)

    def is_guard(self, node: ast.If | ast.IfExp | ast.While) -> bool:
        """Whether it always goes one way, as `while True` and the test of `__name__` do."""
        return self.is_fixed(node.test) or "__name__" in names_in(node.test)

    def is_judged(self, node: ast.If | Loop) -> bool:
        """Whether going the other way would change which lines are printed."""
        if not isinstance(node, ast.For) and self.is_guard(node):
            return False
        if names_in(node) & self.on_screen:
            return True
        jumps = [part for part in ast.walk(node) if isinstance(part, Jump)]
        return isinstance(node, ast.If) and any(
            isinstance(jump, ast.Raise) or names_in(self._left_by(jump)) & self.on_screen
            for jump in jumps
        )

    def is_last_elif(self, node: ast.AST) -> bool:
        is_elif = getattr(self.parents[node], "orelse", None) == [node]
        return isinstance(node, ast.If) and is_elif and not node.orelse and self.is_judged(node)

    def is_last_choice(self, node: ast.AST) -> bool:
        """As `elif command == "list"` is, with no `else` below it."""
        match node:
            case ast.If(ast.Compare(_, [ast.Eq()]), _, []):
                return getattr(self.parents[node], "orelse", None) == [node]
        return False

    def asks_each_time(self, loop: ast.AST) -> bool:
        """`for n in range(int(input()))` asks only once."""
        parts = loop.body if isinstance(loop, ast.For) else [loop]
        return any(names_in(part) & self.asking for part in parts)

    def only_asks_again(self, loop: ast.AST) -> bool:
        if not isinstance(loop, ast.While) or self.is_guard(loop):
            return False
        is_plain = all(isinstance(x, ast.Expr | ast.Assign) for x in loop.body)
        work = [statement for statement in loop.body if names_in(statement) != {"print"}]
        asking = [part for part in (loop.test, *work) if names_in(part) & self.asking]
        # A loop that plays a game and then offers another asks in two places.
        is_twice = any(isinstance(part, ast.Expr) for part in asking) and bool(asking[1:])
        return is_plain and len(work) < 4 and bool(asking) and not is_twice

    def mentioned_by(self, function: str) -> Names:
        return closure([function], self._mentions)

    def bound_in(self, function: Function) -> Names:
        names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
        return frozenset(name.id for name in names if isinstance(name.ctx, ast.Store))

    def _left_by(self, jump: ast.AST) -> ast.AST:
        kind = Loop if isinstance(jump, ast.Break | ast.Continue) else Function
        return next((outer for outer in self.around(jump) if isinstance(outer, kind)), jump)

    @cached_property
    def _mentions(self) -> dict[str, set[str]]:
        mentions: dict[str, set[str]] = defaultdict(set)
        for function in self.functions:
            mentions[self._called_as(function)] |= names_in(function)
        return mentions

    def _called_as(self, function: Function) -> str:
        owner = self.parents[function]
        is_maker = function.name == "__init__" and isinstance(owner, ast.ClassDef)
        return getattr(owner, "name", "") if is_maker else function.name

    def _with_callers(self, names: Names) -> Names:
        callers = (name for name in self._mentions if self.mentioned_by(name) & names)
        return names | set(callers)

    def _find_constants(self) -> None:
        times = Counter(name for node in self.nodes for name, _ in stores(node))
        times.update(node.arg for node in self.nodes if isinstance(node, ast.arg))
        self._constants: set[str] = set()
        # Lists and dicts that are written out once, and never changed by their own names.
        self.tables: set[str] = set()
        tops = [node for tree in self.trees.values() for node in tree.body]
        # A function may name a number too.
        inner = (
            node for own in self.functions for node in own.body if isinstance(node, ast.Assign)
        )
        numbers = (x for x in inner if type(getattr(x.value, "value", None)) in (int, float))
        for node in (*tops, *numbers):
            for name, value in stores(node) if isinstance(node, ast.Assign) else ():
                is_mutable = any(isinstance(part, ast.List | ast.Dict) for part in ast.walk(value))
                if times[name] == 1 and self.is_fixed(value):
                    (self.tables if is_mutable else self._constants).add(name)
