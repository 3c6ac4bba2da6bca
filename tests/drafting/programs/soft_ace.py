import random
def deal():
    return random.choice([11,2,3,4,5,6,7,8,9,10,10,10,10])
def score(cards):
    if 11 in cards and sum(cards) > 21:
        cards.remove(11)
        cards.append(1)
    return sum(cards)
you = [deal(), deal()]
dealer = [deal(), deal()]
while True:
    s = score(you)
    print(f"Your cards: {you}, score: {s}")
    print(f"Dealer shows: {dealer[0]}")
    if s > 21 or input("Hit? (y/n) ") != "y":
        break
    you.append(deal())
while score(dealer) < 17:
    dealer.append(deal())
print(f"Dealer's cards: {dealer}, score: {score(dealer)}")
if s > 21:
    print("You lose.")
elif score(dealer) > 21 or s > score(dealer):
    print("You win!")
elif s == score(dealer):
    print("Draw.")
else:
    print("You lose.")
