"""Learns, from all of a program's runs, the frames in which it prints each step.

A value stands in the same place in every run. So of the frames that fit a line, the one meant is
one that is right wherever it fits, or else the one that fits most lines, and then the one that is
most often right. Of the lines in a turn, the step's is the one whose frame is most often right.
Words that come as often without the step do not announce it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from itertools import chain, pairwise, takewhile

from msgspec.structs import replace

from grader.judge.bounds import CONFIRMATIONS, RUNS_TO_GUESS_AT_HINTS, TELLING, WAYS
from grader.judge.due import Form, Role, Step
from grader.judge.observations import HOLDS, LAST_FAULTS, Kind, Observation
from grader.judge.wording.frames import (
    Frame,
    fits,
    has_words,
    letters,
    placings,
    shape,
    shaped,
    share_kept,
)
from grader.judge.wording.wording import Habit, Learnt, Wording, is_meant, twins_of
from grader.text import shared_start

# What was due, and the text that was taken for it, followed by others that might be it.
Sighting = tuple[tuple[Form, ...], tuple[str, ...]]
# The steps that were due in a turn, the lines that were taken for them, the extra lines, and the
# step at which it ended.
Outline = tuple[frozenset[Step], frozenset[str], frozenset[str], Step]

_PLAIN_FAULTS = {Kind.WRONG_VALUE, Kind.STRAY}
_DUE = HOLDS | {Kind.WRONG_VALUE, Kind.WRONG_LINE, Kind.UNMET, Kind.MISSING}


def learn(steps: Sequence[Step], runs: Sequence[Sequence[Sequence[Observation]]]) -> Wording:
    handout = Wording(steps)
    sightings: dict[Step, Counter[Sighting]] = defaultdict(Counter)
    doubtful: dict[Step, Counter[Sighting]] = defaultdict(Counter)
    outlines: Counter[Outline] = Counter()
    passed_over = set()
    known = {seen.step for turn in chain(*runs) for seen in turn if seen.kind in HOLDS}
    unsure = {seen for run in runs for seen in _open_hints(run)}
    loose = {shape(seen.actual or "") for turn in chain(*runs) for seen in turn if _is_loose(seen)}
    for turn in (_as_if_right(turn, known) for turn in chain(*runs)):
        passed_over |= {
            seen.state.due()[0].step for seen in turn if seen.kind is Kind.WRONG_TURN and seen.state
        }
        extras = [seen.actual or "" for seen in turn if seen.kind in (Kind.EXTRA, Kind.STRAY)]
        extras = [text for text in extras if text.strip() and not handout.owners(text)][:WAYS]
        lines = {
            seen: "" if seen.kind is Kind.MISSING else seen.actual or ""
            for seen in turn
            if seen.kind in _DUE and seen.step.words
        }
        wrong = (seen.offset for seen in turn if seen.kind is Kind.WRONG_TURN)
        turned = {
            seen
            for offset in wrong
            for seen in lines
            if seen.offset == offset and seen.kind is Kind.REWORDED
        }
        # What is due after a question that was left out rests on a reply that nobody typed.
        asked = takewhile(lambda x: (x.kind, x.step.role) != (Kind.MISSING, Role.ASK), lines)
        turned.update(x for x in list(lines)[len(list(asked)) :] if x.kind is Kind.REWORDED)
        for seen, text in lines.items():
            if seen.kind not in (Kind.EXACT, Kind.COSMETIC) and handout.is_anothers(
                seen.step, text
            ):
                continue  # The handout's words for another step are never learnt for this one.
            if seen in unsure and len(runs) < RUNS_TO_GUESS_AT_HINTS:
                continue
            is_sure = seen.kind in (Kind.EXACT, Kind.COSMETIC)
            if seen.due and (is_sure or turn[-1].kind not in LAST_FAULTS - {Kind.STOPPED}):
                is_fixed = is_sure or seen.step.role is Role.ASK
                others = () if is_fixed else (*extras, *_elsewhere(seen, lines, loose, handout))
                (doubtful if seen in turned or seen in unsure else sightings)[seen.step][
                    seen.due.forms(text), (text, *others)
                ] += 1
        due = frozenset(seen.step for seen in lines)
        outlines[due, frozenset(lines.values()), frozenset(extras), turn[-1].step] += 1
    # New words after a wrong turn may be misread, so they count only where there are no others.
    sightings = doubtful | sightings
    printed = {
        step
        for step, own in sightings.items()
        if any(texts[0] for _, texts in own) or step.role is Role.ASK
    }
    learnt = {step: _frames(step, own, outlines) for step, own in sightings.items()}
    for due in {due for due, *_ in outlines}:
        # Words in which one step of a turn is always right only pass for another's by chance.
        sure = {words for step in due & learnt.keys() for words in learnt[step].always_right}
        learnt |= {step: learnt[step].without(sure) for step in due & learnt.keys() if sure}
    habits: set[Habit] = {
        (step, Kind.MISSING) for step in (sightings.keys() | passed_over) - printed
    }
    faults = Counter(
        habit
        for run in runs
        for habit in {(seen.step, seen.kind) for seen in chain(*run) if seen.kind in _PLAIN_FAULTS}
    )
    # A value that a silent branch sets may be that branch's fault, which only a search can find.
    silent = {name for step in steps if step.is_silent and step.rule for name in step.value_spoils}
    common = (habit for habit, count in faults.items() if 2 * count > len(runs))
    habits.update((step, kind) for step, kind in common if silent.isdisjoint(step.reads))
    return Wording(steps, learnt, frozenset(habits))


def _is_loose(seen: Observation) -> bool:
    """Whether a line was taken for a step that its values do not bear out."""
    is_unchecked = seen.kind is Kind.REWORDED and not seen.step.has_values
    return seen.step.role is Role.SAY and (is_unchecked or seen.kind not in HOLDS)


def _elsewhere(
    seen: Observation, lines: Mapping[Observation, str], loose: Set[str], handout: Wording
) -> list[str]:
    """The lines that may be this one, out of order. None is more like the step it was taken for."""
    if seen.step.is_row or not seen.step.has_values:
        return []
    return [
        text
        for other, text in lines.items()
        if other is not seen and text and shape(text) in loose and not handout.owners(text)
        if share_kept(seen.step.fixed_text, text) >= share_kept(other.step.fixed_text, text)
    ][:WAYS]


def _open_hints(run: Sequence[Sequence[Observation]]) -> list[Observation]:
    """Until a game's end gives its secret away, a hint in new words may be any of its rivals."""
    if run[-1][-1].step.role is Role.END:
        return []
    reworded = (seen for seen in chain(*run) if seen.kind is Kind.REWORDED)
    return [x for x in reworded if x.step.by_chance and x.step.formulas and not x.step.has_values]


