"""What playing a run shows. Blame later decides what each observation costs."""

from enum import Enum

from msgspec import Struct

from grader.judge.due import Due, Role, State, Step


class Kind(Enum):
    # Enum's own is written in Python, and kinds are looked up in sets all the time.
    __hash__ = object.__hash__

    EXACT = "exact"
    # A test, a secret or a suspect was passed as the model has it.
    PASSED = "passed"
    # The model cannot work out what is due, after a fault that led where no right program goes.
    UNJUDGED = "unjudged"
    # The program does something else where the model cannot be sure. The run is judged no further.
    UNSURE = "unsure"

    COSMETIC = "cosmetic"
    REWORDED = "reworded"
    EXTRA = "extra_line"
    MOVED = "moved_line"
    QUESTION = "extra_prompt"
    # A line that would show nothing, such as the label of an empty list, is left out.
    OMITTED = "omitted_label"

    WRONG_VALUE = "wrong_value"
    WRONG_LINE = "wrong_line"
    WRONG_PROMPT = "wrong_prompt"
    # The program took the other branch, or went round a loop once more or once less.
    WRONG_TURN = "wrong_turn"
    # The output fits only a secret just outside its range.
    OUT_OF_RANGE = "out_of_range"
    STRAY = "stray_line"
    MISSING = "missing_line"
    UNMET = "unmet_requirement"
    ENDED = "ended_early"
    NOT_ENDED = "did_not_end"
    # It crashed or met a limit.
    STOPPED = "stopped"


CLEAN = frozenset({Kind.EXACT, Kind.PASSED})
SLIPS = frozenset(
    {Kind.COSMETIC, Kind.REWORDED, Kind.EXTRA, Kind.MOVED, Kind.QUESTION, Kind.OMITTED}
)
FAULTS = frozenset(Kind) - SLIPS - CLEAN - {Kind.UNJUDGED, Kind.UNSURE}
# The step's own values were right, whatever the wording.
HOLDS = frozenset({Kind.EXACT, Kind.COSMETIC, Kind.REWORDED, Kind.MOVED})
# The run cannot go on after one of these.
LAST_FAULTS = frozenset({Kind.WRONG_PROMPT, Kind.NOT_ENDED, Kind.ENDED, Kind.STOPPED})
# After any other fault, the program is still where the model has it.
DERAILING = LAST_FAULTS | {Kind.WRONG_TURN, Kind.OUT_OF_RANGE}


class Observation(Struct, eq=False):
    kind: Kind
    step: Step
    # Where in the turn's output it starts, and the text there.
    offset: int = 0
    actual: str | None = None
    due: Due | None = None
    turn: int = 0
    # The spec's own sentence for this fault, if it has one.
    message: str = ""
    # Of a test: the way that the model goes. Of a test or a secret: the state there.
    outcome: bool | None = None
    state: State | None = None
    # Of a file: its name, and what it should hold.
    file: str = ""
    content: str | None = None

    @property
    def rule(self) -> str:
        if self.kind is Kind.UNMET and self.step.choice_rule:
            return self.step.choice_rule
        is_skipped = self.kind is Kind.MISSING and self.step.role is Role.ASK
        return self.step.stop_rule if self.kind in LAST_FAULTS or is_skipped else self.step.rule

    @property
    def site(self) -> tuple[Step, bool | None]:
        """Where the same mistake would show again."""
        return self.step, self.outcome


Turn = tuple[Observation, ...]
