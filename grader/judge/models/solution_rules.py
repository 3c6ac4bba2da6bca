"""The rules that an author has given to a solution's lines, draws and files.

A `# rule:` comment in the solution comes first, and then a rule's `covers` in the spec.
"""

import difflib
import re
from collections.abc import Sequence

from grader.errors import SpecError
from grader.judge.models.solution_lines import Lines, label_of
from grader.solution.trace import OutputLine
from grader.solution.undecided import Place
from grader.spec.model import Spec
from grader.text import suggestion, values_in


class NamedRules:
    def __init__(
        self, spec: Spec, lines: Lines, draws: Sequence[Place], files: Sequence[str]
    ) -> None:
        self._spec, self._outline, self._comments = spec, lines.outline, lines.comments
        self._covered = {text: rule.id for rule in spec.rules for text in rule.covers}
        labels = [*map(label_of, lines), *map(self._outline.source, draws), *files]
        unlisted = [label for label in labels if label not in self._covered]
        # A line that has been reworded in the solution keeps its rule. By the text under `covers`,
        # this has what it has become.
        self.reworded: dict[str, str] = {}
        for text in [text for text in self._covered if text not in labels]:
            # What stands for a value there may be a sentence, which is a part of the line's words.
            words = re.split(r"\{\w+\}", text)
            filled = [label for label in unlisted if any(words) and values_in(words, label)]
            for label in filled or difflib.get_close_matches(text, unlisted, n=1):
                self._covered[label], self.reworded[text] = self._covered[text], label

    def of_line(self, line: OutputLine) -> str:
        """Empty if the author has named none."""
        marked = filter(None, map(self.marked, line.stack))
        return next(marked, "") or self._covered.get(label_of(line), "")

    def of_draw(self, place: Place) -> str:
        named = self.marked(place) or self._covered.get(self._outline.source(place))
        return named or self._spec.default_rule

    def of_file(self, name: str) -> str:
        return self._covered.get(name, self._spec.default_rule)

    def marked(self, place: Place) -> str:
        rule, known = self._comments.rule_at(place), [rule.id for rule in self._spec.rules]
        if rule and rule not in known:
            raise SpecError(
                f'{place[0]}:{place[1]}: unknown rule "{rule}"{suggestion(rule, known)}'
            )
        return rule
