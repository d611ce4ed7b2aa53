"""Lamps that hang from the middle of the ceiling."""

import math
from random import Random

from levels.scenes.art.decor.architecture import pole
from levels.scenes.art.decor.materials import AMBER, DAYLIGHT, FROSTED, WROUGHT
from levels.scenes.art.paints import BRASS, DARK_WOOD, STEEL
from levels.scenes.art.things.parts import candle
from levels.scenes.mesh import Mesh, Paint, glow, join
from levels.scenes.solids import box, curve, cylinder, lathe, ring, tube

TULIP = ((0, 0), (0.03, 0.005), (0.052, 0.04), (0.05, 0.08), (0.045, 0.1), (0.064, 0.13))


def chandelier(rng: Random) -> Mesh:
    reach, arms = rng.uniform(0.28, 0.35), rng.choice((5, 6))
    stem = [(0, -0.68), (0.02, -0.65), (0.01, -0.63), (0.06, -0.58), (0.065, -0.54), (0.02, -0.49)]
    stem += [(0.035, -0.38), (0.011, -0.33), (0.011, -0.07), (0.07, -0.04), (0.09, 0), (0, 0)]
    bow = curve((0.03, -0.54, 0), (0.15, -0.4, 0), (reach, -0.82, 0), (reach, -0.52, 0))
    cup = lathe([(0, -0.02), (0.045, 0), (0, 0.005)], BRASS, 10)
    arm = join(tube(bow, 0.009, BRASS), join(cup, lathe(TULIP, FROSTED, 10)).at(reach, -0.52))
    return join(lathe(stem, BRASS, 12), _around(arm, arms), glow(1.6).at(y=-0.5))


def hanging_lantern(rng: Random) -> Mesh:
    body = lantern(rng.uniform(0.14, 0.17), 0.5, rng.choice((BRASS, WROUGHT)))
    return join(_chains(0, 0.22, 1), body.at(y=-0.72), glow(1.8).at(y=-0.55))


def strip_light(rng: Random) -> Mesh:
    long = rng.uniform(0.8, 0.88)
    tubes = [pole(long - 0.06, 0.026, DAYLIGHT).at(0, -0.46, z) for z in (-0.09, 0, 0.09)]
    rods = [cylinder(0.008, 0.38, STEEL, 6).at(x, -0.38) for x in (-0.3, 0.3)]
    caps = [box(0.03, 0.07, 0.28, STEEL).at(x * (long / 2 - 0.02), -0.495) for x in (-1, 1)]
    hood = box(long, 0.06, 0.32, Paint("painted", gloss=0.5), 0.02).at(y=-0.43)
    return join(hood, tubes, rods, caps, glow(0.5).at(y=-0.55))


def candle_crown(rng: Random) -> Mesh:
    reach = rng.uniform(0.36, 0.42)
    hoop = lathe([(reach, -0.7), (reach, -0.64)], WROUGHT, 20)
    socket = lathe([(0, -0.11), (0.015, -0.02), (0.045, 0), (0, 0)], WROUGHT, 8)
    light = join(socket, candle(0.022, 0.14, sides=6)).at(reach, -0.63)
    return join(
        hoop, _around(light, rng.choice((8, 10))), _chains(reach, 0.64, 4), glow(2).at(y=-0.6)
    )


def wheel_lamp(rng: Random) -> Mesh:
    reach, lights = rng.uniform(0.34, 0.39), rng.choice((4, 5, 6))
    section = [(reach + x, y) for x, y in ((-0.03, 0), (0.03, 0), (0.03, 0.05), (-0.03, 0.05))]
    spoke = pole(reach, 0.014, DARK_WOOD, 6).at(reach / 2, 0.025)
    wheel = join(
        lathe([*section, section[0]], DARK_WOOD, 20),
        cylinder(0.06, 0.1, DARK_WOOD, 10).at(y=-0.025),
        _around(spoke, 2 * lights),
        _around(oil_lamp().at(reach, 0.05), lights),
    )
    return join(wheel.at(y=-0.7), _chains(reach * 0.75, 0.67, 3), glow(1.8).at(y=-0.55))


def lantern(radius: float, height: float, metal: Paint) -> Mesh:
    """Lit, and standing on the origin."""

    def part(paint: Paint, *profile: tuple[float, float]) -> Mesh:
        return lathe([(x * radius, y * height) for x, y in profile], paint, 6)

    bar = tube(
        [(0, 0.1 * height, 0.7 * radius), (0, 0.62 * height, 0.95 * radius)], radius / 16, metal, 4
    )
    return join(
        part(metal, (0, 0), (0.3, 0.04), (0.8, 0.07), (0.8, 0.12), (0, 0.12)),
        part(AMBER, (0, 0.1), (0.68, 0.1), (0.93, 0.62), (0, 0.62)),
        part(metal, (0, 0.6), (1.1, 0.6), (1.1, 0.65), (0.35, 0.8), (0.35, 0.86), (0, 0.9)),
        [bar.turned(60 * side) for side in range(6)],
        ring(height * 0.06, radius / 16, metal, 8).turned(x=90).at(y=height * 0.94),
    )


def oil_lamp() -> Mesh:
    font = [(0, 0), (0.03, 0), (0.046, 0.025), (0.022, 0.055), (0, 0.055)]
    chimney = [(0, 0.05), (0.024, 0.05), (0.042, 0.09), (0.02, 0.15), (0.02, 0.19), (0, 0.19)]
    return join(lathe(font, BRASS, 10), lathe(chimney, AMBER, 10))


def _chains(reach: float, drop: float, count: int) -> Mesh:
    """From a rose on the ceiling, spreading to a circle."""
    link, long = (
        ring(0.017, 0.005, WROUGHT, 6).scaled(1, 1, 1.9).turned(x=90),
        math.hypot(reach, drop),
    )
    links = round(long / 0.052)
    chain = join(
        link.turned(90 * n).at(y=-0.034 - (long - 0.05) * n / (links - 1)) for n in range(links)
    )
    rose = lathe([(0, -0.05), (0.06, -0.03), (0.08, 0), (0, 0)], WROUGHT, 10)
    return join(rose, _around(chain.turned(z=math.degrees(math.atan2(reach, drop))), count))


def _around(arm: Mesh, count: int) -> Mesh:
    return join(arm.turned(15 + 360 * step / count) for step in range(count))
