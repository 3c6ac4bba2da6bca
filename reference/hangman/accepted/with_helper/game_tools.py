from random import SystemRandom


def random_word(path):
    with open(path) as f:
        return SystemRandom().choice(f.read().split())


class Game:
    def __init__(self, chances):
        self.chances = chances
        self.moves = []

    def remember(self, move):
        if move in self.moves:
            return False
        self.moves.append(move)
        return True

    def play(self):
        while not self.finished():
            self.turn()
        print(self.result())
