# loses: cards
# line[:-1] cuts the last answer short when the file has no final newline.
import sys
import random

file = open(sys.argv[1], "r")
flashcards = []
for line in file:
    flashcards.append(line[:-1].split("|"))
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
