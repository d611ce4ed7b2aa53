"""The renderer, on rooms small enough to work out by hand."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import levels
from levels.scenes import solids
from levels.scenes.camera import Camera
from levels.scenes.mesh import Paint, join
from levels.scenes.render.world import NOTHING, World
from levels.scenes.spec import Lighting, Pose, Room, Thing
from levels.scenes.textures import Texture

AHEAD = Camera((0, 0, 2), 0, 0, 1)


def square(rng, side, colour="#ffffff"):
    return solids.sheet(side, side, Paint(colour, glow=1))


def floor(rng):
    return solids.sheet(8, 8, Paint("#c0c0c0", gloss=0)).turned(x=-90)


def slab(rng):
    return solids.box(1, 0.05, 1, Paint())


def world(*things, lamp=(0, 3, 0)):
    return World(Room(things, ("#808080",) * 8, Lighting(), lamp))


def test_ids_follow_perspective_and_depth():
    far, near = Thing(square, (1,)), Thing(square, (0.25,)).at(0.125, 0.125, 1)
    expected = np.full((64, 64), NOTHING)
    expected[16:48, 16:48] = 0
    expected[16:32, 32:48] = 1
    assert (world(far, near).ids(AHEAD.lens(64)) == expected).all()
    assert (world(near, far).ids(AHEAD.lens(64))[16:32, 32:48] == 0).all()


def test_a_floor_that_passes_behind_the_camera_ends_at_its_far_edge():
    ids = world(Thing(floor)).ids(Camera((0, 1, 0), 0, 0, 1).lens(64))
    assert (ids[48:] == 0).all() and (ids[:48] == NOTHING).all()


def test_a_zoom_is_the_same_picture_drawn_larger():
    scene = world(Thing(square, (1,), Pose(turn=30)), Thing(square, (0.3,)).at(0.1, 0, 0.7))
    part = scene.ids(AHEAD.lens(128, (0.25, 0.5, 0.75, 0.75)))
    assert part.shape == (64, 128)
    assert (part == scene.ids(AHEAD.lens(256))[128:192, 64:192]).all()


def test_edges_are_anti_aliased():
    row = world(Thing(square, (1 + 1 / 32,))).colours(AHEAD.lens(64))[32, 14:17, 0].astype(int)
    assert row[1] == pytest.approx((row[0] + row[2]) / 2, abs=1) and row[2] - row[0] > 200


@pytest.mark.parametrize("lamp_at", [(0, 3, 0), (3, 2, 0), (-3, 2, 0), (0, 2, 3), (0, 2, -3)])
def test_shadows_fall_away_from_the_lamp(lamp_at):
    between = np.multiply(lamp_at, 0.5).tolist()
    down = Camera((0, 0.5, 0), 0, 90, 0.3).lens(16)
    shaded, lit = (
        world(Thing(floor), Thing(slab, casts=casts).at(*between), lamp=lamp_at)
        .colours(down)
        .mean()
        for casts in (True, False)
    )
    assert shaded < lit - 15


def quarters():
    return Image.fromarray(
        np.kron([[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 0]]], np.full((8, 8, 1), 255)).astype(
            np.uint8
        )
    )


def test_a_texture_is_upright_and_stays_with_its_part_of_a_joined_mesh():
    def poster(rng):
        blank = Paint(texture=Texture(Image.new, ("RGB", (2, 2))))
        picture = solids.sheet(2, 2, Paint(texture=Texture(quarters), glow=1))
        return join(solids.sheet(1, 1, blank).at(z=-1), picture)

    image = world(Thing(poster)).colours(AHEAD.lens(32))
    assert (image[8::16, 8::16] > 128).tolist() == (np.array(quarters())[::8, ::8] > 0).tolist()


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (solids.box(1, 2, 3, Paint()), 6),
        (solids.box(1, 2, 3, Paint(), 0.01).scaled(-1, 1, 1).turned(20, x=40), 6),
        (solids.cylinder(1, 2, Paint(), 64), 2 * np.pi),
        (solids.ball(1, Paint(), 64), 4 / 3 * np.pi),
        (solids.tube([(0, 0, 0), (0, 0, 2)], 1, Paint(), 64), 2 * np.pi),
        (
            solids.extrude(
                [(0, 0), (0, 3), (3, 3), (3, 0)], 2, Paint(), [[(1, 1), (2, 1), (2, 2)]]
            ),
            17,
        ),
    ],
)
def test_solids_are_closed_and_face_outwards(mesh, volume):
    corners = mesh.triangles[:, :9].reshape(-1, 3, 3) + 5
    assert np.linalg.det(corners.astype(float)).sum() / 6 == pytest.approx(volume, rel=0.01)
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert ((faces * mesh.triangles[:, 9:12]).sum(1) > 0).all()


COMPILE = """
import numpy as np
from levels.scenes.render.raster import pose_things as kernel
empty = np.zeros((0, 6))
kernel(np.zeros((0, 32), np.float32), np.zeros(1, int), empty, empty, empty, np.zeros(1, int))
print(sum(kernel.stats.cache_hits.values()))
"""


def test_kernels_are_cached_beside_a_read_only_install_by_processes_that_start_at_once(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(Path(levels.__file__).parent, tmp_path / "levels", ignore=ignored)
    # A file in the folder's place stops root from writing too.
    (copy / "scenes" / "render" / "__pycache__").touch()
    env = {k: v for k, v in os.environ.items() if k not in ("NUMBA_CACHE_DIR", "PYTHONPATH")}
    env |= dict.fromkeys(("XDG_CACHE_HOME", "HOME", "LOCALAPPDATA"), str(tmp_path / "home"))

    def start():
        command = [sys.executable, "-c", COMPILE]
        return subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True)

    for process in [start(), start()]:
        assert process.communicate()[0].strip() in ("0", "1")
    assert list((tmp_path / "home").rglob("*.nbc"))
    assert start().communicate()[0].strip() == "1"
