"""Small edits that might mend a statement. One that does shows where the mistake is.

They are the edits that `grader verify` makes, and their opposites. No report ever shows one.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple

from grader.causes.reruns import Executed, FileEdit
from grader.causes.slicing import RunTrace
from grader.causes.statements import Function, Jump, Statement, Statements, Variable
from grader.mutants import Edit, Text, edits_under, span_in

_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")
_TIDIERS = ("lower", "upper", "strip", "title", "capitalize", "rstrip")
_WRAPS = {
    "text": ("int({})", "float({})", *(f"({{}}).{name}()" for name in _TIDIERS)),
    "number": ("str({})", "abs({})", "-({})", "int({})"),
    "collection": ("sorted({})", "list({})", "set({})", "len({})"),
}
_NEW_CONTAINER = ast.List | ast.Dict | ast.Set | ast.ListComp | ast.Call
_MOST_NAMES = 8

# From the likeliest kind of edit to the least. The last can make up for a mistake elsewhere.
CLASSIC, OPERATOR, REWRITE, OFFSET = range(4)


class Repair(NamedTuple):
    statement: Statement
    line: int
    edit: FileEdit
    tier: int
    # Of a CLASSIC edit: the slip that it would prove. See `remarks.py`.
    slip: str = ""
    # Of a forced condition: which of the times that it was tested.
    nth: int | None = None

    @property
    def sorts(self) -> bool:
        return self.tier == REWRITE and self.edit[3].startswith("sorted(")


def kind_of(value: str) -> str:
    """Of a value as Python writes it."""
    if _NUMBER.fullmatch(value):
        return "number"
    return "text" if value[:1] in "'\"" else "collection" if value[:1] in "[({" else "other"


class Repairer:
    """`events` are those that led to the fault. The texts are the line due and the wrong one."""

    def __init__(
        self,
        program: Statements,
        trace: RunTrace,
        events: list[Executed],
        expected: str,
        actual: str,
    ) -> None:
        self._program = program
        self._times = Counter(trace.statement[event] for event in events)
        # By function, the kind of value that each variable has.
        self._kinds: dict[Statement | None, dict[str, str]] = defaultdict(dict)
        for event in events:
            self._kinds[trace.statement[event].function] |= {
                text: kind_of(value)
                for text, value in (event.before | event.after).items()
                if value[:1] != "<"
            }
        self._expected, self._actual = expected[:200], actual[:200]
        due, given = (map(float, _NUMBER.findall(text)) for text in (expected, actual))
        # The first number that differs, as it should be and as it is.
        self._numbers = [pair for pair in zip(due, given, strict=False) if pair[0] != pair[1]][:1]

    def repairs(self, first: Statement) -> list[Repair]:
        """Of a statement, and any others on its line."""
        source = self._program.sources[first.file]
        repairs: dict[FileEdit, Repair] = {}
        for statement in self._program.all:
            if (statement.file, statement.line) == (first.file, first.line):
                for repair in self._repairs(statement, source):
                    if source[slice(*repair.edit[1:3])] != repair.edit[3]:
                        repairs.setdefault(repair.edit, repair._replace(statement=first))
        return sorted(repairs.values(), key=lambda repair: repair.tier)

    def _repairs(self, statement: Statement, source: str) -> Iterator[Repair]:
        kinds = self._kinds[None] | self._kinds[statement.function]
        times_run = self._times[statement]
        # A print could make up for any mistake in a variable that it is given.
        handled = {} if "print" in statement.calls else kinds

        def made(edits: Iterable[Edit], tier: int, slip: str = "") -> Iterator[Repair]:
            for edit in edits:
                line = source.count("\n", 0, edit.start) + 1
                line = line if line in statement.lines else statement.line
                yield Repair(statement, line, (statement.file, *edit), tier, slip)

        for slip, edit in _classics(statement, source):
            yield from made([edit], CLASSIC, slip)
        for part in statement.parts:
            yield from made(edits_under(part, source, self._operators), OPERATOR)
            for edit in edits_under(part, source):
                # A 1 in place of a variable, or a loop that is cut short, only hides a fault.
                hides = edit.text == "1" and not source[edit.start].isdigit()
                hides = hides or edit.text.startswith(("list(", "(len("))
                drops = edit.text == "pass" and not isinstance(part, Jump)
                tier = OFFSET if hides else REWRITE if drops else OPERATOR
                yield from made([edit], tier)
            yield from made(edits_under(part, source, partial(_rewrites, kinds)), REWRITE)
            yield from made(edits_under(part, source, partial(_wraps, handled)), REWRITE)
            yield from made(edits_under(part, source, partial(_offsets, handled)), OFFSET)
        yield from made(_headings(statement, source), OPERATOR)
        yield from made(_swaps(statement, source), REWRITE)
        yield from made(_moves(statement, source, self._program), REWRITE)
        if isinstance(statement.node, ast.Pass):
            span = span_in(source, statement.node)
            yield from made((Edit(*span, text) for text in self._fillings(kinds)), OPERATOR)
        choices = [node.test for node in statement.nodes if isinstance(node, ast.IfExp)]
        for test in filter(None, (statement.test, *choices[:1])):
            if isinstance(statement.node, ast.While) and isinstance(test, ast.Constant):
                continue
            start, end = span_in(source, test)
            for nth in range(max(times_run - 2, 0), times_run):
                forced = Edit(start, end, f" __flip__({nth}, ({source[start:end]}))")
                yield next(made([forced], OPERATOR))._replace(nth=nth)

    def _operators(self, node: ast.AST, text: Text) -> Iterator[tuple[ast.AST, str]]:
        match node:
            case ast.BinOp(left, operator, right):
                yield from ((node, f"({text(side)})") for side in (left, right))
                if isinstance(operator, ast.FloorDiv):
                    yield node, f"-(-({text(left)}) // ({text(right)}))"
            case ast.Call(ast.Name("int" | "round") as function):
                names = "int", "round", "float", "__import__('math').ceil"
                yield from ((function, name) for name in names)
            case ast.Return(ast.Name() as value):
                yield value, "0"
            case ast.Assign([target], value):
                yield from ((node, f"{text(target)} {s}= ({text(value)})") for s in "+-")
            case ast.Subscript(owner, ast.Slice()) | ast.Call(ast.Name("sorted"), [owner]):
                yield node, text(owner)
            case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
                for due, given in self._numbers:
                    others = [value + due - given, value - due + given, due]
                    if due and given and isinstance(value, float):
                        others += [round(value * due / given, 2), round(value * given / due, 2)]
                    yield from ((node, f"{round(other, 6):.12g}") for other in others)
            case ast.Constant(str()) | ast.JoinedStr():
                yield from ((node, literal) for literal in self._reworded(text(node)))

    def _reworded(self, literal: str) -> Iterator[str]:
        """With what the wrong line has in common with it changed to what is due."""
        if not (self._expected and self._actual):
            return
        changes = SequenceMatcher(None, self._actual, self._expected, autojunk=False).get_opcodes()
        for margin in 3, 1:
            new = literal
            for tag, start, end, first, last in changes:
                before = self._actual[max(start - margin, 0) : start]
                after = self._actual[end : end + margin]
                for left, right in ((before, after), (before, ""), ("", after)) * (tag != "equal"):
                    if (old := left + self._actual[start:end] + right) and old in new:
                        new = new.replace(old, left + self._expected[first:last] + right, 1)
                        break
            yield new
        if self._actual.strip() in literal:
            yield repr(self._expected)

    def _fillings(self, kinds: Mapping[str, str]) -> Iterator[str]:
        """For a `pass`, which may stand where something is yet to be written."""
        yield from ("break", "continue", "return", f"print({self._expected!r})")
        for name in [*kinds][-_MOST_NAMES:]:
            yield f"return {name}"
            if kinds[name] == "number":
                yield from (f"{name} += 1", f"{name} -= 1", f"{name} = 0")


def _kind(node: ast.AST, kinds: Mapping[str, str]) -> str:
    match node:
        case ast.Call(ast.Name("input" | "str")) | ast.Call(ast.Attribute(attr="readline")):
            return "text"
        case ast.Call(ast.Attribute(attr=name)) if name in _TIDIERS:
            return "text"
        case ast.BinOp() | ast.Call(ast.Name("len" | "int" | "sum")):
            return "number"
        case ast.ListComp() | ast.Call(ast.Attribute(attr="items" | "keys" | "split" | "values")):
            return "collection"
    is_read = isinstance(node, Variable) and isinstance(node.ctx, ast.Load)
    return kinds.get(ast.unparse(node), "") if is_read else ""


def _wraps(kinds: Mapping[str, str], node: ast.AST, text: Text) -> Iterator[tuple[ast.AST, str]]:
    return ((node, wrap.format(text(node))) for wrap in _WRAPS.get(_kind(node, kinds), ()))


def _rewrites(kinds: Mapping[str, str], node: ast.AST, text: Text) -> Iterator[tuple[ast.AST, str]]:
    if isinstance(node, Variable) and (kind := kinds.get(ast.unparse(node), "")):
        alike = [name for name in kinds if kinds[name] == kind]
        yield from ((node, name) for name in alike[-_MOST_NAMES:])
    match node:
        case ast.Constant(int(value)) if not isinstance(value, bool):
            yield from ((node, str(other)) for other in (0, 1, value + 2, value - 2))
        case ast.Constant("a" | "w" as mode):
            yield node, repr("w" if mode == "a" else "a")
        case ast.BinOp(left, ast.Sub() | ast.Div() | ast.FloorDiv() | ast.Mod() | ast.Add(), right):
            yield node, ast.unparse(ast.BinOp(right, node.op, left))
        case ast.Call(ast.Name(name), [argument]) if name not in ("input", "print"):
            yield node, f"({text(argument)})"
        case ast.Expr(ast.Call(ast.Attribute(owner)) as call):
            yield node, f"{text(owner)} = {text(call)}"
    if isinstance(node, ast.Expr):
        yield from ((node, f"return {text(node)}"), (node, f"{text(node)}()"))


def _offsets(kinds: Mapping[str, str], node: ast.AST, text: Text) -> Iterator[tuple[ast.AST, str]]:
    if _kind(node, kinds) == "number":
        yield from ((node, f"({text(node)} {step})") for step in ("+ 1", "- 1"))


def _headings(statement: Statement, source: str) -> Iterator[Edit]:
    node = statement.node
    if statement.test:
        start, end = span_in(source, statement.test)
        yield Edit(start, end, f" not ({source[start:end]})")
    if isinstance(node, ast.If | ast.While):
        start = span_in(source, node)[0]
        word = next(word for word in ("if", "elif", "while") if source.startswith(word, start))
        yield from (Edit(start, start + len(word), other) for other in ("if", "elif", "while"))
    if isinstance(node, ast.ExceptHandler) and node.type:
        yield Edit(*span_in(source, node.type), "Exception")


def _swaps(statement: Statement, source: str) -> Iterator[Edit]:
    """Two variables, each in the other's place."""
    for part in statement.parts:
        if isinstance(part, ast.stmt | ast.expr):
            start, end = span_in(source, part)
            for pair in combinations(statement.reads[:_MOST_NAMES], 2):
                names = rf"(?<![\w.])(?:{'|'.join(map(re.escape, pair))})(?![\w.])"
                found = list(re.finditer(names, source[start:end]))
                for first, second in pairwise(found):
                    between = source[start + first.end() : start + second.start()]
                    yield Edit(
                        start + first.start(), start + second.end(), second[0] + between + first[0]
                    )


