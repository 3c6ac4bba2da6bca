"""Small questions about the syntax of one node of a solution."""

import ast
import copy
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

Names = frozenset[str]
Function = ast.FunctionDef | ast.AsyncFunctionDef
Loop = ast.While | ast.For
Jump = ast.Break | ast.Continue | ast.Return | ast.Raise
DRAWS = frozenset(
    "randrange randint choice choices sample shuffle random uniform gauss normalvariate "
    "getrandbits randbelow".split()
)


class _Branches(ast.NodeTransformer):
    """`print("Yes" if ready else "No")` is a branch like any other, and is rewritten as one. So is
    a `match` on constants.
    """

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        choices = [_constants_of(case.pattern) for case in node.cases]
        if None in choices or not choices[0] or any(case.guard for case in node.cases):
            return node
        name = getattr(node.subject, "id", "chosen__")
        chain: list[ast.stmt] = []
        for case, constants in zip(node.cases[::-1], choices[::-1], strict=True):
            if constants:
                test = ast.parse(" or ".join(f"{name} == {x}" for x in constants), mode="eval").body
                for part in ast.walk(test):
                    ast.copy_location(part, case.pattern)
                chain = [ast.copy_location(ast.If(test, case.body, chain), case.pattern)]
                chain[0].end_lineno = node.end_lineno
            else:
                chain = case.body
        kept = ast.Assign([ast.Name(name, ast.Store())], node.subject)
        first = ast.Pass() if isinstance(node.subject, ast.Name) else kept
        return [ast.fix_missing_locations(ast.copy_location(first, node.subject)), *chain]

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        call = node.value
        if not (isinstance(call, ast.Call) and name_of(call) == "print" and len(call.args) == 1):
            return node
        if not isinstance(choice := call.args[0], ast.IfExp):
            return node
        ways = []
        for text in choice.body, choice.orelse:
            way = copy.deepcopy(node)
            way.value.args = [text]  # type: ignore[attr-defined]
            ways.append([self.visit(way)])
        return ast.copy_location(ast.If(choice.test, *ways), node)


def _constants_of(pattern: ast.pattern) -> list[str] | None:
    """As source. `case _` has none, and a pattern that is more than constants gives None."""
    match pattern:
        case ast.MatchValue(value):
            return [ast.unparse(value)]
        case ast.MatchAs(None, None):
            return []
        case ast.MatchOr(ways) if all(isinstance(way, ast.MatchValue) for way in ways):
            return list(map(ast.unparse, ways))
    return None


def parsed(text: str) -> ast.Module:
    tree: ast.Module = _Branches().visit(ast.parse(text))
    return tree


@lru_cache(maxsize=4096)
def names_in(node: ast.AST) -> Names:
    """Apart from those that only a comprehension in it has."""
    own = [name_of(node)] if isinstance(node, ast.Name | ast.Attribute) else []
    names = frozenset(own).union(*map(names_in, ast.iter_child_nodes(node)))
    return names.difference(*(names_in(x.target) for x in getattr(node, "generators", ())))


def name_of(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Subscript(inner) | ast.Starred(inner) | ast.Call(inner):
            return name_of(inner)
    return ""


def tested(fork: ast.AST) -> Names:
    parts = (getattr(fork, field, None) for field in ("test", "iter", "subject"))
    return frozenset(name for part in parts if part for name in names_in(part))


def sides_of(comparison: ast.Compare, place: int) -> list[ast.expr]:
    """The two operands of one of a chain's operators, which count from 1."""
    return [comparison.left, *comparison.comparators][place - 1 : place + 1]


def looked_up_by(node: ast.AST) -> Names:
    match node:
        case ast.Subscript(_, key) | ast.Call(ast.Attribute(_, "get" | "pop"), [key, *_]):
            return names_in(key)
        case ast.Compare(key, [ast.In() | ast.NotIn()], [table]) if name_of(table) != "range":
            return names_in(key)
    return frozenset()


def is_table(node: ast.AST) -> bool:
    """Whether it is a list, tuple, set or dict that is written out, with several constants."""
    is_display = isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict)
    parts = ast.walk(node) if is_display else ()
    return sum(isinstance(part, ast.Constant) for part in parts) > 1


def stores(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Each name that a node sets, with the expression that it is set from."""
    targets: list[ast.expr]
    match node:
        case ast.Assign(targets, value):
            pass
        case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
            targets = [target]
        case ast.For(target, value) | ast.comprehension(target, value):
            targets = [target]
        case ast.AugAssign(target):
            yield name_of(target), node
            return
        case ast.Delete(targets):
            yield from ((name_of(target), node) for target in targets)
            return
        case ast.Expr(ast.Call(ast.Attribute(owner))) if name_of(owner) not in ("", "self"):
            yield name_of(owner), node  # As in `history.append(amount)`.
            return
        case _:
            return
    pairs = [(target, value) for target in targets]
    if isinstance(node, ast.Assign):
        pairs = [pair for target in targets for pair in _paired(target, value)]
    for target, source in pairs:
        for part in ast.walk(target):
            if isinstance(getattr(part, "ctx", None), ast.Store) and name_of(part):
                yield name_of(part), source


def _paired(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """`low, high = 1, size` is two assignments."""
    match target, value:
        case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
            return list(zip(targets, values, strict=True))
    return [(target, value)]


@lru_cache(maxsize=4096)
def stored_in(node: ast.AST) -> Names:
    return frozenset(name for part in ast.walk(node) for name, _ in stores(part))


def keys_of(target: ast.AST) -> list[ast.expr]:
    """`row` and `seat` of `hall[row][seat]`."""
    return [*keys_of(target.value), target.slice] if isinstance(target, ast.Subscript) else []


def has_draw(value: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) and name_of(part) in DRAWS for part in ast.walk(value))


def is_reply(value: ast.AST) -> bool:
    match value:
        case ast.Call(ast.Name("int" | "float"), [inner]):
            return is_reply(inner)
        case ast.Call(ast.Attribute(inner, "strip" | "lower" | "upper")):
            return is_reply(inner)
    return isinstance(value, ast.Call) and name_of(value) == "input"


def is_of_text(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and hasattr(str, call.func.attr)


def returns_a_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Return) and node.value is not None


def jumping_past(statement: ast.AST, in_loop: bool = False) -> Iterator[ast.If]:
    """The tests in a statement that can keep the next one from being reached."""
    if isinstance(statement, Function | ast.ClassDef):
        return
    blocks = blocks_of(statement)
    if isinstance(statement, ast.If):
        jumps = ast.Return | ast.Raise if in_loop else Jump
        if any(isinstance(x[-1], jumps) or "exit" in names_in(x[-1]) for x in blocks if x):
            yield statement
            return
    for inner in (inner for block in blocks for inner in block):
        yield from jumping_past(inner, in_loop or isinstance(statement, Loop))


def branch_of(node: ast.AST, way: bool) -> list[ast.stmt]:
    """The statements on one side of an `if`. An `elif` is a test of its own, and no branch."""
    block = (node.body if way else node.orelse) if isinstance(node, ast.If) else []
    return [] if not way and len(block) == 1 and isinstance(block[0], ast.If) else block


def blocks_of(node: ast.AST) -> list[list[Any]]:
    blocks = (getattr(node, field, None) for field in ("body", "orelse", "finalbody"))
    return [block for block in blocks if isinstance(block, list)]


def lines_of(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
