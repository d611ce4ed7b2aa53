"""What people and time leave on a floor."""

from random import Random

from levels.scenes.art.furniture.carving import stone
from levels.scenes.art.furniture.fillers import slim
from levels.scenes.art.paints import MOTTLE, PAPER, TINT
from levels.scenes.art.things.materials import HOLLOW, toned
from levels.scenes.art.things.parts import egg, spun
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder


def boots(rng: Random) -> Mesh:
    leather = Paint(rng.choice(("#4a3022", "#34302e", "#3c5038")), MOTTLE, gloss=0.35)
    height = rng.uniform(0.32, 0.42)
    leg = [(0.95, 0), (0.85, 0.3), (1.05, 0.8), (1.2, 0.81), (1.2, 1)]
    boot = join(
        cylinder(0.06, 0.025, toned(leather, 0.3), 12).scaled(1, 1, 2.4).at(z=0.075),
        egg(0.056, 0.05, 0.125, leather, 12).at(0, 0.052, 0.09),
        spun(leg, 0.056, height, leather, 12).at(y=0.02),
        cylinder(0.056, 0.002, HOLLOW, 12).at(y=height + 0.02),
    )
    return slim(join(boot.turned(side * rng.uniform(5, 25)).at(side * 0.08) for side in (-1, 1)))


def pile_of_papers(rng: Random) -> Mesh:
    parts, y = [], 0.0
    for number in range(rng.randint(9, 14)):
        folder = number % 4 == 2
        thick = 0.018 if folder else rng.uniform(0.02, 0.04)
        paint = toned(TINT, 0.6) if folder else toned(PAPER, rng.uniform(0.6, 0.95))
        bundle = box(0.3 + 0.02 * folder, thick, 0.22 + 0.02 * folder, paint)
        parts.append(bundle.turned(rng.uniform(-14, 14)).at(rng.uniform(-0.02, 0.02), y))
        y += thick
    return slim(join(parts))


def rubble(rng: Random) -> Mesh:
    paint = toned(stone(rng), 0.7)

    def ashlar(x: float, y: float, z: float) -> Mesh:
        block = box(rng.uniform(0.17, 0.21), 0.15, 0.17, toned(paint, rng.uniform(0.6, 1.1)), 0.018)
        return block.turned(rng.uniform(-14, 14)).at(x, y, z)

    def chip(x: float) -> Mesh:
        lump = ball(rng.uniform(0.02, 0.04), toned(paint, rng.uniform(0.5, 1)), 5)
        lump = lump.turned(rng.uniform(0, 90), x=rng.uniform(0, 90)).grounded()
        return lump.at(x, 0, rng.uniform(0.11, 0.2))

    blocks = [ashlar(-0.12, 0, -0.08), ashlar(0.13, 0, -0.06), ashlar(0, 0.15, -0.08)]
    return slim(join(blocks, [chip(0.085 * n) for n in range(-2, 3)]))
