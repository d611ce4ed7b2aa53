"""Doors. Each has its face at the lock's depth, and is bare around the lock."""

from itertools import pairwise
from random import Random

from levels.scenes.art.decor.architecture import pole
from levels.scenes.art.decor.materials import DARK_GLASS, GILT, LOG, SHADOW, STONE, STRIPED, WROUGHT
from levels.scenes.art.decor.patterns import PLANKS
from levels.scenes.art.decor.relief import (
    arch,
    boss,
    chamfered,
    flat,
    moulding,
    ogee,
    plaque,
    polar,
    porthole,
    rectangle,
    ridge,
    slab,
    spaced,
    stud,
    symmetric,
    wheeled,
)
from levels.scenes.art.paints import BRASS, DARK_WOOD, PAINTED, STEEL, WOOD
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import Outline, extrude, oval, ring, tube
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


def cabin_door(rng: Random) -> Mesh:
    high, side = rng.uniform(2.2, 2.3), rng.choice((-1, 1))
    outline, leaf = arch(1.16, high, rng.uniform(0.2, 0.4)), rng.choice((WOOD, PAINTED))
    slats = [
        slab(0.5, 0.055, 0.01, leaf).turned(x=-25).at(y=y, z=0.013) for y in spaced(0.36, 0.06)
    ]
    louvre = join(
        flat(rectangle(0.52, 0.38), SHADOW).at(z=0.001),
        moulding(rectangle(0.6, 0.46), ridge(0.05, 0.035), DARK_WOOD),
        slats,
    )
    fittings = join(
        porthole(0.18, BRASS).at(y=1.83),
        flat(oval(0.3, 0.3), DARK_GLASS).at(0, 1.83, 0.006),
        _gleam().at(0, 1.83, 0.007),
        louvre.at(y=0.52),
        _strap(0.7, BRASS).scaled(side, 1, 1).at(y=0.93),
        _strap(0.22, BRASS).scaled(side, 1, 1).at(y=1.68),
        _pull(BRASS).at(side * 0.36, 1.1),
    )
    return join(
        _boarded(outline, leaf),
        moulding(outline, ogee(0.12, 0.12), DARK_WOOD, closed=False),
        slab(1.0, 0.12, 0.1, DARK_WOOD, 0.015).at(y=0.06),
        fittings.at(z=_FACE),
    )


def steel_door(rng: Random) -> Mesh:
    leaf, side = PAINTED._replace(gloss=0.45), rng.choice((-1, 1))
    frame, port = Paint("metal", gloss=0.4, metal=0.6), rng.uniform(0.3, 0.55)
    rivets = [stud(0.012, STEEL).at(x, y + 1.1) for x in (-0.41, 0.41) for y in spaced(1.8, 0.2)]
    grip = [(0, -0.16, 0), (0, -0.15, 0.055), (0, 0.15, 0.055), (0, 0.16, 0)]
    fittings = join(
        moulding(chamfered(port + 0.08, 0.36, 0.06), ridge(0.04, 0.025), STEEL).at(y=1.8),
        flat(chamfered(port + 0.04, 0.32, 0.05), DARK_GLASS).at(0, 1.8, 0.003),
        _gleam().at(0, 1.8, 0.004),
        plaque(chamfered(0.68, 0.5, 0.06), 0.014, 0.02, leaf._replace(shade=0.75)).at(y=0.7),
        [slab(0.46, 0.022, 0.02, SHADOW).at(y=0.7 + y) for y in spaced(0.3, 0.06)],
        slab(0.7, 0.2, 0.005, STEEL).at(y=0.24),
        tube(grip, 0.015, STEEL).at(side * 0.33, 1.2),
        [slab(0.09, 0.16, 0.04, frame, 0.012).at(-side * 0.46, y) for y in (0.5, 1.7)],
        rivets,
    )
    return join(
        slab(1.22, 2.26, 0.04, STRIPED).at(y=1.13),
        slab(0.96, 2.12, _FACE, leaf).at(y=1.06),
        moulding(chamfered(1.08, 2.18, 0.12), ridge(0.085, 0.09), frame).at(y=1.09),
        slab(0.3, 0.09, 0.08, frame, 0.015).at(y=2.32),
        slab(0.24, 0.05, 0.088, Paint("#ff6a50", glow=1.1)).at(y=2.32),
        fittings.at(z=_FACE),
    )


