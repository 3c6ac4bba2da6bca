# loses: board
# A hit reveals only the first copy of the letter.
import os
import random

class Hangman():
    def __init__(self, secretWord):
        self.secretWord = secretWord
        self.reset()

    def reset(self):
        self.numLives = 6
        self.usedLetters = []
        self.display = list("_" * len(self.secretWord))

    def printInfo(self):
        if self.numLives > 1:
            print("You have", self.numLives, "lives remaining")
        else:
            print("You have 1 life remaining")
        print("The word is:  " + "".join(self.display))
        print("The following letters have already been guessed: ", self.usedLetters)

    def getLetter(self):
        letter = input("Enter a letter: ").lower()
        while True:
            if len(letter) != 1 or not letter.isalpha():
                print("One letter, please.")
            elif letter in self.usedLetters:
                print("Letter has already been guessed.")
            else:
                return letter
            letter = input("Enter a new letter: ").lower()

    def playGame(self):
        while self.numLives > 0:
            self.printInfo()
            letter = self.getLetter()
            self.usedLetters.append(letter)
            if letter not in self.secretWord:
                print(letter, "is not in the word")
                self.numLives -= 1
                continue
            print(letter, "is in the word")
            for position, character in enumerate(self.secretWord):
                if character == letter:
                    self.display[position] = letter
                    break
            if set(self.secretWord) <= set(self.usedLetters):
                print("You guessed it!  The word is " + self.secretWord)
                return
        print("Sorry you lose")

def main():
    here = os.path.dirname(os.path.abspath(__file__))
    wordFile = open(os.path.join(here, "dictionary.txt"))
    wordList = [w.strip() for w in wordFile]
    wordFile.close()
    while True:
        myGame = Hangman(random.choice(wordList))
        myGame.playGame()
        reply = ""
        while reply not in ("y", "n"):
            reply = input("Do you want to play again? (y/n) ").lower()
        if reply == "n":
            quit()

main()
