"""Barrels, sacks and gear that stand in corners and gaps."""

from random import Random

from levels.scenes.art.furniture.cargo import crate
from levels.scenes.art.furniture.fillers import slim
from levels.scenes.art.paints import GLAZE, IRON, TINT
from levels.scenes.art.things.materials import (
    BOARDS,
    COPPER,
    HOLLOW,
    PEWTER,
    PLANKS,
    ROPE,
    TIMBER,
    toned,
)
from levels.scenes.art.things.models import anchor_shape
from levels.scenes.art.things.nautical import cask
from levels.scenes.art.things.parts import bent, dipped, log, mirrored, pile, spun, symmetric
from levels.scenes.art.things.rustic import tied_sack
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, cylinder, extrude, ring


def barrel(rng: Random) -> Mesh:
    lower = cask(0.245, rng.uniform(0.62, 0.78), toned(PLANKS, rng.uniform(0.6, 1)), 20)
    return join(lower, [cask(0.15, 0.38).at(y=lower.size[1] * 0.97)] if rng.random() < 0.4 else [])


def crates(rng: Random) -> Mesh:
    paints = (PLANKS, Paint("#c9a068", BOARDS))
    sizes = (0.48, 0.39, 0.3)[: rng.randint(2, 3)]
    return pile(
        crate(size, size * rng.uniform(0.8, 1), size, rng.choice(paints)).turned(
            n * rng.uniform(-10, 10)
        )
        for n, size in enumerate(sizes)
    )


def sacks(rng: Random) -> Mesh:
    tall = tied_sack(rng, 0.19, rng.uniform(0.58, 0.7)).at(-0.04, 0, -0.08)
    return slim(join(tall, tied_sack(rng, 0.13, rng.uniform(0.32, 0.4)).at(0.11, 0, 0.14)))


def anchor(rng: Random) -> Mesh:
    coil = pile(ring(0.19 - n * 0.02, 0.022, ROPE) for n in range(2))
    return slim(
        join(coil, anchor_shape(0.58, IRON).scaled(1, rng.uniform(1.4, 1.7), 1.2).at(y=0.005))
    )


def oars_in_a_tub(rng: Random) -> Mesh:
    def oar() -> Mesh:
        length = rng.uniform(1, 1.15)
        blade = extrude(
            symmetric([(0.016, 0), (0.06, 0.16), (0.065, 0.45), (0.03, 0.48)]), 0.018, TIMBER
        )
        tip = box(0.132, 0.06, 0.021, TINT).at(0, 0.34, 0.009)
        return join(
            cylinder(0.017, length + 0.1, TIMBER, 8), join(blade, tip).at(0, length, -0.009)
        )

    tub = dipped(cask(0.2, 0.48), HOLLOW, 0.48 * 0.97, 0.48 * 0.97)
    return slim(join(tub, oar().turned(z=5).at(0, 0.1, -0.04), oar().turned(z=-5).at(0, 0.1, 0.04)))


def milk_churn(rng: Random) -> Mesh:
    height, paint = rng.uniform(0.58, 0.72), rng.choice((PEWTER, GLAZE, COPPER))
    profile = [
        (1.04, 0),
        (1.04, 0.06),
        (1, 0.07),
        (1, 0.56),
        (1.04, 0.57),
        (1.04, 0.61),
        (0.9, 0.7),
        (0.58, 0.8),
        (0.58, 0.9),
        (0.72, 0.94),
        (0.7, 0.97),
        (0, 1),
    ]
    lug = bent(0.009, IRON, (0.15, height * 0.68), (0.24, height * 0.85), (0.09, height * 0.86))
    return join(spun(profile, 0.17, height, paint, 20), mirrored(lug))


def chopping_block(rng: Random) -> Mesh:
    height = rng.uniform(0.36, 0.48)
    head = extrude(
        [(-0.07, -0.02), (0.07, -0.02), (0.03, 0.08), (0.03, 0.15), (-0.03, 0.15), (-0.03, 0.08)],
        0.024,
        PEWTER,
    )
    haft = bent(0.016, TIMBER, (-0.045, 0.115), (0.2, 0.14), (0.44, 0.1))
    axe = join(head.at(z=-0.012), haft).turned(rng.uniform(-30, 30), z=38)
    return slim(join(log(0.21, height, 14), axe.at(-0.05, height - 0.015)))
