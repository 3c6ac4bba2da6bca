# loses: protocol
ORDERS = {
    2: "ofinastbehmpuydgrwcjklqvxz",
    3: "ptedonwraysbguimhlfcxkjvqz",
    4: "eraltopsmnidhuckfbwgyvjxzq",
    5: "eprtsohlacnudigmywfbvkqxjz",
    6: "estaincdrloumyphgbfvwkxjqz",
    7: "critanloespudgmyhvfbwxkqzj",
    8: "eritanopscdmulyghvbfwkxqjz",
    9: "eitnracospudlmygvfbhwxzjkq",
    10: "eitnoraclspumdgyvbhfxqwjkz",
    11: "tineoarcuspmlydbgvfhxqkwzj",
    12: "itncaeoplsugrymbdvfhxzqjkw",
    13: "iatnoesrcudmlfyvpghbxjqwkz",
}


def play(board):
    misses = 0
    for letter in ORDERS[min(max(len(board), 2), 13)]:
        print(letter, flush=True)
        board = input()
        if board.upper() == "END":
            exit()
        if letter not in board:
            misses += 1
        if misses == 6 or "_" not in board:
            return


while True:
    line = input()
    if line == "END":
        break
    play(line)
