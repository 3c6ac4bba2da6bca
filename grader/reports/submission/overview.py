"""What a student should read first: a result put in order and trimmed, for terminal and page."""

from msgspec import Struct
from msgspec.structs import replace

from grader.checks.dialogue.sentences import NEVER_PRINTED, VAGUE
from grader.checks.findings import surest_first
from grader.results import Evidence, Fault, Result, RuleResult, ScreenLine, Strayed
from grader.spec.model import WORDING
from grader.text import counted, sentences

_HEADINGS = {
    "start": "Your program does not start",
    "crash": "Your program crashes",
    "runaway": "Your program had to be stopped",
    "unwritten": "Nothing is printed yet",
}
# Until one of these is mended, nothing else about that program is worth reading.
_BLOCKING = ("start", "unwritten")
STRAYED = "Make your program's dialogue match the handout's"
_MOST_NAMED = 2
# Enough for two or three turns of most dialogues.
_LINES_BEFORE = 12


class ThingToFix(Struct, frozen=True, kw_only=True):
    """One thing to fix, with the faults that show it. The first of them is the one to tell."""

    heading: str
    faults: tuple[Fault, ...]
    # None where the rule that pays has nothing to do with the mistake.
    rule: RuleResult | None = None
    # The points that it costs, as far as no other thing to fix has a part in them.
    lost: float = 0

    @property
    def fault(self) -> Fault:
        return self.faults[0]

    @property
    def hint(self) -> str:
        return self.rule.hint if self.rule and self.fault.hint_applies else ""


class Overview(Struct, frozen=True, kw_only=True):
    """At most one of `first` and `strayed` is given. With neither, there is no fault to tell."""

    first: ThingToFix | None
    strayed: Strayed | None
    others: tuple[ThingToFix, ...]
    # A sentence or two that count the rules which have no fault.
    tally: str
    notes: tuple[str, ...]

    @property
    def problems(self) -> tuple[ThingToFix, ...]:
        return (self.first, *self.others) if self.first else self.others


def overview(result: Result) -> Overview:
    problems = sorted(_problems(result), key=_urgency)
    # If the source shows why the first goes wrong, and another rule is about that, it leads.
    reasons = problems[0].rule.evidence if problems and problems[0].rule else ()
    problems.sort(key=lambda problem: problem.fault.source not in reasons)
    tally, newer = _tally(result, problems), result.newer_syntax
    if newer and not any(problem.fault.stage == "start" for problem in problems):
        fault = Fault(message=newer.message, kind="version", stage="start", source=newer)
        heading = "Your program will not start when it is graded"
        problems.insert(0, ThingToFix(heading=heading, faults=(fault,)))
    leads = bool(problems) and (not result.strayed or problems[0].fault.stage == "start")
    return Overview(
        first=problems[0] if leads else None,
        strayed=None if leads else result.strayed,
        others=tuple(problems[leads:]),
        tally=tally,
        notes=result.notes,
    )


def last_turns(fault: Fault, most: int = _LINES_BEFORE) -> range:
    """The part of the transcript that leads up to the wrong line, and ends with it."""
    stop = len(fault.transcript) if fault.line is None else fault.line + 1
    if stop <= most + 1:
        return range(stop)
    # It opens with a reply if it can, as what follows is the answer to that.
    replies = (at for at in range(stop - most, stop - 1) if fault.transcript[at].typed is not None)
    return range(next(replies, stop - most), stop)


def caption(fault: Fault) -> str:
    """What the fault's source line has to do with it, unless the message has said so."""
    if not fault.source or fault.stage in _BLOCKING:
        return ""
    if fault.stage == "crash":
        return "It crashed at:" * bool(fault.causes or fault.transcript)
    if fault.source.message in fault.message:
        return "" if fault.line is None else "Printed by:"
    return fault.source.message


def place_of(fault: Fault, *, if_sure: bool = False) -> Evidence | None:
    """The one line to send a student to. `if_sure` is for where there is no room for "probably"."""
    causes = fault.causes[:1] if fault.cause_kind or not if_sure else ()
    places = causes if if_sure and fault.doubt else (*causes, fault.source)
    return next((place for place in places if place and place.line), None)


def other_source(fault: Fault) -> Evidence | None:
    """The line that printed or crashed, unless it is cited as a cause."""
    source, cited = fault.source, [(cause.file, cause.line) for cause in fault.causes]
    return source if source and source.line and (source.file, source.line) not in cited else None


