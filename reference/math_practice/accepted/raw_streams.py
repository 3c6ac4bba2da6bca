import sys
from random import *

out = sys.stdout
howMany, smallest, biggest = [int(x) for x in sys.argv[1:4]]
points = 0
gotRight = ""
gotWrong = ""

for number in range(1, howMany + 1):
    n1 = randint(smallest, biggest)
    n2 = randint(smallest, biggest)
    out.write("Question %s: \n%s + %s\nAnswer: " % (number, n1, n2))
    out.flush()
    if int(sys.stdin.readline()) == n1 + n2:
        points += 1
        gotRight += "%s + %s, " % (n1, n2)
    else:
        gotWrong += "%s + %s, " % (n1, n2)

out.write("You Scored %s Points!\n" % points)
out.write("Correct Answers: " + gotRight[:-2] + "\n")
out.write("Incorrect Answers: " + gotWrong[:-2] + "\n")
sys.exit(0)
