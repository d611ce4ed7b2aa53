"""Doors. Each has its face at the lock's depth, and is bare around the lock."""

from random import Random

from levels.scenes.art.decor.relief import boss, moulding, ogee, plaque, rectangle, slab
from levels.scenes.art.paints import BRASS, DARK_WOOD, PAINTED, WOOD
from levels.scenes.mesh import Mesh, join
from levels.scenes.solids import oval
from levels.scenes.theme import LOCK_AT

_FACE = LOCK_AT[2]


def panelled_door(rng: Random) -> Mesh:
    leaf, high = rng.choice((WOOD, WOOD, PAINTED)), rng.uniform(2.08, 2.14)
    parts = [
        slab(0.96, high, _FACE, leaf._replace(shade=0.85)).at(y=high / 2),
        moulding(rectangle(1.16, high + 0.1), ogee(0.11, 0.11), DARK_WOOD, closed=False).at(
            y=high / 2 + 0.05
        ),
        slab(1.16, 0.1, 0.1, DARK_WOOD).at(y=high + 0.15),
        slab(1.24, 0.05, 0.15, DARK_WOOD, 0.015).at(y=high + 0.22),
        plaque(oval(0.22, 0.07), 0.012, 0.01, BRASS).at(0, high + 0.145, 0.1),
        slab(0.9, 0.11, 0.004, BRASS._replace(shade=0.7)).at(0, 0.075, _FACE),
    ]
    lower = rng.choice((((0.63, 0.82),), ((0.46, 0.48), (0.91, 0.26))))
    for y, tall in (*lower, ((high + 1.47) / 2, high - 1.67)):
        panel = join(
            moulding(rectangle(0.31, tall), ogee(0.03, 0.02), DARK_WOOD._replace(shade=1.3)),
            plaque(rectangle(0.23, tall - 0.08), 0.014, 0.03, leaf),
        )
        parts += [panel.at(x, y, _FACE) for x in (-0.2, 0.2)]
    side = rng.choice((-1, 1))
    knob = [(0, 0), (0.012, 0), (0.012, 0.03), (0.032, 0.045), (0.032, 0.06), (0, 0.075)]
    handle = join(slab(0.055, 0.2, 0.006, BRASS, 0.003), boss(knob, BRASS))
    hinges = [slab(0.025, 0.12, 0.014, BRASS).at(-side * 0.455, y, _FACE) for y in (0.35, 1.8)]
    return join(parts, hinges, handle.at(side * 0.41, 1.05, _FACE))
