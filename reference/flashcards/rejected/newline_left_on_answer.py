# loses: cards
# The newline is left on each answer, so no guess can equal it.
import sys
import random
from collections import Counter, deque
def cards_in(path):
    f = open(path)
    try:
        while True:
            q, a = next(f).split("|")
            yield {"q": q, "a": a}
    except StopIteration:
        f.close()
flashcards = [*cards_in(sys.argv[1])]
todo = deque(random.sample(flashcards, len(flashcards)))
tally = Counter()
while True:
    try:
        card = todo.popleft()
    except IndexError:
        break
    try:
        print(card["q"])
        assert input("Guess: ") == card["a"]
    except AssertionError:
        print("Incorrect.\nCorrect answer: %(a)s" % card)
    else:
        tally["right"] += 1
        print("Correct!")
    finally:
        tally["all"] += 1
print("You got %(right)d/%(all)d correct." % tally)
