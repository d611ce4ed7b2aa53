"""Furniture that opens. Each piece has a body, and a leaf: a door, a lid or a drawer."""

from random import Random
from typing import Literal, NamedTuple

from levels.scenes.art.furniture.joinery import clear, cornice, panel, plinth, pull, slab
from levels.scenes.art.objects.hardware import BRIGHT, GOLD
from levels.scenes.art.paints import DARK_WOOD, GRAIN, IRON, MOTTLE, WEAVE, WOOD
from levels.scenes.art.things.materials import BOARDS, LEATHER, toned
from levels.scenes.art.things.parts import corners, forward, mirrored, spun
from levels.scenes.mesh import Mesh, Paint, Point, cos_sin, glow, join
from levels.scenes.solids import ball, box, cylinder, extrude, ring, tube
from levels.scenes.spec import Kind, Pose

_LINING = Paint("#8c2a38", WEAVE, gloss=0, glow=0.12)
_ENAMEL, _PAINT = Paint("tint", MOTTLE, gloss=0.6), Paint("tint", GRAIN, gloss=0.25, shade=1.25)
# A case with a door: its outside, how high it stands, and its walls.
_WIDE, _TALL, _DEEP, _RAISED, _WALL = 0.6, 0.56, 0.4, 0.7, 0.06
_DOOR = 0.54, 0.5
_HINGE: Point = (-0.275, _RAISED + 0.03, _DEEP / 2 + 0.002)
_SWING = -108
# A box with a lid, and a chest with a drawer.
_LONG, _RIM, _DRAWER_FLOOR, _PULLED = 0.66, 0.58, 0.8, 0.33


class Container(NamedTuple):
    body: Kind
    """Its name is the container's."""
    leaf: Kind
    """It takes whether it is open."""
    motion: Literal["door", "lid", "drawer"]

    @property
    def name(self) -> str:
        return self.body.__name__

    def leaf_pose(self, opened: bool) -> Pose:
        if self.motion == "door":
            return Pose(_HINGE, _SWING * opened)
        return Pose((0, 0, _PULLED * (opened and self.motion == "drawer")))

    def lock_pose(self, opened: bool) -> Pose:
        """The middle of the lock's back. What is around it is flat."""
        if self.motion == "door":
            return self.leaf_pose(opened).then((-_HINGE[0], 0.275, 0.03))
        return Pose((0, 0.385 if self.motion == "lid" else 0.58, _DEEP / 2 + 0.008))

    def inside(self, opened: bool) -> Pose:
        """The origin of what it holds. A lid lifts a tray as it opens."""
        if self.motion == "door":
            return Pose((0, _RAISED + _WALL + 0.003, 0.05))
        if self.motion == "lid":
            return Pose((0, _RIM + 0.002 if opened else 0.2, 0.02))
        return self.leaf_pose(opened).then((0, _DRAWER_FLOOR + 0.002, -0.04))


def _shell(width: float, height: float, depth: float, wall: float, paint: Paint) -> Mesh:
    """Lined, and open at the front."""

    def five_sides(width: float, height: float, depth: float, wall: float, paint: Paint) -> Mesh:
        return join(
            mirrored(box(wall, height, depth, paint).at((width - wall) / 2)),
            [box(width - 2 * wall, wall, depth, paint).at(y=y) for y in (0, height - wall)],
            box(width - 2 * wall, height - 2 * wall, 0.02, paint).at(0, wall, 0.01 - depth / 2),
        )

    lining = five_sides(width - 2 * wall, height - 2 * wall, depth - 0.03, 0.002, _LINING)
    return join(five_sides(width, height, depth, wall, paint), lining.at(0, wall, 0.005))


def _case(paint: Paint) -> Mesh:
    return _shell(_WIDE, _TALL, _DEEP, _WALL, paint).at(y=_RAISED)


