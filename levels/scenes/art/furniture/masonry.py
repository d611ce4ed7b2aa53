"""Furniture of carved stone."""

from random import Random

from levels.scenes.art.furniture.cargo import chest
from levels.scenes.art.furniture.carving import arcade, block, column, pointed_arch, stone
from levels.scenes.art.furniture.joinery import clear, cornice, grid, panel, plinth, slab
from levels.scenes.art.furniture.shipboard import trestles
from levels.scenes.art.paints import BRASS, DARK_WOOD, FABRIC, MOTTLE, WOOD
from levels.scenes.art.things.materials import BOARDS, BONE, MARBLE, MASONRY, PLANKS, toned
from levels.scenes.art.things.parts import bend, corners, egg, forward, mirrored, spaced, symmetric
from levels.scenes.art.things.relics import hooded_figure
from levels.scenes.art.things.remains import cranium
from levels.scenes.mesh import Mesh, Paint, join, surface
from levels.scenes.solids import box, extrude, oval, ring, sheet


def altar(rng: Random) -> Mesh:
    width, height, paint = rng.uniform(1.25, 1.55), rng.uniform(0.88, 0.98), stone(rng)
    x, drop = rng.uniform(0.17, 0.22), rng.uniform(0.42, 0.55)
    hanging = extrude(symmetric([(x, 0), (x, 0.12 - drop), (0, -drop)]), 0.004, FABRIC)
    hem = extrude(
        symmetric([(x + 0.018, 0), (x + 0.018, 0.11 - drop), (0, -drop - 0.022)]), 0.003, BRASS
    )
    badge = extrude(oval(0.12, 0.17, 4), 0.006, BRASS, [oval(0.07, 0.1, 4)]).at(y=-drop * 0.45)
    return join(
        block(width, 0.46, height, paint),
        arcade(width, height - 0.28, rng.choice((5, 7)), paint).at(0, 0.14, 0.23),
        join(hanging, hem.at(y=-0.001), badge).at(0, height + 0.001, 0.276),
        box(2 * x, 0.002, 0.54, FABRIC).at(0, height - 0.001, 0.007),
        clear("top", width + 0.07, 0.53, height + 0.001),
    )


def sarcophagus(rng: Random) -> Mesh:
    width, height, paint = (
        rng.uniform(1.45, 1.6),
        rng.uniform(0.66, 0.78),
        rng.choice((stone(rng), toned(MARBLE, 0.75))),
    )
    wreath = join(
        forward(ring(0.085, 0.016, paint, 12)), egg(0.04, 0.04, 0.02, toned(paint, 0.6), 8)
    ).at(0, (height - 0.32) / 2, 0.014)
    fields = grid(
        width, height - 0.28, 3, 1, lambda w, h: join(panel(w, h, toned(paint, 0.7), 0.025), wreath)
    )
    return join(
        block(width, 0.46, height, paint),
        fields.at(0, 0.14, 0.23),
        clear("lid", width + 0.07, 0.53, height),
    )


def stone_niches(rng: Random) -> Mesh:
    width, depth, pitch = rng.uniform(1.15, 1.6), 0.34, rng.uniform(0.52, 0.56)
    paint = stone(rng)
    wall, x, height = paint._replace(texture=MASONRY), width / 2 - 0.12, 0.3 + 3 * pitch
    levels = [0.22 + n * pitch for n in range(3)]
    opening = symmetric(
        [(x, -0.02), *bend((x, 0.35), (x * 0.6, pitch - 0.09), (0, pitch - 0.09), steps=4)]
    )
    holes = [[(across, y + up) for across, up in opening] for y in levels]
    sill = box(2 * x + 0.1, 0.055, depth + 0.01, paint, 0.008).at(0, -0.055, 0.02)
    return join(
        extrude(symmetric([(width / 2, 0), (width / 2, height)]), depth, wall, holes).at(
            z=-depth / 2
        ),
        box(width - 0.1, height - 0.1, 0.02, toned(paint, 0.5)).at(0, 0.05, 0.01 - depth / 2),
        # A box would turn the courses to run along its longer side.
        sheet(width - 0.1, height - 0.1, toned(wall, 0.5), tiled=True).at(
            0, height / 2, 0.022 - depth / 2
        ),
        [
            join(sill, surface(f"{name} niche", 2 * x - 0.02, depth - 0.02, 0.34).at(z=0.025)).at(
                y=y
            )
            for name, y in zip(("bottom", "middle", "top"), levels, strict=True)
        ],
        plinth(width, depth, 0.12, paint, 0.03),
        cornice(width, depth, 0.11, paint).at(y=height),
    )


