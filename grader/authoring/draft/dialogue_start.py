"""Rewrites a solution's own statements as steps, for its author to make a dialogue of."""

import ast
import copy
import json
from collections.abc import Iterator, Sequence

from grader.authoring.draft.definitions import Bound, Definitions, Function, called_name
from grader.authoring.draft.printed_lines import shows_text
from grader.authoring.draft.shapes import ShapeReader
from grader.judge.models.recorded import escaped

DRAWS = (
    *("choice", "choices", "gauss", "getrandbits", "randbelow", "randint"),
    *("random", "randrange", "sample", "shuffle", "uniform"),
)
_ADVICE = """
# The solution draws at random, so games recorded with it would fail other right programs. It needs
# a dialogue, and below is the start of one: the solution's own statements, written as steps.
#
# 1. Take the `# ` from the start of each line.
# 2. Mend each step that is marked TODO, and any expression that uses the solution's own functions.
# 3. Give the steps their rules, and run `grader verify --mutants`.
#
# A `secret` suits a choice that the program keeps to itself. For one that it shows at once, use
# `read` on the line that shows it. See "Writing a dialogue" in the tutorial.

"""


def dialogue_start(definitions: Definitions, file: str) -> str:
    steps = _Steps(definitions).of(definitions.trees[file].body, {}, ())
    return _ADVICE + "".join(f"# {line}\n" for line in ("dialogue:", *_nested(steps)))


class _Steps:
    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._reader = ShapeReader(definitions)

    def of(
        self, body: Sequence[ast.stmt], passed: dict[str, Bound], inside: tuple[Function, ...]
    ) -> Iterator[str]:
        """`inside` are the functions that are being written out in place."""

        def block(key: str, statements: Sequence[ast.stmt]) -> list[str]:
            steps = list(_nested(self.of(statements, passed, inside), 2))
            return [f"  {key}:", *steps] if steps else [f"  {key}: []"]

        def simple(node: ast.AST) -> Iterator[str]:
            return self._calls(node, passed, inside)

        for statement in body:
            match statement:
                case ast.If(test, then) if "__name__" in ast.unparse(test):
                    yield from self.of(then, passed, inside)
                case ast.Expr(ast.Call(name, [ast.IfExp(test, yes, no)], options) as call) if (
                    shows_text(call)
                ):
                    one, other = (ast.Expr(ast.Call(name, [text], options)) for text in (yes, no))
                    yield from self.of([ast.If(test, [one], [other])], passed, inside)
                case ast.If(test, then, otherwise):
                    yield from (*simple(test), f"- if: {_code(test)}", *block("then", then))
                    yield from block("else", otherwise) if otherwise else ()
                case ast.While(test, steps):
                    yield from (*simple(test), f"- while: {_code(test)}", *block("do", steps))
                    yield from _nested(simple(test), 2)
                case ast.For(target, items, steps):
                    yield from (f"- for: {_code(target)}", f"  in: {_code(items)}")
                    yield from block("do", steps)
                case ast.Try(steps) | ast.With(body=steps):
                    yield from self.of(steps, passed, inside)
                    for handler in getattr(statement, "handlers", ()):
                        yield f"# TODO: line {handler.lineno} handles an error. See `refuse`."
                case ast.Break() | ast.Continue() | ast.Return():
                    yield from simple(statement)
                    yield f"# TODO: line {statement.lineno} has `{ast.unparse(statement)[:60]}`."
                case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Expr():
                    yield from simple(statement)

    def _calls(
        self, node: ast.AST, passed: dict[str, Bound], inside: tuple[Function, ...]
    ) -> Iterator[str]:
        """What an expression or a plain statement prints, asks and sets, innermost first."""
        for child in ast.iter_child_nodes(node):
            yield from self._calls(child, passed, inside)
        match node:
            case ast.Call() if shows_text(node):
                yield from self._shown(Bound(node, passed), called_name(node))
            case ast.Call() if function := self._definitions.functions.get(called_name(node)):
                if function not in inside and not inside[3:]:
                    arguments = self._definitions.passed(Bound(node, passed), function)
                    yield from self.of(function.body, arguments, (*inside, function))
            case ast.Call() if called_name(node) == "shuffle":
                yield f"# TODO: line {node.lineno} shuffles."
            case (
                ast.Assign([target], value)
                | ast.AnnAssign(target, _, ast.expr() as value)
                | ast.NamedExpr(target, value)
            ):
                yield _setting(target, value)
            case ast.AugAssign(target, sign, value):
                yield _setting(target, ast.BinOp(target, sign, value))

    def _shown(self, call: Bound, name: str) -> Iterator[str]:
        shapes, *others = self._reader.lines_of_call(call)
        note = "  # TODO: it may print other words too." * bool(others)
        texts = [
            "".join(
                escaped(part)
                if isinstance(part, str)
                else f"{{{part.code}{':' * bool(part.format)}{part.format}}}"
                for part in shape
            )
            for shape in shapes
        ]
        last = texts.pop()
        yield from (f"- say: {_quoted(text)}{note}" for text in texts)
        if name == "input":
            yield from (f"- ask: {_quoted(last)}", "  into: typed")
            yield "  moves: {any: \"['1', '2']\"}  # TODO: what the grader may type."
        elif last:
            yield f"- say: {_quoted(last)}  # TODO: the line goes on."


def _setting(target: ast.expr, value: ast.expr) -> str:
    name = ast.unparse(target).removeprefix("self.")
    if "argv" in ast.unparse(value):
        return f"# TODO: {name} is an argument. Set it in a top-level `let`, and pass it in `args`."
    draws = [
        one for one in ast.walk(value) if isinstance(one, ast.Call) and called_name(one) in DRAWS
    ]
    if not draws:
        return f"- let: {{{_quoted(name) if not name.isidentifier() else name}: {_code(value)}}}"
    match called_name(draws[0]) * (value is draws[0]), [*map(ast.unparse, draws[0].args)]:
        case "randint", [low, high]:
            options = f"range({low}, {high} + 1)"
        case "randrange" | "randbelow", bounds:
            options = f"range({', '.join(bounds)})"
        case "choice", [options]:
            pass
        case _:
            return f"# TODO: {name} is {ast.unparse(value)}."
    return f"- secret: {{{name}: {_quoted(options)}}}"


class _WithoutInput(ast.NodeTransformer):
    """The `ask` and the `let` have been written before the step that holds this."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return ast.Name("typed") if called_name(node) == "input" else self.generic_visit(node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        return node.target


def _code(node: ast.expr) -> str:
    code = ast.unparse(_WithoutInput().visit(copy.deepcopy(node)))
    return code if code.isidentifier() or code.isdecimal() else _quoted(code)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _nested(steps: Iterator[str], levels: int = 1) -> Iterator[str]:
    return ("  " * levels + step for step in steps)
