# loses: wording
# The hints lack their full stops.
import random
import sys

top = int(sys.argv[1])
number = random.randint(1, top)
print(f"I am thinking of a number from 1 to {top}.")
tries = 1
while (guess := int(input("Your guess: "))) != number:
    print("Higher" if guess < number else "Lower")
    tries += 1
print(f"Correct! Guesses: {tries}")
