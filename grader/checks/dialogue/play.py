"""Plays runs against a real program."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager

from msgspec.structs import replace

from grader.crash import Crash, split_crash
from grader.judge.conversation import Conversation, Ending, Exchange, Respond
from grader.judge.due import Role
from grader.judge.plan import Run
from grader.judge.player import Played, Player, Questions
from grader.judge.questions import QuestionFinder
from grader.judge.verdict import read_again, wording_of
from grader.judge.wording.wording import Wording
from grader.judge.written import WrittenFiles
from grader.limits import Limit
from grader.process.interface import Launch, OpenRunner, Program, Runner, Turn, Unpausable
from grader.python_source import is_python
from grader.spec.language.functions import END_OF_INPUT
from grader.spec.language.steps import Writes, walk
from grader.spec.model import Spec
from grader.submission.program import Found

# A program that keeps meeting limits gets this many runs in all, and after the first of them
# this share of its time, so that it is graded in seconds.
_MAX_RUNAWAYS = 12
_SHORTENED = 1 / 8
_KB_FOR_MARKS = 512
_RUNS_TO_LEARN_AFTER = (2, 6, 16)


def files_to_write(spec: Spec) -> set[str]:
    """Their names as the spec has them, with any holes unfilled."""
    steps = (step for step in walk(spec.dialogue) if isinstance(step, Writes))
    names = {name.source for step in steps for name in step.writes}
    return names | {name for example in spec.examples for name in example.writes}


@contextmanager
def open_player(spec: Spec, found: Found, open_runner: OpenRunner) -> Iterator["RunPlayer"]:
    # What the student's own trial run left behind must neither pass for output, nor be added to.
    outputs = files_to_write(spec)
    files = {name: data for name, data in found.files.items() if name not in outputs}
    program = Program(files=files, run=spec.run, build=spec.build)
    with open_runner(program, spec.limits) as runner:
        yield RunPlayer(spec, runner, found.files)


class RunPlayer:
    """Plays one program's runs, in order, within one budget for runaways."""

    def __init__(self, spec: Spec, runner: Runner, own_files: Collection[str]) -> None:
        self._spec = spec
        self.runner = runner
        self._own_files = own_files
        self._limits = spec.limits
        self._runaways: Counter[str] = Counter()
        # The steps at which the program has used up its whole time.
        self._stalls: set[object] = set()
        self._played: list[Played] = []
        self._wording: Wording | None = None
        # Of the judge, on these runs and on those that were played to try out a question.
        self._work = 0
        self._runs = {scenario.name: scenario.runs for scenario in spec.scenarios}
        self._finder = QuestionFinder(self._play_once)

    @property
    def questions(self) -> Questions:
        return self._finder.questions

    def is_cut_short(self, scenario: str) -> bool:
        scenarios = len(self._spec.scenarios or self._spec.examples)
        return self._runaways[scenario] >= max(
            1, _MAX_RUNAWAYS // scenarios
        ) or self._runaways.total() >= max(_MAX_RUNAWAYS, scenarios)

    def play_all(self, runs: Iterable[Run]) -> Iterator[Played]:
        for run in runs:
            if not self.is_cut_short(run.scenario):
                yield self.play(run)

    def play(self, run: Run) -> Played:
        played = self._play_once(run, self.questions, self._wording)
        if (
            played.limit in ("cpu", "wall")
            and (stall := played.observations[-1].step) not in self._stalls
        ):
            # In a new place, only the whole time shows that it would not have finished.
            if self._limits is not self._spec.limits:
                self._limits = self._spec.limits
                played = self._play_once(run, self.questions, self._wording)
            self._stalls.update([stall] if played.limit else [])
        self._learn(played)
        if played.limit:
            self._runaways[run.scenario] += 1
        elif played.crash and played.crash.is_syntax_error and played.exchanges == [Exchange("")]:
            self._runaways[run.scenario] += len(self._runs) + _MAX_RUNAWAYS  # No run would differ.
        if self._stalls:
            cpu, wall = self._spec.limits.cpu_seconds, self._spec.limits.wall_seconds
            self._limits = replace(
                self._limits, cpu_seconds=cpu * _SHORTENED, wall_seconds=wall * _SHORTENED
            )
        return played

    def revised(self, games: list[Played]) -> list[Played]:
        """The runs, in the light of what all of them have shown of its questions and its words."""
        games = [self.play(x.run) if self._finder.is_outdated(x) else x for x in games]
        games = read_again(games, self.questions)
        # A run may be seen to have lost its way only now that the words are known.
        return self.revised(games) if self._finds_a_question(games) else games

    def _learn(self, played: Played) -> None:
        """Later runs are followed better, and sooner, by what the first have shown."""
        self._played.append(played)
        self._wording = self._wording or played.wording
        if len(self._played) in _RUNS_TO_LEARN_AFTER:
            self._wording = wording_of(self._played) or self._wording
        # By then, some run has most likely kept its way, and shown which prompts are no questions.
        if len(self._played) in _RUNS_TO_LEARN_AFTER[1:]:
            self._finds_a_question(self._played)

    def _finds_a_question(self, games: list[Played]) -> bool:
        """What was learnt without it may be wrong, so learning starts again."""
        if found := self._finder.find(games):
            self._played, self._wording, self._work = [], None, 0
        return found

    def _play_once(self, run: Run, questions: Questions, wording: Wording | None = None) -> Played:
        if run.cold and not is_python(self._spec.run):
            # Only Python's clock is ours to set, and `srand(time(NULL))` needs a new second.
            time.sleep(1 - time.time() % 1)
        player = Player(run, wording, questions, work=self._work)
        played = player.played(*self.converse(run, player.respond, player.written))
        self._work += played.work
        return played

    def converse(
        self,
        run: Run,
        respond: Respond,
        written: WrittenFiles | None = None,
        unmark: Callable[[str], str] | None = None,
    ) -> tuple[list[Exchange], Crash | None, Limit | None]:
        """With `unmark` the run is traced, and each turn's output passes through that first."""
        files = {name: text.encode() for name, text in run.files.items()}
        launch = Launch(
            limits=self._limits, seed=run.seed, args=run.args, files=files, cold=run.cold
        )
        if unmark:
            roomy = replace(self._limits, output_kb=self._limits.output_kb + _KB_FOR_MARKS)
            launch = replace(launch, limits=roomy, traced=True)
        prompts = [step.words[0][-1] for step in run.model.steps if step.role is Role.ASK]
        crash, limit = None, None

        def heard(turn: Turn) -> tuple[str, Ending]:
            nonlocal crash, limit
            if unmark:
                turn = replace(turn, output=unmark(turn.output))
            if turn.waiting:
                return turn.output, Ending.WAITING
            output, crash = split_crash(turn.output, turn.status or 0, self._own_files)
            limit = turn.limit
            return output, Ending.STOPPED if crash or limit else Ending.EXITED

        conversation = Conversation(respond)
        written = written or WrittenFiles()
        with closing(self.runner.start(launch)) as session, written.reading(session):
            if isinstance(session, Unpausable):
                session.run(lambda turn: conversation.hear(*heard(turn)))
                return conversation.exchanges, crash, limit

            def take_turn(typed: str | None) -> tuple[str, Ending]:
                if typed == END_OF_INPUT:
                    session.end_input()
                elif typed is not None:
                    session.send(typed)
                return heard(session.read_turn(prompts))

            return conversation.drive(take_turn), crash, limit
