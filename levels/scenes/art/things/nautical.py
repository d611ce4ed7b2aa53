"""What a ship's cabin collects."""

from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, IRON, WOOD
from levels.scenes.art.things.materials import (
    BONE,
    CORK,
    LEATHER,
    PLANKS,
    ROPE,
    STONE,
    WICKER,
    bottle_glass,
    toned,
)
from levels.scenes.art.things.parts import (
    around,
    bend,
    bent,
    dipped,
    egg,
    fitted,
    forward,
    spun,
    symmetric,
)
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import ball, box, cylinder, extrude, ring, tube


def cask(radius: float, height: float, paint: Paint = PLANKS, sides: int = 16) -> Mesh:
    """Standing, with four hoops and a sunken head."""
    levels = (0, 0.07, 0.24, 0.3, 0.5, 0.7, 0.76, 0.93, 1)
    profile = [(1 - 0.8 * (y - 0.5) ** 2, y) for y in levels]
    staves = spun([*profile, (0.73, 1), (0.72, 0.97)], radius, height, paint, sides)
    for low, high in ((0, 0.07), (0.24, 0.3), (0.7, 0.76), (0.93, 1)):
        staves = dipped(staves, IRON, low * height, high * height)
    return dipped(staves, toned(WOOD, 0.85), 0.97 * height, 0.97 * height)


def tapped_cask(radius: float, length: float, sides: int = 16) -> Mesh:
    """Lying on its side around the origin."""
    spout = tube([(0, 0, -0.01), (0, 0, 0.025), (0, -0.025, 0.03)], 0.007, BRASS)
    tap = join(spout, box(0.026, 0.018, 0.006, BRASS).at(0, 0.005, 0.016))
    return join(
        forward(cask(radius, length, sides=sides).at(y=-length / 2)),
        tap.at(0, -radius * 0.4, length * 0.47),
    )


def keg(rng: Random) -> Mesh:
    radius = rng.uniform(0.075, 0.095)
    chock = extrude(symmetric([(radius, 0), (radius * 0.75, 0.05), (0, 0.025)]), 0.02, DARK_WOOD)
    chocks = [chock.at(z=z) for z in (-0.06, 0.04)]
    return join(
        chocks, tapped_cask(radius, rng.uniform(0.16, 0.19)).at(y=radius + 0.015)
    ).grounded()


def spyglass(rng: Random) -> Mesh:
    length = rng.uniform(0.26, 0.34)
    profile = [
        (1, 0),
        (1, 0.08),
        (0.9, 0.08),
        (0.88, 0.45),
        (0.95, 0.45),
        (0.95, 0.5),
        (0.7, 0.5),
        (0.7, 0.75),
        (0.52, 0.76),
        (0.52, 0.96),
        (0.65, 0.97),
        (0.6, 1),
    ]
    glass = dipped(
        spun(profile, 0.026, length, BRASS, 14),
        rng.choice((LEATHER, DARK_WOOD)),
        length * 0.08,
        length * 0.45,
    )
    glass = (
        dipped(glass, Paint("#284858", gloss=1), 0, 0)
        .at(y=-length * 0.4)
        .turned(z=rng.uniform(100, 112))
    )
    legs = around(bent(0.005, DARK_WOOD, (0.06, 0), (0, 0.12)), 3, 30)
    return join(legs, ball(0.013, BRASS, 8).at(y=0.12), glass.at(y=0.15)).grounded()


def coil_of_rope(rng: Random) -> Mesh:
    radius, turns = rng.uniform(0.065, 0.08), rng.randint(3, 4)
    path = [(radius + 0.06, 0.0, -0.06)]
    for n in range(turns * 14 + 4):
        (cos, sin), out = cos_sin(n * 360 / 14), radius + rng.uniform(-0.003, 0.003) - n * 0.0002
        path.append((out * cos, max(0, n - 7) * 0.02 / 14, out * sin))
    return tube(path, 0.011, toned(ROPE, rng.uniform(0.7, 1.1))).grounded()


