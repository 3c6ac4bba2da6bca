# loses: wording
# The hints are right, in words as short as the spec's.
import random
import sys

top = int(sys.argv[1])
number = random.randint(1, top)
print(f"I am thinking of a number from 1 to {top}.")
tries = 1
while (guess := int(input("Your guess: "))) != number:
    print("Up." if guess < number else "Down.")
    tries += 1
print(f"Correct! Guesses: {tries}")
