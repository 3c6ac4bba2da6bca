import random
import sys

class Hangman:
    lives = 6

    def __init__(self, word):
        self.letters = list(word)
        self.picked = []

    def display(self):
        if self.lives > 1:
            print("You have {} lives remaining".format(self.lives))
        else:
            print("You have {} life remaining".format(self.lives))
        print("The word is:  ", end="")
        for x in self.letters:
            print(x if x in self.picked else "_", end="")
        print()
        print("The following letters have already been guessed: ", self.picked)

    def pick(self, message="Enter a letter: "):
        x = input(message)
        if x in self.picked:
            print("Letter has already been guessed.")
            self.pick("Enter a new letter: ")
        elif x in self.letters:
            self.picked.append(x)
            print(x + " is in the word")
        else:
            self.picked.append(x)
            print(x + " is not in the word")
            self.lives -= 1

    def over(self):
        if all(x in self.picked for x in self.letters):
            print("You guessed it!  The word is " + "".join(self.letters))
            return True
        if self.lives == 0:
            print("Sorry you lose")
            return True
        return False

dictionary = open("dictionary.txt").read().split()
while True:
    g = Hangman(random.sample(dictionary, 1)[0])
    while not g.over():
        g.display()
        g.pick()
    if input("Do you want to play again? (y/n) ") == "n":
        sys.exit()
