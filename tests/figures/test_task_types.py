"""Every task type: fair, true to its facts, and blind to its own answer."""

from dataclasses import replace
from random import Random

import pytest

from levels import LevelError, load_suite
from levels.figures import make_figure, right_options
from levels.figures.catalogue import DIMENSIONS, TASK_TYPES
from levels.figures.checks import check_task_type
from levels.figures.puzzle import compose
from levels.figures.verify.measures import MEASURES

# The facts that state a count, and the verifier's measure of the same thing.
COUNTED = {
    "straight lines": "lines",
    "regions": "regions",
    "crossings": "crossings",
    "shapes": "marks",
    "cubes": "cubes",
    "dots": "black dots",
    "black dots": "black dots",
    "white dots": "white dots",
    "black cells": "black cells",
    "black groups": "black groups",
    "horizontal lines": "horizontals",
    "vertical lines": "verticals",
}


def test_the_papers_dimensions_and_task_types_are_all_there():
    counts = [sum(t.dimension == name for t in TASK_TYPES.values()) for name in DIMENSIONS]
    assert counts == [3, 3, 3, 5, 6, 2, 1, 1, 1, 2, 2]
    for kind in TASK_TYPES.values():
        assert kind.options in ((6, 8) if kind.dimension in ("mensa", "raven") else (4,))


@pytest.mark.parametrize("name", TASK_TYPES)
def test_one_option_is_right_and_option_only_guessers_stay_at_chance(name):
    levels = load_suite("figures", "train", 48, mechanism=name)
    findings = check_task_type(name, levels, drawn=3)
    assert [f.check for f in findings] == ["solving", "layout", "pixels", "option-only guesses"]
    assert [f.detail for f in findings if not f.passed] == []


@pytest.mark.parametrize("name", TASK_TYPES)
def test_the_same_options_serve_every_answer(name):
    """So no guesser at all, however clever, can beat chance from the options."""
    kind = TASK_TYPES[name]
    for seed in range(2):
        puzzles = [compose(kind, Random(seed), place) for place in range(kind.options)]
        assert len({puzzle.sheet.options for puzzle in puzzles}) == 1
        found = [right_options(puzzle.picture) for puzzle in puzzles]
        assert found == [(letter,) for letter in puzzles[0].sheet.letters]


def test_options_are_dropped_for_every_answer_if_one_has_no_question():
    def make(rng):
        offer = TASK_TYPES["elements"].make(rng)
        # Half of the offers, those that hold 9, can never make it the answer.
        return replace(offer, pose=lambda n: None if n == 9 else offer.pose(n), may_fail=True)

    kind = TASK_TYPES["elements"]._replace(make=make)
    for seed in range(4):
        (options,) = {compose(kind, Random(seed), place).sheet.options for place in range(4)}
        assert sorted(map(len, options)) == [1, 2, 3, 4]


def test_counts_in_the_facts_are_those_of_the_drawing():
    checked = set()
    for name in TASK_TYPES:
        puzzle = make_figure(Random(5), name)
        panels = (*puzzle.sheet.panels, *puzzle.sheet.options)
        for panel, sight in zip(panels, puzzle.shown, strict=True):
            for fact in sight.facts:
                if fact.attribute in COUNTED:
                    assert (MEASURES[COUNTED[fact.attribute]](panel) or 0) == int(fact.value), name
                    checked.add(fact.attribute)
    assert checked == set(COUNTED)


def test_a_puzzle_for_a_room_has_four_options_and_its_own_view():
    for seed in range(8):
        puzzle = make_figure(Random(seed))
        solution = puzzle.solution("scene4")
        assert puzzle.question.options == ("A", "B", "C", "D")
        assert right_options(puzzle.picture) == (solution.answer,)
        assert solution.evidence == (("scene4",),)
    with pytest.raises(LevelError, match="unknown figure mechanism 'spiral'; choose translation"):
        make_figure(Random(0), "spiral")
