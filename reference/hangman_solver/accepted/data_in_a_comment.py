#ofinastbehmpuydgrwcjklqvxz pteowrnaydsbguimhlfcxkjvqz eraltopsmnidhuckfbwgyvjxzq eprtsohlacnudigmywfbvkqxjz estaincdrloumyphgbfvwkxjqz critanloespudgmyhvfbwxkqzj eritanopscdmulyghvbfwkxqjz eitnracospudlmygvfbhwxzjkq eitnoraclspumdgyvbhfxqwjkz tineoarcuspmlydbgvfhxqkwzj itncaeoplsugrymbdvfhxzqjkw iatnoesrcudmlfyvpghbxjqwkz
ORDERS = dict(enumerate(open(__file__).readline()[1:].split(), 2))


def play(board):
    misses = 0
    for letter in ORDERS[min(max(len(board), 2), 13)]:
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
