"""Chooses the bytes of one section of the table, by beam search.

The solver hashes the board together with the table's last n bytes, where n depends on the board.
A byte therefore sways only the positions that reach it, and the table can be written back to
front. CRC-32 is linear, so a candidate's hash is one XOR away from its parent's.
"""

from collections.abc import Sequence
from functools import cache
from zlib import crc32

import numpy as np

from .compiled import Floats, Ints, compiled
from .words import SYMBOLS

MODULUS = 4093
_LUCK = 2.6  # standard deviations
# Any other byte would need an escape in the solver's source, and so cost two.
FREE_BYTES = bytes(byte for byte in range(256) if byte not in b"\0\n\r'\\")


@cache
def _noise() -> Floats:
    """[letter, seed] -> the number that the solver divides the letter's score by."""
    rows = [[pow(seed, ord(symbol), MODULUS) for seed in range(MODULUS)] for symbol in SYMBOLS]
    return np.array(rows, np.float32)


def guess(board: bytes, scores: Floats, table: bytes, reach: int, size: int) -> int:
    """The solver's guess, when this turn's section starts `reach` bytes from the table's end."""
    seed = crc32(board + table[crc32(board) % size - reach :]) % MODULUS
    untried = np.flatnonzero(scores)
    return int(untried[(_noise()[untried, seed] * (1 / scores[untried])).argmin()])


def extend(
    table: bytes, size: int, boards: Sequence[bytes], scores: Floats, values: Floats, width: int
) -> bytes:
    """Put `size` bytes before `table`, for the greatest total value of the boards' guesses."""
    slots = np.array([crc32(board) % size for board in boards])
    hashes = np.array([crc32(table) ^ crc32(bytes(len(table)))], np.uint32)
    totals: Floats = np.zeros(1, np.float32)
    history = []
    for slot in reversed(range(size)):
        zeros = bytes(len(table) + size - slot)
        alone = [crc32(bytes([byte]) + zeros[1:]) for byte in FREE_BYTES]
        flips = np.array(alone, np.uint32) ^ np.uint32(crc32(zeros))
        here = np.flatnonzero(slots == slot)
        board_hashes = np.array([crc32(boards[at] + zeros) for at in here.tolist()], np.uint32)
        payoffs = _payoffs(scores[here], values[here], _noise())
        # Positions that matter most go first, so that hopeless candidates drop out early.
        order = np.argsort(-payoffs.var(axis=1), kind="stable")
        board_hashes, payoffs = board_hashes[order], payoffs[order]
        hopes = _hopes(payoffs)
        kept, totals = _best_children(hashes, totals, flips, board_hashes, payoffs, hopes, width)
        hashes = hashes[kept // len(flips)] ^ flips[kept % len(flips)]
        history.append(kept)
    section = bytearray()
    survivor = 0
    for kept in reversed(history):
        survivor, byte = divmod(int(kept[survivor]), len(FREE_BYTES))
        section.append(FREE_BYTES[byte])
    return bytes(section) + table


def _hopes(payoffs: Floats) -> Floats:
    """[k] -> what a very lucky candidate would still gain from the positions after the k-th."""

    def sum_after(terms: Floats) -> Floats:
        return np.asarray(np.append(terms[::-1].cumsum()[::-1], 0)[1:], np.float32)

    lucky = sum_after(payoffs.mean(axis=1)) + _LUCK * np.sqrt(sum_after(payoffs.var(axis=1)))
    return np.asarray(np.minimum(lucky, sum_after(payoffs.max(axis=1))), np.float32)


@compiled
def _payoffs(scores: Floats, values: Floats, noise: Floats) -> Floats:
    """[position, seed] -> the value of the guess that the seed brings about."""
    payoffs = np.zeros((len(scores), MODULUS), np.float32)
    for position, payoff in enumerate(payoffs):
        least = np.full(MODULUS, np.inf, np.float32)
        for letter in range(len(noise)):
            if scores[position, letter]:
                doubt, value = np.float32(1) / scores[position, letter], values[position, letter]
                for seed in range(MODULUS):
                    noisy = doubt * noise[letter, seed]
                    payoff[seed] = value if noisy < least[seed] else payoff[seed]
                    least[seed] = min(noisy, least[seed])
    return payoffs


@compiled
def _best_children(
    hashes: Ints,
    totals: Floats,
    flips: Ints,
    board_hashes: Ints,
    payoffs: Floats,
    hopes: Floats,
    width: int,
) -> tuple[Ints, Floats]:
    """Try every byte before every parent, and keep the best `width`, best first.

    Returns their numbers (parent * len(flips) + byte) and their totals.
    """
    kept = np.empty(2 * width + len(flips), np.int64)
    kept_totals = np.empty(len(kept), np.float32)
    count = 0
    floor = np.float32(-np.inf)
    choices = np.empty(len(flips), np.uint32)
    sums = np.empty(len(flips), np.float32)
    for parent in range(len(hashes)):
        alive = len(flips)
        for byte in range(alive):
            choices[byte], sums[byte] = byte, totals[parent]
        for position in range(len(payoffs)):
            mixed = hashes[parent] ^ board_hashes[position]
            needed = floor - hopes[position]
            left = np.uint32(0)
            for at in range(alive):
                choice = choices[at]
                seed = np.uint32(mixed ^ flips[choice]) % np.uint32(MODULUS)
                total = sums[at] + payoffs[position, seed]
                # Written without a branch: a failing candidate is overwritten by the next.
                choices[left], sums[left] = choice, total
                left = np.uint32(left + np.uint32(total > needed))
            alive = int(left)
        for at in range(alive):
            kept[count], kept_totals[count] = parent * len(flips) + choices[at], sums[at]
            count += int(sums[at] > floor)
        if count >= 2 * width or parent == len(hashes) - 1:
            best = np.argsort(-kept_totals[:count], kind="mergesort")[:width]
            count = len(best)
            best_kept, best_totals = kept[best], kept_totals[best]
            for at in range(count):
                kept[at], kept_totals[at] = best_kept[at], best_totals[at]
            floor = kept_totals[count - 1]
    return kept[:count].copy(), kept_totals[:count].copy()
