"""Laboratory glassware and instruments."""

from itertools import count
from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, GLAZE, IRON, PAPER, STEEL, TINT
from levels.scenes.art.things.lights import stem
from levels.scenes.art.things.materials import (
    CHINA,
    COPPER,
    CORK,
    GLASS,
    HOLLOW,
    MARBLE,
    RUBBER,
    STONE,
    TIMBER,
    bottle_glass,
    brew,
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
    spaced,
    spun,
)
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder, ring, sheet, tube

_CONICAL = ((0.9, 0), (1, 0.06), (0.72, 0.34), (0.3, 0.7), (0.28, 0.9))
_ROUND = ((0.4, 0), (0.82, 0.1), (1, 0.27), (0.97, 0.34), (0.8, 0.5), (0.3, 0.62), (0.26, 0.9))
_SQUAT = ((1, 0), (1, 0.34), (1, 0.6), (0.8, 0.72), (0.34, 0.78), (0.32, 0.9))


def flask(rng: Random, height: float, sides: int = 16, shape: int | None = None) -> Mesh:
    """Corked, and a third full."""
    profile, width = ((_CONICAL, 0.36), (_ROUND, 0.32), (_SQUAT, 0.25))[
        rng.randrange(3) if shape is None else shape
    ]
    neck = [(0.37, 0.92), (0.24, 0.93), (0.28, 1)]
    glass = spun([*profile, *neck], height * width, height, GLASS, sides)
    return dipped(
        dipped(glass, brew(rng), 0, height * rng.choice((0.34, 0.7))), CORK, height * 0.93
    )


def conical_flask(rng: Random) -> Mesh:
    return flask(rng, rng.uniform(0.15, 0.23), 20, 0)


def row_of_flasks(rng: Random) -> Mesh:
    return row((flask(rng, rng.uniform(0.13, 0.21), 13) for _ in range(4)), 0.01)


def flask_on_a_tripod(rng: Random) -> Mesh:
    y = rng.uniform(0.09, 0.12)
    legs = around(bent(0.004, IRON, (0.07, 0), (0.048, y)), 3, 30)
    burner = spun([(1, 0), (0.9, 0.12), (0.25, 0.2), (0.25, 1)], 0.03, y * 0.6, BRASS, 10)
    plate = cylinder(0.058, 0.006, IRON).at(y=y)
    return join(
        legs, burner, plate, flask(rng, rng.uniform(0.16, 0.19), 18, 1).at(y=y + 0.006)
    ).grounded()


def retort_stand(rng: Random) -> Mesh:
    y = rng.uniform(0.2, 0.24)
    funnel = spun(
        [(0.1, 0), (0.12, 0.3), (0.7, 0.65), (1, 0.82), (0.7, 0.95), (0.2, 1)],
        0.04,
        0.15,
        GLASS,
        14,
    )
    return join(
        box(0.19, 0.014, 0.12, TINT, 0.005),
        cylinder(0.005, y + 0.14, STEEL, 8).at(-0.07, 0.01),
        box(0.022, 0.024, 0.022, RUBBER).at(-0.07, y + 0.033),
        bent(0.004, STEEL, (-0.07, y + 0.045), (0, y + 0.045)),
        ring(0.028, 0.004, STEEL, 12).at(0.028, y + 0.045),
        dipped(funnel, brew(rng), 0, 0.1).at(0.028, y - 0.05),
        flask(rng, 0.11, 14, 0).at(0.028, 0.014),
    )


def test_tube_rack(rng: Random) -> Mesh:
    tubes, paint = rng.randint(5, 7), rng.choice((TIMBER, CHINA, TINT))
    width = tubes * 0.04
    parts = [box(width, 0.01, 0.06, paint).at(y=y) for y in (0.004, 0.085)]
    parts.append(mirrored(box(0.012, 0.1, 0.075, paint, 0.003).at(width / 2 + 0.005)))
    for x in spaced(tubes, width):
        level = rng.uniform(0.3, 0.8)
        glass = spun([(0.3, 0), (1, 0.07), (1, level), (1, 0.97), (1.2, 1)], 0.012, 0.15, GLASS, 10)
        parts.append(dipped(glass, brew(rng), 0, level * 0.15).at(x, 0.014))
    return join(parts)


def reagent_bottles(rng: Random) -> Mesh:
    profile = [
        (1, 0),
        (1, 0.18),
        (1, 0.48),
        (1, 0.62),
        (0.8, 0.75),
        (0.42, 0.82),
        (0.52, 0.83),
        (0.52, 1),
    ]

    def one() -> Mesh:
        height, paint = rng.uniform(0.13, 0.21), rng.choice((bottle_glass(rng), CHINA, brew(rng)))
        body = spun(profile, rng.uniform(0.038, 0.05), height, paint, 12)
        body = dipped(body, TINT if paint == CHINA else PAPER, height * 0.18, height * 0.48)
        return dipped(body, rng.choice((RUBBER, TINT)), height * 0.82).at(z=rng.uniform(0, 0.04))

    return row((one() for _ in count()), 0.008, rng.uniform(0.32, 0.45))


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


def petri_dishes(rng: Random) -> Mesh:
    def dish() -> Mesh:
        glass = spun(
            [(1, 0), (1, 0.45), (1.04, 0.5), (1.04, 1), (0.9, 1), (0.88, 0.8)],
            0.05,
            0.018,
            GLASS,
            14,
        )
        jelly = brew(rng)
        return dipped(dipped(glass, jelly, 0, 0.009), jelly, 0.0144, 0.0144).at(
            rng.uniform(-0.005, 0.005)
        )

    return row([pile(dish() for _ in range(n)) for n in (rng.randint(3, 4), 1)])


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