def _moves(statement: Statement, source: str, program: Statements) -> Iterator[Edit]:
    """Into the block above it, out of its own block, or past its neighbour."""
    if not statement.is_simple or not isinstance(node := statement.node, ast.stmt):
        return
    start, end = span_in(source, node)
    above = program.all[program.all.index(statement) - 1]
    if source[start - node.col_offset : start].strip() or above.line >= node.lineno:
        return
    for other in {above, statement.parent, above.parent} - {None}:
        assert other
        indent = source.split("\n")[other.line - 1][: other.node.col_offset]
        yield Edit(start - node.col_offset, start, indent)
    if above.is_simple and above.parent is statement.parent:
        first, last = span_in(source, above.node)
        yield Edit(first, end, source[start:end] + source[last:start] + source[first:last])


def _classics(statement: Statement, source: str) -> Iterator[tuple[str, Edit]]:
    node, span = statement.node, partial(span_in, source)
    in_class = statement.parent and isinstance(statement.parent.node, ast.ClassDef)
    match node:
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(value=ast.expr() as value) if in_class:
            if isinstance(value, _NEW_CONTAINER):
                own = f"__import__('functools').cached_property(lambda _: {ast.unparse(value)})"
                yield "shared_attribute", Edit(*span(value), own)
        case ast.Assign([target], ast.Call(ast.Attribute(owner)) as call):
            if ast.unparse(target) == ast.unparse(owner):
                yield "assigned_none", Edit(*span(node), ast.unparse(call))
        case ast.Expr(ast.Call(ast.Name("print"), [*_, value])) if statement.function:
            yield "printed_result", Edit(*span(node), f"return {ast.unparse(value)}")
    if isinstance(node, Function):
        start = span(node.body[0])[0]
        indent = source[start - node.body[0].col_offset : start]
        for name, default in zip(node.args.args[::-1], node.args.defaults[::-1], strict=False):
            if isinstance(default, _NEW_CONTAINER):
                first, last = span(default)
                fresh = f"{name.arg} = {ast.unparse(default)} if {name.arg} is ... else {name.arg}"
                fresh += "; " if indent.strip() else f"\n{indent}"
                yield "shared_default", Edit(first, start, f"...{source[last:start]}{fresh}")
