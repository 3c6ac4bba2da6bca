# loses: methods
# The class holds the state, but a plain function runs the game.
import random


class Hangman:
    def __init__(self, word):
        self.word = word
        self.lives = 6
        self.guessed = []


def play(game):
    while True:
        if game.lives == 1:
            print("You have 1 life remaining")
        else:
            print("You have " + str(game.lives) + " lives remaining")
        shown = ""
        for ch in game.word:
            if ch in game.guessed:
                shown += ch
            else:
                shown += "_"
        print("The word is:  " + shown)
        print("The following letters have already been guessed:  " + str(game.guessed))
        letter = input("Enter a letter: ")
        while letter in game.guessed:
            print("Letter has already been guessed.")
            letter = input("Enter a new letter: ")
        game.guessed.append(letter)
        if letter in game.word:
            print(letter + " is in the word")
        else:
            print(letter + " is not in the word")
            game.lives = game.lives - 1
        if set(game.word) <= set(game.guessed):
            print("You guessed it!  The word is " + game.word)
            return
        if game.lives == 0:
            print("Sorry you lose")
            return


words = []
for line in open("dictionary.txt"):
    words.append(line.strip())

answer = "y"
while answer == "y":
    word = words[random.randint(0, len(words) - 1)]
    game = Hangman(word)
    play(game)
    answer = input("Do you want to play again? (y/n) ")
