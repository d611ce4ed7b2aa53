"""The geometry on which the matching mechanisms rest."""

from random import Random

import numpy as np
import pytest

from levels.scenes import blots
from levels.scenes.mechanisms import cube_figures, nets, shadows, shapes


def net_of(layout):
    rows = layout.split("/")
    return tuple((x, y, c) for y, row in enumerate(rows) for x, c in enumerate(row) if c != ".")


def test_a_cross_folds_with_its_marks_outside():
    seen = nets.corners(net_of(".T../LFRB/.D.."))
    assert {("T", "R", "F"), ("T", "F", "L"), ("D", "F", "R"), ("T", "B", "R")} <= seen
    assert not {("T", "F", "R"), ("T", "D", "F"), ("T", "L", "R")} & seen


@pytest.mark.parametrize("layout", nets.LAYOUTS)
def test_every_layout_closes_and_its_mirror_image_shares_no_corner(layout):
    squares = tuple((x, y, str(n)) for n, (x, y, _) in enumerate(net_of(layout)))
    seen = nets.corners(squares)
    assert len(seen) == 24
    assert not seen & nets.corners(tuple((3 - x, y, mark) for x, y, mark in squares))


def test_cubes_turn_in_24_ways_and_never_into_a_mirror_image():
    assert len({turn.tobytes() for turn in cube_figures.TURNS}) == 24
    screw = (0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)
    mirrored = tuple(sorted((1 - x, y, z) for x, y, z in screw))
    assert screw in cube_figures.poses(screw)
    assert mirrored not in cube_figures.poses(screw)


def test_a_cube_behind_others_is_out_of_sight():
    assert cube_figures.in_sight(((0, 0, 0), (0, 1, 0), (0, 2, 0)))
    assert not cube_figures.in_sight(((0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)))


def test_a_spindle_on_its_head_is_no_look_alike():
    assert shadows.apart(("cone", "ball", "drum"), ("drum", "ball", "funnel")) == 0


@pytest.mark.parametrize("fineness", [1, 3])
def test_however_a_twin_is_turned_its_outline_is_5_mm_from_the_sample(fineness):
    def outline(shape):
        return shapes.blot(Random(0), shape, 0).corners[1::3, :2] @ (1, 1j)

    turns = np.exp(1j * np.radians(np.arange(0, 360, 3)))[:, None, None]
    models, _ = blots.samples(Random(fineness), 6)
    pairs = [(m, twin) for m in models for twin in blots.twins(models, m, fineness)]
    assert len(pairs) >= 12
    for model, twin in pairs:
        gaps = np.abs(outline(model)[:, None] - turns * outline(twin))
        assert np.maximum(gaps.min(1).max(1), gaps.min(2).max(1)).min() >= 0.005
