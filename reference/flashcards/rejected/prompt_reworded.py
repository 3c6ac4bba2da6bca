# loses: wording
# The prompt is Your answer: in place of Guess:.
from random import sample as shuffled
import sys


def go(cards):
    if not cards:
        return 0
    front, back = cards[-1].split("|")
    print(front)
    if input("Your answer: ") == back:
        print("Correct!")
        return 1 + go(cards[:-1])
    print("Incorrect.")
    print("Correct answer: {}".format(back))
    return go(cards[:-1])


with open(sys.argv[1]) as handle:
    lines = handle.read().strip().split("\n")
print("You got {0}/{1} correct.".format(go(shuffled(lines, k=len(lines))), len(lines)))
