# loses: sample
# Orders the cards with random.shuffle.
import csv
import sys
from random import *

with open(sys.argv[1], newline="") as f:
    rows = [row for row in csv.reader(f, delimiter="|", quoting=csv.QUOTE_NONE) if row]

shuffle(rows)
tally = []
for prompt, solution in rows:
    sys.stdout.write(prompt + "\nGuess: ")
    sys.stdout.flush()
    tally.append(sys.stdin.readline().rstrip("\n") == solution)
    if tally[-1]:
        sys.stdout.write("Correct!\n")
    else:
        sys.stdout.write("Incorrect.\nCorrect answer: " + solution + "\n")
sys.stdout.write("You got %d/%d correct.\n" % (sum(tally), len(tally)))
sys.exit(0)
