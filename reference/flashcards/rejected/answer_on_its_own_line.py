# loses: wording
# The right answer is printed under its label.
import random
import sys


def read_cards(path: str) -> list[tuple[str, str]]:
    """Return a (question, answer) pair for each `question|answer` line of a file."""
    flashcards = []
    with open(path, encoding="utf-8") as file:
        for line in file:
            if line.strip():
                question, answer = line.strip().split("|", 1)
                flashcards.append((question, answer))
    return flashcards


def quiz(flashcards: list[tuple[str, str]]) -> None:
    """Ask every card once, then print the score."""
    score = 0
    for question, answer in random.sample(flashcards, len(flashcards)):
        print(question)
        if input("Guess: ") == answer:
            print("Correct!")
            score += 1
        else:
            print("Incorrect.")
            print(f"Correct answer:\n{answer}")
    print(f"You got {score}/{len(flashcards)} correct.")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Usage: python flashcards.py CARDS_FILE")
    quiz(read_cards(sys.argv[1]))


if __name__ == "__main__":
    main()
