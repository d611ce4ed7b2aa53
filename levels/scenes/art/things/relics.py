"""What is left in a crypt."""

from random import Random

from levels.scenes.art.paints import BRASS, GLAZE, IRON, METAL, TINT
from levels.scenes.art.things.materials import (
    BONE,
    CLAY,
    COPPER,
    HOLLOW,
    MARBLE,
    PEWTER,
    RUBBER,
    STONE,
    brew,
    dyed,
    toned,
)
from levels.scenes.art.things.ornaments import casket
from levels.scenes.art.things.parts import (
    around,
    bend,
    bent,
    dipped,
    egg,
    mirrored,
    moulded,
    row,
    spun,
)
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder, extrude


def lidded_urn(
    rng: Random, radius: float, height: float, paint: Paint, trim: Paint, sides: int = 16
) -> Mesh:
    body = bend((0.28, 0.1), (rng.uniform(0.7, 1), 0.25), (1, 0.55), steps=3)
    top = [
        (1, 0.62),
        (0.8, 0.72),
        (0.5, 0.77),
        (0.62, 0.81),
        (0.4, 0.88),
        (0.1, 0.91),
        (0.17, 0.96),
        (0, 1),
    ]
    urn = spun([(0.6, 0), (0.55, 0.04), *body, *top], radius, height, paint, sides)
    return dipped(dipped(urn, trim, height * 0.55, height * 0.62), trim, height * 0.91)


def funeral_urn(rng: Random) -> Mesh:
    height, paint = rng.uniform(0.2, 0.29), rng.choice((MARBLE, toned(GLAZE, 0.6), PEWTER, COPPER))
    return lidded_urn(rng, height * 0.3, height, paint, BRASS, 18)


def row_of_urns(rng: Random) -> Mesh:
    paints = (CLAY, toned(CLAY, 0.55), STONE, toned(TINT, 0.6))
    return row(
        (
            lidded_urn(
                rng,
                rng.uniform(0.055, 0.07),
                rng.uniform(0.16, 0.26),
                rng.choice(paints),
                dyed(rng),
                12,
            )
            for _ in range(3)
        ),
        0.01,
    )


def crystals(rng: Random) -> Mesh:
    paint = brew(rng)._replace(glow=0.35)
    parts = [spun([(1, 0), (0.9, 0.6), (0.5, 1)], 0.065, 0.035, toned(STONE, 0.5), 7)]
    for n in range(rng.randint(6, 8)):
        length, thick = (rng.uniform(0.07, 0.12), 0.024) if n else (0.17, 0.036)
        steps = [(-thick * 0.15, 0), (0, length * 0.75), (-thick * 0.49, length)]
        shard = moulded(thick, thick, steps, toned(paint, rng.uniform(0.6, 1.2))).turned(
            rng.uniform(0, 90)
        )
        parts.append(
            shard.turned(z=-rng.uniform(20, 42) if n else 4)
            .at(0.018 if n else 0, 0.016)
            .turned(n * 55)
        )
    return join(parts).grounded()


def crystal_ball(rng: Random) -> Mesh:
    radius = rng.uniform(0.05, 0.068)
    stand = spun([(1, 0), (0.95, 0.2), (0.5, 0.5), (0.8, 1)], radius * 0.9, 0.05, METAL)
    orb = ball(radius, Paint("tint", gloss=1, glow=0.45), 18)
    return join(stand, orb.at(y=0.05 + radius * 0.7))


def obelisk(rng: Random) -> Mesh:
    height, paint = rng.uniform(0.21, 0.29), rng.choice((MARBLE, RUBBER._replace(gloss=0.8), STONE))
    steps = [
        (0.016, 0),
        (0.016, 0.014),
        (0.006, 0.02),
        (0.006, 0.055),
        (0.012, 0.06),
        (0, 0.068),
        (-0.01, height - 0.03),
        (-0.0265, height),
    ]
    return dipped(moulded(0.054, 0.054, steps, paint), BRASS, height - 0.03).turned(
        rng.uniform(-20, 20)
    )


