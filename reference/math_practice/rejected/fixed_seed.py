# loses: operands
# A constant seed is left in, so every run asks the same questions.
import argparse
import random
from collections import defaultdict

class Tutor:
    def __init__(self, low, high):
        self.bounds = (low, high)
        self.sheet = defaultdict(list)
    def ask(self, number):
        a = random.randint(*self.bounds)
        b = random.randint(*self.bounds)
        print("Question {n}: ".format(n=number))
        print("{a} + {b}".format(a=a, b=b))
        kind = "Correct" if int(input("Answer: ")) == a + b else "Incorrect"
        self.sheet[kind].append((a, b))
    def report(self):
        print("You Scored {} Points!".format(len(self.sheet["Correct"])))
        for kind in ["Correct", "Incorrect"]:
            print(kind + " Answers: " + ", ".join("{} + {}".format(*p) for p in self.sheet[kind]))

random.seed(1)
p = argparse.ArgumentParser()
for name in "count low high".split():
    p.add_argument(name, type=int)
args = p.parse_args()
t = Tutor(args.low, args.high)
for n in range(args.count):
    t.ask(n + 1)
t.report()
