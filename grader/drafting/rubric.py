"""Drafts a rubric from a solution: a rule for each thing that it does, weighted by its substance.

A line that shows a value is a behaviour. So is a plain line that is the only sign of a choice.
Lines that always come together share a rule, as do the plain answers to one question, and the
branches that all show the number which chose them.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, count
from typing import Any

from msgspec import Struct

from grader.judge.models.solution_lines import is_worded, label_of, says_something
from grader.judge.models.solution_steps import Steps
from grader.solution.syntax import name_of, names_in, tested
from grader.solution.trace import OutputLine
from grader.spec.model import WORDING

Entry = dict[str, Any]

FLOW, _CHANCE, _FILE = "flow", "chance", "file"
_TOTAL = 100
_SMALL_RULES = {WORDING: 5, FLOW: 10}
# What a rule is worth beside the others.
_TABLE, _VALUE, _CHOICE, _COPY = 4, 3, 2, 1
# With more rules than this, the lines of one branch share a rule.
_FEW = 7
_WORD = re.compile(r"[^\W\d_]{2,}")
_LITTLE_WORDS = frozenset(
    "the is are was you your of to an has have please that it in or and what with after".split()
)


class Behaviour(Struct):
    id: str
    title: str
    weight: int
    covers: list[str] = []


def draft_rules(steps: Steps) -> list[Entry]:
    """`steps` were made with no rule but `wording`, `flow` and those that the solution names."""
    outline, rule_at = steps.outline, steps.lines.comments.rule_at
    marked = dict.fromkeys(steps.lines.comments.rules.values())
    asks = (
        "Asks for input when it should, and ends"
        if any(x.is_prompt for x in steps.lines)
        else "Ends"
    )
    wording = Behaviour(WORDING, "Every line is worded as in the handout", 0)
    flow = Behaviour(FLOW, f"{asks} when it should", 0)
    rules = [wording, flow]
    taken = {WORDING, FLOW, _CHANCE, _FILE, *marked}
    lines = list(steps.lines)
    choices: dict[str, str] = {}
    for group in _groups(steps, lines):
        is_question = all(line.is_prompt and not _varies(steps, line) for line in group)
        if is_question or all(_only_introduces(steps, line) for line in group):
            small = flow if is_question else wording
            small.covers = [*small.covers, *map(label_of, group)]
            continue
        rules.append(_behaviour(steps, group, _name(steps, group, taken)))
        rules[-1].covers = list(dict.fromkeys(map(label_of, group)))
        choices[rules[-1].id] = _choice_before(steps, group[0])
    titles = Counter(rule.title for rule in rules)
    for rule in (rule for rule in rules if titles[rule.title] > 1):
        rule.title += (
            f' for the choice "{choices[rule.id]}"' if choices[rule.id] else f" ({rule.id})"
        )
    for name in (name for name in marked if name not in (WORDING, FLOW)):
        own = [line for line in lines if name in map(rule_at, line.stack) and line.text]
        is_draw = any(rule_at(place) == name for place in steps.draws)
        title = "Draws at random" if is_draw else name.replace("_", " ").capitalize()
        rules.append(_behaviour(steps, own, name) if own else Behaviour(name, title, _CHOICE))
    if steps.files:
        what = steps.files[0] if len(steps.files) == 1 else "each file"
        rules.append(Behaviour(_FILE, f"Writes the right text to {what}", _VALUE, steps.files))
    if draws := [outline.source(place) for place in steps.draws if not rule_at(place)]:
        title = "Draws afresh at random, from just the right outcomes"
        rules.append(Behaviour(_CHANCE, title, _CHOICE, list(dict.fromkeys(draws))))
    return [
        {"id": rule.id, "title": rule.title, "points": points}
        | ({"covers": rule.covers} if rule.covers else {})
        for rule, points in zip(rules, _points(rules), strict=True)
    ]


def _groups(steps: Steps, lines: Sequence[OutputLine]) -> list[list[OutputLine]]:
    outline = steps.outline
    own = [
        line
        for line in lines
        if _is_behaviour(steps, line) and not any(map(steps.lines.comments.rule_at, line.stack))
    ]
    valued: dict[Hashable, list[OutputLine]] = defaultdict(list)
    for line in own:
        valued[_block(steps, line)] += [line] * steps.lines.shows_values(line)

    def place(line: OutputLine, by_branch: bool) -> Hashable:
        block = _block(steps, line)
        if steps.lines.shows_values(line):
            links, shown = _chain(steps, block[0]), steps.of_line(line).reads
            beside = (x for node in links for side in (True, False) for x in valued[node, side])
            # Each branch shows the number that chose it, so one wrong number would cost them all.
            if tested(links[0]) & shown and all(steps.of_line(x).reads == shown for x in beside):
                return links[0] if isinstance(links[0], ast.If) else line.stack[:1]
            is_labelled = names_in(outline.statements[line.stack[0]]) & outline.labels
            own = line.stack[: 1 + bool(is_labelled)]
            return block if by_branch and steps.of_line(line).is_outcome else own
        if teller := steps.lines.teller_of(line):
            return place(teller, by_branch)
        if not steps.lines.forks(line)[:1] or steps.lines.is_chosen(line):
            return line.stack[:1]
        if valued[block]:
            return place(valued[block][0], by_branch)
        links = _chain(steps, block[0])
        # "1 coin" is one more branch that shows the number which chose it, as "2 coins" is.
        others = [x for node in links for side in (True, False) for x in valued[node, side]]
        is_count = bool(re.search(r"\b1\b", line.text))
        is_alike = all(is_count and place(x, by_branch) is links[0] for x in others)
        return links[0] if is_alike and not names_in(links[0]) & outline.asking else block

    for by_branch in False, True:
        groups: dict[Hashable, list[OutputLine]] = defaultdict(list)
        # A rule names its lines by their text, so lines that read alike must share one. So do the
        # texts that one print may give.
        homes: dict[Hashable, Hashable] = {}
        for line in own:
            home = homes.get(line.stack) or place(line, by_branch)
            homes[line.stack] = home = homes.setdefault(label_of(line), home)
            groups[home].append(line)
        if len(groups) <= _FEW:
            return list(groups.values())
    return _by_function(steps, list(groups.values()))


def _by_function(steps: Steps, groups: list[list[OutputLine]]) -> list[list[OutputLine]]:
    """What one function prints is one behaviour, unless that is most of the program.

    The refusal of a bad reply stays apart, as a teacher marks it apart.
    """
    outline, merged = steps.outline, defaultdict[Hashable, list[list[OutputLine]]](list)
    for number, group in enumerate(groups):
        *_, home = outline.around(outline.statements[group[0].stack[0]])
        is_refusal = isinstance(_block(steps, group[0])[0], ast.While | ast.ExceptHandler)
        is_apart = getattr(home, "name", "main") == "main" or (is_refusal and not group[0].values)
        merged[number if is_apart else home].append(group)
    return [
        group
        for own in merged.values()
        for group in (own if 2 * len(own) > len(groups) else [list(chain(*own))])
    ]


def _is_behaviour(steps: Steps, line: OutputLine) -> bool:
    step = steps.of_line(line)
    return steps.lines.shows_values(line) or (
        steps.tells_of_a_choice(line, step) and not line.is_prompt
    )


def _only_introduces(steps: Steps, line: OutputLine) -> bool:
    """Whether the question below it tells of the same choice. To ask again is no such question."""
    below, *others = steps.lines.below(line)
    if line.values or others or not (steps.of_line(below).asks and is_worded(below)):
        return False
    outline, alike = steps.outline, [x for x in steps.lines if x.words == below.words]
    above = [kind for kind, after in steps.lines.successors.items() if below.kind in after]
    checked = outline.sources(name for fork in steps.lines.forks(line) for name in tested(fork))
    asks_again = outline.read_into(below.stack[0]) & checked
    return above == [line.kind] and len(alike) == 1 and not asks_again


def _block(steps: Steps, line: OutputLine) -> tuple[ast.AST, bool]:
    """What follows a branch that jumps away is that test's `else`."""
    statement = steps.lines.statement(line)
    outer = steps.outline.parents[statement]
    jumps = [fork for fork in steps.lines.forks(line) if steps.outline.parents[fork] is outer]
    if jumps and not steps.lines.shows_values(line):
        return jumps[-1], False
    return outer, statement not in getattr(outer, "orelse", ())


