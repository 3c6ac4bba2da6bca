"""A key stands for one run, whatever the seed of the plan that it is given to."""

import pytest

from grader.grading.run_keys import key_of, run_with_key
from grader.judge.plan import Plan
from grader.spec.catalog import find_spec


@pytest.mark.parametrize("name", ["anagrams", "flashcards", "hangman", "math_practice"])
def test_a_key_draws_its_run_again(name):
    spec = find_spec(name)
    secret, public = Plan(spec, 2**52 + 12345), Plan(spec, 1)
    for run in secret.runs()[:24]:
        again = run_with_key(public, run.name, key_of(secret, run.name))
        assert (again.seed, again.args, again.files) == (run.seed, run.args, run.files)
        assert again.variables == run.variables
