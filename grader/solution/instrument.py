"""Rewrites a solution so that it reports to an `Execution`, which it knows as `__run__`.

Plain code reports how it builds its text, and the tests that decide what is printed. Watched code,
which is slower, also reports every other test, comparison, conversion and assignment.
"""

import ast
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

from grader.solution.comparisons import Operator
from grader.solution.outline import Outline
from grader.solution.pieces import Gap, Template
from grader.solution.rule_comments import RuleComments
from grader.solution.syntax import DRAWS, is_of_text, keys_of, name_of, names_in, parsed

RUN = "__run__"
_SENTENCE = re.compile(r"\S+ \S+ \S+ \S| .*\?\s*$")
# With their numbers of arguments, the functions that have a bound as much as an `if` has.
_BOUNDED = {"min": 2, "max": 2, "abs": 1, "bisect": 2, "bisect_left": 2, "bisect_right": 2}
PARSERS = ("int", "float", "Decimal", "Fraction", "eval")


class Site(NamedTuple):
    """A node of the outline's that reports. Its number is its place among the outline's nodes."""

    node: Any
    is_judged: bool = False
    template: Template = ()
    holes: Any = ()
    # Of a comparison: whether the solution goes another way on each side of it.
    is_fork: bool = True
    is_of_loop: bool = False
    # And for each operand, whether it is an entry of a table, and whether a whole table.
    entries: Sequence[bool] = ()
    tables: Sequence[bool] = ()

    def has_written_side(self, place: int) -> bool:
        """Whether an operand on either side of that operator is written out."""
        return any(self.tables[place - 1 : place + 1])

    def names_bound(self, operator: Operator) -> bool:
        """Whether the solution itself gives the number that the other side is held against."""
        return operator.entry is not None or self.has_written_side(operator.place)


class SolutionCode:
    """`sources` starts with the file that is run."""

    def __init__(self, sources: Mapping[str, bytes]) -> None:
        self.file = next(iter(sources))
        self.outline = Outline(sources)
        self.comments = RuleComments(self.outline)
        self.code = Compiled(self.outline)
        # The oddities that the samples have, once the survey has played those.
        self.usual: Set[Hashable] | None = None
        self.adds_blindly = cache(
            lambda site: self.outline.adds_blindly(self.code.sites[site].node)
        )
        # All the names that the test at a site goes by, however far back.
        self.behind = cache(lambda site: self.outline.behind(self.code.sites[site].node))


class Compiled:
    def __init__(self, outline: Outline) -> None:
        self.sites: dict[int, Site] = {}
        self.plain = self._compile(outline, is_watched=False)
        self.watched = self._compile(outline, is_watched=True)
        # A text that is not an item of some table is the solution's own words, wherever it is kept.
        texts = [node for node in outline.nodes if isinstance(node, ast.Constant)]
        tables = ast.List | ast.Tuple | ast.Set | ast.Dict | ast.Compare
        self.messages = {
            line
            for node in texts
            if isinstance(node.value, str) and not isinstance(outline.parents[node], tables)
            for line in node.value.split("\n")
        }
        # The items that are whole sentences.
        items = {node.value for node in texts if isinstance(node.value, str)} - self.messages
        self.statements = {text for text in items if _SENTENCE.search(text)}

    def _compile(self, outline: Outline, *, is_watched: bool) -> dict[str, CodeType]:
        numbers = {id(node): number for number, node in enumerate(outline.nodes)}
        codes = {}
        for file, text in outline.texts.items():
            tree = parsed(text)
            twins = dict(zip(ast.walk(tree), ast.walk(outline.trees[file]), strict=True))
            twin_numbers = {node: numbers[id(twin)] for node, twin in twins.items()}
            tree = _Rewriter(outline, self.sites, twin_numbers, is_watched).visit(tree)
            codes[file] = compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)
        return codes


