"""Which draws show on the screen in the turn that needs them, and where.

A draw that shows is read off the screen. Any other is hidden, and all its outcomes are followed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from grader.errors import SpecError
from grader.solution.budgets import MANY_OUTCOMES, OUTCOMES, SHARED_HISTORIES
from grader.solution.game_history import History
from grader.solution.on_screen import DIGITS_IN_A_ROW, leaves_of, places_of
from grader.solution.trace import OutputLine, Stack
from grader.solution.undecided import Need, Place, Split
from grader.solution.watched import Watched
from grader.text import values_in

# A small number may be on the screen by chance, but not so many times running.
_TIMES_TO_BE_SURE = 4
_NEEDS_WATCHED, _LINES_WATCHED = 60, 8
_LINE = re.compile("^.*$", re.MULTILINE)


class Unfollowed(SpecError):
    """The grader cannot keep up with a solution's draws."""


class Home(NamedTuple):
    """A value that shows a draw, in a line that is so many below the next and starts so."""

    line: int
    hole: int
    words: tuple[str, ...]

    def place_in(self, text: str) -> tuple[int, int] | None:
        """None unless the text has these words, and they tell where the value stands."""
        can_tell = any(self.words) and all(self.words[1:-1])
        if not (values := can_tell and values_in(self.words, text)):
            return None
        start = len("".join([*self.words[: self.hole + 1], *values[: self.hole]]))
        return start, start + len(values[self.hole])


class Needed(NamedTuple):
    """A point at which one of the solution's own games needed a draw."""

    history: History
    need: Need
    part: Split
    # The values that its turn shows, and whether the draw itself is among them.
    turn: str
    has_draw: bool


