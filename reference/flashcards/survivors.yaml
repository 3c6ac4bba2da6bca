# Changes to the solution that still get full marks. `grader verify --mutants` reads this.
format: 1
survivors:
  - line: "for line in file:"
    becomes: "for line in list(file)[::-1]:"
    reason: The cards are shuffled afterwards, so the order in which they are read cannot show.
  - line: "if line.strip():"
    becomes: ["if True:", "if line:"]
    reason: The handout leaves blank lines in the file to the student.
  - line: question, answer = line.strip().split("|", 1)
    becomes: question, answer = line.strip().split("|", 2)
    reason: The handout leaves a second | on a line to the student.
  - line: flashcards.append((question, answer))
    becomes: flashcards.insert(0, (question, answer))
    reason: The cards are shuffled afterwards, so the order in which they are kept cannot show.
  - line: "for question, answer in random.sample(flashcards, len(flashcards)):"
    becomes: "for question, answer in list(random.sample(flashcards, len(flashcards)))[::-1]:"
    reason: A random order backwards is a random order.
  - line: "if len(sys.argv) != 2:"
    becomes: ["if False:", "if len(sys.argv) < 2:", "if len(sys.argv) > 2:"]
    reason: The handout says nothing of a wrong number of arguments.
  - line: 'sys.exit("Usage: python flashcards.py CARDS_FILE")'
    reason: The handout asks for no usage message.
