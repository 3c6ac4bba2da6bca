"""Makes the judge's steps of a solution's lines and tests, and gives each its rule.

Each kind of line is a step. What comes after what is learnt from the survey's games, and what
depends on what from the source.
"""

from __future__ import annotations

import ast
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import chain, compress, takewhile
from typing import NamedTuple

from grader.errors import SpecError
from grader.judge.due import Role, Step
from grader.judge.models.solution_lines import Lines, is_worded
from grader.judge.models.solution_rules import NamedRules
from grader.solution.comparisons import is_number
from grader.solution.survey import Survey
from grader.solution.syntax import Jump, Loop, branch_of, name_of, names_in, tested
from grader.solution.trace import OutputLine
from grader.solution.undecided import Draw
from grader.spec.model import WORDING, Rule, Spec

# Step numbers go by the line of the source, and stay the same while that line does.
_STEPS_OF_A_LINE = 1000


class SuspectBranch(NamedTuple):
    step: Step
    # Tells a student that a fault comes only after this branch.
    told: str


class Steps:
    def __init__(self, spec: Spec, survey: Survey) -> None:
        self.outline, self._sites = survey.program.outline, survey.program.code.sites
        self._spec = spec
        games = survey.games + survey.samples + survey.hidden
        self.lines = Lines(survey)
        self.draws = sorted({draw.place for game in games for draw in game.trace.draws})
        self.files = sorted({name for game in games for name in survey.graded_files(game.trace)})
        hidden = (self.outline.statements[place] for place in survey.showing.hidden_places)
        self.secrets = self.outline.assigned(hidden, in_calls=False)
        self.named = NamedRules(spec, self.lines, self.draws, self.files)
        self.ending = spec.ending or spec.default_rule
        self._steps: dict[Hashable, Step] = {}
        self.of_branch = cache(self._new_suspect)
        steps: list[Step] = sorted(map(self.of_line, self.lines), key=lambda step: step.number)
        self._link()
        judged = {
            test.site for own in self.lines.sightings.values() for x in own for test in x.tests
        }
        self._after_tests = self._rules_after_tests()
        for site in sorted(judged):
            suspects = filter(None, (self.of_branch(site, way) for way in (True, False)))
            steps += [self.of_test(site), *(suspect.step for suspect in suspects)]
        self.all = [*steps, *map(self.of_file, self.files), self.end]
        loops = ([x for x in self.lines.forks(line) if isinstance(x, Loop)] for line in self.lines)
        rounds = filter(self.outline.asks_each_time, {own[-1] for own in loops if own})
        lasting = {name for loop in rounds for name in self.outline.set_outside(loop)}
        for step in steps:
            step.starts_afresh = bool(step.sources) and step.sources.isdisjoint(lasting)

    @property
    def end(self) -> Step:
        step = Step(number=_STEPS_OF_A_LINE**3, role=Role.END, rule=self.ending)
        step.stop_rule = self.ending
        return self._steps.setdefault(Role.END, step)

    def of_line(self, line: OutputLine) -> Step:
        if (step := self._steps.get(line.kind)) is None:
            step = self._steps[line.kind] = self._new_line(line) if line.stack else self.end
        return step

    def of_file(self, name: str) -> Step:
        rule = self.named.of_file(name)
        number = self.end.number - 1 - zlib.crc32(name.encode()) % _STEPS_OF_A_LINE
        step = Step(number=number, role=Role.FILE, rule=rule, stop_rule=rule)
        step.reads = self.outline.variables
        return self._steps.setdefault((Role.FILE, name), step)

    def of_secret(self, draw: Draw) -> Step:
        rule, number = self.named.of_draw(draw.place), draw.place[1] * _STEPS_OF_A_LINE
        step = Step(number=number, role=Role.SECRET, rule=rule, stop_rule=rule)
        return self._steps.setdefault((Role.SECRET, draw.place), step)

    def of_test(self, site: int) -> Step:
        if (Role.TEST, site) not in self._steps:
            self._steps[Role.TEST, site] = self._new_test(site)
        return self._steps[Role.TEST, site]

    def _new_suspect(self, site: int, way: bool) -> SuspectBranch | None:
        """A branch is a suspect if it is one of several that set what another line shows.

        The rule of its own line then answers. What one branch alone keeps up is the other line's.
        """
        node, outline = self._sites[site].node, self.outline
        block = branch_of(node, way)
        if not block or any(names_in(part) & outline.asking for part in (node.test, *block)):
            return None
        inside = [line for line in self.lines if line.text and self.lines.is_in(line, block)]
        inside.sort(key=lambda line: self.lines.statement(line) not in block)
        rules = (self.of_line(line).rule for line in inside)
        test = self.of_test(site)
        rule = next((rule for rule in rules if rule not in (WORDING, self.ending)), test.rule)
        spoilt = outline.spoilt(outline.assigned(block) & outline.assigned(outline.beside(block)))
        others = (self.of_line(line) for line in self.lines if node not in self.lines.forks(line))
        showing = frozenset(step.rule for step in others if step.reads & spoilt) - {rule}
        step = Step(number=test.number + 1, role=Role.SUSPECT, rule=rule, of=showing)
        told = [
            f'It happens only after the line "{self.lines.for_students(x)}".' for x in inside[:1]
        ]
        return SuspectBranch(step, "".join(told)) if showing else None

    def tells_of_a_choice(self, line: OutputLine, step: Step) -> bool:
        """A question does not, nor a farewell: the wait or the program's end tells of it."""
        is_told = step.asks or self.lines.is_farewell(line) or self.lines.only_goes_on(line)
        return step.is_outcome and any(map(str.isalnum, line.text)) and not is_told

    def idle_rules(self) -> list[Rule]:
        """No program could earn one."""
        used = {WORDING, *(step.rule for step in self.all), *map(self.named.of_draw, self.draws)}
        rules = self._spec.rules
        return [rule for rule in rules if not (rule.id in used or rule.manual or rule.reads_code)]

    def refuse_idle_rules(self) -> None:
        for rule in self.idle_rules():
            raise SpecError(
                f"{rule.where}: nothing that the solution does belongs to `{rule.id}`. List "
                f"its lines under `covers`, write `# rule: {rule.id}` after them, or remove "
                "the rule."
            )

    def _rule(self, line: OutputLine, step: Step) -> str:
        if named := self.named.of_line(line):
            return named
        is_plain = not (self.lines.shows_values(line) or self.tells_of_a_choice(line, step))
        if is_plain and line.is_prompt:
            return self.ending
        if is_plain and any(rule.id == WORDING for rule in self._spec.rules):
            return WORDING
        beside = (
            other
            for other in self.lines
            if self.lines.forks(other)[:1] == self.lines.forks(line)[:1]
        )
        return next(filter(None, map(self.named.of_line, beside)), self._spec.default_rule)

    def _new_line(self, line: OutputLine) -> Step:
        outline, seen = self.outline, self.lines.like(line)
        own = self.lines.statement(line)
        by_call = [self.lines.forks(each) for each in {each.stack: each for each in seen}.values()]
        forks = list(dict.fromkeys(fork for own in by_call for fork in own))
        # The `else` of a loop is a branch.
        loops = [x for x in forks if isinstance(x, Loop) and not self.lines.is_in(line, x.orelse)]
        tests = [fork for fork in forks if fork not in loops]
        words = zlib.crc32(repr(line.words).encode()) % (_STEPS_OF_A_LINE - 2) + 2
        step = Step(
            number=line.stack[0][1] * _STEPS_OF_A_LINE + words,
            role=Role.ASK if line.is_prompt else Role.SAY,
            rule="",
            words=(line.words, *self.lines.chosen_words(line)),
            has_values=len(line.values)
            > len(self.lines.plurals(line) | self.lines.reminders(line)),
            in_loop=bool(loops),
            in_branch=not any(set(own).isdisjoint(tests) for own in by_call),
        )
        heads = [x for x in map(outline.statements.get, line.stack) if isinstance(x, ast.While)]
        step.depth = sum(map(outline.asks_each_time, [*loops, *heads]))
        step.guards = outline.variables & {name for fork in tests for name in tested(fork)}
        step.by_chance = not outline.drawn.isdisjoint(step.guards)
        stack = line.stack[: 1 + (len({each.stack[:2] for each in seen}) == 1)]
        # A value that has lost its names on the way, as in a join, may be of any in the statement.
        used = names_in(own) & outline.variables
        shown = [outline.at_call(value.hole.names or used, stack) for value in line.values]
        step.reads = frozenset().union(*shown)
        step.sources = outline.sources(step.reads | step.guards)
        # A right count or sum does not show that its list is right.
        whole = (
            x.hole.is_name or x.hole.is_worked_out or not is_number(x.raw) for x in line.values
        )
        step.settles = frozenset().union(*(own for own in compress(shown, whole) if len(own) == 1))
        step.formulas = step.reads & {f.name for f in outline.functions} - outline.on_screen
        step.formulas |= step.sources & self.secrets
        step.value_spoils = outline.spoilt(outline.stood_for(step.reads))
        if line.is_prompt:
            step.branch_spoils = outline.spoilt(outline.assigned([own]))
        else:
            step.is_question = any(x.is_prompt and not is_worded(x) for x in self.lines.below(line))
            # A loop over a fixed list, such as a menu's, leaves no choice of which lines come.
            loops = [
                x
                for x in loops
                if step.has_values or not tested(x) <= outline.tables or not tested(x)
            ]
            is_silent = not all(map(outline.asks_each_time, loops))
            step.is_row = is_silent or line.kind in self.lines.rows
            if is_silent:
                step.guards |= tested(loops[0]) & outline.variables
            is_refusal = bool(loops) and not step.has_values and outline.only_asks_again(loops[0])
            step.is_outcome = bool(tests) or is_silent or is_refusal or self.lines.is_chosen(line)
            if self.lines.is_chosen(line):
                step.guards |= names_in(own) & outline.variables
                step.sources = outline.sources(step.reads | step.guards)
            step.branch_spoils = outline.spoilt(outline.assigned(forks[: step.is_outcome]))
        # One row does not show that a whole list is right.
        step.settles = frozenset() if step.is_row else step.settles
        if line.is_prompt and isinstance(own, ast.Assign):
            # A variable that is read afresh no longer holds what was in doubt.
            step.read_into = outline.assigned([own], in_calls=False) - names_in(own.value)
            step.settles |= step.read_into | outline.taken_from(step.read_into)
        step.rule = step.stop_rule = self._rule(line, step)
        draws = (x for x in self.draws if outline.assigned([outline.statements[x]]) & step.sources)
        step.choice_rule = next(map(self.named.of_draw, chain(draws, self.draws)), "")
        return step

    def _link(self) -> None:
        steps = {line.kind: self.of_line(line) for line in self.lines}
        prompts = [step for step in steps.values() if step.role is Role.ASK]
        openers = {line.kind for game in self.lines.games for line in game[:1]}
        for kind, step in steps.items():
            below = [steps[other] for other in self.lines.successors[kind] if other in steps]
            for prompt in (
                other for other in below if other.words == (("",),) and other in prompts
            ):
                prompt.asked_by |= {step}
            beside = (own for own in (openers, *self.lines.successors.values()) if kind in own)
            others = {steps[other] for own in beside for other in own if other in steps}
            step.rivals = frozenset(
                other
                for other in (prompts if step.role is Role.ASK else others)
                if other.role is step.role and other.words != step.words
                if step.role is Role.ASK or (step.is_outcome and other.is_outcome)
                if step.role is Role.ASK
                or not (step.reads and other.reads)
                or step.reads == other.reads
            )
            line = self.lines.sightings[kind][0]
            tellers = filter(None, [self.lines.teller_of(line), *self.lines.heralds_of(line)])
            step.is_spare = step.role is Role.SAY and not (line.values or step.asks)
            step.is_spare &= step.rule in (WORDING, *(steps[x.kind].rule for x in tellers))
            step.is_spare |= self.lines.is_closing_pause(line)
            if step.rule in (WORDING, self.ending):
                # A program that stops here has failed to do what this line leads up to.
                refusal = next(self._refusing(kind), "")
                step.stop_rule = refusal or next(self._rules_from(kind, steps), self.ending)
                step.rule = refusal or step.rule

    def _refusing(self, kind: Hashable) -> Iterator[str]:
        """To ask again is a part of refusing the last reply."""
        line = self.lines.sightings[kind][0]
        for loop in filter(self.outline.only_asks_again, self.lines.forks(line)[: line.is_prompt]):
            beside = (self.of_line(x) for x in self.lines if self.lines.forks(x)[:1] == [loop])
            yield from (step.rule for step in beside if step.rule not in (WORDING, self.ending))

    def _rules_from(self, kind: Hashable, steps: dict[Hashable, Step]) -> Iterator[str]:
        for _ in steps:
            if (
                kind := next(iter(self.lines.successors[kind].most_common(1)), (None,))[0]
            ) not in steps:
                return
            if steps[kind].rule not in (WORDING, self.ending):
                yield steps[kind].rule

    def _rules_after_tests(self) -> dict[tuple[int, bool], Counter[str]]:
        after: dict[tuple[int, bool], Counter[str]] = defaultdict(Counter)
        for lines in self.lines.games:
            rule = self.ending
            for line in reversed(lines):
                step = self.of_line(line)
                rule = rule if step.rule in (WORDING, self.ending) else step.rule
                for test in line.tests:
                    after[test.site, test.outcome][rule] += 1
        return after

    def _short_else(self, node: ast.If, inside: list[Step]) -> list[Step]:
        """Where a test lets the work go on, and otherwise only says why not: those lines."""
        below = [self.of_line(line) for line in self.lines if self.lines.is_in(line, node.orelse)]
        counts = [len({x.rule for x in own} - {WORDING, self.ending}) for own in (below, inside)]
        return below if counts[0] == 1 < counts[1] else []

    def _ends_at_a_prompt(self, site: int) -> bool:
        """Whether all that a loop's end leads to is another question."""
        lines = (line for game in self.lines.games for line in game)
        after = [x for x in lines if any((t.site, t.outcome) == (site, False) for t in x.tests)]
        return bool(after) and all(line.is_prompt and not line.values for line in after)

    def _new_test(self, site: int) -> Step:
        """Its rule is that of what it leads to: of its branch, or for a game's loop of its end."""
        outline, node = self.outline, self._sites[site].node
        inside = [self.of_line(line) for line in self.lines if self.lines.is_in(line, node.body)]
        is_game = isinstance(node, ast.While) or (isinstance(node, ast.For) and node.orelse)
        is_refusal = outline.only_asks_again(node) and not any(step.has_values for step in inside)
        way = not is_game or is_refusal
        # What follows a branch that jumps away is its `else`.
        beside = (line for line in self.lines if self.lines.is_beside(line, node))
        others = [self.of_line(line) for line in beside if node in self.lines.forks(line)]
        verdicts = [x for x in others if not x.has_values and x.rule not in (WORDING, self.ending)]
        if isinstance(node, ast.If) and not inside:
            is_plain_else = node.orelse and not isinstance(node.orelse[0], ast.If)
            below = [
                self.of_line(line) for line in self.lines if self.lines.is_in(line, node.orelse)
            ]
            inside = below if is_plain_else else verdicts
        if isinstance(node, ast.If) and (short := self._short_else(node, inside)):
            inside = short
        after = self._after_tests[site, way] or self._after_tests[site, not way]
        own = {step.rule for step in inside if way} - {WORDING}
        after = after if own & after.keys() else self._after_tests[site, not way] if own else after
        likely = [rule for rule, _ in after.most_common() if rule in own or not own]
        # A branch may show the board once more before its own line.
        likely += [step.rule for step in inside if step.rule in own - {self.ending}]
        # A test of a reply that prints nothing itself only decides what is asked next.
        replies = outline.assigned(
            outline.statements[x.stack[0]] for x in self.lines if x.is_prompt
        )
        is_plain = all(map(_only_jumps, node.body)) and not verdicts
        is_plain |= isinstance(node, ast.While) and not is_refusal and self._ends_at_a_prompt(site)
        is_flow = is_plain and tested(node) & outline.variables <= replies
        # A function that is asked whether to go on may itself say why not.
        called = [
            own.body for own in outline.functions if own.name in tested(node) - outline.asking
        ]
        said = (self.of_line(x) for x in self.lines for body in called if self.lines.is_in(x, body))
        reasons = (x.rule for x in said if x.is_outcome and x.rule != WORDING)
        rule = self.named.marked(outline.places[node]) or next(
            chain(reasons, (rule for rule in likely if not is_flow)), self.ending
        )
        number = outline.places[node][1] * _STEPS_OF_A_LINE
        step = Step(number=number, role=Role.TEST, rule=rule, stop_rule=rule)
        step.is_loop = isinstance(node, Loop)
        step.in_loop = any(isinstance(fork, Loop) for fork in outline.forks(node))
        step.guards = tested(node) & outline.variables
        step.sources = outline.sources(step.guards)
        shown = (self.of_line(line) for line in self.lines)
        clued = {
            name for other in shown if other.in_loop and other.has_values for name in other.sources
        }
        step.formulas = step.guards & self.secrets - clued
        step.value_spoils = outline.spoilt(outline.assigned([node]))
        step.branch_spoils = outline.spoilt(step.guards) | step.value_spoils
        if isinstance(node, ast.If):
            more = _prints(node.body) - _prints(node.orelse)
            step.drops = max(-more, 0), max(more, 0)
        return step


def _prints(block: list[ast.stmt]) -> int:
    """The lines that a block is sure to print before it asks, by the first of a chain of tests."""
    if len(block) == 1 and isinstance(block[0], ast.If):
        return _prints(block[0].body)
    before = takewhile(lambda statement: "input" not in names_in(statement), block)
    calls = [statement.value for statement in before if isinstance(statement, ast.Expr)]
    return sum(name_of(call) == "print" and bool(getattr(call, "args", ())) for call in calls)


def _only_jumps(statement: ast.stmt) -> bool:
    """An error, or a text that is returned, goes on to be shown."""
    match statement:
        case ast.Raise() | ast.Return(ast.Constant(str()) | ast.JoinedStr()):
            return False
    return isinstance(statement, Jump)
