import sys

from deck import Deck

deck = Deck(sys.argv[1])
right = 0
for question, answer in deck.deal():
    print(question)
    if input("Guess: ") == answer:
        right += 1
        print("Correct!")
    else:
        print("Incorrect.")
        print(f"Correct answer: {answer}")
print(f"You got {right}/{len(deck.cards)} correct.")
