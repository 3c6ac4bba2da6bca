# loses: verdict
# Takes the answer of any card in the file as right.
import sys, csv, random
with open(sys.argv[-1],newline="") as f: deck=dict(csv.reader(f,delimiter="|",quoting=csv.QUOTE_NONE))
def ask(q):
    ok=input(q+"\nGuess: ") in deck.values()
    print("Correct!" if ok else f"Incorrect.\nCorrect answer: {deck[q]}")
    return ok
r=sum(map(ask,random.sample(list(deck),len(deck))))
print(f"You got {r}/{len(deck)} correct.")
