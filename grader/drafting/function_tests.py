"""Writes pytest tests of a solution's functions, from the calls that its own games make.

Only a function that works from its arguments alone can be tested so. Unless the spec's `defines`
asks for it, its values are the program's own affair, and are judged on the screen. Its test is then
for what no screen shows: that it does not print its result, and leaves its arguments alone.
"""

import ast
import copy
import sys
from collections import defaultdict
from collections.abc import Container, Iterator
from types import FrameType
from typing import Any, NamedTuple

from grader.solution.features import Feature
from grader.solution.game_history import History
from grader.solution.outline import Outline
from grader.solution.survey import Survey
from grader.solution.syntax import DRAWS, names_in
from grader.solution.watched import Watched
from grader.spec.model import Spec

FILE = "test_functions.py"
MARK = "`grader refresh` writes this file again, while it has this line."
_ORDINARY_CALLS, _LONGEST_CALL = 3, 600
_HEAD = '''"""Calls that the solution makes, with what they return.

{mark}
"""

from contextlib import suppress

import pytest

import {module}

# A function that is not required may be missing, take other arguments, go by the program's own
# variables or return other values.
NOT_THE_SAME = (AttributeError, LookupError, NameError, OSError, TypeError, ValueError)
'''


class Call(NamedTuple):
    args: dict[str, Any]
    result: Any
    args_after: dict[str, Any]
    files: dict[str, str]


def calls_of(survey: Survey) -> dict[ast.FunctionDef, list[Call]]:
    """For each function, a few calls that between them meet all of its branches and bounds."""
    outline = survey.program.outline
    functions = {function.name: function for function in _testable(outline, survey.program.file)}
    calls: dict[ast.FunctionDef, list[Call]] = defaultdict(list)
    met: dict[str, set[Feature]] = defaultdict(set)
    for game in dict.fromkeys([*survey.samples, *survey.reached.values()]) if functions else ():
        for name, call, features in _watch(game, set(functions)):
            own = calls[functions[name]]
            is_news = features - met[name] or len(own) < _ORDINARY_CALLS
            if is_news and call not in own and _can_be_written(call):
                own.append(call)
                met[name] |= features
    return {function: calls[function] for function in functions.values() if calls[function]}


def signature(function: ast.FunctionDef) -> str:
    return f"{function.name}({', '.join(arg.arg for arg in function.args.args)})"


def required_by(spec: Spec) -> set[str]:
    return {name.partition("(")[0] for rule in spec.rules for name in rule.defines}


def tests_text(
    module: str, calls: dict[ast.FunctionDef, list[Call]], required: Container[str] = ()
) -> str:
    text = _HEAD.format(mark=MARK, module=module)
    for function, own in calls.items():
        is_required, has_files = function.name in required, any(call.files for call in own)
        fixtures = ", ".join(
            ["tmp_path", "monkeypatch"] * has_files + ["capsys"] * (not is_required)
        )
        body = ["monkeypatch.chdir(tmp_path)"] * has_files
        for call in own:
            body += _checks(f"{module}.{function.name}", call, is_required)
        if not is_required:
            body = ["with suppress(*NOT_THE_SAME):", *(f"    {line}" for line in body)]
        text += f"\n\ndef test_{function.name}({fixtures}):\n"
        text += "".join(f"    {line}\n" for line in body)
    return text


def _checks(function: str, call: Call, is_required: bool) -> Iterator[str]:
    for name, text in call.files.items():
        yield f'(tmp_path / {name!r}).write_text({text!r}, encoding="utf-8")'
    kept = [name for name, value in call.args.items() if isinstance(value, list | dict | set)]
    yield from (f"given_{name} = {call.args[name]!r}" for name in kept)
    args = (f"given_{name}" if name in kept else repr(arg) for name, arg in call.args.items())
    called = f"{function}({', '.join(args)})"
    check = f"assert {called} == {_about(call.result)}"
    if is_required:
        yield called if call.result is None else check
    else:
        prints_it = f"if {called} is None and capsys.readouterr().out:"
        yield from (prints_it, f"    {check}") if call.result else [called]
    for name in kept:
        if is_required or call.args_after[name] == call.args[name]:
            yield f"assert given_{name} == {_about(call.args_after[name])}"


def _about(value: Any) -> str:
    return f"pytest.approx({value!r})" if float in _types(value) else repr(value)


def _types(value: Any) -> set[type]:
    items = value.values() if isinstance(value, dict) else value
    return set(map(type, items)) if isinstance(value, list | tuple | dict) else {type(value)}


def _can_be_written(call: Call) -> bool:
    """Floats deep inside a result cannot be compared loosely."""
    text = repr(tuple(call))
    try:
        nodes = [*ast.walk(ast.parse(repr(call.result)))]
        has_floats = any(type(getattr(node, "value", None)) is float for node in nodes)
        is_flat = not has_floats or _types(call.result) <= {int, float}
        is_telling = call.result is not None or call.args != call.args_after
        return (
            is_flat and is_telling and len(text) < _LONGEST_CALL and ast.literal_eval(text) == call
        )
    except (ValueError, SyntaxError):
        return False


def _testable(outline: Outline, file: str) -> Iterator[ast.FunctionDef]:
    body = outline.trees[file].body
    played = (part for part in body if not isinstance(part, ast.FunctionDef | ast.ClassDef))
    changing = {
        name for node in outline.nodes if isinstance(node, ast.Global) for name in node.names
    }
    shared = {name for part in played for name in outline.assigned([part], in_calls=False)}
    for function in body:
        if isinstance(function, ast.FunctionDef) and function.args.args:
            own = {arg.arg for arg in function.args.args} | outline.bound_in(function)
            used = outline.mentioned_by(function.name)
            is_plain = not (function.args.vararg or function.args.kwarg or function.args.defaults)
            outer = (names_in(function) - own) & shared & outline.variables
            if is_plain and not (
                used & (outline.on_screen | DRAWS | changing) or outer - outline.tables
            ):
                yield function


def _watch(game: Watched, names: set[str]) -> list[tuple[str, Call, set[Feature]]]:
    history = History(game.history.program, game.history.inputs, tuple(game.replies))
    again, found = Watched(history, game.luck), []
    begun: dict[FrameType, dict[str, Any]] = {}

    def profile(frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if code.co_name not in names or code.co_filename != history.program.file:
            return
        args = {name: frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]}
        if event == "call":
            begun[frame] = {"given": args, "copy": copy.deepcopy(args)}
            again.features.clear()
            again.surroundings.opened.clear()
        elif event == "return" and not again.surroundings.written:
            read = again.surroundings.opened
            files = {name: text for name, text in history.inputs.files.items() if name in read}
            result, after = copy.deepcopy((result, begun[frame]["given"]))
            found.append(
                (code.co_name, Call(begun[frame]["copy"], result, after, files), {*again.features})
            )

    sys.setprofile(profile)
    try:
        again.run()
    finally:
        sys.setprofile(None)
    return found
