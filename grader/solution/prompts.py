"""Learns what may be typed at each prompt, from the samples and from what is done with it.

An ordinary reply is like the samples, or is something that the solution compares replies with: a
constant, a value that it holds, or a bound and its neighbours. Any other kind is only offered here,
and `admission.py` lets it in if the solution has a branch for it.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from grader.solution.commands import commands_among
from grader.solution.comparisons import Comparison, is_number
from grader.solution.instrument import SolutionCode
from grader.solution.question import Link, Question, ReplyKind
from grader.solution.syntax import name_of, names_in, sides_of, stored_in
from grader.solution.trace import OutputLine
from grader.solution.variation import NUMBER
from grader.solution.watched import Watched, held_by, members

_ORDERS = ast.Lt | ast.LtE | ast.Gt | ast.GtE


class Prompts:
    def __init__(self, program: SolutionCode) -> None:
        self._program = program
        self.known: dict[Hashable, Question] = {}

    def at(self, line: OutputLine) -> Question:
        """`Number 1` and `Number 2` from one statement take like replies, and are one question."""
        if (key := (frozenset(line.stack), _unnumbered(line.words))) not in self.known:
            into = self._program.outline.read_into(line.stack[0])
            self.known[key] = prompt = Question(line, len(self.known), into)
            self._settle(prompt)
        return self.known[key]

    def answered(self, game: Watched) -> list[tuple[Question, str]]:
        return list(zip(map(self.at, game.prompts), game.replies, strict=False))

    def learn(self, games: Sequence[Watched], *, are_samples: bool = False) -> None:
        for game in games:
            prompts = [self.at(line) for line in game.prompts]
            for above, line in pairwise(game.trace.lines):
                is_bare = line.is_prompt and not any(map(str.isalpha, line.text))
                if is_bare and not above.is_prompt and re.search(r"\?|:\s*$", above.text):
                    self.at(line).text = "".join(above.words)
            by_turn = defaultdict(list)
            for comparison in game.comparisons:
                by_turn[comparison.asked].append(comparison)
            for number, (prompt, reply) in enumerate(zip(prompts, game.replies, strict=False)):
                prompt.samples += [reply] * are_samples
                if NUMBER.fullmatch(reply.strip()):
                    prompt.parsed += 1 if number in game.numeric else -1
                again = (n for n in range(number + 1, len(prompts)) if prompts[n] is prompt)
                turns = range(number + 1, next(again, len(prompts)) + 1)
                self._note(prompt, reply, [each for turn in turns for each in by_turn[turn]])
        for prompt in self.known.values():
            self._settle(prompt)

    def widen(self, games: Sequence[Watched]) -> bool:
        """Whether these games have a reply beyond any that its question has had."""
        return sum(own.widen(reply) for game in games for own, reply in self.answered(game)) > 0

    def note_holders(self, game: Watched, reply: str) -> None:
        """A table that holds a sample reply, such as a list of prices, holds other right ones."""
        prompt = self.at(game.trace.lines[-1])
        # A small number may be a key of some table by chance.
        if reply.isdecimal() and prompt.into and prompt.into.isdisjoint(self._program.outline.keys):
            return
        for name, value in held_by(game).items():
            is_table = isinstance(value, dict | list | tuple | set) and len(value) > 1
            is_key = isinstance(value, dict) and reply in map(str, value)
            prompt.keys.update([name] * is_key)
            if (is_key or (is_table and reply in list(value))) and name not in prompt.holders:
                prompt.holders.append(name)

    def _note(self, prompt: Question, reply: str, later: list[Comparison]) -> None:
        for comparison in {each.operator: each for each in reversed(later)}.values():
            for side, operand in enumerate(comparison.operands):
                link, is_match = (
                    Link(comparison.operator, 1 - side),
                    _is_reply(operand, reply, prompt),
                )
                prompt.tally[link, is_match] += 1
                if is_match:
                    prompt.matches[link][reply] = comparison
                if self._is_shifted(link, prompt):
                    is_match = is_number(operand) and _is_reply(operand + 1, reply, prompt)
                    prompt.tally[link._replace(shift=1), is_match] += 1
                    if is_match:
                        prompt.matches[link._replace(shift=1)][reply] = comparison
                if is_match and not prompt.is_number:
                    other = as_reply(comparison.operands[1 - side], reply)
                    # The letters of `quit` say nothing of those that other replies may have.
                    keywords = self._program.outline.literals.keywords
                    is_keyword = other and other[1:] and other.lower() in keywords
                    prompt.extend_alphabet("" if is_keyword else other)
        chars = {*reply, *reply.lower(), *reply.upper()} if reply[1:] else ()
        for (site, *_), operands, _ in () if prompt.is_number else later:
            for operand, other in operands, operands[::-1]:
                if type(operand) is str and operand in chars and self._goes_by(site, prompt):
                    prompt.extend_alphabet(as_reply(other, reply))

    def _goes_by(self, site: int, prompt: Question) -> bool:
        """Whether a comparison may have been given some of the reply."""
        statement = self._program.outline.statements[prompt.line.stack[0]]
        into = (
            prompt.into or stored_in(statement) if isinstance(statement, ast.Expr) else prompt.into
        )
        return not (into and into.isdisjoint(self._program.behind(site)))

    def _is_shifted(self, link: Link, prompt: Question) -> bool:
        """Whether the comparison sets a fixed bound to something that is 1 less than the reply."""
        outline, (site, place, _) = self._program.outline, link.operator
        if not (prompt.is_number and outline.lessened):
            return False
        node = self._program.code.sites[site].node
        sides = sides_of(node, place)
        is_bound = isinstance(node.ops[place - 1], _ORDERS) and self._is_fixed(sides[link.other])
        return is_bound and name_of(sides[1 - link.other]) in outline.lessened

    def _settle(self, prompt: Question) -> None:
        """Works out the ordinary moves from all that is known so far."""
        moves, constants, equals = [], list[str](), set[str]()
        for link, matches in prompt.matches.items():
            node = self._program.code.sites[link.operator.site].node
            operator = node.ops[link.operator.place - 1]
            sides = sides_of(node, link.operator.place)
            reply, comparison = next(iter(matches.items()))
            other, is_fixed = comparison.operands[link.other], self._is_fixed(sides[link.other])
            other = other + link.shift if is_number(other) and link.shift else other
            if self._is_chance(prompt, link) or self._is_fixed(sides[1 - link.other]):
                continue
            if isinstance(operator, _ORDERS) and is_number(other) and self._counts(node):
                is_above = is_fixed and prompt.is_number
                is_above = is_above and all(float(text) < other - 1 for text in prompt.ordinary)
                prompt.below_bound = as_reply(other - 1, reply) if is_above else None
            elif isinstance(operator, _ORDERS) and is_number(other):
                is_fixed |= link.operator.entry is not None
                # `if count < 1` rules on zero, as `if count > 1` does not.
                is_floor = isinstance(operator, ast.Lt | ast.GtE) == bool(link.other)
                constants += ["0"] * (is_fixed and is_floor and other == 1)
                moves.append(
                    ReplyKind("near", as_reply(other, reply) or "" if is_fixed else "", link)
                )
            elif isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
                is_member = isinstance(operator, ast.In | ast.NotIn)
                if is_member and link.other == 0:
                    continue
                texts = options_in(other, reply, comparison.operands[1 - link.other], is_member)
                constants += texts * is_fixed
                equals.update(texts * is_fixed)
                moves += [ReplyKind("operand", link=link)] * (not is_fixed)
        prompt.constants, twins = list(dict.fromkeys(constants)), self._twins(prompt)
        for twin in twins if prompt.samples and not constants else ():
            if twin.constants[1:] and {*prompt.samples} <= {*twin.constants}:
                # It is the same choice again, which the solution no longer checks.
                prompt.moves = [ReplyKind("text", text) for text in twin.constants] + prompt.also
                return
        if self._is_flag(prompt) and not moves:
            prompt.moves = [ReplyKind("text", "0"), ReplyKind("text", "1"), *prompt.also]
            return
        samples = prompt.samples or [text for twin in twins[:1] for text in twin.samples]
        # A word that a `match` or a `startswith` looks for is a choice like any other.
        choices = equals | {move.text for move in prompt.also if move.kind == "text"}
        is_menu = len(choices) > 1 or bool(choices and all(len(text) < 4 for text in samples))
        # So is the one other word that the samples keep giving, though it only leads to an `else`.
        is_menu |= bool(choices and prompt.ordinary[1:]) and len(set(prompt.ordinary)) == 1
        # And so is the one that the prompt offers beside it.
        offered = [move.text for move in prompt.offered()]
        words, typed = re.findall(r"\w+", prompt.text), {*samples, *equals}
        is_menu |= bool(equals) and typed <= {*offered, *words} and len({*typed, *offered}) > 1
        is_menu &= not (prompt.is_number and len(choices) == 1)
        # A command that goes on to say more, as `deposit 20` does, takes other amounts too.
        is_menu &= not (
            commands := commands_among(samples, self._program.outline.literals.keywords)
        )
        # Nothing rules on it without them.
        unfinished = {command.keyword for command in commands} - {*samples}
        is_menu |= bool(answers := _yes_and_no(samples))
        # What is refused once must be refused twice.
        alike = [prompt, *(twin for twin in twins if {*twin.constants} == equals)]
        special = [t for own in alike for t in own.samples if is_menu or t not in own.ordinary]
        named = {form for word in words for form in (word, word[0])} | {*answers}
        if is_menu and len({t.lower() for t in special} - {t.lower() for t in choices | named}) > 1:
            # The samples show that replies of any kind may come, and not only the choices.
            special.append(prompt.junk()[-1].text)
        if is_menu and equals.intersection(offered):
            # With other draws, a sample's reply may have been meant for another question.
            special = offered + special * (not self._program.outline.straight)
        fixed = dict.fromkeys([*prompt.constants, *special, *answers * (not equals)])
        moves += [ReplyKind("text", text) for text in fixed if text not in unfinished]
        moves += [ReplyKind("held", name) for name in prompt.holders if not is_menu]
        if not (is_menu or prompt.takes_keys) and (self._ordinary(prompt) or not prompt.samples):
            moves += [ReplyKind("like"), *[ReplyKind("earlier")] * (prompt.alphabet is not None)]
        prompt.moves = moves + prompt.also
        for twin in alike[1:]:
            is_again = twin.line.stack[1:] == prompt.line.stack[1:]
            prompt.odd += [move for move in twin.odd if is_again and move not in prompt.odd]

    def _is_flag(self, prompt: Question) -> bool:
        """Whether it takes 1 for yes and 0 for no. Nothing then rules on any other number."""
        outline, known = self._program.outline, {*prompt.samples, *prompt.constants}
        if not (prompt.is_number and prompt.samples and known <= {"0", "1"}):
            return False
        is_test = isinstance(outline.statements[prompt.line.stack[0]], ast.If | ast.While)
        is_tested = is_test or not prompt.into.isdisjoint(outline.tested)
        # A count may be tested for being 1, to get its plural right.
        is_count = bool(prompt.constants) and "0" not in known
        return {*NUMBER.findall(prompt.text)} >= {"0", "1"} or (is_tested and not is_count)

    def samples_for(self, prompt: Question) -> list[str]:
        """A prompt that no sample came to gets a number, or a word if that is not parsed."""
        return self._ordinary(prompt) or (["apple"] if prompt.parsed < 0 else ["4", "12"])

    def of_rivals(self, prompt: Question) -> list[str]:
        """Numbers that are ranked together share their samples, so as to come in every order."""
        ranked = (names for names in self._program.outline.ranked if names & prompt.into)
        names = frozenset[str]().union(*ranked)
        rivals = (x for x in self.known.values() if x is not prompt and x.into & names)
        return [text for rival in rivals if rival.is_number for text in rival.ordinary]

    def _ordinary(self, prompt: Question) -> list[str]:
        """If its own samples are all refused, right replies are found where it is asked again."""
        twins = () if prompt.ordinary else self._twins(prompt)
        alike = (twin for twin in twins if not prompt.samples or twin.into == prompt.into)
        return next((other.ordinary for other in (prompt, *alike) if other.ordinary), [])

    def _twins(self, prompt: Question) -> list[Question]:
        """The same question asked elsewhere, and any that is read into the same variable."""
        line = prompt.line
        has_words = any(map(str.isalpha, "".join(line.words)))
        return [
            other
            for other in self.known.values()
            if other is not prompt and other.samples
            if (other.line.words == line.words and has_words) or other.into & prompt.into
        ]

    def _is_fixed(self, node: ast.expr) -> bool:
        return self._program.outline.is_fixed(node)

    def _is_chance(self, prompt: Question, link: Link) -> bool:
        """A small number may equal a counter now and then."""
        return prompt.tally[link, False] > prompt.tally[link, True]

    def _counts(self, node: ast.AST) -> bool:
        """`while n > 0` is how a number is worked on, and says nothing of which are allowed."""
        outline = self._program.outline
        statement = next(outer for outer in outline.around(node) if isinstance(outer, ast.stmt))
        return isinstance(statement, ast.While) and not names_in(statement) & outline.asking


@lru_cache(maxsize=1024)
def _unnumbered(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(re.sub(r"\d+", "0", text) for text in words)


def _yes_and_no(samples: Sequence[str]) -> list[str]:
    """Both, as the samples spell them, if those have nothing else.

    A solution may go by the first letter alone, and that does not make `yellow` an answer.
    """
    pairs = [["y", "n"], ["yes", "no"], ["Y", "N"], ["Yes", "No"], ["YES", "NO"]]
    is_answer = {*samples} <= {text for pair in pairs for text in pair}
    return [text for pair in pairs if is_answer and {*pair} & {*samples} for text in pair]


def as_reply(value: Any, model: str) -> str | None:
    """How a value is typed. A code that is kept as a list is typed as `model` is."""
    if is_number(value):
        text = f"{float(value):.4f}".rstrip("0").rstrip(".")
        return text if abs(float(value)) < 10**12 else None
    if isinstance(value, list | tuple) and all(isinstance(item, str | int) for item in value):
        return (" " * (" " in model)).join(map(str, value))
    return value if isinstance(value, str) and value.isprintable() else None


def options_in(other: Any, reply: str, as_compared: Any, is_member: bool) -> list[str]:
    """The replies that match, in the sample's own case where the solution changes that."""
    if is_member and isinstance(other, str):
        items = other.split() if " " in other else list(other)
    else:
        items = members(other) if is_member and hasattr(other, "__iter__") else [other]
    texts = [text for item in items if (text := as_reply(item, reply)) is not None]
    if isinstance(as_compared, str) and as_compared != reply.strip():
        cases = [case for case in (str.lower, str.upper, str.title) if case(reply) == reply]
        texts = list(map(cases[0], texts)) if cases else texts
    return texts


def _is_reply(operand: Any, reply: str, prompt: Question) -> bool:
    if is_number(operand):
        return prompt.is_number and bool(NUMBER.fullmatch(reply)) and float(reply) == operand
    return (as_reply(operand, reply) or "\n").strip().lower() == reply.strip().lower()


def constants_in(program: SolutionCode) -> Iterator[str]:
    """Replies that a `match`, a `startswith` or an `endswith` may be looking for."""
    outline = program.outline
    for node in outline.nodes:
        if isinstance(node, ast.Constant) and re.fullmatch(r"\w+", str(node.value)):
            outer = outline.parents[node]
            is_prefix = isinstance(outer, ast.Call) and "startswith" in names_in(outer.func)
            if is_prefix or isinstance(outer, ast.MatchValue):
                yield str(node.value)
        elif isinstance(node, ast.Call) and name_of(node) == "endswith":
            texts = (getattr(part, "value", None) for arg in node.args for part in ast.walk(arg))
            yield from (f"notes{text}" for text in texts if isinstance(text, str) and text.strip())