def _chain(steps: Steps, node: ast.AST) -> list[ast.AST]:
    """An `if` with each of its `elif`s that asks about the same thing."""
    while isinstance(outer := steps.outline.parents.get(node), ast.If) and outer.orelse == [node]:
        if not tested(outer) & tested(node):
            break
        node = outer
    links = [node]
    while isinstance(node, ast.If) and len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
        if not tested(node) & tested(node.orelse[0]):
            break
        links.append(node := node.orelse[0])
    return links


def _behaviour(steps: Steps, lines: Sequence[OutputLine], name: str) -> Behaviour:
    valued = [line for line in lines if steps.lines.shows_values(line)]
    if not valued:
        # Of lines that come together, the first stands for all.
        kinds = {line.kind for line in lines}
        firsts = {
            x for kind, after in steps.lines.successors.items() if kind not in kinds for x in after
        }
        heads = [line for line in lines if line.kind in firsts] or lines
        texts = list(dict.fromkeys(f'"{line.text.strip()}"' for line in heads))
        weight = _VALUE if texts[1:] else _CHOICE
        return Behaviour(name, f"Says {_either(texts, 'or')} when it should", weight)
    first = next((line for line in [*valued, *lines] if is_worded(line)), valued[0])
    what = _title_of(steps, first)
    more = ", and the lines that go with it," * (len({x.words for x in lines}) > 1)
    return Behaviour(name, f"Gets {what}{more} right", max(_weight(steps, x) for x in lines))


