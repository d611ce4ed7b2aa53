"""A room from above."""

import numpy as np

from levels.picture import Outline, Spot
from levels.scenes.camera import Camera
from levels.scenes.mesh import Point, cos_sin
from levels.scenes.spec import Room, Thing

# Rugs lie below this. Pictures and windows start above the other.
_FLAT, _HUNG = 0.1, 0.3


def outlines(room: Room) -> tuple[Outline, ...]:
    """The walls, and then all that stands on the floor or has a close-up."""
    visited = {place.piece for place in room.places}
    pieces = [
        thing
        for number, thing in enumerate(room.things)
        if number in visited or (thing.piece == number and _stands(thing))
    ]
    return tuple(map(_outline, (room.things[0], *pieces)))


def standpoint(room: Room, camera: Camera) -> tuple[Spot, Spot]:
    for place in room.places:
        if place.camera == camera:
            return _spot(camera.eye), _spot(np.mean(place.corners, 0).tolist())
    # A wall is pictured from across the room, but on a plan its mark belongs on its own side.
    cos, sin = cos_sin(90 * round(camera.turn / 90))
    reach = room.things[0].mesh.size[0] / 2
    near, far = (_spot((-sin * away, 0, -cos * away)) for away in (0.25 * reach, reach))
    return near, far


def _stands(thing: Thing) -> bool:
    (_, bottom, _), (_, top, _) = thing.mesh.bounds
    return thing.pose.at[1] + bottom < _HUNG and top - bottom > _FLAT


def _outline(thing: Thing) -> Outline:
    (left, _, back), (right, _, front) = thing.mesh.bounds
    corners = (left, back), (right, back), (right, front), (left, front)
    return tuple(_spot(thing.pose.point(x, 0, z)) for x, z in corners)


def _spot(point: Point) -> Spot:
    return round(float(point[0]), 2), round(float(point[2]), 2)
