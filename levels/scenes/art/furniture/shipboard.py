"""Furniture of planks, casks and iron straps."""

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
from levels.scenes.art.paints import (
    BRASS,
    DARK_WOOD,
    FABRIC,
    IRON,
    WOOD,
)
from levels.scenes.art.things.materials import (
    BOARDS,
    CHECK,
    CHINA,
    LINEN,
    PAGES,
    PLANKS,
    toned,
)
from levels.scenes.art.things.nautical import cask, tapped_cask
from levels.scenes.art.things.parts import (
    bend,
    bent,
    corners,
    dipped,
    forward,
    mirrored,
    moulded,
    pile,
    spaced,
    spun,
    symmetric,
)
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, cylinder, extrude, ring


def crate(width: float, height: float, depth: float, paint: Paint) -> Mesh:
    """Boards in a frame, with a brace across the front."""
    frame = toned(paint._replace(texture=WOOD.texture), 0.7)
    brace = [(-0.5, 0), (-0.38, 0), (0.5, 0.88), (0.5, 1), (0.38, 1), (-0.5, 0.12)]
    rails = [
        box(width - 0.004, 0.055, depth - 0.004, frame).at(y=y) for y in (0.001, height - 0.057)
    ]
    return join(
        box(width - 0.03, height - 0.002, depth - 0.03, paint).at(y=0.002),
        rails,
        corners(box(0.055, height - 0.001, 0.055, frame), width - 0.055, depth - 0.055),
        extrude([(x * (width - 0.1), y * (height - 0.1)) for x, y in brace], 0.012, frame).at(
            0, 0.05, depth / 2 - 0.018
        ),
    )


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


def chest(rng: Random, width: float, depth: float, height: float, paint: Paint) -> Mesh:
    """Flat-topped, and bound with riveted straps."""
    iron, seam = rng.choice((IRON, IRON, BRASS)), height - 0.13
    steps = [
        (0.012, 0),
        (0.012, 0.06),
        (0, 0.06),
        (0, seam - 0.025),
        (0.006, seam - 0.025),
        (0.006, seam - 0.003),
        (-0.005, seam),
        (0.006, seam + 0.003),
        (0.006, seam + 0.025),
        (0, seam + 0.025),
        (0, height - 0.012),
        (-0.012, height - 0.002),
    ]
    body = dipped(
        dipped(moulded(width, depth, steps, paint), iron, seam - 0.025, seam + 0.025), iron, 0, 0.06
    )
    rivet = forward(cylinder(0.009, 0.008, toned(iron, 2), 5, 0))
    strap = join(
        box(0.05, height - 0.05, depth + 0.018, iron).at(y=0.05),
        [rivet.at(0, height / 2 + y, depth / 2 + 0.009) for y in spaced(4, height - 0.12)],
    )
    loop = forward(ring(0.03, 0.006, iron, 10)).at(0, seam - 0.07, depth / 2 + 0.014)
    hasp = box(0.06, 0.1, 0.02, iron, 0.006).at(0, seam - 0.05, depth / 2 + 0.005)
    return join(
        body, mirrored(strap.at(width * 0.33)), loop, hasp, clear("lid", width, depth, height)
    )


def sea_chest(rng: Random) -> Mesh:
    paint = rng.choice((PLANKS, toned(PLANKS, 0.5), Paint("painted", BOARDS)))
    return chest(rng, rng.uniform(0.9, 1.1), 0.48, rng.uniform(0.54, 0.64), paint)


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


def barrel_rack(rng: Random) -> Mesh:
    radius, count = rng.uniform(0.19, 0.215), rng.choice((2, 3, 3))
    width, height = count * radius * 2.06 + 0.2, rng.uniform(0.78, 0.9)
    barrel = tapped_cask(radius, 0.46)
    return join(
        corners(box(0.07, height - 0.05, 0.07, DARK_WOOD, 0.008), width - 0.13, 0.42),
        [
            box(width - 0.1, 0.08, 0.05, DARK_WOOD).at(0, y, z)
            for z in (-0.19, 0.19)
            for y in (0.12, height - 0.13)
        ],
        [barrel.at(x, 0.19 + radius * 0.87) for x in spaced(count, width - 0.2)],
        boards(rng, width, 0.54, height, WOOD),
        clear("top", width - 0.01, 0.54, height),
    )


def barrel_table(rng: Random) -> Mesh:
    width, height = rng.uniform(1.3, 1.6), rng.uniform(0.76, 0.86)
    barrel = cask(0.265, height - 0.05, toned(PLANKS, 0.75))
    return join(
        mirrored(barrel.at(width / 2 - 0.3)),
        boards(rng, width, 0.54, height, WOOD),
        clear("top", width - 0.01, 0.54, height),
    )


def cargo_crates(rng: Random) -> Mesh:
    wide, narrow, height = rng.uniform(0.9, 1), rng.uniform(0.52, 0.6), rng.uniform(0.58, 0.7)
    way, pale = rng.choice((-1, 1)), Paint("#c9a068", BOARDS)
    stack = pile(
        [crate(narrow, 0.52, 0.52, toned(PLANKS, 0.8)), crate(narrow - 0.02, 0.48, 0.5, pale)]
    )
    return join(
        join(
            crate(wide, height, 0.52, rng.choice((pale, PLANKS))),
            clear("long crate", wide, 0.52, height),
        ).at(way * (narrow + 0.02) / 2),
        join(stack, clear("upper crate", narrow - 0.02, 0.5, 1)).at(-way * (wide + 0.02) / 2),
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
