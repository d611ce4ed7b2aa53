"""Games, music, savings and a pet."""

from random import Random

from levels.scenes.art.decor.relief import rectangle
from levels.scenes.art.objects.hardware import BRIGHT, GOLD, RED
from levels.scenes.art.things.materials import CHINA, HOLLOW, LEAF, RUBBER, TIMBER, toned
from levels.scenes.art.things.parts import around, corners, egg, forward, mirrored, spun
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import ball, box, cylinder, extrude, lathe, oval, ring, tube

_PINK, _ORANGE = Paint("#f5a0b4", gloss=0.7), Paint("#ee7a22", gloss=0.25)
_WHITE = Paint("#f4f0e6", gloss=0.1, glow=0.08)


def coin(rng: Random) -> Mesh:
    rim = [(0, 0), (50, 0), (50, 10), (44, 10), (43, 7), (0, 7)]
    relief = toned(GOLD, 0.5)
    upper = [(12 * x, 12.5 + 12.5 * y, 8.0) for x, y in map(cos_sin, range(30, 271, 24))]
    return join(
        forward(lathe(rim, GOLD, 36)),
        [box(2, 3, 10, relief).at(0, 48, 5).turned(z=7.5 * n) for n in range(48)],
        [ball(1.5, relief, 6).at(0, 38.5, 7).turned(z=15 * n) for n in range(24)],
        tube([*upper, *((-x, -y, z) for x, y, z in upper[-2::-1])], 3.6, relief),
        box(3.6, 66, 5, relief).at(0, -33, 8),
    ).turned(-24)


def piggy_bank(rng: Random) -> Mesh:
    snout = join(
        spun([(1, 0), (1, 0.8), (0.85, 1)], 13, 14, toned(_PINK, 0.8)),
        [egg(2.4, 1.5, 3.8, HOLLOW).at(x, 14) for x in (-4.5, 4.5)],
    )
    curl = [
        (5 * y, 58 + 5 * x + n * 0.02, -48 - n * 0.025)
        for n in range(0, 600, 40)
        for x, y in [cos_sin(n)]
    ]
    return (
        join(
            egg(40, 38, 50, _PINK, 24).at(y=48),
            forward(snout).at(0, 45, 45),
            mirrored(ball(3.6, HOLLOW).at(15, 63, 40.5)),
            mirrored(cylinder(11, 20, toned(_PINK, 0.8), top=0).turned(x=20, z=-25).at(19, 73, 24)),
            corners(cylinder(8, 22, _PINK, top=11), 42, 50),
            tube(curl, 2, _PINK),
            box(7, 6, 34, HOLLOW, 2).at(0, 80.6, -4),
        )
        .turned(-52)
        .turned(x=12)
    )


def dart(rng: Random) -> Mesh:
    fin = extrude([(0, 96), (19, 122), (19, 142), (0, 134)], 1.2, RED).at(z=-0.6)
    return join(
        cylinder(0.3, 32, BRIGHT, top=1.9),
        spun([(0.3, 0), (1, 0.2), (1, 0.8), (0.5, 1)], 6, 44, GOLD).at(y=30),
        [ring(5.8, 0.9, toned(GOLD, 0.4), 12).at(y=y) for y in range(42, 65, 5)],
        cylinder(2.4, 62, RUBBER).at(y=72),
        around(fin, 4, 18),
    ).turned(z=-48)


def dartboard(rng: Random) -> Mesh:
    green, parts = Paint("#27914c"), []
    (cos, sin), bands = cos_sin(9), ((4, 25), (25, 30), (30, 43), (43, 48))
    for sector in range(20):
        for band, (near, far) in enumerate(bands):
            paint = ((RUBBER, _WHITE), (RED, green))[band % 2][sector % 2]
            outline = [
                (r * cos, r * sin * s) for r, s in ((near, -1), (far, -1), (far, 1), (near, 1))
            ]
            parts.append(extrude(outline, 0.5, paint).turned(z=18 * sector).at(z=10))
    return join(
        forward(cylinder(57, 10, RUBBER, 36)),
        forward(ring(56, 1.2, BRIGHT, 36)).at(z=10),
        parts,
        extrude(oval(15, 15), 1, green).at(z=10),
        extrude(oval(8, 8), 1.5, RED).at(z=10),
    )


