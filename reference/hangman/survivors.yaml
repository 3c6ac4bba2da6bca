# Changes to the solution that still get full marks. `grader verify --mutants` reads this.
format: 1
survivors:
  - line: return all(letter in self.guessed for letter in self.word)
    becomes: return all(letter in self.guessed for letter in list(self.word)[::-1])
    reason: The order makes no difference to all().
  - line: noun = "life" if self.lives == 1 else "lives"
    becomes: noun = "life" if self.lives <= 1 else "lives"
    reason: The status is never shown with no life left.
  - line: 'while again == "y":'
    becomes: ['while again >= "y":', 'while again in "y":']
    reason: The handout leaves answers other than y and n to the student.
