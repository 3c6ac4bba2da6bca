import random
import secrets


def pick(path):
    with open(path) as f:
        return secrets.choice([line.strip() for line in f if line.strip()])


def jumble(word):
    return " ".join(random.sample(word, len(word)))
