"""Lights that hang on a wall."""

from random import Random

from levels.scenes.art.decor.lamps import TULIP, lantern, oil_lamp
from levels.scenes.art.decor.materials import DAYLIGHT, FROSTED, WROUGHT
from levels.scenes.art.decor.relief import (
    arch,
    chamfered,
    hung,
    moulding,
    plaque,
    ridge,
    slab,
    star,
    stud,
)
from levels.scenes.art.paints import BRASS, DARK_WOOD, STEEL
from levels.scenes.art.things.parts import candle
from levels.scenes.mesh import Mesh, Paint, glow, join
from levels.scenes.solids import ball, curve, cylinder, extrude, lathe, oval, ring, tube


def gas_sconce(rng: Random) -> Mesh:
    reach = rng.uniform(0.13, 0.19)
    shade = join(lathe(TULIP, FROSTED, 12), ball(0.025, BRASS, 8))
    return hung(
        plaque(oval(0.11, rng.uniform(0.24, 0.32)), 0.025, 0.025, BRASS),
        stud(0.03, BRASS, 8).at(z=0.025),
        [_arm(x, shade, BRASS) for x in (-reach, reach)],
        glow(1.1).at(0, 0.18, 0.16),
    )


def candle_sconce(rng: Random) -> Mesh:
    dish = lathe([(0, -0.02), (0.045, 0.005), (0, 0.005)], WROUGHT, 10)
    arms = [
        _arm(x, join(dish, candle(0.018, rng.uniform(0.1, 0.2))), WROUGHT)
        for x in rng.choice(((-0.13, 0.13), (-0.17, 0, 0.17)))
    ]
    plate = extrude(star(0.12, 4, 0.45), 0.02, WROUGHT).scaled(0.8, 1.6, 1)
    return hung(plate, arms, glow(1.1).at(0, 0.25, 0.16))


def wall_lantern(rng: Random) -> Mesh:
    high = rng.uniform(0.32, 0.4)
    hook = curve((0, -0.06, 0.02), (0, 0.16, 0.04), (0, 0.1, 0.16), (0, -0.02, 0.145))
    return hung(
        plaque(chamfered(0.12, high + 0.14, 0.03), 0.025, 0.012, DARK_WOOD).at(y=-high / 2 + 0.04),
        tube(hook, 0.009, WROUGHT),
        lantern(0.09, high, rng.choice((BRASS, WROUGHT))).at(0, -high, 0.145),
        glow(1.2).at(0, -high * 0.6, 0.2),
    )


def bracket_lamp(rng: Random) -> Mesh:
    high = rng.uniform(0.42, 0.5)
    return hung(
        extrude(arch(0.2, high, 0.1, rng.random()), 0.02, DARK_WOOD),
        slab(0.2, 0.022, 0.17, DARK_WOOD, 0.006).at(y=0.08),
        plaque(oval(0.16, 0.16), 0.01, 0.02, BRASS).at(0, 0.27, 0.02),
        oil_lamp().scaled(1.4).at(0, 0.091, 0.1),
        glow(1.1).at(0, 0.25, 0.18),
    )


def torch(rng: Random) -> Mesh:
    tongue = [(0, 0), (0.035, 0.02), (0.045, 0.06), (0.028, 0.12), (0.008, 0.18), (0, 0.23)]
    fire = [
        lathe(tongue, Paint(colour, glow=1.5), 8)
        .scaled(size * rng.uniform(0.85, 1.1))
        .turned(z=-x * 400)
        .at(x, 0, z)
        for colour, size, x, z in (
            ("#ff8a24", 1.15, 0, 0),
            ("#f4641c", 0.75, -0.03, 0),
            ("#f4641c", 0.7, 0.03, 0),
            ("#ffe27a", 0.7, 0, 0.032),
        )
    ]
    prong = tube([(0.02, 0.3, 0), (0.055, 0.36, 0), (0.068, 0.45, 0)], 0.007, WROUGHT, 4)
    brand = join(
        cylinder(0.014, 0.4, DARK_WOOD, 8, top=0.032),
        [prong.turned(60 * side) for side in range(6)],
        [ring(radius, 0.008, WROUGHT, 10).at(y=y) for radius, y in ((0.06, 0.4), (0.03, 0.18))],
    )
    return hung(
        plaque(chamfered(0.11, 0.26, 0.04), 0.02, 0.01, WROUGHT).at(y=0.17),
        slab(0.025, 0.025, 0.07, WROUGHT).at(y=0.18),
        brand.turned(x=15).at(z=0.04),
        join(fire).at(0, 0.38, 0.145),
        glow(1.5).at(0, 0.5, 0.22),
    )


def caged_lamp(rng: Random) -> Mesh:
    wide, high = rng.choice(((0.36, 0.22), (0.22, 0.36), (0.28, 0.28)))
    hoop = ring(0.5, 0.022, STEEL, 16)
    dome = join(ball(0.47, DAYLIGHT), hoop, hoop.turned(z=90)).scaled(wide * 0.8, high * 0.8, 0.1)
    return hung(
        moulding(oval(wide, high), ridge(0.04, 0.06), Paint("painted", gloss=0.5)),
        dome.at(z=0.055),
        glow(0.9).at(z=0.2),
    )


def _arm(x: float, light: Mesh, paint: Paint) -> Mesh:
    bow = curve((0, 0, 0.02), (x * 0.3, 0.04, 0.12), (x, -0.2, 0.14), (x, 0.06, 0.14))
    return join(tube(bow, 0.009, paint), light.at(x, 0.06, 0.14))
