# loses: wording
# Prints the None that main returns.
import random, sys

def readNumber():
    while True:
        try:
            return int(input("Answer: "))
        except ValueError:
            print("Whole numbers only, please.")

def main():
    if len(sys.argv) < 4:
        print("I need three numbers")
        return
    correctList = list()
    incorrectList = list()
    for i in range(0, int(sys.argv[1])):
        print("Question", str(i+1) + ": ")
        nums = [random.randint(int(sys.argv[2]), int(sys.argv[3])) for j in range(2)]
        text = " + ".join(map(str, nums))
        print(text)
        if readNumber() != sum(nums):
            incorrectList.append(text)
        else:
            correctList.append(text)
    print("You Scored", len(correctList), "Points!")
    print("Correct Answers:", ", ".join(correctList))
    print("Incorrect Answers:", ", ".join(incorrectList))

print(main())
