"""Puts causes into a fault: those that the search finds, and two that need no search."""

import ast
import keyword
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress

from msgspec.structs import replace

from grader.causes.confirming import Trials
from grader.causes.failing_run import Symptom
from grader.causes.remarks import remark
from grader.causes.reruns import Case, Rerunner
from grader.causes.search import Search
from grader.causes.statements import DRAWS, Statement, Statements
from grader.checks.findings import Finding, surest_first
from grader.checks.source import Source
from grader.results import Evidence, Fault
from grader.spec.model import Spec

_MOST_FAULTS = 4
_NAME = re.compile(r"""[^\W\d][\w.]*|"[^"]*"|'[^']*'""")
_MOST_DRAWS = 2
_LONGEST_REMARK = 500


def leading_faults(findings: Sequence[Finding], spec: Spec) -> list[int]:
    """The places of the findings that are worth a search, in the order of the report."""
    points = {rule.id: rule.points for rule in spec.rules}
    ranked, told = [], set()
    for number, finding in enumerate(findings):
        if (fault := finding.fault) and not (
            fault.hidden or fault.causes or fault.stage == "start"
        ):
            # The report tells a rule by its first fault.
            is_later = (finding.rule, fault.stage) in told
            told.add((finding.rule, fault.stage))
            ranked.append((is_later, surest_first(fault), -points[finding.rule], number))
    return [rank[-1] for rank in sorted(ranked)[:_MOST_FAULTS]]


def explained(
    symptoms: Mapping[int, tuple[Fault, Symptom]],
    others: Iterable[Case],
    rerunner: Rerunner,
    source: Source,
) -> dict[int, Fault]:
    """The faults with their causes, under the same keys. A report leads with the first.

    `others` are more of the program's games or tests, right and wrong.
    """
    faults: dict[int, Fault] = {}
    if not symptoms:
        return faults
    # The program shares a process with what records it, and so can send us anything. Whatever goes
    # wrong in the search, the grade is still to be given.
    with suppress(Exception), closing(rerunner):
        cases = [symptom.case for _, symptom in symptoms.values()]
        search = Search(Statements(source.python_files()), Trials(rerunner, [*cases, *others]))
        for key, (fault, symptom) in symptoms.items():
            # The line that printed an extra line is cited already, and is most often all it takes.
            is_extra = fault.stage == "wording" and symptom.wrong == "path"
            is_unsure = fault.stage == "unwritten" or fault.doubt == "own_words"
            guess = not (faults or is_extra or is_unsure)
            trace, suspect = search.suspect(symptom, guess=guess)
            if suspect and (suspect.is_confirmed or not is_extra):
                line, event, is_confirmed, proven = suspect
                replies = symptom.case.order.get("replies", ())
                told, slip = remark(event, proven or symptom.wrong, trace, replies)
                # That a line has these words, or that it crashed, is no guess.
                is_seen = symptom.wrong == "words" or (event.raised and fault.stage == "crash")
                # A condition that chose the wrong branch may be right itself, and its values wrong.
                where = "here" + ", or in what it tests" * told.startswith("This condition")
                where += ", or in what should have changed it" * (proven == "unchanged")
                message = told if is_confirmed or is_seen else f"Probably {where}. {told}".strip()
                message = message or "A small change to this line puts it right."
                cause = source.evidence(message[:_LONGEST_REMARK], line, event.file)
                kind = slip or _shape(cause.code) * is_confirmed
                fault = replace(fault, causes=(cause,), cause_kind=kind)
            faults[key] = fault
    return faults


def with_hidden_module(finding: Finding, source: Source) -> Finding:
    """A file that is named as a standard module is the cause if the run missed the real one."""
    files, fault = source.python_files(unused_too=True), finding.fault
    main = next(iter(files.values()), "")
    for file, text in list(files.items())[1:]:
        if fault and (module := file.removesuffix(".py")) in sys.stdlib_module_names:
            told = f"Your file {file} is imported in place of Python's own module {module}."
            whole = source.evidence(told, 0, file)
            lacks = any(name not in text for name in re.findall(rf"\b{module}\.(\w+)", main))
            is_inside = fault.source and fault.source.file == whole.file
            if re.search(rf"(?:module|from) '{module}'", fault.message) or (is_inside and lacks):
                cause = next(source.places(told, [module]), whole)
                return replace(
                    finding, fault=replace(fault, causes=(cause,), cause_kind="hidden_module")
                )
    return finding


def with_draws(finding: Finding, source: Source) -> Finding:
    """For a lack of variety, which no one run shows. Among many draws, none stands out."""
    told = "Probably here. This line draws at random."
    seeds = _calls(source, "Probably here. This line seeds the draws.", {"seed"}, _always_runs)
    places = seeds or _calls(source, told, DRAWS)
    if not finding.fault or len(places) > _MOST_DRAWS:
        return finding
    return replace(finding, fault=replace(finding.fault, causes=tuple(places)))


def _always_runs(statement: Statement | None) -> bool:
    """A seed that is set only on request, as for a command-line option, may never have been."""
    while statement := statement and statement.parent:
        node = statement.node
        if isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test):
            return False
    return True


def _calls(
    source: Source, told: str, names: Collection[str], counts: Callable[[Statement], bool] = bool
) -> list[Evidence]:
    """The lines that call one of these functions of `random`, and do not just import it."""
    places = source.places(told, [f"random.{name}" for name in names])
    program = Statements(source.python_files())
    calling = (each for each in program.all if not each.calls.isdisjoint(names) and counts(each))
    lines = [source.evidence(told, each.line, each.file) for each in calling]
    return list(dict.fromkeys(lines)) if next(places, None) else []


def _shape(code: str) -> str:
    """The same for lines that differ only in their names, texts and spaces."""
    nameless = _NAME.sub(lambda name: name[0] if keyword.iskeyword(name[0]) else "_", code)
    return "".join(nameless.partition("#")[0].split())
