import random

class Hangman:
    def __init__(self, word):
        self.word = word
        self.spaces = ["_"] * len(word)
        self.lettersGuessed = []
        self.livesLeft = 6
        self.toFind = len(set(word))

    def fillIn(self, letter):
        spot = self.word.index(letter)
        self.spaces[spot] = letter
        self.toFind -= 1

    def play(self):
        while self.toFind > 0 and self.livesLeft > 0:
            s = "lives"
            if self.livesLeft == 1:
                s = "life"
            print("You have", self.livesLeft, s, "remaining")
            print("The word is: ", *self.spaces)
            print("The following letters have already been guessed: ", self.lettersGuessed)
            letter = input("Enter a letter: ")
            while letter in self.lettersGuessed:
                print("Letter has already been guessed.")
                letter = input("Enter a new letter: ")
            self.lettersGuessed.append(letter)
            if letter in self.word:
                print(letter, "is in the word")
                self.fillIn(letter)
            else:
                print(letter, "is not in the word")
                self.livesLeft -= 1
        if self.toFind == 0:
            print("You guessed it!  The word is", self.word)
        else:
            print("Sorry you lose")

def randomWord():
    f = open("dictionary.txt")
    return random.choice(f.readlines()).rstrip()

Hangman(randomWord()).play()
while input("Do you want to play again? (y/n) ") == "y":
    Hangman(randomWord()).play()
