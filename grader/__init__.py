"""An autograder for interactive console programs. All but `__all__` is internal."""

from typing import TYPE_CHECKING

from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.api import check

__all__ = ["GraderError", "check"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that commands which grade nothing start quickly.
    if name == "check":
        from grader.api import check

        return check
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
