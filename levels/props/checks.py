"""Proof that a prop room is fair, from what its views display and from its pixels."""

from collections.abc import Collection, Mapping
from itertools import combinations

import numpy as np

from levels.art import clue_size
from levels.art.content import CLUE_AREA
from levels.picture import DEFAULT_SIZE, render
from levels.props.catalogue import PAIRS, THINGS, Drawable, compatible
from levels.props.pictures import Displayed
from levels.props.truth import ask, words_in
from levels.question import Fact, Question
from levels.schema import Level, View

# A view, and the object in it. A prop that the player carries has the view "".
Sighting = tuple[str, str]

_NAMES = tuple(thing.name for thing in THINGS)
_CARRIED = {ask("prop_usage", pair.prop).text: pair.prop.name for pair in PAIRS}
# Of the close-up's side, and of its area.
_LEAST_LENGTH, _LEAST_AREA = 0.4, 0.02
_COLOUR_TOLERANCE = 24


def solve(
    question: Question, seen: Mapping[str, Collection[Fact]], unseen: Collection[str] = ()
) -> set[frozenset[Sighting]]:
    """Every pairing that a player could argue for, given the facts of the views seen.

    A pairing in plain sight settles the question. Until then, an unseen view may hold anything.
    """
    known = [(view, name) for view, facts in seen.items() for name in _objects(facts)]
    possible = [(view, name) for view in unseen for name in _NAMES]
    if question.task == "prop_usage":
        carried = [("", name) for text, name in _CARRIED.items() if question.text.startswith(text)]
        candidates = [(one, other) for one in carried for other in known]
        unsure = [(one, other) for one in carried for other in possible]
    else:
        candidates = list(combinations(known, 2))
        unsure = [(one, other) for one in known for other in possible]
    return _plausible(candidates) or _plausible(unsure)


def problems(level: Level, among: Collection[Drawable] = THINGS) -> list[str]:
    """What makes a prop room unfair, judged without its pixels. Empty if nothing does."""
    question, solution = level.exit.question, level.exit.solution
    if question is None or solution is None:
        return ["the exit asks no question"]
    seen = {view.name: view.facts for view in level.views}
    answers = solve(question, seen)
    if len(answers) != 1:
        return [f"the views allow {len(answers)} answers"]
    (answer,) = answers
    views = {view for view, _ in answer if view}
    found = []
    for keys in (solution.keys, *solution.other_keys):
        scene, *named = (synonyms[0] for synonyms in keys)
        if scene not in views or set(named) != {name for _, name in answer}:
            found.append("the keys are not what the views show")
    if [set(needed) for needed in solution.evidence] != [views]:
        found.append("the evidence is not the views that the answer needs")
    for view in sorted(views):
        rest = {name: facts for name, facts in seen.items() if name != view}
        if len(solve(question, rest, [view])) < 2:
            found.append(f"the answer is settled without {view}")
    right = words_in(name for synonyms in solution.keys for name in synonyms)
    right |= words_in(level.view(view).label for view in views)
    if shared := right & words_in(name for foil in solution.foils for name in foil):
        found.append(f"a foil uses the word {min(shared)!r}, which a right reply may use too")
    labels = {view.label.lower() for view in level.views} | words_in(v.label for v in level.views)
    if told := labels & {word.lower() for thing in among for word in thing.words}:
        found.append(f"a label names the object {min(told)!r}")
    return found


def pixel_problems(level: Level, size: int = DEFAULT_SIZE) -> list[str]:
    """The objects that are clipped, covered or too small in the close-ups as drawn."""
    return [
        f"the {name} in {view.name} is {fault}"
        for view in level.views
        for name in _objects(view.facts)
        if (fault := _pixel_fault(view, name, size))
    ]


def guesses(level: Level) -> dict[str, float]:
    """The blind guess that this level makes right, and its chance."""
    return {f"the {dict(level.tags)['pair']}": 1 / len(PAIRS)}


def _objects(facts: Collection[Fact]) -> list[str]:
    return [fact.subject for fact in facts if fact.subject in _NAMES]


def _plausible(candidates: list[tuple[Sighting, Sighting]]) -> set[frozenset[Sighting]]:
    return {
        frozenset((one, other))
        for one, other in candidates
        if one[1] != other[1] and not compatible(one[1], other[1])
    }


def _pixel_fault(view: View, name: str, size: int) -> str | None:
    width, height = clue_size(size)
    painted = np.asarray(Displayed(name=name).paint(width, height), dtype=int)
    solid = painted[..., 3] == 255
    rows, columns = np.nonzero(solid)
    if solid.sum() < _LEAST_AREA * size**2 or (
        max(np.ptp(rows), np.ptp(columns)) < _LEAST_LENGTH * size
    ):
        return "too small"
    if solid[[0, -1]].any() or solid[:, [0, -1]].any():
        return "clipped"
    left, top = round(CLUE_AREA[0] * size), round(CLUE_AREA[1] * size)
    shown = np.asarray(render(view.picture, size), dtype=int)
    difference = shown[top : top + height, left : left + width] - painted[..., :3]
    return "covered" if np.abs(difference[solid]).max() > _COLOUR_TOLERANCE else None
