"""Makes specs, and programs with any number of planted faults, so that the fair grade is known.

Each family gives a spec and a function that writes a program for it. Every line has a rule of its
own, and every planted fault shows in some run, so a program must lose just the rules of its faults.
No spec has `follows` or `suspect`.
"""

import re
from random import Random

import yaml

from grader.spec.load import load_spec

_HOLE = re.compile(r"\{[^}]*\}")


def words(random):
    def word():
        return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(3))

    return " ".join(word() for _ in range(random.randint(1, 3))).capitalize()


class Program:
    """Writes the lines of one program, and keeps the rules that it must lose."""

    def __init__(self, random):
        self.random = random
        self.loses = set()
        self._faultiness = random.choice([0, 0.15, 0.3, 0.5])
        self._rewording = random.choice([0, 0, 0.3, 1])

    def plants(self, rule):
        if is_planted := self.random.random() < self._faultiness:
            self.loses.add(rule)
        return is_planted

    def worded(self, text):
        """The text, or its values among other words."""
        if self.random.random() >= self._rewording:
            return text
        self.loses.add("wording")
        if self.random.random() < 0.2:
            first, *others = _HOLE.split(text)
            holes = _HOLE.findall(text)
            return first.swapcase() + "".join(h + o for h, o in zip(holes, others, strict=True))
        shown = "".join(f"{words(self.random)} {hole} " for hole in _HOLE.findall(text))
        return shown.strip() or words(self.random) + "!"

    def ask(self, text):
        return f"input(f{self.worded(text)!r})"

    def say(self, text, rule=None, sometimes="", faults=("wrong", "missing")):
        """A fault shows always, or only when `sometimes` is true."""
        faults = [fault for fault in faults if fault != "wrong" or "{" in text]
        fault = self.random.choice(faults) if rule and faults and self.plants(rule) else ""
        when = self.random.choice(["True", sometimes or "True"])
        if fault == "missing" and when == "True":
            return "pass"
        text = self.worded(text)
        if fault == "wrong":
            last = _HOLE.findall(text)[-1]
            before, _, after = text.rpartition(last)
            text = f"{before}{{({last[1:-1]}) + {self.random.randint(1, 9)} * ({when})}}{after}"
        return f"({when}) or print(f{text!r})" if fault == "missing" else f"print(f{text!r})"

    def noise(self):
        if self.random.random() >= self._rewording / 3:
            return "pass"
        self.loses.add("wording")
        return f"print({self.random.choice(['', '-----', words(self.random)])!r})"


def report(random):
    formulas = [
        "a * b",
        "a * 7 + b",
        "a * a - b",
        "b * 53",
        "a + b + 400",
        "a * b * 11",
        "b * b * 3",
    ]
    lines = [
        f"{words(random)}: {{{formula}}}"
        for formula in random.sample(formulas, random.randint(3, 7))
    ]
    bonus = f"{words(random)}: {{bonus + 90000}}"
    dialogue = [
        {"ask": "First: ", "into": "a", "moves": {"any": "range(11, 60)"}},
        {"ask": "Second: ", "into": "b", "moves": {"any": "range(13, 40)"}},
        {"let": {"a": "int(a)", "b": "int(b)", "bonus": 0}},
        {"if": "a > 30", "rule": "threshold", "then": [{"let": {"bonus": "b * 1000"}}]},
        *({"say": line, "rule": f"line{number}"} for number, line in enumerate(lines)),
        {"say": bonus, "rule": "bonus"},
    ]

    def write(p):
        code = [f"a = int({p.ask('First: ')})", "b = int(input('Second: '))"]
        for number, line in enumerate(lines):
            code += [p.noise(), p.say(line, f"line{number}", "a % 2")]
        # This branch prints nothing, so only the last line shows that it was taken wrongly.
        is_late = p.plants("threshold")
        code += [
            f"bonus = b * 1000 * (a > {50 if is_late else 30})",
            p.say(bonus, None if is_late else "bonus"),
        ]
        return "\n".join(code)

    return dialogue, [{"name": "any", "runs": 14}], write


