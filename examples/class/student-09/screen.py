def good(message):
    print("\033[92m" + message + "\033[0m")


def bad(message):
    print("\033[91m" + message + "\033[0m")


def status(lives, board, letters):
    print("You have", "1 life" if lives == 1 else f"{lives} lives", "remaining")
    print("The word is: ", "".join(board))
    print("The following letters have already been guessed: ", letters)


def new_letter(old):
    letter = input("Enter a letter: ")
    while letter in old:
        bad("Letter has already been guessed.")
        letter = input("Enter a new letter: ")
    return letter
