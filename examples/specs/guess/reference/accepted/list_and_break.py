from random import randrange
from sys import argv

limit = int(argv[1])
print("I am thinking of a number from 1 to " + str(limit) + ".")
secret = randrange(limit) + 1
guesses = []
while True:
    print("Your guess: ", end="")
    guesses.append(int(input()))
    if guesses[-1] == secret:
        break
    if guesses[-1] > secret:
        print("Lower.")
    else:
        print("Higher.")
print("Correct! Guesses:", len(guesses))
