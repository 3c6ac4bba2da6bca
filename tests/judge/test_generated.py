"""Programs whose fair grades are known by construction. See `generated.py`."""

import os

import pytest

from tests.judge.generated import FAMILIES, generate
from tests.judge.in_process import graded

pytestmark = pytest.mark.slow

# Set SPECS_OF_A_FAMILY to try more.
SPECS = int(os.environ.get("SPECS_OF_A_FAMILY", "5"))
PROGRAMS = 20


@pytest.mark.parametrize("seed", range(1, SPECS + 1))
@pytest.mark.parametrize("family", FAMILIES)
def test_any_mix_of_faults_loses_just_its_rules(family, seed, tmp_path):
    spec, programs = generate(family, seed, PROGRAMS, tmp_path)
    for source, loses in programs:
        result = graded(spec, source)
        if not result.followed:
            # With its own words throughout and most values wrong, it is left to a person.
            assert "wording" in loses and len(loses) > len(result.rules) / 2, source
        elif result.score:
            assert result.lost() == loses, source
        else:
            # A program that gets nothing right is not seen to keep any rule.
            assert result.failed() <= loses, source
