import sys
import random

f = open(sys.argv[1], "r")
words = []
for line in f:
    words.append(line.strip())
f.close()

word = words[random.randint(0, len(words) - 1)]
letters = random.sample(word, len(word))
print(" ".join(letters))

count = 0
done = False
while done == False:
    guess = input("Guess: ")
    count = count + 1
    if guess == word:
        print("Correct!")
        done = True
    else:
        print("Incorrect")
print("Total Guesses: " + str(count))
