"""Cabinet-made furniture."""

from random import Random

from levels.scenes.art.furniture.joinery import (
    clear,
    cornice,
    doors,
    grid,
    mirrored,
    plinth,
    shelving,
    side,
    slab,
    table,
    woods,
)
from levels.scenes.art.paints import DARK_WOOD, WOOD
from levels.scenes.mesh import Mesh, join
from levels.scenes.solids import box


def bookcase(rng: Random) -> Mesh:
    width, depth, pitch = rng.uniform(0.98, 1.45), rng.uniform(0.32, 0.38), rng.uniform(0.37, 0.4)
    frame, front = woods(rng)
    levels = [0.12 + n * pitch for n in range(5)]
    height = levels[-1] + 0.33
    return join(
        shelving(width, depth, levels, height, frame, front),
        plinth(width, depth, 0.1, frame),
        cornice(width, depth, 0.1, frame).at(y=height),
    )


def sideboard(rng: Random) -> Mesh:
    width, depth, height = rng.uniform(1.3, 1.6), rng.uniform(0.42, 0.5), rng.uniform(0.82, 0.95)
    frame, front = woods(rng)
    return join(
        box(width, height - 0.04, depth, frame),
        grid(width, height - 0.1, 3, 1, lambda w, h: doors(w, h, front)).at(0, 0.05, depth / 2),
        slab(width + 0.06, depth + 0.06, height, front),
        clear("top", width + 0.06, depth + 0.06, height),
    )


def wall_shelf(rng: Random) -> Mesh:
    width = rng.uniform(0.9, 1.3)
    bracket = side([(-0.14, 0), (0.1, 0.15), (-0.14, 0.15)], 0.03, DARK_WOOD).at(width * 0.4)
    return join(mirrored(bracket), slab(width, 0.29, 0.19, WOOD), clear("top", width, 0.29, 0.19))


def stool(rng: Random) -> Mesh:
    return table(rng, 0.4, 0.4, rng.uniform(0.4, 0.5), *woods(rng))


def low_table(rng: Random) -> Mesh:
    width = rng.uniform(0.9, 1.2)
    return join(table(rng, width, 0.6, 0.42, *woods(rng)), clear("top", width, 0.6, 0.42))
