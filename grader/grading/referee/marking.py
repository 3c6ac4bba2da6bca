"""Turns one match into a grade.

The rules called `size`, `resources` and `score` are marked here. Any other fails when the spec's
helpers charge a mistake to it.
"""

import shlex
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.grading.referee.entry import Entry, NoProgram, find_entry, referee_file, referee_of
from grader.grading.referee.match import (
    Barred,
    Match,
    Mistake,
    open_table,
    read_words,
    shuffled,
    size_mistake,
)
from grader.grading.results import Fault, Result, RuleResult
from grader.process.model import RunOptions
from grader.spec.model import Rule, Spec
from grader.version import VERSION

_SCORE = "score"
_ELIGIBILITY = ("size", "resources")
_NO_MATCH = Match(games=(), mistakes=(), played=False)


def judge(spec: Spec, files: Mapping[str, bytes], *, seed: int, options: RunOptions) -> Result:
    try:
        entry = find_entry(spec, files)
    except NoProgram as error:
        missing = Mistake(rule="", label="no program", message=str(error))
        return _result(spec, seed, _NO_MATCH, [missing], command="")
    referee = referee_of(spec)
    words = shuffled(spec, read_words(spec, referee_file(spec, referee.words)), seed)
    oversize = size_mistake(spec, entry)
    mistakes = [oversize] if oversize else []
    match, runner = _NO_MATCH, ""
    protections: tuple[str, ...] = ()
    try:
        with open_table(spec, entry, options) as table:
            runner, protections = table.runner_name, table.protections
            # Wins only add up, so the words after the top rung cannot change the mark.
            match = table.play(words, run=seed, enough=max(rung.wins for rung in referee.ladder))
    except Barred as error:
        mistakes.append(error.mistake)
    result = _result(spec, seed, match, [*mistakes, *match.mistakes], shlex.join(entry.program.run))
    return replace(
        result,
        notes=_notes(entry, match, len(words)),
        graded_files={spec.file: entry.handed_in},
        runner=runner,
        protections=protections,
    )


def _result(spec: Spec, seed: int, match: Match, mistakes: list[Mistake], command: str) -> Result:
    automatic = [rule for rule in spec.rules if not rule.manual]
    # A program that never ran is told why under the first rule.
    mistakes = [found if found.rule else replace(found, rule=automatic[0].id) for found in mistakes]
    rules = tuple(_mark(spec, rule, match, mistakes, command) for rule in automatic)
    if not any(rule.earned for rule in rules if rule.id not in _ELIGIBILITY):
        # Being small and self-contained is no merit in a program that does nothing right.
        rules = tuple(
            rule if rule.faults else replace(rule, status="unseen", earned=0) for rule in rules
        )
    return Result(
        assignment=spec.name,
        title=spec.title,
        seed=seed,
        score=sum(rule.earned for rule in rules),
        max_score=sum(rule.points for rule in rules),
        runs=len(match.games),
        rules=rules,
        manual=tuple(
            replace(_unseen(rule), status="pending") for rule in spec.rules if rule.manual
        ),
        grader_version=VERSION,
    )


def _mark(
    spec: Spec, rule: Rule, match: Match, mistakes: Sequence[Mistake], command: str
) -> RuleResult:
    faults = [_fault(mistake, command) for mistake in mistakes if mistake.rule == rule.id]
    earned = 0.0
    if rule.id == _SCORE and match.played:
        earned, shortfall = _climb(spec, rule, match, mistakes)
        faults = [shortfall, *faults] if shortfall else []
    if faults:
        return replace(_unseen(rule), status="failed", earned=earned, faults=tuple(faults))
    if match.played:
        return replace(_unseen(rule), status="passed", earned=rule.points)
    return _unseen(rule)


def _climb(
    spec: Spec, rule: Rule, match: Match, mistakes: Sequence[Mistake]
) -> tuple[float, Fault | None]:
    """The points that the ladder gives, and why they are not all."""
    for mistake in mistakes:
        if mistake.rule in _ELIGIBILITY:
            message = f"No score counts until the rule `{mistake.rule}` is kept."
            return 0.0, Fault(message=message, kind=f"{rule.id}: void")
    ladder = sorted(referee_of(spec).ladder, key=lambda rung: rung.wins)
    above = [rung for rung in ladder if rung.wins > match.wins]
    if not above:
        return rule.points, None
    if any(mistake.out_of_step for mistake in mistakes):
        message = "The program's replies were out of step, so its few wins were luck."
        return 0.0, Fault(message=message, kind=f"{rule.id}: void")
    earned = max((rung.points for rung in ladder if rung not in above), default=0.0)
    steps = ", ".join(f"{rung.wins:,} words earn {rung.points:g}" for rung in above)
    message = f"The program solved {match.wins:,} of {len(match.games):,} words. {steps} points."
    return min(earned, rule.points), Fault(message=message, kind=f"{rule.id}: {above[0].wins}")


def _unseen(rule: Rule) -> RuleResult:
    return RuleResult(
        id=rule.id, title=rule.title, points=rule.points, earned=0, status="unseen", hint=rule.hint
    )


def _fault(mistake: Mistake, command: str) -> Fault:
    return Fault(
        message=mistake.message,
        kind=f"{mistake.rule}: {mistake.label}",
        command=command if mistake.lines else "",
        transcript=mistake.lines,
        line=mistake.line,
    )


def _notes(entry: Entry, match: Match, word_count: int) -> tuple[str, ...]:
    notes = []
    if entry.handed_in != entry.file:
        notes.append(f"{entry.handed_in} was graded as {entry.file}.")
    if match.played and len(match.games) < word_count:
        notes.append(
            f"Solved {match.wins:,} of the first {len(match.games):,} words. That is the top of "
            "the ladder, so the rest were not played."
        )
    elif match.played:
        notes.append(f"Solved {match.wins:,} of {word_count:,} words with {match.misses:,} misses.")
    return tuple(notes)
