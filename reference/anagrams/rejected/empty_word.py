# loses: word
# split("\n") makes an empty word out of the final newline.
from random import *
from sys import argv

wordList = open(argv[1]).read().split('\n')
random()  # warm it up
secret = wordList[int(random() * len(wordList))]
print(*sample(secret, len(secret)))

tries = 0
while True:
    tries += 1
    if input('Guess: ').lower().strip() == secret.lower():
        print('Correct!')
        print('Total Guesses:', tries)
        exit()
    print('Incorrect')
