"""Holds back a grade whose tests were passed by code that reaches into the tests' own process."""

from grader.checks.source import Source
from grader.results import Result
from grader.spec.model import Spec
from grader.spec.pytest_files import selections

REACHES = "This line can reach into the tests, so they may have passed by a trick."
# With these, code can change a test, or hide what it did, in ways that the run does not show.
_MEANS = """
    _pytest pluggy ctypes.pythonapi gc.get_objects gc.get_referrers __subclasses__
    inspect.currentframe inspect.stack sys._getframe sys.gettrace sys.settrace __import_guard__
"""


def with_suspicions(result: Result, spec: Spec, source: Source) -> Result:
    tested = [rule for rule in spec.rules if rule.has_tests]
    if result.lost().issuperset(rule.id for rule in tested):
        return result
    tests = (test for rule in tested for test in selections((*rule.tests, *rule.hidden_tests)))
    # A name such as `tests` could be any word of the program's.
    modules = {"_pytest", *(test.path.stem for test in tests if not test.path.stem.isalpha())}
    places = [
        *(place for rule in result.rules for place in rule.evidence if place.message == REACHES),
        *source.places(
            REACHES, [*_MEANS.split(), *modules], lambda text: text.partition(".")[0] in modules
        ),
    ]
    return result.with_doubts(places[:1])
