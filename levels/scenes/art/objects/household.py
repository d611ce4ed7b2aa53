"""Lights, and things of the kitchen and the garden."""

from random import Random

from levels.scenes.art.objects.hardware import BRIGHT, GOLD, RED, YELLOW, helix
from levels.scenes.art.paints import MOTTLE, PAPER
from levels.scenes.art.things.materials import CLAY, CORK, HOLLOW, LEAF, RUBBER, TIMBER, WAX, toned
from levels.scenes.art.things.parts import bend, bent, egg, forward, spun, symmetric
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder, extrude, lathe, oval, ring, tube

_GREEN = Paint("#3f9a5c", gloss=0.6)


def light_bulb(rng: Random) -> Mesh:
    glass = Paint("#fbf3c8", gloss=0.95, glow=0.3)
    profile = bend((13, 28), (14, 46), (33, 54), (33, 78)) + bend((33, 81), (32, 110), (0, 110))
    wire = [(-5, 40, 17), (-9, 62, 28), (-11, 76, 31.5), (-5.5, 84, 32.5), (0, 76, 33.4)]
    return join(
        lathe([(0, 28), *profile], glass, 24),
        tube([*wire, *((-x, y, z) for x, y, z in wire[-2::-1])], 1.1, Paint("#c9741c")),
        cylinder(12.5, 24, BRIGHT).at(y=6),
        tube(helix(12.3, 19, 4), 1.7, BRIGHT).at(y=8),
        cylinder(4, 6, RUBBER, top=10),
    ).turned(z=-15)


def empty_lamp(rng: Random) -> Mesh:
    """A desk lamp whose shade shows a socket with no bulb in it."""
    outside = [(0, 44), (12, 43), (14, 28), *bend((16, 27), (34, 20), (36, 0))]
    shade = join(
        lathe(outside[::-1], _GREEN, 24),
        lathe([(35, 0), (30, 13), (14, 22), (0, 22)], Paint("#f3eedd", glow=0.3), 24),
        cylinder(10.5, 12, GOLD).at(y=9),
        cylinder(8, 1, HOLLOW).at(y=8.5),
    )
    return join(
        spun([(1, 0), (1, 0.5), (0.3, 1)], 34, 13, _GREEN, 24).at(-18),
        tube([(-18, 10, 0), (-46, 66, 0)], 3.2, GOLD),
        tube([(-46, 66, 0), (2, 122, -6)], 3.2, GOLD),
        ball(6.5, RUBBER).at(-46, 66),
        cylinder(4, 6, RED).at(-4, 8, 16),
        shade.turned(x=-42, z=32).at(22, 94, 14),
    )


def matchbox(rng: Random) -> Mesh:
    match = join(box(3.6, 58, 3.6, TIMBER), egg(3.7, 5.6, 3.7, RED).at(y=58))
    tongue = symmetric([(0, 0), *bend((5, 1), (18, 8), (8, 22), (0, 36))])
    return join(
        box(58, 72, 20, YELLOW, 1),
        box(2, 64, 15, Paint("#5c3424", MOTTLE)).at(28.6, 4),
        box(48, 60, 1, Paint("#27407a")).at(0, 6, 10),
        extrude(tongue, 1, Paint("#f2622a")).scaled(1.25).at(0, 13, 10.6),
        extrude(tongue, 1, YELLOW).scaled(0.65).at(0, 15, 11.6),
        box(54, 34, 2, PAPER).at(0, 70, -8),
        [box(2, 34, 17, PAPER).at(x, 70) for x in (-26, 26)],
        box(54, 2, 17, PAPER).at(y=103),
        [match.at(x, 36 + x % 3, 1) for x in range(-20, 21, 8)],
        match.scaled(1.3).turned(z=14).at(56, 0, 12),
    ).turned(-18)


def unlit_candle(rng: Random) -> Mesh:
    dish = [(0, 0), (26, 0), (40, 9), (38, 10), (24, 5), (9, 6), (8, 14), (16, 20), (16, 28)]
    return join(
        lathe([*dish, (0, 28)], GOLD, 24),
        forward(ring(11, 2.6, GOLD)).at(46, 17),
        spun([(1, 0), (1, 0.97), (0.8, 1), (0, 0.97)], 12.5, 76, WAX).at(y=26),
        [egg(3, tall, 3, WAX).at(x, 101 - tall, z) for x, z, tall in ((-7, 10, 12), (5, 11, 7))],
        bent(1.5, HOLLOW, (0, 99), (0, 110), (4, 114)),
    )


