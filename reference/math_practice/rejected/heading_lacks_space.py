# loses: wording
# The question's heading has no space after its colon.
import random
import sys


def quiz(count: int, low: int, high: int) -> None:
    """Ask `count` sums of numbers from `low` to `high`, then print the results."""
    correct: list[str] = []
    incorrect: list[str] = []

    for number in range(1, count + 1):
        left = random.randint(low, high)
        right = random.randint(low, high)
        question = f"{left} + {right}"
        print(f"Question {number}:")
        print(question)
        if int(input("Answer: ")) == left + right:
            correct.append(question)
        else:
            incorrect.append(question)

    print(f"You Scored {len(correct)} Points!")
    print("Correct Answers:", ", ".join(correct))
    print("Incorrect Answers:", ", ".join(incorrect))


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit("Usage: python math_practice.py COUNT LOW HIGH")
    quiz(count=int(sys.argv[1]), low=int(sys.argv[2]), high=int(sys.argv[3]))


if __name__ == "__main__":
    main()
