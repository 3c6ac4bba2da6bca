# loses: size, score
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
# Order 2 was found by swapping pairs of letters for as long as that solved more of the words
# that have 2 letters.
# Order 3 was found by swapping pairs of letters for as long as that solved more of the words
# that have 3 letters.
# Order 4 was found by swapping pairs of letters for as long as that solved more of the words
# that have 4 letters.
# Order 5 was found by swapping pairs of letters for as long as that solved more of the words
# that have 5 letters.
# Order 6 was found by swapping pairs of letters for as long as that solved more of the words
# that have 6 letters.
# Order 7 was found by swapping pairs of letters for as long as that solved more of the words
# that have 7 letters.
# Order 8 was found by swapping pairs of letters for as long as that solved more of the words
# that have 8 letters.
# Order 9 was found by swapping pairs of letters for as long as that solved more of the words
# that have 9 letters.
# Order 10 was found by swapping pairs of letters for as long as that solved more of the words
# that have 10 letters.
# Order 11 was found by swapping pairs of letters for as long as that solved more of the words
# that have 11 letters.
# Order 12 was found by swapping pairs of letters for as long as that solved more of the words
# that have 12 letters.
# Order 13 was found by swapping pairs of letters for as long as that solved more of the words
# that have 13 letters.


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
