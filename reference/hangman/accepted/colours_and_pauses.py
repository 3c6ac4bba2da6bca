import os
import random
import time

RED, GREEN, CYAN, RESET = "\033[31m", "\033[32m", "\033[36m", "\033[0m"


class Hangman:
    def __init__(self, word):
        self.word = word
        self.hearts = 6
        self.history = []
        self.hidden = set(word)
        self.loop()

    def draw(self):
        print("\033[H\033[2J", end="")
        ending = "ves" if self.hearts != 1 else "fe"
        print(f"You have {RED}{self.hearts}{RESET} li{ending} remaining")
        board = "".join("_" if c in self.hidden else GREEN + c + RESET for c in self.word)
        print("The word is:  " + board)
        print(f"The following letters have already been guessed:  {CYAN}{self.history}{RESET}")

    def loop(self):
        while self.hidden and self.hearts:
            self.draw()
            pick = input(CYAN + "Enter a letter: " + RESET)
            while pick in self.history:
                print(RED + "Letter has already been guessed." + RESET)
                pick = input("Enter a new letter: ")
            self.history += [pick]
            if pick in self.hidden:
                self.hidden.remove(pick)
                print(f"{GREEN}{pick} is in the word{RESET}")
            else:
                self.hearts -= 1
                print(f"{RED}{pick} is not in the word{RESET}")
            time.sleep(3)
        print("Sorry you lose" if self.hidden else f"You guessed it!  The word is {self.word}")


os.system("cls" if os.name == "nt" else "clear")
with open("dictionary.txt", "r") as f:
    WORDS = f.read().strip().split("\n")

Hangman(random.choice(WORDS))
while input("Do you want to play again? (y/n) ") != "n":
    Hangman(random.choice(WORDS))
