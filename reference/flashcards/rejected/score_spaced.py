# loses: wording
# The score is written 2 / 4.
import random
import sys

def loadCards(fileName):
    cardList = []
    inFile = open(fileName, 'r')
    for eachLine in inFile.readlines():
        parts = eachLine.replace('\n', '').split('|')
        cardList.append({'q': parts[0], 'a': parts[1]})
    inFile.close()
    return cardList

def askCard(card):
    print(card['q'])
    userAnswer = input('Guess: ')
    if userAnswer == card['a']:
        print('Correct!')
        return True
    print('Incorrect.')
    print('Correct answer: ' + card['a'])
    return False

def main():
    cardList = loadCards(sys.argv[1])
    numRight = 0
    for card in random.sample(cardList, len(cardList)):
        if askCard(card) == True:
            numRight += 1
    print('You got', numRight, '/', len(cardList), 'correct.')
    quit()

main()
