"""The letter model: a chain of states, each of which spells one letter.

A spelling weighs the product of its steps from state to state. A letter's score is the total
weight of the spellings that fit the board, each counted once for every blank it gives that letter.
Common letters have several states, which lets the chain remember more than the last letter.
"""

from typing import NamedTuple

import numpy as np

from .compiled import Floats, Ints, compiled
from .words import SYMBOLS, Words

ROW = 32  # Rows of letters are padded to this length, for vector instructions.
# Scores are raised to the power length / PLAIN_LENGTH. The chain is mostly right about long words,
# so they want little noise; short words often need a guess that it finds unlikely.
PLAIN_LENGTH = 5


class Chain(NamedTuple):
    states: str  # the symbol that each state spells; the first is the boundary
    shifts: Floats  # a step from state i to state j weighs 2 ** shifts[i, j]


class Weights(NamedTuple):
    """A chain laid out for compiled code."""

    letters: Ints
    forward: Floats
    backward: Floats


def state_letters(states: str) -> Ints:
    return np.array([SYMBOLS.index(symbol) for symbol in states])


def step_weights(shifts: Floats) -> Floats:
    """Scaled to keep long words in range: by a power of two, so that nothing is rounded."""
    steps = np.exp2(shifts)
    growth = np.abs(np.linalg.eigvals(steps)).max()
    return np.asarray(steps / 2.0 ** round(np.log2(growth / 2)), np.float64)


def lay_out(chain: Chain) -> Weights:
    steps = step_weights(chain.shifts)
    padding = (0, 0), (0, -len(steps) % 16)
    backward = np.ascontiguousarray(steps.T)
    return Weights(state_letters(chain.states), np.pad(steps, padding), np.pad(backward, padding))


@compiled
def letter_scores(weights: Weights, words: Words, word: int, untried: int) -> Floats:
    """Each untried letter's share of the sharpened scores on the word's board."""
    letters, forward, backward = weights
    length = words.lengths[word]
    width = forward.shape[1]
    before = np.zeros((length + 1, width))
    after = np.zeros((length + 1, width))
    for state in range(width):
        before[0, state] = forward[0, state]
        after[length, state] = backward[0, state]
    for place in range(length - 1):
        shown = 1 << words.spellings[word, place]
        fitting = untried if untried & shown else shown
        for state in range(len(letters)):
            if fitting >> letters[state] & 1:
                weight = before[place, state]
                for other in range(width):
                    before[place + 1, other] += weight * forward[state, other]
    scores = np.zeros(ROW)
    for place in range(length - 1, -1, -1):
        shown = 1 << words.spellings[word, place]
        fitting = untried if untried & shown else shown
        for state in range(len(letters)):
            if fitting >> letters[state] & 1:
                weight = after[place + 1, state]
                scores[letters[state]] += before[place, state] * weight
                for other in range(width):
                    after[place, other] += weight * backward[state, other]
    shares = np.zeros(ROW, np.float32)
    leading = scores.max()
    sharpness = np.float32(length / PLAIN_LENGTH)
    for letter in range(ROW):
        if untried >> letter & 1:
            share = float(np.float32(scores[letter] / leading) ** sharpness)
            shares[letter] = max(share, 1e-30)
    shares /= shares.sum()
    return shares


@compiled
def guess_odds(scores: Floats) -> Floats:
    """How often each letter is guessed if the table's bytes are arbitrary.

    The solver divides each score by a uniform number and takes the largest. That picks letters
    nearly in proportion to their scores, but favours a clear leader up to twice as much.
    """
    odds = scores * (np.float32(1) + scores)
    odds /= odds.sum()
    return odds
