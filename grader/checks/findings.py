"""What a check reports. Only the scorer turns it into points."""

from typing import Literal, NamedTuple

from msgspec import Struct

from grader.judge.observations import Observation
from grader.judge.player import Played
from grader.results import Evidence, Fault, Stage, Strayed, earliest_first


def surest_first(fault: Fault) -> tuple[int, ...]:
    return fault.doubt == "off_course", *earliest_first(fault)


class Share(NamedTuple):
    """What a `partial` rule is scored on. Of names, only those that are missing are counted."""

    unit: Literal["test", "run", "name"]
    passed: int
    tried: int
    # Of the tests that passed, how many pass for empty functions too.
    idle: int = 0


class Finding(Struct, frozen=True):
    """A rule `held`, or has a `fault`. With neither, the finding only brings `evidence`."""

    rule: str
    held: bool = False
    fault: Fault | None = None
    # The part of the rule's points that the fault leaves.
    earned: float = 0.0
    evidence: tuple[Evidence, ...] = ()
    # It held by no chance, so it counts even if the dialogue never `worked`.
    is_proof: bool = False
    # It had faults, which follow from those of these rules.
    excused_by: tuple[str, ...] = ()
    share: Share | None = None
    # The fault is one that a share counts. Any other costs even a `partial` rule all its points.
    is_counted: bool = False
    # Where the judge saw the fault.
    seen: tuple[Played, Observation] | None = None


class Outcome(Struct, kw_only=True):
    """The findings on one program, and how they were come by."""

    findings: list[Finding] = []
    # Whether it was seen to do any of the task. If not, what it got right by chance earns nothing.
    worked: bool = False
    # Given if the program could not be followed. Then only its source is judged.
    strayed: Strayed | None = None
    runs: int = 0
    notes: list[str] = []
    runner: str = ""
    protections: tuple[str, ...] = ()

    def stages(self) -> set[Stage]:
        return {finding.fault.stage for finding in self.findings if finding.fault}

    def failed(self) -> set[str]:
        return {finding.rule for finding in self.findings if finding.fault}
