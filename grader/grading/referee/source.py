"""What an entry's source shows without being run. Comments never count."""

import re
from collections.abc import Iterable

from grader.grading.referee import watch

_GENERATOR = re.compile(
    r"\bs?rand(om|_r|48)?\s*\(|\brandom\.[A-Za-z]+\s*\(|\bfrom\s+random\s+import"
    r"|\bimport\s+random\s+as\b|\$\{?RANDOM\b|\bnew\s+(java\.util\.)?Random\b|\bmt19937"
)
_CHANCE = re.compile(r"rand|shuf|secrets|time|clock|date|now|pid", re.IGNORECASE)


def uses_generator(name: str, source: bytes) -> bool:
    """Whether it calls a well-known random generator. With a fixed seed, no replay shows that."""
    return _search(_GENERATOR, name, source) is not None


def may_vary(name: str, source: bytes) -> bool:
    """Whether anything hints at chance or the clock. A false alarm costs only a longer replay."""
    return _search(_CHANCE, name, source) is not None


def outside_name(name: str, source: bytes, withheld: Iterable[str]) -> str | None:
    """A system path, a web address or one of the `withheld` file names, if the code holds one."""
    files = [rf"(?<![\w.]){re.escape(file)}(?!\w)" for file in withheld if "." in file]
    places = [rf"{re.escape(place)}[\w./-]*" for place in watch.OUTSIDE]
    return _search(re.compile("|".join(places + files)), name, source)


def imports(name: str, source: bytes, module: str) -> bool:
    statement = r"\b(from|require|include|source|mod|use)\b[\s(<'\"./]*|\bimport\s+([\w ]+,\s*)*"
    return _search(re.compile(rf"({statement}){re.escape(module)}\b"), name, source) is not None


def _search(pattern: re.Pattern[str], name: str, source: bytes) -> str | None:
    text = source.decode("latin-1")
    found = pattern.search(text) and pattern.search(_without_comments(name, text))
    return found[0] if found else None


def _without_comments(name: str, text: str) -> str:
    from pygments.lexers import get_lexer_for_filename
    from pygments.token import Comment, String
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_for_filename(name, text)
    except ClassNotFound:
        return re.sub(r"(?m)(^|\s)(#|//).*", "", text)
    directives = {Comment.Preproc, Comment.PreprocFile}
    return "".join(
        " " if {Comment, String.Doc} & set(kind.split()) and kind not in directives else value
        for kind, value in lexer.get_tokens(text)
    )
