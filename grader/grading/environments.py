"""Tells a virtual environment's own files from a student's, who may have saved work at its top."""

from collections.abc import Container

CONFIG = "pyvenv.cfg"
USUAL_NAMES = ("venv", ".venv")
_PARTS = frozenset({"bin", "scripts", "lib", "lib64", "include", "share", CONFIG})


def environment_part(path: str, configured: Container[str] = ()) -> str:
    """The start of `path` that is an environment's own; empty if there is none.

    A folder's path ends in a slash. `configured` holds the folders with a CONFIG: those may be the
    project's own folder too, so only the well-known parts of them count.
    """
    names = path.split("/")
    folder = ""
    for index, name in enumerate(names):
        is_usual = index > 0 and names[index - 1] in USUAL_NAMES
        is_folder = index < len(names) - 1
        is_known = name.lower() in _PARTS
        if (is_usual and (is_folder or is_known)) or (is_known and folder in configured):
            return folder + name
        folder += name + "/"
    return ""
