"""Models of a ship and its gear."""

from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, IRON, TINT, WOOD
from levels.scenes.art.things.materials import LINEN
from levels.scenes.art.things.parts import bent, corners, dipped, forward, mirrored, moulded, spun
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, cloth, cylinder, extrude, ring


def anchor_shape(height: float, paint: Paint) -> Mesh:
    """Upright on its crown."""
    fluke = extrude([(0.29, 0.26), (0.42, 0.22), (0.39, 0.42)], 0.03, paint).at(z=-0.015)
    arm = join(bent(0.04, paint, (0, 0.04), (0.3, 0.04), (0.36, 0.28), tip=0.6), fluke)
    stock = box(0.46, 0.055, 0.07, DARK_WOOD, 0.012).at(y=0.73)
    eye = forward(ring(0.065, 0.017, paint, 12)).at(y=0.92)
    return join(mirrored(arm), cylinder(0.04, 0.86, paint, 8, 0.028), stock, eye).scaled(height)


def model_ship(rng: Random) -> Mesh:
    profile = [(0, 0), (0.5, 0.1), (0.85, 0.45), (0.96, 0.72), (0.98, 0.85), (1, 1)]
    hull = dipped(spun(profile, 0.14, 0.05, DARK_WOOD), TINT, 0.036, 0.0425)
    hull = join(
        dipped(hull, WOOD, 0.05).scaled(1, 1, 0.28),
        box(0.06, 0.024, 0.046, DARK_WOOD, 0.004).at(-0.09, 0.045),
    )
    parts = [hull, bent(0.003, WOOD, (0.12, 0.045), (0.2, 0.085))]
    for x in rng.choice(((-0.04, 0.055), (-0.075, 0, 0.075))):
        top = 0.25 - abs(x) * 0.5
        parts += [
            cylinder(0.003, top, WOOD, 5).at(x, 0.01),
            box(0.025, 0.011, 0.001, TINT).at(x - 0.014, top - 0.002),
        ]
        for low, high, wide in ((0.075, top * 0.63, 0.046), (top * 0.66, top * 0.94, 0.034)):
            rows = ((low, 0, 1), ((low + high) / 2, 0.014, 0.95), (high, 0, 0.8))
            grid = [
                [(0.004 + belly + 0.006 * (1 - abs(z)), y, z * wide * share) for z in (-1, 0, 1)]
                for y, belly, share in rows
            ]
            parts.append(cloth(grid, LINEN).turned(-50).at(x))
    parts.append(extrude([(0.09, 0.07), (0.195, 0.084), (x, top * 0.9)], 0.001, LINEN))
    stand = join(
        box(0.16, 0.012, 0.06, WOOD, 0.004),
        mirrored(cylinder(0.006, 0.035, BRASS, 6).at(0.04, 0.002)),
    )
    return join(stand, join(parts).at(y=0.028)).scaled(rng.uniform(0.95, 1.04)).grounded()


def model_anchor(rng: Random) -> Mesh:
    base = moulded(0.12, 0.07, [(0, 0), (0, 0.012), (-0.008, 0.022)], DARK_WOOD)
    return join(base, anchor_shape(rng.uniform(0.18, 0.26), rng.choice((BRASS, IRON))).at(y=0.018))


def model_cannon(rng: Random) -> Mesh:
    profile = [
        (0, -0.1),
        (0.4, -0.06),
        (0.25, -0.02),
        (1, 0.03),
        (1, 0.1),
        (0.9, 0.11),
        (0.66, 0.9),
        (0.82, 0.94),
        (0.75, 1),
        (0.45, 1),
        (0.45, 0.9),
    ]
    barrel = spun(profile, 0.026, rng.uniform(0.17, 0.21), rng.choice((BRASS, IRON)), 12)
    steps = [
        (-0.09, 0.018),
        (0.05, 0.018),
        (0.05, 0.085),
        (-0.01, 0.085),
        (-0.01, 0.065),
        (-0.05, 0.065),
        (-0.05, 0.045),
        (-0.09, 0.045),
    ]
    wheels = corners(
        forward(cylinder(0.024, 0.012, DARK_WOOD, 12)).at(-0.02, 0.024, -0.006), 0.09, 0.072
    )
    carriage = extrude(steps, 0.06, WOOD).at(z=-0.03)
    return (
        join(carriage, wheels, barrel.turned(z=-rng.uniform(74, 82)).at(-0.06, 0.08))
        .turned(rng.choice((-15, 195)))
        .grounded()
    )
