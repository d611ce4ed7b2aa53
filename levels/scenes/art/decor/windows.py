"""Windows. Only the pane glows, and nothing stands behind it to block the sun."""

from collections.abc import Callable
from random import Random

from PIL import Image

from levels.scenes.art.decor import pictures, scenery
from levels.scenes.art.decor.materials import GILT, STONE, TRIM, WROUGHT
from levels.scenes.art.decor.patterns import GINGHAM
from levels.scenes.art.decor.relief import (
    arch,
    moulding,
    ogee,
    paired,
    plaque,
    polar,
    porthole,
    rectangle,
    ridge,
    slab,
    spaced,
    stud,
)
from levels.scenes.art.paints import BRASS, DARK_WOOD, FABRIC, PAINTED, STEEL, WOOD
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, cloth, extrude, oval, ring, sheet, tube
from levels.scenes.textures import Texture

# In front of any wall's relief.
_GLASS = 0.035


def sash_window(rng: Random) -> Mesh:
    trim, wide, high = TRIM, 1.0, 1.16
    return join(
        _pane(rng, scenery.countryside, wide, high),
        moulding(rectangle(wide + 0.16, high + 0.16), ogee(0.09, 0.08), trim),
        _bars(wide, high, rng.choice((2, 3)), 4, 0.018, trim),
        slab(wide, 0.045, 0.03, trim).at(z=_GLASS),
        slab(wide + 0.24, 0.04, 0.1, trim, 0.01).at(y=-high / 2 - 0.07),
        _curtains(rng, 0.7, 0.7, 1.42, FABRIC, BRASS),
    ).at(y=1.7)


def ship_window(rng: Random) -> Mesh:
    return (_porthole if rng.random() < 0.4 else _stern_window)(rng).at(y=1.72)


def lab_window(rng: Random) -> Mesh:
    wide, high, frame = 1.3, 1.0, Paint("metal", gloss=0.4, metal=0.5)
    slat, slats = slab(wide, 0.04, 0.003, TRIM).turned(x=-35), rng.randint(4, 8)
    blind = join(
        [slat.at(y=-0.055 * n) for n in range(1, slats + 1)],
        [slab(0.015, 0.055 * slats, 0.018, TRIM).at(x, -0.0275 * slats) for x in (-0.45, 0.45)],
        slab(wide + 0.04, 0.06, 0.05, TRIM, 0.008),
    )
    return join(
        _pane(rng, scenery.city, wide, high),
        moulding(rectangle(wide + 0.12, high + 0.12), ridge(0.07, 0.07), frame),
        _bars(wide, high, rng.choice((2, 3)), 1, 0.04, frame),
        slab(wide + 0.18, 0.035, 0.11, STEEL, 0.008).at(y=-high / 2 - 0.07),
        blind.at(0, high / 2, 0.08),
    ).at(y=1.75)


def stained_window(rng: Random) -> Mesh:
    wide, high, point = 0.86, 1.12, rng.uniform(0.5, 1)
    outer = arch(wide + 0.3, high + 0.16, 0.62, point)
    hole = [(x, y + 0.01) for x, y in arch(wide - 0.02, high - 0.02, 0.52, point)]
    plate = [(x, y + (high + 0.16) / 2) for x, y in rectangle(wide + 0.3, high + 0.16)]
    return join(
        _pane(rng, pictures.stained_glass, wide, high).at(y=high / 2),
        extrude(plate, 0.05, STONE._replace(shade=0.6), [hole]),
        moulding(outer, ogee(0.16, 0.13), STONE, closed=False),
        _bars(wide, high / 2, 1, 2, 0.014, WROUGHT).at(y=0.1),
        slab(wide + 0.4, 0.09, 0.15, STONE, 0.02).at(y=-0.03),
        paired(stud(0.05, STONE, 8).at(wide / 2 + 0.05, high + 0.06, 0.05)),
    ).at(y=1.14)


def snowy_window(rng: Random) -> Mesh:
    wide, high = 1.06, 0.95
    drift = [(x, rng.uniform(0.015, 0.04) + x**4) for x in spaced(wide + 0.1, 0.08)]
    snow = extrude([(-0.53, 0), *drift, (0.53, 0)], 0.002, Paint("#ffffff", shade=1.5))
    return join(
        _pane(rng, scenery.mountains, wide, high),
        snow.at(0, -high / 2, _GLASS + 0.001),
        moulding(rectangle(wide + 0.2, high + 0.2), ridge(0.11, 0.07), DARK_WOOD),
        _bars(wide, high, rng.choice((2, 3)), 2, 0.03, WOOD),
        slab(wide + 0.3, 0.05, 0.1, WOOD, 0.01).at(y=-high / 2 - 0.09),
        _curtains(rng, 0.7, 0.6, 1.16, FABRIC._replace(texture=GINGHAM, shade=1.6), DARK_WOOD),
    ).at(y=1.7)


