"""Cobwebs."""

import math
from functools import cache
from itertools import pairwise
from random import Random

from levels.scenes.art.decor.relief import polar
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import sheet

_SILK = Paint("#b4b4ac", gloss=0)


@cache
def cobweb(form: int) -> Mesh:
    """It fills the angle below and to the right of the origin, for 0.54 m. Threads may be torn."""
    rng = Random(form)
    turns = [0, *(-18 * n + rng.uniform(-4, 4) for n in range(1, 5)), -90]
    # Each spoke ends on the outermost thread, which sags between the two edges.
    spokes = [(0.54 - polar(0.13, -2 * turn)[1], turn) for turn in turns]
    threads = [_thread((0, 0), polar(*spoke)) for spoke in spokes[1:-1]]
    for out in (0.28, 0.47, 0.65, 0.83, 1):
        for (long, turn), (next_long, next_turn) in pairwise(spokes):
            if out == 1 or rng.random() > 0.15:
                sag = polar((long + next_long) * 0.45 * out, (turn + next_turn) / 2)
                ends = polar(long * out, turn), polar(next_long * out, next_turn)
                threads += [_thread(end, sag) for end in ends]
    return join(threads)


def _thread(start: tuple[float, float], end: tuple[float, float]) -> Mesh:
    across, up = end[0] - start[0], end[1] - start[1]
    long, turn = round(math.hypot(across, up), 4), round(math.degrees(math.atan2(up, across)), 1)
    return sheet(long, 0.005, _SILK).at(long / 2).turned(z=turn).at(*start)
