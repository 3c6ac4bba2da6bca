import argparse
import itertools
import pathlib
import random
import readline  # arrow keys at the prompt
import time

parser = argparse.ArgumentParser(description="Anagram game")
parser.add_argument("words", type=pathlib.Path)
args = parser.parse_args()

random.seed(time.time())
word = random.choice([w for w in args.words.read_text().split("\n") if w])

# Do not give the answer away.
for _ in range(100):
    letters = random.sample(word, len(word))
    if "".join(letters) != word:
        break
print(*letters, sep=" ")

for turn in itertools.count(1):
    if input("Guess: ").strip() == word:
        break
    print("Incorrect")
print("Correct!")
print(f"Total Guesses: {turn}")
