"""Flasks, tubes and dishes."""

from itertools import count
from random import Random

from levels.scenes.art.paints import BRASS, IRON, PAPER, STEEL, TINT
from levels.scenes.art.things.materials import (
    CHINA,
    CORK,
    GLASS,
    RUBBER,
    TIMBER,
    bottle_glass,
    brew,
)
from levels.scenes.art.things.parts import around, bent, dipped, mirrored, pile, row, spaced, spun
from levels.scenes.mesh import Mesh, join
from levels.scenes.solids import box, cylinder, ring

_CONICAL = ((0.9, 0), (1, 0.06), (0.72, 0.34), (0.3, 0.7), (0.28, 0.9))


_ROUND = ((0.4, 0), (0.82, 0.1), (1, 0.27), (0.97, 0.34), (0.8, 0.5), (0.3, 0.62), (0.26, 0.9))


_SQUAT = ((1, 0), (1, 0.34), (1, 0.6), (0.8, 0.72), (0.34, 0.78), (0.32, 0.9))


def flask(rng: Random, height: float, sides: int = 16, shape: int | None = None) -> Mesh:
    """Corked, and a third full."""
    profile, width = ((_CONICAL, 0.36), (_ROUND, 0.32), (_SQUAT, 0.25))[
        rng.randrange(3) if shape is None else shape
    ]
    neck = [(0.37, 0.92), (0.24, 0.93), (0.28, 1)]
    glass = spun([*profile, *neck], height * width, height, GLASS, sides)
    return dipped(
        dipped(glass, brew(rng), 0, height * rng.choice((0.34, 0.7))), CORK, height * 0.93
    )


def conical_flask(rng: Random) -> Mesh:
    return flask(rng, rng.uniform(0.15, 0.23), 20, 0)


def row_of_flasks(rng: Random) -> Mesh:
    return row((flask(rng, rng.uniform(0.13, 0.21), 13) for _ in range(4)), 0.01)


def flask_on_a_tripod(rng: Random) -> Mesh:
    y = rng.uniform(0.09, 0.12)
    legs = around(bent(0.004, IRON, (0.07, 0), (0.048, y)), 3, 30)
    burner = spun([(1, 0), (0.9, 0.12), (0.25, 0.2), (0.25, 1)], 0.03, y * 0.6, BRASS, 10)
    plate = cylinder(0.058, 0.006, IRON).at(y=y)
    return join(
        legs, burner, plate, flask(rng, rng.uniform(0.16, 0.19), 18, 1).at(y=y + 0.006)
    ).grounded()


def retort_stand(rng: Random) -> Mesh:
    y = rng.uniform(0.2, 0.24)
    funnel = spun(
        [(0.1, 0), (0.12, 0.3), (0.7, 0.65), (1, 0.82), (0.7, 0.95), (0.2, 1)],
        0.04,
        0.15,
        GLASS,
        14,
    )
    return join(
        box(0.19, 0.014, 0.12, TINT, 0.005),
        cylinder(0.005, y + 0.14, STEEL, 8).at(-0.07, 0.01),
        box(0.022, 0.024, 0.022, RUBBER).at(-0.07, y + 0.033),
        bent(0.004, STEEL, (-0.07, y + 0.045), (0, y + 0.045)),
        ring(0.028, 0.004, STEEL, 12).at(0.028, y + 0.045),
        dipped(funnel, brew(rng), 0, 0.1).at(0.028, y - 0.05),
        flask(rng, 0.11, 14, 0).at(0.028, 0.014),
    )


def test_tube_rack(rng: Random) -> Mesh:
    tubes, paint = rng.randint(5, 7), rng.choice((TIMBER, CHINA, TINT))
    width = tubes * 0.04
    parts = [box(width, 0.01, 0.06, paint).at(y=y) for y in (0.004, 0.085)]
    parts.append(mirrored(box(0.012, 0.1, 0.075, paint, 0.003).at(width / 2 + 0.005)))
    for x in spaced(tubes, width):
        level = rng.uniform(0.3, 0.8)
        glass = spun([(0.3, 0), (1, 0.07), (1, level), (1, 0.97), (1.2, 1)], 0.012, 0.15, GLASS, 10)
        parts.append(dipped(glass, brew(rng), 0, level * 0.15).at(x, 0.014))
    return join(parts)


def reagent_bottles(rng: Random) -> Mesh:
    profile = [
        (1, 0),
        (1, 0.18),
        (1, 0.48),
        (1, 0.62),
        (0.8, 0.75),
        (0.42, 0.82),
        (0.52, 0.83),
        (0.52, 1),
    ]

    def one() -> Mesh:
        height, paint = rng.uniform(0.13, 0.21), rng.choice((bottle_glass(rng), CHINA, brew(rng)))
        body = spun(profile, rng.uniform(0.038, 0.05), height, paint, 12)
        body = dipped(body, TINT if paint == CHINA else PAPER, height * 0.18, height * 0.48)
        return dipped(body, rng.choice((RUBBER, TINT)), height * 0.82).at(z=rng.uniform(0, 0.04))

    return row((one() for _ in count()), 0.008, rng.uniform(0.32, 0.45))


def petri_dishes(rng: Random) -> Mesh:
    def dish() -> Mesh:
        glass = spun(
            [(1, 0), (1, 0.45), (1.04, 0.5), (1.04, 1), (0.9, 1), (0.88, 0.8)],
            0.05,
            0.018,
            GLASS,
            14,
        )
        jelly = brew(rng)
        return dipped(dipped(glass, jelly, 0, 0.009), jelly, 0.0144, 0.0144).at(
            rng.uniform(-0.005, 0.005)
        )

    return row([pile(dish() for _ in range(n)) for n in (rng.randint(3, 4), 1)])
