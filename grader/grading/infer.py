"""Works out the assignment from the names of the files handed in."""

from pathlib import Path

from grader.errors import GraderError
from grader.grading.submission import Files, file_names, resembles
from grader.spec.catalog import builtin_names, find_spec
from grader.spec.model import Spec


def infer_spec(path: Path, files: Files) -> Spec:
    names = builtin_names()
    if path.is_file() and path.stem in names:
        return find_spec(path.stem)
    specs = [find_spec(name) for name in names]
    handed_in = [path.name] if path.is_file() else list(files)
    likeness = {
        spec.name: max(
            (resembles(name, wanted) for name in handed_in for wanted in file_names(spec)),
            default=0,
        )
        for spec in specs
        if not spec.parts
    }
    # A file such as `game_solver.py` resembles two names, and belongs to the closer.
    best = max(likeness.values(), default=0)
    present = {name for name, value in likeness.items() if value and value >= min(best, 3)}
    fitting = [spec for spec in specs if present and present <= {p.name for p in spec.programs}]
    if not fitting:
        raise GraderError(
            f"Cannot tell which assignment {path} is for. Add -a with the path of a spec, "
            f"or one of: {', '.join(names)}."
        )
    return min(fitting, key=lambda spec: len(spec.programs))
