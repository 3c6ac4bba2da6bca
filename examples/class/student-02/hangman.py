# Hangman assignment
import random

class Hangman:
    def __init__(self, w):
        self.w = w
        self.numLives = 6
        self.arr = []

    def getNumLives(self):
        return self.numLives

    def alreadyGuessed(self, ch):
        found = False
        for i in range(len(self.arr)):
            if self.arr[i] == ch:
                found = True
        return found

    def buildString(self):
        result = ""
        for i in range(len(self.w)):
            if self.alreadyGuessed(self.w[i]) == True:
                result = result + self.w[i]
            else:
                result = result + "_"
        return result

    def startGame(self):
        gameOver = False
        while gameOver == False:
            if self.getNumLives() == 1:
                print("You have 1 life remaining")
            else:
                print("You have " + str(self.getNumLives()) + " lives remaining")
            print("The word is:  " + self.buildString())
            print("The following letters have already been guessed:  " + str(self.arr))
            ch = input("Enter a letter: ")
            while self.alreadyGuessed(ch) == True:
                print("Letter has already been guessed.")
                ch = input("Enter a new letter: ")
            self.arr.append(ch)
            if self.w.find(ch) >= 0:
                print(ch + " is in the word")
                if self.buildString() == self.w:
                    print("You guessed it!  The word is " + self.w)
                    gameOver = True
            else:
                print(ch + " is not in the word")
                self.numLives = self.numLives - 1
                if self.numLives == 0:
                    print("Sorry you lose")
                    gameOver = True

reader = open("words.txt", "r")
lines = reader.readlines()
reader.close()
keepGoing = True
while keepGoing == True:
    index = random.randint(0, len(lines) - 1)
    obj = Hangman(lines[index].strip())
    obj.startGame()
    if input("Do you want to play again? (y/n) ") == "n":
        keepGoing = False
