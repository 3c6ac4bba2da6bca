# loses: score
ORDER = "etarinoslcudpmyhgbfvwkxqjz"


def play(board):
    misses = 0
    for letter in ORDER:
        print(letter, flush=True)
        board = input()
        if letter not in board:
            misses += 1
        if misses == 6 or "_" not in board:
            return


while True:
    line = input()
    if line == "END":
        break
    play(line)
