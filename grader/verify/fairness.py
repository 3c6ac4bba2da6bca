"""Tests the laws of docs/scoring.md on a spec, with variants of its solution."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NamedTuple, TypeVar

from grader.assignment.claims import Claim, Problem
from grader.assignment.samples import Sample
from grader.judge.due import Role, Step, Words
from grader.judge.plan import Plan
from grader.judge.wording.frames import shaped
from grader.mutants import mutants_of
from grader.python_source import source_text
from grader.results import Result
from grader.spec.model import WORDING, Spec
from grader.text import counted
from grader.verify import variants
from grader.verify.planted import file_faults

Item = TypeVar("Item")
# Grades each source as the program.
GradeAll = Callable[[Sequence[bytes]], list[Result]]

# For each law, unless `--sample` says otherwise. More would take over a minute.
_VARIANTS = 16
_MOST_FAULTS = 4
# The solution, ending at its first prompt.
_DRAFT = "\ninput = lambda prompt='', read=input: (read(prompt), exit())\n"


class Variant(NamedTuple):
    source: bytes
    # What is unfair about a result, as the end of a sentence; empty if nothing is.
    complaint: Callable[[Result], str]


def check_fairness(
    spec: Spec, solution: Sample, grade_all: GradeAll, sample: int | None, seed: int
) -> Iterator[Claim]:
    """`sample` bounds the variants for each law, and `seed` decides which are drawn."""
    source, random = solution.files.get(spec.file), Random(f"{seed} {spec.name}")
    if spec.referee or source is None or not spec.file.endswith(".py"):
        summary = "only a Python solution to a spec with no referee is varied"
        yield Claim(name="fairness", summary=summary, skipped=True)
        return
    results: dict[bytes, Result] = {}

    most = sample or _VARIANTS

    def drawn(items: Sequence[Item]) -> list[Item]:
        return random.sample(items, most) if most < len(items) else list(items)

    def mixes(items: Sequence[Item], sizes: range) -> Iterator[list[Item]]:
        """Random subsets, of each size in turn. Callers discard many, so it makes spare ones."""
        for size in islice(cycle(size for size in sizes if size <= len(items)), most * _VARIANTS):
            yield random.sample(items, size)

    def graded(sources: Sequence[bytes]) -> None:
        new = [source for source in dict.fromkeys(sources) if source not in results]
        results.update(zip(new, grade_all(new), strict=True))

    def claim(law: str, what: str, tried: list[Variant]) -> Claim:
        graded([variant.source for variant in tried])
        complaints = ((variant, variant.complaint(results[variant.source])) for variant in tried)
        problems = tuple(
            _problem(solution, source, one, text, results[one.source])
            for one, text in complaints
            if text
        )
        summary = f"{len(tried) - len(problems)} of {counted(len(tried), what)} graded fairly"
        return Claim(name=law, summary=summary, problems=problems, skipped=not tried)

    has_wording = any(rule.id == WORDING for rule in spec.rules)
    reworded = drawn(variants.rewordings(spec, source)) if has_wording else []
    sources = [variant.source for variant in reworded]
    if reworded:
        sources.append(variants.reworded_throughout(spec, source))
    yield claim(
        "wording", "rewording", [Variant(source, _loses_only_wording) for source in sources]
    )

    wrong = drawn(variants.wrong_values(spec, source) + file_faults(spec, source))
    yield claim(
        "values",
        "wrong value",
        [Variant(mutant.source, _loses_one_rule_of_logic) for mutant in wrong],
    )

    on_source = {rule.id for rule in spec.rules if rule.source or rule.forbids}
    inert = drawn(variants.inert_edits(source, _names_required(spec)))
    yield claim(
        "inertness",
        "inert edit",
        [
            Variant(mutant, lambda result: "should lose nothing" * bool(result.lost() - on_source))
            for mutant in inert
        ],
    )

    singles = [*reworded, *wrong, *drawn(mutants_of(spec.file, source))]
    graded([single.source for single in singles])
    by_rule = defaultdict(list)
    for single in singles:
        if _is_one_plain_fault(results[single.source]):
            by_rule[min(results[single.source].lost())].append(single)
    tried: dict[bytes, Callable[[Result], str]] = {}
    for rules in mixes(list(by_rule), range(2, _MOST_FAULTS + 1)):
        mix = [random.choice(by_rule[rule]) for rule in rules]
        if len(tried) < most and (mixed := variants.together(mix)):
            may_hide = not set(mix) <= {*reworded, *wrong}
            tried[mixed] = partial(_loses_all, set(rules), may_hide)
    yield claim("addition", "combination", [Variant(*pair) for pair in tried.items()])

    steps, prints, tried = Plan(spec, 1).model.steps, variants.left_out(spec, source), {}
    for gaps in mixes(prints, range(1, min(len(prints) // 2, _MOST_FAULTS) + 1)):
        kept = _rules_of_other_lines(spec, steps, [words for _, words in gaps])
        if len(tried) < most and kept and (mixed := variants.together(gap for gap, _ in gaps)):
            tried[mixed] = partial(_keeps, kept)
    yield claim("floor", "omission", [Variant(*pair) for pair in tried.items()])

    has_prompts = any(step.role is Role.ASK for step in steps) and b"input(" in source
    # Functions that pass their tests are work done, however soon the dialogue ends.
    has_tests = any(rule.has_tests for rule in spec.rules)
    by_functions = {rule.id for rule in spec.rules if has_tests and rule.reads_code}
    draft = Variant(
        variants.after_imports(source, _DRAFT),
        lambda result: (
            "should earn nothing"
            * any(rule.earned for rule in result.rules if rule.id not in by_functions)
        ),
    )
    yield claim("evidence", "draft", [draft] * has_prompts)


def _names_required(spec: Spec) -> set[str]:
    """Every word of `defines` and of the tests: these names are not the student's to choose."""
    texts = [wanted for rule in spec.rules for wanted in rule.defines]
    for hidden in False, True:
        texts += [
            source_text(path.read_bytes()) for path in spec.files_of_tests(hidden=hidden).values()
        ]
    return set(re.findall(r"\w+", " ".join(texts)))


