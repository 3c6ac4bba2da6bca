# loses: questions
# Asks one question too few.
import sys
import random as rnd


def show(label, items):
    print(label, end="")
    for i in range(len(items)):
        if i == 0:
            print(" " + items[i], end="")
        else:
            print(", " + items[i], end="")
    print()


total = int(sys.argv[1])
yes = []
no = []
q = 1
while q < total:
    second = rnd.randint(int(sys.argv[2]), int(sys.argv[3]))
    first = rnd.randint(int(sys.argv[2]), int(sys.argv[3]))
    print("Question %d: " % q)
    print(first, "+", second)
    print("Answer: ", end="")
    if int(input()) - first == second:
        yes += ["%d + %d" % (first, second)]
    else:
        no += ["%d + %d" % (first, second)]
    q += 1

print("You Scored", len(yes), "Points!")
show("Correct Answers:", yes)
show("Incorrect Answers:", no)
exit()
