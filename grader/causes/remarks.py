"""Says what a suspect line did, with the values that were there. It never says how to mend it."""

import ast
from collections.abc import Sequence

from grader.causes.repairs import kind_of
from grader.causes.reruns import Executed
from grader.causes.slicing import RunTrace
from grader.causes.statements import Function, Statement

_LONGEST_VALUE = 44
_MOST_VALUES = 3
# A loop that has gone round this often when its run is halted is the one that ran away.
_MANY_ROUNDS = 30
_SLIPS = {
    "shared_default": "A default value is made only once, so every call that leaves it out gets "
    "the same one, as the last call left it.",
    "shared_attribute": "This value belongs to the class, so all its objects share the same one, "
    "as the last of them left it.",
    "recursion": "This line made call within call, until Python ran out of room for them.",
}


def remark(event: Executed, hint: str, trace: RunTrace, replies: Sequence[str]) -> tuple[str, str]:
    """A sentence or two, if there is anything to say, and the name of any classic slip.

    `hint` is a slip that the search has found here, or else what kind of thing is wrong.
    """
    statement = trace.statement[event]
    if hint in _SLIPS:
        return _SLIPS[hint], hint
    if hint == "words" and any(each.texts for each in (statement, *statement.inner)):
        return "The wording comes from this line.", ""
    if hint == "printed_result" and trace.gives_none(event):
        told = "prints its result here. Printing is not returning, so its caller got None."
        return f"{_name(statement.function)} {told}", hint
    if hint == "unchanged" and (names := [x for x in statement.writes if x in event.after]):
        return f"{_change(event, names[0])}, and that is the number that was printed.", ""
    if hint == "unsorted" and (names := [x for x in statement.reads if _is_list(event, x)]):
        return f"{names[0]} was {_cut(event.before[names[0]])}, which is not in order.", hint
    match statement.node:
        case ast.Assign([target], ast.Call(ast.Attribute(owner, method))):
            name = ast.unparse(target)
            is_own = name == ast.unparse(owner) and event.before.get(name, "<")[0] in "[{"
            if is_own and statement.writes == [name, name] and event.after.get(name) == "None":
                told = f"{method}() changes {name} in place and returns None"
                return f"{told}, so {name} became None here.", "assigned_none"
    if mixed := text_and_number(event, trace):
        return f"This line compares text with a number: {mixed}.", "text_and_number"
    turn = event.position[0] if event.turn is None else event.turn
    told = _deed(statement, event, trace, hint)
    if not told:
        return "", ""
    if 0 < turn <= len(replies) and _cut(repr(replies[turn - 1][:-1])) not in told:
        told += f", after you were sent {_typed(replies[turn - 1])}"
    told += "."
    mixed_ones = (other for other in trace.events if text_and_number(other, trace))
    for later in {trace.statement[other]: other for other in mixed_ones}.values():
        made = [event.after.get(text, "?") for text in statement.writes] + [event.returned or "?"]
        is_text = any(
            kind_of(v) == "text" and _cut(v) in text_and_number(later, trace) for v in made
        )
        if is_text and event in trace.distances([later], values_only=True):
            place = f"line {later.line}" + f" of {later.file}" * (later.file != event.file)
            return f"{told} That is text, and {place} compares it with a number.", "text_and_number"
    return told, ""


def _deed(statement: Statement, event: Executed, trace: RunTrace, hint: str) -> str:
    node, written = statement.node, [text for text in statement.writes if text in event.after]
    used = [text for text in statement.reads if text not in statement.prompts]
    reads = [text for text in used if all(text not in (w, w.partition("[")[0]) for w in written)]
    values = _values(event.before, reads)
    number = trace.events.index(event)
    is_passed_on = any(e.raised and e.caller == number for e in trace.events)
    if event.raised in ("NameError", "UnboundLocalError") and not is_passed_on:
        return "This line used a name that had no value yet"
    if event.raised and not is_passed_on:
        return f"This line raised {event.raised}{_values(event.before, used)}"
    if hint == "no_return":
        return (
            f"{_name(statement.function)} ended here and returned no value, so its caller got None"
        )
    if isinstance(node, ast.Pass):
        return "This line did nothing"
    if isinstance(node, ast.Break | ast.Continue):
        return f"The {'round of the ' * isinstance(node, ast.Continue)}loop ended here"
    if event in runaway_loops(trace):
        rounds = trace.of(statement)[-_MANY_ROUNDS:]
        fixed = [text for text in reads if len({each.before.get(text) for each in rounds}) == 1]
        fixed = [text for text in fixed if "..." not in event.before.get(text, "...")]
        stuck = _values(event.before, fixed, ", and every time ")
        return f"This loop kept going round{stuck or _values(event.before, reads, ', until ')}"
    if isinstance(node, ast.If | ast.While):
        following = [e.line for e in trace.events[event.end :][:1] if e.call == event.call]
        if node.body[0].lineno in statement.lines or not (
            event.end and (following or event.returned)
        ):
            return values and f"This condition was tested{values}"
        body = range(node.body[0].lineno, (node.body[-1].end_lineno or 0) + 1)
        # What it assigns with `:=` it has only afterwards.
        values = _values(
            event.before | {text: event.after[text] for text in written}, [*statement.variables]
        )
        is_true = following and following[0] in body
        return f"This condition was {'true' if is_true else 'false'}{values}"
    if isinstance(node, ast.For):
        if not any(trace.of(inner) for inner in statement.inner[:1]):
            return f"This loop did not go round at all{values}"
        reached = _values(event.after, written, "")
        return reached and f"In this loop, {reached}"
    if isinstance(node, ast.Return) and event.returned:
        told = f"{_name(statement.function)} returned {_cut(event.returned)} here"
        return told if isinstance(node.value, ast.Name) else told + values
    if statement.is_simple and (
        changes := [_change(event, name) for name in written[:2] if event.after[name][0] != "<"]
    ):
        return f"{' and '.join(changes)} here{values}"
    if "print" in statement.calls and (printed := trace.printed_by(event).strip()):
        return f"This line printed {_cut(repr(printed))}{values}"
    called = (trace.statement[e].function for e in trace.events if e.caller == number)
    deed = next((f"called {_name(function)}" for function in called if _name(function)), "ran")
    return values and f"This line {deed}{values}"


