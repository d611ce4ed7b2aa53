"""Plants and keepsakes."""

from random import Random

from levels.scenes.art.paints import BRASS, DARK_WOOD, GLAZE, METAL, TINT, WOOD
from levels.scenes.art.things.crockery import BOWL, bellied
from levels.scenes.art.things.lights import stem
from levels.scenes.art.things.materials import (
    CHINA,
    CLAY,
    GLASS,
    HOLLOW,
    LEAF,
    LEATHER,
    MARBLE,
    RUBBER,
    toned,
)
from levels.scenes.art.things.parts import (
    around,
    bend,
    bent,
    corners,
    dipped,
    egg,
    fitted,
    foliage,
    forward,
    leaf,
    mirrored,
    moulded,
    spun,
)
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder, extrude, lathe, ring, sheet, tube


def flowerpot(rng: Random, radius: float, height: float) -> Mesh:
    """With its soil at 0.9 of its height."""
    profile = [(0.65, 0), (0.9, 0.76), (1, 0.77), (1, 1), (0.87, 1), (0.85, 0.9)]
    pot = spun(profile, radius, height, rng.choice((CLAY, GLAZE, CHINA)))
    return dipped(pot, Paint("#33241a", gloss=0), height * 0.9, height * 0.9)


def potted_plant(rng: Random) -> Mesh:
    leaves = foliage(
        rng, rng.randint(13, 17), 0.13, rng.uniform(0.16, 0.24), rng.uniform(0.035, 0.055)
    )
    return fitted(join(flowerpot(rng, 0.06, 0.1), leaves.at(y=0.09)))


def cactus(rng: Random) -> Mesh:
    height, green = rng.uniform(0.12, 0.19), toned(LEAF, 1.1)
    trunk = spun([(0.8, 0), (1, 0.4), (1, 0.8), (0.7, 0.95), (0, 1)], 0.024, height, green, 9)
    parts = [trunk, ball(0.01, Paint("#e8628a"), 6).at(y=height)]
    for turn in (0, 180):
        y = height * rng.uniform(0.2, 0.45)
        arm = bent(0.012, green, (0, y), (0.055, y - 0.01), (0.05, y + 0.055))
        parts.append(join(arm, ball(0.012, green, 6).at(0.05, y + 0.055)).turned(turn))
    return join(flowerpot(rng, 0.052, 0.08), join(parts).at(y=0.07)).grounded()


def vase_of_flowers(rng: Random) -> Mesh:
    petal = Paint(rng.choice(("#e0483c", "#f2c23c", "#f0eadc", "#d868a8", "#8a78d8")))
    parts = [bellied(rng, 0.05, 0.15, *rng.sample((GLAZE, CHINA), 2))]
    for n in range(5):
        x, y = 0.02 + n * 0.016, rng.uniform(0.31, 0.34) - n * 0.018
        stalk = tube([(0, 0.12, 0), (x * 0.3, y * 0.75, 0), (x, y, 0)], 0.0025, LEAF, 3)
        bloom = spun([(0, 0), (0.9, 0.25), (1, 0.6), (0.75, 1), (0, 0.5)], 0.021, 0.042, petal, 7)
        parts.append(join(stalk, bloom.turned(z=-x * 400).at(x, y - 0.003)).turned(n * 137))
    return fitted(join(parts, around(leaf(rng, 0.09, 0.11, 0.03), 3).at(y=0.13)))


def fruit(rng: Random, radius: float) -> Mesh:
    """A heap of four, resting on y = 0."""
    profile = [(0, 0.06), (0.5, 0), (0.9, 0.28), (1, 0.6), (0.8, 0.9), (0.4, 1), (0, 0.9)]

    def one() -> Mesh:
        skin = Paint(rng.choice(("#c4302a", "#c4302a", "#94b83a", "#e8922a")), gloss=0.5)
        stalk = cylinder(0.002, radius * 0.5, LEATHER, 3).at(y=radius * 1.6)
        return join(spun(profile, radius, radius * 1.8, skin, 10), stalk)

    return join(
        [one().at(radius * 1.15).turned(n * 120) for n in range(3)], one().at(y=radius * 1.3)
    )


