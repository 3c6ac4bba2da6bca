# mypy: disable-error-code="import-not-found, misc, untyped-decorator"
"""Nine dialogues of math_practice for check50, in the quickest form that its API documents.

The checks are independent, so check50 runs them on all cores, and `prompt=False` spares it a
tenth of a second at each answer. Its API cannot read a value back, so a right answer needs equal
bounds.
"""

import check50


def play(low: int, high: int, answers: str) -> None:
    """Each letter of `answers` is a question: `r` to answer it rightly, `w` wrongly."""
    question = f"{low} \\+ {low}" if low == high else r"-?\d+ \+ -?\d+"
    program = check50.run(f"python3 math_practice.py {len(answers)} {low} {high}")
    for number, answer in enumerate(answers, 1):
        program.stdout(f"Question {number}: \n{question}\nAnswer: ")
        program.stdin(str(2 * high + (answer == "w")), prompt=False)
    right, wrong = (", ".join([question] * answers.count(kind)) for kind in "rw")
    program.stdout(f"You Scored {answers.count('r')} Points!\n")
    program.stdout(f"Correct Answers: {right}\nIncorrect Answers: {wrong}\n")
    program.exit(0)


@check50.check()
def one_question() -> None:
    """asks one question"""
    play(4, 4, "r")


@check50.check()
def all_right() -> None:
    """scores right answers"""
    play(7, 7, "rrr")


@check50.check()
def all_wrong() -> None:
    """scores wrong answers"""
    play(1, 10, "www")


@check50.check()
def mixed() -> None:
    """scores a mixture"""
    play(5, 5, "rwrw")


@check50.check()
def negative() -> None:
    """takes negative bounds"""
    play(-6, -6, "wrr")


@check50.check()
def around_zero() -> None:
    """takes bounds on both sides of zero"""
    play(-5, 5, "ww")


@check50.check()
def large() -> None:
    """takes large bounds"""
    play(100000, 100000, "rw")


@check50.check()
def across_ten() -> None:
    """compares the bounds as numbers"""
    play(9, 12, "wwww")


@check50.check()
def five_questions() -> None:
    """asks five questions"""
    play(0, 0, "rrwrw")
