"""Food and handiwork from a cabin."""

from random import Random

from levels.scenes.art.paints import DARK_WOOD, STEEL, TINT, WEAVE, WOOD
from levels.scenes.art.things.materials import (
    CHECK,
    CHINA,
    HOLLOW,
    LEAF,
    LEATHER,
    LINEN,
    ROPE,
    SACKING,
    TIMBER,
    WICKER,
    dyed,
    toned,
)
from levels.scenes.art.things.ornaments import fruit
from levels.scenes.art.things.parts import (
    around,
    bend,
    bent,
    dipped,
    egg,
    forward,
    log,
    pile,
    row,
    spaced,
    spun,
    symmetric,
)
from levels.scenes.mesh import Mesh, Paint, Point, join
from levels.scenes.solids import box, cylinder, extrude, lathe, ring, tube


def loaf_of_bread(rng: Random) -> Mesh:
    length, crust = rng.uniform(0.085, 0.115), Paint("#b8762e", WEAVE, gloss=0.15)
    loaf = lathe([(0.9, -0.3), *bend((1, 0), (1, 0.55), (0.55, 1), (0, 1), steps=6)], crust)
    loaf = loaf.scaled(length, 0.054, 0.055).at(y=0.016)

    def on_crust(x: float, z: float) -> Point:
        return x, 0.0145 + 0.054 * (1 - (x / length) ** 2 - (z / 0.055) ** 2) ** 0.5, z

    cuts = [
        tube(
            [on_crust(x - 0.4 * z, z) for z in spaced(5, 0.08)],
            (0.001, 0.003, 0.004, 0.003, 0.001),
            LINEN,
        )
        for x in spaced(3, length * 1.2)
    ]
    board = join(
        box(0.26, 0.016, 0.15, TIMBER, 0.006), box(0.07, 0.014, 0.035, TIMBER, 0.006).at(0.155)
    )
    return join(board, join(loaf, cuts).at(y=0.016)).grounded()


def cheese(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.065, 0.08), rng.uniform(0.045, 0.07)
    rim = bend(
        (radius * 0.8, -radius * 0.6),
        (radius * 1.5, radius * 0.5),
        (0, radius * 1.8),
        (-radius * 1.5, radius * 0.5),
        (-radius * 1.3, -radius * 0.9),
        (-radius * 0.2, -radius),
        steps=14,
    )
    wheel = extrude([(0, 0), *rim], height, Paint("#f0c85a", gloss=0.25)).turned(x=-90)
    wheel = dipped(wheel, Paint(rng.choice(("#d8922e", "#b03028")), gloss=0.4), height)
    return join(cylinder(0.098, 0.014, WOOD, 18), wheel.at(y=0.014))


def _basket(radius: float, height: float) -> Mesh:
    body = spun(
        [(0.75, 0), (0.93, 0.4), (1, 1), (0.92, 1), (0.85, 0.5)], radius, height, WICKER, 14
    )
    return join(body, ring(radius * 0.97, 0.007, toned(ROPE, 0.8), 14).at(y=height))


def basket_of_apples(rng: Random) -> Mesh:
    height, top = rng.uniform(0.06, 0.085), rng.uniform(0.22, 0.26)
    handle = bent(0.006, ROPE, (-0.09, height), (-0.1, top), (0.1, top), (0.09, height))
    return join(_basket(0.093, height), handle, fruit(rng, 0.034).at(y=height * 0.5))


def knitting(rng: Random) -> Mesh:
    height = rng.uniform(0.055, 0.075)
    wound = [
        (x * (1 - n % 2 * 0.07), y)
        for n, (x, y) in enumerate(bend((0, -1), (1.35, -1), (1.35, 1), (0, 1), steps=10))
    ]
    balls = [
        spun(wound, 0.04, 0.04, dyed(rng, 0)._replace(texture=WEAVE), 10)
        .turned(z=rng.uniform(30, 90))
        .at(0.042, height * 0.5 + 0.04)
        .turned(n * 120)
        for n in range(3)
    ]
    needles = [bent(0.0025, STEEL, (0.04, height), (x, 0.2)) for x in (0.06, 0.09)]
    return join(_basket(0.093, height), balls, needles).grounded()


def pumpkin(rng: Random) -> Mesh:
    radius, squat = rng.uniform(0.07, 0.097), rng.uniform(0.65, 0.85)
    skin = Paint(rng.choice(("#e07a22", "#e07a22", "#d8a838", "#6a8a4a")), gloss=0.35)
    lobe = egg(radius * 0.58, radius * squat, radius * 0.42, skin).at(radius * 0.42)
    stalk = bent(0.011, toned(LEAF, 0.5), (0, 0), (0, 0.045), (0.02, 0.055), tip=0.5)
    return join(around(lobe, 9), stalk.at(y=radius * squat * 0.65)).grounded()