def _as_if_right(turn: Sequence[Observation], known: set[Step]) -> Sequence[Observation]:
    """A plain line that wrong turns always pass over is taken to be due after all.

    New words in its place may be its own, learnt for another line from a mistake in the first runs.
    If there are none it is missing, which shows that the extra lines are not its words either.
    """
    for number, (test, line) in enumerate(pairwise(turn)):
        due = test.state.due()[0] if test.kind is Kind.WRONG_TURN and test.state else None
        if due and due.step.role is Role.SAY and not (due.step in known or due.step.has_values):
            if line.kind is Kind.REWORDED and due.step in line.step.rivals:
                return (*turn[:number], replace(line, step=due.step, due=due), *turn[number + 2 :])
            return (Observation(Kind.MISSING, due.step, due=due), *turn)
    return turn


def _frames(step: Step, sightings: Counter[Sighting], outlines: Counter[Outline]) -> Learnt:
    if all(forms and texts[0] == forms[0].text for forms, texts in sightings):
        return Learnt((Frame(shaped(step.words[0]), ()),))
    found = {
        (forms, text): [
            way.frame for form in forms for way in placings(form, text, strict=step.is_strict)
        ]
        for forms, texts in sightings
        for text in texts
        if text or step.role is Role.ASK
    }
    right: Counter[Frame] = Counter()
    taken: Counter[Frame] = Counter()
    for (forms, texts), count in sightings.items():
        right.update({frame: count for text in texts for frame in found.get((forms, text), ())})
        taken.update(dict.fromkeys(found.get((forms, texts[0]), ()), count))
    likely = sorted(right, key=lambda frame: (-right[frame], -taken[frame]))[:WAYS]
    every_text = {text for _, text in found}
    fitting = {frame: {text for text in every_text if fits(frame.words, text)} for frame in likely}

    def is_sure(frame: Frame) -> bool:
        fitted = sum(n for (_, texts), n in sightings.items() if texts[0] in fitting[frame])
        return taken[frame] == fitted > CONFIRMATIONS

    ranked = sorted(likely, key=lambda frame: (not is_sure(frame), -len(fitting[frame])))
    meant = {
        frame
        for (_, text), frames in found.items()
        for frame in frames
        if is_meant(frame, [usual for usual in ranked if text in fitting[usual]])
    }
    foreign, own, unexplained = (
        _varying_stand_ins(step, found, likely),
        list[Frame](),
        list(sightings),
    )
    # A line that is mostly missing may have been taken for any other.
    is_rare = (
        2 * sum(count for (_, texts), count in sightings.items() if texts[0]) < sightings.total()
    )
    for frame in (frame for frame in likely if frame in meant - foreign and fitting[frame]):
        rest = [(forms, texts) for forms, texts in unexplained if fitting[frame].isdisjoint(texts)]
        is_needed = len(rest) < len(unexplained) or any(
            fitting[frame] & fitting[other] for other in own
        )
        if not (is_needed and _announces(step, frame, outlines, is_rare)):
            foreign.add(frame)
        # A line that was never taken for the step is believed only if it is always right for it.
        elif taken[frame] or (step.has_values and right[frame] == sightings.total() > 1):
            own.append(frame)
            unexplained = rest
    own = [frame for frame in ranked if frame in own]
    if (common := _in_common(own)) and _announces(step, common, outlines, is_rare):
        own.append(common)
    always = (x.words for x in own if step.has_values and right[x] == sightings.total() > 1)
    worded = frozenset(words for words in always if has_words("".join(words)))
    return Learnt(tuple(own), frozenset(foreign), worded)