def runaway_loops(trace: RunTrace) -> list[Executed]:
    """The last round of each `while` that was still going round when the run was halted."""
    recent = trace.events[len(trace.events) // 2 :] if trace.is_halted else []
    last = {trace.statement[event]: event for event in recent}
    return [
        event
        for statement, event in last.items()
        if isinstance(statement.node, ast.While) and len(trace.of(statement)) > _MANY_ROUNDS
        if all(
            trace.statement[other] in (statement, *statement.inner)
            for other in recent
            if other.call == event.call
        )
        if not any(other.call == event.call and other.returned for other in recent)
    ]


def text_and_number(event: Executed, trace: RunTrace) -> str:
    """The two values, if the event compared a text with a number."""
    nodes = trace.statement[event].nodes
    # A comprehension's own variable is not the one of that name whose value is known.
    targets = (ast.walk(node.target) for node in nodes if isinstance(node, ast.comprehension))
    inner = {part.id for parts in targets for part in parts if isinstance(part, ast.Name)}
    for node in nodes:
        if isinstance(node, ast.Compare):
            sides = node.left, node.comparators[0]
            left, right = ("?" if ast.unparse(x) in inner else _value_of(x, event) for x in sides)
            # A text is looked for in vain among numbers.
            is_search = isinstance(node.ops[0], ast.In | ast.NotIn)
            other = right[1:-1].partition(",")[0] if is_search and right[0] in "[({" else right
            if {kind_of(left), kind_of(other)} == {"text", "number"}:
                return f"{_cut(left)} and {_cut(right)}"
    return ""


def _value_of(node: ast.expr, event: Executed) -> str:
    is_literal = isinstance(node, ast.Constant | ast.List | ast.Tuple | ast.Set)
    return ast.unparse(node) if is_literal else event.before.get(ast.unparse(node), "?")


def _is_list(event: Executed, name: str) -> bool:
    """Whether it is the only one that the statement has."""
    return [other for other, value in event.before.items() if value[:1] == "["] == [name]


def _change(event: Executed, name: str) -> str:
    before, after = event.before.get(name, "<"), event.after[name]
    if before == after and "..." not in after:
        return f"{name} stayed {_cut(after)}"
    if before[0] == "<" or _cut(before) == _cut(after):
        return f"{name} {'was' if before == after else 'became'} {_cut(after)}"
    return f"{name} went from {_cut(before)} to {_cut(after)}"


def _values(known: dict[str, str], texts: list[str], link: str = ", when ") -> str:
    texts = [text for text in texts if known.get(text, "<")[0] != "<"]
    # `prices[item]` says more than the whole of `prices`.
    texts = [text for text in texts if not any(other.startswith(f"{text}[") for other in texts)]
    pairs = [f"{text} was {_cut(known[text])}" for text in texts[:_MOST_VALUES]]
    return link + " and ".join(pairs) if pairs else ""


def _name(function: Statement | None) -> str:
    return f"{function.node.name}()" if function and isinstance(function.node, Function) else ""


def _typed(reply: str) -> str:
    if reply in ("", "\n"):
        return "an empty line" if reply else "the end of the input"
    return f'"{_cut(reply[:-1])}"'


def _cut(value: str) -> str:
    half = _LONGEST_VALUE // 2
    return value if len(value) <= _LONGEST_VALUE else f"{value[:half]}...{value[-half:]}"
