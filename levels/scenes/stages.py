"""Stages: the spots on furniture that get close-ups, where a puzzle's props may stand.

They are chosen before the puzzle is put on them, so nothing about a stage tells what it holds. No
close-up sees another stage, so each clue belongs to the views of its own.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from levels.errors import LevelError
from levels.picture import DEFAULT_SIZE
from levels.scenes.camera import Camera
from levels.scenes.furnish import Furnished, furnish
from levels.scenes.mesh import Point, Surface, cos_sin
from levels.scenes.spec import Pose, Thing
from levels.scenes.theme import Theme

# The space for props, around the origin of a stage. Each further view adds `STRIDE` to its width.
WIDTH, HEIGHT, DEPTH = 0.40, 0.26, 0.16
STRIDE = 0.36
# The width that a close-up takes in.
FIELD = 0.5
# In a wall view no stage is larger than this, in pixels a metre.
FAR_SCALE = 130
_DISTANCE = 0.72
# The part of a fixture's close-up that no neighbour's door may reach into.
_MIDDLE = 0.9
_ENDS = {1: ("",), 2: ("left", "right"), 3: ("left", "middle", "right")}


class Stage(NamedTuple):
    piece: int
    surface: Surface
    x: float
    z: float
    """Where it is on that surface, from the middle."""
    pose: Pose
    cameras: tuple[Camera, ...]
    """From left to right. Neighbours overlap."""

    def corners(self, view: int | None = None) -> tuple[Point, ...]:
        """Of the space for props: all of it, or that of one view."""
        xs = view_centres(len(self.cameras))
        left, right = (xs[0], xs[-1]) if view is None else (xs[view], xs[view])
        half = WIDTH / 2 if view is None or len(xs) == 1 else STRIDE / 2
        sides = product((left - half, right + half), (0, HEIGHT), (-DEPTH / 2, DEPTH / 2))
        return tuple(self.pose.point(*corner) for corner in sides)

    def narrowed(self, field: float) -> "Stage":
        """With close-ups that take in no more than this."""
        spread = min(self.cameras[0].spread, round(field / _DISTANCE, 4))
        return self._replace(cameras=tuple(each._replace(spread=spread) for each in self.cameras))


class Fixture(NamedTuple):
    """Furniture that a room must have, with close-ups of its own. All is in its own frame."""

    thing: Thing
    cameras: tuple[Camera, ...]
    corners: tuple[Point, ...]
    """Around where it can hold clues."""
    sweep: tuple[Point, ...]
    """Points all over what swings or slides out of it."""


def view_centres(views: int) -> list[float]:
    return [round((view - (views - 1) / 2) * STRIDE, 3) for view in range(views)]


def close_up(target: Pose, pitch: float, field: float, distance: float = _DISTANCE) -> Camera:
    """Looking at a point from its front."""
    cos, sin = cos_sin(pitch)
    eye = target.point(0, distance * sin, distance * cos)
    return Camera(eye, target.turn, pitch, round(field / distance, 4))


def staged_room(
    rng: Random,
    theme: Theme,
    count: int,
    views: int,
    field: float = FIELD,
    fixtures: Sequence[Fixture] = (),
    others: Sequence[int] = (),
) -> tuple[Furnished, list[Stage]]:
    """A room with `count` stages of `views` close-ups each. It grows until they fit.

    `others` gives the number of close-ups of each further stage.
    """
    wanted, places = Counter([*[views] * count, *others]), count * views + sum(others)
    # Fixtures often stand in each other's way, which a larger room seldom mends.
    tries = 2 + len(fixtures)
    for attempt in range(12 * tries):
        steps = max(0, places - 12) // 5 + attempt // tries + len(fixtures) // 2
        side, shelves = round(4.6 + 0.4 * min(steps, 12), 1), min(0.25 + places / 50, 0.9)
        room = furnish(rng, theme, side, shelves, [fixture.thing for fixture in fixtures])
        stages = [stage for each in wanted for stage in _candidates(rng, room, each, field)]
        if chosen := _choose(rng, room, _beside(room, fixtures, stages), wanted):
            return room, chosen
    raise LevelError(f"the furniture of the theme {theme.name} has no room for {places} places")


def labels(room: Furnished, stages: Sequence[Stage]) -> list[str]:
    """A different name for each close-up, from its furniture alone."""
    pieces: dict[str, list[int]] = {}
    for piece in dict.fromkeys(stage.piece for stage in stages):
        pieces.setdefault(room.things[piece].name, []).append(piece)
    on_surface = Counter((stage.piece, stage.surface) for stage in stages)
    found = []
    for stage in stages:
        name = room.things[stage.piece].name
        twins = pieces[name]
        words = [f"{name} {twins.index(stage.piece) + 1}" if len(twins) > 1 else name]
        if sum(piece == stage.piece for piece, _ in on_surface) > 1:
            words.append(stage.surface.name)
        if on_surface[stage.piece, stage.surface] > 1:
            words.append("left" if stage.x < 0 else "right")
        found += [", ".join(filter(None, (*words, end))) for end in _ENDS[len(stage.cameras)]]
    return found


def _candidates(rng: Random, room: Furnished, views: int, field: float) -> Iterator[Stage]:
    width = WIDTH + STRIDE * (views - 1) + 0.07
    for piece, surface in room.surfaces:
        base = room.things[piece].pose.then(surface.centre)
        slack = (surface.width - width) / 2
        fits = slack >= 0 and surface.depth >= 0.235 and surface.headroom >= 0.315
        if not (fits and piece in room.against_walls and 0.44 <= base.at[1] <= 1.61):
            continue
        z = round(surface.depth / 2 - min(surface.depth / 2, 0.13), 3)
        open_above = surface.headroom >= 0.43
        # Under a shelf the camera stays low enough to see the top of a prop.
        steepest = math.degrees(math.atan2(surface.headroom - HEIGHT - 0.02, 0.22))
        for x in (-slack, slack) if slack > 0.33 and views == 1 else (rng.uniform(-slack, slack),):
            pose = base.then((round(x, 3), 0, z))
            pitch = round(min(rng.uniform(14, 22), steepest), 1)
            turn = rng.randint(-12, 12) if views == 1 and open_above and slack > 0.1 else 0
            # At the end of a surface, the camera leans away from whatever closes it.
            turn = -int(math.copysign(turn, x))
            targets = (
                pose.then((at, min(0.115, field / 2), 0), turn) for at in view_centres(views)
            )
            cameras = tuple(close_up(target, pitch, field) for target in targets)
            yield Stage(piece, surface, round(x, 3), z, pose, cameras)


def _beside(room: Furnished, fixtures: Sequence[Fixture], stages: list[Stage]) -> list[Stage]:
    """Those that fixtures neither see nor hide. None if a fixture itself is badly placed."""
    poses = [room.things[piece].pose for piece in room.fixtures]
    cameras = [[*map(pose.camera, f.cameras)] for pose, f in zip(poses, fixtures, strict=True)]
    for fixture, pose, own in zip(fixtures, poses, cameras, strict=True):
        sweep = np.array([[pose.point(*point)] for point in fixture.sweep])
        others = (camera for each in cameras if each is not own for camera in each)
        middles = [camera._replace(spread=_MIDDLE * camera.spread) for camera in others]
        in_place = _seen_from_afar(room, [[pose.point(*c) for c in fixture.corners]])[0]
        if not (stages and in_place) or _seen_by(middles, sweep).any():
            return []
        seen = _seen_by(own, np.array([stage.corners() for stage in stages]))
        stages = [
            stage
            for stage, in_view in zip(stages, seen, strict=True)
            if not (in_view or _seen_by(stage.cameras, sweep).any())
        ]
    return stages


def _choose(rng: Random, room: Furnished, stages: list[Stage], wanted: Counter[int]) -> list[Stage]:
    """Spread over as many pieces as possible, in the order of the walls. None if too few fit."""
    if len(stages) < wanted.total():
        return []
    corners = np.array([stage.corners() for stage in stages])
    usable = _seen_from_afar(room, corners)
    sees = np.array([_seen_by(stage.cameras, corners) for stage in stages])
    order = [n for n in rng.sample(range(len(stages)), len(stages)) if usable[n]]
    turns: Counter[int] = Counter()
    ranks = {}
    for number in order:
        turns[stages[number].piece] += 1
        ranks[number] = -len(stages[number].cameras), turns[stages[number].piece]
    chosen: list[int] = []
    left = wanted.copy()
    for number in sorted(order, key=ranks.__getitem__):
        views = len(stages[number].cameras)
        if left[views] and not (sees[number, chosen].any() or sees[chosen, number].any()):
            chosen.append(number)
            left[views] -= 1
    return [] if left.total() else [stages[number] for number in sorted(chosen)]


def _seen_from_afar(room: Furnished, boxes: ArrayLike) -> np.ndarray:
    """For each box: whether a wall view shows all of it, and none shows it too large."""
    corners = np.asarray(boxes)
    shown, distant = np.zeros(len(corners), bool), np.ones(len(corners), bool)
    for camera in room.cameras:
        within, touches, depths = camera.frames(corners)
        shown |= within
        distant &= ~touches | (DEFAULT_SIZE / camera.spread <= FAR_SCALE * depths)
    return shown & distant


def _seen_by(cameras: Iterable[Camera], corners: np.ndarray) -> np.ndarray:
    return np.asarray(np.any([camera.frames(corners)[1] for camera in cameras], 0))
