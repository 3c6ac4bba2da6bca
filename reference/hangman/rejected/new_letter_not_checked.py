# loses: new_letter
# if for while: the letter typed after a repeat is played even if it is a repeat too.
from random import *


class Hangman(object):
    lives = 6
    letters = []

    def __init__(self, theWord):
        self.setWord(theWord);
        self.setLives(6);
        self.letters = list();
        self.blanks = ["_"] * len(theWord);

    def setWord(self, w):
        self.word = w

    def getWord(self):
        return self.word

    def setLives(self, n):
        self.lives = n

    def getLives(self):
        return self.lives

    def contains(self, items, x):
        for i in range(len(items)):
            if (items[i] == x):
                return True
        return False

    def toString(self):
        s = ""
        i = 0
        while (i < len(self.blanks)):
            s = s + self.blanks[i]
            i = i + 1
        return s

    def turn(self):
        if (self.getLives() != 1):
            print("You have", self.getLives(), "lives remaining")
        else:
            print("You have", self.getLives(), "life remaining")
        print("The word is: ", self.toString())
        print("The following letters have already been guessed: ", self.letters)
        c = input("Enter a letter: ")
        if (self.contains(self.letters, c) == True):
            print("Letter has already been guessed.")
            c = input("Enter a new letter: ")
        self.letters.append(c)
        found = False
        for i in range(0, len(self.word)):
            if (self.word[i] == c):
                self.blanks[i] = c
                found = True
        if (found == True):
            print(c, "is in the word")
        else:
            print(c, "is not in the word")
            self.setLives(self.getLives() - 1)

    def run(self):
        while (self.getLives() > 0 and self.contains(self.blanks, "_")):
            self.turn()
        if (self.getLives() > 0):
            print("You guessed it!  The word is", self.getWord())
        else:
            print("Sorry you lose")


wordArray = open("words.txt").read().splitlines()
while (True):
    h = Hangman(wordArray[int(random() * len(wordArray))])
    h.run()
    if (input("Do you want to play again? (y/n) ") == "n"):
        exit()
