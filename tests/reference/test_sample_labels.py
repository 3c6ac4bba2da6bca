"""The handouts' rubrics and the labels on the faulty samples agree."""

import re

import pytest

GAMES = ["anagrams", "math_practice", "flashcards", "hangman"]
MANUAL = {"idiom"}


def rubric(root, name):
    handout = (root / "assignments" / name / "README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \|", handout, re.MULTILINE)
    return {rule: int(points) for rule, points in rows}


@pytest.mark.parametrize("name", GAMES)
def test_the_rubric_adds_up_to_100(root, name):
    assert sum(rubric(root, name).values()) == 100


@pytest.mark.parametrize("name", GAMES)
def test_every_automatic_rule_has_a_sample_that_loses_it_alone(root, name):
    labels = []
    for path in (root / "reference" / name / "rejected").glob("*.py"):
        label, fault = path.read_text(encoding="utf-8").splitlines()[:2]
        assert label.startswith("# loses: ") and fault.startswith("# "), path
        labels.append(label.removeprefix("# loses: ").split(", "))
    rules = rubric(root, name).keys() - MANUAL
    assert {rule for label in labels for rule in label} == rules
    assert {label[0] for label in labels if len(label) == 1} == rules