def _door(paint: Paint, metal: Paint, opened: bool, *trim: Mesh) -> Mesh:
    """From its hinge. `trim` is placed from the middle of its front."""
    width, height = _DOOR
    middle = -_HINGE[0]
    # The light that comes on inside, in the frame of the open door.
    lamp = Pose(turn=-_SWING).point(middle, 0.36, -0.02)
    return join(
        box(width, height, 0.03, paint, 0.006).at(middle, 0, 0.015),
        panel(width - 0.07, height - 0.07, toned(paint, 0.8)).turned(180).at(middle, 0.035, 0.003),
        [cylinder(0.011, 0.07, metal, 10).at(0, y, 0.014) for y in (0.05, height - 0.12)],
        [part.at(middle, height / 2, 0.03) for part in trim],
        [glow(0.75).at(*lamp)] if opened else [],
    )


def _beading(width: float, height: float, paint: Paint) -> Mesh:
    return join(
        mirrored(box(0.008, height, 0.006, paint).at(width / 2, -height / 2)),
        [box(width + 0.008, 0.008, 0.006, paint).at(y=y * height / 2 - 0.004) for y in (-1, 1)],
    )


def _loop(paint: Paint) -> Mesh:
    return join(ball(0.011, paint), forward(ring(0.019, 0.004, paint)).at(0, -0.02, 0.008))


def cabinet(rng: Random) -> Mesh:
    turned = [
        (0.5, 0),
        (0.8, 0.04),
        (0.5, 0.1),
        (0.7, 0.3),
        (1, 0.72),
        (0.6, 0.8),
        (1, 0.86),
        (1, 1),
    ]
    return join(
        _case(DARK_WOOD),
        corners(spun(turned, 0.032, _RAISED - 0.06, DARK_WOOD, 10), _WIDE - 0.06, _DEEP - 0.06),
        box(_WIDE - 0.04, 0.02, _DEEP - 0.04, WOOD, 0.004).at(y=0.18),
        plinth(_WIDE, _DEEP, 0.07, DARK_WOOD, 0.035).at(y=_RAISED - 0.07),
        cornice(_WIDE, _DEEP, 0.07, DARK_WOOD, 0.05).at(y=_RAISED + _TALL),
        clear("top", _WIDE, _DEEP, _RAISED + _TALL + 0.07),
    )


def cabinet_door(rng: Random, opened: bool) -> Mesh:
    return _door(WOOD, GOLD, opened, _beading(0.51, 0.47, GOLD), _loop(GOLD).at(0.228, 0.01))


def cupboard(rng: Random) -> Mesh:
    return join(
        _case(_PAINT),
        box(_WIDE, _RAISED - 0.08, _DEEP, _PAINT).at(y=0.08),
        plinth(_WIDE, _DEEP, 0.1, toned(_PAINT, 0.6), 0.03),
        slab(_WIDE + 0.06, _DEEP + 0.05, _RAISED + 0.005, WOOD, 0.035),
        [panel(0.25, 0.5, _PAINT).at(x, 0.13, _DEEP / 2) for x in (-0.14, 0.14)],
        slab(_WIDE + 0.1, _DEEP + 0.08, _RAISED + _TALL + 0.04, WOOD),
        clear("top", _WIDE, _DEEP, _RAISED + _TALL + 0.04),
    )


def cupboard_door(rng: Random, opened: bool) -> Mesh:
    strap = extrude([(0, -0.014), (0.05, -0.01), (0.065, 0), (0.05, 0.01), (0, 0.014)], 0.004, IRON)
    straps = (strap.at(-0.27, y) for y in (-0.165, 0.165))
    planks = Paint("tint", BOARDS, gloss=0.2, shade=1.6)
    return _door(planks, IRON, opened, *straps, _loop(IRON).at(0.235, 0.01))


def safe(rng: Random) -> Mesh:
    edge = box(0.035, _TALL + 0.02, 0.035, toned(_ENAMEL, 0.5), 0.012).at(y=_RAISED - 0.01)
    return join(
        _case(_ENAMEL),
        corners(edge, _WIDE - 0.012, _DEEP - 0.03),
        box(_WIDE + 0.03, 0.035, _DEEP + 0.02, toned(_ENAMEL, 0.5), 0.012).at(y=_RAISED + _TALL),
        box(_WIDE + 0.1, 0.05, _DEEP + 0.06, IRON, 0.01).at(y=_RAISED - 0.05),
        box(_WIDE, _RAISED - 0.13, _DEEP - 0.02, IRON, 0.01).at(y=0.08),
        _beading(_WIDE - 0.12, 0.42, GOLD).at(0, 0.365, _DEEP / 2 - 0.01),
        [ball(0.011, GOLD, 8).at(x, y, 0.19) for x in (-0.27, 0.27) for y in (0.12, 0.365, 0.61)],
        box(_WIDE + 0.08, 0.09, _DEEP + 0.05, IRON, 0.015),
        clear("top", _WIDE, _DEEP, _RAISED + _TALL + 0.035),
    )


