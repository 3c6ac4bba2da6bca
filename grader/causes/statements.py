"""A program as statements, each with the variables that it reads and writes."""

import ast
from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from typing import Any

from grader.mutants import span_in
from grader.python_source import parse

Function = ast.FunctionDef | ast.AsyncFunctionDef
Jump = ast.Break | ast.Continue | ast.Return | ast.Raise
Variable = ast.Name | ast.Attribute | ast.Subscript
DRAWS = ("choice", "choices", "randint", "random", "randrange", "sample", "shuffle", "uniform")
_PASSERS = set("append float format input int lower open print round split str strip upper".split())
_MUTATORS = {
    *("add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "reverse"),
    *("setdefault", "sort", "update", "write"),
}


class Statement:
    """Of one that holds others, such as an `if`, only the heading."""

    def __init__(
        self, file: str, node: ast.stmt | ast.ExceptHandler, parent: "Statement | None"
    ) -> None:
        self.file, self.node, self.line, self.parent = file, node, node.lineno, parent
        is_scope = parent and isinstance(parent.node, Function)
        self.function: Statement | None = parent if is_scope else parent and parent.function
        # The statements that it holds, however deep.
        self.inner: list[Statement] = []
        self.is_simple = not hasattr(node, "body") and not isinstance(node, ast.Match)

    @cached_property
    def parts(self) -> list[ast.AST]:
        """The nodes that are its own."""
        if self.is_simple:
            return [self.node]
        others = ast.stmt | ast.ExceptHandler | ast.match_case
        children = ast.iter_child_nodes(self.node)
        return [child for child in children if not isinstance(child, others)]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for part in self.parts for node in ast.walk(part)]

    @property
    def lines(self) -> range:
        ends = (getattr(node, "end_lineno", None) or 0 for node in self.nodes)
        return range(self.line, max(self.line, *ends, 0) + 1)

    @property
    def test(self) -> ast.expr | None:
        return self.node.test if isinstance(self.node, ast.If | ast.While) else None

    @property
    def calls(self) -> set[str]:
        """The last names of the functions that it calls."""
        called = (node.func for node in self.nodes if isinstance(node, ast.Call))
        return {getattr(function, "attr", getattr(function, "id", "")) for function in called}

    @property
    def texts(self) -> set[str]:
        constants = (node.value for node in self.nodes if isinstance(node, ast.Constant))
        return {value for value in constants if isinstance(value, str)}

    @property
    def draws(self) -> bool:
        return not self.calls.isdisjoint(DRAWS)

    @property
    def prompts(self) -> set[str]:
        """The variables that it uses only to word a prompt."""
        calls = (node for node in self.nodes if isinstance(node, ast.Call))
        asks = (call for call in calls if getattr(call.func, "id", "") == "input")
        inside = {node for ask in asks for node in ast.walk(ask)}
        used = {ast.unparse(n) for n in self.nodes if isinstance(n, Variable) and n not in inside}
        return self.variables.keys() - used

    @property
    def reads_text(self) -> bool:
        return "input" in self.calls and self.calls.isdisjoint({"int", "float", "len", "eval"})

    def computes(self, functions: Set[str]) -> bool:
        """Whether it works a value out, and does not just read one in, show one, or pass one on
        from one of the program's own `functions`."""
        if self.test and "input" in self.calls:
            return False
        only_shows = "print" in self.calls
        for node in self.node, *self.nodes:
            match node:
                case ast.BinOp(op=ast.Add()) | ast.Subscript(slice=ast.Name()) if only_shows:
                    continue
                case ast.BinOp() | ast.AugAssign() | ast.Compare() | ast.Subscript() | ast.For():
                    return True
                case ast.IfExp() | ast.FormattedValue(format_spec=ast.JoinedStr()):
                    return True
        return bool(self.calls - functions - _PASSERS)

    @cached_property
    def may_jump(self) -> bool:
        """Whether what it holds can keep later statements from running."""
        return any(isinstance(inner.node, Jump) for inner in self.inner)

    @cached_property
    def variables(self) -> dict[str, Variable]:
        """By their text. `a.b` counts as one variable, and `a[b]` as three."""
        inside = {node.func for node in self.nodes if isinstance(node, ast.Call)}
        inside |= {n.value for n in self.nodes if isinstance(n, ast.Attribute) and n not in inside}
        named = (node for node in self.nodes if isinstance(node, Variable) and node not in inside)
        ordered = sorted(named, key=lambda node: (node.lineno, node.col_offset))
        return {ast.unparse(node): node for node in ordered if path_of(node)}

    @cached_property
    def writes(self) -> list[str]:
        targets = [node for node in self.nodes if isinstance(node, Variable)]
        targets = [node for node in targets if not isinstance(node.ctx, ast.Load)]
        for node in self.nodes:
            match node:
                case ast.Call(ast.Attribute(owner, name)) if name in _MUTATORS:
                    targets += [owner] if isinstance(owner, Variable) else []
        return [ast.unparse(target) for target in targets]

    @cached_property
    def reads(self) -> list[str]:
        if isinstance(self.node, ast.AugAssign):
            return [*self.variables]
        loads = (node for node in self.nodes if isinstance(node, Variable))
        texts = {ast.unparse(node) for node in loads if isinstance(node.ctx, ast.Load)}
        return [text for text in self.variables if text in texts]

    @cached_property
    def locals(self) -> set[str]:
        """Of a function."""
        nodes = list(ast.walk(self.node))
        names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        shared = (node for node in nodes if isinstance(node, ast.Global | ast.Nonlocal))
        return names - {name for node in shared for name in node.names}


