"""Laboratory furniture, of steel and enamel."""

from random import Random

from levels.scenes.art.furniture.joinery import (
    cabinet,
    clear,
    drawer,
    grid,
    open_rack,
    shelving,
    thimble,
    woods,
)
from levels.scenes.art.furniture.parlour import pedestals
from levels.scenes.art.paints import METAL, MOTTLE, PAINTED, PAPER, STEEL, WOOD
from levels.scenes.art.things.materials import CHINA, GLASS, HOLLOW, RUBBER, toned
from levels.scenes.art.things.parts import (
    bent,
    corners,
    dipped,
    forward,
    mirrored,
    moulded,
    spaced,
    spun,
)
from levels.scenes.mesh import Mesh, Paint, glow, join
from levels.scenes.solids import box, curve, cylinder, sheet, tube

WHITE = Paint("#dde2e2", MOTTLE, gloss=0.4)
GREY = Paint("#7c868c", MOTTLE, gloss=0.4)
WORKTOP = Paint("#3e464c", MOTTLE, gloss=0.45)


def _enamels(rng: Random) -> tuple[Paint, Paint]:
    return rng.choice(((WHITE, PAINTED), (GREY, WHITE), (toned(PAINTED, 0.55), PAINTED)))


def _bar(width: float = 0.12) -> Mesh:
    x = width / 2
    return tube([(-x, 0, 0), (-x, 0, 0.022), (x, 0, 0.022), (x, 0, 0)], 0.007, STEEL, 4)


def castor() -> Mesh:
    """0.09 high."""
    return join(
        forward(cylinder(0.036, 0.024, RUBBER, 12)).at(0, 0.036, -0.012),
        box(0.03, 0.06, 0.034, STEEL).at(y=0.03),
    )


def _cupboards(rng: Random, width: float, depth: float, height: float) -> Mesh:
    """Bays of drawers or doors over a dark kickboard, without a top."""
    (frame, front), bays, grip = _enamels(rng), max(2, round(width / 0.48)), _bar()
    wide, high = width / bays, height - 0.1
    stack = grid(wide, high, 1, 4, lambda w, h: drawer(w, h, front, grip))
    door = join(
        box(wide - 0.04, high - 0.21, 0.016, front, 0.005).at(0, 0.022, 0.006),
        grip.turned(z=90).at(wide / 2 - 0.07, high - 0.31, 0.014),
    )
    door = join(door, drawer(wide - 0.04, 0.145, front, grip).at(y=high - 0.167))
    odd = rng.randrange(bays)
    fronts = [
        (stack if n == odd else door).at(x, 0.1, depth / 2)
        for n, x in enumerate(spaced(bays, width))
    ]
    return join(
        box(width - 0.03, 0.1, depth - 0.08, RUBBER),
        box(width, high, depth, frame).at(y=0.1),
        fronts,
    )


def lab_bench(rng: Random) -> Mesh:
    width, height = rng.uniform(1.25, 1.62), rng.uniform(0.86, 0.92)
    top = rng.choice((WORKTOP, WHITE))
    return join(
        _cupboards(rng, width, 0.49, height - 0.04),
        box(width + 0.04, 0.04, 0.56, top, 0.008).at(y=height - 0.04),
        box(width + 0.02, 0.1, 0.025, top, 0.005).at(0, height, -0.265),
        clear("top", width + 0.04, 0.53, height).at(z=0.015),
    )


def sink_bench(rng: Random) -> Mesh:
    width, height, way = rng.uniform(1.42, 1.62), rng.uniform(0.84, 0.9), rng.choice((-1, 1))
    steps = [(0, 0), (0, 0.11), (-0.008, 0.12), (-0.028, 0.12), (-0.04, 0.02)]
    basin = dipped(moulded(0.46, 0.42, steps, rng.choice((CHINA, STEEL))), GREY, 0.02, 0.02)
    tap = bent(0.012, STEEL, (0, 0), (-0.02, 0.45), (0.2, 0.45), (0.18, 0.24)).turned(-90)
    valves = [
        spun(
            [(0.5, 0), (0.5, 0.8), (1, 0.82), (1, 1)], 0.026, 0.17, Paint(colour, gloss=0.6), 8
        ).at(x)
        for x, colour in ((-0.09, "#c43a30"), (0.09, "#3068c0"))
    ]
    return join(
        _cupboards(rng, width, 0.49, height - 0.04),
        box(width + 0.04, 0.04, 0.56, WORKTOP, 0.008).at(y=height - 0.04),
        join(basin.at(z=0.05), join(tap, valves).at(z=-0.21)).at(way * (width / 2 - 0.25), height),
        clear("top", width - 0.48, 0.56, height).at(-way * 0.26),
    )


def steel_rack(rng: Random) -> Mesh:
    width, depth, pitch = rng.uniform(0.98, 1.5), rng.uniform(0.36, 0.44), rng.uniform(0.39, 0.43)
    levels = [0.12 + n * pitch for n in range(rng.choice((4, 5)))]
    frame = rng.choice((GREY, PAINTED, STEEL))
    holes = [
        sheet(0.01, 0.022, HOLLOW).at(0, 0.06 + n * 0.08, 0.0206)
        for n in range(int(levels[-1] / 0.08))
    ]
    post = join(box(0.04, levels[-1] + 0.04, 0.04, frame), holes)
    board = box(width - 0.01, 0.04, depth - 0.01, WHITE, 0.004).at(y=-0.04)
    brace = bent(0.007, frame, (0.02 - width / 2, 0.1), (width / 2 - 0.02, levels[-1] - 0.02)).at(
        z=0.004 - depth / 2
    )
    return join(open_rack(width, depth, levels, post, board), mirrored(brace))


