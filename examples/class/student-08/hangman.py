#!/usr/bin/python
import random

class Hangman:
    def __init__(self, word):
        self.word = word
        self.lives = 6
        self.seen = []

    def play(self):
        while self.lives:
            mask = "".join([c in self.seen and c or "_" for c in self.word])
            if mask == self.word:
                print "You guessed it!  The word is", mask
                return
            print "You have", self.lives, self.lives == 1 and "life" or "lives", "remaining"
            print "The word is: ", mask
            print "The following letters have already been guessed: ", self.seen
            c = raw_input("Enter a letter: ")
            while c in self.seen:
                print "Letter has already been guessed."
                c = raw_input("Enter a new letter: ")
            self.seen.append(c)
            if c in self.word:
                print c, "is in the word"
            else:
                print c, "is not in the word"
                self.lives -= 1
        print "Sorry you lose"

while 1:
    Hangman(random.choice(file("dictionary.txt").read().split())).play()
    if raw_input("Do you want to play again? (y/n) ") <> "y":
        break
