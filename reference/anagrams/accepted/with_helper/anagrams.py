import sys

from word_tools import jumble, pick


class Puzzle:
    def __init__(self, word):
        self.word = word
        self.guesses = 0

    def run(self):
        print(jumble(self.word))
        while not self.check(input("Guess: ")):
            print("Incorrect")
        print("Correct!")
        print("Total Guesses: %s" % self.guesses)

    def check(self, guess):
        self.guesses += 1
        return guess == self.word


if __name__ == "__main__":
    sys.exit(Puzzle(pick(sys.argv[1])).run())
