import os
import random
import sys
import time

COLOURS = {"good": "\033[32m", "bad": "\033[1;31m", "ask": "\033[38;5;208m"}


def say(text, mood):
    print(COLOURS[mood] + text + "\033[m")


cards = [line.strip().split("|") for line in open(sys.argv[1]) if "|" in line]
remaining = random.sample(cards, len(cards))
wins = 0
os.system("clear")
while remaining:
    question, answer = remaining.pop(0)
    say(question, "ask")
    if input("Guess: ").strip() == answer:
        say("Correct!", "good")
        wins += 1
    else:
        say("Incorrect.", "bad")
        print("Correct answer:", answer)
    time.sleep(3)
print("You got ", wins, "/", len(cards), " correct.", sep="")
