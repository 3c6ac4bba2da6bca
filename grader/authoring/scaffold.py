"""Lays out a small assignment that works, for an instructor to turn into their own."""

import re
import sys
from pathlib import Path

from grader.authoring.schema import schema_text
from grader.errors import GraderError

_SKELETON = Path(__file__).parent / "skeleton"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


def lay_out(folder: Path) -> list[Path]:
    """The folder's name is the assignment's. Returns what it made, the spec first."""
    name = folder.resolve().name
    if not _NAME.fullmatch(name):
        raise GraderError(f'"{name}" cannot name an assignment: use letters, digits, _ and -.')
    if name in sys.stdlib_module_names:
        raise GraderError(f"A program called {name}.py would hide Python's own module {name}.")
    title = re.sub(r"[_-]+", " ", name).strip().capitalize()

    def filled(template: str) -> str:
        text = (_SKELETON / f"{template}.in").read_text(encoding="utf-8")
        return text.replace("@NAME@", name).replace("@TITLE@", title)

    files = {
        folder / f"{name}.yaml": filled("spec.yaml"),
        folder / "spec.schema.json": schema_text(),
        folder / "handout" / "README.md": filled("README.md"),
        folder / "handout" / f"{name}.py": filled("starter.py"),
        folder / "reference" / f"{name}.py": filled("solution.py"),
    }
    for path in files:
        if path.exists() or path.is_symlink():
            raise GraderError(f"{path} is there already, so nothing was written.")
    samples = [folder / "reference" / "accepted", folder / "reference" / "rejected"]
    for place in (*samples, folder / "handout"):
        place.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    return [*files, *samples]
