"""What the judge asks of a model: given where a run stands, what is due next?

A model offers every line that could come next, one for each hidden choice, and apart from those the
lines that a wrong branch would lead to. Asking again from each of them spells out the due lines of
a turn, without listing the combinations. Nothing that uses a model knows which kind it has.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from enum import Enum
from random import Random
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from grader.judge.bounds import FLOOD

if TYPE_CHECKING:
    from grader.judge.observations import Observation
    from grader.judge.plan import Run
    from grader.judge.player import Played
    from grader.judge.retrace import Retrace

Variables = dict[str, Any]
# The text before, between and after a line's values.
Words = tuple[str, ...]


class Role(Enum):
    SAY = "say"
    ASK = "ask"
    END = "end"
    FILE = "file"
    TEST = "test"
    SECRET = "secret"
    # A point in the dialogue that may be the cause of faults which show only later.
    SUSPECT = "suspect"


class Step(Struct, eq=False, kw_only=True):
    """One place in a model, whichever run comes to it."""

    number: int
    role: Role
    rule: str
    # The rule that pays if the program ends or crashes when this step is due.
    stop_rule: str = ""
    # The rule that pays for a choice that is not allowed, if it is not the step's own.
    choice_rule: str = ""
    # The handout's words, for each form that is right.
    words: tuple[Words, ...] = ()
    has_values: bool = False
    # The program chooses the values, so they are read off the screen.
    is_read: bool = False
    # Its values must keep their order. Of the end: an author has ruled out any further question.
    is_strict: bool = False
    is_optional: bool = False
    # It tells nothing, or nothing that another line does not. To leave it out is a slip of wording.
    is_spare: bool = False
    # Printing it says that something is so: it is in a branch, or is a row of a table.
    is_outcome: bool = False
    # It can come any number of times in one turn.
    is_row: bool = False
    in_loop: bool = False
    in_branch: bool = False
    # Of a line or a prompt: the loops round it that ask something on each pass.
    depth: int = 0
    # All that it goes by is set anew in each round, which is a pass of the outermost such loop.
    starts_afresh: bool = False
    # Whether it comes up depends on what the program draws.
    by_chance: bool = False
    # Of a line: the prompt below it has no text, so this line is what asks.
    is_question: bool = False
    # Of a prompt with no text: the lines that ask for it, which a program may say again.
    asked_by: frozenset[Step] = frozenset()
    # Prompts that share one of these variables ask for the same thing. An author who writes a
    # dialogue may mean two such prompts to be told apart, so those have none.
    read_into: frozenset[str] = frozenset()
    is_loop: bool = False
    # Of a test: neither branch prints anything.
    is_silent: bool = False
    # Of a test: how many lines fewer a wrong turn prints, where it should be false, or true.
    drops: tuple[int, int] = (0, 0)
    # The steps from which only their words tell this one apart.
    rivals: frozenset[Step] = frozenset()

    # What follows from what, as names of the model's variables. The step comes or not by `guards`,
    # and its values are worked out from `reads`, and in the end from the state in `sources`.
    guards: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    sources: frozenset[str] = frozenset()
    # What is in doubt after it shows a wrong value, after it comes or stays away wrongly, and what
    # is beyond doubt once it holds.
    value_spoils: frozenset[str] = frozenset()
    branch_spoils: frozenset[str] = frozenset()
    settles: frozenset[str] = frozenset()

    # The model's functions whose results it shows, and the secrets that it gives clues to. If it is
    # wrong, so may be any step that goes by one of those, even in a run where it looks right.
    formulas: frozenset[str] = frozenset()

    # Of a suspect: the rules and the number of turns that it may answer for, and who named it.
    of: frozenset[str] = frozenset()
    turns: int | None = None
    is_hint: bool = False

    @property
    def fixed_text(self) -> str:
        """The handout's words, without the values between them."""
        return " ".join(self.words[0])

    @property
    def asks(self) -> bool:
        """Whether it is a prompt, or a line that stands for one."""
        last = self.words[0][-1].rstrip() if self.is_question else ""
        return self.role is Role.ASK or "?" in last or last.endswith(":")


class Value(NamedTuple):
    shown: str
    # It is `unknown` only in a sketch.
    type: Literal["number", "text", "sequence", "unknown"]
    # Its numbers, and its other characters apart from spaces.
    atoms: tuple[str, ...]
    name: str = ""
    is_optional: bool = False
    any_case: bool = False
    # Words that are enough to name it, where it is one of a few phrases.
    short_names: tuple[str, ...] = ()
    # Of one that is empty: the texts that stand there at other times, and so may not now.
    marks: tuple[str, ...] = ()
    # Of a list of words that have been joined: what stands between them.
    joint: str = ""


