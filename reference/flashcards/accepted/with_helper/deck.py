import random


class Deck:
    def __init__(self, path):
        with open(path) as f:
            self.cards = [tuple(line.rstrip().split("|")) for line in f]

    def deal(self):
        return random.sample(self.cards, len(self.cards))
