# loses: wording
# The notice of a repeat is in other words.
import random as r
import sys


class Hangman:
    def __init__(me, word, lives=6):
        me.__word, me.__lives, me.__used = word, lives, []

    def fresh(me, prompt):
        x = input(prompt)
        if x in me.__used:
            print('You tried that one before!')
            return me.fresh('Enter a new letter: ')
        return x

    def go(me):
        view = ''.join([x if x in me.__used else '_' for x in me.__word])
        if '_' not in view:
            print('You guessed it!  The word is {}'.format(view))
            return
        if me.__lives < 1:
            print('Sorry you lose')
            return
        print('You have {} {} remaining'.format(me.__lives, 'lives' if me.__lives > 1 else 'life'))
        print('The word is:  {}'.format(view))
        print('The following letters have already been guessed:  {}'.format(me.__used))
        x = me.fresh('Enter a letter: ')
        me.__used = me.__used + [x]
        if me.__word.count(x) > 0:
            print('{} is in the word'.format(x))
        else:
            print('{} is not in the word'.format(x))
            me.__lives -= 1
        me.go()


def start():
    with open('dictionary.txt') as f:
        lines = f.readlines()
    r.shuffle(lines)
    Hangman(lines[0].rstrip()).go()
    if input('Do you want to play again? (y/n) ') == 'y':
        start()
    sys.exit(0)


start()
