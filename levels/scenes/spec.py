"""A room as data: things with a kind, parameters and a pose, and the light that falls on them."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from levels.scenes.camera import Camera
from levels.scenes.kept import art_mesh, clue_mesh
from levels.scenes.mesh import Mesh, Point, cos_sin, rounded

# Takes its own randomness and then a thing's parameters. Its name is the kind's.
Kind = Callable[..., Mesh]


class Pose(NamedTuple):
    at: Point = (0, 0, 0)
    turn: float = 0
    """About the vertical, anticlockwise from above."""

    def point(self, x: float = 0, y: float = 0, z: float = 0) -> Point:
        """Where a point of something in this pose lies."""
        cos, sin = cos_sin(self.turn)
        left, up, front = self.at
        return rounded((left + cos * x + sin * z, up + y, front - sin * x + cos * z))

    def then(self, at: Point = (0, 0, 0), turn: float = 0) -> "Pose":
        """A pose that is given relative to this one."""
        return Pose(self.point(*at), round(self.turn + turn, 2))

    def camera(self, camera: Camera) -> Camera:
        """One that is given relative to this pose."""
        eye, turn = self.then(camera.eye, camera.turn)
        return camera._replace(eye=eye, turn=turn)


class Thing(NamedTuple):
    kind: Kind
    params: tuple[Any, ...] = ()
    pose: Pose = Pose()
    form: int = 0
    """Seeds the variation within its kind. Forms are few, so that meshes can be kept."""
    tint: str = "#ffffff"
    piece: int | None = None
    """The id of the furniture that it is, or stands on."""
    casts: bool = True
    """False for what stands between a light and the room: walls, lamp shades, window panes."""
    detail: float = 0
    """For a clue: the size of the finest thing that must be made out, like a letter's height."""
    gist: float = 0
    """For a clue whose largest feature gives something away: the size of that."""
    needed: bool = False
    """Whether the answer depends on this clue. Those that are not needed are look-alikes."""

    @property
    def name(self) -> str:
        return self.kind.__name__.strip("_").replace("_", " ")

    @property
    def mesh(self) -> Mesh:
        return (clue_mesh if self.detail else art_mesh)(self.kind, self.form, self.params)

    def within(self, pose: Pose) -> "Thing":
        return self._replace(pose=pose.then(*self.pose))

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Thing":
        return self.within(Pose((x, y, z)))


class Place(NamedTuple):
    """Somewhere that has a close-up."""

    view: str
    camera: Camera
    piece: int
    corners: tuple[Point, ...]
    """Of the space that the close-up is about."""


class Lighting(NamedTuple):
    """Colours, each with its strength."""

    lamp: tuple[str, float] = ("#ffe9c8", 1.0)
    sun: tuple[str, float] = ("#fff2d8", 1.0)
    sky: tuple[str, float] = ("#e4ebff", 0.5)
    """The soft light from above. `ground` is that from below."""
    ground: tuple[str, float] = ("#ffe2c4", 0.38)
    glow: tuple[str, float] = ("#ffc078", 1.0)


@dataclass(frozen=True, eq=False)
class Room:
    """The origin is the middle of the floor."""

    things: tuple[Thing, ...]
    palette: tuple[str, ...]
    """A colour for each of `ROLES` but the last."""
    lighting: Lighting
    lamp: Point
    window: tuple[Point, ...] = ()
    """The sun, and the top left, top right and bottom left of the pane, seen from outside."""
    places: tuple[Place, ...] = ()

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.plain()).encode()).hexdigest()

    def plain(self) -> tuple[Any, ...]:
        """Everything in it, with kinds by name."""
        things = tuple((thing.name, *thing[1:]) for thing in self.things)
        return things, self.palette, self.lighting, self.lamp, self.window, self.places

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Room) and self.digest == other.digest
