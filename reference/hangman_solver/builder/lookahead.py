"""What each guess is worth, in bits of table.

A position's value is log2 of the mean, over arbitrary tables, of 2 ** -(price * words lost).
So minus the value is the number of bits needed to steer the rest of the game, plus `price` for
each word that is not worth saving. Values are estimates: they guide the search, and no more.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np

from .chain import ROW, Weights, guess_odds, letter_scores
from .compiled import Floats, Ints, compiled
from .words import LIVES, Position, Words

TRACKED = 7  # hidden letters followed per word; any others are taken as found
CROWD = 60  # in positions with more words than this, only two guesses are explored


class Outlook(NamedTuple):
    """All that is needed to value the positions that may follow one turn."""

    weights: Weights
    words: Words
    price: float
    breadth: int  # guesses explored where words compete for the lives left
    hidden: Ints  # [word] -> its tracked letters, padded with 0
    odds: Floats  # [word, subset of those still hidden] -> guess odds on that board


def guess_values(
    weights: Weights, words: Words, positions: Sequence[Position], price: float, breadth: int
) -> Floats:
    """[position, letter] -> value, relative to the best guess there. Tried letters get 0."""
    count = len(words.lengths)
    hidden = np.zeros((count, TRACKED), np.int64)
    odds = np.empty((count, 1 << TRACKED, ROW), np.float32)
    outlook = Outlook(weights, words, float(price), breadth, hidden, odds)
    values = np.zeros((len(positions), ROW), np.float32)
    for row, position in zip(values, positions, strict=True):
        _value_guesses(outlook, *position, row)
    return values


@compiled
def _value_guesses(outlook: Outlook, members: Ints, untried: int, lives: int, out: Floats) -> None:
    for word in members:
        _foresee_boards(outlook, word, untried)
    known = numba.typed.Dict.empty(numba.int64, numba.float64)
    best = -np.inf
    for letter in range(ROW):
        if untried >> letter & 1:
            out[letter] = _guess_value(outlook, known, members, untried, lives, letter)
            best = max(best, out[letter])
    for letter in range(ROW):
        if untried >> letter & 1:
            out[letter] -= best


@compiled
def _foresee_boards(outlook: Outlook, word: int, untried: int) -> None:
    """Fill in the word's rows of `hidden` and `odds`."""
    weights, words = outlook.weights, outlook.words
    scores = letter_scores(weights, words, word, untried)
    left = words.letters[word] & untried
    count = 0
    while left and count < TRACKED:
        hardest = 0
        for letter in range(ROW):
            if left >> letter & 1 and (not hardest or scores[letter] < scores[hardest]):
                hardest = letter
        outlook.hidden[word, count] = hardest
        left ^= 1 << hardest
        count += 1
    for subset in range(1, 1 << count):
        then_untried = untried & ~words.letters[word]
        for bit in range(count):
            then_untried |= (subset >> bit & 1) << outlook.hidden[word, bit]
        odds = guess_odds(letter_scores(weights, words, word, then_untried))
        for letter in range(ROW):
            outlook.odds[word, subset, letter] = odds[letter]


@compiled
def _guess_value(
    outlook: Outlook, known: dict[int, float], members: Ints, untried: int, lives: int, guess: int
) -> float:
    """The summed value of the positions that the guess leads to. `known` remembers them."""
    words = outlook.words
    untried &= ~(1 << guess)
    total = 0.0
    for part in _split(words, members, guess):
        lives_left = lives - (words.places[part[0], guess] == 0)
        if not words.letters[part[0]] & untried:
            continue
        if not lives_left:
            total -= outlook.price * len(part)
            continue
        key = part[0] << ROW | untried
        if key not in known:
            value = 0.0
            if len(part) == 1 or _all_winnable(words, part, untried, lives_left - 1):
                # With a life to spare, the words hardly get in each other's way.
                for word in part:
                    value += _lone_value(outlook, word, untried, lives_left)
            else:
                odds = guess_odds(letter_scores(outlook.weights, words, part[0], untried))
                breadth = outlook.breadth if len(part) <= CROWD else 2
                value = -1e9
                for letter in _commonest(words, part, untried, odds, breadth):
                    after = _guess_value(outlook, known, part, untried, lives_left, letter)
                    value = np.logaddexp2(value, np.log2(odds[letter] + 1e-9) + after)
            known[key] = value
        total += known[key]
    return total