def loop(random):
    each, running = f"{words(random)} {{n * 3}}", f"{words(random)}: {{total}}"
    count, final = f"{words(random)}: {{count}}", f"{words(random)} = {{total}}"
    dialogue = [
        {"let": {"total": 100, "count": 0}},
        {
            "repeat": [
                {
                    "ask": "Number: ",
                    "into": "typed",
                    "moves": {"more": "range(11, 50)", "large": 77, "stop": 0},
                },
                {"let": {"n": "int(typed)"}},
                {
                    "if": "n != 0",
                    "then": [
                        {"let": {"total": "total + n", "count": "count + 1"}},
                        {"say": each, "rule": "each"},
                        {"say": running, "rule": "running"},
                    ],
                },
            ],
            "until": "n == 0",
            "rule": "stops",
        },
        {"say": count, "rule": "count"},
        {"say": final, "rule": "final"},
    ]
    scenarios = [
        {"name": "none", "runs": 1, "script": ["stop"]},
        {"name": "large", "runs": 2, "script": ["more", "large", "more", "stop"]},
        {"name": "one", "runs": 6, "script": ["more", "stop"]},
        {"name": "some", "runs": 5, "script": ["more * 3", "stop"]},
    ]

    def write(p):
        # A wrong sum spoils the last line too, at no further cost.
        drifts = p.plants("running")
        return f"""
total, count = 100, 0
while n := int({p.ask("Number: ")}):
    total, count = total + n + {drifts}, count + 1
    {p.say(each, "each", "n % 2")}
    {p.say(running, None if drifts else "running", "n % 2")}
    if n == 77 and {"running" not in p.loses and p.plants("stops")}:
        break
{p.noise()}
{p.say(count, "count", "count == 3" * ({"each", "running"} - p.loses != set()))}
{p.say(final, "final")}
"""

    return dialogue, scenarios, write


def menu(random):
    shown, refused = f"{words(random)}: {{stock}}", f"{words(random)}."
    taken, second = f"{words(random)}.", f"{words(random)} {{price}}"
    added, helped, bye = f"{words(random)}!", f"{words(random)} {{price * 4}}", f"{words(random)}."
    jobs = ("add", "take", "show", "help", "quit")
    dialogue = [
        {"let": {"stock": 2}},
        {"ask": "Price: ", "into": "typed", "moves": {"price": "range(20, 90)"}},
        {"let": {"price": "int(typed)"}},
        {
            "repeat": [
                {"ask": "Job: ", "into": "job", "moves": {job: repr(job) for job in jobs}},
                {
                    "if": "job == 'add'",
                    "rule": "menu",
                    "then": [{"let": {"stock": "stock + 3"}}, {"say": added, "rule": "add"}],
                },
                {
                    "elif": "job == 'take'",
                    "then": [
                        {
                            "if": "stock == 0",
                            "rule": "empty",
                            "then": [{"say": refused}],
                            "else": [
                                {"let": {"stock": "stock - 1"}},
                                {"say": taken, "rule": "take"},
                                {"say": second, "rule": "bill"},
                            ],
                        }
                    ],
                },
                {"elif": "job == 'show'", "then": [{"say": shown, "rule": "show"}]},
                {"elif": "job == 'help'", "then": [{"say": helped, "rule": "help"}]},
            ],
            "until": "job == 'quit'",
            "rule": "menu",
        },
        {"say": bye, "rule": "bye"},
    ]
    scripts = {
        "look": ["show", "help"],
        "add": ["add", "show", "take"],
        "take": ["take", "show", "help"],
        "empty": ["take * 3", "show"],
    }
    scenarios = [
        {"name": name, "runs": 6, "script": ["price", *script, "quit"]}
        for name, script in scripts.items()
    ]

    def write(p):
        # This fault prints nothing wrong in its own branch.
        adds_wrongly, never_refuses = p.plants("add"), p.plants("empty")
        return f"""
stock, price = 2, int(input("Price: "))
while (job := {p.ask("Job: ")}) != "quit":
    if job == "add":
        stock += 3 + {adds_wrongly}
        {p.say(added, None if adds_wrongly else "add", "price % 2")}
    elif job == "take" and stock == 0 and not {never_refuses}:
        {"pass" if never_refuses else p.say(refused, "empty")}
    elif job == "take":
        stock -= 1
        {p.say(taken, "take", "price % 2")}
        {p.say(second, "bill", "price % 3")}
    elif job == "show":
        {p.say(shown, None if adds_wrongly else "show")}
    elif job == "help":
        {p.say(helped, "help", "price % 2")}
{p.say(bye, "bye")}
"""

    return dialogue, scenarios, write