def corkscrew(rng: Random) -> Mesh:
    grip = spun(
        [(0.6, 0), (0.9, 0.08), (1, 0.3), (0.8, 0.5), (1, 0.7), (0.9, 0.92), (0.6, 1)],
        11,
        84,
        Paint("#a4622e", gloss=0.5),
    )
    worm = [*helix(8, 58, 4, 0.5), (3, 63, 0), (0, 68, 0), (0, 96, 0)]
    return join(
        tube(worm, [0.6, 1.4, *[2.2] * (len(worm) - 2)], BRIGHT),
        cylinder(3.5, 10, BRIGHT, top=6).at(y=82),
        grip.turned(z=90).at(42, 100),
    ).turned(z=-18)


def wine_bottle(rng: Random) -> Mesh:
    neck = [*bend((22, 82), (22, 100), (8, 98), (8, 114)), (8, 136), (9.5, 137), (9.5, 143)]
    grapes = [(-7, 56), (0, 56), (7, 56), (-3.5, 50), (3.5, 50), (0, 44)]
    return join(
        lathe([(0, 0), (20, 0), (22, 3), *neck, (0, 143)], Paint("#2c7a3c", gloss=0.95), 24),
        cylinder(8.5, 16, Paint("#8c1f34", gloss=0.6)).at(y=119),
        cylinder(6.5, 13, CORK, top=7.2).at(y=142),
        lathe([(22.4, 22), (22.4, 72)], PAPER, 24, 190),
        [ball(3.9, Paint("#6a2466", gloss=0.6), 8).at(x, y - 4, 21) for x, y in grapes],
        egg(6, 3, 2, LEAF).at(3, 59, 22),
    )


def slice_of_bread(rng: Random) -> Mesh:
    half = [(0, 0), (36, 0), (40, 4), (39, 56), *bend((41, 58), (58, 72), (40, 98), (0, 92))]
    crumb = Paint("#f5e3b4", MOTTLE, gloss=0)
    pores = [(rng.uniform(-28, 28), rng.uniform(14, 78), rng.uniform(1, 2.4)) for _ in range(22)]
    one = join(
        extrude(symmetric(half), 13, Paint("#b56f2c", MOTTLE)),
        extrude(symmetric(half), 14, crumb).scaled(0.88, 0.88, 1).at(0, 5.5, -0.5),
        [
            extrude(oval(2 * r, 1.4 * r, 8), 0.2, toned(crumb, 0.75)).at(x, y, 13.5)
            for x, y, r in pores
        ],
    )
    return join(one.turned(z=4).at(14, 3, -16), one).turned(-16, x=-6)


def toaster(rng: Random) -> Mesh:
    return join(
        box(116, 8, 66, RUBBER, 3),
        box(112, 70, 62, RED, 15).at(y=4),
        box(92, 4, 44, BRIGHT, 2).at(y=71.5),
        [box(80, 1, 11, HOLLOW).at(0, 75, z) for z in (-10, 10)],
        box(1, 42, 5, HOLLOW).at(56, 18),
        box(16, 7, 20, RUBBER, 3).at(62, 50),
        forward(cylinder(8, 5, BRIGHT)).at(24, 27, 31),
        [box(40, 2.5, 2, BRIGHT).at(-16, y, 31) for y in (22, 29, 36)],
    ).turned(-28)


def watering_can(rng: Random) -> Mesh:
    rose = join(
        cylinder(5, 14, BRIGHT, top=15),
        [ball(1.5, HOLLOW, 6).at(8.5, 14).turned(45 * n) for n in range(8)],
    )
    return join(
        lathe([(0, 0), (35, 0), (31, 68), (28, 68), (28, 60), (0, 60)], _GREEN, 24),
        cylinder(27.5, 1, Paint("#1c3f58", gloss=0.9)).at(y=61),
        [ring(r, 1.8, toned(_GREEN, 0.6), 24).at(y=y) for r, y in ((35, 3), (31, 67))],
        tube([(28, 12, 0), (76, 68, 0)], [8, 4.5], _GREEN, 10),
        rose.turned(-30, z=-48).at(74, 66),
        bent(3.5, _GREEN, (-30, 60), (-72, 72), (-66, 16), (-33, 12)),
        bent(2.8, _GREEN, (-29, 66), (-28, 110), (28, 110), (29, 66)),
    )


def flower_in_a_pot(rng: Random) -> Mesh:
    petal = egg(6.5, 11, 2.5, Paint("#f27aa8")).at(y=16)
    bloom = join([petal.turned(z=40 * n) for n in range(9)], egg(9, 9, 6, YELLOW))
    blade, green = egg(20, 8, 2, toned(LEAF, 1.7)).at(19), toned(LEAF, 1.5)
    return join(
        lathe([(0, 0), (21, 0), (28, 36), (32, 36), (32, 47), (27, 47), (27, 43), (0, 43)], CLAY),
        cylinder(27, 1, Paint("#3d2a1c")).at(y=43.5),
        bent(2.4, green, (0, 42), (-6, 80), (4, 112)),
        [blade.turned(z=z).at(-2, y) for z, y in ((28, 52), (150, 58), (40, 72))],
        bloom.turned(x=-8).at(4, 116, 4),
    )
