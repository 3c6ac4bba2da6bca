"""A grade as data. Every report is a view of it, and its JSON form is a released format."""

import builtins
from collections.abc import Callable, Iterable
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

RESULT_FORMAT = 1

# `unseen`: no run got far enough to show the rule holding. `pending`: a person marks it.
Status = Literal["passed", "failed", "unseen", "pending"]
# In the order in which they are best mended. A `runaway` met a limit, and an `unwritten` program
# does nothing yet.
Stage = Literal["start", "crash", "runaway", "logic", "wording", "unwritten"]
Doubt = Literal["", "off_course", "own_words"]


class ScreenLine(Struct, frozen=True):
    """One line of the terminal: what the program printed, then what was typed on it."""

    printed: str
    typed: str | None = None


class Evidence(Struct, frozen=True, kw_only=True):
    """A remark about the student's source; `line` is 0 when it is about the whole file."""

    message: str
    file: str = ""
    line: int = 0
    code: str = ""

    def cited(self) -> str:
        place = f" See {self.file}, line {self.line}: {self.code}" if self.line else ""
        return self.message + place


class Fault(Struct, frozen=True, kw_only=True):
    """One thing that went wrong, with the shortest game that shows it."""

    message: str
    # The same for the same mistake in any student's work, so a class's faults can be grouped.
    kind: str
    stage: Stage = "logic"
    expected: str | None = None
    actual: str | None = None
    # The run's name, which `grader replay` takes; empty when no single run shows the fault.
    run: str = ""
    # Stands in for the seed, for this run alone.
    key: str = ""
    command: str = ""
    files: dict[str, str] = {}
    transcript: tuple[ScreenLine, ...] = ()
    # Index into `transcript` of the first wrong line.
    line: int | None = None
    # The line that printed it, crashed or ran away.
    source: Evidence | None = None
    # The lines where the mistake may be, likeliest first.
    causes: tuple[Evidence, ...] = ()
    # The same for the same cause in any student's work. Empty unless an edit or the run proved it.
    cause_kind: str = ""
    # Of a crash: the exception's name.
    error_type: str = ""
    replay: str = ""
    # False where the rule's hint is about some other mistake, as it is for any crash.
    hint_applies: bool = True
    # Why the judge may have paired a line with the wrong step: the run had gone wrong before, or a
    # line in words of the program's own stands where the due one should.
    doubt: Doubt = ""
    # Seen only in a hidden scenario: `for_student` removes the details.
    hidden: bool = False


def earliest_first(fault: Fault) -> tuple[int, bool, bool, int]:
    """The order in which to mend. What goes wrong earliest in a run may cause the rest."""
    line = len(fault.transcript) if fault.line is None else fault.line
    return get_args(Stage).index(fault.stage), fault.hidden, not fault.transcript, line


class Strayed(Struct, frozen=True, kw_only=True):
    """One run of a program that could not be followed, and the handout's example."""

    transcript: tuple[ScreenLine, ...]
    example: tuple[ScreenLine, ...]


class RuleResult(Struct, frozen=True, kw_only=True):
    """In a lab, `id` is `PART/RULE`. A pending rule's points count in no total."""

    id: str
    title: str
    points: float
    earned: float
    status: Status
    hint: str = ""
    faults: tuple[Fault, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    # Of a rule that passed: the rules whose faults made it go wrong too, at no further cost.
    excused_by: tuple[str, ...] = ()


class Result(Struct, frozen=True, kw_only=True):
    """`score` and `max_score` cover the automatic rules only."""

    format: int = RESULT_FORMAT
    assignment: str
    title: str
    seed: int
    score: float
    max_score: float
    runs: int
    rules: tuple[RuleResult, ...]
    # Manual rules, which a person marks from their evidence.
    manual: tuple[RuleResult, ...] = ()
    # False if the program strayed too far from the dialogue to be judged: a person must look.
    followed: bool = True
    strayed: Strayed | None = None
    # The first line that the Python of the real grading is too old to read.
    newer_syntax: Evidence | None = None
    # Why the score may not be the one that the work deserves: a person must look.
    doubts: tuple[Evidence, ...] = ()
    notes: tuple[str, ...] = ()
    # For each file that the assignment asks for, the handed-in file that was graded as it.
    graded_files: dict[str, str] = {}
    runner: str = ""
    protections: tuple[str, ...] = ()
    grader_version: str = ""

    def with_rules(self, rules: Iterable[RuleResult]) -> "Result":
        listed = tuple(rules)
        return replace(
            self,
            rules=listed,
            score=round(sum(rule.earned for rule in listed), 6),
            max_score=round(sum(rule.points for rule in listed), 6),
        )

    def with_faults(self, change: Callable[[Fault], Fault]) -> "Result":
        return self.with_rules(
            replace(rule, faults=tuple(map(change, rule.faults))) for rule in self.rules
        )

    def with_doubts(self, doubts: Iterable[Evidence]) -> "Result":
        listed = tuple(doubts)
        notes = (
            f"The instructor must look at this before the score stands. {doubt.cited()}"
            for doubt in listed
        )
        return replace(self, doubts=self.doubts + listed, notes=(*self.notes, *notes))

    def excuse(self, rule: RuleResult) -> str:
        """Why a rule that went wrong keeps its points. Empty for any other rule."""
        causes = " and ".join(
            f"“{other.title}”" for other in self.rules if other.id in rule.excused_by
        )
        return causes and f"Let off: it goes wrong too, but that follows from {causes}."

    def lost(self) -> set[str]:
        return {rule.id for rule in self.rules if rule.status != "passed"}

    def failed(self) -> set[str]:
        """Less those that were only not seen."""
        return {rule.id for rule in self.rules if rule.status == "failed"}


def _veiled_crash(fault: Fault) -> Fault | None:
    """Only Python's own exceptions are named: a program could name its own after a hidden input."""
    if fault.stage != "crash" or not fault.source or not fault.source.line:
        return None
    name = fault.error_type * (
        fault.error_type.endswith("Error") and hasattr(builtins, fault.error_type)
    )
    message = f"Your program crashed{name and f' with {name}'} in a hidden scenario."
    return Fault(
        message=message,
        kind="hidden",
        stage="crash",
        source=replace(fault.source, message=message),
        hint_applies=False,
        hidden=True,
    )


def for_student(result: Result) -> Result:
    """The same grade, less everything that would give a hidden scenario away."""

    def visible(rule: RuleResult) -> RuleResult:
        veiled = Fault(
            message="This rule failed in a hidden scenario.",
            kind="hidden",
            hint_applies=any(fault.hint_applies for fault in rule.faults),
            hidden=True,
        )
        veiled = next(filter(None, map(_veiled_crash, rule.faults)), veiled)
        shown = tuple(fault for fault in rule.faults if not fault.hidden)
        return replace(rule, faults=shown or (veiled,)) if rule.faults else rule

    return replace(result, rules=tuple(map(visible, result.rules)))
