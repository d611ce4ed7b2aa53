"""Hand tools."""

from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, IRON, STEEL, TINT, WOOD
from levels.scenes.art.things.materials import HOLLOW, TIMBER, dyed
from levels.scenes.art.things.parts import bent, dipped, egg, mirrored, moulded, spun, symmetric
from levels.scenes.mesh import Mesh, join
from levels.scenes.solids import ball, box, cylinder, extrude


def hand_plane(rng: Random) -> Mesh:
    length = rng.uniform(0.2, 0.27)
    return join(
        box(length, 0.045, 0.06, rng.choice((TIMBER, WOOD)), 0.006),
        box(0.006, 0.09, 0.042, STEEL).turned(z=38).at(0.025, 0.03),
        box(0.014, 0.06, 0.036, DARK_WOOD).turned(z=38).at(0.034, 0.035),
        spun([(0.6, 0), (0.5, 0.3), (1, 0.7), (0, 1)], 0.018, 0.042, DARK_WOOD, 10).at(
            length * 0.36, 0.044
        ),
        bent(
            0.011, DARK_WOOD, (-length * 0.4, 0.04), (-length * 0.42, 0.08), (-length * 0.26, 0.115)
        ),
    ).turned(rng.uniform(-15, 15))


def tool_caddy(rng: Random) -> Mesh:
    width, paint = rng.uniform(0.28, 0.38), rng.choice((WOOD, TINT))
    end = extrude(symmetric([(0.066, 0), (0.066, 0.085), (0.02, 0.18)]), 0.014, paint).turned(90)
    hammer = join(
        cylinder(0.008, 0.11, TIMBER, 6), box(0.06, 0.022, 0.022, IRON, 0.004).at(y=0.095)
    )
    chisel = spun([(0.3, 0), (0.3, 0.5), (0.9, 0.52), (1, 0.9), (0, 1)], 0.012, 0.15, dyed(rng), 8)
    return join(
        dipped(
            moulded(width, 0.125, [(0, 0), (0, 0.08), (-0.01, 0.08), (-0.01, 0.02)], paint),
            HOLLOW,
            0.02,
            0.02,
        ),
        mirrored(end.at(width / 2 - 0.002)),
        bent(0.009, TIMBER, (-width / 2, 0.16), (width / 2, 0.16)),
        hammer.turned(z=25).at(-0.04, 0.02, 0.035),
        [chisel.turned(z=-rng.uniform(8, 25)).at(x, 0.02, 0.035) for x in (0.02, 0.06)],
    )


def coffee_grinder(rng: Random) -> Mesh:
    y = rng.uniform(0.085, 0.11)
    steps = [(0.008, 0), (0.008, 0.01), (0, 0.014), (0, y - 0.01), (0.008, y - 0.008), (0.008, y)]
    crank = join(
        bent(0.004, IRON, (0, 0), (0, 0.03), (0.03, 0.005), (0.075, 0.015)),
        egg(0.011, 0.015, 0.011, DARK_WOOD, 8).at(0.075, 0.028),
    )
    return join(
        moulded(0.1, 0.1, steps, rng.choice((WOOD, TINT))),
        box(0.07, 0.036, 0.008, DARK_WOOD).at(0, 0.022, 0.051),
        ball(0.007, BRASS, 6).at(0, 0.04, 0.06),
        spun([(0.5, 0), (0.9, 0.4), (1, 0.7), (0.6, 0.92), (0, 1)], 0.046, 0.045, BRASS, 14).at(
            y=y
        ),
        crank.turned(rng.uniform(-30, 30)).at(y=y + 0.042),
    ).grounded()