def gist(fault: Fault) -> str:
    """One line that is clear without the transcript."""
    first = fault.message.partition("\n")[0].removesuffix(NEVER_PRINTED).rstrip()
    is_due = fault.expected and "\n" not in fault.expected and " should show " not in first
    is_vague = first in VAGUE or fault.doubt == "own_words"
    if is_vague and is_due and fault.actual and "\n" not in fault.actual:
        first, is_due = f'Expected "{fault.expected}", and got "{fault.actual}"', False
    elif fault.doubt == "own_words":
        first = "The line was not found."
    # The line of code that is cited beside it may not be the one that printed.
    first = first.replace("This line should show", "The output should show")
    replies = [line.typed for line in fault.transcript[: fault.line] if line.typed is not None]
    if any(replies[-1:]) and fault.stage == "logic":
        first = f'After "{replies[-1]}", {first[:1].lower()}{first[1:]}'
    return sentences(first, f'Expected "{fault.expected}"' if is_due else "")


def openings(strayed: Strayed, most: int) -> list[tuple[str, tuple[ScreenLine, ...], int]]:
    """The start of each transcript, with its caption and the number of lines left out."""
    sides = {"Your program": strayed.transcript, "The handout's example": strayed.example}
    return [
        (name, lines[:most], max(len(lines) - most, 0)) for name, lines in sides.items() if lines
    ]


def program_of(rule: RuleResult) -> str:
    """In a lab, the name of the rule's program."""
    return rule.id.rpartition("/")[0]


def _problems(result: Result) -> list[ThingToFix]:
    """A crash is one problem, however many rules pay for it."""
    stops: dict[object, ThingToFix] = {}
    problems = []
    blocked = {
        program_of(rule)
        for rule in result.rules
        if any(fault.stage in _BLOCKING for fault in rule.faults)
    }
    for rule in result.rules:
        program = program_of(rule)
        prefix = f"{program}: " if program else ""
        own = tuple(fault for fault in rule.faults if fault.stage not in _HEADINGS)
        lost = rule.points - rule.earned
        for number, fault in enumerate(rule.faults):
            if heading := _HEADINGS.get(fault.stage):
                at = fault.source
                place = (at.file, at.line) if at and at.line else at
                key = program, heading, place or fault.message
                stop = stops.get(key, ThingToFix(heading=prefix + heading, faults=(fault,)))
                is_its_cost = not (number or own or fault.stage in _BLOCKING)
                faults = stop.faults if stop.fault.causes or not fault.causes else (fault,)
                stops[key] = replace(stop, faults=faults, lost=stop.lost + lost * is_its_cost)
        if own and program not in blocked:
            problems.append(
                ThingToFix(heading=prefix + rule.title, faults=own, rule=rule, lost=lost)
            )
    return [*stops.values(), *problems]


def _urgency(problem: ThingToFix) -> tuple[float, ...]:
    fault, rule = problem.fault, problem.rule
    # Results stored by the first release have no stage.
    if rule and rule.id.rpartition("/")[2] == WORDING:
        fault = replace(fault, stage="wording")
    return *surest_first(fault), rule.earned - rule.points if rule else 0


def _tally(result: Result, problems: list[ThingToFix]) -> str:
    statuses = [rule.status for rule in result.rules]
    passed = statuses.count("passed")
    unseen = [rule for rule in result.rules if rule.status == "unseen"]
    is_one_program = len({program_of(rule) for rule in result.rules}) == 1
    if is_one_program and any(problem.fault.stage in _BLOCKING for problem in problems):
        return ""
    sentences = []
    if passed:
        every = passed == len(statuses) > 1
        sentences.append(f"{'All ' * every}{counted(passed, 'rule')} passed.")
    if let_off := [rule for rule in result.rules if rule.excused_by]:
        causes = [
            rule for rule in result.rules if any(rule.id in other.excused_by for other in let_off)
        ]
        titles = f"{len(let_off)} of them" if let_off[_MOST_NAMED:] else _titles(let_off)
        mistakes = "the other mistakes" if causes[_MOST_NAMED:] else _titles(causes)
        which = "those" if causes[1:] else "that"
        sentences.append(
            f"Let off: {titles} went wrong too. "
            f"The grader puts that down to {mistakes}, so fix {which} and check again."
        )
    if unseen and result.followed and result.graded_files:
        names = "" if unseen[_MOST_NAMED:] else f": {_titles(unseen)}"
        sentences.append(
            f"{counted(len(unseen), 'rule')} could not be tested yet, "
            f"and so earn{'s' * (len(unseen) == 1)} no points{names}."
        )
    if result.manual and result.graded_files:
        sentences.append(f"Your instructor marks {counted(len(result.manual), 'more rule')}.")
    return " ".join(sentences)


def _titles(rules: list[RuleResult]) -> str:
    return " and ".join(f"“{rule.title}”" for rule in rules)
