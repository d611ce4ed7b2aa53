"""Arms, carvings, trophies and needlework that hang on a wall."""

from itertools import product
from random import Random

from levels.scenes.art.decor.architecture import pole
from levels.scenes.art.decor.materials import BONE, GILT, ROPE, SHADOW, SIGNAL_RED, STONE, WROUGHT
from levels.scenes.art.decor.relief import (
    arch,
    flat,
    hung,
    moulding,
    ogee,
    paired,
    plaque,
    polar,
    rectangle,
    ridge,
    slab,
    spaced,
    star,
    stud,
    symmetric,
    wheeled,
)
from levels.scenes.art.paints import DARK_WOOD, FABRIC, STEEL, WEAVE, WOOD
from levels.scenes.art.things.parts import candle
from levels.scenes.mesh import Mesh, Paint, glow, join
from levels.scenes.solids import ball, curve, extrude, oval, tube

_SHIELD = symmetric([(0, -0.27), (0.11, -0.19), (0.18, -0.07), (0.2, 0.06), (0.2, 0.19), (0, 0.23)])
_DYED = Paint("tint", WEAVE, gloss=0)


def banner(rng: Random) -> Mesh:
    half, tails = rng.uniform(0.2, 0.26), rng.choice((-1, 1))
    outline = symmetric([(0, -0.69 + 0.07 * tails), (half, -0.69 - 0.07 * tails), (half, 0)])
    return hung(
        extrude(outline, 0.012, rng.choice((FABRIC, FABRIC, _DYED))),
        moulding(outline, [(0.025, 0.014), (0.042, 0.014)], GILT),
        _emblem(rng).at(0, -0.3, 0.014),
        pole(2 * half + 0.12, 0.016, WROUGHT).at(z=0.016),
        paired(ball(0.026, GILT, 8).at(half + 0.07, 0, 0.026)),
    )


def coat_of_arms(rng: Random) -> Mesh:
    blade = extrude(symmetric([(0, -0.5), (0.024, -0.42), (0.028, 0.3)]), 0.008, STEEL)
    sword = join(
        blade,
        slab(0.18, 0.025, 0.022, GILT, 0.008).at(y=0.3),
        slab(0.028, 0.12, 0.02, DARK_WOOD, 0.008).at(y=0.37),
        stud(0.026, GILT, 8).at(y=0.44),
    )
    return hung(
        paired(sword.turned(z=rng.uniform(44, 54))),
        extrude(_SHIELD, 0.04, _DYED._replace(gloss=0.4)),
        moulding(_SHIELD, ridge(0.025, 0.052), STEEL),
        _emblem(rng).at(z=0.042),
    )


def skull_niche(rng: Random) -> Mesh:
    outline, side = arch(0.52, 0.68, 0.3, rng.random()), rng.choice((-1, 1))
    return hung(
        flat(outline, STONE._replace(shade=0.14)).at(z=0.012),
        moulding(outline, ogee(0.08, 0.1), STONE, closed=False),
        slab(0.58, 0.06, 0.21, STONE, 0.015),
        _skull().turned(side * 12).at(-side * 0.04, 0.135, 0.11),
        candle(0.018, rng.uniform(0.08, 0.15)).at(side * 0.12, 0.03, 0.15),
        glow(0.8).at(side * 0.1, 0.22, 0.22),
    )


def stone_rose(rng: Random) -> Mesh:
    petals = rng.choice((5, 6, 8))
    foil = moulding(oval(0.95 / petals, 0.21, 14), ridge(0.022, 0.045), STONE).at(y=0.16)
    return hung(
        flat(oval(0.62, 0.62, 28), STONE._replace(shade=rng.uniform(0.2, 0.4))).at(z=0.012),
        moulding(oval(0.66, 0.66, 28), ogee(0.07, 0.07), STONE),
        wheeled(foil, petals),
        stud(0.075, STONE, 10).at(z=0.02),
    )


def antlers(rng: Random) -> Mesh:
    wide, high = rng.uniform(0.36, 0.48), rng.uniform(0.36, 0.44)
    beam = curve(
        (0.03, 0.05, 0.06),
        (wide * 0.8, 0.06, 0.14),
        (wide * 1.15, 0.25, 0.2),
        (wide * 0.8, high, 0.18),
    )
    tines = [
        tube(
            curve(
                (x, y, z),
                (x, y + 0.08, z + 0.02),
                (x - 0.06, y + rng.uniform(0.13, 0.19), z + 0.03),
                steps=3,
            ),
            [0.014, 0.012, 0.008, 0.002],
            BONE,
        )
        for x, y, z in (beam[1], beam[2], beam[4])
    ]
    snout = tube([(0, 0.07, 0.05), (0, 0.02, 0.07), (0, -0.16, 0.09)], [0.04, 0.06, 0.02], BONE, 8)
    side = join(
        tube(beam, [0.021 - 0.0022 * n for n in range(9)], BONE),
        tines,
        ball(0.017, SHADOW, 6).at(0.035, 0, 0.11),
    )
    return hung(
        extrude(_SHIELD, 0.03, DARK_WOOD).scaled(0.8, 0.8, 1).at(y=-0.03), snout, paired(side)
    )