def bowl_of_fruit(rng: Random) -> Mesh:
    bowl = spun(BOWL, 0.098, rng.uniform(0.05, 0.07), rng.choice((GLAZE, METAL, WOOD)), 18)
    return join(bowl, fruit(rng, 0.034).at(y=0.028))


def bust(rng: Random) -> Mesh:
    paint = rng.choice((MARBLE, MARBLE, Paint("#6f8a72", gloss=0.5, metal=0.6)))
    chest = spun(
        [(0.3, 0), (0.8, 0.35), (1, 0.68), (0.8, 0.88), (0.25, 1)], 0.085, 0.085, paint, 12
    )
    nose = extrude([(0, 0.018), (0, -0.014), (0.014, -0.012)], 0.012, paint).turned(-90)
    head = join(
        egg(0.038, 0.052, 0.043, paint, 12),
        egg(0.043, 0.04, 0.046, toned(paint, 0.75)).at(0, 0.021, -0.008),
        egg(0.028, rng.uniform(0.018, 0.034), 0.024, toned(paint, 0.85), 8).at(0, -0.038, 0.02),
        nose.at(0.006, 0, 0.039),
        mirrored(egg(0.008, 0.004, 0.004, toned(paint, 0.4), 6).at(0.015, 0.009, 0.037)),
    )
    return join(
        spun([(1, 0), (1, 0.25), (0.55, 0.5), (0.6, 1)], 0.048, 0.055, RUBBER, 12),
        chest.scaled(1, 1, 0.55).at(y=0.05),
        cylinder(0.021, 0.05, paint, 8).at(y=0.125),
        head.turned(rng.uniform(-25, 25)).at(y=0.2),
    ).scaled(rng.uniform(1, 1.15))


def hourglass(rng: Random) -> Mesh:
    height, frame = rng.uniform(0.14, 0.2), rng.choice((DARK_WOOD, BRASS))
    lower = [(0.7, 0), (1, 0.12), (0.9, 0.26), (0.5, 0.4)]
    profile = [*lower, (0.12, 0.5), *((x, 1 - y) for x, y in reversed(lower))]
    glass = dipped(
        spun(profile, 0.036, height, GLASS, 14), Paint("#dcb066", gloss=0.9), 0, height * 0.26
    )
    cap = spun([(0.92, 0), (1, 0.5), (0.92, 1)], 0.058, 0.014, frame)
    posts = around(cylinder(0.0045, height, frame, 6).at(z=-0.046), 3)
    return join(cap, join(glass, posts, cap.at(y=height)).at(y=0.014))


def casket(rng: Random, paint: Paint, trim: Paint, width: float) -> Mesh:
    """A box with a stepped lid, on four feet."""
    depth, y = width * 0.62, width * rng.uniform(0.3, 0.42)
    steps = [
        (0.005, 0),
        (0, 0.01),
        (0, y),
        (0.004, y),
        (0.004, y + 0.008),
        (-0.004, y + 0.012),
        (-0.025, y + 0.03),
    ]
    body = dipped(moulded(width, depth, steps, paint), trim, y, y + 0.008)
    catch = box(0.02, 0.028, 0.006, trim, 0.002).at(0, y - 0.02, depth / 2 + 0.004)
    feet = corners(cylinder(0.008, 0.012, trim, 6, 0.012), width - 0.02, depth - 0.02)
    return join(feet, join(body, catch, ball(0.01, trim, 8).at(y=y + 0.036)).at(y=0.012))


def trinket_box(rng: Random) -> Mesh:
    return casket(rng, rng.choice((DARK_WOOD, GLAZE, WOOD)), BRASS, rng.uniform(0.14, 0.22))