class _Rewriter(ast.NodeTransformer):
    def __init__(
        self, outline: Outline, sites: dict[int, Site], numbers: dict[ast.AST, int], watch: bool
    ) -> None:
        self._outline = outline
        self._sites = sites
        self._numbers = numbers
        self._is_watched = watch
        self._own = {function.name for function in outline.functions}

    def visit_If(self, node: ast.If | ast.While) -> ast.AST:
        is_judged = self._outline.is_judged(self._original(node))
        self.generic_visit(node)
        if is_judged or self._is_watched or isinstance(node, ast.While):
            node.test = self._report("test", node, node.test, is_judged=is_judged)
        return node

    visit_While = visit_If

    def visit_For(self, node: ast.For) -> Any:
        is_judged = self._outline.is_judged(self._original(node))
        self.generic_visit(node)
        if is_judged or self._is_watched:
            node.iter = self._report("items", node, node.iter, is_judged=is_judged)
        divisors = self._outline.steady_divisors(self._original(node)) if self._is_watched else ()
        lazy = (ast.parse(f"lambda: {ast.unparse(x)}", mode="eval").body for x in divisors)
        return [*(ast.Expr(self._report("divisor", node, each)) for each in lazy), node]

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(self._report("caught", node)))
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        # A pattern may not hold a call, so only the body is rewritten.
        body = ast.Module(node.body, [])
        self.generic_visit(body)
        node.body = [ast.Expr(self._report("reached", node.pattern)), *body.body]
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        if self._is_watched:
            node.test = self._report("test", node, node.test)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if not self._is_watched:
            return node
        self._note_comparison(node, self._original(node), is_fork=True)
        # Each operand reports itself, so that a chain still stops where it would.
        operands: list[ast.expr] = [
            self._report("operand", node, ast.Constant(side), operand)
            for side, operand in enumerate([node.left, *node.comparators])
        ]
        node.left, node.comparators = operands[0], operands[1:]
        return node

    def _note_comparison(self, node: ast.AST, test: ast.Compare, *, is_fork: bool) -> None:
        sides = [test.left, *test.comparators]
        entries = list(map(self._outline.is_entry, sides))
        tables = list(map(self._outline.is_written, sides))
        is_of_loop = isinstance(self._outline.parents[test], ast.While)
        self._sites[self._numbers[node]] = Site(
            test, is_fork=is_fork, is_of_loop=is_of_loop, entries=entries, tables=tables
        )

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        original = self._original(node)
        self.generic_visit(node)
        is_looked_up = isinstance(node.ctx, ast.Load) and not isinstance(
            node.slice, ast.Slice | ast.Tuple
        )
        if is_looked_up and self._is_watched_table(original.value, original):
            node.slice = self._report("entry", node, node.slice)
        return node

    def _is_watched_table(self, table: ast.AST, lookup: ast.AST) -> bool:
        is_drawn = names_in(lookup) & (self._outline.drawn | DRAWS)
        return self._is_watched and self._outline.is_written(table) and not is_drawn

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign | ast.NamedExpr) -> Any:
        self.generic_visit(node)
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if isinstance(target, ast.Tuple | ast.Subscript):
            return [node, *self._kept_again(node)]
        if self._is_watched and node.value:
            node.value = self._report("kept", node, ast.Constant(name_of(target)), node.value)
        return node

    visit_AnnAssign = visit_NamedExpr = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        return [self.generic_visit(node), *self._kept_again(node)]

    def _kept_again(self, node: ast.AST) -> Iterator[ast.AST]:
        """Assigns each target to itself, unless that would make a call a second time."""
        original = self._original(node)
        first = original.targets[0] if isinstance(original, ast.Assign) else original.target
        for target in getattr(first, "elts", [first]) if self._is_watched else ():
            parts = [x for x in ast.walk(target) if not (isinstance(x, ast.Call) and is_of_text(x))]
            if not any(isinstance(x, ast.Call | ast.Starred | ast.Slice) for x in parts):
                own, keys = ast.unparse(target), map(ast.unparse, keys_of(target))
                operands = ", ".join([str(self._numbers[node]), repr(name_of(target)), own, *keys])
                again = ast.parse(f"{own} = {RUN}.kept({operands})").body[0]
                self._sites.setdefault(self._numbers[node], Site(original))
                for part in ast.walk(again):
                    ast.copy_location(part, node)
                yield again

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if self._is_watched and node.value:
            *_, function = self._outline.around(self._original(node))
            name = ast.Constant(getattr(function, "name", ""))
            node.value = self._report("kept", node, name, node.value)
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return self._text("text", node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if _is_text(node) and isinstance(node.op, ast.Add):
            return self._text("text", node)
        if isinstance(node.op, ast.Pow) and self._is_watched:
            self.generic_visit(node)
            return self._report("power", node, node)
        if not (isinstance(node.op, ast.Mod) and _is_text(node.left)):
            return self.generic_visit(node)
        holes = list(map(self._hole, getattr(node.right, "elts", [node.right])))
        return self._report(
            "percent", node, self.visit(node.left), self.visit(node.right), holes=holes
        )

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = name_of(node)
        if isinstance(node.func, ast.Name) and name in {"print", "input"} - self._own:
            node.args = [
                self.visit(arg) if isinstance(arg, ast.Starred) else self._text("unwritten", arg)
                for arg in node.args
            ]
            node.keywords = list(map(self.visit, node.keywords))
            return node
        if isinstance(node.func, ast.Attribute) and name in ("format", "join"):
            named = {str(key.arg): key.value for key in node.keywords}
            given = {str(number): arg for number, arg in enumerate(node.args)} | named
            holes = {key: self._hole(arg) for key, arg in given.items()} | {"*": self._hole(node)}
            self.generic_visit(node)
            call = self._report(name, node, node.func.value, *node.args, holes=holes)
            call.keywords = node.keywords
            return call
        self.generic_visit(node)
        has_argument = node.args and not (node.keywords or isinstance(node.args[0], ast.Starred))
        # With a base, what `int` reads is text of a few characters, and not a number as typed.
        if self._is_watched and name in PARSERS and has_argument and not node.args[1:]:
            node.args[0] = self._report("parsed", node.func, node.args[0])
        table = getattr(self._original(node).func, "value", node)
        if has_argument and name == "get" and self._is_watched_table(table, self._original(node)):
            node.args[0] = self._report("entry", node, node.args[0])
        if self._is_watched and has_argument:
            self._watch_bound(node)
        return node

    def _watch_bound(self, call: ast.Call) -> None:
        original, name = self._original(call), name_of(call)
        is_plain = name not in self._own and not isinstance(call.args[-1], ast.Starred)
        if not (is_plain and _BOUNDED.get(name) == len(call.args)):
            return
        left, right = [*original.args, ast.Constant(0)][:2]
        self._outline.parents[test := ast.Compare(left, [ast.Lt()], [right])] = original
        # At its bound, `min`, `max` or `abs` gives the same whichever side is taken.
        self._note_comparison(call, test, is_fork=name.startswith("bisect"))
        number = self._numbers[call]
        sides = [*call.args, ast.Constant(0)][:2]
        pair = [_call("operand", number, call, ast.Constant(n), x) for n, x in enumerate(sides)]
        first = ast.Subscript(ast.Tuple([*pair], ast.Load()), ast.Constant(0), ast.Load())
        call.args = [*pair] if call.args[1:] else [first]

    def _text(self, report: str, node: ast.expr) -> ast.Call:
        parts = list(self._parts(node, is_joined=False))
        template = [part if isinstance(part, str) else part[0] for part in parts]
        operands = [each for part in parts if not isinstance(part, str) for each in part[1:]]
        # An argument of `print` may report for itself as well, so its site has another number.
        number = ~self._numbers[node] if report == "unwritten" else self._numbers[node]
        self._sites[number] = Site(self._original(node), template=template)
        return _call(report, number, node, *map(self.visit, operands))

    def _parts(self, node: ast.expr, *, is_joined: bool) -> Iterator[Any]:
        """Words, and for each value its hole and the expressions that fill it."""
        match node:
            case ast.Constant(str() as words):
                yield words
            case ast.JoinedStr(values):
                for value in values:
                    yield from self._parts(value, is_joined=False)
            case ast.FormattedValue(value, conversion, spec):
                hole = self._hole(value)._replace(has_format=bool(spec))
                hole = hole._replace(conversion=chr(conversion) if conversion > 0 else "")
                is_plain = isinstance(spec, ast.JoinedStr) and len(spec.values) == 1
                first = spec.values[0] if isinstance(spec, ast.JoinedStr) and is_plain else None
                yield (
                    hole,
                    value,
                    *([first if isinstance(first, ast.Constant) else spec] * bool(spec)),
                )
            case ast.BinOp(left, ast.Add(), right) if _is_text(node):
                yield from self._parts(left, is_joined=True)
                yield from self._parts(right, is_joined=True)
            case ast.Call(ast.Name("str"), [value], []) if not isinstance(value, ast.Starred):
                yield self._hole(value), value
            case ast.Call(ast.Name("format"), [value, spec], []):
                yield self._hole(value)._replace(has_format=True), value, spec
            case _:
                yield self._hole(node)._replace(is_text=is_joined), node

    def _hole(self, node: ast.expr) -> Gap:
        names = names_in(node) & self._outline.variables
        own = [name for name in map(name_of, ast.walk(node)) if name in self._outline.variables]
        is_label = bool(names) and names <= self._outline.labels
        is_sum = isinstance(node, ast.BinOp) and len(set(own)) > 1
        label = "value" if is_sum else next(iter(own), "value")
        return Gap(
            label,
            names,
            is_label or self._outline.is_fixed(node),
            is_name=isinstance(node, ast.Name | ast.Attribute),
            is_worked_out=any(isinstance(part, ast.BinOp) for part in ast.walk(node)),
            is_drawn=bool(names_in(node) & (DRAWS | self._outline.drawn)),
            is_counter=bool(names) and names <= self._outline.counters,
            is_recited=bool(names) and names_in(node) <= self._outline.recited,
            is_caption=bool(names) and names_in(node) <= self._outline.captions,
            is_rounded=name_of(node) == "round"
            or "round" in self._outline.uses.get(name_of(node), ()),
        )

    def _report(self, report: str, node: ast.AST, *operands: ast.expr, **site: Any) -> ast.Call:
        self._sites.setdefault(self._numbers[node], Site(self._original(node), **site))
        return _call(report, self._numbers[node], node, *operands)

    def _original(self, node: ast.AST) -> Any:
        return self._outline.nodes[self._numbers[node]]


def _call(report: str, number: int, place: ast.AST, *operands: ast.expr) -> ast.Call:
    method = ast.Attribute(ast.Name(RUN, ast.Load()), report, ast.Load())
    call = ast.Call(method, [ast.Constant(number), *operands], [])
    call.lineno = call.end_lineno = getattr(place, "lineno", 1)
    call.col_offset = call.end_col_offset = 0
    return call


def _is_text(node: ast.expr) -> bool:
    match node:
        case ast.Constant(str()) | ast.JoinedStr() | ast.Call(ast.Name("str" | "format")):
            return True
        case ast.BinOp(left, ast.Add(), right):
            return _is_text(left) or _is_text(right)
    return False