def safe_door(rng: Random, opened: bool) -> Mesh:
    bar = tube([(0, -0.06, 0), (0, -0.06, 0.03), (0, 0.06, 0.03), (0, 0.06, 0)], 0.008, BRIGHT, 8)
    bolt = cylinder(0.011, 0.035, BRIGHT).turned(z=-90)
    bolts = [bolt.at(0.262, y, -0.016) for y in (-0.15, 0, 0.15) if opened]
    return _door(_ENAMEL, GOLD, opened, _beading(0.51, 0.47, GOLD), bar.at(0.23), *bolts)


def _coffer(paint: Paint, band: Paint) -> Mesh:
    """On skids, which keep it far enough from the wall for the lid."""
    well = _shell(_LONG, _DEEP, _RIM - 0.06, 0.03, paint).at(y=-_DEEP / 2).turned(x=-90)
    front = _DEEP / 2
    return join(
        well.at(y=(_RIM + 0.06) / 2),
        mirrored(box(0.07, 0.06, _DEEP + 0.17, DARK_WOOD, 0.01).at(0.26, 0, -0.065)),
        plinth(_LONG, _DEEP, 0.05, band, 0.014).at(y=0.05),
        box(_LONG, 0.03, 0.006, band).at(0, _RIM - 0.03, front + 0.002),
        corners(box(0.05, _RIM - 0.07, 0.032, band, 0.005).at(y=0.07), _LONG - 0.036, _DEEP - 0.02),
        [
            ball(0.009, GOLD, 8).at(x, y, front + 0.006)
            for x in (-0.312, 0.312)
            for y in (0.16, 0.28, 0.4, 0.52)
        ],
        mirrored(pull(band, 0.12).turned(90).at(_LONG / 2, 0.42)),
    )


def _lid(paint: Paint, band: Paint, rise: float, opened: bool) -> Mesh:
    def vault(long: float, grown: float, paint: Paint) -> Mesh:
        half = _DEEP / 2 + grown
        top = [(half * x, 0.04 + (rise + grown) * y) for x, y in map(cos_sin, range(0, 181, 15))]
        return extrude([(-half, 0), (half, 0), *top], long, paint).at(z=-long / 2).turned(90)

    lid = join(
        vault(_LONG, 0, paint),
        [vault(0.05, 0.007, band).at(x, -0.001) for x in (-0.312, -0.13, 0.13, 0.312)],
        box(_LONG - 0.07, 0.006, _DEEP - 0.07, _LINING, 0.002).at(y=-0.006),
        [ball(0.006, GOLD, 8).at(x, -0.006, z) for x in (-0.27, 0.27) for z in (-0.14, 0, 0.14)],
        pull(GOLD, 0.1).at(0, 0.035, _DEEP / 2 + 0.003),
    )
    tray = box(_LONG - 0.07, 0.02, _DEEP - 0.07, toned(_LINING, 0.7)).at(y=-0.02)
    stay = tube([(0.305, _RIM - 0.02, -0.02), (0.305, _RIM + 0.2, -0.2)], 0.005, GOLD)
    return join(
        lid.at(z=_DEEP / 2).turned(x=-93 * opened).at(0, _RIM, -_DEEP / 2),
        tray.at(y=_RIM + 0.002 if opened else 0.2),
        [mirrored(stay)] if opened else [],
    )


def chest(rng: Random) -> Mesh:
    return _coffer(Paint("wood", BOARDS, gloss=0.2), IRON)


def chest_lid(rng: Random, opened: bool) -> Mesh:
    return _lid(Paint("wood", BOARDS, gloss=0.2), IRON, 0.1, opened)