def pedestal(rng: Random) -> Mesh:
    width, height, paint = rng.uniform(0.48, 0.58), rng.uniform(0.9, 1.1), stone(rng)
    return join(
        block(width, 0.38, height, paint),
        arcade(width, height - 0.28, rng.choice((1, 2)), paint).at(0, 0.14, 0.19),
        clear("top", width + 0.07, 0.45, height),
    )


def stone_table(rng: Random) -> Mesh:
    width, height, paint = rng.uniform(1.25, 1.55), rng.uniform(0.76, 0.86), stone(rng)
    return join(
        box(width - 0.06, 0.07, 0.5, toned(paint, 0.7), 0.015),
        corners(column(0.06, height - 0.16, paint, 10).at(y=0.07), width - 0.3, 0.28),
        slab(width, 0.54, height, paint, 0.09),
        clear("top", width, 0.54, height),
    )


def ossuary(rng: Random) -> Mesh:
    width, paint, depth = rng.uniform(0.95, 1.2), stone(rng), 0.36
    levels, count = (0.14, 0.42, 0.7), 3
    skulls = [
        cranium(toned(BONE, rng.uniform(0.55, 1)), 8)
        .scaled(1.2)
        .turned(rng.uniform(-20, 20))
        .at(x + rng.uniform(-0.03, 0.03), y, 0.06)
        for y in levels
        for x in spaced(count, width - 0.22)
    ]
    return join(
        plinth(width, depth, 0.14, paint, 0.03),
        mirrored(box(0.09, 0.8, depth, paint, 0.01).at(width / 2 - 0.045, 0.13)),
        box(width - 0.1, 0.8, 0.1, toned(paint, 0.25)).at(0, 0.13, -0.12),
        [box(width - 0.1, 0.05, depth - 0.03, paint).at(y=y - 0.05) for y in levels[1:]],
        skulls,
        slab(width + 0.08, depth + 0.08, 1, paint, 0.08),
        clear("top", width + 0.08, depth + 0.08, 1),
    )


def shrine(rng: Random) -> Mesh:
    width, height, paint = rng.uniform(0.88, 1.05), rng.uniform(0.82, 0.92), stone(rng)
    tall = rng.uniform(1, 1.2)
    inner = [(x, y + 0.06) for x, y in pointed_arch(width - 0.36, tall - 0.17)]
    back = join(
        extrude(pointed_arch(width - 0.16, tall), 0.14, paint, [inner]),
        extrude(
            pointed_arch(width - 0.24, tall - 0.05), 0.02, Paint("fabric", MOTTLE, shade=0.5)
        ).at(z=0.005),
        hooded_figure(tall * 0.62, MARBLE).scaled(1, 1, 0.6).at(0, 0.06, 0.09),
    )
    return join(
        block(width, 0.48, height, paint),
        arcade(width, height - 0.28, 3, paint).at(0, 0.14, 0.24),
        back.at(0, height, -0.27),
        clear("ledge", width + 0.07, 0.36, height).at(z=0.095),
    )


def coffin(rng: Random) -> Mesh:
    height, x = rng.uniform(0.72, 0.82), rng.uniform(0.78, 0.83)
    paint = rng.choice((DARK_WOOD, toned(PLANKS, 0.55)))
    half = [(-x, 0.17), (-x * 0.45, 0.25), (x, 0.2)]
    outline = [*half, *((along, -z) for along, z in reversed(half))]

    def layer(grow: float, y: float, thick: float, paint: Paint) -> Mesh:
        return (
            extrude(
                [(along * (1 + grow / x), z * (1 + grow / 0.2)) for along, z in outline],
                thick,
                paint,
            )
            .turned(x=-90)
            .at(y=y)
        )

    grips = [
        forward(ring(0.04, 0.007, BRASS, 10)).at(along, height - 0.21, z)
        for along, z in ((-0.3, 0.254), (0.1, 0.237), (0.5, 0.22))
    ]
    return join(
        trestles(1.25, 0.46, height - 0.36, toned(WOOD, 0.6)),
        layer(0.01, height - 0.36, 0.04, paint),
        layer(0, height - 0.32, 0.27, paint),
        layer(0.014, height - 0.05, 0.05, toned(paint, 1.4)),
        grips,
        surface("lid", 1, 0.44).at(-0.02, height),
    )


def iron_bound_chest(rng: Random) -> Mesh:
    return chest(
        rng,
        rng.uniform(0.88, 1.05),
        0.46,
        rng.uniform(0.52, 0.62),
        Paint("dark wood", BOARDS, shade=1.3),
    )
