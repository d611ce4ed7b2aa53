"""The furniture of a ship's cabin."""

from random import Random

from levels.scenes.art.furniture.joinery import (
    boards,
    clear,
    drawer,
    grid,
    handle,
    leg,
    open_rack,
    plinth,
    pull,
    side,
    slab,
    woods,
)
from levels.scenes.art.paints import BRASS, DARK_WOOD, FABRIC, WOOD
from levels.scenes.art.things.materials import CHECK, CHINA, LINEN, PAGES, PLANKS, toned
from levels.scenes.art.things.parts import (
    bend,
    bent,
    corners,
    forward,
    mirrored,
    spaced,
    spun,
    symmetric,
)
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box


def trestles(width: float, depth: float, height: float, paint: Paint) -> Mesh:
    """Two shaped ends and a pegged stretcher."""
    z = depth / 2
    half = [
        (0, 0.04),
        (z * 0.6, 0.04),
        (z * 0.65, 0),
        (z, 0),
        (z, 0.07),
        *bend((z * 0.6, 0.11), (0, height / 2), (z * 0.6, height - 0.1)),
        (z, height - 0.05),
        (z, height),
    ]
    end = join(
        side(symmetric(half), 0.055, paint),
        box(0.02, 0.14, 0.02, WOOD).at(0.045, height * 0.4 - 0.03),
    )
    return join(
        mirrored(end.at(width / 2 - 0.1)), box(width, 0.08, 0.04, paint, 0.006).at(y=height * 0.4)
    )


def chart_table(rng: Random) -> Mesh:
    width, height = rng.uniform(1.25, 1.55), rng.uniform(0.84, 0.92)
    (frame, front), grip = woods(rng), pull(BRASS)
    return join(
        corners(leg(rng, height - 0.33, frame, 0.08), width - 0.14, 0.41),
        box(width - 0.05, 0.3, 0.5, frame).at(y=height - 0.335),
        grid(width - 0.06, 0.3, 2, 3, lambda w, h: drawer(w, h, front, grip)).at(
            0, height - 0.337, 0.25
        ),
        slab(width, 0.56, height, front),
        box(width - 0.04, 0.05, 0.02, frame, 0.006).at(0, height, -0.26),
        clear("top", width, 0.52, height).at(z=0.02),
    )


def trestle_table(rng: Random) -> Mesh:
    width, height = rng.uniform(1.28, 1.6), rng.uniform(0.74, 0.8)
    return join(
        trestles(width - 0.15, 0.5, height - 0.05, DARK_WOOD),
        boards(rng, width, 0.56, height, WOOD),
        clear("top", width - 0.01, 0.56, height),
    )


def bunk(rng: Random) -> Mesh:
    width, height = rng.uniform(1.62, 1.68), rng.uniform(1.2, 1.32)
    (frame, front), grip = woods(rng), handle(rng, BRASS)
    outline = [
        (-0.275, 0),
        (0.275, 0),
        *bend((0.275, 0.72), (0, 0.8), (0.04, height - 0.03)),
        (-0.275, height - 0.03),
    ]
    blanket = FABRIC._replace(texture=rng.choice((CHECK, FABRIC.texture)))
    return join(
        mirrored(side(outline, 0.045, frame).at(width / 2 - 0.03)),
        box(width - 0.08, 0.42, 0.5, frame),
        grid(width - 0.12, 0.3, 3, 1, lambda w, h: drawer(w, h, front, grip)).at(0, 0.06, 0.25),
        box(width - 0.08, height - 0.45, 0.02, toned(PLANKS, 0.7)).at(0, 0.42, -0.26),
        box(width - 0.12, 0.13, 0.49, LINEN, 0.04).at(y=0.41),
        box(width - 0.6, 0.2, 0.55, blanket, 0.04).at(0.22, 0.37, 0.01),
        box(0.12, 0.2, 0.56, toned(LINEN, 1.1), 0.04).at(0.52 - width / 2, 0.382, 0.008),
        box(0.3, 0.11, 0.4, CHINA._replace(gloss=0), 0.05).turned(z=-14).at(0.23 - width / 2, 0.54),
        join(slab(width, 0.34, height, front), clear("shelf", width, 0.34, height)).at(z=-0.11),
    )


def chart_rack(rng: Random) -> Mesh:
    width, depth, height = rng.uniform(0.88, 1.25), 0.38, rng.uniform(0.95, 1.1)
    frame, front = woods(rng)
    across, cell = round(width / 0.28), (height - 0.14) / 3
    rolls = []
    for n in range(3):
        for x in spaced(across, width - 0.04):
            for shift in rng.sample((-0.075, 0, 0.075), rng.randint(1, 2)):
                radius = rng.uniform(0.028, 0.037)
                roll = spun(
                    [(1, 0), (1, 1), (0.55, 1), (0.5, 0.9)],
                    radius,
                    0.36,
                    toned(PAGES, rng.uniform(0.7, 1)),
                    8,
                )
                rolls.append(forward(roll).at(x + shift, 0.12 + n * cell + radius, -0.16))
    return join(
        plinth(width, depth, 0.09, frame),
        box(width - 0.02, height - 0.1, 0.02, toned(frame, 0.5)).at(0, 0.08, 0.012 - depth / 2),
        [box(width - 0.02, 0.03, depth - 0.012, front).at(y=0.09 + n * cell) for n in range(3)],
        [
            box(0.025, height - 0.12, depth, frame).at((n / across - 0.5) * (width - 0.025), 0.085)
            for n in range(across + 1)
        ],
        rolls,
        slab(width + 0.05, depth + 0.05, height, front),
        clear("top", width + 0.05, depth + 0.05, height),
    )


def plank_shelves(rng: Random) -> Mesh:
    width, depth, pitch = rng.uniform(1.05, 1.5), rng.uniform(0.34, 0.4), rng.uniform(0.4, 0.45)
    levels = [0.15 + n * pitch for n in range(4)]
    height = levels[-1] + 0.12
    brace = bent(
        0.016, DARK_WOOD, (0.04 - width / 2, 0.15), (width / 2 - 0.04, levels[-1] - 0.05)
    ).at(z=-depth / 2 - 0.002)
    board = boards(rng, width - 0.02, depth - 0.01, 0, WOOD, 0.04)
    return join(
        open_rack(width, depth, levels, box(0.06, height, 0.06, DARK_WOOD, 0.008), board),
        mirrored(brace),
    )
