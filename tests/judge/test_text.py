import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.judge.models.phrase import Phrase
from grader.judge.observations import HOLDS, Kind
from grader.judge.wording.wording import Wording
from grader.readable import readable
from grader.spec.language.steps import Say
from grader.spec.language.templates import Template


@pytest.mark.parametrize(
    ("output", "screen"),
    [
        ("\x1b[31mred\x1b[0m\n", "red\n"),
        ("\x1b[H\x1b[2J\nnext", "next"),
        ("one\n" + "\n" * 30 + "two\n", "one\ntwo\n"),
        ("one\n\ntwo\n", "one\n\ntwo\n"),
        ("wait...\r       \rGuess: ", "Guess: "),
        ("line \r\n", "line \n"),
        ("ab\bc", "ac"),
    ],
)
def test_what_a_person_reads(output, screen):
    assert readable(output) == screen


@given(st.text("ab \n\r\b\x1b[m;1"))
def test_no_movement_is_left_in(output):
    assert not {"\r", "\b"} & set(readable(output))


@pytest.mark.parametrize(
    ("template", "value", "printed", "kind"),
    [
        ("Total: {x}", 3, "Total: 3", Kind.EXACT),
        ("Total: {x}", 3, "total 3.0!", Kind.COSMETIC),
        ("Total: {x}", 3, "You took 3 tries", Kind.REWORDED),
        ("Total: {x}", 3, "Total: -3", Kind.WRONG_VALUE),
        ("Total: {x}", 3, "Total: 33", Kind.WRONG_VALUE),
        ("Total: {x}", 3, "Total: 03", Kind.COSMETIC),
        ("Total: {x}", 0.5, "Total: .50", Kind.COSMETIC),
        ("Total: {x}", 0.00005, "Total: 0.00005", Kind.COSMETIC),
        ("Total: {x}", -0.0, "Total: 0.0", Kind.EXACT),
        ("Total: {x}", 0.0, "Total: -0.0", Kind.COSMETIC),
        ("15% is {x}", 15, "15% is 3", Kind.WRONG_VALUE),
        ("{x}/4 right", 2, "4/3 right", Kind.WRONG_VALUE),
        ("{x}/{x + 2} right", 2, "4/2 right", Kind.WRONG_VALUE),
        ("Word: {x}", "_a_", "WORD _ a _", Kind.COSMETIC),
        ("Word: {x}", "_a_", "Word: _A_", Kind.WRONG_VALUE),
        ("Word: {x}", "_a_", "Word: _a__", Kind.WRONG_VALUE),
        ("Word: {x}", "___", "Word:", Kind.WRONG_VALUE),
        ("Tried: {x}", ["a", "b"], "Used a, b", Kind.REWORDED),
        ("Tried: {x}", ["a", "b"], "Tried: a b b", Kind.WRONG_VALUE),
        ("Tried: {x}", [], "Tried: ['a']", Kind.WRONG_VALUE),
        ("Tried: {x}", [], "Tried: none", Kind.REWORDED),
    ],
)
def test_wording_is_told_from_values(template, value, printed, kind):
    assert kind_of(value, printed, template) is kind


def kind_of(value, printed, template="Result: {x}"):
    phrase = Phrase(Say(say=Template(template, "here")))
    step = phrase.step(0, "rule")
    forms = phrase.forms(lambda hole: (raw := hole.expr({"x": value}), hole.show(raw)))
    return Wording([step]).compare(step, forms, printed).kind


WORDS = st.text("abcXYZ ()!,", max_size=20)


@given(st.integers(-(10**9), 10**9), WORDS, WORDS)
def test_any_words_round_the_right_number_are_wording(number, before, after):
    assert kind_of(number, f"{before} {number} {after}") in HOLDS


@given(st.integers(-999, 999), st.integers(-999, 999), WORDS, WORDS)
def test_no_words_make_a_wrong_number_right(number, shown, before, after):
    assert (kind_of(number, f"{before} {shown} {after}") in HOLDS) == (shown == number)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=5), st.lists(st.integers(0, 9), max_size=5))
def test_a_list_needs_its_items_in_order_whatever_is_between_them(items, shown):
    assert (kind_of(items, f"Result: {' | '.join(map(str, shown))}") in HOLDS) == (shown == items)


def test_a_huge_float_is_the_same_however_it_is_spelt_and_a_huge_integer_is_exact():
    assert kind_of(9.85050154909862e114, f"It is {9.85050154909862e114:.2f}") in HOLDS
    assert kind_of(3**60, f"It is {float(3**60)}") not in HOLDS
    assert kind_of(3**100, f"It is {3**100 + 1}") not in HOLDS