class Statements:
    def __init__(self, sources: Mapping[str, str]) -> None:
        trees = {file: tree for file, text in sources.items() if (tree := parse(text))}
        self.sources = {file: sources[file] for file in trees}
        self.all = [each for file, tree in trees.items() for each in _statements(file, tree, None)]
        nodes = (each.node for each in self.all)
        self.functions = {node.name for node in nodes if isinstance(node, Function | ast.ClassDef)}
        # Where a line has several, the first stands for them.
        self.at = {(each.file, line): each for each in reversed(self.all) for line in each.lines}

    def changes_a_draw(self, statement: Statement, span: tuple[int, int]) -> bool:
        calls = (node for node in statement.nodes if isinstance(node, ast.Call))
        draws = (call for call in calls if ast.unparse(call.func).rpartition(".")[2] in DRAWS)
        spans = (span_in(self.sources[statement.file], draw) for draw in draws)
        return any(start < span[1] and span[0] < end for start, end in spans)

    def watched(self) -> dict[str, dict[int, Any]]:
        """As `StepRecorder` takes it."""
        files: dict[str, dict[int, Any]] = {file: {} for file in self.sources}
        for (file, line), statement in self.at.items():
            paths = {text: path_of(node) for text, node in statement.variables.items()}
            files[file][line] = statement.line, paths
        return files


def _statements(file: str, node: ast.AST, parent: Statement | None) -> Iterator[Statement]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler):
            statement = Statement(file, child, parent)
            statement.inner = list(_statements(file, child, statement))
            yield from (statement, *statement.inner)
        elif isinstance(child, ast.match_case):
            yield from _statements(file, child, parent)


def path_of(node: ast.AST) -> list[Any] | None:
    """As `value_at` takes it. None for what cannot be looked up without running any code."""
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(owner, name) if path := path_of(owner):
            return [*path, name]
        case ast.Subscript(owner, ast.Constant(str(key) | int(key))) if path := path_of(owner):
            return [*path, [key]]
        case ast.Subscript(owner, index) if (path := path_of(owner)) and (inner := path_of(index)):
            return [*path, [inner]]
    return None