def _loses_only_wording(result: Result) -> str:
    return "" if result.lost() == {WORDING} else f"should lose {WORDING} alone"


def _loses_one_rule_of_logic(result: Result) -> str:
    is_fair = len(result.lost()) == 1 and WORDING not in result.lost()
    return "" if is_fair else "should lose one rule of logic"


def _rules_of_other_lines(spec: Spec, steps: Sequence[Step], gone: Sequence[Words]) -> set[str]:
    """The rules that are judged by lines alone, and by none of those that are gone."""
    printed = {step.rule for step in steps if step.role is Role.SAY and not step.is_optional}
    others = {
        step.rule
        for step in steps
        if step.role in (Role.TEST, Role.SUSPECT)
        or (step.words and shaped(step.words[0]) in map(shaped, gone))
    }
    return printed - others - {WORDING} - {rule.id for rule in spec.rules if rule.reads_code}


def _keeps(rules: set[str], result: Result) -> str:
    lost = ", ".join(sorted(rules & result.lost()))
    return lost and f"should keep {lost}, whose lines are exact"


def _is_one_plain_fault(result: Result) -> bool:
    """Whether it fails exactly one rule, and by a fault that cuts no run short."""
    kinds = (fault.kind for rule in result.rules for fault in rule.faults)
    ends_runs = any(word in kind for kind in kinds for word in ("stopped", "end", "wrong_prompt"))
    return len(result.lost()) == 1 and result.lost() == result.failed() and not ends_runs


def _loses_all(due: set[str], may_hide: bool, result: Result) -> str:
    """A rule of `due` may be kept only if a change to the logic `may_hide` its fault.

    Nothing follows from a value that is only shown wrongly, so that is no ground to let a rule off.
    """
    # With every line wrong, a program is not seen to keep any rule.
    lost = result.lost() if result.score else result.failed()
    is_fair = (may_hide or due <= result.lost()) and lost <= due and lost
    return "" if is_fair else f"should lose {', '.join(sorted(due))}, as its changes do apart"


def _problem(
    solution: Sample, source: bytes, variant: Variant, complaint: str, result: Result
) -> Problem:
    before, after = (source_text(data).split("\n") for data in (source, variant.source))
    diff = difflib.unified_diff(before, after, n=0, lineterm="")
    lost = ", ".join(sorted(result.lost())) or "nothing"
    return Problem(
        message=f"{solution.name}, changed so, loses {lost} and {complaint}.",
        detail=tuple(f"{line[0]} {line[1:]}" for line in list(diff)[2:] if line[0] in "+-"),
    )
