"""Bottles, jars and tins."""

from itertools import count
from random import Random

from levels.scenes.art.paints import BRASS, PAPER, STEEL
from levels.scenes.art.things.materials import CORK, GLASS, LINEN, bottle_glass, dyed, toned
from levels.scenes.art.things.parts import bend, dipped, pile, row, spaced, spun
from levels.scenes.mesh import Mesh, Paint, join


def _bottle(rng: Random, sides: int) -> Mesh:
    radius, height = rng.uniform(0.034, 0.046), rng.uniform(0.2, 0.285)
    shoulder = bend((1, rng.uniform(0.5, 0.6)), (1, 0.68), (0.34, 0.66), (0.33, 0.8), steps=3)
    profile = [(1, 0), (1, 0.15), (1, 0.42), *shoulder, (0.33, 0.94), (0.24, 0.94), (0.26, 1)]
    glass = dipped(spun(profile, radius, height, bottle_glass(rng), sides), CORK, height * 0.94)
    return (
        dipped(glass, toned(LINEN, 0.9), height * 0.15, height * 0.42)
        if rng.random() < 0.7
        else glass
    )


def bottle(rng: Random) -> Mesh:
    return _bottle(rng, 18)


def row_of_bottles(rng: Random) -> Mesh:
    return row(
        (_bottle(rng, 12).at(z=rng.uniform(0, 0.05)) for _ in range(rng.randint(3, 4))), 0.012
    )


def decanter(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.06, 0.08), rng.uniform(0.21, 0.27)
    body = bend((0.7, 0), (1.5, 0.2), (0.25, 0.42), (0.22, 0.7), steps=7)
    stopper = [(0.36, 0.76), (0.14, 0.79), (0.32, 0.89), (0.24, 0.96), (0, 1)]
    glass = spun(body + stopper, radius, height, GLASS, rng.choice((10, 18)))
    return dipped(glass, Paint(rng.choice(("#a85a14", "#7a1626")), gloss=0.95), 0, height * 0.33)


def row_of_jars(rng: Random) -> Mesh:
    lid = rng.choice((BRASS, LINEN, CORK))

    def jar() -> Mesh:
        height = rng.uniform(0.11, 0.18)
        profile = [(1, 0), (1, 0.25), (1, 0.5), (1, 0.7), (0.78, 0.87), (0.86, 0.87), (0.86, 1)]
        glass = spun(profile, rng.uniform(0.043, 0.055), height, dyed(rng, 0.95), 14)
        glass = dipped(dipped(glass, GLASS, height * 0.7), lid, height * 0.87)
        return dipped(glass, PAPER, height * 0.25, height * 0.5).at(z=rng.uniform(0, 0.03))

    return row((jar() for _ in count()), 0.008, rng.uniform(0.33, 0.45))


def tins(rng: Random) -> Mesh:
    radius, height, across = rng.uniform(0.038, 0.046), rng.uniform(0.08, 0.11), rng.randint(2, 3)
    profile = [(1, 0), (1, 0.08), (1, 0.38), (1, 0.62), (1, 0.92), (1, 1)]

    def tin() -> Mesh:
        can = dipped(
            spun(profile, radius, height, STEEL, 14), dyed(rng), height * 0.08, height * 0.92
        )
        return dipped(can, PAPER, height * 0.38, height * 0.62)

    return pile(
        join(tin().at(x) for x in spaced(n, n * radius * 2.1)) for n in (across, across - 1)
    )