def mounted_fish(rng: Random) -> Mesh:
    scales = Paint(rng.choice(("#5f8a5a", "#4f7fa0", "#b8764a")), gloss=0.7, metal=0.2)
    fin, belly = scales._replace(shade=0.55), rng.uniform(0.85, 1.15)
    girths = [0.008, 0.05, 0.078, 0.088, 0.082, 0.062, 0.038, 0.02]
    body = tube([(-0.3 + 0.072 * n, 0, 0) for n in range(8)], girths, scales, 10)
    fins = (
        [(0.18, 0), (0.31, -0.1), (0.28, 0), (0.31, 0.1)],
        [(-0.12, 0.06), (0.1, 0.04), (0.07, 0.1), (-0.06, 0.14)],
        [(0.02, -0.05), (0.11, -0.11), (0.12, -0.03)],
    )
    fish = join(
        body.scaled(1, 1, 0.5),
        body.scaled(0.9, 0.7, 0.47).at(-0.01, -0.03, 0.004),
        [extrude(outline, 0.008, fin) for outline in fins],
        flat([(-0.15, -0.01), (-0.07, -0.05), (-0.06, 0)], fin).at(z=0.047),
        [
            stud(size, paint, 8).at(-0.225, 0.015, z)
            for size, paint, z in ((0.017, BONE, 0.02), (0.01, SHADOW, 0.029))
        ],
    )
    board = plaque(oval(0.76, 0.38, 28), 0.025, 0.02, DARK_WOOD)
    return hung(board, fish.scaled(rng.choice((-1, 1)), belly, 1).turned(z=6).at(z=0.05))


def snowshoes(rng: Random) -> Mesh:
    half = [
        (0, -0.38),
        (0.025, -0.24),
        (0.1, -0.06),
        (0.125, 0.08),
        (0.11, 0.22),
        (0.06, 0.31),
        (0, 0.34),
    ]
    shoe = join(
        tube([(x, y, 0) for x, y in (*symmetric(half), half[0])], 0.013, DARK_WOOD),
        [tube([(-x, y, 0), (x, y, 0)], 0.009, WOOD) for x, y in (half[2], half[4])],
        [
            tube([(side * x, y, 0), (-side * far, up, 0)], 0.004, ROPE, 4)
            for ((x, y), (far, up)), side in product(zip(half[1:], half[3:], strict=False), (-1, 1))
        ],
        slab(0.12, 0.06, 0.016, FABRIC, 0.006).at(y=0.08),
    ).at(y=0.14)
    lean = rng.uniform(24, 34)
    return hung(shoe.turned(z=lean), shoe.turned(z=-lean).at(z=0.025))


def quilt(rng: Random) -> Mesh:
    dyes = [Paint(colour, WEAVE, gloss=0) for colour in ("fabric", "painted", "#d0a04c")]
    rng.shuffle(dyes)
    ray = flat([(0, 0), (0.042, 0.042), (0.042, 0.1), (0, 0.06)], dyes[0])
    block = wheeled(
        join(ray, flat([(0, 0), (-0.042, 0.042), (-0.042, 0.1), (0, 0.06)], dyes[1])), 4
    )
    wide = rng.choice((0.63, 0.84))
    return hung(
        slab(wide + 0.1, 0.73, 0.012, dyes[2]),
        slab(wide + 0.02, 0.65, 0.015, Paint("#efe3c6", WEAVE, gloss=0)),
        [block.at(x, y, 0.017) for x, y in product(spaced(wide, 0.21), spaced(0.63, 0.21))],
        pole(wide + 0.22, 0.018, DARK_WOOD).at(0, 0.37, 0.018),
    )


def wreath(rng: Random) -> Mesh:
    radius, parts = rng.uniform(0.17, 0.21), []
    for n in range(90):
        needles = Paint("#3c7444", shade=rng.uniform(0.45, 1.4))
        sprig = tube([(0, 0, 0), (0, 0.04, 0), (0, 0.12, 0.01)], [0.006, 0.022, 0.001], needles, 4)
        parts.append(
            sprig.turned(z=rng.uniform(-45, 55)).at(radius, 0, rng.uniform(0, 0.04)).turned(z=n * 4)
        )
    berries = [
        ball(0.014, SIGNAL_RED, 6).at(*polar(radius + rng.uniform(-0.03, 0.05), n * 26), 0.06)
        for n in range(14)
    ]
    ribbon = [(0, 0), (0.03, -0.14), (0.07, -0.11), (0.02, -0.01), (0.1, -0.03), (0.1, 0.05)]
    return hung(parts, berries, paired(extrude(ribbon, 0.015, SIGNAL_RED)).at(0, -radius, 0.065))


def _emblem(rng: Random) -> Mesh:
    cross = wheeled(flat([(0, -0.02), (0.05, 0.13), (0, 0.11), (-0.05, 0.13)], GILT), 4)
    sun = join(flat(star(0.135, 12, 0.6), GILT), stud(0.05, GILT, 12))
    battlements = [
        (0.085, 0.06),
        (0.085, 0.13),
        (0.045, 0.13),
        (0.045, 0.1),
        (0.02, 0.1),
        (0.02, 0.13),
    ]
    tower = flat(
        symmetric(
            [(0, -0.04), (0.025, -0.06), (0.025, -0.13), (0.08, -0.13), (0.06, 0.04), *battlements]
        ),
        GILT,
    )
    return rng.choice((cross, sun, tower))


def _skull() -> Mesh:
    socket = ball(0.021, SHADOW, 8).at(0.03, -0.012, 0.055)
    return join(
        ball(0.075, BONE),
        slab(0.08, 0.07, 0.065, BONE, 0.018).at(y=-0.07),
        paired(socket),
        flat([(-0.011, -0.052), (0.011, -0.052), (0, -0.028)], SHADOW).at(z=0.07),
        [flat(rectangle(0.003, 0.022), SHADOW).at(x, -0.078, 0.066) for x in spaced(0.056, 0.014)],
    )
