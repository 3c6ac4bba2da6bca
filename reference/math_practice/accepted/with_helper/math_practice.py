import sys

import sums

marks = []
for n in range(int(sys.argv[1])):
    text, total = sums.make(int(sys.argv[2]), int(sys.argv[3]))
    print(f"Question {n + 1}: ")
    print(text)
    marks.append([text, int(input("Answer: ")) == total])

print(f"You Scored {[m[1] for m in marks].count(True)} Points!")
print("Correct Answers: " + sums.listing(marks, True))
print("Incorrect Answers: " + sums.listing(marks, False))