def framed_picture(rng: Random) -> Mesh:
    width, height = rng.choice(((0.13, 0.17), (0.19, 0.14)))
    steps = [(0, 0), (0, 0.014), (-0.008, 0.018), (-0.018, 0.008)]
    frame = forward(moulded(width, height, steps, rng.choice((BRASS, DARK_WOOD, METAL))))
    x, y = width / 2 - 0.018, height / 2 - 0.018
    view = [sheet(2 * x, 2 * y, Paint(rng.choice(("#a8cce0", "#f0c898")))).at(z=0.0085)]
    for n, colour in enumerate(("#6c88a8", "#4c7a48")):
        heights = [y * (rng.uniform(-0.3, 0.9) - n * 0.7) for _ in range(4)]
        ridge = bend(*zip((x, x / 3, -x / 3, -x), heights, strict=True))
        view.append(
            extrude([(-x, -y), (x, -y), *ridge], 0.009 + n * 0.0006, Paint(colour)).at(z=0.0003)
        )
    strut = tube([(0, height * 0.6, -height * 0.125), (0, 0.004, -0.075)], 0.005, DARK_WOOD, 4)
    return join(join(frame, view).at(y=height / 2).turned(x=-12), strut).grounded()


def top_hat(rng: Random) -> Mesh:
    felt, height = rng.choice((RUBBER, toned(LEATHER, 0.5))), rng.uniform(0.12, 0.15)
    profile = [
        (0.7, 0),
        (1, 0.06),
        (1, 0.09),
        (0.64, 0.07),
        (0.62, 0.3),
        (0.64, 0.7),
        (0.69, 0.98),
        (0.66, 1),
    ]
    hat = spun(profile, 0.12, height, felt, 20)
    ribbon = cylinder(0.0785, height * 0.22, TINT, 20).at(y=height * 0.07)
    return join(hat, ribbon).scaled(1, 1, 0.85)


def owl_figurine(rng: Random) -> Mesh:
    paint, height = rng.choice((GLAZE, WOOD, CLAY)), rng.uniform(0.13, 0.18)
    profile = [(0.6, 0), (0.95, 0.18), (1, 0.4), (0.8, 0.64), (0.86, 0.8), (0.65, 0.95), (0, 1)]
    eye = join(egg(0.018, 0.018, 0.007, CHINA, 8), egg(0.008, 0.008, 0.004, HOLLOW, 6).at(z=0.006))
    half = join(
        eye.turned(22).at(0.018, height * 0.79, 0.038),
        cylinder(0.013, 0.035, paint, 5, 0).turned(z=-25).at(0.024, height * 0.9),
        egg(0.014, height * 0.27, 0.033, toned(paint, 0.5), 8).at(0.044, height * 0.38),
    )
    beak = cylinder(0.007, 0.022, BRASS, 5, 0).turned(x=150).at(0, height * 0.74, 0.04)
    return join(spun(profile, 0.05, height, paint, 14), mirrored(half), beak)


def gramophone(rng: Random) -> Mesh:
    case = moulded(
        0.18,
        0.18,
        [(0.008, 0), (0, 0.015), (0, 0.06), (0.008, 0.066), (0.008, 0.075)],
        rng.choice((WOOD, DARK_WOOD)),
    )
    record = join(cylinder(0.074, 0.005, RUBBER, 18), cylinder(0.024, 0.006, TINT, 10)).at(y=0.075)
    flare = bend((0.014, 0), (0.02, 0.13), (rng.uniform(0.09, 0.11), 0.17))
    horn = lathe(flare, rng.choice((BRASS, GLAZE)), 16).turned(z=-58).at(-0.06, 0.22)
    neck = bent(0.011, BRASS, (-0.085, 0.07), (-0.11, 0.19), (-0.055, 0.223), tip=1.3)
    arm = bent(0.005, BRASS, (-0.088, 0.11), (0.03, 0.13), (0.04, 0.08))
    return fitted(join(case, record, join(horn, neck, arm).turned(rng.uniform(-50, -30))))


def armillary_sphere(rng: Random) -> Mesh:
    radius, height = rng.uniform(0.07, 0.09), rng.uniform(0.07, 0.1)
    hoop = ring(radius, 0.004, BRASS, 18)
    axis = cylinder(0.003, radius * 2.5, BRASS, 5).at(y=-radius * 1.25)
    inner = join(hoop, axis, ball(0.02, GLAZE, 8)).turned(z=rng.uniform(20, 35))
    sphere = join(forward(hoop), hoop.turned(30, z=90), inner)
    return join(stem(rng, 0.05, height, DARK_WOOD), sphere.at(y=height + radius)).grounded()
