"""Where the built-in specs are: inside an installed package, or beside a checkout's."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
BUILTIN_ROOT = _PACKAGE / "builtin" if (_PACKAGE / "builtin").is_dir() else _PACKAGE.parent


def builtin_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted((BUILTIN_ROOT / "specs").glob("*.yaml"))}
