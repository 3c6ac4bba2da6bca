import sys
import random

file = open(sys.argv[1], "r")
flashcards = []
for line in file:
    flashcards.append(line.strip().split("|"))
file.close()

flashcards = random.sample(flashcards, len(flashcards))
correct = 0
for card in flashcards:
    print(card[0])
    guess = input("Guess: ")
    if guess == card[1]:
        print("Correct!")
        correct = correct + 1
    else:
        print("Incorrect.")
        print("Correct answer: " + card[1])

print("You got " + str(correct) + "/" + str(len(flashcards)) + " correct.")
