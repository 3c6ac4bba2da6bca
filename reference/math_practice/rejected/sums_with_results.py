# loses: wording
# Lists each sum with its result.
import sys
from random import *
from collections import defaultdict
n,lo,hi=map(int,sys.argv[1:])
d=defaultdict(list)
for i,(a,b) in enumerate([(randint(lo,hi),randint(lo,hi)) for _ in range(n)],1):
    q="{} + {}".format(a,b)
    d[int(input(f"Question {i}: \n{q}\nAnswer: "))==eval(q)].append(f"{q} = {a+b}")
print("You Scored",len(d[True]),"Points!")
print("Correct Answers:",", ".join(d[True]))
print("Incorrect Answers:",", ".join(d[False]))
