"""Furnishing an empty room, wall by wall. Each piece gets a stretch of wall to itself."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from levels.scenes.camera import Camera
from levels.scenes.mesh import GLOW, Point, Surface, rounded
from levels.scenes.spec import Kind, Pose, Thing
from levels.scenes.theme import CORNICE, FORMS, RELIEF, Theme

WALLS = ("north", "east", "south", "west")
# The corners are kept for fillers, so that furniture on two walls never meets.
_CORNER = 0.66
_GAP = 0.07
_EYE, _BACK = 1.55, 0.72


@dataclass(frozen=True)
class Furnished:
    things: tuple[Thing, ...]
    door: int
    against_walls: tuple[int, ...]
    """The ids of the furniture and shelves."""
    surfaces: tuple[tuple[int, Surface], ...]
    """With the id of the piece, in whose own frame it lies."""
    cameras: tuple[Camera, ...]
    """One for each of `WALLS`."""
    lamp: Point
    window: tuple[Point, ...]
    fixtures: tuple[int, ...]
    """The ids of the pieces that were asked for. They get no stages."""


def furnish(
    rng: Random, theme: Theme, side: float, shelves: float, fixtures: Sequence[Thing] = ()
) -> Furnished:
    """`shelves` is the chance that a shelf hangs over a low piece, and not a picture."""
    room = _Furnisher(rng, theme, side, shelves)
    shell = Thing(theme.shell, (side, side, theme.height), form=rng.randrange(3), casts=False)
    lamp = room.pick([theme.lamp])._replace(casts=False).at(y=theme.height)
    room.things += [shell, lamp]
    rug = room.pick(theme.rugs)
    middle = Pose((round(rng.uniform(-0.2, 0.2), 2), 0, round(rng.uniform(-0.2, 0.2), 2)))
    room.add(rug, middle.then(turn=rng.choice((0, 90)) + rng.randint(-8, 8)))
    on_rug = middle.then((0, rug.mesh.bounds[1][1], 0), rng.randrange(0, 360, 5))
    room.add(room.pick(theme.centrepieces), on_rug)

    door, window = room.pick([theme.door]), room.pick([theme.window])
    sunny = rng.randrange(1, len(WALLS))
    rows = [[door] * (wall == 0) + [window] * (wall == sunny) for wall in range(len(WALLS))]
    for fixture in fixtures:
        shortest = min(
            rng.sample(rows, len(rows)), key=lambda row: sum(t.mesh.size[0] for t in row)
        )
        shortest.append(fixture)
    for wall, row in enumerate(rows):
        room.line_wall(wall, row, (door, window))
    placed = {thing.kind: number for number, thing in enumerate(room.things)}
    return Furnished(
        things=tuple(room.things),
        door=placed[theme.door],
        against_walls=tuple(room.against_walls),
        surfaces=tuple(room.surfaces),
        cameras=tuple(_wall_camera(rng, wall, side) for wall in range(len(WALLS))),
        lamp=lamp.pose.point(*lamp.mesh.glows[0].centre),
        window=_sunbeam(rng, room.things[placed[theme.window]]),
        fixtures=tuple(placed[fixture.kind] for fixture in fixtures),
    )


class _Furnisher:
    def __init__(self, rng: Random, theme: Theme, side: float, shelves: float) -> None:
        self.rng, self.theme, self.side, self.shelves = rng, theme, side, shelves
        self.things: list[Thing] = []
        self.against_walls: list[int] = []
        self.surfaces: list[tuple[int, Surface]] = []
        self._used: dict[Kind, int] = {}

    def pick(self, kinds: Sequence[Kind], width: float = math.inf) -> Thing:
        """One that fits if any does, of a kind that the room has least of."""
        rng = self.rng
        order = sorted(rng.sample(kinds, len(kinds)), key=lambda kind: self._used.get(kind, 0))
        for kind in order:
            thing = Thing(kind, form=rng.randrange(FORMS), tint=rng.choice(self.theme.tints))
            if thing.mesh.size[0] <= width:
                self._used[kind] = self._used.get(kind, 0) + 1
                break
        return thing

    def add(self, thing: Thing, pose: Pose, ceiling: float = CORNICE) -> int:
        """Nothing that is put on it will reach above `ceiling`."""
        number = len(self.things)
        self.things.append(thing._replace(pose=pose, piece=number))
        for surface in thing.mesh.surfaces:
            room_above = round(ceiling - pose.at[1] - surface.centre[1], 3)
            if (headroom := min(surface.headroom, room_above)) > 0:
                self.surfaces.append((number, surface._replace(headroom=headroom)))
        return number

    def line_wall(self, wall: int, given: list[Thing], built_in: Sequence[Thing]) -> None:
        rng, frame = self.rng, Pose(turn=-90 * wall).then((0, 0, -self.side / 2))
        row, left = list(given), self.side - 2 * _CORNER
        left -= sum(thing.mesh.size[0] + _GAP for thing in row)
        for kinds in (self.theme.furniture, self.theme.fillers):
            while (thing := self.pick(kinds, left - _GAP)).mesh.size[0] <= left - _GAP:
                row.append(thing)
                left -= thing.mesh.size[0] + _GAP
        rng.shuffle(row)
        x, gap = _CORNER - self.side / 2, _GAP + left / len(row)
        for thing in row:
            (low, _, back), _ = thing.mesh.bounds
            width = thing.mesh.size[0]
            if thing in built_in:
                self.add(thing, frame.then((x + gap / 2 - low, 0, 0)))
            else:
                above = self._hang(thing, frame.then((x + (gap + width) / 2, 0, 0)), width + gap)
                pose = frame.then((x + gap / 2 - low, 0, RELIEF + 0.005 - back))
                number = self.add(thing, pose, above)
                self.against_walls += [] if thing in given else [number]
            x += width + gap
        filler, inset = self.pick(self.theme.fillers), 0.38
        if max(filler.mesh.size[::2]) <= 0.5:
            (low, _, back), (high, _, front) = filler.mesh.bounds
            spot = inset - self.side / 2 - (low + high) / 2, 0, inset - (back + front) / 2
            self.add(filler, frame.then(spot))

    def _hang(self, below: Thing, pose: Pose, width: float) -> float:
        """Hang something over a piece, if there is room. Returns the height at which it starts."""
        rng, mesh = self.rng, below.mesh
        clear = max([mesh.size[1] + 0.12, *(each.centre[1] + 0.44 for each in mesh.surfaces), 1.32])
        kinds = self.theme.shelves if clear < 1.45 and rng.random() < self.shelves else None
        thing = self.pick(kinds or self.theme.hangings, width - _GAP)
        (low, bottom, back), (high, top, _) = thing.mesh.bounds
        spare = CORNICE - 0.05 - clear - (top - bottom)
        if high - low > width - _GAP or spare < 0:
            return CORNICE
        start = round(clear + (0 if kinds else min(spare, rng.uniform(0.05, 0.3))), 2)
        number = self.add(thing, pose.then((-(low + high) / 2, start - bottom, 0.002 - back)))
        if kinds:
            self.against_walls.append(number)
        return start


def _wall_camera(rng: Random, wall: int, side: float) -> Camera:
    """From across the room and a little to one side, so that a corner gives depth."""
    away = side - _BACK
    aside = round(rng.choice((-1, 1)) * rng.uniform(0.12, 0.2) * side, 2)
    eye = Pose(turn=-90 * wall).point(aside, _EYE, side / 2 - _BACK)
    turn = round(math.degrees(math.atan2(aside, away)) * 1.25 - 90 * wall, 1)
    return Camera(eye, turn, 8.0, round((side - 0.25) / away, 3))


def _sunbeam(rng: Random, window: Thing) -> tuple[Point, ...]:
    """The sun, and the corners of the window's pane as the sun sees them."""
    mesh = window.mesh
    pane = mesh.triangles[mesh.triangles[:, GLOW] > 0, :9].reshape(-1, 3)
    if not len(pane):
        return ()
    (left, bottom, back), (right, top, _) = rounded(pane.min(0)), rounded(pane.max(0))
    sun = rng.uniform(-6, 6), top + rng.uniform(9, 15), -14
    corners = (sun, (right, top, back), (left, top, back), (right, bottom, back))
    return tuple(window.pose.point(*corner) for corner in corners)
