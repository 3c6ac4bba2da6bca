"""Math practice in C and in Java, graded by the specs in examples/languages."""

import shutil

import pytest

import grader

pytestmark = pytest.mark.slow

LANGUAGES = {"c": ("math_practice.c", "cc"), "java": ("MathPractice.java", "javac")}
# One edit to the solution, by language.
SLIP = dict.fromkeys(LANGUAGES, ("You Scored", "You scored"))
BUG = {
    "c": ("score += questions[i].correct", "score += 1"),
    "java": ("+ correct.size() +", "+ count +"),
}
# An edit shows in these runs. A JVM is slow to start, so Java's solution is played in full once.
FEW_RUNS = """
scenarios:
  - {name: all_wrong, runs: 1, weights: {wrong: 1}}
  - {name: three_numbers, runs: 1, same: true, let: {count: 60, high: low + 2}}
"""


@pytest.fixture(params=LANGUAGES)
def language(request):
    if not shutil.which(LANGUAGES[request.param][1]):
        pytest.skip(f"needs {LANGUAGES[request.param][1]}")
    return request.param


@pytest.fixture(params=["auto", "portable"])
def check(request, language, root, tmp_path):
    def check(edit=None):
        folder, file = root / "examples/languages" / language, LANGUAGES[language][0]
        spec, source = folder / "math_practice.yaml", (folder / "reference" / file).read_text()
        if edit:
            assert edit[0] in source
            source = source.replace(*edit)
        if edit or (language, request.param) == ("java", "portable"):
            (tmp_path / "few.yaml").write_text(f"extends: {spec}\n{FEW_RUNS}")
            spec = tmp_path / "few.yaml"
        (tmp_path / file).write_text(source)
        result = grader.check(tmp_path / file, spec, runner=request.param)
        assert result.runner in ("", request.param.replace("auto", "terminal"))
        return result, {rule.id: rule for rule in result.rules if rule.status != "passed"}

    return check


def test_the_solution_gets_full_marks(check):
    result, lost = check()
    assert (result.score, result.max_score, lost) == (95, 95, {})


def test_a_wording_slip_costs_only_wording(check, language):
    _, lost = check(SLIP[language])
    assert list(lost) == ["wording"]
    assert lost["wording"].faults[0].actual.startswith("You scored")


def test_a_logic_bug_costs_only_its_rule(check, language):
    _, lost = check(BUG[language])
    assert list(lost) == ["score"]


def test_a_build_error_shows_the_compilers_message(check, language):
    result, lost = check(("Points!", 'Points!"'))
    [message] = [fault.message for rule in lost.values() for fault in rule.faults]
    assert result.score == 0
    assert "did not build" in message
    assert f"{LANGUAGES[language][0]}:" in message
