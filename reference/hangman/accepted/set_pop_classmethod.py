class Hangman:
    unused = set()

    def __init__(self, word: str):
        self._word: str = word
        self._guessed: list = []

    @property
    def lives(self):
        return 6 - len([g for g in self._guessed if g not in self._word])

    @classmethod
    def next_word(cls):
        # A set has no order, so whatever comes out first is a surprise.
        if not cls.unused:
            with open("dictionary.txt") as f:
                cls.unused = set(f.read().split())
        return cls.unused.pop()

    @classmethod
    def session(cls):
        while True:
            cls(cls.next_word()).round()
            print("Do you want to play again? (y/n) ", end="")
            if input() == "n":
                break

    def round(self):
        while self.lives and set(self._word) - set(self._guessed):
            print("You have", self.lives, "life" if self.lives == 1 else "lives", "remaining")
            print("The word is:  ", *[c if c in self._guessed else "_" for c in self._word], sep="")
            print("The following letters have already been guessed: ", self._guessed)
            print("Enter a letter: ", end="")
            guess = input()
            while guess in self._guessed:
                print("Letter has already been guessed.")
                print("Enter a new letter: ", end="")
                guess = input()
            self._guessed.append(guess)
            print(guess, "is in the word" if guess in self._word else "is not in the word")
        if self.lives:
            print("You guessed it!  The word is", self._word)
        else:
            print("Sorry you lose")


Hangman.session()
