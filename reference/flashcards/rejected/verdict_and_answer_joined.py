# loses: wording
# Incorrect. and the right answer share a line.
from random import sample
from sys import argv

deck = {}
for row in open(argv[1]).read().splitlines():
    q, _, a = row.partition('|')
    deck[q] = a

missed = 0
for q in sample(list(deck), len(deck)):
    reply = input(q + '\nGuess: ')
    if reply.strip().lower() == deck[q].lower():
        print('Correct!')
    else:
        missed += 1
        print('Incorrect. Correct answer:', deck[q])

print(f'You got {len(deck) - missed}/{len(deck)} correct.')
exit()