def duck_decoy(rng: Random) -> Mesh:
    body = spun(
        [(0.7, 0), (1, 0.35), (0.85, 0.75), (0.45, 0.95), (0, 1)],
        0.095,
        0.07,
        rng.choice((TIMBER, WOOD)),
        14,
    )
    head = Paint(rng.choice(("#226a44", "#7a3a20")), gloss=0.5)
    return (
        join(
            body.scaled(1, 1, 0.55),
            [
                egg(0.06, 0.02, 0.014, DARK_WOOD, 8).turned(z=-8).at(-0.015, 0.046, z)
                for z in (-0.036, 0.036)
            ],
            bent(0.02, DARK_WOOD, (-0.07, 0.035), (-0.125, 0.07), tip=0.15),
            cylinder(0.019, 0.04, CHINA, 10, 0.016).at(0.055, 0.045),
            egg(0.031, 0.026, 0.023, head).at(0.06, 0.1),
            egg(0.026, 0.006, 0.013, Paint("#e8b02e"), 8).turned(z=-12).at(0.1, 0.092),
            egg(0.004, 0.004, 0.0225, HOLLOW, 5).at(0.069, 0.107),
        )
        .turned(rng.choice((-15, 195)))
        .scaled(rng.uniform(0.9, 1.15))
        .grounded()
    )


def birdhouse(rng: Random) -> Mesh:
    x, y = rng.uniform(0.05, 0.065), rng.uniform(0.1, 0.14)
    house = extrude(symmetric([(x * 0.85, 0), (x, y), (0, y + x)]), 0.1, TIMBER).at(z=-0.05)
    eaves = [(0, y + x - 0.002), (x + 0.018, y - 0.02), (x + 0.026, y - 0.011), (0, y + x + 0.014)]
    return join(
        box(x * 2.1, 0.012, 0.125, DARK_WOOD),
        join(house, extrude(symmetric(eaves), 0.13, TINT).at(z=-0.065)).at(y=0.012),
        forward(cylinder(0.02, 0.001, HOLLOW, 14)).at(0, y * 0.9, 0.05),
        forward(cylinder(0.004, 0.03, DARK_WOOD, 6)).at(0, y * 0.55, 0.05),
    )


def folded_blankets(rng: Random) -> Mesh:
    width = rng.uniform(0.26, 0.36)

    def blanket() -> Mesh:
        wool = dyed(rng, 0)._replace(texture=rng.choice((CHECK, WEAVE)), shade=1.1)
        return pile([box(width, 0.028, 0.18, wool, 0.013)] * 2, 0.004).at(
            rng.uniform(-0.012, 0.012)
        )

    return pile((blanket() for _ in range(rng.randint(2, 4))), 0.002).grounded()


def tied_sack(rng: Random, radius: float, height: float) -> Mesh:
    body = bend((0.75, 0), (1.25, 0.1), (1.1, 0.65), (0.22, 0.8), steps=6)
    profile = [*body, (0.22, 0.84), (0.45, 1), (0, 0.93)]
    sack = spun(profile, radius, height, toned(SACKING, rng.uniform(0.8, 1.3)), 12)
    return join(sack, ring(radius * 0.25, radius * 0.05, LEATHER, 8).at(y=height * 0.82)).scaled(
        1, 1, 0.85
    )


def small_sacks(rng: Random) -> Mesh:
    return row(
        (tied_sack(rng, rng.uniform(0.065, 0.09), rng.uniform(0.15, 0.23)) for _ in range(2)), 0
    )


def toadstools(rng: Random) -> Mesh:
    cap = Paint(rng.choice(("#c4382c", "#a8703c", "#c8a060")), gloss=0.4)
    profile = [(0.3, 0), (0.22, 0.6), (1, 0.58), (0.88, 0.78), (0.5, 0.95), (0, 1)]
    parts = [log(0.032, 0.2).turned(z=90).at(0.1, 0.03)]
    for x in spaced(3, 0.17):
        height = rng.uniform(0.05, 0.1)
        stool = dipped(spun(profile, height * 0.42, height, LINEN, 12), cap, height * 0.58)
        parts.append(stool.turned(z=-x * 220).at(x, 0.05))
    return join(parts).grounded()
