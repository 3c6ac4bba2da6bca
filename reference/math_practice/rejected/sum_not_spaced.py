# loses: wording
# Sums are written 7+1.
import random
import sys

num = int(sys.argv[1])
low = int(sys.argv[2])
high = int(sys.argv[3])

score = 0
right = []
wrong = []
for i in range(num):
    a = random.randint(low, high)
    b = random.randint(low, high)
    print("Question " + str(i + 1) + ": ")
    print(str(a) + "+" + str(b))
    answer = int(input("Answer: "))
    if answer == a + b:
        score = score + 1
        right.append(str(a) + "+" + str(b))
    else:
        wrong.append(str(a) + "+" + str(b))

print("You Scored " + str(score) + " Points!")
print("Correct Answers: " + ", ".join(right))
print("Incorrect Answers: " + ", ".join(wrong))
