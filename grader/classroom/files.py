"""Replaces a file in one step, so that a run killed midway leaves the old one or the new."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import GraderError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield the path to write to."""
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        draft.replace(path)
    except PermissionError as error:
        raise GraderError(
            f"{path} cannot be written. If a spreadsheet has it open, close it and run again."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
