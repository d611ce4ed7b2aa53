"""Windows. Only the pane glows, and nothing stands behind it to block the sun."""

from collections.abc import Callable
from random import Random

from PIL import Image

from levels.scenes.art.decor import scenery
from levels.scenes.art.decor.relief import moulding, ogee, paired, polar, rectangle, slab, spaced
from levels.scenes.art.paints import BRASS, FABRIC
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, cloth, ring, sheet, tube
from levels.scenes.textures import Texture

# In front of any wall's relief.
_GLASS = 0.035


def sash_window(rng: Random) -> Mesh:
    trim, wide, high = Paint("trim", gloss=0.3), 1.0, 1.16
    return join(
        _pane(rng, scenery.countryside, wide, high),
        moulding(rectangle(wide + 0.16, high + 0.16), ogee(0.09, 0.08), trim),
        _bars(wide, high, rng.choice((2, 3)), 4, 0.018, trim),
        slab(wide, 0.045, 0.03, trim).at(z=_GLASS),
        slab(wide + 0.24, 0.04, 0.1, trim, 0.01).at(y=-high / 2 - 0.07),
        _curtains(rng, 0.7, 0.7, 1.42, FABRIC, BRASS),
    ).at(y=1.7)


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
