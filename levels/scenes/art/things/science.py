"""Laboratory instruments and supplies."""

from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, GLAZE, PAPER, STEEL, TINT
from levels.scenes.art.things.lights import stem
from levels.scenes.art.things.materials import (
    CHINA,
    COPPER,
    CORK,
    HOLLOW,
    MARBLE,
    RUBBER,
    STONE,
    dyed,
    toned,
)
from levels.scenes.art.things.parts import (
    around,
    bend,
    bent,
    dipped,
    fitted,
    forward,
    mirrored,
    pile,
    row,
    spun,
)
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder, sheet, tube


def microscope(rng: Random) -> Mesh:
    body, metal = rng.choice(((RUBBER, BRASS), (CHINA, RUBBER), (GLAZE, STEEL)))
    profile = [
        (0.3, 0),
        (0.5, 0.18),
        (1.2, 0.2),
        (1.2, 0.28),
        (1, 0.3),
        (1, 0.75),
        (0.65, 0.77),
        (0.65, 0.95),
        (0.85, 1),
    ]
    optics = join(
        spun(profile, 0.018, 0.16, metal, 12).at(y=0.03), box(0.1, 0.008, 0.085, RUBBER).at(0.005)
    )
    wheel = forward(cylinder(0.018, 0.06, metal, 12)).at(0.075, 0.1, -0.03)
    return (
        join(
            box(0.15, 0.026, 0.1, body, 0.01).at(0.02),
            bent(0.017, body, (0.06, 0.02), (0.11, 0.14), (0.06, 0.21), (0.02, 0.2)),
            optics.turned(z=-rng.uniform(8, 16)).at(-0.005, 0.095),
            bent(0.007, body, (0.03, 0.088), (0.075, 0.08)),
            cylinder(0.018, 0.016, metal, 10).at(-0.015, 0.026),
            wheel,
        )
        .turned(rng.choice((20, 160)))
        .grounded()
    )


def mortar_and_pestle(rng: Random) -> Mesh:
    paint, radius = rng.choice((MARBLE, STONE, BRASS)), rng.uniform(0.055, 0.07)
    profile = [(0.7, 0), (0.62, 0.15), (0.9, 0.5), (1, 1), (0.85, 1), (0.65, 0.5), (0, 0.35)]
    pestle = spun([(0, 0), (1, 0.08), (0.6, 0.6), (0.75, 0.95), (0, 1)], 0.015, 0.14, paint, 10)
    return join(
        spun(profile, radius, 0.075, paint, 18), pestle.turned(z=-42).at(-0.005, 0.033)
    ).grounded()


def balance(rng: Random) -> Mesh:
    height, x, paint = rng.uniform(0.22, 0.28), rng.uniform(0.09, 0.115), rng.choice((BRASS, STEEL))
    cords = around(tube([(0.04, 0.012, 0), (0, height - 0.075, 0)], 0.0015, paint, 3), 3)
    pan = join(spun([(0.4, 0), (1, 1), (0, 0.3)], 0.045, 0.014, paint, 14), cords).at(x, 0.06)
    beam = bent(
        0.005, paint, (0, height - 0.01), (x / 2, height + 0.01), (x, height - 0.015), tip=0.6
    )
    return join(
        stem(rng, 0.05, height, paint),
        ball(0.013, paint, 8).at(y=height),
        mirrored(join(pan, beam)),
    )


def molecule_model(rng: Random) -> Mesh:
    def atom(radius: float, paint: Paint) -> Mesh:
        return join(cylinder(0.004, 0.07, STEEL, 5), ball(radius, paint, 10).at(y=0.07))

    branch = join(
        atom(0.025, GLAZE), [atom(0.016, CHINA).turned(z=z).at(y=0.07) for z in (-55, 55)]
    )
    arms = [
        branch.turned(z=-50),
        atom(0.02, dyed(rng, 0.8)).turned(40, z=70),
        atom(0.016, CHINA).turned(-50, z=80),
    ]
    top = join(ball(0.027, RUBBER, 10), arms).turned(rng.uniform(-30, 30), z=rng.uniform(5, 30))
    return fitted(
        join(
            cylinder(0.055, 0.014, DARK_WOOD),
            cylinder(0.004, 0.1, STEEL, 5).at(y=0.01),
            top.at(y=0.11),
        )
    )


def wash_bottle(rng: Random) -> Mesh:
    height = rng.uniform(0.13, 0.17)
    profile = [(0.9, 0), (1, 0.05), (1, 0.68), (0.8, 0.8), (0.45, 0.86), (0.45, 1)]
    body = dipped(spun(profile, 0.038, height, CHINA._replace(gloss=0.4)), TINT, height * 0.86)
    nozzle = bent(
        0.004,
        TINT,
        (0, height),
        (0, height + 0.07),
        (0.02, height + 0.06),
        (0.07, height + 0.02),
        tip=0.5,
    )
    return join(body, nozzle).turned(rng.choice((0, 180))).grounded()


def induction_coil(rng: Random) -> Mesh:
    height = rng.uniform(0.13, 0.19)
    windings = [(1 - n % 2 * 0.12, n / 14) for n in range(15)]
    return join(
        box(0.13, 0.04, 0.13, rng.choice((DARK_WOOD, RUBBER)), 0.008),
        spun(windings, 0.028, height, COPPER, 12).at(y=0.04),
        spun(bend((0.3, 0), (1.25, -0.1), (1.25, 1.1), (0.2, 1), steps=6), 0.065, 0.05, STEEL).at(
            y=height + 0.04
        ),
        mirrored(cylinder(0.008, 0.02, BRASS, 8).at(0.045, 0.04, 0.045)),
    )


def storage_boxes(rng: Random) -> Mesh:
    width, paints = rng.uniform(0.17, 0.21), (CORK, TINT, toned(PAPER, 0.85))

    def carton() -> Mesh:
        height, paint = rng.uniform(0.09, 0.135), rng.choice(paints)
        lid = box(width + 0.008, 0.028, 0.178, toned(paint, 0.7), 0.003).at(y=height - 0.026)
        grip = sheet(0.055, 0.016, HOLLOW).at(0, height - 0.05, 0.0856)
        return join(box(width, height, 0.17, paint), lid, grip).at(rng.uniform(-0.004, 0.004))

    return row(
        [pile(carton() for _ in range(n)) for n in rng.choice(((2, 1), (1, 2), (2, 2), (2,)))]
    )
