format: 1
survivors:
  - line: "if yours == mine:"
    becomes: "if yours in mine:"
    reason: No hand's name is part of another's.
  - line: "elif BEATS[yours] == mine:"
    becomes: "elif BEATS[yours] in mine:"
    reason: No hand's name is part of another's.
  - line: print("You win the match!" if wins == 2 else "I win the match!")
    becomes: print("You win the match!" if wins >= 2 else "I win the match!")
    reason: The match ends at two wins.