def crypt_door(rng: Random) -> Mesh:
    outline, side = arch(1.24, 2.42, 0.75, rng.uniform(0.4, 1)), rng.choice((-1, 1))
    # A stone between each pair of points: five up each jamb, and the rest around the arch.
    joints = symmetric([*((0.62, 0.334 * n) for n in range(5)), *outline[1:9]])
    stones = [
        moulding(
            pair,
            ridge(0.15, rng.uniform(0.11, 0.14)),
            STONE._replace(shade=rng.uniform(0.7, 1.1)),
            closed=False,
        )
        for pair in pairwise(joints)
    ]
    nails = [stud(0.016, WROUGHT).at(x, y) for x in spaced(0.8, 0.2) for y in (0.16, 0.64, 1.9)]
    fittings = join(
        [_strap(0.82, WROUGHT).scaled(side, 1, 1).at(y=y) for y in (0.38, 0.88, 1.68)],
        _pull(WROUGHT).at(side * 0.34, 1.16),
        wheeled(flat([(0, 0), (0.03, 0.06), (0, 0.11), (-0.03, 0.06)], GILT), 4).at(0, 2.05, 0.003),
        nails,
    )
    return join(
        _boarded(outline, WOOD),
        moulding(outline, ridge(0.14, 0.1), STONE._replace(shade=0.35), closed=False),
        stones,
        fittings.at(z=_FACE),
    )


def plank_door(rng: Random) -> Mesh:
    high, side = rng.uniform(2.08, 2.16), rng.choice((-1, 1))
    leaf, log = rng.choice((WOOD, PAINTED)), LOG._replace(shade=0.36)
    ledge = leaf._replace(shade=1.25)
    brace = slab(1.0, 0.11, 0.018, ledge, 0.005).turned(z=side * 38).at(y=0.58)
    shoe = [(*polar(0.075, 130 + 28 * step), 0.006) for step in range(11)]
    fittings = join(
        [slab(0.92, 0.13, 0.022, ledge, 0.006).at(y=y) for y in (0.22, 0.94, 1.92)],
        [_strap(0.45, WROUGHT).scaled(side, 1, 1).at(0, y, 0.022) for y in (0.22, 0.94, 1.92)],
        brace,
        tube(shoe, 0.013, WROUGHT).at(y=1.72),
        _pull(WROUGHT).at(side * 0.36, 1.2),
    )
    jamb = pole(high, 0.07, log).turned(z=90).at(y=high / 2, z=0.07)
    return join(
        _boarded([(x, y + high / 2) for x, y in rectangle(1.12, high)], leaf),
        [jamb.at(x) for x in (-0.53, 0.53)],
        pole(1.24, 0.085, log).at(0, high + 0.04, 0.085),
        fittings.at(z=_FACE),
    )


def _boarded(outline: Outline, paint: Paint) -> Mesh:
    """A leaf of upright planks."""
    planks = paint._replace(texture=PLANKS._replace(metres=1.6))
    return extrude([(y, -x) for x, y in outline], _FACE, planks).turned(z=90)


def _strap(length: float, paint: Paint) -> Mesh:
    """A hinge that reaches in from the left."""
    tip = [(0.02, length - 0.12), (0.05, length - 0.09), (0, length)]
    strap = extrude(symmetric([(0.036, 0), *tip]), 0.008, paint)
    nails = [stud(0.012, paint).at(0, length / 2 + y, 0.008) for y in spaced(length - 0.1, 0.14)]
    return join(strap, nails).turned(z=-90).at(x=-0.47)


def _pull(paint: Paint) -> Mesh:
    return join(
        stud(0.045, paint, 8), ring(0.058, 0.01, paint, 12).turned(x=80).at(0, -0.055, 0.025)
    )


def _gleam() -> Mesh:
    """Two streaks of light, which tell a dark pane from a hole."""
    paint = DARK_GLASS._replace(colour="#587484")
    streaks = (
        flat(rectangle(0.04, 0.21), paint).at(-0.02),
        flat(rectangle(0.014, 0.18), paint).at(0.03),
    )
    return join(streaks).turned(z=-40)
