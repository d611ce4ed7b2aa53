"""Cobwebs."""

from random import Random

from levels.scenes.art.decor.relief import hung, polar
from levels.scenes.mesh import Mesh, Paint, Point
from levels.scenes.solids import curve, tube

_SILK = Paint("#c4c4bc", gloss=0)
_SPOKES = 9


def cobweb(rng: Random) -> Mesh:
    """Threads sag between its spokes, and some are torn away."""
    turns = [(n + rng.uniform(-0.2, 0.2)) * 360 / _SPOKES for n in range(_SPOKES)]
    tips = [polar(rng.uniform(0.28, 0.38), turn) for turn in turns]

    def between(one: int, other: int, share: float) -> Point:
        (x, y), (next_x, next_y) = tips[one], tips[other]
        return (x + next_x) / 2 * share, (y + next_y) / 2 * share, 0

    spokes = [tube([(0, 0, 0), (x, y, 0)], 0.003, _SILK, 3) for x, y in tips]
    threads = [
        curve(
            between(n - 1, n - 1, out), between(n - 1, n, out * 0.85), between(n, n, out), steps=3
        )
        for out in (0.2, 0.36, 0.52, 0.68, 0.84)
        for n in range(_SPOKES)
        if rng.random() > out * 0.3
    ]
    return hung(spokes, [tube(path, 0.0025, _SILK, 3) for path in threads])
