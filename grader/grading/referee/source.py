"""What an entry's source shows without being run. Comments never count."""

import ast
import re
import warnings
from collections.abc import Iterable

from grader.grading.referee import watch

_GENERATOR = re.compile(
    r"(?<![$@\w])s?rand(om|_r|48)?\s*\(|\bnew\s+(java\.util\.)?Random\b|\bmt19937"
)
_GENERATOR_BY_SUFFIX = {
    "pl": re.compile(r"(?<![$@%\w])(s?rand|shuffle)\b"),
    "rb": re.compile(r"(?<![$@\w])s?rand\b|\.(shuffle|sample)\b|\bRandom\."),
}
_SHELL_GENERATOR = re.compile(r"\$\{?RANDOM\b|\(\(.*\bRANDOM\b")
_HINT_OF_GENERATOR = re.compile(r"rand|shuffle|sample|mt19937", re.IGNORECASE)
_CHANCE = re.compile(r"rand|shuf|secrets|time|clock|date|now|pid", re.IGNORECASE)


def uses_generator(name: str, source: bytes) -> bool:
    """Whether it calls a well-known random generator. With a fixed seed, no replay shows that."""
    if not _search(_HINT_OF_GENERATOR, name, source):
        return False
    if tree := _python_tree(name, source):
        return _uses_random_module(tree)
    calls = _GENERATOR_BY_SUFFIX.get(name.rpartition(".")[2], _GENERATOR)
    # A shell expands its variables inside strings too.
    return bool(
        _search(calls, name, source, strings=False) or _search(_SHELL_GENERATOR, name, source)
    )


def may_vary(name: str, source: bytes) -> bool:
    """Whether anything hints at chance or the clock. A false alarm costs only a longer replay."""
    return _search(_CHANCE, name, source) is not None


def outside_name(name: str, source: bytes, withheld: Iterable[str]) -> str | None:
    """A system path, a web address or one of the `withheld` file names, if the code holds one."""
    files = [rf"(?<![\w.]){re.escape(file)}(?!\w)" for file in withheld if "." in file]
    places = [rf"{re.escape(place)}[\w./-]*" for place in watch.OUTSIDE]
    return _search(re.compile("|".join(places + files)), name, source)


def imports(name: str, source: bytes, module: str) -> bool:
    """`module` is a path without its suffix, such as `tables` or `data/tables`."""
    statement = r"\b(from|require|include|source|mod|use)\b[\s(<'\"./]*|\bimport\s+([\w .]+,\s*)*"
    step = r"([./]|::|\s+import\s+[\w ,(]*\b)"
    path = step.join(map(re.escape, module.removesuffix("/__init__").split("/")))
    pattern = rf"({statement}|\bfrom\s+\.\s+import\s+){path}\b"
    return _search(re.compile(pattern), name, source) is not None


def _python_tree(name: str, source: bytes) -> ast.Module | None:
    if not name.endswith(".py") and b"python" not in source.partition(b"\n")[0]:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _uses_random_module(tree: ast.Module) -> bool:
    """Under any alias. An import that is left over from an experiment does not count."""
    bound: set[str] = set()
    used: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                bound.update(one.asname or one.name for one in names if one.name == "random")
            case ast.ImportFrom(module="random", names=names):
                bound.update(one.asname or one.name for one in names)
            case ast.Call(func=ast.Name(id="__import__"), args=[ast.Constant(value="random")]):
                return True
            case ast.Name(id=name):
                used.add(name)
    if "*" in bound:
        import random

        bound.update(random.__all__)
    return bool(bound & used)


def _search(
    pattern: re.Pattern[str], name: str, source: bytes, *, strings: bool = True
) -> str | None:
    text = source.decode("latin-1")
    found = pattern.search(text) and pattern.search(_code_of(name, text, strings))
    return found[0] if found else None


def _code_of(name: str, text: str, strings: bool) -> str:
    from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
    from pygments.token import Comment, String
    from pygments.util import ClassNotFound

    try:
        # Left to guess, Pygments takes many a Perl script for Prolog.
        is_perl = name.endswith(".pl")
        lexer = get_lexer_by_name("perl") if is_perl else get_lexer_for_filename(name, text)
    except ClassNotFound:
        return re.sub(r"(?m)(^|\s)(#|//).*", "", text)
    skipped = {Comment, String.Doc if strings else String}
    directives = {Comment.Preproc, Comment.PreprocFile}
    return "".join(
        " " if skipped & set(kind.split()) and kind not in directives else value
        for kind, value in lexer.get_tokens(text)
    )
