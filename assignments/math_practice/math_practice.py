"""A quiz of random additions. README.md has the rules.

Usage: python math_practice.py COUNT LOW HIGH
"""

import sys


def quiz(count: int, low: int, high: int) -> None:
    """Ask `count` sums of numbers from `low` to `high`, then print the results."""
    raise NotImplementedError("write quiz")


if __name__ == "__main__":
    # Arguments arrive as strings.
    quiz(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
