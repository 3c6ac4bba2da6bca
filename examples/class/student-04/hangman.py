import random


class Hangman:
    """Plays hangman."""

    def __init__(self, secret):
        self.secret = secret
        self.used = []
        self.wrong = 0

    def hidden_word(self):
        out = []
        for letter in self.secret:
            out.append(letter if letter in self.used else "_")
        return "".join(out)

    def prompt(self):
        if self.wrong == 5:
            print("You have 1 life remaining")
        else:
            print("You have %d lives remaining" % (6 - self.wrong))
        print("The word is:  %s" % self.hidden_word())
        print("The following letters have already been guessed:  %s" % self.used)
        return input("Enter a letter: ")

    def run(self):
        while self.wrong < 6:
            letter = self.prompt()
            while letter in self.used:
                self.wrong += 1
                print("Letter has already been guessed.")
                letter = input("Enter a new letter: ")
            self.used.append(letter)
            if letter in self.secret:
                print("%s is in the word" % letter)
            else:
                self.wrong += 1
                print("%s is not in the word" % letter)
            if self.hidden_word() == self.secret:
                return "You guessed it!  The word is %s" % self.secret
        return "Sorry you lose"


def main():
    options = open("dictionary.txt").read().splitlines()
    response = "y"
    while response != "n":
        random.shuffle(options)
        print(Hangman(options[0]).run())
        response = input("Do you want to play again? (y/n) ")


main()
