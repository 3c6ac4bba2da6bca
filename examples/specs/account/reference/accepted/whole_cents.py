import sys


def to_cents(text):
    return round(float(text) * 100)


def dollars(cents):
    return "$%d.%02d" % divmod(cents, 100)


def move(cents, sign, verb):
    amount = to_cents(input("Amount: $"))
    if amount < 1:
        print("The amount must be positive.")
    elif cents + sign * amount < 0:
        print("Insufficient funds.")
    else:
        cents += sign * amount
        print(verb, dollars(amount) + ". Balance:", dollars(cents))
    return cents


cents = to_cents(sys.argv[1])
while (choice := input("1) Deposit\n2) Withdraw\n3) Balance\n4) Quit\nChoice: ")) != "4":
    if choice == "1":
        cents = move(cents, 1, "Deposited")
    elif choice == "2":
        cents = move(cents, -1, "Withdrew")
    else:
        print("Balance: " + dollars(cents) if choice == "3" else "Unknown choice.")
print("Goodbye.")
