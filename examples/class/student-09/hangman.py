import random

import screen


class Hangman:
    MAX_LIVES = 6

    def __init__(self, word: str):
        self._word = word
        self._lives = Hangman.MAX_LIVES
        self._letters = []

    def _revealed(self):
        return [ch if ch in self._letters else "_" for ch in self._word]

    def _round(self):
        screen.status(self._lives, self._revealed(), self._letters)
        ch = screen.new_letter(self._letters)
        self._letters.append(ch)
        if ch in self._word:
            screen.good(f"{ch} is in the word")
        else:
            screen.bad(f"{ch} is not in the word")
            self._lives -= 1

    def start(self):
        self._round()
        if self._lives == 0:
            screen.bad("Sorry you lose")
        elif "_" in self._revealed():
            self.start()
        else:
            screen.good(f"You guessed it!  The word is {self._word}")


if __name__ == "__main__":
    with open("dictionary.txt") as source:
        vocabulary = source.read().split()
    wants_more = True
    while wants_more:
        Hangman(random.choice(vocabulary)).start()
        wants_more = input("Do you want to play again? (y/n) ").strip() == "y"
