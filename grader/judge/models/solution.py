"""The instructor's solution as a model: what it prints is what is due."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain, count, takewhile
from random import Random
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.judge.bounds import BAND
from grader.judge.due import Variables
from grader.judge.models.recorded import EXAMPLE
from grader.judge.models.solution_retrace import retrace_solution
from grader.judge.models.solution_states import Histories, NextLine, Sitting
from grader.judge.models.solution_steps import Steps
from grader.judge.observations import Observation
from grader.judge.wording.wording import is_bare
from grader.solution.budgets import GAMES_SEARCHED, MANY_OUTCOMES, WORK_TO_READ
from grader.solution.comparisons import is_number
from grader.solution.game_history import History
from grader.solution.instrument import SolutionCode
from grader.solution.outcomes import Outcomes
from grader.solution.script import Script
from grader.solution.surroundings import Inputs
from grader.solution.survey import Survey
from grader.solution.trace import OutputLine
from grader.solution.watched import Watched
from grader.spec.model import Spec

if TYPE_CHECKING:
    from grader.judge.plan import Run
    from grader.judge.player import Played
    from grader.judge.retrace import Retrace

_SCRIPT, _FOUND = "_script", "_found"
# One worker grades many programs on one spec.
_surveys: dict[str, Survey] = {}
_models: dict[tuple[Survey, str], Solution] = {}


def samples_of(spec: Spec) -> list[Script]:
    return [
        Script(
            Inputs(example.args, {**{k: v.source for k, v in spec.files.items()}, **example.files}),
            tuple(line.typed for line in example.lines if line.typed is not None),
            example.seed or 0,
            is_hidden=example.hidden,
        )
        for example in spec.examples
    ] or [Script(Inputs())]


def surveyed(sources: Mapping[str, bytes], samples: Sequence[Script], is_searched: bool) -> Survey:
    if (key := repr((sources, list(samples), is_searched))) not in _surveys:
        _surveys[key] = Survey(SolutionCode(sources), samples, is_searched)
    return _surveys[key]


def survey_of(spec: Spec) -> Survey:
    return surveyed(spec.solution_files, samples_of(spec), spec.draws == "searched")


def model_of(spec: Spec) -> Solution:
    rules = [(rule.id, rule.covers, rule.manual, rule.reads_code) for rule in spec.rules]
    if (key := (survey_of(spec), repr((rules, spec.ending)))) not in _models:
        _models[key] = Solution(spec, key[0])
    return _models[key]


class Solution:
    secrets = frozenset[str]()
    layouts = ()

    def __init__(self, spec: Spec, survey: Survey) -> None:
        self.survey = survey
        self.known = Steps(spec, survey)
        self.known.refuse_idle_rules()
        self.steps = self.known.all
        self.has_bare_rows = any(step.is_row and is_bare(step) for step in self.steps)
        # In one turn, if that has a bound: no line is a row, or shows a list or a text.
        values = [value for line in self.known.lines for value in line.values]
        is_bounded = not self.known.lines.rows and all(is_number(x.raw) for x in values)
        shows_draws = any(x.hole.is_drawn for x in values) or any(x.by_chance for x in self.steps)
        self.drawn_files = self.known.files if survey.is_searched and not shows_draws else []
        self.most_values = len(values) * (is_bounded and not self.drawn_files)
        outline = self.known.outline
        self.uses = {name: outline.uses[name] for name in outline.variables}
        self._own_games: list[NextLine] = []
        self._opening: History | None = None
        self._scripts: dict[tuple[int, int], Script] = {}
        names = [example.name for example in sorted(spec.examples, key=lambda own: own.hidden)]
        # Each example as the solution plays it now.
        self.examples = dict(zip(names, [*survey.samples, *survey.hidden], strict=False))

    def complete(self, run: Run, number: int) -> Run:
        if (key := (number, run.seed)) not in self._scripts:
            self._scripts[key] = self.survey.script(number, run.seed)
        script = self._scripts[key]
        if run.cold and self.survey.is_searched:
            # Its results are ranked, so no reply may have been chosen with its luck in view.
            script = Script(script.inputs, luck=run.seed)
        if run.args or run.files:
            # The spec has its own, for which the script's replies were not made.
            inputs = Inputs(run.args or script.inputs.args, {**script.inputs.files, **run.files})
            script = Script(inputs, luck=run.seed)
        args, files = script.inputs
        return replace(
            run, variables={_SCRIPT: script}, args=args, files=dict(files), seed=script.luck
        )

    def script_of(self, variables: Variables) -> Script:
        return variables.get(_SCRIPT) or Script.of(self.examples[variables[EXAMPLE]])

    def start(self, variables: Variables) -> Histories:
        script = self.script_of(variables)
        found = variables.setdefault(_FOUND, {})
        game, history = (
            Sitting(self, script, set(), found),
            History(self.survey.program, script.inputs),
        )
        if not any(script.inputs):
            history.shared = {}
            history = self._opening = self._opening or history
        return Histories(game, [history], 0)

    def follow(
        self, game: Watched, *, line_by_line: bool = False, is_worded: bool = True
    ) -> Iterator[NextLine]:
        """Reads one of the solution's own games as it would a program's, with or without its words.

        `line_by_line`, it takes no outcome for certain before the line that shows it.
        """
        point, replies = self.start({_SCRIPT: Script(game.history.inputs)}), iter(game.replies)
        lines = game.trace.lines
        for number, line in enumerate(lines):
            if not number or lines[number - 1].is_prompt:
                end = next(
                    n for n in range(number, len(lines)) if lines[n].is_prompt or not lines[n + 1 :]
                )
                own = [*lines[number : end + 1], *self._files_after(lines[end], game)]
                turn = (x.text if is_worded else _values_of(x) for x in own)
                # A search that does with half its effort has some to spare for an unlucky game.
                band = BAND // 2 if self.survey.is_searched else BAND
                point = point.facing("\n".join(turn), band, set(), not line_by_line)
            dues = (due for due in point.due() if line.stack or _writes_as(due, game))
            if not (due := _due_as(line, list(dues))):
                return
            yield due
            point = due.readings(line.text)[0].after(
                next(replies, None) if line.is_prompt else None
            )

    def _files_after(self, line: OutputLine, game: Watched) -> list[OutputLine]:
        return [] if line.stack else game.trace.lines_of(self.drawn_files)

    def own_games(self) -> Iterator[NextLine]:
        """Without end: how each of the solution's own games is read, as far as its last line."""
        for number in count():
            if number == len(self._own_games):
                *_, last = self.follow(self.survey.fresh_game(Random(number)))
                self._own_games.append(last)
            yield self._own_games[number]

    def unread_line(self) -> OutputLine | None:
        """The first at which the solution's own games cannot be followed, or only at great cost.

        With hundreds of hidden outcomes that would take long, and those are all followed anyway.
        """
        if not self.survey.is_random or self.survey.has_openings:
            return None
        if self.survey.is_searched:
            return self._unfound_line()
        is_plain = self.survey.showing.widest <= MANY_OUTCOMES
        for game in self.survey.games:
            dues = self.follow(game)
            read = takewhile(lambda x: not is_plain or x.point.outcomes.work < WORK_TO_READ, dues)
            for line in game.trace.lines[len([*read]) :]:
                return line
        return None

    def _unfound_line(self) -> OutputLine | None:
        """One miss is let pass if many more games bear the search out.

        Every other game has no words. The values alone must tell what was drawn, or a program's own
        words would cost it a rule of logic.
        """
        missed = list[OutputLine]()
        for number in count():
            if missed[1:] or number >= GAMES_SEARCHED[bool(missed)]:
                break
            game = self.survey.fresh_game(Random(number))
            found = self.follow(game, is_worded=bool(number % 2))
            missed += game.trace.lines[len([*found]) :][: game.is_fair]
        return missed[0] if missed[1:] else None

    def sure_lines(self, game: Watched) -> Iterator[int]:
        """The places of the lines that follow from those before, whatever else has been drawn."""
        if self.survey.is_searched:
            undrawn = History(self.survey.program, game.history.inputs, tuple(game.replies))
            yield from range(len(undrawn.trace.lines))
            return
        for number, due in enumerate(self.follow(game, line_by_line=True)):
            outcomes = due.point.outcomes
            assert isinstance(outcomes, Outcomes)
            if not (outcomes.has_guessed or outcomes.has_looked_ahead or due.point.due()[1:]):
                yield number
            outcomes.has_guessed = False

    def retrace(self, game: Played, retrace: Retrace) -> None:
        retrace_solution(game.observations, retrace)

    def case(self, test: Observation) -> Hashable:
        return test

    def where_it_loops(self) -> str:
        prompts = [line for line in self.known.lines if line.is_prompt]
        return ":".join(map(str, prompts[-1].stack[0]))


def _due_as(line: OutputLine, dues: Sequence[NextLine]) -> NextLine | None:
    alike = [due for due in dues if due.line.kind == line.kind]
    same = (due for due in alike if due.line.text == line.text)
    right = (x for x in alike for y in x.forms(line.text) if y.text == line.text and not y.is_slip)
    return next(chain(same, right), None)


def _writes_as(end: NextLine, game: Watched) -> bool:
    graded = end.point.game.model.survey.graded_files
    return graded(end.histories[0].trace) == graded(game.trace)


def _values_of(line: OutputLine) -> str:
    return " ".join(value.shown for value in line.values)
