"""An autograder for interactive console programs. All but `__all__` is internal."""

from typing import TYPE_CHECKING

from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.api import check
    from grader.testing import as_tests

__all__ = ["GraderError", "as_tests", "check"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that commands which grade nothing start quickly.
    if name == "check":
        from grader.api import check

        return check
    if name == "as_tests":
        from grader.testing import as_tests

        return as_tests
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
