"""What a game was given to work on, with each of its numbers ready to be changed."""

from __future__ import annotations

from typing import NamedTuple

from grader.solution.prompts import Prompts
from grader.solution.surroundings import Inputs
from grader.solution.variation import NUMBER, with_numbers
from grader.solution.watched import Watched


class Given(NamedTuple):
    game: Watched
    # Its replies, arguments and files, in that order, and the numbers to put in those.
    texts: list[str]
    numbers: list[str]

    @classmethod
    def of(cls, game: Watched) -> Given:
        args, files = game.history.inputs
        return cls._of_texts(game, [*game.replies, *args, *files.values()])

    @classmethod
    def _of_texts(cls, game: Watched, texts: list[str]) -> Given:
        return cls(game, texts, [number for text in texts for number in NUMBER.findall(text)])

    def with_number(self, number: int, text: str) -> Given:
        return self._replace(numbers=[*self.numbers[:number], text, *self.numbers[number + 1 :]])

    def with_reply(self, turn: int, text: str) -> Given:
        texts = self._filled()
        return self._of_texts(self.game, [*texts[:turn], text, *texts[turn + 1 :]])

    def replies(self) -> tuple[str, ...]:
        return tuple(self._filled()[: len(self.game.replies)])

    def inputs(self) -> Inputs:
        args, files = self.game.history.inputs
        texts = self._filled()[len(self.game.replies) :]
        return Inputs(tuple(texts[: len(args)]), dict(zip(files, texts[len(args) :], strict=True)))

    def free(self, prompts: Prompts) -> list[int]:
        """The numbers that are quantities, and not a choice from a menu or a part of a code."""
        fixed = {
            turn
            for turn, (prompt, reply) in enumerate(prompts.answered(self.game))
            if (reply.isdecimal() and not prompt.is_number)
            or reply in prompt.constants
            or not prompt.is_open
        }
        return [number for number, owner in enumerate(self._owners()) if owner not in fixed]

    def is_typed(self, number: int) -> bool:
        return self._owners()[number] < len(self.texts) - len(self.game.history.inputs.files)

    def allows(self, number: int, value: float) -> bool:
        """A file's numbers stay among its own. Others stay positive, and of a likely size."""
        if self.is_typed(number):
            return 0 < value <= 10 * abs(float(self.numbers[number]))
        own = [float(text) for text in NUMBER.findall(self.texts[self._owners()[number]])]
        return min(own) / 2 <= value <= max(own)

    def _owners(self) -> list[int]:
        return [n for n, text in enumerate(self.texts) for _ in NUMBER.findall(text)]

    def _filled(self) -> list[str]:
        left = iter(self.numbers)
        return [with_numbers(text, left) for text in self.texts]
