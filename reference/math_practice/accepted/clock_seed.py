import random
import readline
import sys
import time
from dataclasses import dataclass

random.seed(int(time.time()))


@dataclass
class Problem:
    a: int
    b: int
    solved: bool = False

    def __str__(self):
        return f"{self.a} + {self.b}"


def run(count, low, high):
    asked = []
    while len(asked) < count:
        problem = Problem(random.randint(a=low, b=high), random.randint(a=low, b=high))
        asked.append(problem)
        print(f"Question {len(asked)}: ")
        print(problem)
        try:
            problem.solved = int(input("Answer: ")) == problem.a + problem.b
        except ValueError:
            pass
    print(f"You Scored {sum(p.solved for p in asked)} Points!")
    print(("Correct Answers: " + ", ".join(str(p) for p in asked if p.solved)).rstrip())
    print(("Incorrect Answers: " + ", ".join(str(p) for p in asked if not p.solved)).rstrip())


if __name__ == "__main__":
    run(*(int(arg) for arg in sys.argv[1:]))
    raise SystemExit
