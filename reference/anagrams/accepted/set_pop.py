import random
import sys

# A set has no order, so whatever comes out first is a surprise.
with open(sys.argv[1]) as infile:
    pool = set(infile.read().split())
target = pool.pop()

print(" ".join(random.sample(target, len(target))))
attempts = 1
print("Guess: ", end="")
attempt = input()
while attempt != target:
    print("Incorrect")
    attempts += 1
    print("Guess: ", end="")
    attempt = input()
print("Correct!\nTotal Guesses: " + str(attempts))
