"""Furniture of a cabin in the woods."""

from dataclasses import replace
from random import Random

from levels.scenes.art.furniture.joinery import (
    boards,
    cabinet,
    clear,
    cornice,
    doors,
    drawer,
    grid,
    knob,
    panel,
    shelving,
    table,
    woods,
)
from levels.scenes.art.paints import DARK_WOOD, IRON, PAINTED, STEEL, TINT, WOOD
from levels.scenes.art.things.materials import BARK, CHECK, PLANKS, TIMBER, toned
from levels.scenes.art.things.parts import (
    bend,
    bent,
    corners,
    dipped,
    forward,
    log,
    mirrored,
    spaced,
    spun,
    symmetric,
)
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box, cylinder, extrude, oval


def dresser(rng: Random) -> Mesh:
    width, y = rng.uniform(1.28, 1.55), rng.uniform(0.78, 0.84)
    frame, front = rng.choice(((toned(PAINTED, 0.7), PAINTED), woods(rng)))
    grip, x = knob(DARK_WOOD), width / 2 - 0.035
    scallops = [
        point
        for middle in spaced(5, 2 * x)
        for point in bend((middle - x / 5, -0.06), (middle, 0), (middle + x / 5, -0.06), steps=4)[
            :-1
        ]
    ]
    valance = extrude([*scallops, (x, -0.06), (x, 0), (-x, 0)], 0.015, frame)
    rack = join(
        shelving(width, 0.28, [0.45, 0.82], 1.22, frame, WOOD),
        valance.at(0, 1.22, 0.12),
        cornice(width, 0.28, 0.08, frame, 0.03).at(y=1.22),
    )
    # The valance hangs into the room above the top shelf.
    rack = replace(rack, surfaces=tuple(each._replace(headroom=0.33) for each in rack.surfaces))
    return join(
        cabinet(width, 0.46, y, frame, WOOD),
        grid(width, y - 0.3, 3, 1, lambda w, h: doors(w, h, front, DARK_WOOD)).at(0, 0.09, 0.23),
        grid(width, 0.19, 3, 1, lambda w, h: drawer(w, h, front, grip)).at(0, y - 0.23, 0.23),
        rack.at(0, y, -0.09),
        clear("counter", width - 0.06, 0.47, y, 0.41).at(z=0.025),
    )


def workbench(rng: Random) -> Mesh:
    width, height = rng.uniform(1.3, 1.6), rng.uniform(0.84, 0.9)
    screw = join(
        forward(cylinder(0.022, 0.035, IRON, 10)),
        bent(0.008, STEEL, (-0.05, -0.11), (0.03, 0.06)).at(z=0.024),
    )
    vice = join(box(0.24, 0.17, 0.04, DARK_WOOD, 0.008).at(y=-0.085), screw.at(z=0.02))
    saw = join(
        extrude([(0, 0), (0.42, 0.06), (0.42, 0.11), (0, 0.11)], 0.003, STEEL),
        extrude(oval(0.13, 0.12, 8), 0.016, DARK_WOOD, [oval(0.06, 0.06, 8)]).at(-0.04, 0.06),
    )
    hammer = join(cylinder(0.012, 0.28, TIMBER, 6), box(0.11, 0.035, 0.03, IRON, 0.005).at(y=0.27))
    chisel = dipped(
        spun([(0.5, 0), (0.4, 0.55), (1, 0.58), (0.9, 1)], 0.015, 0.24, TINT, 6), STEEL, 0, 0.14
    )
    tools = join(
        saw.at(-0.46, 0.32),
        hammer.at(0.12, 0.17, 0.012),
        [chisel.at(0.28 + n * 0.08, 0.22, 0.012) for n in range(3)],
    )
    return join(
        corners(box(0.08, height - 0.07, 0.08, toned(WOOD, 0.65), 0.008), width - 0.24, 0.38),
        boards(rng, width, 0.5, height, TIMBER, 0.075),
        boards(rng, width - 0.2, 0.42, 0.2, WOOD, 0.035),
        vice.at(rng.choice((-1, 1)) * (width / 2 - 0.24), height - 0.088, 0.268),
        join(box(width - 0.06, 0.56, 0.02, toned(PLANKS, 0.7)), tools.at(z=0.01)).at(
            0, height, -0.24
        ),
        clear("top", width - 0.01, 0.44, height).at(z=0.03),
        clear("lower shelf", width - 0.32, 0.42, 0.2, 0.42),
    )