@compiled
def _split(words: Words, members: Ints, guess: int) -> list[Ints]:
    """Group the words by the referee's reply to a guess, keeping their order."""
    rest = members.copy()
    grouped = np.empty_like(members)
    parts = []
    left = len(rest)
    end = 0
    while left:
        reply = words.places[rest[0], guess]
        start, kept = end, 0
        for word in rest[:left]:
            if words.places[word, guess] == reply:
                grouped[end] = word
                end += 1
            else:
                rest[kept] = word
                kept += 1
        left = kept
        parts.append(grouped[start:end])
    return parts


@compiled
def _letter_counts(words: Words, members: Ints, untried: int) -> Floats:
    counts = np.zeros(ROW, np.float32)
    for word in members:
        hidden = words.letters[word] & untried
        for letter in range(ROW):
            counts[letter] += hidden >> letter & 1
    return counts


@compiled
def _commonest(words: Words, members: Ints, untried: int, odds: Floats, limit: int) -> list[int]:
    """The letters found in most words; the model's favourite wins a tie."""
    merit = _letter_counts(words, members, untried)
    for letter in range(ROW):
        if merit[letter]:
            merit[letter] += odds[letter]
    letters = [int(merit.argmax())]
    merit[letters[0]] = 0
    while len(letters) < limit and merit.max():
        letters.append(int(merit.argmax()))
        merit[letters[-1]] = 0
    return letters


@compiled
def _all_winnable(words: Words, members: Ints, untried: int, lives: int) -> bool:
    """Whether always guessing the commonest letter wins every one of these words."""
    if len(members) <= lives:
        return True
    if lives <= 0:
        return False
    guess = int(_letter_counts(words, members, untried).argmax())
    if not guess:
        return True
    for part in _split(words, members, guess):
        lives_left = lives - (words.places[part[0], guess] == 0)
        if not _all_winnable(words, part, untried & ~(1 << guess), lives_left):
            return False
    return True


@compiled
def _lone_value(outlook: Outlook, word: int, untried: int, lives: int) -> float:
    """The value of a word that competes with no other, from its chance of being won by luck."""
    hidden = outlook.hidden[word]
    wrong = untried & ~outlook.words.letters[word]
    start = 0
    for bit in range(TRACKED):
        start |= (untried >> hidden[bit] & 1) << bit
    # chance[subset still hidden, lives left]; smaller subsets are filled in first.
    chance = np.empty((start + 1, LIVES + 1))
    chance[0] = 1.0
    lost = 2.0**-outlook.price
    subset = 0
    while subset != start:
        subset = (subset - start) & start
        odds = outlook.odds[word, subset]
        missing = squares = np.float32(1e-12)
        for letter in range(ROW):
            share = odds[letter] * np.float32(wrong >> letter & 1)
            missing += share
            squares += share * share
        # Each miss uses up a wrong letter, and most often a likely one.
        fading = 1 / np.sqrt(1 - min(float(squares / missing**2), 0.9)) - 1
        chance[subset, 0] = lost
        for left in range(1, lives + 1):
            miss = missing / (1 + (lives - left) * fading) ** 2
            won, total = miss * chance[subset, left - 1], miss
            for bit in range(TRACKED):
                if subset >> bit & 1:
                    won += odds[hidden[bit]] * chance[subset ^ 1 << bit, left]
                    total += odds[hidden[bit]]
            chance[subset, left] = won / total
    return float(np.log2(chance[start, lives]))
