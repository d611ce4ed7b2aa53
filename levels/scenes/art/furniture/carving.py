"""The parts that stone furniture is made of."""

from random import Random

from levels.scenes.art.things.materials import STONE, toned
from levels.scenes.art.things.parts import bend, moulded, pile, spaced, spun, symmetric
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, extrude, sheet


def stone(rng: Random) -> Paint:
    return STONE._replace(colour=rng.choice(("#bcb6a6", "#b0b2b0", "#c2b59a")))


def pointed_arch(width: float, height: float) -> list[tuple[float, float]]:
    """A pointed arch that stands on the origin."""
    x = width / 2
    return symmetric(
        [(x, 0), *bend((x, height - width * 0.8), (x, height - width * 0.25), (0, height), steps=4)]
    )


def arcade(width: float, height: float, count: int, paint: Paint) -> Mesh:
    """Blind arches, to go on a face."""
    holes = [
        [(x + shift, y + 0.035) for x, y in pointed_arch(width / count - 0.06, height - 0.07)]
        for shift in spaced(count, width)
    ]
    face = extrude(symmetric([(width / 2, 0), (width / 2, height)]), 0.022, paint, holes)
    return join(
        face,
        sheet(width - 0.02, height - 0.02, toned(paint, 0.42), tiled=True).at(0, height / 2, 0.002),
    )


def block(width: float, depth: float, height: float, paint: Paint) -> Mesh:
    """A body between a stepped base and a thick top, each 0.14 high."""
    base = [(0.045, 0), (0.045, 0.07), (0.03, 0.08), (0.03, 0.11), (0, 0.14)]
    cap = [(0, -0.14), (0.025, -0.1), (0.025, -0.085), (0.045, -0.08), (0.045, -0.012), (0.033, 0)]
    return moulded(width, depth, base + [(x, height + y) for x, y in cap], paint)


def column(radius: float, height: float, paint: Paint, sides: int = 12) -> Mesh:
    """With a square base and capital."""
    shaft = [(1.3, 0), (1.35, 0.03), (1, 0.07), (0.9, 0.86), (1.05, 0.88), (0.92, 0.9), (1.35, 1)]
    pad = box(radius * 2.8, 0.05, radius * 2.8, paint, 0.008)
    return pile([pad, spun(shaft, radius, height - 0.1, paint, sides), pad])
