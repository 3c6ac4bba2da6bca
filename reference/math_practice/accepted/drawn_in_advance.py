from random import randint
from sys import argv

count, lo, hi = map(int, argv[1:])
rights = [randint(lo, hi) for _ in range(count)]
lefts = [randint(lo, hi) for _ in range(count)]

results = []
for n, (x, y) in enumerate(zip(lefts, rights), start=1):
    reply = input(f'Question {n}: \n{x} + {y}\nAnswer: ')
    results.append((f'{x} + {y}', reply.strip() == str(x + y)))

good = [text for text, ok in results if ok]
bad = [text for text, ok in results if not ok]
print(f'You Scored {len(good)} Points!')
print(f'Correct Answers: {", ".join(good)}')
print(f'Incorrect Answers: {", ".join(bad)}')
