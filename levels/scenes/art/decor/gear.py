"""Working gear that hangs on a wall: a ship's, and a laboratory's."""

from random import Random

from levels.scenes.art.decor.architecture import pole
from levels.scenes.art.decor.materials import ENAMEL, ROPE, SHADOW, SIGNAL_RED, WROUGHT
from levels.scenes.art.decor.relief import (
    chamfered,
    flat,
    hung,
    moulding,
    paired,
    plaque,
    polar,
    porthole,
    rectangle,
    ridge,
    slab,
    spaced,
    stud,
    symmetric,
    wheeled,
)
from levels.scenes.art.paints import BRASS, DARK_WOOD, METAL, PAINTED, STEEL, TINT, WOOD
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import curve, extrude, lathe, oval, ring, tube


def ships_wheel(rng: Random) -> Mesh:
    wood = rng.choice((WOOD, DARK_WOOD))._replace(shade=1.2)
    turning = [(0, 0), (0.012, 0.06), (0.021, 0.12), (0.011, 0.17), (0.016, 0.23), (0.01, 0.3)]
    spoke = lathe([*turning, (0.021, 0.36), (0, 0.39)], wood, 8).at(z=0.025)
    return hung(
        wheeled(spoke, rng.choice((6, 8)), rng.uniform(0, 45)),
        moulding(oval(0.58, 0.58, 32), ridge(0.065, 0.05), wood),
        moulding(oval(0.53, 0.53, 32), ridge(0.016, 0.054), BRASS),
        plaque(oval(0.16, 0.16), 0.055, 0.012, wood),
        stud(0.05, BRASS, 12).at(z=0.055),
    )


def anchor(rng: Random) -> Mesh:
    metal, reach = rng.choice((BRASS, WROUGHT)), rng.uniform(0.22, 0.27)
    arm = tube([(*polar(reach, -90 + 13 * n), 0) for n in range(7)], 0.024, metal)
    fluke = extrude([(-0.06, 0), (0, 0.02), (0.06, 0), (0, 0.13)], 0.03, metal)
    return hung(
        paired(join(arm, fluke.turned(z=-12).at(*polar(reach, -22), -0.015))),
        tube([(0, -reach - 0.05, 0), (0, -reach, 0), (0, 0.33, 0)], [0.004, 0.03, 0.02], metal),
        pole(0.34, 0.028, DARK_WOOD).at(y=0.24),
        ring(0.045, 0.012, metal).turned(x=90).at(y=0.37),
        [ring(0.03, 0.012, ROPE, 8).turned(z=14).at(y=0.024 * n) for n in range(5)],
    )


def lifebuoy(rng: Random) -> Mesh:
    radius, turn = rng.uniform(0.2, 0.25), rng.choice((0, 45))
    stripe = tube([(*polar(radius, way), 0) for way in (-15, -5, 5, 15)], 0.066, SIGNAL_RED, 10)
    loop = tube(
        [(*polar(radius + 0.06 + polar(0.045, n * 22.5)[1], n * 11.25), 0) for n in range(9)],
        0.009,
        ROPE,
    )
    body = tube([(*polar(radius, n * 15), 0) for n in range(25)], 0.062, ENAMEL, 10)
    return hung(body, wheeled(join(stripe, loop), 4, turn))


def oars(rng: Random) -> Mesh:
    blade = symmetric([(0.016, 0.12), (0.06, 0.25), (0.068, 0.5), (0.03, 0.55)])
    oar = join(
        tube([(0, -0.52, 0), (0, 0.2, 0)], 0.018, WOOD._replace(shade=1.3), 8),
        extrude(blade, 0.014, WOOD._replace(shade=1.3)),
        slab(0.13, 0.08, 0.016, TINT).at(y=0.42),
        slab(0.126, 0.025, 0.016, ENAMEL).at(y=0.35),
    )
    lean = rng.uniform(55, 64)
    return hung(
        oar.turned(z=lean), oar.turned(z=-lean).at(z=0.03), ring(0.036, 0.012, ROPE, 8).at(z=0.015)
    )


def vent(rng: Random) -> Mesh:
    wide, high = rng.uniform(0.45, 0.7), rng.uniform(0.3, 0.42)
    slat = slab(wide - 0.06, 0.034, 0.004, STEEL).turned(x=-35).at(z=0.016)
    return hung(
        flat(rectangle(wide, high), SHADOW).at(z=0.012),
        moulding(rectangle(wide, high), ridge(0.04, 0.035), STEEL),
        [slat.at(y=y) for y in spaced(high - 0.08, 0.048)],
        [stud(0.009, WROUGHT).at(x, y, 0.035) for x, y in rectangle(wide - 0.04, high - 0.04)],
    )


def extractor_fan(rng: Random) -> Mesh:
    blade = flat([(0, 0), (0.09, 0.12), (0.06, 0.18), (-0.03, 0.19), (-0.03, 0.08)], STEEL)
    fan = join(
        flat(oval(0.44, 0.44), SHADOW).at(z=0.002),
        wheeled(blade.turned(12).at(z=0.024), rng.choice((4, 5, 6)), rng.uniform(0, 90)),
        stud(0.055, METAL, 10).at(z=0.02),
        porthole(0.26, STEEL),
    )
    return hung(slab(0.58, 0.58, 0.05, PAINTED, 0.015), fan.at(z=0.05)).scaled(
        rng.uniform(0.85, 1.1)
    )


def first_aid_box(rng: Random) -> Mesh:
    wide, high = rng.uniform(0.34, 0.44), rng.uniform(0.36, 0.48)
    green = Paint("#2f9a5c", gloss=0.5)
    body, cross = rng.choice(((green, ENAMEL), (ENAMEL, green)))
    return hung(
        slab(wide, high, 0.11, body._replace(shade=0.7), 0.015),
        plaque(chamfered(wide - 0.02, high - 0.02, 0.015), 0.015, 0.008, body).at(z=0.11),
        wheeled(flat(rectangle(0.065, 0.1), cross).at(0, 0.05, 0.127), 4),
        slab(0.014, 0.09, 0.02, STEEL, 0.005).at(wide / 2 - 0.035, 0, 0.125),
    )


def extinguisher(rng: Random) -> Mesh:
    high = rng.uniform(0.38, 0.48)
    shoulder = [(0.08, high - 0.06), (0.06, high - 0.02), (0.02, high), (0, high)]
    hose = curve((0, high + 0.02, 0), (0.14, high + 0.04, 0), (0.12, high - 0.16, 0))
    flask = join(
        lathe([(0, 0), (0.07, 0), (0.08, 0.015), *shoulder], SIGNAL_RED),
        lathe([(0.082, 0.14), (0.082, 0.25)], ENAMEL, 8, arc=110),
        tube([(0, high, 0), (0, high + 0.05, 0)], 0.018, STEEL),
        [tube([(0, high + 0.05, 0), (-0.1, high + y, 0)], 0.009, WROUGHT) for y in (0.03, 0.09)],
        tube([*hose, (0.12, high - 0.3, 0)], [0.011] * len(hose) + [0.03], WROUGHT),
    )
    return hung(slab(0.3, high + 0.16, 0.014, ENAMEL).at(y=high / 2 + 0.04), flask.at(z=0.097))
