import os, random, sys, time

GREEN = "\033[92m"
RED = "\033[91m"
BOLD = "\033[1m"
END = "\033[0m"

os.system("cls" if os.name == "nt" else "clear")
words = open(sys.argv[1]).read().strip().split("\n")
answer = random.choice(words)
print(BOLD + " ".join(random.sample(answer, len(answer))) + END)

guesses = []
while answer not in guesses:
    guesses.append(input(BOLD + "Guess: " + END))
    time.sleep(3)  # suspense
    if guesses[-1] == answer:
        print(GREEN + "Correct!" + END)
    else:
        print(RED + "Incorrect" + END)
print(f"Total Guesses: {len(guesses)}")
