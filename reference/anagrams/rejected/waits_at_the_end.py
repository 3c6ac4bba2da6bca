# loses: ending
# Asks for one more line after the game is over.
import random
import sys

def getWord(fileName):
    myFile = open(fileName)
    allWords = myFile.readlines()
    myFile.close()
    return random.choice(allWords).strip()

def main():
    theWord = getWord(sys.argv[1])
    output = ""
    for letter in random.sample(theWord, len(theWord)):
        output = output + letter + " "
    print(output[:-1])
    numGuesses = 0
    userGuess = None
    while userGuess != theWord:
        userGuess = input("Guess: ")
        numGuesses += 1
        if userGuess != theWord:
            print("Incorrect")
    print("Correct!")
    print("Total Guesses:", numGuesses)
    input("Another word? ")

main()
