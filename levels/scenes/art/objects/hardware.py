"""Keys and tools, and what each is used on."""

from random import Random

from levels.scenes.art.paints import BRASS, STEEL
from levels.scenes.art.things.materials import HOLLOW, RUBBER, TIMBER, toned
from levels.scenes.art.things.parts import around, bend, dipped, forward, spun
from levels.scenes.mesh import Mesh, Paint, Point, cos_sin, join
from levels.scenes.solids import ball, box, cylinder, extrude, lathe, oval, ring, tube

BRIGHT = STEEL._replace(colour="#cfd5dc", metal=0.6)
GOLD = BRASS._replace(colour="#e8b946", metal=0.55)
RED, YELLOW = Paint("#cf3a2e", gloss=0.6), Paint("#f2c230", gloss=0.6)


def helix(radius: float, height: float, turns: int, tip: float = 1) -> list[Point]:
    """Rising from y = 0, where its radius is a share `tip` of the whole."""
    path = []
    for step in range(12 * turns + 1):
        (cos, sin), up = cos_sin(30 * step), step / (12 * turns)
        reach = radius * min(1, tip + 3 * up)
        path.append((reach * cos, height * up, reach * sin))
    return path


def door_key(rng: Random, paint: Paint = GOLD) -> Mesh:
    bit = [(0, 0), (22, 0), (22, 7), (14, 7), (14, 13), (22, 13), (22, 19), (10, 19), (10, 25)]
    bit += [(22, 25), (22, 31), (0, 31)]
    return join(
        cylinder(4.2, 88, paint).at(y=-5),
        extrude(bit, 4, paint).at(z=-2),
        [ring(4.6, 2.2, paint).at(y=y) for y in (68, 75)],
        forward(ring(18, 4.6, paint, 24)).at(y=100),
        ball(5.5, paint).at(y=123),
    ).turned(z=-55)


def padlock(rng: Random, paint: Paint = GOLD) -> Mesh:
    bow = [(22 * x, 72 + 22 * y, 0.0) for x, y in map(cos_sin, range(0, 181, 15))]
    slot = [(-2.5, 28), (2.5, 28), (5, 12), (-5, 12)]
    return join(
        box(76, 60, 24, paint, 8),
        tube([(22, 55, 0), *bow, (-22, 55, 0)], 6, BRIGHT, 10),
        extrude(oval(30, 42), 1.5, BRIGHT).at(0, 27, 11.5),
        join(extrude(oval(14, 14), 1, HOLLOW).at(y=33), extrude(slot, 1, HOLLOW)).at(z=12.6),
        [ball(2.6, BRIGHT, 8).at(x, y, 11.5) for x in (-27, 27) for y in (11, 49)],
    )


def hammer(rng: Random) -> Mesh:
    claw = bend((-8, 12), (-30, 14), (-46, -12)) + bend((-43, -13), (-28, 0), (-8, -8))
    face = lathe([(0, 0), (8, 0), (7, 10), (12, 14), (12, 26), (10, 28), (0, 28)], BRIGHT)
    head = join(
        box(24, 26, 20, BRIGHT, 3).at(y=-13),
        face.turned(z=-90).at(x=10),
        extrude(claw, 14, BRIGHT).at(z=-7),
    )
    grip = spun([(1.1, 0), (1.2, 0.1), (1, 0.4), (0.75, 0.7), (0.75, 1)], 8, 130, TIMBER)
    return join(dipped(grip, RED, 0, 52), head.at(y=128)).turned(z=-28)


def nail(rng: Random) -> Mesh:
    """Half driven into a plank, with two more before it."""
    one = lathe([(0, 0), (3.2, 14), (3.2, 86), (11, 87), (11, 90), (0, 91)], BRIGHT)
    return join(
        box(130, 22, 56, TIMBER, 2),
        one.turned(z=-7).at(-4, 4, 0),
        one.scaled(0.9).turned(z=9).at(-40, -14, 4),
        one.scaled(0.9).turned(-16, z=-90).at(-18, 27, 12),
    ).turned(-12, x=12)