def _in_common(frames: Sequence[Frame]) -> Frame | None:
    """Lines with no value due may still show something, such as a name, between the same words."""
    texts = [frame.words[0] for frame in frames if not frame.places]
    start = shared_start(*texts) if texts[2:] else ""
    end = shared_start(*(text[len(start) :][::-1] for text in texts))[::-1] if start else ""
    return (
        Frame((start, end), ()) if start and 2 * len(start + end) > min(map(len, texts)) else None
    )


def _varying_stand_ins(
    step: Step, found: dict[tuple[tuple[Form, ...], str], list[Frame]], likely: list[Frame]
) -> set[Frame]:
    """`None` may stand where an empty or optional value belongs, but what varies is a value."""
    holed = [
        *map(shaped, step.words),
        *(frame.words for frame in likely if None not in frame.places),
    ]
    stand_ins = defaultdict(set)
    for (_, text), frames in found.items():
        if frames and all(None in frame.places for frame in frames):
            words = next((words for words in holed if words[1:] and fits(words, text)), None)
            if words and letters(*frames[0].words) != letters(*words):
                stand_ins[words].add(frames[0])
    return {frame for frames in stand_ins.values() if len(frames) > 1 for frame in frames}


def _announces(step: Step, frame: Frame, outlines: Counter[Outline], is_rare: bool) -> bool:
    """Whether the frame comes with this step clearly more often than with any rival.

    Where two steps are given the same words as often, they are that one's whose own words they keep
    more of, or else the commoner's.
    """
    if any(letters(*frame.words) == letters(*shaped(words)) != "" for words in step.words):
        return True
    if step.is_spare and not any(map(str.isalnum, step.fixed_text + frame.words[0])):
        return True  # One rule of dashes is as good as another.
    # `None` stands for the turns that end as the step's do, and lack it.
    ends = {end for due, _, _, end in outlines if step in due}
    rivals = {
        *(
            rival
            for rival in step.rivals
            if rival.has_values or not step.has_values or step.role is Role.ASK
        ),
        *[None] * (step.is_outcome and not step.has_values),
    }
    if is_rare:
        rivals |= {
            other for due, *_ in outlines for other in due if other.words[0] != step.words[0]
        }
    # A rival that differs only in a number is told apart by that number, and not by the frame.
    twins = twins_of(step) if "0" in frame.words[0] else frozenset()
    turns, taken, extra = (Counter[Step | None]() for _ in range(3))
    for (due, lines, extras, end), count in outlines.items():
        # Two branches may print the same line.
        is_told = any(other in twins or other.words[0] == step.words[0] for other in due)
        others = () if is_told else rivals & {*due, *[None] * (end in ends)}
        groups = dict.fromkeys([step] if step in due else others, count)
        turns.update(groups)
        if groups and any(fits(frame.words, text) for text in lines):
            taken.update(groups)
        elif groups and any(fits(frame.words, text) for text in extras):
            extra.update(groups)
    rate = (taken[step] + extra[step]) / turns[step]
    if step.asks and rate == 1:
        return True  # Two prompts may share their words, if they always do.
    said = min((x for _, lines, *_ in outlines for x in lines if fits(frame.words, x)), default="")

    def claim(own: Step) -> tuple[float, int, int]:
        return share_kept(own.fixed_text, said), taken[own], -own.number

    for rival in turns.keys() - {step}:
        share = taken[rival] / turns[rival]
        is_rivals = (
            rival
            and share >= TELLING * rate
            and (TELLING * share > rate or claim(rival) > claim(step))
        )
        # Numbers that no value accounts for are another line's.
        is_rivals = is_rivals or (
            not rival and "0" in frame.words[0] and taken[rival] > taken[step]
        )
        if is_rivals or extra[rival] / turns[rival] >= TELLING * rate:
            return False
    return True
