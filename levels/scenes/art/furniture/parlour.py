"""Cabinet-made furniture."""

from random import Random

from levels.scenes.art.furniture.joinery import (
    cabinet,
    clear,
    cornice,
    doors,
    drawer,
    grid,
    handle,
    knob,
    leg,
    panel,
    plinth,
    shelving,
    side,
    slab,
    table,
    woods,
)
from levels.scenes.art.paints import BRASS, DARK_WOOD, MOTTLE, WOOD
from levels.scenes.art.things.materials import CHINA, MARBLE, RUBBER, toned
from levels.scenes.art.things.parts import bend, mirrored, spaced
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import box


def _crowned(rng: Random, width: float, depth: float, frame: Paint) -> Mesh:
    """A frieze with a row of teeth, under a cornice."""
    teeth = [
        box(0.025, 0.025, 0.012, toned(frame, 1.6)).at(x, 0.03, depth / 2 + 0.008)
        for x in spaced(int(width / 0.06), width)
    ]
    frieze = box(width + 0.006, 0.06, depth + 0.006, frame)
    return join(
        frieze, cornice(width, depth, 0.07, frame).at(y=0.06), teeth if rng.random() < 0.7 else []
    )


def bookcase(rng: Random) -> Mesh:
    width, depth, pitch = rng.uniform(0.98, 1.45), rng.uniform(0.32, 0.38), rng.uniform(0.365, 0.39)
    frame, front = woods(rng)
    levels = [0.12 + n * pitch for n in range(5)]
    height = levels[-1] + 0.33
    return join(
        shelving(width, depth, levels, height, frame, front),
        plinth(width, depth, 0.1, frame),
        _crowned(rng, width, depth, frame).at(y=height),
    )


def low_bookcase(rng: Random) -> Mesh:
    width, depth, pitch = rng.uniform(0.95, 1.5), rng.uniform(0.32, 0.38), rng.uniform(0.37, 0.42)
    frame, front = woods(rng)
    height = 0.12 + 2 * pitch
    case = shelving(width, depth, [0.12, 0.12 + pitch], height, frame, front)
    return join(
        case,
        plinth(width, depth, 0.1, frame),
        slab(width + 0.06, depth + 0.05, height + 0.04, frame),
        clear("top", width + 0.06, depth + 0.05, height + 0.04),
    )


def library_cabinet(rng: Random) -> Mesh:
    width, depth, y = rng.uniform(1.3, 1.55), rng.uniform(0.34, 0.4), rng.uniform(0.7, 0.78)
    frame, front = woods(rng)
    levels = [0.032 + n * 0.385 for n in range(3)]
    return join(
        cabinet(width, depth, y, frame, frame),
        grid(width, y - 0.13, 2, 1, lambda w, h: doors(w, h, front)).at(0, 0.09, depth / 2),
        shelving(width, depth, levels, 1.16, frame, front).at(y=y),
        _crowned(rng, width, depth, frame).at(y=y + 1.16),
    )


def sideboard(rng: Random) -> Mesh:
    width, depth, height = rng.uniform(1.25, 1.6), rng.uniform(0.4, 0.48), rng.uniform(0.84, 0.96)
    (frame, front), grip, bays = woods(rng), handle(rng), rng.choice((2, 3))
    return join(
        cabinet(width, depth, height, frame, front),
        grid(width, height - 0.3, bays, 1, lambda w, h: doors(w, h, front)).at(0, 0.09, depth / 2),
        grid(width, 0.19, bays, 1, lambda w, h: drawer(w, h, front, grip)).at(
            0, height - 0.23, depth / 2
        ),
        clear("top", width + 0.06, depth + 0.06, height),
    )


def chest_of_drawers(rng: Random) -> Mesh:
    width, depth, height = rng.uniform(0.85, 1.1), rng.uniform(0.42, 0.48), rng.uniform(0.85, 1.1)
    (frame, front), grip = woods(rng), handle(rng)

    def one(wide: float, high: float) -> Mesh:
        return drawer(wide, high, front, grip)

    return join(
        cabinet(width, depth, height, frame, front),
        grid(width - 0.04, height - 0.29, 1, 3, one).at(0, 0.09, depth / 2),
        grid(width - 0.04, 0.18, 2, 1, one).at(0, height - 0.22, depth / 2),
        clear("top", width + 0.06, depth + 0.06, height),
    )


