import random
import sys
from time import sleep


def paint(text, code):
    return "\x1b[" + str(code) + "m" + text + "\x1b[0m"


questions = int(sys.argv[1])
bounds = (int(sys.argv[2]), int(sys.argv[3]))
piles = {True: [], False: []}

for index in range(questions):
    print("\x1b[2J\x1b[H", end="")
    x, y = random.randint(*bounds), random.randint(*bounds)
    print(paint(f"Question {index + 1}: ", 36))
    print(paint(str(x), 1), "+", paint(str(y), 1))
    piles[int(input("Answer: ")) == x + y].append(f"{x} + {y}")
    sleep(3)

print(paint(f"You Scored {len(piles[True])} Points!", 33))
print("Correct Answers: " + paint(", ".join(piles[True]), 32))
print("Incorrect Answers: " + paint(", ".join(piles[False]), 31))
