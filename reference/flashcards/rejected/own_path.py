# loses: cards
# Opens a path on its author's computer in place of its argument.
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
    cardList = loadCards('C:/Users/student/Documents/cards.txt')
    numRight = 0
    for card in random.sample(cardList, len(cardList)):
        if askCard(card) == True:
            numRight += 1
    print('You got', str(numRight) + '/' + str(len(cardList)), 'correct.')
    quit()

main()