class Form(NamedTuple):
    """One way to print a line, with its values filled in."""

    text: str
    words: Words
    values: tuple[Value, ...]
    # Where a value gives the indent, as in a pyramid, the spaces count.
    indent: int | None = None
    is_slip: bool = False


class Layout(NamedTuple):
    """A variable that shapes a file and nothing in the game, and the rule for reading that file."""

    name: str
    file: str
    rule: str


class State(Protocol):
    """Where a run stands, between two lines."""

    @property
    def variables(self) -> Variables: ...

    @property
    def work(self) -> int:
        """What the model has spent on this turn, in steps like those of the search."""

    @property
    def has_given_up(self) -> bool:
        """Whether it has searched in vain for draws that explain this turn. It may miss some."""

    def facing(self, text: str, band: int, wrong: Set[Step]) -> State:
        """As a turn begins, with all that is printed in it. Draws may be read off that text.

        The values of the `wrong` steps are known to go wrong, and are worth no long search.
        """

    def key(self) -> Hashable:
        """Equal for states from which the same lines are due."""

    def due(self) -> Sequence[Due]: ...

    def astray(self) -> Sequence[Due]:
        """What would come next if the program took a wrong branch on the way, or drew wrongly."""


class Due(Protocol):
    """A line, a prompt or the end."""

    @property
    def step(self) -> Step: ...

    @property
    def passed(self) -> tuple[Observation, ...]:
        """The tests, secrets, suspects and files on the way to it, which print nothing."""

    @property
    def is_unsure(self) -> bool:
        """Whether a right program could print something else here. Then judging stops."""

    def exactly(self, text: str) -> Due | None:
        """This line with the program's choices filled in, if the text is just what is due."""

    def readings(self, text: str) -> Iterable[Due]:
        """This line with each set of choices that the text could show."""

    def forms(self, text: str) -> tuple[Form, ...]:
        """None if a value cannot be worked out. Numbers near those due are taken from the text."""

    def trouble(self) -> str:
        """If it has no forms, the error in the model that is the cause."""

    def objection(self) -> str | None:
        """Why the program's choices are not allowed, if they are not."""

    def sketch(self, *, is_printed: bool = False) -> Form:
        """The line with `<name>` for each value that is the program's to choose.

        Until it is printed, that includes what depends on a secret chosen just before it.
        """

    def after(self, reply: str | None = None) -> State: ...

    def choose(self, mover: Replier, others: Sequence[Due]) -> str | None:
        """A reply that also suits `others`, which are this prompt after other hidden choices."""

    def likely_replies(self) -> Sequence[str]:
        """What a program that never asks may be using in place of a reply."""


def lines_from(due: Due) -> Iterator[Step]:
    """The steps as far as the next prompt or the end, for one choice of the program's."""
    for _ in range(FLOOD):
        yield due.step
        if due.step.role is not Role.SAY:
            return
        due = due.after().due()[0]


def sure_lines(state: State, most: int) -> list[Due] | None:
    """The rest of the turn, unless there are more than `most`, or the program has a choice."""
    lines: list[Due] = []
    while len(lines) <= most and len(dues := state.due()) == 1:
        if (step := dues[0].step).role is not Role.SAY:
            return lines
        if step.is_read or step.by_chance:
            break
        lines.append(dues[0])
        state = dues[0].after()
    return None


class Replier(Protocol):
    random: Random

    def choose(self, moves: Mapping[str, Any], worlds: list[Variables]) -> str | None: ...


class Model(Protocol):
    @property
    def steps(self) -> Sequence[Step]: ...

    @property
    def secrets(self) -> frozenset[str]:
        """The variables that its author has named as a program's hidden choices."""

    @property
    def layouts(self) -> Sequence[Layout]: ...

    @property
    def drawn_files(self) -> Sequence[str]:
        """The files that alone show what was drawn. They are faced with the last turn's text."""

    @property
    def uses(self) -> Mapping[str, set[str]]:
        """For each variable, those that it is worked out from."""

    def start(self, variables: Variables) -> State: ...

    def complete(self, run: Run, number: int) -> Run:
        """The run with whatever the model itself draws for it, from the run's seed."""

    def retrace(self, game: Played, retrace: Retrace) -> None:
        """Goes through the run again the way that it went, on the retrace's figures."""

    def case(self, test: Observation) -> Hashable:
        """Equal for two passes of a test that had the same values to go by."""

    def where_it_loops(self) -> str:
        """The file and line to name if a right program's run never ends."""
