"""Brings a spec's examples and handout up to date. Nothing is written until all is worked out."""

import os
from collections.abc import Iterator
from pathlib import Path

from grader.assignment.handout_parts import README, TEXT_BLOCK, closest, forms_of, lines_of
from grader.assignment.inherited_handout import Retold, is_inherited, rewritten
from grader.assignment.samples import shown
from grader.drafting.from_solution import refuse_unsound
from grader.drafting.handout_text import with_sections
from grader.drafting.record.again import recorded_again
from grader.drafting.record.insert import with_examples
from grader.drafting.redraft import fresh_tests, with_fresh_covers, with_fresh_examples
from grader.errors import GraderError
from grader.files import write_file
from grader.judge.models.retell import current_examples
from grader.process.interface import OpenRunner, RunOptions
from grader.process.runner import this_machine
from grader.spec.builtin import builtin_paths
from grader.spec.convert import Converter
from grader.spec.model import Example, Spec
from grader.text import decode, unix_lines

# A block that shares fewer of its words with every example is not taken for one of them.
_LEAST_ALIKE = 0.5


def refresh(spec: Spec, open_runner: OpenRunner | None = None) -> list[Path]:
    """Returns the files that it changed. What a spec inherits is left to the spec that owns it."""
    builtins = builtin_paths().values()
    if spec.path in builtins:
        raise GraderError(f"{spec.name} is built in. Give -a the path of a spec of your own.")
    files: dict[Path, bytes] = {}
    for part in (part for part in spec.programs if part.path not in builtins):
        for path, data in _files(part, open_runner or this_machine(RunOptions())):
            if files.setdefault(path, data) != data:
                raise GraderError(f"Two programs share {shown(path)}. Give each its own handout.")
    changed = [path for path, data in files.items() if data != path.read_bytes()]
    for path in changed:
        if not os.access(path, os.W_OK):
            raise GraderError(f"{shown(path)} is read-only, so nothing was changed.")
    for path in changed:
        write_file(path, files[path])
    return changed


def _files(spec: Spec, open_runner: OpenRunner) -> Iterator[tuple[Path, bytes]]:
    """The handout comes first: it is matched with the old examples, so they must outlast it."""
    converter, fresh = Converter(), spec
    has_examples = spec.examples and "examples" in converter.entries(converter.read(spec.path))
    if spec.solution:
        refuse_unsound(spec, spec.solution)
        fresh = with_fresh_examples(spec) if has_examples else spec
        yield from fresh_tests(spec)
    elif has_examples and not (spec.dialogue or spec.referee):
        fresh = recorded_again(spec, open_runner)
    if spec.handout and (spec.handout / README).is_file() and not is_inherited(spec):
        yield spec.handout / README, _readme(spec, fresh, spec.handout / README)
    pairs = zip(spec.examples, fresh.examples, strict=True)
    changed = {new.name: new for old, new in pairs if new != old}
    data = with_examples(spec.path, changed) if changed else spec.path.read_bytes()
    yield spec.path, with_fresh_covers(spec, data) if spec.solution else data


def _readme(spec: Spec, fresh: Spec, path: Path) -> bytes:
    """In the encoding that it has, and with its kind of line ends."""
    data = path.read_bytes()
    text, encoding, bom = decode(data)
    old = unix_lines(text)
    new = rewritten(spec, old, _retold(old, spec.examples, current_examples(fresh)))
    new = with_sections(fresh, new) if spec.solution else new
    newline = "\r\n" if "\r\n" in text else "\n"
    try:
        return data if new == old else (bom + new.replace("\n", newline)).encode(encoding)
    except UnicodeEncodeError:
        raise GraderError(f"Save {shown(path)} as UTF-8, and refresh again.") from None


def _retold(readme: str, before: tuple[Example, ...], after: tuple[Example, ...]) -> Retold:
    """An example goes to the one block that is most like it, so that no game is shown twice."""
    by_name, retold = {example.name: example for example in after}, {}
    blocks = map(lines_of, TEXT_BLOCK.finditer(readme)) if after else ()
    matches = [(*closest((*before, *after), lines), lines) for lines in blocks]
    for share, example, form, lines in sorted(matches, key=lambda match: -match[0]):
        new = by_name.pop(example.name, None)
        if new and share >= _LEAST_ALIKE and not new.hidden:
            retold[tuple(lines)] = forms_of(new)[forms_of(example).index(form)]
    return retold