def log_table(rng: Random) -> Mesh:
    width, height = rng.uniform(1.25, 1.55), rng.uniform(0.72, 0.78)
    rail = log(0.03, width - 0.25, 8).turned(z=90).at(width / 2 - 0.125, 0.25)
    end = forward(log(0.03, 0.38, 8)).at(width / 2 - 0.16, 0.25, -0.19)
    edges = [
        box(width - 0.02, 0.066, 0.03, BARK, 0.012).at(0, height - 0.07, z) for z in (-0.26, 0.26)
    ]
    return join(
        corners(log(0.05, height - 0.07), width - 0.32, 0.38),
        rail,
        mirrored(end),
        edges,
        boards(rng, width, 0.51, height, TIMBER, 0.07),
        clear("top", width - 0.01, 0.51, height),
    )


def firewood_rack(rng: Random) -> Mesh:
    across, tiers, radius = rng.randint(5, 7), rng.randint(3, 4), 0.075
    width, height = across * radius * 2 + 0.2, 0.3 + tiers * radius * 1.7
    sapwood, heart = Paint("#d8b884", gloss=0), Paint("#b88c58", gloss=0)
    billet = join(
        cylinder(radius + 0.003, 0.38, BARK, 8),
        cylinder(radius - 0.006, 0.001, sapwood, 8).at(y=0.38),
        cylinder(radius * 0.5, 0.001, heart, 8).at(0.006, 0.381),
    )
    billet = forward(billet).at(z=-0.19)
    logs = [
        billet.turned(z=rng.uniform(0, 45)).at(
            x, 0.1 + radius + tier * radius * 1.65, rng.uniform(-0.02, 0.03)
        )
        for tier in range(tiers)
        for x in spaced(across - tier % 2, (across - tier % 2) * radius * 2)
    ]
    return join(
        corners(box(0.06, height - 0.045, 0.06, DARK_WOOD, 0.006), width - 0.14, 0.34),
        box(width - 0.1, 0.05, 0.38, DARK_WOOD).at(y=0.052),
        mirrored(box(0.03, height - 0.1, 0.34, DARK_WOOD).at(width / 2 - 0.08, 0.052)),
        logs,
        boards(rng, width, 0.45, height, WOOD, 0.045),
        clear("top", width - 0.01, 0.45, height),
    )


def kitchen_table(rng: Random) -> Mesh:
    width, height, drop = rng.uniform(1, 1.45), rng.uniform(0.74, 0.78), rng.uniform(0.16, 0.24)
    gingham = Paint("fabric", CHECK, gloss=0, shade=1.7)
    return join(
        table(rng, width, 0.54, height - 0.002, rng.choice((PAINTED, DARK_WOOD)), WOOD),
        box(width * 0.62, 0.006, 0.546, gingham).at(y=height - 0.006),
        extrude(
            symmetric([(width * 0.31, 0), (width * 0.31, -0.06), (0, -drop)]), 0.003, gingham
        ).at(0, height - 0.001, 0.273),
        clear("top", width, 0.54, height),
    )


def blanket_chest(rng: Random) -> Mesh:
    width, height = rng.uniform(0.86, 1.15), rng.uniform(0.52, 0.6)
    frame, front = rng.choice(((toned(PAINTED, 0.6), PAINTED), woods(rng)))
    petal = extrude(oval(0.03, 0.06, 8), 0.002, Paint("trim")).at(y=0.04)
    flower = join(
        [petal.turned(z=n * 60) for n in range(6)], forward(cylinder(0.014, 0.004, TINT, 8))
    )
    fields = grid(
        width,
        height - 0.13,
        3,
        1,
        lambda w, h: join(panel(w, h, front, 0.03), flower.at(0, h / 2, 0.014)),
    )
    return join(
        cabinet(width, 0.42, height, frame, WOOD),
        fields.at(0, 0.09, 0.21),
        clear("lid", width + 0.06, 0.48, height),
    )