def screwdriver(rng: Random) -> Mesh:
    profile = [(0.5, 0), (1, 0.06), (1, 0.66), (0.65, 0.76), (0.65, 0.84), (0.95, 0.92), (0.5, 1)]
    blade = [(-3, 0), (3, 0), (6.5, 9), (5, 22), (-5, 22), (-6.5, 9)]
    return join(
        spun(profile, 12, 66, YELLOW),
        around(tube([(10.6, 6, 0), (10.6, 42, 0)], 2.6, RUBBER), 6),
        cylinder(3.2, 72, BRIGHT).at(y=64),
        extrude(blade, 2.4, BRIGHT).at(0, 132, -1.2),
    ).turned(z=-45)


def screw(rng: Random) -> Mesh:
    """Its slotted head is tipped towards the player."""
    shank = lathe([(0, 0), (7.5, 26), (7.5, 84), (22, 98), (22, 101), (0, 102)], GOLD, 24)
    return join(
        shank,
        tube(helix(9, 70, 8, 0.15), 2.7, GOLD).at(y=4),
        box(44.5, 4.5, 5, HOLLOW).at(y=98).turned(20),
    ).turned(x=32, z=-22)


def wrench(rng: Random) -> Mesh:
    jaw = [(23 * x, 23 * y) for x, y in map(cos_sin, range(120, 421, 15))]
    jaw += [(11, 2), (6, -5), (-6, -5), (-11, 2)]
    socket = [(10.5 * x, 10.5 * y) for x, y in map(cos_sin, range(0, 360, 60))]
    return join(
        extrude(jaw, 8, BRIGHT).turned(z=15).at(0, 126, -4),
        box(17, 96, 6, BRIGHT, 2.5).at(y=13),
        box(7, 66, 6.6, toned(BRIGHT, 0.55), 1).at(y=28),
        extrude(oval(35, 35), 8, BRIGHT, [socket]).at(z=-4),
    ).turned(z=-45)


def bolt(rng: Random) -> Mesh:
    """With a nut on it. Both are six-sided, and neither has a slot."""
    corners = [(24 * x, 24 * y) for x, y in map(cos_sin, range(0, 360, 60))]
    six = extrude(corners, 16, BRIGHT).turned(x=-90).turned(12)
    thread = [(11 if n % 2 else 8.4, 2.6 * n) for n in range(26)]
    return join(
        lathe([(0, 0), *thread, (10.5, 68), (10.5, 90), (0, 90)], toned(BRIGHT, 0.8)),
        six.at(y=88),
        six.scaled(0.92).turned(25).at(y=20),
    ).turned(z=180)


def battery(rng: Random) -> Mesh:
    can = lathe([(0, 0), (20, 0), (21, 2), (21, 62), (21, 96), (19, 98), (0, 98)], RUBBER, 24)
    flash = [(3, 22), (-9, -3), (-1, -3), (-4, -22), (9, 5), (1, 5)]
    return join(
        dipped(can, Paint("#d98a3a", gloss=0.7, metal=0.4), 62, 98),
        cylinder(16, 1, BRIGHT).at(y=98),
        cylinder(7, 7, BRIGHT).at(y=98),
        extrude(flash, 3, YELLOW).at(0, 32, 18.6),
        box(17, 4.5, 3, HOLLOW).at(0, 77.5, 20),
        box(4.5, 17, 3, HOLLOW).at(0, 71.2, 20),
    )


def flashlight(rng: Random) -> Mesh:
    body = [(0, 0), (13, 0), (15, 3), (15, 84), (27, 108), (28, 124), (24, 124)]
    return join(
        dipped(lathe(body, RED, 24), RUBBER, 108, 124),
        lathe([(24, 124), (7, 112), (0, 112)], Paint("#f4f1dc", gloss=0.9, glow=0.45), 24),
        ball(5.5, Paint("#d9cf9a", gloss=0.9)).at(y=115),
        [ring(15, 1.5, RUBBER).at(y=y) for y in range(8, 45, 7)],
        box(10, 18, 8, RUBBER, 3).at(-13, 58, 6).turned(20),
    ).turned(-36, z=-72)
