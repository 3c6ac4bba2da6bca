import random
import readline
import sys
import time
from collections import namedtuple
from pathlib import Path

Card = namedtuple("Card", "question answer")


def main():
    random.seed(time.time_ns())
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    flashcards = [Card(*line.split("|", maxsplit=1)) for line in text.splitlines() if line]
    known = set()
    for card in random.sample(population=flashcards, k=len(flashcards)):
        print(card.question)
        if (guess := input("Guess: ")) and guess.casefold() == card.answer.casefold():
            known.add(card)
            print("Correct!")
            continue
        print("Incorrect.", f"Correct answer: {card.answer}", sep="\n")
    print(f"You got {len(known)}/{len(flashcards)} correct.")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
