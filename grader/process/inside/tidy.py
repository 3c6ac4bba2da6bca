"""Removes what a program left in its folder, however deep, and without following links."""

import os


def empty(folder: str, unlock: bool = False) -> None:
    """`unlock` first restores the owner's rights, which the keeper is not allowed to do."""
    hoisted = 0
    pending = [folder]
    while pending:
        current = pending.pop()
        for entry in list(os.scandir(current)):
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            if unlock:
                os.chmod(entry.path, 0o700)
            path = entry.path
            if current != folder:
                # Moved to the top, so that no path grows past the system's limit.
                while os.path.lexists(path := os.path.join(folder, f"{hoisted}")):
                    hoisted += 1
                os.rename(entry.path, path)
            pending.append(path)
        if current != folder:
            os.rmdir(current)


def remove(folder: str, unlock: bool = False) -> None:
    try:
        empty(folder, unlock)
        os.rmdir(folder)
    except OSError:
        return  # Gone already, or left for the system's own cleaning of temporary files.
