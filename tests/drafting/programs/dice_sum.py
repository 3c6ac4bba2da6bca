import random
n = int(input("How many dice? "))
total = 0
for i in range(n):
    total += random.randint(1, 6)
print("The sum is", total)
print(f"The average is {total / n:.2f}")
