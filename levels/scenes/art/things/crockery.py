"""Pots, cups and plates."""

from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, GLAZE, IRON, WOOD
from levels.scenes.art.things.materials import CHINA, CLAY, COPPER, HOLLOW, PEWTER, dyed, toned
from levels.scenes.art.things.parts import bend, bent, dipped, forward, mirrored, pile, row, spun
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, cylinder

BOWL = (
    (0.45, 0),
    (0.45, 0.1),
    (0.75, 0.35),
    (0.93, 0.7),
    (1, 1),
    (0.93, 1),
    (0.7, 0.45),
    (0, 0.25),
)
_PLATE = ((0.55, 0), (1, 0.8), (1, 1), (0.8, 0.8), (0.6, 0.4))


def bellied(rng: Random, radius: float, height: float, paint: Paint, stripe: Paint) -> Mesh:
    """An open pot with a foot, a striped belly, a neck and a lip."""
    belly, neck = rng.uniform(0.35, 0.55), rng.uniform(0.36, 0.52)
    lower = bend((0.48, 0.04), (1, belly * 0.55), (1, belly), steps=3)
    upper = bend((1, belly + 0.07), (0.97, 0.74), (neck * 0.6, 0.76), (neck + 0.1, 0.97), steps=5)
    profile = [(0.55, 0), *lower, *upper, (neck + 0.12, 1), (neck, 1), (neck * 0.6, 0.85)]
    pot = dipped(spun(profile, radius, height, paint, 18), stripe, 0.97 * height)
    return dipped(pot, stripe, belly * height, (belly + 0.07) * height)


def _handle(x: float, low: float, high: float, paint: Paint, top: float | None = None) -> Mesh:
    """A loop from the wall at `x`, to the wall at `top`."""
    out = x + (high - low) * 0.7
    return bent(0.004 + x / 25, paint, (x, low), (out, low), (out, high + 0.015), (top or x, high))


def vase(rng: Random) -> Mesh:
    height = rng.uniform(0.17, 0.3)
    paints = rng.choice(((GLAZE, CHINA), (CHINA, GLAZE), (GLAZE, BRASS)))
    return bellied(rng, height * rng.uniform(0.27, 0.33), height, *paints)


def jug(rng: Random) -> Mesh:
    height = rng.uniform(0.16, 0.23)
    radius, paint = height * 0.34, rng.choice((GLAZE, CHINA, CLAY))
    lip = bent(0.016, paint, (-radius * 0.25, height * 0.84), (-radius * 0.8, height), tip=0.45)
    handle = _handle(radius * 0.85, height * 0.42, height * 0.9, paint, radius * 0.4)
    return join(bellied(rng, radius, height, paint, dyed(rng, 0.8)), lip, handle).grounded()


def amphora(rng: Random) -> Mesh:
    height = rng.uniform(0.22, 0.34)
    radius, paint = height * 0.28, toned(CLAY, rng.uniform(0.6, 1.2))
    path = ((0.75, 0.6), (1.3, 0.8), (1.1, 1), (0.4, 0.9))
    handle = bent(0.008, paint, *((x * radius, y * height) for x, y in path))
    return join(bellied(rng, radius, height, paint, HOLLOW), mirrored(handle))


def _spouted(radius: float, height: float, paint: Paint, lid: Paint) -> Mesh:
    body = bend((0.6, 0), (1.25, 0.2), (1.1, 0.7), (0.5, 0.8), steps=6)
    profile = [*body, (0.5, 0.83), (0.12, 0.9), (0.17, 0.97), (0, 1)]
    pot = dipped(spun(profile, radius, height, paint, 18), lid, height * 0.8)
    path = ((0.8, 0.3), (1.5, 0.25), (1.2, 0.7), (1.65, 0.8))
    return join(pot, bent(0.016, paint, *((-x * radius, y * height) for x, y in path), tip=0.4))


def teapot(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.06, 0.078), rng.uniform(0.12, 0.16)
    paint, lid = rng.sample((GLAZE, CHINA), 2)
    handle = _handle(radius * 0.9, height * 0.22, height * 0.66, paint, radius * 0.75)
    return join(_spouted(radius, height, paint, lid), handle).grounded()


def kettle(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.075, 0.09), rng.uniform(0.13, 0.16)
    paint, x = rng.choice((COPPER, IRON, GLAZE)), radius * 0.7
    ends, top = height * 0.68, height * 1.7
    bail = bent(0.006, IRON, (-x, ends), (-x * 1.3, top), (x * 1.3, top), (x, ends))
    return join(_spouted(radius, height, paint, toned(paint, 0.6)), bail).grounded()


