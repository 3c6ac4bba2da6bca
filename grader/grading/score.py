"""Scores the rubric. A rule earns its points only if it was seen to hold."""

from typing import Any

from grader.grading.blame import Record, charge_faults, charge_slips
from grader.grading.canned import is_canned
from grader.grading.faults import explain
from grader.grading.phrasing import excuse_omitted_labels, expose_false_rewordings
from grader.grading.play import Played
from grader.grading.results import Fault, RuleResult, Status
from grader.grading.sentences import describe_fixed_path, describe_stop
from grader.grading.source import Source
from grader.grading.variety import Variety
from grader.spec.model import WORDING, Rule, Spec


class Scorer:
    def __init__(
        self, spec: Spec, source: Source, games: list[Played], variety: dict[str, list[Variety]]
    ) -> None:
        expose_false_rewordings(games)
        excuse_omitted_labels(games)
        self._spec = spec
        self._source = source
        self._variety = variety
        self._records = [Record(game) for game in games]
        faults = charge_faults(spec, self._records)
        self._charges = faults + charge_slips(spec, self._records, faults)
        self._has_faults = bool(faults)
        self._answered = any(record.answered for record in self._records)
        self._canned = self._answered and (
            is_canned(spec, self._records) or (bool(faults) and source.ignores_input())
        )
        self._held = _rules_held(self._records)

    def score(self, rule: Rule) -> RuleResult:
        charges = [charge for charge in self._charges if charge.rule == rule.id]
        variety = self._variety.get(rule.id, [])
        faults = [*explain(self._spec, self._source, charges), *self._source_faults(rule)]
        earlier = [one for other in rule.follows for one in self._variety.get(other, [])]
        if not charges and not any(one.fault for one in earlier):
            faults += [one.fault for one in variety if one.fault][:1]
        in_doubt = not all(one.shown for one in variety)
        evidence = self._source.ask(rule.evidence) if faults or in_doubt else ()
        if evidence and not faults:
            # The runs could not tell, and the source says why.
            first = evidence[0]
            faults, evidence = [Fault(message=first.message, kind=rule.id, source=first)], ()
        status: Status = "failed" if faults else "passed" if self._is_seen(rule) else "unseen"
        return rule_result(rule, status, faults=tuple(faults), evidence=evidence)

    def notes(self) -> list[str]:
        notes = []
        if self._canned:
            notes.append(
                "What your program prints does not follow from its input or its files, "
                "so it earns nothing for the lines that happen to be right."
            )
        elif not self._answered:
            game = self._records[0].game
            cause = describe_stop(game, self._spec.limits) if game.crash or game.limit else ""
            never = "Your program never answered to input, so no rule was seen to hold."
            notes.append(f"{never} {cause}".strip())
        if self._has_faults and not any(record.game.crash for record in self._records):
            run = self._records[0].game.run
            paths = list(self._source.fixed_paths(run))
            notes += [f"Line {line}: {describe_fixed_path(path, run)}" for line, path in paths[:1]]
        return notes

    def _is_seen(self, rule: Rule) -> bool:
        if self._canned or not self._answered:
            return False
        by_source = bool(rule.calls or rule.source) and self._source.main is not None
        by_variety = any(one.shown for one in self._variety.get(rule.id, []))
        return rule.id == WORDING or rule.id in self._held or by_source or by_variety

    def _source_faults(self, rule: Rule) -> list[Fault]:
        if self._source.main is None:
            return []
        faults = [
            Fault(message=problem.message, kind=f"{rule.id}/source", source=problem)
            for problem in self._source.ask(rule.source)
        ]
        if rule.calls and not self._source.uses(rule.calls):
            message = f"Your program does not use {rule.calls}."
            faults.append(Fault(message=message, kind=f"{rule.id}/source"))
        return faults


def _rules_held(records: list[Record]) -> set[str]:
    """A rule whose faults were let off must still have had each of its lines right some time."""
    faulted = {fault.rule for record in records for fault in record.faults}
    right = {line for record in records for line in record.lines_held}
    lines = {line for record in records for line in record.game.run.flow.lines}
    unproven = faulted & {line.rule for line in lines - right}
    return {rule for record in records for rule in record.held} - unproven


def rule_result(rule: Rule, status: Status, **details: Any) -> RuleResult:
    return RuleResult(
        id=rule.id,
        title=rule.title,
        points=rule.points,
        earned=rule.points if status == "passed" else 0.0,
        status=status,
        hint=rule.hint,
        **details,
    )
