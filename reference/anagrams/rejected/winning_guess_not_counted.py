# loses: total
# The total leaves out the winning guess.
import random as r
import sys


def ask(word, n):
    g = input("Guess: ")
    if g == word:
        print("Correct!")
        return n
    print("Incorrect")
    return ask(word, n + 1)


def main(filename):
    with open(filename) as fh:
        lines = [x.rstrip("\n") for x in fh.readlines()]
    r.shuffle(lines)
    word = lines[0]
    print(" ".join(r.sample(list(word), k=len(word))))
    total = ask(word, 0)
    print("Total Guesses: {}".format(total))


main(sys.argv[1])