class Showing:
    """Learnt from games of the solution's own."""

    def __init__(self, games: Sequence[Watched]) -> None:
        self._shown: Counter[Hashable] = Counter()
        self._hidden: set[Hashable] = set()
        self._later: set[Hashable] = set()
        # For each draw, the places on the screen where it has been every time.
        self._homes: dict[Hashable, set[Home]] = {}
        # The draw that is needed just before it, with no line between.
        self._previous: dict[Hashable, Hashable] = {}
        # Of each shuffle, whether all that it shuffles has always been shown in the same turn.
        self._is_whole: dict[Stack, bool] = {}
        # Where characters are drawn for one word: how many words follow that one on its line, and
        # whether it may have a colon.
        self._spelt: dict[Stack, tuple[int, bool]] = {}
        # The most outcomes that are hidden at one time.
        self.widest = 1
        self._room = SHARED_HISTORIES
        self.hidden_places: set[Place] = set()
        # The characters of outcomes that have no letter or digit, such as suits.
        self._symbols: set[str] = set()
        # Where a draw is only tested, and is then always shown, it is read off the screen at once.
        self._read_early: set[Stack] = set()
        needs = [list(self._needs(game)) for game in games]
        tested = [sight for own in needs for sight in own if not sight.need.is_whole]
        shows = Counter(sight.history.trace.need_stack[:3] for sight in tested if sight.has_draw)
        hides = {sight.history.trace.need_stack[:3] for sight in tested if not sight.has_draw}
        self._read_early = {at for at in shows.keys() - hides if shows[at] >= _TIMES_TO_BE_SURE}
        for game, own in zip(games, needs, strict=True):
            self._watch(game, self._needs(game) if self._read_early else own)

    def need_of(self, history: History) -> Need:
        need = history.trace.need
        assert need
        return Need(need.draw) if history.trace.need_stack[:3] in self._read_early else need

    def is_shown(self, history: History) -> bool:
        (stack, count), need = history.occasion, self.need_of(history)
        is_wide = need.is_whole and len(need.draw.domain) > MANY_OUTCOMES
        is_seen = self._shown[stack[:1]] >= _TIMES_TO_BE_SURE and not need.is_test
        return (stack[:3], count) not in self._hidden and (is_seen or is_wide)

    def may_share(self, history: History) -> bool:
        """Every run follows the same hidden outcomes, so those are worth keeping for the next."""
        is_hidden = not self.is_shown(history)
        self._room -= is_hidden
        return self.widest > MANY_OUTCOMES or (is_hidden and self._room > 0)

    def telling(self, text: str) -> str:
        """The characters that could be a value's, and not mere layout."""
        return "".join([c for c in text.lower() if c.isalnum() or c in self._symbols])

    def lacks_an_item(self, history: History, text: str) -> bool:
        """Whether a shuffle that is always shown whole has something that the text does not."""
        is_whole = self._is_whole.get(history.trace.need_stack[:3], False)
        return is_whole and not _shows_all(self.need_of(history), text)

    def is_later(self, history: History) -> bool:
        """Whether other lines may come before the one that shows the draw."""
        return history.occasion[0][:3] in self._later

    def is_homeless(self, history: History) -> bool:
        """Whether the draw shows now in one place and now in another."""
        stack, count = history.occasion
        return self._homes.get((stack[:3], count)) == set()

    def is_in_a_row(self, history: History) -> bool:
        """Whether several draws are needed here, one straight after the other."""
        return (history.occasion[0][:3], DIGITS_IN_A_ROW - 1) in self._previous

    def start_of(self, history: History, text: str, start: int, at: int) -> int:
        """Where to look for a draw first. The next line is at `start`, and the last draw at `at`.

        In the handout's words the draw has its own place. In any others it may keep its line.
        """
        stack, count = history.occasion
        homes = sorted(self._homes.get((stack[:3], count), ()))
        lines = list(islice(_LINE.finditer(text, start), _LINES_WATCHED))
        for home, line in product(homes, lines):
            if place := home.place_in(line[0]):
                first, last = (line.start() + edge for edge in place)
                return at if first <= at < last else first
        below = next((line.start() for home in homes for line in lines[home.line :]), at)
        # The sign of a sum may be needed first, and its numbers are then looked for from the left.
        before = self._homes.get(self._previous.get((stack[:3], count)), ())
        is_left = homes and before and all(homes[0][:2] < home[:2] for home in before)
        return below if is_left else max(at, below)

    def spelling(self, history: History, line: str) -> list[Split] | None:
        """Of a character for a word, such as a password: the next one there that is not taken.

        None if the draw is of another kind. A shuffle takes the characters a second time.
        """
        need = self.need_of(history)
        if not ((spelt := self._spelt.get(history.trace.need_stack[:3])) and need.is_whole):
            return None
        after, has_colon = spelt
        # A label may run into the word.
        words = (line if has_colon or ":" in self._symbols else line.replace(":", ": ")).split()
        left = list("".join(words[::-1][after : after + 1]))
        for draw in (history.trace.draws[number] for number in history.read):
            taken = draw.option(draw.domain[0])
            if (
                not history.has_new_line
                and bool(draw.siblings) == bool(need.draw.siblings)
                and taken in left
            ):
                left.remove(taken)
        parts = {part.answer: part for part in need.parts() if isinstance(part.answer, str)}
        return [parts[char] for char in left if char in parts][:1]

    def _note_word(self, stack: Stack, char: str, line: OutputLine) -> None:
        shown = [value.shown for value in line.values if char in value.shown]
        if len(shown) == 1 and shown[0][1:] and " " not in shown[0]:
            after = (n for n, word in enumerate(line.text.split()[::-1]) if shown[0] in word)
            self._spelt[stack[:3]] = next(after, 0), ":" in shown[0]

    def _needs(self, game: Watched) -> Iterator[Needed]:
        """Plays the game again, with each draw left open for as long as it can be."""
        history, turns = History(game.history.program, game.history.inputs), [""]
        for line in game.trace.lines:
            turns[-1] += _values_of(line)
            turns += [""] * line.is_prompt
        for _ in range(_NEEDS_WATCHED):
            if sum(len(own) == 1 for own in history.picks.values()) == len(game.trace.draws):
                return
            if history.trace.need:
                need, turn = self.need_of(history), turns[len(history.replies)]
                index = game.trace.draws[need.draw.number].domain[0]
                has_draw = len(need.draw.options) <= OUTCOMES and bool(
                    places_of(need.draw.option(index), turn, 0)
                )
                part = _part_with(need, index)
                yield Needed(history, need, part, turn, has_draw)
                history = history.narrowed(need.draw, part.domain, self.may_share)
            elif len(history.replies) == len(game.replies) or history.trace.failure:
                return
            else:
                history = history.replied(game.replies[len(history.replies)])

    def _watch(self, game: Watched, needs: Iterable[Needed]) -> None:
        open_outcomes, previous = 1, None
        # By the turn, the lines before which very many outcomes are open.
        wide: dict[int, set[int]] = defaultdict(set)
        for history, need, part, turn, _ in needs:
            stack, count = history.occasion
            self._previous[stack[:3], count] = None if history.has_new_line else previous
            previous = stack[:3], count
            if need.draw.siblings and self._is_whole.get(stack[:3], True):
                is_shuffle = len(need.draw.siblings) == len(need.draw.options)
                self._is_whole[stack[:3]] = is_shuffle and _shows_all(need, turn)
            if is_shown := bool(places_of(part.answer, turn, 0)):
                self._shown[stack[:1]] += 1
                leaves = leaves_of([part.answer, *islice(need.draw.options, MANY_OUTCOMES)], 3)
                self._symbols.update(*(leaf for leaf in leaves if not any(map(str.isalnum, leaf))))
                lines = game.trace.lines[len(history.trace.lines) :][:_LINES_WATCHED]
                homes = set(_homes_of(part.answer, lines))
                self._homes.setdefault((stack[:3], count), homes).intersection_update(homes)
                if all(home.line for home in homes):
                    self._later.add(stack[:3])
                elif isinstance(part.answer, str) and len(part.answer) == 1:
                    self._note_word(stack, part.answer, lines[0])
            else:
                self._hidden.add((stack[:3], count))
                self.hidden_places.add(need.draw.place)
            open_outcomes = 1 if history.has_new_line else open_outcomes
            open_outcomes *= 1 if is_shown else sum(1 for _ in islice(need.parts(), OUTCOMES + 1))
            if open_outcomes > MANY_OUTCOMES and not is_shown:
                wide[len(history.replies)].add(len(history.trace.lines))
            if open_outcomes > OUTCOMES or len(wide[len(history.replies)]) > 1:
                raise _too_many(need.draw.place)
            self.widest = max(self.widest, open_outcomes)