def carrot(rng: Random) -> Mesh:
    root = [(0.08, 0), (0.45, 0.25), (0.8, 0.6), (1, 0.88), (0.85, 0.97), (0.3, 1)]
    green = toned(LEAF, 1.7)
    sprig = join(
        tube([(0, 0, 0), (0, 30, 0)], 1.8, green),
        [
            egg(4.5, 10, 2, green).at(y=8).turned(z=z).at(y=y)
            for z, y in ((0, 30), (42, 22), (-42, 22))
        ],
    )
    return join(
        spun(root, 16, 104, _ORANGE),
        [
            lathe([(r, y), (r + 0.3, y + 1.6)], toned(_ORANGE, 0.5), 8, 80).turned(turn)
            for r, y, turn in ((7.6, 27, 20), (10.3, 44, -25), (12.8, 61, 20), (14.8, 78, -20))
        ],
        [sprig.turned(z=z).at(y=102) for z in (-30, 0, 30)],
    ).turned(z=-42)


def rabbit(rng: Random) -> Mesh:
    ear = join(egg(8, 27, 5, _WHITE), egg(4.5, 20, 3, _PINK).at(z=3)).at(y=24)
    whisker = tube([(8, 0, 0), (30, 0, -2)], 0.5, RUBBER, 4)
    side = join(
        ear.turned(z=-11).at(9, 88, 10),
        ball(3.4, HOLLOW).at(10, 80, 28.5),
        egg(7, 5.5, 5, _WHITE).at(5, 68, 31),
        [whisker.turned(z=z).at(0, 68, 35) for z in (-10, 8)],
        egg(15, 19, 22, _WHITE).at(22, 19, -2),
        egg(9, 6, 18, _WHITE).at(24, 6, 18),
        egg(6.5, 19, 7, _WHITE).at(9, 19, 25),
    )
    return join(
        egg(29, 33, 30, _WHITE, 16).at(y=34),
        egg(22, 20, 21, _WHITE, 16).at(0, 75, 12),
        egg(3.8, 2.8, 3, _PINK).at(0, 73, 34),
        ball(11, _WHITE).at(0, 14, -36),
        mirrored(side),
    ).turned(-28)


def drumsticks(rng: Random) -> Mesh:
    stick = join(
        spun([(0.8, 0), (1, 0.02), (1, 0.7), (0.45, 1)], 4.6, 140, TIMBER),
        cylinder(4.8, 12, RED).at(y=22),
        egg(4.6, 7.5, 4.6, toned(TIMBER, 1.2)).at(y=144),
    ).at(y=-78)
    return join(stick.turned(z=32), stick.turned(z=-32).at(z=9))


def drum(rng: Random) -> Mesh:
    cord = [
        (51 * x, 50.0 if n % 2 else 8.0, 51 * z) for n in range(17) for x, z in [cos_sin(22.5 * n)]
    ]
    return join(
        cylinder(48, 56, RED, 32),
        cylinder(46, 1, _WHITE, 32).at(y=56),
        [lathe([(47, y), (52, y), (52, y + 9), (47, y + 9), (47, y)], GOLD, 32) for y in (0, 50)],
        [tube(cord[n : n + 2], 1.6, _WHITE) for n in range(16)],
    )


def basketball(rng: Random) -> Mesh:
    seam = ring(49.6, 1.3, HOLLOW, 36)
    side = ring(35.5, 1.3, HOLLOW, 32).at(y=34.7).turned(z=90)
    return join(ball(50, _ORANGE, 32), seam, seam.turned(z=90), mirrored(side)).turned(
        14, x=10, z=-18
    )


def hoop(rng: Random) -> Mesh:
    def strand(way: int) -> Mesh:
        rows = ((22, 0), (17, -14), (13.5, -28), (12.5, -42))
        knots = [
            (r * x, y, r * z) for n, (r, y) in enumerate(rows) for x, z in [cos_sin(way * 20 * n)]
        ]
        return tube(knots, 0.9, _WHITE, 4)

    def frame(width: float, height: float) -> Mesh:
        return extrude(rectangle(width, height), 1, RED, [rectangle(width - 7, height - 7)])

    basket = join(ring(23, 2.4, _ORANGE, 24), around(join(strand(1), strand(-1)), 9))
    return join(
        box(116, 76, 4, _WHITE, 2).at(y=34),
        frame(112, 72).at(0, 72, 2),
        frame(46, 36).at(0, 62, 2),
        basket.turned(x=14).at(0, 42, 26),
    )


def dice(rng: Random) -> Mesh:
    def face(*pips: tuple[int, int]) -> Mesh:
        return join(extrude(oval(10, 10), 0.4, HOLLOW).at(13 * x, 13 * y, 25) for x, y in pips)

    two = (-1, -1), (1, 1)
    die = join(
        box(50, 50, 50, CHINA, 5).at(y=-25),
        face(*two, (-1, 1), (1, -1), (0, 0)),
        face(*two, (0, 0)).turned(90),
        face(*two, (-1, 1), (1, -1)).turned(-90),
        face((0, 0)).turned(x=-90),
    )
    return join(die.turned(-28).at(-33), die.turned(z=90).turned(24).at(35))