def trunk(rng: Random) -> Mesh:
    return _coffer(_ENAMEL._replace(gloss=0.25), LEATHER)


def trunk_lid(rng: Random, opened: bool) -> Mesh:
    return _lid(_ENAMEL._replace(gloss=0.25), LEATHER, 0.035, opened)


def drawer(rng: Random) -> Mesh:
    top = _DRAWER_FLOOR + 0.19
    return join(
        corners(cylinder(0.018, 0.26, DARK_WOOD, 10, top=0.032), _WIDE - 0.06, _DEEP - 0.06),
        plinth(_WIDE, _DEEP, 0.05, DARK_WOOD, 0.02).at(y=0.25),
        box(_WIDE, _DRAWER_FLOOR - 0.34, _DEEP, DARK_WOOD).at(y=0.3),
        box(_WIDE - 0.06, 0.42, 0.008, WOOD, 0.003).at(0, 0.33, _DEEP / 2 + 0.004),
        _shell(_WIDE, 0.23, _DEEP, 0.025, DARK_WOOD).at(y=_DRAWER_FLOOR - 0.04),
        slab(_WIDE + 0.08, _DEEP + 0.07, top + 0.035, WOOD, 0.035),
        clear("top", _WIDE, _DEEP - 0.08, top + 0.035).at(z=-0.04),
    )


def drawer_box(rng: Random, opened: bool) -> Mesh:
    wide, pale = _WIDE - 0.06, toned(WOOD, 1.3)
    return join(
        box(wide, 0.01, _DEEP - 0.04, Paint("#34506a", WEAVE, gloss=0)).at(0, -0.01, 0.02),
        mirrored(box(0.012, 0.12, _DEEP - 0.04, pale).at(wide / 2 - 0.006, -0.01, 0.02)),
        box(wide, 0.12, 0.012, pale).at(0, -0.01, 0.046 - _DEEP / 2),
        box(_WIDE - 0.03, 0.205, 0.02, WOOD, 0.006).at(0, -0.028, _DEEP / 2 + 0.01),
        _beading(_WIDE - 0.09, 0.15, DARK_WOOD).at(0, 0.075, _DEEP / 2 + 0.02),
        pull(GOLD, 0.13).at(0, 0.085, _DEEP / 2 + 0.023),
    ).at(y=_DRAWER_FLOOR)


def hasp(rng: Random) -> Mesh:
    """A padlock hangs from it, with the top of its shackle at y = 0.09."""
    return join(
        box(0.2, 0.06, 0.008, IRON, 0.003).at(0, 0.055, 0.004),
        [ball(0.006, BRIGHT, 8).at(x, 0.085, 0.008) for x in (-0.08, -0.05, 0.05, 0.08)],
        ring(0.026, 0.006, BRIGHT).turned(z=90).at(0, 0.085, 0.022),
    )


def latch(rng: Random) -> Mesh:
    """A niche for an object, whose top is at y = -0.11, geared to a bolt."""
    tooth = box(0.012, 0.012, 0.008, GOLD).at(0, 0.026, 0.004)
    gear = join(forward(cylinder(0.028, 0.008, GOLD)), [tooth.turned(z=36 * n) for n in range(10)])
    return join(
        box(0.29, 0.27, 0.008, GOLD, 0.003).at(0, -0.135, 0.004),
        box(0.274, 0.254, 0.002, Paint("#34506a", WEAVE, gloss=0)).at(0, -0.127, 0.008),
        box(0.27, 0.014, 0.17, DARK_WOOD, 0.004).at(0, -0.124, 0.085),
        gear.at(0.172, 0.085),
        gear.scaled(0.7).at(0.178, 0.14),
        box(0.25, 0.016, 0.012, BRIGHT, 0.004).at(0.135, 0.163, 0.006),
    )


CONTAINERS = (
    Container(cabinet, cabinet_door, "door"),
    Container(cupboard, cupboard_door, "door"),
    Container(safe, safe_door, "door"),
    Container(chest, chest_lid, "lid"),
    Container(trunk, trunk_lid, "lid"),
    Container(drawer, drawer_box, "drawer"),
)
TINTS = ("#2f6b52", "#2d5586", "#7c3038", "#2c6f78", "#5a4478")