def _part_with(need: Need, index: int) -> Split:
    domain = need.draw.domain
    if need.is_whole or index not in domain:
        return Split((index,), need.answer(index))
    if len(domain) > OUTCOMES:
        return need.part_at(domain.index(index))
    return next(part for part in need.parts() if index in part.domain)


def _shows_all(need: Need, text: str) -> bool:
    lower = text.lower()
    return all(leaf in lower for leaf in leaves_of([*need.draw.options], 3))


def _homes_of(answer: Any, lines: Sequence[OutputLine]) -> Iterator[Home]:
    for number, line in enumerate(lines):
        for hole, value in enumerate(line.values):
            if places_of(answer, value.shown, 0):
                # What comes after it may differ from game to game.
                yield Home(number, hole, (*line.words[:-1][: hole + 2], ""))
        if " " in str(answer) and str(answer) == _values_of(line).strip() and line.values[1:]:
            yield Home(number, 0, (line.words[0], ""))


def _values_of(line: OutputLine) -> str:
    """An outcome such as `9 of Spades` is made of two, with a little word between them."""
    joints = (words if re.fullmatch(r" [^\W\d]+ ", words) else " \n" for words in line.words[1:-1])
    pairs = zip(line.values, [*joints, " \n"], strict=False)
    return "".join(value.shown + joint for value, joint in pairs)


def _too_many(place: Place) -> Unfollowed:
    return Unfollowed(
        f"{place[0]}:{place[1]}: too many outcomes of this draw stay hidden to follow them all. "
        "Print what is drawn, or add `draws: searched` to the spec and run `grader refresh`"
    )
