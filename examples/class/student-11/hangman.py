# ran out of time to put it in a class
import random

allwords = open("dictionary.txt").read().split()
another = "y"
while another == "y":
    word = random.choice(allwords)
    lives = 6
    old = []
    dashes = "_" * len(word)
    while lives != 0 and dashes != word:
        if lives == 1:
            print("You have 1 life remaining")
        if lives > 1:
            print("You have", lives, "lives remaining")
        print("The word is:  " + dashes)
        print("The following letters have already been guessed: ", old)
        a = input("Enter a letter: ")
        while a in old:
            print("Letter has already been guessed.")
            a = input("Enter a new letter: ")
        old.append(a)
        if a in word:
            print(a, "is in the word")
            for i in range(len(word)):
                if word[i] == a:
                    dashes = dashes[:i] + a + dashes[i + 1:]
        else:
            print(a, "is not in the word")
            lives = lives - 1
    if dashes == word:
        print("You guessed it!  The word is " + word)
    else:
        print("Sorry you lose")
    another = input("Do you want to play again? (y/n) ")
