"""Makes a rule of each print, and lists the lines by which the grader will know it."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from grader.authoring.draft.consequences import rules_followed
from grader.authoring.draft.printed_lines import PrintedLine, PrintFinder
from grader.authoring.draft.shapes import Blank, Shape, literals_of
from grader.judge.models.recorded import escaped
from grader.judge.wording.values import NUMBER
from grader.spec.model import WORDING

Entry = dict[str, Any]

_FILE, _INPUT = "file", "input"
_TOTAL = 100
_SMALL_RULES = {WORDING: 10, _INPUT: 10}
_WORD = re.compile(r"[^\W\d_]{2,}")
# So many places are the noise of a float, which depends on the order of the arithmetic.
_UNROUNDED, _NOISE = re.compile(r"\d\.\d{10}"), 1e-9


class DraftRubric:
    """`rule_of` has the rule of each printed line, and `entries` the spec's `lines`."""

    def __init__(
        self, lines: Sequence[PrintedLine], finder: PrintFinder, written: Sequence[str]
    ) -> None:
        self._finder = finder
        self._titles = {WORDING: "Every line is worded as in the handout"}
        if written:
            # As the first rule after `wording`, it is the one for all that `lines` does not list.
            what = written[0] if len(written) == 1 else "Each file that is written"
            self._titles[_FILE] = f"{what} holds the right text"
        if any(one.line.typed is not None for one in lines):
            self._titles[_INPUT] = "The program asks when it should, and ends when it should"
        self.rule_of = list(self._assign(lines))
        self._follows = rules_followed(lines, self.rule_of, finder.definitions)
        kinds: dict[Hashable, list[PrintedLine]] = defaultdict(list)
        for line, rule in zip(lines, self.rule_of, strict=True):
            if line.shape or line.line.typed is not None:
                kinds[rule, line.line.typed is None, literals_of(line.shape)].append(line)
        rules = dict(zip(map(id, lines), self.rule_of, strict=True))
        self.entries = [_entry(same, rules[id(same[0])]) for same in kinds.values()]
        # Of a program that never asks, the ending is charged with an ordinary game's last line.
        first_game = [rules[id(line)] for line in lines if line.game == 0]
        closing = [*self._titles][-1:] + [rule for rule in first_game if rule != WORDING]
        self.ending = _INPUT if _INPUT in self._titles else closing[-1]

    @property
    def rules(self) -> list[Entry]:
        small = {rule: points for rule, points in _SMALL_RULES.items() if rule in self._titles}
        shared = [rule for rule in self._titles if rule not in small] or [*self._titles][-1:]
        each, over = divmod(
            _TOTAL - sum(small[one] for one in small if one not in shared), len(shared)
        )
        points = small | {rule: max(each + (at < over), 1) for at, rule in enumerate(shared)}
        follows = {rule: {"follows": others} for rule, others in self._follows.items() if others}
        return [
            {"id": rule, "title": title, "points": points[rule], **follows.get(rule, {})}
            for rule, title in self._titles.items()
        ]

    def _assign(self, lines: Sequence[PrintedLine]) -> Iterator[str]:
        """Plain text belongs to `wording` unless printing it is the only sign of a choice."""
        games = {line.game for line in lines}
        times: dict[Hashable, Counter[int]] = defaultdict(Counter)
        conditions: dict[Hashable, object] = {}
        for line in lines:
            key = _print_of(line)
            times[key][line.game] += 1
            if line.parts and not conditions.get(key):
                conditions[key] = self._finder.condition_of(line.parts[-1][0])

        def occasion(key: Hashable) -> Hashable:
            return conditions.get(key), frozenset(times[key].items())

        with_values = {
            _print_of(one) for one in lines if _has_values(one) and one.line.typed is None
        }
        beside_values = set(map(occasion, with_values))
        named: dict[Hashable, str] = {}
        for line in lines:
            key = _print_of(line)
            if line.line.typed is not None:
                yield _INPUT
                continue
            if key not in with_values:
                is_always = set(times[key]) == games and not conditions.get(key)
                if is_always or occasion(key) in beside_values or not _is_worded(line.shape):
                    yield WORDING
                    continue
                key = occasion(key)
            if key not in named:
                named[key] = self._new_rule(line.shape, is_plain=key not in with_values)
            yield named[key]

    def _new_rule(self, shape: Shape, *, is_plain: bool) -> str:
        # What stands before a colon is the line's label.
        label = "".join(literals_of(shape)).partition(":")[0]
        words = _WORD.findall(label.lower().replace("'", ""))
        names = [part.name.lower() for part in shape if isinstance(part, Blank)]
        telling = [name for name in names if name in words or len(words) not in (1, 2, 3)]
        options = [*telling[:1], "_".join(words if len(words) <= 4 else words[:3]), *names, "line"]
        options = [one[:40] for one in options if one and one not in ("value", _FILE, _INPUT)]
        numbered = (f"{options[0]}_{number}" for number in range(2, len(self._titles) + 3))
        rule = next(
            one for one in (*options[:2], *numbered) if one not in self._titles and one != "line"
        )
        text = " ".join(for_students(shape).split())
        self._titles[rule] = (
            f'"{text}" is printed when it should be' if is_plain else f'The line "{text}" is right'
        )
        return rule


def template_text(shape: Shape) -> str:
    text, used = "", Counter[str]()
    for part in shape:
        if isinstance(part, str):
            text += escaped(part)
        else:
            used[part.name] += 1
            number = f"_{used[part.name]}" * (used[part.name] > 1)
            text += f"{{{part.name}{number}{':' * bool(part.format)}{part.format}}}"
    return text


def for_students(shape: Iterable[str | Blank]) -> str:
    return "".join(
        part if isinstance(part, str) else "(s)" if part.is_grammar else part.name.upper()
        for part in shape
    )


def _print_of(line: PrintedLine) -> Hashable:
    """Prints with the same words are one, and a print without words is known by its place."""
    worded = (literals_of(shape) for _, shape in line.parts if _is_worded(shape))
    place = frozenset(line.parts[0][0]) if line.parts and _has_values(line) else line.shape
    return line.line.typed is None, next(worded, place)


def _is_worded(shape: Shape) -> bool:
    return any(map(str.isalnum, "".join(literals_of(shape))))


def _has_values(line: PrintedLine) -> bool:
    return any(isinstance(part, Blank) for part in line.shape)


def _entry(same: list[PrintedLine], rule: str) -> Entry:
    shape, values = same[0].shape, [value for line in same for value in line.values]
    entry: Entry = {
        "say" if same[0].line.typed is None else "ask": template_text(shape),
        "rule": rule,
    }
    if grammar := [part.name for part in shape if isinstance(part, Blank) and part.is_grammar]:
        entry["optional"] = grammar[:1]
    blanks = (part for part in shape if isinstance(part, Blank))
    divides = any("/" in one.code and not one.format and "round(" not in one.code for one in blanks)
    if "say" in entry and (divides or any(map(_UNROUNDED.search, values))):
        entry["tolerance"] = _NOISE
    # With no wording to go by, a word too many can only be a wrong value.
    is_bare = not "".join(literals_of(shape)).strip()
    if "say" in entry and is_bare and not all(NUMBER.fullmatch(one.strip()) for one in values):
        entry["strict"] = True
    return entry
