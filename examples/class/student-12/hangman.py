import random as rd

class Hangman:
    def __init__(self, word, guessed=[]):
        self.word = word
        self.guessed = guessed
        self.lives = 6

    def solved(self):
        for letter in self.word:
            if letter not in self.guessed:
                return False
        return True

    def show(self):
        plural = {1: "life"}.get(self.lives, "lives")
        print(f"You have {self.lives} {plural} remaining")
        current = ""
        for letter in self.word:
            current += letter if letter in self.guessed else "_"
        print(f"The word is:  {current}")
        print(f"The following letters have already been guessed:  {self.guessed}")

    def read(self):
        entry = input("Enter a letter: ")
        while entry in self.guessed:
            print("Letter has already been guessed.")
            entry = input("Enter a new letter: ")
        self.guessed.append(entry)
        return entry

    def main(self):
        while self.lives >= 1 and not self.solved():
            self.show()
            entry = self.read()
            if entry in self.word:
                print(f"{entry} is in the word")
            else:
                self.lives -= 1
                print(f"{entry} is not in the word")
        print(f"You guessed it!  The word is {self.word}" if self.solved() else "Sorry you lose")

print("*** HANGMAN ***")
choices = [w.strip() for w in open("dictionary.txt")]
done = False
while not done:
    Hangman(rd.choice(choices)).main()
    done = input("Do you want to play again? (y/n) ") == "n"
