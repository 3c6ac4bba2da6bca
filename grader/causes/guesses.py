"""Where no edit is proof of a cause: the lines that the failing run gives a reason to suspect."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from grader.causes.confirming import Mender
from grader.causes.failing_run import FailingRun, SuspectLine, Symptom, Wrong
from grader.causes.remarks import remark, runaway_loops, text_and_number
from grader.causes.repairs import OFFSET
from grader.causes.reruns import Effect, Executed
from grader.causes.statements import Function, Statement

# An edit that leaves some cases wrong counts only if it puts four others wholly right, or as good.
_MUCH_MERIT = 4 * Effect.ALL_RIGHT
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)")


def guesses(run: FailingRun, menders: list[Mender]) -> Iterator[SuspectLine]:
    """The slips that the run shows, then the edits that help, then weaker signs."""
    trace, wrong = run.trace, run.symptom.wrong
    # A test that only asks one of the program's functions is not what decides.
    edited = {mender.repair.statement for mender in menders}
    tests = {each for each in edited if each.test and not each.calls & run.program.functions}
    menders = [mender for mender in menders if mender.holds or not mender.disturbs]
    menders = [mender for mender in menders if mender.merit or not run.may_cheat(mender.repair)]
    yield from (run.suspect(mender.repair) for mender in menders if "shared" in mender.repair.slip)
    yield from (*origin_of_none(run), *_origin_of_text(run))
    yield from map(_cited, runaway_loops(trace))
    # A name that has no value is a mistake even where the program catches the error.
    unset = (e for e in trace.events if e.raised in ("NameError", "UnboundLocalError"))
    yield from map(_cited, [*unset][-1:] if not run.starts[-1].raised else ())
    crashed = [_cited(event) for event in run.starts[-1:] if event.raised]
    # Any edit that steers round a crash would seem to help.
    for mender in () if crashed else menders:
        # Another line where a certain one is due is no draw's fault.
        if _helps(mender, wrong) and not (run.symptom.expected and mender.repair.statement.draws):
            yield run.suspect(mender.repair)
    mended = {mender.repair.statement for mender in menders}
    yield from (_cited(run.nearest[odd]) for odd in run.odds if _is_stub(run, odd, mended))
    if run.symptom.actual.startswith("RecursionError"):
        callers = {trace.events[e.caller] for e in trace.events if e.caller is not None}
        calls = Counter(trace.statement[event] for event in trace.events if event in callers)
        for call, _ in calls.most_common(1):
            yield SuspectLine(call.line, trace.of(call)[-1], slip="recursion")
    elif wrong == "words":
        yield from (_cited(event) for event in run.starts if trace.statement[event].texts)
    elif crashed:
        yield from crashed
    elif wrong == "value":
        yield from _first_value(run)
        yield from _sole_maker(run) if _is_miscalculated(run.symptom) else ()
    else:
        # If several tests could each have turned the run aside, nothing says which should have.
        forced = (x.repair for x in menders if x.repair.nth is not None)
        yield from (run.suspect(repair) for repair in forced if tests == {repair.statement})
        if not run.symptom.is_unwritten:
            yield from map(_cited, [*_kept_back_by(run), *_let_through_by(run)])


def _is_stub(run: FailingRun, statement: Statement, mended: set[Statement]) -> bool:
    """A condition that cannot vary, or a `pass` that may stand for what is not yet written."""
    node, parent = statement.node, statement.parent and statement.parent.node
    if isinstance(node, ast.If):
        return isinstance(node.test, ast.Constant)
    if not isinstance(node, ast.Pass) or isinstance(parent, ast.ExceptHandler | ast.ClassDef):
        return False
    if isinstance(parent, Function) and parent.body == [node]:
        return True
    # Some students end every block with `pass`, and many give it a branch of its own.
    passes = sum(isinstance(other.node, ast.Pass) for other in run.program.all)
    is_lone = passes == 1 and not run.is_unset
    is_all = bool(statement.parent and statement.parent.inner == [statement])
    return is_lone and run.symptom.wrong != "words" and (statement in mended or is_all)


def _sole_maker(run: FailingRun) -> Iterator[SuspectLine]:
    """The one statement that worked the wrong value out, if no right run has used it.

    Of several, nothing says which is wrong. If it is right at other times, code may be missing.
    """
    trace = run.trace
    near = trace.distances(run.starts, values_only=True)
    events = {trace.statement[event]: event for event in trace.events if event in near}
    makers = [each for each in events if each.computes(run.program.functions) and not each.test]
    makers = [each for each in makers if "print" not in each.calls] or makers
    if len(makers) == 1 and not makers[0].draws:
        yield _cited(events[makers[0]])


def _kept_back_by(run: FailingRun) -> list[Executed]:
    """The one `if` that was tested in this turn, and holds a print of the line that is due."""
    due, turn = run.symptom.expected, run.starts[0].position[0]
    prints = (each for each in run.program.all if "print" in each.calls and each.parent)
    tests = {
        each.parent
        for each in prints
        if any(text.strip() in due and 2 * len(text.strip()) > len(due) for text in each.texts)
    }
    tested = [
        event
        for statement, event in run.nearest.items()
        if statement in tests and isinstance(statement.node, ast.If) and event.position[0] == turn
    ]
    return [] if tested[1:] else tested


def _let_through_by(run: FailingRun) -> Iterator[Executed]:
    """The `if` round a line that should not have come, if it tests a reply as it was read.

    Any other may be right, and have been given a wrong value.
    """
    trace = run.trace
    for test in trace.test_round(run.starts[0]) if run.symptom.actual else ():
        sources = (trace.origin.get((test, name)) for name in trace.statement[test].reads)
        if any(source and "input" in trace.statement[source].calls for source in sources):
            yield test


def _first_value(run: FailingRun) -> Iterator[SuspectLine]:
    """The line on which a wrong number is written out, if it is only passed on from there."""
    trace = run.trace
    near = trace.distances(run.starts, values_only=True).keys() - set(run.starts)
    events = {trace.statement[event]: event for event in near}
    if any(each.computes(run.program.functions) or "input" in each.calls for each in events):
        return
    given, due = (set(_NUMBER.findall(x)) for x in (run.symptom.actual, run.symptom.expected))
    written = [
        event
        for each, event in events.items()
        if isinstance(each.node, ast.Assign) and ast.unparse(each.node.value) in given - due
    ]
    if len(written) == 1:
        yield SuspectLine(written[0].line, written[0], slip="unchanged")


def _is_miscalculated(symptom: Symptom) -> bool:
    """Only a number differs, and by more than its rounding. Otherwise the print may be at fault."""
    due, given = (_NUMBER.split(text) for text in (symptom.expected, symptom.actual))
    return due[::2] == given[::2] and any(
        abs(float(a) - float(b)) > 0.5 * 0.1 ** min(len(x.partition(".")[2]) for x in (a, b))
        for a, b in zip(due[1::2], given[1::2], strict=True)
    )


def _origin_of_text(run: FailingRun) -> Iterator[SuspectLine]:
    """Where text was read in that was later compared with a number, or else that line."""
    trace = run.trace
    # Such a comparison is not why some other line crashed.
    events = run.starts if run.starts[-1].raised else run.slice
    mixed = (event for event in events if text_and_number(event, trace))
    for event in mixed:
        # A line that compares texts at other times is looking for a word, such as "done".
        if all(text_and_number(other, trace) for other in trace.of(trace.statement[event])):
            sources = trace.distances([event], values_only=True)
            reads = (e for e in sources if trace.statement[e].reads_text)
            told = (e for e in reads if remark(e, "", trace, ())[1])
            yield _cited(next(told, event))
            return


def origin_of_none(run: FailingRun) -> Iterator[SuspectLine]:
    """Follows a None back through variables, arguments and results."""
    trace, event = run.trace, run.starts[-1]
    # A test is handed the result of the call that it made.
    is_result = run.symptom.actual == "None" and event.caller is None
    # Each step is to an earlier event or a deeper call, so it ends well within this.
    for _ in trace.events if "None" in run.symptom.actual else ():
        nones = (text for text, value in event.before.items() if value == "None")
        sources = [trace.origin.get((event, text)) for text in nones]
        sources += [last for last in trace.returns[event] if last.returned == "None"]
        statement = trace.statement[event]
        is_returned = event.returned == "None" and is_result
        if is_returned and not isinstance(statement.node, ast.Return):
            slip = (
                "printed_result" if "print" in statement.calls and statement.reads else "no_return"
            )
            yield SuspectLine(event.line, event, slip=slip)
            return
        if not (source := next(filter(None, sources), None)):
            break
        event, is_result = source, source in trace.returns[event]
    if event not in run.starts:
        yield _cited(event)


def _cited(event: Executed) -> SuspectLine:
    return SuspectLine(event.line, event)


def _helps(mender: Mender, wrong: Wrong) -> bool:
    """Of an edit that is no proof. Much can be made to fit one case, above all in a print."""
    repair = mender.repair
    if mender.breaks or repair.nth is not None or repair.tier == OFFSET:
        return False
    if "print" in repair.statement.calls or wrong == "words":
        return mender.holds and wrong != "path"
    return mender.holds or mender.merit >= _MUCH_MERIT
