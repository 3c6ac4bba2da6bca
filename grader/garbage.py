"""Python's garbage collector, as set for a process that is the grader's own."""

import gc


def collect_seldom() -> None:
    """Call it once the modules are imported. They are never garbage, so they are not looked at."""
    gc.freeze()
    # Judging makes many small objects and few cycles. Looking less often saves about 7%.
    gc.set_threshold(200_000)
    gc.enable()
