"""A dynamic slice: the events of a run that a given event depends on, and how directly.

Variables are known by name, and attributes by their last name, so the slice errs on the large side.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from heapq import heappop, heappush

from grader.causes.reruns import Executed, Rerun
from grader.causes.statements import Function, Statement, Statements
from grader.process.inside.step_watch import MOST_EVENTS

# The length of each kind of dependence: on a value, on a condition that led here, and on a
# condition that could have led to another value.
_VALUE, _CONTROL, _POTENTIAL = 1, 2, 3
_LAST_EVENTS = 20
_SUBSCRIPT = re.compile(r"\[.*\]")


class RunTrace:
    """The events of one run, in order."""

    def __init__(self, program: Statements, rerun: Rerun) -> None:
        self.events, self._turns = rerun.events, rerun.turns
        self.is_halted = rerun.ending == "halted"
        self.statement = {event: program.at[event.file, event.line] for event in self.events}
        self._needs: dict[Executed, list[tuple[int, Executed]]] = defaultdict(list)
        # For each event and variable that it reads, the event that last changed that variable.
        self.origin: dict[tuple[Executed, str], Executed] = {}
        # The last events of the calls that each event made.
        self.returns: dict[Executed, list[Executed]] = defaultdict(list)
        self._link()

    def of(self, statement: Statement) -> list[Executed]:
        return [event for event in self.events if self.statement[event] is statement]

    def gives_none(self, event: Executed) -> bool:
        """Whether the call that the event is in gave None to a caller that uses its result."""
        caller = None if event.caller is None else self.statement[self.events[event.caller]]
        last = [other for other in self.events if other.call == event.call][-1]
        is_bare = caller and isinstance(caller.node, ast.Expr) and len(caller.calls) == 1
        return last.returned == "None" and not is_bare

    def printed_by(self, event: Executed) -> str:
        """Empty unless it finished in the turn in which it began."""
        turn, start = event.position
        text = "".join(printed for printed, _ in self._turns[turn : turn + 1]).encode()
        later = [other.position for other in self.events[event.end :][:1]] or [(turn, len(text))]
        is_whole = event.end and later[0][0] == turn and len(self.events) < MOST_EVENTS
        return text[start : later[0][1]].decode(errors="replace") if is_whole else ""

    def stopped_at(self, crash: tuple[str, int] | None) -> list[Executed]:
        """The event that crashed at this place, or else the last ones before the run was halted."""
        if not crash:
            return self.events[-_LAST_EVENTS:]
        events = (event for event in self.events if event.file == crash[0])
        return [event for event in events if crash[1] in self.statement[event].lines][-1:]

    def decider_behind(self, event: Executed) -> Executed:
        """A condition that is only a flag or a call relays what some other statement decided."""
        match self.statement[event].test:
            case ast.Name(flag) | ast.UnaryOp(operand=ast.Name(flag)):
                source = self.origin.get((event, flag))
            case ast.Call() | ast.UnaryOp(operand=ast.Call()) if self.returns[event]:
                source = self.returns[event][-1]
            case _:
                source = None
        value = source and getattr(self.statement[source].node, "value", None)
        if source and isinstance(value, ast.Compare | ast.BoolOp):
            return source
        tests = self.test_round(source) if source and isinstance(value, ast.Constant) else []
        return self.decider_behind(tests[0]) if tests else event

    def test_round(self, event: Executed) -> list[Executed]:
        """The `if` in whose branch the event directly is, if there is one."""
        parent = self.statement[event].parent
        tests = [other for _, other in self._needs[event] if self.statement[other] is parent]
        return tests[:1] if parent and isinstance(parent.node, ast.If) else []

    def clear_of(self, event: Executed, names: Iterable[str]) -> None:
        """What is wrong in this event does not come from these variables."""
        for origin in {self.origin.get((event, name)) for name in names}:
            self._needs[event] = [need for need in self._needs[event] if need[1] is not origin]

    def distances(
        self, starts: Iterable[Executed], *, values_only: bool = False
    ) -> dict[Executed, int]:
        """By Dijkstra's algorithm."""
        order = {event: number for number, event in enumerate(self.events)}
        found: dict[Executed, int] = {}
        waiting = sorted((0, order[event]) for event in starts)
        while waiting:
            distance, number = heappop(waiting)
            if (event := self.events[number]) not in found:
                found[event] = distance
                for length, other in self._needs[event]:
                    if length == _VALUE or not values_only:
                        heappush(waiting, (distance + length, order[other]))
        return found

    def _link(self) -> None:
        # By variable: the events that its present value comes from, or could have.
        writers: dict[Hashable, dict[Statement, tuple[int, Executed]]] = defaultdict(dict)
        # By call: the latest event of each statement that decides what runs next.
        deciders: dict[int, dict[Statement, Executed]] = defaultdict(dict)
        ending: dict[int, list[Executed]] = defaultdict(list)
        for number, event in enumerate(self.events):
            # A statement writes only after the calls that it makes have run.
            for ended in reversed(ending.pop(number, [])):
                self._write(ended, writers)
            ending[event.end].append(event)
            statement, needs = self.statement[event], self._needs[event]
            for text in statement.reads:
                sources = list(writers[_key(text, statement, event)].values())
                needs += sources
                changes = [source for length, source in sources if length == _VALUE]
                if event.caller is not None and not changes and _is_local(text, statement):
                    needs.append((_VALUE, self.events[event.caller]))
                    changes = [self.events[event.caller]]
                if changes:
                    self.origin[event, text] = changes[-1]
            for decider, latest in deciders[event.call].items():
                if statement in decider.inner or decider is statement:
                    needs.append((_CONTROL, latest))
                elif decider.may_jump:
                    needs.append((_POTENTIAL, latest))
            if statement.inner and not isinstance(statement.node, Function | ast.ClassDef):
                deciders[event.call][statement] = event
            if event.caller is not None:
                caller = self.events[event.caller]
                needs.append((_CONTROL, caller))
                if event.returned is not None:
                    self.returns[caller].append(event)
                    self._needs[caller].append((_VALUE, event))

    def _write(
        self, event: Executed, writers: dict[Hashable, dict[Statement, tuple[int, Executed]]]
    ) -> None:
        statement = self.statement[event]
        if not isinstance(statement.node, Function | ast.ClassDef):
            for text in {text for inner in statement.inner for text in inner.writes}:
                writers[_key(text, statement, event)][statement] = _POTENTIAL, event
        changed = [text for text, value in event.after.items() if event.before.get(text) != value]
        for text in [*statement.writes, *changed]:
            own = writers[_key(text, statement, event)]
            node = statement.variables.get(text)
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                own.clear()
            own.pop(statement, None)
            own[statement] = _VALUE, event


def _is_local(text: str, statement: Statement) -> bool:
    return bool(statement.function and text.partition("[")[0] in statement.function.locals)


def _key(text: str, statement: Statement, event: Executed) -> Hashable:
    name = _SUBSCRIPT.sub("", text).rpartition(".")[2]
    return (event.call, name) if _is_local(text, statement) else name
