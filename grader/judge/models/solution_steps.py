"""Makes the judge's steps of a solution's lines and tests, and gives each its rule.

A line is one step for each print and each set of words that it prints. What comes after what is
learnt from the survey's games, and what depends on what from the source.
"""

from __future__ import annotations

import ast
import difflib
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import chain, compress, pairwise, takewhile

from grader.errors import SpecError
from grader.judge.bounds import WAYS
from grader.judge.due import Role, Step, Words
from grader.judge.models.recorded import escaped
from grader.judge.wording.frames import has_words
from grader.solution.pieces import Filled
from grader.solution.survey import Survey
from grader.solution.syntax import Jump, Loop, Names, name_of, names_in, tested
from grader.solution.trace import OutputLine
from grader.solution.undecided import Place
from grader.solution.watched import is_number
from grader.spec.model import WORDING, Rule, Spec
from grader.text import interleaved, suggestion

# Step numbers go by the line of the source, and stay the same while that line does.
_STEPS_OF_A_LINE = 1000


def label_of(line: OutputLine) -> str:
    """How a rule's `covers` names the line."""
    holes = (f"{{{value.hole.label}}}" for value in line.values)
    return interleaved(map(escaped, line.words), holes).strip()


def for_students(steps: Steps, line: OutputLine) -> str:
    """With a word in capitals for each value, or dots for one that has no name."""
    names = map(steps.name_of_value, line.values)
    values = [name.upper() if says_something(name) else "..." for name in names]
    for place in steps.plurals(line):
        values[place] = f"({line.values[place].raw or 's'})"
    return interleaved(line.words, values)


def says_something(name: str) -> bool:
    return len(name) > 2 and name != "value"