def _porthole(rng: Random) -> Mesh:
    return join(
        _pane(rng, scenery.seascape, 0.8, 0.8),
        extrude(rectangle(1.14, 1.14), 0.05, PAINTED, [oval(0.79, 0.79, 28)]),
        moulding(rectangle(1.2, 1.2), ridge(0.07, 0.08), DARK_WOOD),
        porthole(0.51, BRASS).at(z=0.05),
        [slab(0.1, 0.12, 0.13, BRASS, 0.015).at(x) for x in (-0.47, 0.47)],
        [stud(0.03, BRASS).at(x, y, 0.05) for x, y in rectangle(0.9, 0.9)],
    )


def _stern_window(rng: Random) -> Mesh:
    wide, high = 1.26, 0.98
    light = [(x, y - 0.48) for x, y in arch(0.37, 0.96, rng.uniform(0.1, 0.19))]
    lights = [[(x + offset, y) for x, y in light] for offset in (-0.43, 0, 0.43)]
    return join(
        _pane(rng, scenery.seascape, wide, high),
        extrude(rectangle(wide + 0.14, high + 0.14), 0.07, DARK_WOOD, lights),
        [moulding(each, ridge(0.018, 0.012), GILT).at(z=0.066) for each in lights],
        _bars(wide, high, 6, rng.choice((3, 4)), 0.012, WROUGHT),
        [slab(1.48, 0.06, 0.13, WOOD, 0.015).at(y=y) for y in (-0.58, 0.58)],
        plaque(oval(0.3, 0.13), 0.03, 0.03, GILT).at(0, 0.6, 0.12),
    )


def _pane(rng: Random, view: Callable[[int], Image.Image], width: float, height: float) -> Mesh:
    paint = Paint(texture=Texture(view, (rng.randrange(3),)), gloss=0, glow=1.15)
    return sheet(width, height, paint).at(z=_GLASS)


def _bars(width: float, height: float, columns: int, rows: int, bar: float, paint: Paint) -> Mesh:
    upright, level = slab(bar, height, 0.022, paint), slab(width, bar, 0.02, paint)
    return join(
        [upright.at(x=width * (n / columns - 0.5)) for n in range(1, columns)],
        [level.at(y=height * (n / rows - 0.5)) for n in range(1, rows)],
    ).at(z=_GLASS)


def _curtains(rng: Random, edge: float, top: float, drop: float, fabric: Paint, rod: Paint) -> Mesh:
    """A pair that hangs from a rod and is tied back towards x = ±`edge`."""
    spread, tie = rng.uniform(0.36, 0.48), rng.choice((7, 8))
    widths = [0.13 + (spread - 0.13) * (1 - (row / tie) ** 2) for row in range(tie + 1)]
    widths += [0.13 + 0.08 * (row / (11 - tie)) ** 0.5 for row in range(1, 12 - tie)]
    grid = [
        [
            (edge - wide * n / 27, top - drop * row / 11, 0.13 + polar(0.024, n * 60)[1])
            for n in range(28)
        ]
        for row, wide in enumerate(widths)
    ]
    cord = ring(0.075, 0.012, rod, 10).scaled(1, 1, 0.5).turned(z=14)
    pole = tube([(0, top, 0.13), (edge + 0.01, top, 0.13)], 0.014, rod)
    half = join(
        cloth(grid, fabric),
        cord.at(edge - 0.065, top - drop * tie / 11, 0.13),
        pole,
        slab(0.02, 0.02, 0.13, rod).at(edge - 0.03, top),
        ball(0.027, rod, 8).at(edge + 0.02, top, 0.13),
    )
    swag = [
        [
            (n / 8 * edge / 1.5, top + 0.02 - row * (0.012 + polar(0.026, n * 22.5)[1]), z)
            for n in range(9)
        ]
        for row, z in enumerate((0.15, 0.18, 0.16, 0.19, 0.165, 0.185))
    ]
    valance = cloth(swag, fabric._replace(shade=0.85))
    return join(paired(half), [valance.at(x=x - edge / 3) for x in spaced(2 * edge, edge / 1.5)])
