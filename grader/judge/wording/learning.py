"""Learns, from all of a program's runs, the frames in which it prints each step.

A value stands in the same place in every run. So of the frames that fit a line, the one meant is
the one that fits most lines, and then the one that is most often right. Of the lines in a turn, the
step's is the one whose frame is most often right. Words that come as often without the step do not
announce it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from grader.judge.bounds import TELLING, WAYS
from grader.judge.model import Form, Role, Step
from grader.judge.observations import DERAILING, HOLDS, Kind, Observation
from grader.judge.wording.frames import Frame, fits, placings, shaped
from grader.judge.wording.wording import Learnt, Wording, is_meant

Turn = Sequence[Observation]
# What was due, the text that was taken for it, and the turn's extra lines, which might be it too.
Sighting = tuple[tuple[Form, ...], tuple[str, ...]]

_PRINTED = HOLDS | {Kind.WRONG_VALUE, Kind.WRONG_LINE, Kind.UNMET}


def learn(steps: Sequence[Step], turns: Iterable[Turn]) -> Wording:
    handout = Wording(steps)
    sightings: dict[Step, Counter[Sighting]] = defaultdict(Counter)
    # For each kind of turn, the steps that were due in it, and its lines.
    screens: Counter[tuple[frozenset[Step], frozenset[str]]] = Counter()
    inexact = set()
    for turn in turns:
        extras = [seen.actual or "" for seen in turn if seen.kind is Kind.EXTRA]
        extras = [text for text in extras if text.strip() and not handout.owners(text)][:WAYS]
        is_derailed = any(seen.kind in DERAILING - {Kind.WRONG_TURN} for seen in turn)
        lines = [seen for seen in turn if seen.kind in _PRINTED and seen.actual is not None]
        for seen in lines:
            text = seen.actual or ""
            is_sure = seen.kind in (Kind.EXACT, Kind.COSMETIC)
            if seen.due and (is_sure or not is_derailed):
                others = () if is_sure or seen.step.role is Role.ASK else extras
                sightings[seen.step][seen.due.forms(text), (text, *others)] += 1
                inexact |= {seen.step} if seen.kind is not Kind.EXACT else set()
        due = frozenset(
            seen.step for seen in turn if seen.kind in _PRINTED or seen.kind is Kind.MISSING
        )
        screens[due, frozenset([*extras, *(seen.actual or "" for seen in lines)])] += 1
    learnt = {
        step: _frames(step, own, screens, handout)
        for step, own in sightings.items()
        if step in inexact
    }
    # A step that has only ever had the handout's words is known to have no others.
    learnt |= {
        step: Learnt((Frame(shaped(step.words[0]), ()),)) for step in sightings.keys() - inexact
    }
    return Wording(steps, dict(sorted(learnt.items(), key=lambda pair: pair[0].number)))


def _frames(
    step: Step,
    sightings: Counter[Sighting],
    screens: Counter[tuple[frozenset[Step], frozenset[str]]],
    handout: Wording,
) -> Learnt:
    found = {
        (forms, text): [
            way.frame for form in forms for way in placings(form, text, strict=step.is_strict)
        ]
        for forms, texts in sightings
        for text in texts
    }
    right: Counter[Frame] = Counter()
    taken: Counter[Frame] = Counter()
    for (forms, texts), count in sightings.items():
        right.update({frame: count for text in texts for frame in found[forms, text]})
        taken.update(dict.fromkeys(found[forms, texts[0]], count))
    likely = sorted(right, key=lambda frame: (-right[frame], -taken[frame]))[:WAYS]
    every_text = {text for _, text in found}
    fitting = {frame: {text for text in every_text if fits(frame.words, text)} for frame in likely}
    ranked = sorted(likely, key=lambda frame: -len(fitting[frame]))
    meant = {
        frame
        for (_, text), frames in found.items()
        for frame in frames
        if frame in fitting
        and is_meant(frame, [usual for usual in ranked if text in fitting[usual]])
    }
    foreign = _varying_stand_ins(step, found, likely)
    own, open_sightings = [], list(sightings)
    for frame in (frame for frame in likely if frame in meant and frame not in foreign):
        covered = [texts for _, texts in open_sightings if not fitting[frame].isdisjoint(texts)]
        is_hidden = any(fitting[frame] & fitting[other] for other in own)
        if (covered or is_hidden) and _announces(step, frame, screens, handout):
            own.append(frame)
            open_sightings = [(f, t) for f, t in open_sightings if fitting[frame].isdisjoint(t)]
        elif fitting[frame]:
            foreign.add(frame)
    return Learnt(tuple(frame for frame in ranked if frame in own), frozenset(foreign))


def _varying_stand_ins(
    step: Step, found: dict[tuple[tuple[Form, ...], str], list[Frame]], likely: list[Frame]
) -> set[Frame]:
    """`None` may stand where an empty or optional value belongs, but what varies is a value."""
    holed = [*map(shaped, step.words), *(f.words for f in likely if None not in f.places)]
    stand_ins = defaultdict(set)
    for (_, text), frames in found.items():
        if frames and all(None in frame.places for frame in frames):
            words = next((words for words in holed if words[1:] and fits(words, text)), None)
            if words and _letters(frames[0].words) != _letters(words):
                stand_ins[words].add(frames[0])
    return {frame for frames in stand_ins.values() if len(frames) > 1 for frame in frames}


def _letters(words: Sequence[str]) -> str:
    return "".join(filter(str.isalpha, "".join(words)))


def _announces(
    step: Step,
    frame: Frame,
    screens: Counter[tuple[frozenset[Step], frozenset[str]]],
    handout: Wording,
) -> bool:
    """Whether the frame comes with this step clearly more often than with any rival."""
    if any(_letters(frame.words) == _letters(shaped(words)) != "" for words in step.words):
        return True
    groups: list[Step | None] = [step, *step.rivals]
    groups += [None] * (step.is_outcome and not step.has_values)
    turns: Counter[Step | None] = Counter()
    hits: Counter[Step | None] = Counter()
    for (due, texts), count in screens.items():
        within = (
            [step] if step in due else [group for group in groups if group is None or group in due]
        )
        turns.update(dict.fromkeys(within, count))
        if within and any(fits(frame.words, text) for text in texts):
            hits.update(dict.fromkeys(within, count))
    rate = hits[step] / turns[step]
    # Two prompts may share their words, if they always do.
    if step.role is Role.ASK and rate == 1:
        return True
    return all(hits[group] / turns[group] < TELLING * rate for group in turns if group is not step)
