# loses: protocol, score
ORDERS = {
    2: "ofinastbehmpuydgrwcjklqvxz",
    3: "pteowrnaydsbguimhlfcxkjvqz",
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

while (board := input()) != "END":
    if set(board) == {"_"}:
        letters, misses = iter(ORDERS[min(len(board), 13)]), 0
    elif letter not in board:
        misses += 1
    if "_" in board and misses < 6:
        letter = next(letters)
        print(letter, flush=True)