def hand_bell(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.05, 0.068), rng.uniform(0.08, 0.1)
    profile = [(1, 0), (0.98, 0.08), *bend((0.88, 0.14), (0.5, 0.4), (0.8, 1), (0.15, 1))]
    grip = spun([(0.7, 0), (0.45, 0.2), (1, 0.75), (0.8, 0.92), (0, 1)], 0.015, 0.09, DARK_WOOD, 10)
    return join(spun(profile, radius, height, BRASS, 18), grip.at(y=height))


def sea_shell(rng: Random) -> Mesh:
    length, pink = rng.uniform(0.15, 0.21), Paint("#e8a08c", gloss=0.7)
    profile = [
        (0.05, 0),
        (0.45, 0.2),
        (0.9, 0.45),
        (1, 0.58),
        (0.62, 0.66),
        (0.66, 0.73),
        (0.36, 0.8),
        (0.38, 0.86),
        (0, 1),
    ]
    whorl = dipped(
        spun(profile, 0.045, length, BONE, 12), toned(pink, 0.7), length * 0.58, length * 0.66
    )
    spikes = around(cylinder(0.01, 0.026, BONE, 5, 0).turned(z=-65).at(0.036, length * 0.57), 7)
    mouth = egg(0.028, length * 0.27, 0.016, pink).turned(z=-6).at(0.006, length * 0.33, 0.027)
    return join(whorl, spikes, mouth).turned(rng.uniform(-20, 20), z=-76).grounded()


def coral(rng: Random) -> Mesh:
    paint = Paint(rng.choice(("#e06a52", "#e8d8c0", "#d85878")))

    def branch(length: float, radius: float, forks: int) -> Mesh:
        limb = spun([(1, 0), (0.8, 1), (0, 1.12)], radius, length, paint, 6)
        twigs = [
            branch(length * rng.uniform(0.7, 0.9), radius * 0.78, forks - 1).turned(
                rng.uniform(-40, 40), z=way * rng.uniform(20, 38)
            )
            for way in ((-1, 1) if forks else ())
        ]
        return join(limb, [twig.at(y=length * 0.95) for twig in twigs])

    return fitted(
        join(
            spun([(1, 0), (0.9, 0.6), (0.4, 1)], 0.05, 0.03, STONE, 7),
            branch(0.07, 0.014, 3).at(y=0.01),
        )
    )


def demijohn(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.075, 0.095), rng.uniform(0.22, 0.28)
    profile = [
        (0.75, 0),
        (0.97, 0.15),
        (1, 0.35),
        (0.96, 0.5),
        (0.8, 0.63),
        (0.5, 0.73),
        (0.22, 0.79),
        (0.2, 0.9),
        (0.25, 0.94),
        (0.15, 0.94),
        (0.17, 1),
    ]
    glass = dipped(spun(profile, radius, height, bottle_glass(rng)), WICKER, 0, height * 0.5)
    return join(
        dipped(glass, CORK, height * 0.94), ring(radius * 0.96, 0.006, ROPE).at(y=height * 0.5)
    )


def strongbox(rng: Random) -> Mesh:
    width, y = rng.uniform(0.18, 0.26), rng.uniform(0.07, 0.09)
    outline = symmetric([(0.07, 0), *bend((0.07, y), (0.06, y + 0.05), (0, y + 0.05), steps=4)])
    trim = rng.choice((BRASS, IRON))
    strap = extrude([(x * 1.04, y * 1.025) for x, y in outline], 0.018, trim)
    chest = join(extrude(outline, width, DARK_WOOD), [strap.at(z=z) for z in (0.02, width - 0.038)])
    seam = box(width + 0.004, 0.008, 0.149, trim).at(y=y - 0.004)
    hasp = box(0.026, 0.036, 0.008, trim, 0.003).at(0, y - 0.026, 0.073)
    return join(chest.turned(90).grounded(), seam, hasp)
