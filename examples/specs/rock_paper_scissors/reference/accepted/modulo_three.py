from random import randint

hands = ["rock", "paper", "scissors"]
score = [0, 0, 0]
while max(score[1:]) < 2:
    computer = randint(0, 2)
    while (typed := input("Rock, paper or scissors? ").strip().lower()) not in hands:
        print("That is not a hand.")
    outcome = (hands.index(typed) - computer) % 3
    score[outcome] += 1
    print("I chose", hands[computer] + ".")
    print(["A tie.", "You win the round.", "I win the round."][outcome])
    print("You {1}, me {2}".format(*score))
print("You" if score[1] > score[2] else "I", "win the match!")