def filing_cabinet(rng: Random) -> Mesh:
    across, down = rng.choice(((1, 4), (2, 3), (2, 4)))
    width, height = 0.54 if across == 1 else 0.92, down * rng.uniform(0.28, 0.31) + 0.06
    frame, front = _enamels(rng)
    holder = join(box(0.1, 0.05, 0.006, STEEL), sheet(0.084, 0.036, PAPER).at(0, 0.025, 0.0036))
    grip = join(_bar(0.14).at(y=-0.02), holder.at(y=0.03))
    return join(
        box(width, height, 0.52, frame, 0.008),
        grid(width - 0.02, height - 0.07, across, down, lambda w, h: drawer(w, h, front, grip)).at(
            0, 0.05, 0.26
        ),
        clear("top", width, 0.52, height),
    )


def fume_hood(rng: Random) -> Mesh:
    width, y = rng.uniform(1.05, 1.42), rng.uniform(0.84, 0.9)
    slots = [sheet(width * 0.6, 0.012, HOLLOW).at(0, y + 0.9 + n * 0.03, 0.2506) for n in range(4)]
    duct = tube(
        curve((0, 0, 0.16), (0, 0.11, 0.16), (0, 0.095, 0.05), (0, 0.095, -0.25)), 0.07, STEEL, 12
    )
    baffle = [sheet(width - 0.3, 0.014, GREY).at(0, y + each, -0.2394) for each in (0.12, 0.36)]
    return join(
        _cupboards(rng, width, 0.48, y - 0.04),
        box(width + 0.02, 0.04, 0.54, WORKTOP, 0.006).at(y=y - 0.04),
        mirrored(box(0.06, 1.08, 0.52, WHITE, 0.008).at(width / 2 - 0.03, y)),
        box(width - 0.08, 0.85, 0.015, toned(WHITE, 0.85)).at(0, y, -0.2475),
        box(width - 0.08, 0.26, 0.5, PAINTED).at(y=y + 0.81),
        box(width - 0.1, 0.14, 0.01, GLASS._replace(glow=0.45)).at(0, y + 0.68, 0.23),
        box(width - 0.1, 0.03, 0.03, STEEL, 0.006).at(0, y + 0.66, 0.235),
        join(duct, thimble(0.07, GREY).at(0, 0.095, -0.27)).at(y=y + 1.07),
        slots,
        baffle,
        glow(0.9).at(0, y + 0.62, 0.05),
        clear("worktop", width - 0.11, 0.5, y, 0.65).at(z=0.02),
    )


def trolley(rng: Random) -> Mesh:
    width, depth, height = rng.uniform(0.7, 1), rng.uniform(0.42, 0.5), rng.uniform(0.82, 0.92)
    tray = box(width - 0.004, 0.035, depth - 0.004, rng.choice((WHITE, PAINTED)), 0.006).at(
        y=-0.035
    )
    post = cylinder(0.014, height - 0.08, STEEL, 8).at(y=0.09)
    z = depth / 2 - 0.014
    push = tube([(0, 0, -z), (0.05, 0.08, -z), (0.05, 0.08, z), (0, 0, z)], 0.012, STEEL)
    return join(
        open_rack(width, depth, [0.18, height], post, tray),
        corners(castor(), width - 0.028, depth - 0.028),
        mirrored(push.at(width / 2 - 0.008, height)),
    )


def steel_desk(rng: Random) -> Mesh:
    width, height = rng.uniform(1.3, 1.55), rng.uniform(0.74, 0.78)
    return join(
        pedestals(width, 0.49, height - 0.035, *_enamels(rng), _bar()),
        box(width + 0.05, 0.035, 0.56, rng.choice((WORKTOP, WOOD)), 0.008).at(y=height - 0.035),
        clear("top", width + 0.05, 0.56, height),
    )


def supply_cupboard(rng: Random) -> Mesh:
    width, depth, y = rng.uniform(0.98, 1.45), 0.4, rng.uniform(0.72, 0.8)
    return join(
        _cupboards(rng, width, depth, y),
        shelving(
            width,
            depth,
            [0.032 + n * 0.39 for n in range(3)],
            1.16,
            WHITE,
            rng.choice((WHITE, PAINTED)),
        ).at(y=y),
        box(width + 0.01, 0.05, depth + 0.01, WHITE, 0.006).at(y=y + 1.16),
    )


def specimen_drawers(rng: Random) -> Mesh:
    width, height = rng.uniform(0.85, 1.25), rng.uniform(0.95, 1.12)
    frame, front = woods(rng)
    grip = join(
        sheet(0.07, 0.03, PAPER).at(0, 0.025, 0.0006), box(0.05, 0.014, 0.018, METAL).at(y=-0.03)
    )
    fronts = grid(
        width - 0.02, height - 0.13, round(width / 0.22), 6, lambda w, h: drawer(w, h, front, grip)
    )
    return join(
        cabinet(width, 0.42, height, frame, front),
        fronts.at(0, 0.09, 0.21),
        clear("top", width + 0.06, 0.48, height),
    )
