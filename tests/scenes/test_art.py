"""Furniture and small things keep the promises that the layout relies on."""

import numpy as np
import pytest

from levels.scenes.art.furniture import CENTREPIECES, FILLERS, FURNITURE, SHELVES
from levels.scenes.art.paints import WOOD
from levels.scenes.art.things import THINGS
from levels.scenes.mesh import join, surface
from levels.scenes.solids import box
from levels.scenes.spec import Thing
from levels.scenes.theme import FORMS, built_in_themes

# Each group's kinds, its greatest width, height and depth, and its most triangles.
GROUPS = {
    "furniture": (FURNITURE, (1.7, 2.2, 0.58), 3000),
    "shelves": (SHELVES, (1.3, 0.35, 0.3), 3000),
    "fillers": (FILLERS, (0.5, 2.2, 0.5), 3000),
    "centrepieces": (CENTREPIECES, (1.4, 0.6, 1.4), 3000),
    "things": (THINGS, (0.45, 0.42, 0.3), 1000),
}
# Inlays and cloths stand this far from a top, at most.
SLACK = 0.004


def kinds_of(group):
    return list(dict.fromkeys(kind for kinds in group.values() for kind in kinds))


def forms(kind):
    return [Thing(kind, form=form).mesh for form in range(FORMS)]


def touches(mesh, low, high):
    """Whether a triangle meets the box: none of the 13 axes that could part them does."""
    half = np.subtract(high, low) / 2
    faces = mesh.corners.reshape(-1, 3, 3) - np.add(low, high) / 2
    faces = faces[((faces.min(1) < half) & (faces.max(1) > -half)).all(1)]
    edges = faces - np.roll(faces, 1, 1)
    crossed = np.cross(edges[:, :, None], np.eye(3)).reshape(-1, 9, 3)
    axes = np.concatenate([crossed, np.cross(edges[:, :1], edges[:, 1:2])], 1)
    spans, reach = axes @ faces.transpose(0, 2, 1), np.abs(axes) @ half
    return bool(((spans.min(2) <= reach) & (spans.max(2) >= -reach)).all(1).any())


def supported(mesh, top):
    """Whether each of a grid of points lies on a triangle at its level."""
    x, y, z = top.centre
    faces = mesh.corners.reshape(-1, 3, 3).astype(float)
    # Twice the slack, for the bevels between planks.
    faces = faces[(np.abs(faces[..., 1] - y) < 2 * SLACK).all(1)][..., ::2]
    steps = np.linspace(-0.5, 0.5, 7)
    points = np.array([(x + a * top.width, z + b * top.depth) for a in steps for b in steps])
    edges, offsets = np.roll(faces, -1, 1) - faces, points[:, None, None] - faces
    turns = edges[..., 1] * offsets[..., 0] - edges[..., 0] * offsets[..., 1]
    return bool(((turns > -1e-7).all(2) & (turns.sum(2) > 1e-7)).any(1).all())


def faults(mesh, top):
    x, y, z = top.centre
    low = x - top.width / 2, y + SLACK, z - top.depth / 2
    high = x + top.width / 2, y + top.headroom - SLACK, z + top.depth / 2
    found = {"unsupported": not supported(mesh, top), "blocked": touches(mesh, low, high)}
    return [name for name, wrong in found.items() if wrong]


def prop_width(mesh, hung=0):
    """The widest surface that is large enough for a prop, within reach, and open to the front."""

    def holds(top):
        x, y, z = top.centre
        low = x - top.width / 2, y + SLACK, z
        hidden = touches(mesh, low, (x + top.width / 2, y + 0.32, 9))
        large = top.width >= 0.48 and top.depth >= 0.24 and top.headroom >= 0.32
        return large and 0.45 <= y + hung <= 1.6 and not hidden

    return max((top.width for top in mesh.surfaces if holds(top)), default=0)


@pytest.mark.parametrize(
    ("group", "kind"),
    [(name, kind) for name, (group, *_) in GROUPS.items() for kind in kinds_of(group)],
)
def test_every_form_fits_rests_and_has_true_surfaces(group, kind):
    _, limits, budget = GROUPS[group]
    meshes = forms(kind)
    for mesh in meshes:
        low, high = mesh.bounds
        assert np.isfinite(mesh.triangles).all()
        assert len(mesh.triangles) <= budget
        assert all(size <= limit for size, limit in zip(mesh.size, limits, strict=True)), mesh.size
        assert low[1] == pytest.approx(0, abs=2e-4)
        assert low[0] == pytest.approx(-high[0], abs=0.01)
        assert all(0.4 <= glow.reach <= (0.9 if group == "things" else 1.8) for glow in mesh.glows)
        assert len({top.name for top in mesh.surfaces}) == len(mesh.surfaces)
        assert not [(top.name, wrong) for top in mesh.surfaces if (wrong := faults(mesh, top))]
    assert len({mesh.triangles.tobytes() for mesh in meshes}) == FORMS


def test_the_surface_checks_catch_planted_faults():
    def check(*parts):
        mesh = join(surface("top", 0.9, 0.4, 0.4).at(y=0.7), *parts)
        return faults(mesh, mesh.surfaces[0]), prop_width(mesh)

    block = box(1, 0.7, 0.5, WOOD)
    assert check(block) == ([], 0.9)
    assert check(block.at(y=-0.02))[0] == ["unsupported"]
    assert check(block.at(0.1))[0] == ["unsupported"]
    # No corner of this rod is inside the surface's box.
    assert check(block, box(0.01, 2, 0.01, WOOD))[0] == ["blocked"]
    assert check(block, box(1, 0.03, 0.02, WOOD).at(0, 0.7, 0.24)) == ([], 0)


@pytest.mark.parametrize("theme", built_in_themes())
def test_every_theme_has_room_for_props(theme):
    widths = np.array([prop_width(mesh) for kind in FURNITURE[theme] for mesh in forms(kind)])
    assert widths.min() > 0
    assert (widths >= 0.85).mean() >= 1 / 2
    assert (widths >= 1.2).mean() >= 1 / 3
    shelves = [mesh for kind in SHELVES[theme] for mesh in forms(kind)]
    assert all(len(mesh.surfaces) == 1 and prop_width(mesh, hung=1) for mesh in shelves)
    assert max(prop_width(mesh, hung=1) for mesh in shelves) >= 1.2


def test_there_are_enough_kinds_each_with_its_own_name():
    assert len(kinds_of(FURNITURE) + kinds_of(SHELVES)) >= 26
    assert len(kinds_of(FILLERS)) >= 10
    assert len(kinds_of(THINGS)) >= 60
    for theme in built_in_themes():
        assert len(set(FURNITURE[theme])) >= 8
        assert len(set(THINGS[theme])) >= 22
        assert FILLERS[theme] and CENTREPIECES[theme]
    names = [kind.__name__ for group, *_ in GROUPS.values() for kind in kinds_of(group)]
    assert len(set(names)) == len(names)