def hooded_figure(height: float, paint: Paint) -> Mesh:
    """A robed mourner with folded hands."""
    robe = spun(
        [(1, 0), (0.85, 0.3), (0.72, 0.55), (0.85, 0.72), (0.7, 0.79), (0.3, 0.84)],
        0.17,
        1,
        paint,
        12,
    )
    hood = spun([(0.7, 0), (1, 0.3), (0.85, 0.65), (0, 1)], 0.095, 0.23, paint, 10).at(
        0, 0.78, 0.015
    )
    sleeve = (
        bent(0.045, paint, (0.115, 0.74), (0.19, 0.5), (0.02, 0.55), tip=1.1)
        .turned(x=-22)
        .at(0, 0.05, 0.31)
    )
    face = egg(0.052, 0.062, 0.04, HOLLOW, 8).at(0, 0.865, 0.075)
    hands = egg(0.025, 0.05, 0.03, paint, 6).at(0, 0.61, 0.145)
    return join(robe.scaled(1, 1, 0.8), hood, mirrored(sleeve), face, hands).scaled(height)


def statuette(rng: Random) -> Mesh:
    base = moulded(0.095, 0.085, [(0, 0), (0, 0.018), (-0.007, 0.028)], toned(STONE, 0.6))
    figure = hooded_figure(rng.uniform(0.2, 0.26), rng.choice((STONE, MARBLE, BRASS)))
    return join(base, figure.at(y=0.028))


def censer(rng: Random) -> Mesh:
    paint, radius = rng.choice((BRASS, COPPER, PEWTER)), rng.uniform(0.055, 0.07)
    profile = [
        (0.3, 0),
        (0.85, 0.15),
        (1, 0.36),
        (1.08, 0.4),
        (0.92, 0.44),
        (0.75, 0.65),
        (0.2, 0.82),
        (0.1, 0.88),
        (0.18, 0.95),
        (0, 1),
    ]
    vents = around(
        egg(0.007, 0.011, 0.007, Paint("#ff7a2a", glow=1), 5).at(radius * 0.78, 0.072), 7
    )
    legs = around(
        bent(
            0.007,
            paint,
            (radius * 0.6, 0.05),
            (radius * 1.1, 0.04),
            (radius * 0.7, 0.01),
            (radius, 0),
        ),
        3,
        30,
    )
    return join(legs, join(spun(profile, radius, 0.13, paint), vents).at(y=0.03)).grounded()


def reliquary(rng: Random) -> Mesh:
    width = rng.uniform(0.18, 0.24)
    gem = egg(0.012, 0.017, 0.007, Paint("tint", gloss=1, glow=0.2), 8)
    gems = mirrored(gem.at(width * 0.28, 0.045, width * 0.31))
    return join(casket(rng, rng.choice((BRASS, BONE)), rng.choice((COPPER, IRON)), width), gems)


def raven(rng: Random) -> Mesh:
    black = Paint("#22242e", gloss=0.5)
    wing = egg(0.075, 0.028, 0.012, toned(black, 1.6), 8).turned(z=42).at(-0.018, 0.105)
    return (
        join(
            spun([(1, 0), (0.9, 0.7), (0.5, 1)], 0.055, 0.035, STONE, 7),
            [
                join(bent(0.003, IRON, (0, 0.03), (-0.004, 0.09)).at(z=z * 0.4), wing.at(z=z))
                for z in (-0.028, 0.028)
            ],
            egg(0.066, 0.038, 0.034, black).turned(z=45).at(0, 0.115),
            egg(0.06, 0.008, 0.02, black, 6).turned(z=35).at(-0.07, 0.062),
            ball(0.026, black, 10).at(0.042, 0.175),
            cylinder(0.011, 0.045, IRON, 6, 0).turned(z=-rng.uniform(85, 105)).at(0.06, 0.175),
            egg(0.004, 0.004, 0.025, BRASS, 5).at(0.051, 0.182),
        )
        .turned(rng.choice((-20, 200)))
        .scaled(rng.uniform(1, 1.2))
        .grounded()
    )


def crown(rng: Random) -> Mesh:
    points = rng.choice((6, 8))
    cushion = box(0.18, 0.045, 0.18, Paint("tint", gloss=0, shade=0.6), 0.02)
    band = spun(
        [(1, 0), (1.04, 0.15), (1, 0.3), (1.05, 1), (0.95, 1), (0.92, 0.1)], 0.062, 0.032, BRASS
    )
    spike = extrude([(-0.022, 0), (0.022, 0), (0, rng.uniform(0.035, 0.05))], 0.004, BRASS).turned(
        x=10
    )
    jewel = ball(0.007, Paint("#c02838", gloss=1), 5).at(0, 0.018, 0.063)
    return join(
        cushion, join(band, around(join(spike.at(0, 0.03, 0.057), jewel), points)).at(y=0.045)
    )
