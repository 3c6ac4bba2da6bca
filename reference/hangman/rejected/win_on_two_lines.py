# loses: wording
# The winning line is split in two.
import sys
from random import randrange


def read(prompt):
    sys.stdout.write(prompt)
    sys.stdout.flush()
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    return line.strip()


class Hangman:
    word = ""
    lives = 6
    guesses = []

    def __init__(self, word):
        Hangman.word = word
        Hangman.lives = 6
        Hangman.guesses = []

    def status(self):
        unit = ["lives", "life"][Hangman.lives == 1]
        sys.stdout.write("You have %d %s remaining\n" % (Hangman.lives, unit))
        sys.stdout.write("The word is:  ")
        for ch in Hangman.word:
            sys.stdout.write(ch if ch in Hangman.guesses else "_")
        sys.stdout.write("\nThe following letters have already been guessed:  [")
        sys.stdout.write(", ".join("'%s'" % g for g in Hangman.guesses) + "]\n")

    def take(self):
        g = read("Enter a letter: ")
        while g in Hangman.guesses:
            g = read("Letter has already been guessed.\nEnter a new letter: ")
        Hangman.guesses.append(g)
        if Hangman.word.find(g) == -1:
            Hangman.lives -= 1
            sys.stdout.write("%s is not in the word\n" % g)
        else:
            sys.stdout.write("%s is in the word\n" % g)

    def won(self):
        return not [ch for ch in Hangman.word if ch not in Hangman.guesses]

    def lost(self):
        return Hangman.lives == 0


source = open("./dictionary.txt")
bank = []
entry = source.readline()
while entry:
    bank.append(entry.rstrip("\n"))
    entry = source.readline()

playing = True
while playing:
    game = Hangman(bank[randrange(len(bank))])
    while not (game.won() or game.lost()):
        game.status()
        game.take()
    if game.won():
        sys.stdout.write("You guessed it!\nThe word is %s\n" % game.word)
    else:
        sys.stdout.write("Sorry you lose\n")
    playing = read("Do you want to play again? (y/n) ") == "y"
