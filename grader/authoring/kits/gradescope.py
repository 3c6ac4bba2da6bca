"""The autograder zip for Gradescope. It holds the whole spec, hidden scenarios included."""

import json
import re
from collections.abc import Sequence

from grader.authoring.kits.cargo import Program, grader_with, template
from grader.authoring.kits.document import flatten
from grader.errors import GraderError
from grader.spec.model import Spec

# The Ubuntu package that brings each command.
_PACKAGES = {
    **dict.fromkeys(("cc", "gcc", "c++", "g++", "make"), "build-essential"),
    **dict.fromkeys(("java", "javac"), "default-jdk-headless"),
    **dict.fromkeys(("clang", "clang++"), "clang"),
    "go": "golang-go",
    "lua": "lua5.3",
    "node": "nodejs",
    "perl": "perl",
    "php": "php-cli",
    "ruby": "ruby",
    "rustc": "rustc",
}


def gradescope_kit(
    spec: Spec, *, seed: int, visibility: str, minutes: float, sandbox: bool, apt: Sequence[str]
) -> dict[str, bytes]:
    for package in apt:
        if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]+", package):
            raise GraderError(f'"{package}" is not the name of an Ubuntu package.')
    commands = (command for part in spec.programs for command in (part.build, part.run) if command)
    tools = sorted({command[0] for command in commands} & set(_PACKAGES))
    needs = [f"need {tool} {_PACKAGES[tool]}" for tool in tools]
    needs += [f"packages+=({package})" for package in apt]
    settings = {
        "assignment": spec.name,
        "seed": seed,
        "visibility": visibility,
        "minutes": minutes,
        "require_sandbox": sandbox,
    }
    return grader_with(spec, _whole) | {
        "kit.json": json.dumps(settings, indent=2).encode(),
        "setup.sh": template("setup.sh", needs="\n".join(needs)),
        "run_autograder": template("run_autograder"),
    }


def _whole(spec: Spec) -> Program:
    return Program(spec, flatten(spec), spec.helpers.read_bytes() if spec.helpers else None)