def hidden(random):
    up, down = f"{words(random)}.", f"{words(random)}."
    found, rolled = f"{words(random)} {{tries}}", f"{words(random)} {{x}} and {{y}}"
    prize = f"{words(random)}: {{x * 100 + y}}"
    dialogue = [
        {"secret": {"number": "range(1, 17)"}},
        {"let": {"low": 1, "high": 16, "tries": 0}},
        {
            "repeat": [
                {"ask": "Guess: ", "into": "typed", "moves": {"halve": "(low + high) // 2"}},
                {"let": {"guess": "int(typed)", "tries": "tries + 1"}},
                {
                    "if": "guess < number",
                    "rule": "hints",
                    "then": [{"say": up}, {"let": {"low": "guess + 1"}}],
                },
                {"elif": "guess > number", "then": [{"say": down}, {"let": {"high": "guess - 1"}}]},
            ],
            "until": "guess == number",
            "rule": "hints",
        },
        {"say": found, "rule": "tries"},
        {
            "say": rolled,
            "read": {"x": "int", "y": "int"},
            "require": "11 <= x <= 19 and 11 <= y <= 19",
            "rule": "dice",
        },
        {"say": prize, "rule": "prize"},
    ]

    def write(p):
        return f"""
import random
number, tries = random.randint(1, 16), 1
while (guess := int({p.ask("Guess: ")})) != number:
    tries += 1
    if guess < number:
        {p.say(up)}
    else:
        {p.say(down, "hints")}
{p.say(found, "tries", "tries % 2")}
x, y = random.randint(11, 19), random.randint(11, 19) + 9 * {p.plants("dice")}
{p.say(rolled)}
{p.noise()}
{p.say(prize, "prize", "x % 2")}
"""

    return dialogue, [{"name": "any", "runs": 16}], write


def table(random):
    rows = random.choice([5, 30, 120])
    head, row = f"{words(random)} {{step * 1000}}", f"{words(random)} {{n}}: {{n * step}}"
    total, mean = f"{words(random)}: {{step * 7919}}", f"{words(random)}: {{step + 5000}}"
    dialogue = [
        {"ask": "Step: ", "into": "typed", "moves": {"any": "range(2, 40)"}},
        {"let": {"step": "int(typed)"}},
        {"say": head, "rule": "head"},
        {"for": "n", "in": f"range(1, {rows + 1})", "do": [{"say": row, "rule": "rows"}]},
        {"say": total, "rule": "total"},
        {"say": mean, "rule": "mean"},
    ]

    def write(p):
        crashes = p.plants("mean")
        return f"""
step = int(input("Step: "))
{p.say(head, "head")}
for n in range(1, {rows + 1}):
    {p.say(row, "rows", p.random.choice(["n % 4 == 0", "n > 2", "1 < n < " + str(rows)]))}
{p.noise()}
{p.say(total, "total", faults=["wrong"] if crashes else ["wrong", "missing"])}
{"1 / 0" if crashes else p.say(mean, "mean")}
"""

    return dialogue, [{"name": "any", "runs": 3}], write


FAMILIES = {family.__name__: family for family in (report, loop, menu, hidden, table)}


def generate(family, seed, programs, folder):
    """A spec, and for each program its source and the rules that it must lose."""
    random = Random(f"{family} {seed}")
    dialogue, scenarios, write = FAMILIES[family](random)
    ids = dict.fromkeys(["wording", *re.findall(r"'rule': '(\w+)'", repr(dialogue))])
    document = {
        "format": 1,
        "name": family,
        "file": "program.py",
        "dialogue": dialogue,
        "scenarios": scenarios,
        "rules": [{"id": rule, "title": rule, "points": 1} for rule in ids],
    }
    path = folder / f"{family}{seed}.yaml"
    path.write_text(yaml.safe_dump(document, sort_keys=False))
    written = (Program(random) for _ in range(programs))
    return load_spec(path), [(write(program), program.loses) for program in written]