class Steps:
    def __init__(self, spec: Spec, survey: Survey) -> None:
        self.outline, self._sites = survey.program.outline, survey.program.code.sites
        self._spec = spec
        games = survey.games + survey.samples + survey.hidden
        self._games = [game.trace.lines for game in games]
        self.sampled = [line for game in survey.samples for line in game.trace.lines]
        self.sightings: dict[Hashable, list[OutputLine]] = defaultdict(list)
        self.successors: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        self._rows: set[Hashable] = set()
        self._turns: dict[Hashable, set[tuple[int, int]]] = defaultdict(set)
        for number, lines in enumerate(self._games):
            self._note(number, lines)
        self.lines = [own[0] for own in self.sightings.values() if own[0].stack]
        self.indented = {
            kind for kind, own in self.sightings.items() if any(x.text[:1] == " " for x in own)
        }
        self.draws = sorted({draw.place for game in games for draw in game.trace.draws})
        self.files = sorted({name for game in games for name in survey.graded_files(game.trace)})
        hidden = (self.outline.statements[place] for place in survey.showing.hidden_places)
        self.secrets = self.outline.assigned(hidden, in_calls=False)
        texts = (node.value for node in self.outline.nodes if isinstance(node, ast.Constant))
        self.literals = {text for text in texts if isinstance(text, str) and text[2:]}
        self._covered = self._read_covers()
        self.ending = spec.ending or spec.default_rule
        self._steps: dict[Hashable, Step] = {}
        self._branches: dict[int, str] = {}
        self._plurals: dict[Hashable, set[int]] = {}
        self._reminders: dict[Hashable, set[int]] = {}
        steps: list[Step] = sorted(map(self.of_line, self.lines), key=lambda step: step.number)
        self._link()
        judged = {test.site for own in self.sightings.values() for x in own for test in x.tests}
        self._after_tests = self._rules_after_tests()
        tests = [step for site in sorted(judged) for step in self.of_test(site) if step]
        self.all = [*steps, *tests, *map(self.of_file, self.files), self.end]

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
        rule = self._covered.get(name, self._spec.default_rule)
        number = self.end.number - 1 - zlib.crc32(name.encode()) % _STEPS_OF_A_LINE
        step = Step(number=number, role=Role.FILE, rule=rule, stop_rule=rule)
        step.reads = self.outline.variables
        return self._steps.setdefault((Role.FILE, name), step)

    def of_test(self, site: int) -> tuple[Step, Step | None]:
        """The test, and its branch as a suspect, if that sets what other lines show."""
        if (Role.TEST, site) not in self._steps:
            self._steps[Role.TEST, site] = test = self._new_test(site)
            node = self._sites[site].node
            spoilt = self.outline.spoilt(self.outline.assigned(node.body))
            lines = [self.of_line(line) for line in self.lines if node not in self.forks(line)]
            showing = frozenset(step.rule for step in lines if step.reads & spoilt) - {test.rule}
            if showing and isinstance(node, ast.If) and not names_in(node) & self.outline.asking:
                suspect = Step(
                    number=test.number + 1, role=Role.SUSPECT, rule=test.rule, of=showing
                )
                self._steps[Role.SUSPECT, site] = suspect
        return self._steps[Role.TEST, site], self._steps.get((Role.SUSPECT, site))

    def after_branch(self, site: int) -> str:
        """Tells a student that a fault comes only after this branch."""
        if site not in self._branches:
            inside = (
                x for x in self.lines if x.text and self._is_in(x, self._sites[site].node.body)
            )
            told = 'It happens only after the line "{}".'
            self._branches[site] = next((told.format(for_students(self, x)) for x in inside), "")
        return self._branches[site]

    @cached_property
    def places(self) -> dict[str, int]:
        """For each variable that is shown rounded, to how many decimal places."""
        values = (value for line in self.lines for value in line.values if type(value.raw) is float)
        return {
            value.hole.label: len(digits[1])
            for value in values
            if value.hole.names == {value.hole.label} and value.shown != repr(value.raw)
            if (digits := re.search(r"\.(\d+) *$", value.shown))
        }

    def name_of_value(self, value: Filled) -> str:
        """`sum(totals)` is no number of totals."""
        is_named = value.hole.is_name or value.hole.label in self.outline.straight
        return value.hole.label if is_named else "value"

    def rule_of_draw(self, place: Place) -> str:
        named = self._marked(place) or self._covered.get(self.outline.source(place))
        return named or self._spec.default_rule

    def forks(self, line: OutputLine) -> list[ast.AST]:
        """Innermost first."""
        statements = (self.outline.statements[place] for place in line.stack)
        return [fork for statement in statements for fork in self.outline.forks(statement)]

    def plurals(self, line: OutputLine) -> set[int]:
        """The values that are only grammar: one word beside the number 1, another otherwise."""
        if line.kind not in self._plurals:
            rows = [
                [value.raw for value in seen.values] for seen in self.sightings.get(line.kind, ())
            ]
            places = range(len(line.values))
            self._plurals[line.kind] = {
                word
                for word in places
                for count in places
                if all(type(row[word]) is str and type(row[count]) is int for row in rows)
                and len({(row[word], row[count] == 1) for row in rows}) == 2
                and len({row[word] for row in rows}) == 2 <= len({row[count] for row in rows})
            }
        return self._plurals[line.kind]

    def shows_values(self, line: OutputLine) -> bool:
        return len(line.values) > len(self.plurals(line))

    def reminders(self, line: OutputLine) -> set[int]:
        """The values that only say back what was typed, or count the questions.

        In a line that does nothing else, such as a greeting, they are the point of it.
        """
        if line.kind not in self._reminders:
            self._reminders[line.kind] = self._find_reminders(line) if line.values else set()
        return self._reminders[line.kind]

    def _find_reminders(self, line: OutputLine) -> set[int]:
        outline, seen = self.outline, self.sightings.get(line.kind, [line])[0]
        below = (self.sightings[kind][0] for kind in self.successors[line.kind])
        asks = line.is_prompt or all(x.is_prompt and not x.text for x in below)
        ranges = (x for x in self.forks(seen) if isinstance(x, ast.For) and "range" in tested(x))
        counters = {name_of(loop.target) for loop in ranges if asks}
        found = {
            place
            for place, (hole, *_) in enumerate(line.values)
            if (hole.is_name and hole.names and hole.names <= outline.typed)
            or (hole.names and hole.names <= counters and has_words("".join(line.words)))
        }
        has_more = len(found | self.plurals(line)) < len(line.values)
        is_verdict = any(isinstance(fork, ast.If) for fork in self.forks(seen))
        return (
            found
            if has_more or (has_words("".join(line.words)) and (asks or is_verdict))
            else set()
        )

    def teller_of(self, line: OutputLine) -> OutputLine | None:
        """For a plain line, one with values that tells the same: it comes in just the same turns,
        or is a row of the table below it.
        """
        valued = [x for x in self.lines if self.shows_values(x) and not x.is_prompt]
        for other in () if line.is_prompt or self.shows_values(line) else valued:
            loop = next((x for x in self.forks(other) if isinstance(x, ast.For)), None)
            block = self.outline.parents[self.outline.statements[line.stack[0]]]
            is_below = loop and self.outline.parents[loop] is block
            if self._turns[other.kind] == self._turns[line.kind] or (
                is_below and other.kind in self.successors[line.kind]
            ):
                return other
        return None

    def tells_of_a_choice(self, line: OutputLine, step: Step) -> bool:
        """A question does not, nor a farewell: the wait or the program's end tells of it."""
        last = {kind for kind, after in self.successors.items() if not all(k[0] for k in after)}  # type: ignore[index]
        is_farewell = last == {line.kind} and len(self.successors[line.kind]) == 1
        is_told = is_farewell or step.asks
        return step.is_outcome and any(map(str.isalnum, line.text)) and not is_told

    def idle_rules(self) -> list[Rule]:
        """No program could earn one."""
        used = {WORDING, *(step.rule for step in self.all), *map(self.rule_of_draw, self.draws)}
        rules = self._spec.rules
        return [rule for rule in rules if not (rule.id in used or rule.manual or rule.reads_code)]

    def refuse_idle_rules(self) -> None:
        for rule in self.idle_rules():
            raise SpecError(
                f"{rule.where}: nothing that the solution does belongs to `{rule.id}`. List "
                f"its lines under `covers`, write `# rule: {rule.id}` after them, or remove "
                "the rule."
            )

    def _labels(self) -> list[str]:
        return [*map(label_of, self.lines), *map(self.outline.source, self.draws), *self.files]

    def _note(self, game: int, lines: list[OutputLine]) -> None:
        in_turn, turn = set[Hashable](), 0
        for line in lines:
            self._turns[line.kind].add((game, turn))
            turn += line.is_prompt
            self.sightings[line.kind].append(line)
            self._rows.update([line.kind] * (line.kind in in_turn))
            in_turn = set() if line.is_prompt else in_turn | {line.kind}
        for line, following in pairwise(lines):
            self.successors[line.kind][following.kind] += 1

    def _read_covers(self) -> dict[str, str]:
        """A line that has been reworded in the solution keeps its rule."""
        covered = {text: rule.id for rule in self._spec.rules for text in rule.covers}
        labels = self._labels()
        unlisted = [label for label in labels if label not in covered]
        # By the text under `covers`, what it has become.
        self.reworded: dict[str, str] = {}
        for text in [text for text in covered if text not in labels]:
            for label in difflib.get_close_matches(text, unlisted, n=1):
                covered[label], self.reworded[text] = covered[text], label
        return covered

    def _marked(self, place: Place) -> str:
        rule, known = self.outline.rule_at(place), [rule.id for rule in self._spec.rules]
        if rule and rule not in known:
            raise SpecError(
                f'{place[0]}:{place[1]}: unknown rule "{rule}"{suggestion(rule, known)}'
            )
        return rule

    def _named_rule(self, line: OutputLine) -> str:
        marked = (self._marked(place) for place in line.stack)
        return next(filter(None, marked), "") or self._covered.get(label_of(line), "")

    def _rule(self, line: OutputLine, step: Step) -> str:
        if named := self._named_rule(line):
            return named
        is_plain = not (self.shows_values(line) or self.tells_of_a_choice(line, step))
        if is_plain and line.is_prompt:
            return self.ending
        if is_plain and any(rule.id == WORDING for rule in self._spec.rules):
            return WORDING
        beside = (other for other in self.lines if self.forks(other)[:1] == self.forks(line)[:1])
        return next(filter(None, map(self._named_rule, beside)), self._spec.default_rule)

    def _new_line(self, line: OutputLine) -> Step:
        outline, seen = self.outline, self.sightings.get(line.kind, [line])
        own = outline.statements[line.stack[0]]
        by_call = [self.forks(each) for each in {each.stack: each for each in seen}.values()]
        forks = list(dict.fromkeys(fork for own in by_call for fork in own))
        # The `else` of a loop is a branch.
        loops = [x for x in forks if isinstance(x, Loop) and not self._is_in(line, x.orelse)]
        tests = [fork for fork in forks if fork not in loops]
        words = zlib.crc32(repr(line.words).encode()) % (_STEPS_OF_A_LINE - 2) + 2
        step = Step(
            number=line.stack[0][1] * _STEPS_OF_A_LINE + words,
            role=Role.ASK if line.is_prompt else Role.SAY,
            rule="",
            words=(line.words, *self._named_words(line)),
            has_values=len(line.values) > len(self.plurals(line) | self.reminders(line)),
            in_loop=bool(loops),
            in_branch=bool(tests),
        )
        step.guards = outline.variables & {name for fork in tests for name in tested(fork)}
        step.by_chance = not outline.drawn.isdisjoint(step.guards)
        stack = line.stack[: 1 + (len({each.stack[:2] for each in seen}) == 1)]
        shown = [outline.at_call(value.hole.names, stack) for value in line.values]
        step.reads = frozenset().union(*shown)
        step.sources = outline.sources(step.reads | step.guards)
        # A right count or sum does not show that its list is right.
        whole = (
            x.hole.is_name or x.hole.is_worked_out or not is_number(x.raw) for x in line.values
        )
        step.settles = frozenset().union(*(own for own in compress(shown, whole) if len(own) == 1))
        step.formulas = step.reads & {f.name for f in outline.functions} - outline.on_screen
        step.formulas |= step.sources & self.secrets
        step.value_spoils = outline.spoilt(self._behind(step.reads))
        if line.is_prompt:
            step.branch_spoils = outline.spoilt(outline.assigned([own]))
        else:
            below = (self.sightings[kind][0] for kind in self.successors[line.kind])
            step.is_question = any(x.is_prompt and not has_words("".join(x.words)) for x in below)
            # A loop over a fixed list, such as a menu's, leaves no choice of which lines come.
            loops = [
                x
                for x in loops
                if step.has_values or not tested(x) <= outline.tables or not tested(x)
            ]
            is_silent = any(not names_in(loop) & outline.asking for loop in loops)
            step.is_row = is_silent or line.kind in self._rows
            if is_silent:
                step.guards |= tested(loops[0]) & outline.variables
            is_refusal = bool(loops) and not step.has_values and outline.only_asks_again(loops[0])
            step.is_outcome = bool(tests) or is_silent or is_refusal or self.is_chosen(line)
            if self.is_chosen(line):
                step.guards |= names_in(own) & outline.variables
                step.sources = outline.sources(step.reads | step.guards)
            step.branch_spoils = outline.spoilt(outline.assigned(forks[: step.is_outcome]))
        # One row does not show that a whole list is right.
        step.settles = frozenset() if step.is_row else step.settles
        if line.is_prompt and isinstance(own, ast.Assign):
            # A variable that is read afresh no longer holds what was in doubt.
            step.settles |= outline.assigned([own], in_calls=False) - names_in(own.value)
        step.rule = step.stop_rule = self._rule(line, step)
        draws = (x for x in self.draws if outline.assigned([outline.statements[x]]) & step.sources)
        step.choice_rule = next(map(self.rule_of_draw, chain(draws, self.draws)), "")
        return step

    def _named_words(self, line: OutputLine) -> list[Words]:
        """A line such as `3 quarters` has no words but those that it picks for its number."""
        found: dict[Words, None] = {}
        for seen in self.sightings[line.kind] if not has_words("".join(line.words)) else ():
            texts = [x.shown if x.shown in self.literals else "\n" for x in seen.values]
            if len(words := tuple(interleaved(line.words, texts).split("\n"))) > 1:
                found[words] = None
        return [words for words in found if has_words("".join(words))][:WAYS]

    def is_chosen(self, line: OutputLine) -> bool:
        """Whether it is one of several texts that a statement picks from, with no branch."""
        names = names_in(self.outline.statements[line.stack[0]]) & self.outline.variables
        # The lines of one text come equally often.
        times = {
            len(self.sightings[other.kind]) for other in self.lines if other.stack == line.stack
        }
        return bool(names - self.outline.labels) and len(times) > 1

    def _behind(self, names: Names) -> Names:
        """A value that is passed to a function to be printed is still the caller's variable."""
        parameters = {arg.arg for function in self.outline.functions for arg in function.args.args}
        return names | self.outline.sources(names & parameters)

    def _link(self) -> None:
        steps = {line.kind: self.of_line(line) for line in self.lines}
        prompts = [step for step in steps.values() if step.role is Role.ASK]
        for kind, step in steps.items():
            below = [steps[other] for other in self.successors[kind] if other in steps]
            for prompt in (
                other for other in below if other.words == (("",),) and other in prompts
            ):
                prompt.asked_by |= {step}
            beside = (own for own in self.successors.values() if kind in own)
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
            line = self.sightings[kind][0]
            teller = self.teller_of(line)
            step.is_spare = step.role is Role.SAY and not (line.values or step.asks)
            step.is_spare &= step.rule in (WORDING, teller and steps[teller.kind].rule)
            if step.rule in (WORDING, self.ending):
                # A program that stops here has failed to do what this line leads up to.
                rules = chain(self._refusing(kind), self._rules_from(kind, steps))
                step.stop_rule = next(rules, self.ending)

    def _refusing(self, kind: Hashable) -> Iterator[str]:
        """To ask again is a part of refusing the last reply."""
        line = self.sightings[kind][0]
        for loop in filter(self.outline.only_asks_again, self.forks(line)[: line.is_prompt]):
            beside = (self.of_line(x) for x in self.lines if self.forks(x)[:1] == [loop])
            yield from (step.rule for step in beside if step.rule not in (WORDING, self.ending))

    def _rules_from(self, kind: Hashable, steps: dict[Hashable, Step]) -> Iterator[str]:
        for _ in steps:
            if (kind := next(iter(self.successors[kind].most_common(1)), (None,))[0]) not in steps:
                return
            if steps[kind].rule not in (WORDING, self.ending):
                yield steps[kind].rule

    def _rules_after_tests(self) -> dict[tuple[int, bool], Counter[str]]:
        after: dict[tuple[int, bool], Counter[str]] = defaultdict(Counter)
        for lines in self._games:
            rule = self.ending
            for line in reversed(lines):
                step = self.of_line(line)
                rule = rule if step.rule in (WORDING, self.ending) else step.rule
                for test in line.tests:
                    after[test.site, test.outcome][rule] += 1
        return after

    def _new_test(self, site: int) -> Step:
        """Its rule is that of what it leads to: of its branch, or for a game's loop of its end."""
        outline, node = self.outline, self._sites[site].node
        inside = [self.of_line(line) for line in self.lines if self._is_in(line, node.body)]
        is_game = isinstance(node, ast.While) or (isinstance(node, ast.For) and node.orelse)
        way = not is_game or outline.only_asks_again(node)
        # What follows a branch that jumps away is its `else`.
        beside = (
            x
            for x in self.lines
            if outline.parents[outline.statements[x.stack[0]]] is outline.parents[node]
        )
        others = [self.of_line(line) for line in beside if node in self.forks(line)]
        verdicts = [x for x in others if not x.has_values and x.rule not in (WORDING, self.ending)]
        if isinstance(node, ast.If) and not inside:
            is_plain_else = node.orelse and not isinstance(node.orelse[0], ast.If)
            below = [self.of_line(line) for line in self.lines if self._is_in(line, node.orelse)]
            inside = below if is_plain_else else verdicts
        after = self._after_tests[site, way] or self._after_tests[site, not way]
        own = {step.rule for step in inside if way} - {WORDING}
        after = after if own & after.keys() else self._after_tests[site, not way] if own else after
        likely = (rule for rule, _ in after.most_common() if rule in own or not own)
        # A test of a reply that prints nothing itself only decides what is asked next.
        replies = outline.assigned(
            outline.statements[x.stack[0]] for x in self.lines if x.is_prompt
        )
        is_jump = all(isinstance(statement, Jump) for statement in node.body)
        is_flow = is_jump and not verdicts and tested(node) & outline.variables <= replies
        # A function that is asked whether to go on may itself say why not.
        called = [
            own.body for own in outline.functions if own.name in tested(node) - outline.asking
        ]
        said = (self.of_line(x) for x in self.lines for body in called if self._is_in(x, body))
        reasons = (x.rule for x in said if x.is_outcome and x.rule != WORDING)
        rule = self._marked(outline.places[node]) or next(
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

    def _is_in(self, line: OutputLine, body: list[ast.stmt]) -> bool:
        statements = [self.outline.statements[place] for place in line.stack]
        return any(node in body for own in statements for node in (own, *self.outline.around(own)))


def _prints(block: list[ast.stmt]) -> int:
    """The lines that a block is sure to print before it asks, by the first of a chain of tests."""
    if len(block) == 1 and isinstance(block[0], ast.If):
        return _prints(block[0].body)
    before = takewhile(lambda statement: "input" not in names_in(statement), block)
    calls = [statement.value for statement in before if isinstance(statement, ast.Expr)]
    return sum(name_of(call) == "print" and bool(getattr(call, "args", ())) for call in calls)
