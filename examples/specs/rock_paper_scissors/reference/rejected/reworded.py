# loses: wording
# The results are right, in other words.
import random

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}

wins = losses = 0
while wins < 2 and losses < 2:
    yours = input("Rock, paper or scissors? ").lower()
    if yours not in BEATS:
        print("That is not a hand.")
        continue
    mine = random.choice(list(BEATS))
    print(f"Computer picks {mine}")
    if yours == mine:
        print("Draw!")
    elif BEATS[yours] == mine:
        print("You won!")
        wins += 1
    else:
        print("You lost!")
        losses += 1
    print(f"You {wins}, me {losses}")
print("You win the match!" if wins == 2 else "I win the match!")
