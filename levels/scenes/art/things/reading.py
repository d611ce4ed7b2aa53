"""Books, scrolls and what is written with."""

from random import Random

from levels.scenes.art.paints import BRASS, GLAZE
from levels.scenes.art.things.parts import bend, candle, dyed, row, spun
from levels.scenes.mesh import Mesh, join
from levels.scenes.solids import box


def row_of_books(rng: Random) -> Mesh:
    return row(
        [
            box(rng.uniform(0.025, 0.05), rng.uniform(0.18, 0.27), 0.16, dyed(rng))
            for _ in range(10)
        ],
        0.001,
    )


def vase(rng: Random) -> Mesh:
    profile = [*bend((0.5, 0), (1.7, 0.5), (0, 0.7), (0.55, 1), steps=8), (0, 0.8)]
    return spun(profile, rng.uniform(0.06, 0.09), rng.uniform(0.16, 0.3), GLAZE)


def candlestick(rng: Random) -> Mesh:
    stick = spun([(1, 0), (0.3, 0.2), (0.2, 0.8), (0.5, 1)], 0.04, 0.1, BRASS)
    return join(stick, candle(0.01, rng.uniform(0.06, 0.15), 0.6).at(y=0.1))
