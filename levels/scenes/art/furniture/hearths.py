"""Fireplaces and stoves."""

from random import Random

from levels.scenes.art.furniture.joinery import (
    clear,
    cornice,
    grid,
    knob,
    panel,
    plinth,
    pull,
    side,
    slab,
    thimble,
)
from levels.scenes.art.paints import BRASS, DARK_WOOD, IRON, MOTTLE, PAINTED
from levels.scenes.art.things.materials import BRICK, CHINA, MARBLE, MASONRY, STONE, toned
from levels.scenes.art.things.parts import (
    bend,
    corners,
    fire,
    log,
    mirrored,
    moulded,
    spaced,
    spun,
    symmetric,
)
from levels.scenes.mesh import Mesh, Paint, glow, join
from levels.scenes.solids import box, cylinder, extrude, sheet, tube


def fireplace(rng: Random) -> Mesh:
    width, height, depth = rng.uniform(1.25, 1.5), rng.uniform(1.1, 1.25), 0.3
    paint = rng.choice((MARBLE, DARK_WOOD, Paint("trim", MOTTLE, gloss=0.3)))
    x = width / 2 - 0.09
    pilaster = join(
        plinth(0.18, depth, 0.14, paint), box(0.18, height - 0.2, depth, paint).at(y=0.1)
    )
    pilaster = join(pilaster, panel(0.15, height - 0.52, paint, 0.02).at(0, 0.18, depth / 2))
    frieze = box(width + 0.02, 0.2, depth + 0.02, paint).at(y=height - 0.3)
    fields = grid(width, 0.2, 3, 1, lambda w, h: panel(w, h, paint, 0.015))
    return join(
        box(width + 0.1, 0.04, 0.52, toned(STONE, 0.45), 0.01).at(z=0.07),
        mirrored(pilaster.at(x, 0.03)),
        firebox(rng, 2 * x - 0.1, height - 0.32, depth - 0.05, BRICK).at(0, 0.04, -0.02),
        frieze,
        fields.at(0, height - 0.3, depth / 2 + 0.01),
        cornice(width, depth, 0.07, paint, 0.035).at(y=height - 0.105),
        slab(width + 0.12, depth + 0.1, height, paint),
        clear("mantel", width + 0.12, depth + 0.1, height),
    )


def firebox(rng: Random, width: float, height: float, depth: float, paint: Paint) -> Mesh:
    """A wall with an arch, and logs that burn in it."""
    x = min(0.36, width / 2 - 0.12)
    arch = bend((0, height - 0.12), (x, height - 0.12), (x, height - 0.32))
    wall = extrude(symmetric([*arch, (x, 0), (width / 2, 0), (width / 2, height)]), depth, paint)
    logs = [
        log(0.04, 0.44, 8).at(y=-0.22).turned(turn, z=90).at(0, y, z)
        for turn, y, z in ((5, 0.04, 0.07), (-4, 0.04, -0.02), (12, 0.105, 0.03))
    ]
    bars = [cylinder(0.009, 0.16, IRON, 5).at(each, 0, 0.15) for each in spaced(6, 0.56)]
    return join(
        wall.at(z=-depth / 2),
        box(2 * x + 0.04, height - 0.05, 0.02, toned(paint, 0.08)).at(z=0.015 - depth / 2),
        logs,
        bars,
        box(0.54, 0.016, 0.022, IRON).at(0, 0.1, 0.15),
        fire(rng, 0.4, 0.42, 1.6).at(0, 0.08, 0.01),
    )


def stone_hearth(rng: Random) -> Mesh:
    width, height = rng.uniform(1.25, 1.5), rng.uniform(1.1, 1.22)
    stone = Paint(rng.choice(("#9a9488", "#a39078")), MASONRY, gloss=0)
    return join(
        box(width + 0.1, 0.1, 0.54, toned(STONE, 0.7), 0.02).at(z=0.07),
        firebox(rng, width, height - 0.22, 0.34, stone).at(0, 0.1, -0.02),
        box(width + 0.14, 0.13, 0.42, DARK_WOOD, 0.012).at(0, height - 0.13, 0.01),
        mirrored(
            side([(0.14, -0.16), (0.2, -0.04), (0.2, 0), (0.14, 0)], 0.08, DARK_WOOD).at(
                width / 2 - 0.1, height - 0.13
            )
        ),
        clear("mantel", width + 0.14, 0.42, height).at(z=0.01),
    )


def stove(rng: Random) -> Mesh:
    width, height = rng.uniform(0.8, 0.95), rng.uniform(0.76, 0.84)
    enamel = rng.choice((toned(IRON, 1.5), PAINTED, CHINA._replace(shade=0.8)))
    slots = [
        sheet(0.022, 0.13, Paint("#ff8a2a", glow=1.5)).at(x, 0.25, 0.018) for x in spaced(5, 0.2)
    ]
    hatch = join(
        panel(0.33, 0.42, IRON, 0.03),
        slots,
        glow(1.2).at(0, 0.2, 0.15),
        knob(BRASS).at(0, 0.1, 0.014),
    )
    oven = join(panel(width - 0.43, 0.42, enamel), pull(BRASS, 0.14).at(0, 0.32, 0.014))
    flue = spun(
        [
            (1.2, 0),
            (1.2, 0.03),
            (1, 0.035),
            (1, 0.6),
            (1.12, 0.605),
            (1.12, 0.63),
            (1, 0.635),
            (1, 1),
        ],
        0.06,
        1.05,
        IRON,
        14,
    )
    elbow = tube([(0, 0, 0), (0, 0.06, -0.01), (0, 0.11, -0.05), (0, 0.12, -0.09)], 0.06, IRON, 12)
    return join(
        corners(
            moulded(0.07, 0.07, [(-0.008, 0), (-0.018, 0.05), (0, 0.17)], IRON), width - 0.08, 0.4
        ),
        box(width, height - 0.19, 0.48, enamel, 0.015).at(y=0.16),
        slab(width + 0.06, 0.55, height, IRON),
        hatch.at(0.2 - width / 2, 0.24, 0.24),
        oven.at(0.18, 0.24, 0.24),
        join(flue, elbow.at(y=1.05), thimble(0.06).at(0, 1.17, -0.1)).at(
            0.14 - width / 2, height, -0.175
        ),
        clear("top", width + 0.06, 0.36, height).at(z=0.095),
    )
