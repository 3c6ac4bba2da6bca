import random


def make(low, high):
    a = random.randint(low, high)
    b = random.randint(low, high)
    return f"{a} + {b}", a + b


def listing(marks, wanted):
    return ", ".join(text for text, mark in marks if mark == wanted)
