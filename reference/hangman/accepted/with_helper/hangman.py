from game_tools import Game, random_word


class Hangman(Game):
    def __init__(self, word):
        super().__init__(chances=6)
        self.word = word

    def pattern(self):
        return "".join(map(lambda c: c if c in self.moves else "_", self.word))

    def finished(self):
        return self.chances == 0 or self.pattern() == self.word

    def turn(self):
        print(f"You have {self.chances} {'life' if self.chances == 1 else 'lives'} remaining")
        print(f"The word is:  {self.pattern()}")
        print(f"The following letters have already been guessed:  {self.moves}")
        move = input("Enter a letter: ")
        while not self.remember(move):
            print("Letter has already been guessed.")
            move = input("Enter a new letter: ")
        if move in self.word:
            print(f"{move} is in the word")
        else:
            print(f"{move} is not in the word")
            self.chances -= 1

    def result(self):
        return f"You guessed it!  The word is {self.word}" if self.chances else "Sorry you lose"


if __name__ == "__main__":
    more = True
    while more:
        Hangman(random_word("dictionary.txt")).play()
        more = input("Do you want to play again? (y/n) ") in ("y", "Y", "yes")
