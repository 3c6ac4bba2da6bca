"""What a solution's source shows: where each statement stands, and what depends on what.

Variables are known by name alone, whatever their scope. An attribute goes by its own name, and a
function's name stands for what it returns. That can link too much, and never too little.
"""

import ast
import re
import tokenize
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

from grader.errors import SpecError
from grader.python_source import closure, source_text, syntax_error
from grader.solution.literals import Literals
from grader.solution.syntax import (
    DRAWS,
    Function,
    Jump,
    Loop,
    Names,
    blocks_of,
    branch_of,
    has_draw,
    is_of_text,
    is_reply,
    is_table,
    jumping_past,
    lines_of,
    looked_up_by,
    name_of,
    names_in,
    parsed,
    returns_a_value,
    stored_in,
    stores,
    tested,
)
from grader.solution.undecided import Place

_ASKING = frozenset({"input", "stdin"})
_ON_SCREEN = _ASKING | {"print", "stdout", "stderr", "exit", "quit"}
_WALKING = frozenset("enumerate range len zip items keys values".split())
_RULE = re.compile(r"#\s*rule:\s*(\w[\w.-]*\w|\w)")


class Outline:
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
        self.asking = self._with_callers(_ASKING)
        self.on_screen = self._with_callers(_ON_SCREEN)
        self._find_constants()

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Innermost first, as far as its function."""
        while node in self.parents and not isinstance(node, Function):
            yield (node := self.parents[node])

    def source(self, place: Place) -> str:
        return self.texts[place[0]].split("\n")[place[1] - 1].partition("  #")[0].strip()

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

    def is_entry(self, node: ast.AST) -> bool:
        """Whether it is taken from a table that is written out, by a loop or by a key."""
        if isinstance(node, ast.Subscript):
            return name_of(node) in self._from_tables
        return not self.is_fixed(node) and getattr(node, "id", "") in self._from_tables

    @cached_property
    def _from_tables(self) -> Names:
        flows = [pair for node in self.nodes for pair in self._flows(node)]
        tables = (name for name, value in flows if any(map(is_table, ast.walk(value))))
        return self.spoilt(tables) - self.spoilt(_ASKING | DRAWS) | self.tables

    def behind(self, node: ast.AST) -> Names:
        """All the names that a test or a comparison goes by, however far back."""
        return closure(tested(node) or names_in(node), self.uses)

    def is_last_elif(self, node: ast.AST) -> bool:
        is_elif = getattr(self.parents[node], "orelse", None) == [node]
        return isinstance(node, ast.If) and is_elif and not node.orelse and self.is_judged(node)

    def is_last_choice(self, node: ast.AST) -> bool:
        """As `elif command == "list"` is, with no `else` below it."""
        match node:
            case ast.If(ast.Compare(_, [ast.Eq()]), _, []):
                return getattr(self.parents[node], "orelse", None) == [node]
        return False

    def is_guard(self, node: ast.If | ast.IfExp | ast.While) -> bool:
        """Whether it always goes one way, as `while True` and the test of `__name__` do."""
        return self.is_fixed(node.test) or "__name__" in names_in(node.test)

    def asks_each_time(self, loop: ast.AST) -> bool:
        """`for n in range(int(input()))` asks only once."""
        parts = loop.body if isinstance(loop, ast.For) else [loop]
        return any(names_in(part) & self.asking for part in parts)

    def only_asks_again(self, loop: ast.AST) -> bool:
        if not isinstance(loop, ast.While) or self.is_guard(loop):
            return False
        is_plain = all(isinstance(x, ast.Expr | ast.Assign) for x in loop.body)
        work = [statement for statement in loop.body if names_in(statement) != {"print"}]
        return is_plain and len(work) < 4 and bool(names_in(loop) & self.asking)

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

    def beside(self, branch: list[ast.stmt]) -> Iterator[ast.stmt]:
        """The statements of the other branches, apart from those that hold it or that it holds."""
        around = {branch[0], *self.around(branch[0])}
        for node, way in product(self.nodes, (True, False)):
            other = branch_of(node, way)
            if around.isdisjoint(other) and {node, *self.around(node)}.isdisjoint(branch):
                yield from other

    def forks_of(self, stack: Iterable[Place]) -> list[ast.AST]:
        """Those of each call that is under way, innermost first."""
        return [fork for place in stack for fork in self.forks(self.statements[place])]

    def assigned(self, nodes: Iterable[ast.AST], *, in_calls: bool = True) -> Names:
        """What these statements set, themselves or through the functions that they call."""
        nodes = list(nodes)
        called = closure((name for node in nodes for name in names_in(node)), self._mentions)
        returning = (self._left_by(n) for own in nodes for n in ast.walk(own) if returns_a_value(n))
        nodes += [function for function in self.functions if in_calls and function.name in called]
        stored = (name for node in nodes for name in stored_in(node))
        return frozenset([*stored, *(getattr(function, "name", "") for function in returning)])

    def read_into(self, place: Place) -> Names:
        """The variables that a statement sets from a reply, or the parameters that take it."""
        if isinstance(statement := self.statements[place], ast.Assign):
            return self.assigned([statement])
        own = (node for node in self.nodes if self.places[node] == place)
        given = (pair for call in own if isinstance(call, ast.Call) for pair in self._flows(call))
        return frozenset(name for name, value in given if names_in(value) & _ASKING)

    def taken_from(self, names: Names) -> Names:
        """The variables that are set to these, or to parts of them, with no arithmetic."""
        pairs = (pair for x in self.nodes if isinstance(x, ast.Assign) for pair in stores(x))
        return frozenset(
            name
            for name, value in pairs
            if frozenset() < names_in(value) & self.variables <= names
            if not any(isinstance(part, ast.BinOp) for part in ast.walk(value))
        )

    def adds_blindly(self, node: ast.AST) -> bool:
        """Whether it sets an entry of a dict that starts empty, with no look at what is there."""
        match node:
            case ast.Assign([ast.Subscript(ast.Name() | ast.Attribute() as table)], value):
                name, block = name_of(table), self._block_of(node)
                beside = (value, *(statement for statement in block if statement is not node))
                is_tested = any(name in tested(fork) for fork in self.forks(node))
                is_used = is_tested or any(name in names_in(part) for part in beside)
                starts = (
                    ast.unparse(x) for own in self.nodes for to, x in stores(own) if to == name
                )
                return not is_used and not {"{}", "dict()"}.isdisjoint(starts)
        return False

    def _block_of(self, statement: ast.AST) -> list[ast.stmt]:
        return next(block for block in blocks_of(self.parents[statement]) if statement in block)

    def mentioned_by(self, function: str) -> Names:
        return closure([function], self._mentions)

    def bound_in(self, function: Function) -> Names:
        names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
        return frozenset(name.id for name in names if isinstance(name.ctx, ast.Store))

    def at_call(self, names: Names, stack: Sequence[Place]) -> Names:
        """With the caller's own variables in place of a function's parameters."""
        calls = [node for place in stack[1:2] for node in ast.walk(self.statements[place])]
        *_, function = self.statements[stack[0]], *self.around(self.statements[stack[0]])
        own = {arg.arg for arg in function.args.args} if isinstance(function, Function) else set()
        given = [pair for call in calls if isinstance(call, ast.Call) for pair in self._flows(call)]
        passed = {name: names_in(value) & self.variables for name, value in given if name in own}
        return frozenset(other for name in names for other in passed.get(name, [name]))

    @cached_property
    def labels(self) -> Names:
        """The parameters that are only ever given text written out, as in `show("Tax", tax)`."""
        flows = [pair for node in self.nodes for pair in self._flows(node)]
        others = {name for name, value in flows if type(getattr(value, "value", 0)) is not str}
        parameters = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return frozenset(name for name, _ in flows if name in parameters) - others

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

    def spoilt(self, names: Iterable[str]) -> Names:
        return closure(names, self._users)

    def sources(self, names: Iterable[str]) -> Names:
        return closure(names, self.uses) & self.variables

    @cached_property
    def variables(self) -> Names:
        modules = {node.name for node in self.nodes if isinstance(node, ast.alias)}
        own = {function.name for function in self.functions}
        return frozenset(self.uses) - self._constants - (modules - own) - {"self"}

    @cached_property
    def straight(self) -> Names:
        """The variables that hold a draw as it came."""
        calls = (node for node in self.nodes if isinstance(node, ast.Call))
        shuffles = (call.args[0] for call in calls if name_of(call) == "shuffle" and call.args)
        stored = (pair for node in self.nodes for pair in self._flows(node))
        return frozenset(
            [*map(name_of, shuffles), *(name for name, value in stored if has_draw(value))]
        )

    @cached_property
    def typed(self) -> Names:
        """The variables that hold a reply as it came, but for its case, or else a first value."""
        flows = [pair for node in self.nodes for pair in self._flows(node)]
        others = {name for name, value in flows if not (is_reply(value) or self.is_fixed(value))}
        return frozenset(name for name, value in flows if is_reply(value)) - others

    @cached_property
    def lessened(self) -> Names:
        """The variables that are set to a reply less 1."""
        flows = (pair for node in self.nodes for pair in stores(node))
        return frozenset(
            name
            for name, value in flows
            if isinstance(value, ast.BinOp) and ast.unparse(value).endswith(" - 1")
            if is_reply(value.left) or name_of(value.left) in self.typed
        )

    @cached_property
    def counters(self) -> Names:
        loops = (x for x in self.nodes if isinstance(x, ast.For) and name_of(x.iter) == "range")
        return frozenset(name_of(loop.target) for loop in loops)

    def stood_for(self, names: Names) -> Names:
        """A parameter is still the caller's variable, and a loop's item is still its list's."""
        return names | closure(names, self._stand_ins) & self.variables

    @cached_property
    def _stand_ins(self) -> dict[str, set[str]]:
        loops = (node for node in self.nodes if isinstance(node, ast.For))
        items = {name for loop in loops for name, _ in stores(loop)} - self.counters
        parameters = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return {name: self.uses[name] for name in (items | parameters) & self.uses.keys()}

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
    def drawn(self) -> Names:
        return self.spoilt(self.straight | DRAWS) - DRAWS

    @cached_property
    def marked(self) -> dict[ast.stmt, str]:
        """The statements that name their rule in a comment."""
        found: dict[ast.stmt, str] = {}
        for file, text in self.texts.items():
            for token in tokenize.generate_tokens(iter(text.splitlines(True)).__next__):
                if token.type == tokenize.COMMENT and (named := _RULE.search(token.string)):
                    line, before = token.start[0], token.line[: token.start[1]].strip()
                    # A comment after `else:` is about the statements below it.
                    below = (at for at in self.statements if at[0] == file and at[1] > line)
                    is_header = not before or before.startswith(("else", "except", "case "))
                    place = min(below, default=None) if is_header else (file, line)
                    if first := self.statements.get(place or ("", 0)):
                        while self.places[self.parents[first]] == self.places[first] and isinstance(
                            outer := self.parents[first], ast.If
                        ):
                            first = outer
                        block = self._block_of(first)
                        found |= dict.fromkeys(block if before and is_header else [first], named[1])
        return found

    def rule_at(self, place: Place) -> str:
        """That which the statement names, or else a branch or a function round it."""
        node: ast.AST | None = self.statements.get(place)
        while node in self.parents:
            outer = self.parents[node]
            if node in self.marked:
                return self.marked[node]
            # The comment on an `if` is not about its `else`.
            while (
                isinstance(outer, ast.If)
                and node in outer.orelse
                and self.places[node] != self.places[outer]
            ):
                node, outer = outer, self.parents[outer]
            node = outer
        return ""

    def _left_by(self, jump: ast.AST) -> ast.AST:
        kind = Loop if isinstance(jump, ast.Break | ast.Continue) else Function
        return next((outer for outer in self.around(jump) if isinstance(outer, kind)), jump)

    @cached_property
    def _mentions(self) -> dict[str, set[str]]:
        mentions: dict[str, set[str]] = defaultdict(set)
        for node in self.nodes:
            if isinstance(node, Function):
                owner = self.parents[node]
                is_maker = node.name == "__init__" and isinstance(owner, ast.ClassDef)
                mentions[getattr(owner, "name", "") if is_maker else node.name] |= names_in(node)
        return mentions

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

    def _flows(self, node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
        yield from stores(node)
        if isinstance(node, ast.Return) and node.value:
            yield getattr(self._left_by(node), "name", ""), node.value
        if isinstance(node, ast.Call):
            yield from self._arguments(node)

    def _arguments(self, call: ast.Call) -> Iterator[tuple[str, ast.AST]]:
        for function in self.functions:
            owner = getattr(self.parents[function], "name", "")
            if name_of(call) == (owner if function.name == "__init__" else function.name):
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
