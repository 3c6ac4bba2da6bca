import random


class Hangman:
    def __init__(self, word):
        self.word = word
        self.lives = 6
        self.guesses = []

    def missing(self):
        return [c for c in self.word if c not in self.guesses]

    def take_turn(self):
        print(f"You have {self.lives} {'life' if self.lives == 1 else 'lives'} remaining")
        print("The word is:  " + "".join("_" if c in self.missing() else c for c in self.word))
        print(f"The following letters have already been guessed:  {self.guesses}")
        guess = input("Enter a letter: ").lower()
        while guess in self.guesses:
            print("Letter has already been guessed.")
            guess = input("Enter a new letter: ").lower()
        if guess in self.missing():
            print(f"{guess} is in the word")
        else:
            print(f"{guess} is not in the word")
            self.lives -= 1
        self.guesses.append(guess)

    def play(self):
        while self.missing():
            if self.lives == 0:
                print("Sorry you lose")
                return
            self.take_turn()
        print(f"You guessed it!  The word is {self.word}")


with open("dictionary.txt") as file:
    words = [line.strip() for line in file]

while True:
    Hangman(random.choice(words)).play()
    if input("Do you want to play again? (y/n) ") != "y":
        break
