import random as rand
import sys

questions = []
answers = []
f = open(sys.argv[1])
line = f.readline()
while line:
    bar = line.find("|")
    questions.append(line[:bar])
    answers.append(line[bar + 1:].rstrip("\n"))
    line = f.readline()

order = rand.sample(range(len(questions)), len(questions))
score = 0
i = 0
while i < len(order):
    print(questions[order[i]])
    print("Guess: ", end="")
    if input() != answers[order[i]]:
        print("Incorrect.")
        print("Correct answer: %s" % answers[order[i]])
    else:
        score += 1
        print("Correct!")
    i += 1
print("You got %d/%d correct." % (score, len(questions)))
