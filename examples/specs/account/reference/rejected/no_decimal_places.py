# loses: wording
# An amount is shown as it was typed: $2.5.
import sys
from decimal import Decimal

balance = Decimal(sys.argv[1])
while True:
    print("1) Deposit")
    print("2) Withdraw")
    print("3) Balance")
    print("4) Quit")
    choice = input("Choice: ")
    if choice in ("1", "2"):
        amount = Decimal(input("Amount: $"))
        if amount <= 0:
            print("The amount must be positive.")
        elif choice == "1":
            balance += amount
            print(f"Deposited ${amount}. Balance: ${balance:.2f}")
        elif amount > balance:
            print("Insufficient funds.")
        else:
            balance -= amount
            print(f"Withdrew ${amount}. Balance: ${balance:.2f}")
    elif choice == "3":
        print(f"Balance: ${balance:.2f}")
    elif choice == "4":
        break
    else:
        print("Unknown choice.")
print("Goodbye.")
