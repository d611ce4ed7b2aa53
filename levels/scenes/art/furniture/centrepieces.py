"""Low pieces for the middle of a room."""

from random import Random

from levels.scenes.art.furniture.carving import block, stone
from levels.scenes.art.furniture.joinery import boards, clear, table, woods
from levels.scenes.art.furniture.steel import WHITE, WORKTOP, castor
from levels.scenes.art.paints import IRON, MOTTLE, PAINTED, STEEL, WOOD
from levels.scenes.art.things.materials import BARK, BOARDS, TIMBER, toned
from levels.scenes.art.things.parts import (
    around,
    bend,
    corners,
    dipped,
    forward,
    mirrored,
    spaced,
    spun,
)
from levels.scenes.mesh import Mesh, Paint, join, surface
from levels.scenes.solids import box, cylinder, extrude, oval, ring


def _round_top(radius: float, y: float) -> Mesh:
    return surface("top", radius * 1.45, radius * 1.2).at(y=y)


def low_table(rng: Random) -> Mesh:
    width, depth, height = rng.uniform(0.95, 1.25), rng.uniform(0.58, 0.7), rng.uniform(0.4, 0.44)
    return join(table(rng, width, depth, height, *woods(rng)), clear("top", width, depth, height))


def tea_table(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.42, 0.52), rng.uniform(0.42, 0.44)
    frame, top = woods(rng)
    pillar = spun(
        [(0, 0), (0.8, 0.1), (0.8, 0.3), (0.5, 0.36), (1, 0.55), (0.5, 0.85), (1.2, 1)],
        0.07,
        height - 0.13,
        frame,
        12,
    )
    foot = extrude(
        [
            *bend((0.03, 0.21), (0.22, 0.24), (0.2, 0.04), (0.36, 0.035)),
            (0.36, 0),
            *bend((0.28, 0), (0.17, 0.02), (0.17, 0.15), (0.03, 0.13)),
        ],
        0.04,
        frame,
    )
    disc = dipped(
        spun([(0.9, 0), (0.98, 0.4), (1, 0.75), (0.985, 1)], radius, 0.04, frame, 32),
        top._replace(texture=None, shade=top.shade * 0.85),
        0.04,
    )
    return join(
        pillar.at(y=0.09),
        around(foot.at(z=-0.02), 4, 45),
        disc.at(y=height - 0.04),
        _round_top(radius, height),
    )


def cargo_hatch(rng: Random) -> Mesh:
    width, height = rng.uniform(0.9, 1.15), rng.uniform(0.3, 0.38)
    guard = box(0.09, height - 0.04, 0.09, IRON, 0.008)
    loop = forward(ring(0.045, 0.008, IRON, 12)).at(width / 4, height * 0.45, 0.376)
    return join(
        box(width, height - 0.05, 0.74, Paint("dark wood", BOARDS, shade=1.4)),
        corners(guard, width - 0.075, 0.665),
        mirrored(loop),
        boards(rng, width + 0.05, 0.79, height, WOOD),
        clear("top", width + 0.04, 0.79, height),
    )


def steel_table(rng: Random) -> Mesh:
    width, depth, height = rng.uniform(0.95, 1.2), rng.uniform(0.58, 0.68), rng.uniform(0.42, 0.44)
    return join(
        corners(
            join(castor(), cylinder(0.018, height - 0.12, STEEL, 8).at(y=0.09)),
            width - 0.1,
            depth - 0.1,
        ),
        box(width - 0.06, 0.02, depth - 0.06, PAINTED, 0.005).at(y=0.12),
        box(width, 0.04, depth, rng.choice((WHITE, WORKTOP)), 0.01).at(y=height - 0.04),
        clear("top", width, depth, height),
    )


def low_tomb(rng: Random) -> Mesh:
    width, height, paint = rng.uniform(1, 1.25), rng.uniform(0.42, 0.44), stone(rng)
    studs = join(
        extrude(oval(0.1, 0.1, 4), 0.015, toned(paint, 0.6)).at(x, height / 2, 0.28)
        for x in spaced(6, width)
    )
    return join(
        block(width, 0.56, height, paint),
        around(studs, 2),
        clear("lid", width + 0.07, 0.63, height),
    )


def stone_dais(rng: Random) -> Mesh:
    radius, height, paint = rng.uniform(0.44, 0.52), rng.uniform(0.38, 0.44), stone(rng)
    profile = [
        (1.25, 0),
        (1.25, 0.18),
        (1, 0.19),
        (1, 0.34),
        (0.75, 0.42),
        (0.72, 0.66),
        (1, 0.8),
        (1, 0.97),
        (0.97, 1),
    ]
    dais = dipped(
        spun(profile, radius, height, paint, 24), toned(paint, 0.55), height * 0.42, height * 0.66
    )
    return join(dais, _round_top(radius * 0.98, height))


def stump_table(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.4, 0.48), rng.uniform(0.38, 0.44)
    rings = [
        cylinder(
            radius * (0.94 - n * 0.15),
            0.002 + n * 0.0003,
            TIMBER._replace(texture=MOTTLE, shade=1 - n % 2 * 0.2),
            22,
        )
        for n in range(6)
    ]
    return join(
        spun([(1.25, 0), (1, 0.3), (0.92, 1)], radius * 0.55, height - 0.09, BARK, 11),
        cylinder(radius, 0.09, BARK, 22).at(y=height - 0.093),
        join(rings).at(y=height - 0.0035),
        _round_top(radius * 0.97, height),
    )
