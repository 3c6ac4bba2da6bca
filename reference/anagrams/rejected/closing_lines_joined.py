# loses: wording
# Correct! and the total share a line.
import sys
from random import randrange, sample as mix

source = open(sys.argv[1])
words = []
line = source.readline()
while line != "":
    words.append(line.replace("\n", ""))
    line = source.readline()

word = words[randrange(len(words))]
mixed = mix(word, len(word))
for i in range(len(mixed)):
    if i > 0:
        sys.stdout.write(" ")
    sys.stdout.write(mixed[i])
sys.stdout.write("\n")

n = 0
while 1:
    sys.stdout.write("Guess: ")
    sys.stdout.flush()
    typed = sys.stdin.readline()
    if typed == "":
        break
    n += 1
    if typed.rstrip() == word:
        sys.stdout.write("Correct! Total Guesses: %d\n" % n)
        sys.exit(0)
    sys.stdout.write("Incorrect\n")
