"""The built-in themes keep the limits that `Theme` states, in every form."""

from random import Random

import numpy as np
import pytest

from levels.scenes.camera import Camera
from levels.scenes.mesh import GLOW, NORMALS, ROLES, UVS, linear
from levels.scenes.render.world import NOTHING, World
from levels.scenes.spec import Room, Thing
from levels.scenes.textures import mipmaps
from levels.scenes.theme import CORNICE, FORMS, LOCK_AT, RELIEF, built_in_themes, get_theme

SIDES = (4.6, 8.0, 5.4, 7.8, 6.2, 7.0)
SLACK = 2e-4


@pytest.fixture(params=built_in_themes())
def theme(request):
    return get_theme(request.param)


def forms(*kinds):
    return [Thing(kind, form=form) for kind in dict.fromkeys(kinds) for form in range(FORMS)]


def shells(theme):
    """Each form at the largest size, where it has most triangles, and at one other."""
    sizes = [(form, side) for form in range(FORMS) for side in {SIDES[form], max(SIDES)}]
    return [
        (Thing(theme.shell, (side, side, theme.height), form=form), side) for form, side in sizes
    ]


def decor(theme):
    return forms(theme.door, theme.window, theme.lamp, *theme.rugs, *theme.hangings)


def faces(mesh):
    return mesh.corners.reshape(-1, 3, 3)


def test_colours(theme):
    assert theme.height >= 2.8
    assert len(set(theme.palettes)) >= 4 and len(set(theme.tints)) >= 10
    assert {len(palette) for palette in theme.palettes} == {len(ROLES) - 1}
    assert all(max(linear(colour)) > 0.05 for each in theme.palettes for colour in each)


def test_a_shell_keeps_to_its_walls_and_leaves_room_for_the_lamp(theme):
    for shell, side in shells(theme):
        assert len(shell.mesh.triangles) <= 7000
        points = shell.mesh.corners
        near, far = np.sort(side / 2 - np.abs(points[:, ::2]), axis=1).T
        wall = (far > 0.12 + SLACK) & (points[:, 1] > SLACK) & (points[:, 1] < CORNICE - SLACK)
        assert (near[wall] <= RELIEF + SLACK).all()
        assert (near[wall & (points[:, 1] > 1.3)] <= 0.01).all()
        low, high = faces(shell.mesh).min(1), faces(shell.mesh).max(1)
        central = ((low[:, ::2] < 0.45) & (high[:, ::2] > -0.45)).all(1) & (high[:, 1] > SLACK)
        assert low[central, 1].min() >= theme.height - 0.01


def test_a_shell_has_no_gaps(theme):
    for shell, _ in shells(theme)[:3]:
        world = World(Room((shell,), theme.palettes[0], theme.lighting, (0, 2, 0)))
        for way in ((0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)):
            assert NOTHING not in world.ids(Camera((0.31, 1.6, 0.57), *way, 2).lens(96))


def test_a_door_is_flat_and_clear_around_the_lock(theme):
    for door in forms(theme.door):
        (left, bottom, back), (right, top, _) = door.mesh.bounds
        assert right - left <= 1.25 and abs(left + right) < 0.01 and top <= CORNICE
        assert abs(bottom) <= SLACK and abs(back) <= SLACK
        low, high = (end(faces(door.mesh) - LOCK_AT, 1) for end in (np.min, np.max))
        near = ((low[:, :2] < 0.22) & (high[:, :2] > -0.22)).all(1)
        assert high[near, 2].max() == pytest.approx(0, abs=SLACK)


def test_only_a_windows_pane_glows(theme):
    for window in forms(theme.window):
        (left, _, back), (right, top, _) = window.mesh.bounds
        assert right - left <= 1.5 and abs(left + right) < 0.01 and top <= CORNICE
        assert abs(back) <= SLACK
        pane = window.mesh.triangles[window.mesh.triangles[:, GLOW] > 0]
        assert pane[:, NORMALS:UVS].reshape(-1, 3).tolist() == [[0, 0, 1]] * 6
        assert pane[:, 2].min() > RELIEF


def test_a_lamp_hangs_from_the_ceiling_with_one_light(theme):
    for lamp in forms(theme.lamp):
        (left, bottom, _), (right, top, _) = lamp.mesh.bounds
        (light,) = lamp.mesh.glows
        assert bottom >= -0.75 and -0.75 < light.centre[1] < 0
        # A chain's last link may end inside the ceiling.
        assert -SLACK <= top <= 0.01 and max(-left, right) <= 0.5


def test_rugs_lie_on_the_floor(theme):
    assert len(theme.rugs) >= 2
    for rug in forms(*theme.rugs):
        low, high = np.array(rug.mesh.bounds)
        assert (high <= (1.3, 0.01, 1.3)).all() and (low >= (-1.3, 0, -1.3)).all(), rug


def test_hangings_touch_the_wall(theme):
    assert len(set(theme.hangings)) >= 6
    for hanging in forms(*theme.hangings):
        low, high = np.array(hanging.mesh.bounds)
        assert (high - low <= (1.1, 0.8, 0.25)).all(), hanging
        assert np.abs([low[0] + high[0], low[1], low[2]]).max() <= SLACK, hanging
        assert all(0.8 <= light.reach <= 1.5 for light in hanging.mesh.glows), hanging


def test_kinds_vary_with_their_randomness_alone(theme):
    seen = {}
    for thing in decor(theme):
        assert np.isfinite(thing.mesh.triangles).all(), thing
        seen.setdefault(thing.kind, set()).add(
            (thing.mesh.triangles.tobytes(), thing.mesh.textures)
        )
    for kind, variants in seen.items():
        assert len(variants) >= 3, kind
        assert np.array_equal(kind(Random(1)).triangles, kind(Random(1)).triangles), kind


def test_textures_are_bounded(theme):
    things = [*decor(theme), *(shell for shell, _ in shells(theme))]
    textures = {texture for thing in things for texture in thing.mesh.textures}
    sizes = np.array([mipmaps(texture).levels[0, 1:] for texture in textures])
    assert sizes.max() <= 512 and 4 * sizes.prod(1).sum() <= 8 * 2**20


def test_themes_share_no_architecture():
    themes = [get_theme(name) for name in built_in_themes()]
    for part in ("shell", "door", "window", "lamp"):
        assert len({getattr(theme, part) for theme in themes}) == len(themes)
    assert len({kind for theme in themes for kind in theme.hangings}) >= 20
