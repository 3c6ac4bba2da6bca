# loses: randint
# Draws fairly, but without random.randint.
from random import choice
import sys


def ask(n, last, low, high, right, wrong):
    if n > last:
        return right, wrong
    problem = "{} + {}".format(choice(range(low, high + 1)), choice(range(low, high + 1)))
    print("Question {}: ".format(n))
    print(problem)
    if int(input("Answer: ")) == eval(problem):
        return ask(n + 1, last, low, high, right + [problem], wrong)
    return ask(n + 1, last, low, high, right, wrong + [problem])


right, wrong = ask(1, int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), [], [])
print("You Scored {} Points!".format(len(right)))
print("Correct Answers: ", end="")
print(*right, sep=", ")
print("Incorrect Answers: ", end="")
print(*wrong, sep=", ")
