format: 1
survivors:
  - line: print("Higher." if guess < number else "Lower.")
    becomes: print("Higher." if guess <= number else "Lower.")
    reason: The two are never equal on this line.
