"""Skulls and bones."""

from random import Random

from levels.scenes.art.things.materials import BONE, HOLLOW, toned
from levels.scenes.art.things.parts import egg, mirrored, row, spun
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, cylinder, extrude, lathe, sheet


def cranium(paint: Paint = BONE, sides: int = 14) -> Mesh:
    """A skull 0.15 high. One of few sides has no cheekbones."""
    # A cap of the same ellipsoid as the head, so that it lies flush.
    cap = lathe([(0, 0.5), (0.27, 0.965), (0.13, 1), (0, 1.01)], HOLLOW, 10)
    socket = cap.turned(23, x=101).scaled(0.06, 0.058, 0.07).at(y=0.092)
    cheek = egg(0.017, 0.017, 0.028, paint, 8).at(0.026, 0.056, 0.028)
    nose = extrude([(-0.009, 0.044), (0.009, 0.044), (0, 0.066)], 0.012, HOLLOW).at(z=0.0555)
    jaw = spun([(0.8, 0), (1, 0.14), (1, 0.65), (0.9, 1)], 0.034, 0.07, paint, 10)
    # Each gap between teeth lies on one of the jaw's flat sides.
    gap = join(sheet(0.002, 0.02, HOLLOW), sheet(0.021, 0.002, HOLLOW).at(z=0.0002))
    teeth = [gap.at(0, 0.025, 0.0327).turned(turn) for turn in (-54, -18, 18, 54)]
    return join(
        egg(0.06, 0.058, 0.07, paint, sides).at(y=0.092),
        join(jaw, teeth).at(z=0.032),
        cylinder(0.036, 0.06, paint, 10, 0.047).at(z=-0.004),
        mirrored(join(socket, [cheek] if sides > 10 else [])),
        nose,
    )


def skull(rng: Random) -> Mesh:
    head = cranium(toned(BONE, rng.uniform(0.75, 1.05)), 18)
    return head.scaled(rng.uniform(0.95, 1.15)).turned(rng.uniform(-30, 30)).grounded()


def row_of_skulls(rng: Random) -> Mesh:
    heads = (cranium(toned(BONE, rng.uniform(0.6, 1)), 10) for _ in range(3))
    return row(head.scaled(rng.uniform(0.88, 1)).turned(rng.uniform(-20, 20)) for head in heads)


def long_bone(length: float, paint: Paint = BONE) -> Mesh:
    """Lying along x, on y = 0."""
    shaft = spun([(1.5, 0), (1, 0.2), (0.9, 0.5), (1, 0.8), (1.5, 1)], 0.009, length, paint, 7)
    knuckles = [
        ball(0.015, paint, 6).at(x * length / 2, 0, z * 0.01) for x in (-1, 1) for z in (-1, 1)
    ]
    return join(shaft.turned(z=90).at(length / 2), knuckles).at(y=0.015)


def bones(rng: Random) -> Mesh:
    lower = [
        long_bone(rng.uniform(0.18, 0.26)).turned(rng.uniform(-5, 5)).at(z=z)
        for z in (-0.035, 0.035)
    ]
    upper = long_bone(0.22, toned(BONE, 0.8)).turned(rng.uniform(28, 42)).at(y=0.018)
    return join(lower, upper).grounded()