def pedestals(
    width: float, depth: float, height: float, frame: Paint, front: Paint, grip: Mesh
) -> Mesh:
    """The body of a desk: two stacks of drawers, and one over the knees."""

    def one(wide: float, high: float) -> Mesh:
        return drawer(wide, high, front, grip)

    stack = join(
        plinth(0.37, depth, 0.07, frame, 0.012),
        box(0.37, height - 0.06, depth, frame).at(y=0.06),
        grid(0.37, height - 0.08, 1, 3, one).at(0, 0.07, depth / 2),
    )
    return join(
        mirrored(stack.at(width / 2 - 0.185)),
        box(width - 0.72, 0.13, depth - 0.03, frame).at(y=height - 0.131),
        one(width - 0.78, 0.1).at(0, height - 0.12, depth / 2 - 0.015),
        box(width - 0.72, height - 0.3, 0.02, toned(frame, 0.7)).at(0, 0.2, 0.04 - depth / 2),
    )


def writing_desk(rng: Random) -> Mesh:
    width, height = rng.uniform(1.3, 1.55), rng.uniform(0.75, 0.79)
    frame, front = woods(rng)
    hide = Paint(rng.choice(("#2f5a40", "#5c2424", "fabric")), MOTTLE, gloss=0.2)
    return join(
        pedestals(width, 0.49, height - 0.035, frame, front, handle(rng)),
        slab(width + 0.06, 0.56, height, front),
        box(width - 0.08, 0.002, 0.42, hide).at(y=height - 0.001),
        clear("top", width + 0.06, 0.56, height + 0.001),
    )


def console_table(rng: Random) -> Mesh:
    width, depth, height = rng.uniform(0.95, 1.4), rng.uniform(0.38, 0.46), rng.uniform(0.8, 0.88)
    (frame, front), grip = woods(rng), knob()
    fronts = grid(width - 0.2, 0.125, 2, 1, lambda w, h: drawer(w, h, front, grip))
    return join(
        table(rng, width, depth, height, frame, rng.choice((front, MARBLE))),
        fronts.at(0, height - 0.155, depth / 2 - 0.05),
        box(width - 0.12, 0.025, depth - 0.12, front, 0.005).at(y=0.16),
        clear("top", width, depth, height),
        clear("lower shelf", width - 0.2, depth - 0.12, 0.185, height - 0.35),
    )


def side_table(rng: Random) -> Mesh:
    width, height = rng.uniform(0.56, 0.7), rng.uniform(0.66, 0.76)
    frame, front = woods(rng)
    return join(
        table(rng, width, 0.44, height, frame, front),
        drawer(width - 0.24, 0.08, front, knob()).at(0, height - 0.135, 0.17),
        clear("top", width, 0.44, height),
    )


def piano(rng: Random) -> Mesh:
    width, height = rng.uniform(1.35, 1.5), rng.uniform(1.15, 1.3)
    case = rng.choice(
        (DARK_WOOD._replace(gloss=0.6), Paint("#26242a", gloss=0.7), toned(WOOD, 0.6))
    )
    count = 35
    pitch = (width - 0.16) / count
    keys = [
        box(pitch - 0.002, 0.02, 0.13, CHINA).at(x, 0.7, 0.28) for x in spaced(count, width - 0.16)
    ]
    sharps = [
        box(pitch * 0.55, 0.016, 0.08, RUBBER).at(x + pitch / 2, 0.718, 0.254)
        for n, x in enumerate(spaced(count, width - 0.16))
        if n % 7 not in (2, 6)
    ]
    cheek = side(
        [(0.1, 0.63), (0.37, 0.63), *bend((0.37, 0.73), (0.3, 0.81), (0.1, 0.82), steps=4)],
        0.06,
        case,
    )
    post = join(
        leg(rng, 0.58, case).at(0, 0.05, 0.32), box(0.07, 0.05, 0.24, case, 0.01).at(z=0.25)
    )
    return join(
        box(width, height - 0.035, 0.3, case),
        slab(width + 0.04, 0.34, height, case),
        box(width - 0.02, 0.065, 0.22, case).at(0, 0.635, 0.25),
        box(width - 0.1, 0.09, 0.07, case, 0.015).at(0, 0.7, 0.18),
        keys,
        sharps,
        mirrored(join(cheek, post).at(width / 2 - 0.04)),
        grid(width - 0.06, height - 0.88, 3, 1, lambda w, h: panel(w, h, case, 0.03)).at(
            0, 0.83, 0.15
        ),
        panel(width - 0.2, 0.44, case).at(0, 0.14, 0.15),
        [box(0.03, 0.014, 0.11, BRASS, 0.005).at(x, 0.05, 0.19) for x in spaced(3, 0.27)],
        clear("top", width + 0.04, 0.34, height),
    ).at(z=-0.1)