def _weight(steps: Steps, line: OutputLine) -> int:
    """By what a program must work out to print the line."""
    step, outline = steps.of_line(line), steps.outline
    given = outline.typed | outline.straight | outline.counters
    is_copied = all(x.hole.is_name and x.hole.names <= given for x in line.values)
    if step.has_values and _varies(steps, line) and not is_copied:
        return _TABLE if step.is_row else _VALUE
    return _CHOICE if steps.tells_of_a_choice(line, step) else _COPY


def _varies(steps: Steps, line: OutputLine) -> bool:
    return len({seen.text for seen in steps.lines.like(line)}) > 1


def _title_of(steps: Steps, line: OutputLine) -> str:
    """By its words, or else by the name of its value, or else by an example."""
    pattern = " ".join(steps.lines.for_students(line).split())
    if any(map(str.isalpha, "".join(line.words))) and pattern.count("...") < 2:
        return f'"{pattern.replace("....", "...")}"'
    name, *others = {steps.lines.name_of_value(value) for value in line.values}
    is_noun = says_something(name) and type(line.values[0].raw) is not bool
    if is_noun and not (others or line.values[1:] or steps.of_line(line).is_row):
        return f"the {name.replace('_', ' ').lower()}"
    sampled = [seen for seen in steps.lines.sampled if seen.kind == line.kind]
    texts = sorted(seen.text for seen in sampled or steps.lines.like(line))
    example = " ".join(texts[len(texts) // 2].split())
    if any(map(str.isalpha, example)):
        return f'lines such as "{example}"'
    # A bare number, or an empty row of a board, would not say which line is meant.
    example = max(texts, key=lambda text: len(set(text))).strip().expandtabs(1)
    example = re.sub(r"(?<=\d) +(?=[-$\d])", " ", example)
    above = steps.lines.sampled[: steps.lines.sampled.index(sampled[0])] if sampled else []
    after = [f' after "{" ".join(x.text.split())}"' for x in above if is_worded(x)][-1:]
    return f'lines such as "{example}"{"".join(after)}'


def _choice_before(steps: Steps, line: OutputLine) -> str:
    """The reply that leads to its branch of a menu, if there is one."""
    for fork in steps.lines.forks(line):
        match fork:
            case ast.If(ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(choice)]), body):
                if name in steps.outline.typed and steps.lines.is_in(line, body):
                    return str(choice)
    return ""


def _either(texts: Sequence[str], joint: str) -> str:
    *first, last = [*texts[:3], "the like"] if texts[4:] else texts
    return f"{', '.join(first)} {joint} {last}" if first else last


def _listed(steps: Steps, line: OutputLine) -> str:
    """The variable that a loop lists with this line, if it has one."""
    loops = (fork for fork in steps.lines.forks(line)[:1] if isinstance(fork, ast.For))
    names = (name_of(part) for loop in loops for part in ast.walk(loop.iter))
    is_count = any("range" in tested(fork) for fork in steps.lines.forks(line)[:1])
    return next((n for n in names if n in steps.outline.variables and not is_count), "").lower()


def _name(steps: Steps, lines: Sequence[OutputLine], taken: set[str]) -> str:
    """From the line's label: the words before a value, a colon or the end of a sentence."""
    line = next((line for line in lines if line.values), lines[0])
    labels = re.split(r"[:.!?\n]", "\n".join(line.words).lower().replace("'", ""))
    names = _listed(steps, line), *(value.hole.label for value in line.values)
    said = "_".join(["says", *re.findall(r"[^\W_]+", line.text)[:3]])
    letter = "line" if line.values or said == "says" else said
    named = next((name for name in names if says_something(name)), letter)
    telling = ([w for w in _WORD.findall(label) if w not in _LITTLE_WORDS] for label in labels)
    words = next(filter(None, telling), [named.lower()])
    stems = ["_".join(own)[:40] for own in (words[:2], words[:3], words[:4])]
    numbered = (f"{stems[0]}_{number}" for number in count(2))
    name = next(name for name in chain(stems, numbered) if name not in taken)
    taken.add(name)
    return name


def _points(rules: Sequence[Behaviour]) -> Iterable[int]:
    """Whole numbers that add up to the total."""
    weights = sum(rule.weight for rule in rules)
    left = _TOTAL - sum(_SMALL_RULES.values())
    if not weights:
        return _SMALL_RULES[WORDING], _TOTAL - _SMALL_RULES[WORDING]
    points = [_SMALL_RULES.get(rule.id) or max(left * rule.weight // weights, 1) for rule in rules]
    heaviest = sorted(range(len(rules)), key=lambda number: -rules[number].weight)
    for number in heaviest[: max(_TOTAL - sum(points), 0)]:
        points[number] += 1
    # One mistake must leave a program half its marks, even if it has only one line to get right.
    surplus = max(points[heaviest[0]] - _TOTAL // 2, 0)
    points[heaviest[0]] -= surplus
    points[[rule.id for rule in rules].index(FLOW)] += surplus
    return points
