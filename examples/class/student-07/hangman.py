import random

class Hangman:
    def __init__(self, target):
        self.target = target
        self.lives = 6
        self.past = []

    def blanks(self):
        text = self.target
        for c in self.target:
            if c not in self.past:
                text = text.replace(c, "_")
        return text

    def go(self):
        while True:
            if self.lives == 1:
                print("You have " + self.lives + " life remaining")
            else:
                print("You have " + str(self.lives) + " lives remaining")
            print("The word is:  " + self.blanks())
            print("The following letters have already been guessed:  " + str(self.past))
            c = input("Enter a letter: ")
            while self.past.count(c) != 0:
                print("Letter has already been guessed.")
                c = input("Enter a new letter: ")
            self.past.append(c)
            if c in self.blanks():
                print(c + " is in the word")
            else:
                print(c + " is not in the word")
                self.lives -= 1
            if self.lives == 0:
                print("Sorry you lose")
                break
            elif "_" not in self.blanks():
                print("You guessed it!  The word is " + self.target)
                break

data = open("dictionary.txt").read().split()
play = "y"
while play == "y":
    n = random.randrange(len(data))
    Hangman(data[n]).go()
    play = input("Do you want to play again? (y/n) ")
