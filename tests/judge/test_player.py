"""The judge alone, fed text in place of a program."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.judge.conversation import Conversation, Ending
from grader.judge.observations import FAULTS, SLIPS, Kind
from grader.judge.plan import Plan
from grader.judge.player import Player
from grader.spec.catalog import find_spec

PLANS = {
    name: Plan(find_spec(name), 1)
    for name in ("anagrams", "math_practice", "flashcards", "hangman")
}


def follow(plan, lines):
    run = plan.example(plan.spec.examples[0])
    player = Player(run, replies=[typed for _, typed in lines if typed is not None])
    conversation, text = Conversation(player.respond), ""
    for printed, typed in lines:
        text += printed if typed is not None else printed + "\n"
        if typed is not None:
            if conversation.hear(text, Ending.WAITING) is None:
                return player
            text = ""
    conversation.hear(text, Ending.EXITED)
    return player


def kinds(player):
    return {one.kind for turn in player.worlds[0].turns for one in turn}


@pytest.mark.parametrize("name", PLANS)
def test_the_example_is_accepted_and_needs_every_line(name):
    plan = PLANS[name]
    lines = plan.spec.examples[0].lines
    assert not kinds(follow(plan, lines)) & (FAULTS | SLIPS)
    for index, line in enumerate(lines):
        if line.typed is None:
            assert kinds(follow(plan, lines[:index] + lines[index + 1 :])) & (
                FAULTS | {Kind.OMITTED}
            ), line


def test_worlds_are_merged_after_each_game():
    plan = PLANS["hangman"]
    player = follow(plan, plan.spec.examples[0].lines)
    assert {world.state.variables["word"] for world in player.worlds} == {"python"}
    assert len(player.worlds) <= 2


PIECES = [line.printed for plan in PLANS.values() for line in plan.spec.examples[0].lines[:8]]
JUNK = st.lists(st.sampled_from([*PIECES, "\n", "\n"]) | st.text(max_size=12), max_size=12)


@given(st.sampled_from(list(PLANS)), st.lists(JUNK, max_size=5), st.sampled_from(Ending))
def test_any_output_is_judged_without_an_error(name, turns, last):
    run = PLANS[name].named("random-1")
    player = Player(run)
    for pieces in turns:
        if player.respond("".join(pieces), Ending.WAITING) is None:
            break
    else:
        player.respond("junk\n", last)
    assert kinds(player) & (FAULTS | SLIPS)