def teacup(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.038, 0.046), rng.uniform(0.045, 0.06)
    paint, rim = rng.sample((GLAZE, CHINA), 2)
    cup = dipped(spun(BOWL, radius, height, paint), rim, height)
    tea = cylinder(radius * 0.83, 0.002, Paint("#6a3414", gloss=0.9)).at(y=height * 0.7)
    handle = _handle(radius * 0.72, height * 0.35, height * 0.85, paint, radius * 0.95)
    return join(spun(_PLATE, 0.07, 0.012, CHINA, 22), join(cup, tea, handle).at(y=0.004)).grounded()


def mug(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.038, 0.046), rng.uniform(0.08, 0.105)
    profile = [(0.9, 0), (1, 0.08), (1, 0.72), (1, 0.85), (1, 1), (0.88, 1), (0.88, 0.7)]
    cup = dipped(spun(profile, radius, height, GLAZE, 18), CHINA, height * 0.72, height * 0.85)
    cup = dipped(cup, Paint("#3a2010", gloss=0.9), height * 0.7, height * 0.7)
    handle = _handle(radius * 0.95, height * 0.22, height * 0.8, GLAZE)
    return join(cup, handle).turned(rng.choice((-25, 15, 170))).grounded()


def tankard(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.048, 0.056), rng.uniform(0.12, 0.15)
    paint, hoop = rng.choice(((PEWTER, toned(PEWTER, 0.6)), (WOOD, IRON), (DARK_WOOD, BRASS)))
    profile = [
        (1, 0),
        (1, 0.14),
        (0.94, 0.15),
        (0.85, 0.8),
        (0.9, 0.81),
        (0.9, 1),
        (0.76, 1),
        (0.76, 0.3),
    ]
    cup = dipped(
        dipped(spun(profile, radius, height, paint), hoop, 0, height * 0.15), hoop, height * 0.8
    )
    return join(cup, _handle(radius * 0.85, height * 0.22, height * 0.78, hoop)).grounded()


def goblet(rng: Random) -> Mesh:
    stem = [(0.85, 0), (0.8, 0.04), (0.2, 0.12), (0.14, 0.25), (0.3, 0.32), (0.14, 0.39)]
    cup = [
        *bend((0.15, 0.48), (rng.uniform(0.8, 1.1), 0.52), (1, 1), steps=4),
        (0.9, 1),
        (0.7, 0.7),
    ]
    return spun(
        stem + cup, rng.uniform(0.04, 0.055), rng.uniform(0.13, 0.2), rng.choice((BRASS, PEWTER))
    )


def stack_of_plates(rng: Random) -> Mesh:
    radius, paints = rng.uniform(0.08, 0.097), (CHINA, rng.choice((GLAZE, PEWTER)))
    plates = (spun(_PLATE, radius, 0.022, paints[n % 2]) for n in range(rng.randint(4, 6)))
    return pile((plate.at(rng.uniform(-0.003, 0.003)) for plate in plates), 0.01).grounded()


def stack_of_bowls(rng: Random) -> Mesh:
    radius, paints = rng.uniform(0.07, 0.09), (GLAZE, rng.choice((CHINA, CLAY, WOOD)))
    return pile((spun(BOWL, radius, 0.06, paints[n % 2]) for n in range(rng.randint(2, 3))), 0.036)


def plates_in_a_stand(rng: Random) -> Mesh:
    radius = rng.uniform(0.085, 0.105)
    profile = [(0.5, 0), (1, 0.8), (1, 1), (0.92, 0.9), (0.7, 0.6), (0.62, 0.3), (0.3, 0.25)]
    plate = dipped(spun(profile, radius, 0.02, CHINA, 20), GLAZE, 0.012, 0.018)
    plate = forward(dipped(plate, GLAZE, 0.005, 0.005)).at(y=radius).turned(x=-10)
    rest = join(
        box(0.1, 0.016, 0.08, DARK_WOOD, 0.004),
        box(0.02, 0.13, 0.01, DARK_WOOD).turned(x=-10).at(0, 0.004, -0.003),
    )
    return row([join(rest, plate.at(y=0.014))] * 2, 0.008)


def cooking_pot(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.08, 0.098), rng.uniform(0.12, 0.16)
    paint = rng.choice((COPPER, IRON, GLAZE))
    profile = [
        (0.8, 0),
        (0.95, 0.1),
        (0.95, 0.66),
        (1, 0.68),
        (1, 0.72),
        (0.6, 0.82),
        (0.1, 0.86),
        (0.2, 0.97),
        (0, 1),
    ]
    pot = dipped(spun(profile, radius, height, paint, 18), DARK_WOOD, height * 0.86)
    lug = bent(0.005, IRON, (0, -0.03), (0.045, -0.03), (0.045, 0.03), (0, 0.03)).turned(x=90)
    return join(pot, mirrored(lug.at(radius * 0.85, height * 0.56)))
