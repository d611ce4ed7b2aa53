"""Lamps that hang from the middle of the ceiling."""

from random import Random

from levels.scenes.art.paints import BRASS
from levels.scenes.mesh import Mesh, Paint, glow, join
from levels.scenes.solids import curve, lathe, tube

FROSTED = Paint("#ffeec6", gloss=0.4, glow=0.95)
TULIP = ((0, 0), (0.03, 0.005), (0.052, 0.04), (0.05, 0.08), (0.045, 0.1), (0.064, 0.13))


def chandelier(rng: Random) -> Mesh:
    reach, arms = rng.uniform(0.28, 0.35), rng.choice((5, 6))
    stem = [(0, -0.68), (0.02, -0.65), (0.01, -0.63), (0.06, -0.58), (0.065, -0.54), (0.02, -0.49)]
    stem += [(0.035, -0.38), (0.011, -0.33), (0.011, -0.07), (0.07, -0.04), (0.09, 0), (0, 0)]
    bow = curve((0.03, -0.54, 0), (0.15, -0.4, 0), (reach, -0.82, 0), (reach, -0.52, 0))
    cup = lathe([(0, -0.02), (0.045, 0), (0, 0.005)], BRASS, 10)
    arm = join(tube(bow, 0.009, BRASS), join(cup, lathe(TULIP, FROSTED, 10)).at(reach, -0.52))
    return join(lathe(stem, BRASS, 12), _around(arm, arms), glow(1.6).at(y=-0.5))


def _around(arm: Mesh, count: int) -> Mesh:
    return join(arm.turned(15 + 360 * step / count) for step in range(count))
