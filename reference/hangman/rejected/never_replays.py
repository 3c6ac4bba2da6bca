# loses: replay
# Ends whatever the answer to the replay question is.
from __future__ import annotations

import random
import readline
import time
from dataclasses import dataclass, field
from pathlib import Path

ALLOWED = 6


@dataclass
class Hangman:
    secret: str
    misses: int = 0
    tried: list[str] = field(default_factory=list)

    @property
    def masked(self) -> str:
        return "".join(c if c in self.tried else "_" for c in self.secret)

    def __str__(self) -> str:
        left = ALLOWED - self.misses
        return (
            f"You have {left} {'life' if left == 1 else 'lives'} remaining\n"
            f"The word is:  {self.masked}\n"
            f"The following letters have already been guessed:  {self.tried!r}"
        )

    def step(self) -> None:
        print(self)
        prompt = "Enter a letter: "
        while (c := input(prompt).strip().lower()) in self.tried:
            print("Letter has already been guessed.")
            prompt = "Enter a new letter: "
        self.tried.append(c)
        self.misses += c not in self.secret
        print(f"{c} is {'' if c in self.secret else 'not '}in the word")

    def run(self) -> None:
        while self.misses < ALLOWED:
            self.step()
            if self.masked == self.secret:
                print(f"You guessed it!  The word is {self.secret}")
                break
        else:
            print("Sorry you lose")


def main() -> int:
    random.seed(time.time())
    words = Path("dictionary.txt").read_text().split()
    while True:
        Hangman(secret=random.choice(words)).run()
        if not input("Do you want to play again? (y/n) ").upper().startswith("y"):
            return 0


if __name__ == "__main__":
    raise SystemExit(main())
