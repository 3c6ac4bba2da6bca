import random
n = int(input("How many flips? "))
heads = 0
tails = 0
for i in range(n):
    if random.randint(0, 1) == 0:
        heads += 1
    else:
        tails += 1
print("Heads:", heads)
print("Tails:", tails)
