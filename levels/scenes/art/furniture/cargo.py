"""Crates, chests and barrels that serve as furniture."""

from random import Random

from levels.scenes.art.furniture.joinery import boards, clear
from levels.scenes.art.paints import BRASS, DARK_WOOD, IRON, WOOD
from levels.scenes.art.things.materials import BOARDS, PLANKS, toned
from levels.scenes.art.things.nautical import cask, tapped_cask
from levels.scenes.art.things.parts import corners, dipped, forward, mirrored, moulded, pile, spaced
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
