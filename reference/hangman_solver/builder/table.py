"""Plays the whole list one turn at a time, to plan the table and then to fill it.

Each turn has its own section of the table. Once that is chosen, the next turn's positions are
known, so one pass from the first turn to the last settles everything.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from . import beam
from .chain import ROW, Chain, Weights, guess_odds, lay_out, letter_scores
from .compiled import Floats
from .lookahead import guess_values
from .words import Position, Words, advance, board, first_positions

SECTIONS = 15  # Few games last longer, and those that do go on unsteered.


class Rehearsal(NamedTuple):
    """The list as an ideal table would play it."""

    positions: list[Position]
    values: Floats
    odds: Floats
    bytes_by_turn: Floats
    won: int


def rehearse(chain: Chain, words: Words, *, price: float, seed: int) -> Rehearsal:
    """Draw each guess with its odds tilted by its value, and count the bits that the tilt takes."""
    weights = lay_out(chain)
    rng = np.random.default_rng(seed)
    positions = first_positions(words)
    seen, seen_values, seen_odds, costs = [], [], [], []
    won = 0
    while positions:
        values = guess_values(weights, words, positions, price, breadth=2)
        odds = np.array([guess_odds(row) for row in _scores(weights, words, positions)])
        tilted = odds * np.exp2(values, dtype=float)
        means = tilted.sum(axis=1, keepdims=True)
        tilted /= means
        costs.append(((tilted * values).sum() - np.log2(means).sum()) / 8)
        seen += positions
        seen_values.append(values)
        seen_odds.append(odds)
        guesses = (tilted.cumsum(axis=1) < rng.random(means.shape)).sum(axis=1)
        positions, newly_won = advance(words, positions, guesses.tolist())
        won += newly_won
    by_turn = np.array([*costs, *[0.0] * SECTIONS])[:SECTIONS].clip(min=0.01)
    return Rehearsal(seen, np.concatenate(seen_values), np.concatenate(seen_odds), by_turn, won)


def section_sizes(needs: Floats, total: int) -> bytes:
    """Share out `total` bytes in proportion to the needs. Each size must itself be a free byte."""
    next_size = dict(zip(beam.FREE_BYTES, beam.FREE_BYTES[1:], strict=False))
    sizes = [1] * len(needs)
    while left := total - sum(sizes):
        can_grow = [
            turn for turn, size in enumerate(sizes) if next_size.get(size, np.inf) - size <= left
        ]
        neediest = max(can_grow, key=lambda turn: needs[turn] / sizes[turn])
        sizes[neediest] = next_size[sizes[neediest]]
    return bytes(sizes)


def fill(
    chain: Chain,
    words: Words,
    sizes: bytes,
    *,
    price: float,
    breadth: int,
    width: int,
    report: Callable[[str], None],
) -> bytes:
    """Choose the table's bytes."""
    weights = lay_out(chain)
    positions = first_positions(words)
    table = b""
    won = 0
    for turn, size in enumerate(sizes, 1):
        boards = [board(words, position) for position in positions]
        scores = _scores(weights, words, positions)
        values = guess_values(weights, words, positions, price, breadth)
        table = beam.extend(table, size, boards, scores, values, width)
        guesses = _guesses(boards, scores, table, len(table), size)
        positions, newly_won = advance(words, positions, guesses)
        won += newly_won
        in_play = sum(len(position.members) for position in positions)
        report(f"turn {turn}: {size} bytes, {won} won, {in_play} in play")
    return table


def count_wins(chain: Chain, words: Words, contents: bytes, data_size: int) -> int:
    """The score of the solver whose string holds `contents`."""
    weights = lay_out(chain)
    positions = first_positions(words)
    reach = won = 0
    for size in contents[-data_size:][:26]:
        reach += size
        boards = [board(words, position) for position in positions]
        guesses = _guesses(boards, _scores(weights, words, positions), contents, reach, size)
        positions, newly_won = advance(words, positions, guesses)
        won += newly_won
    return won


def _scores(weights: Weights, words: Words, positions: Sequence[Position]) -> Floats:
    rows = [letter_scores(weights, words, p.members[0], p.untried) for p in positions]
    return np.array(rows, np.float32).reshape(len(positions), ROW)


def _guesses(boards: list[bytes], scores: Floats, table: bytes, reach: int, size: int) -> list[int]:
    return [
        beam.guess(line, row, table, reach, size) for line, row in zip(boards, scores, strict=True)
    ]
