"""Where each clue can be read, as the renderer measures it.

The bound for "illegible" is so low because a strong model reads bold digits of 4 px.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from levels.boxes import WHOLE, centred, contains, longer_side
from levels.errors import LevelError
from levels.picture import DEFAULT_SIZE
from levels.question import Sighting
from levels.scenes.camera import Camera, box_around
from levels.scenes.mesh import cos_sin
from levels.scenes.render.world import World

# A clue's detail, in pixels of a picture of the default size. No view shows one between the two.
# The lower one is low because a strong model reads bold digits of 4 px. So a `detail` is from
# 0.012 to 0.018 m, or `SMALL_PRINT`.
LEGIBLE, ILLEGIBLE = 10, 2.7
# The share of a clue that nothing may cover.
UNCOVERED = 0.97
# The cosine of the most oblique angle from which a face is read.
_FACING = 0.5
# A window may cut off this much of a clue's width and height, which is its margin.
_MARGIN = 0.15
_PROBE = 40


def sightings(
    world: World, cameras: Mapping[str, Camera], lookalikes: bool = False
) -> Iterator[Sighting]:
    """For each needed clue, every view in which it is legible, with a zoom or without."""
    things = enumerate(world.room.things)
    clues = [number for number, thing in things if thing.needed or (lookalikes and thing.detail)]
    centres = world.bounds[clues].mean(1)
    for view, camera in cameras.items():
        spots, depths = camera.project(centres)
        for n in np.flatnonzero((depths > 0.05) & (np.abs(spots - 0.5) < 0.5).all(1)):
            if found := _sighting(world, clues[n], view, camera, float(depths[n])):
                yield found


def clue_name(world: World, clue: int) -> str:
    return f"{world.room.things[clue].name} {clue}"


def smallest_sets(
    world: World, found: Sequence[Sighting], close_ups: Sequence[str]
) -> tuple[tuple[str, ...], ...]:
    """The smallest sets of close-ups in which every needed clue can be read."""
    options = {clue_name(world, n): set[str]() for n, t in enumerate(world.room.things) if t.needed}
    for sighting in found:
        options[sighting.clue] |= {sighting.view} & set(close_ups)
    if hidden := [clue for clue, views in options.items() if not views]:
        raise LevelError(f"no close-up shows the clue {hidden[0]!r} legibly")
    sets = {frozenset(views) for views in product(*set(map(frozenset, options.values())))}
    smallest = (views for views in sets if not any(other < views for other in sets))
    return tuple(sorted(tuple(view for view in close_ups if view in views) for views in smallest))


def _sighting(world: World, clue: int, view: str, camera: Camera, depth: float) -> Sighting | None:
    thing = world.room.things[clue]
    (cos, sin), to_eye = cos_sin(thing.pose.turn), camera.eye - world.bounds[clue].mean(0)
    facing = (to_eye[0] * sin + to_eye[2] * cos) / math.hypot(*to_eye)
    span = round(thing.detail * facing * DEFAULT_SIZE / (camera.spread * depth) / LEGIBLE, 4)
    box = box_around(camera.project(world.corners(clue).astype(float))[0])
    if facing < _FACING or not contains(WHOLE, box) or span < longer_side(box):
        return None
    lens = camera.lens(_PROBE, box)
    alone = np.count_nonzero(world.ids(lens, [clue]) == clue)
    if np.count_nonzero(world.ids(lens) == clue) < UNCOVERED * max(int(alone), 1):
        return None
    core = centred(box, (box[2] - box[0]) * (1 - _MARGIN), (box[3] - box[1]) * (1 - _MARGIN))
    left, top, right, bottom = (round(edge + 1e-9, 4) for edge in core)
    name = clue_name(world, clue)
    return Sighting(clue=name, view=view, box=(left, top, right, bottom), span=float(span))
