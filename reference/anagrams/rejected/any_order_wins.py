# loses: verdict
# Any ordering of the letters counts as the word.
import random
import sys


def read_words(path: str) -> list[str]:
    """Return the words in a file that holds one word on each line."""
    with open(path, encoding="utf-8") as file:
        # With no argument, split() drops every newline, so a final one does no harm.
        return file.read().split()


def scramble(word: str) -> str:
    """Return the word's letters in a random order, with a space between them."""
    return " ".join(random.sample(word, len(word)))


def play(word: str) -> None:
    """Show the scrambled word, and ask until the player types it."""
    print(scramble(word))
    guesses = 1
    while sorted(input("Guess: ")) != sorted(word):
        print("Incorrect")
        guesses += 1
    print("Correct!")
    print(f"Total Guesses: {guesses}")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Usage: python anagrams.py WORDS_FILE")
    play(random.choice(read_words(sys.argv[1])))


if __name__ == "__main__":
    main()
