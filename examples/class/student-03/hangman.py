from random import choice

class Hangman:
  def __init__(self, answer):
    self.answer = answer
    self.progress = ['_' for x in answer]
    self.tried = []
    self.lives = 6

  def info(self):
    print('You have', self.lives, 'lives remaining')
    print('The word is:', ''.join(self.progress))
    print('The following letters have already been guessed:', self.tried)

  def check(self, l):
    self.tried.append(l)
    if l not in self.answer:
      self.lives -= 1
      print(l, 'is not in the word')
      return
    print(l, 'is in the word')
    self.progress = [a if a == l else p for a, p in zip(self.answer, self.progress)]

  def game(self):
    while '_' in self.progress and self.lives > 0:
      self.info()
      l = input('Enter a letter: ')
      while l in self.tried:
        print('Letter has already been guessed.')
        l = input('Enter a new letter: ')
      self.check(l)
    if self.lives == 0:
      print('Sorry you lose')
    else:
      print('You guessed it! The word is', self.answer)

yn = 'y'
while yn == 'y':
  h = Hangman(choice(open('dictionary.txt').read().split()))
  h.game()
  yn = input('Do you want to play again? (y/n) ')
