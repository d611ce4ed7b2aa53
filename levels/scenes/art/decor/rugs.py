"""Rugs, made of flat layers so that their colours are the room's own."""

from random import Random

from levels.scenes.art.decor.patterns import WALLPAPERS
from levels.scenes.art.decor.relief import flat, polar, rectangle, spaced, star, wheeled
from levels.scenes.art.paints import FABRIC, WEAVE
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import oval

_CREAM = Paint("#e4d3a8", WEAVE, gloss=0)
_OCHRE = Paint("#c8963e", WEAVE, gloss=0)
_NAVY = Paint("#263550", WEAVE, gloss=0)
_FIELD = Paint("fabric", WALLPAPERS[0], gloss=0, shade=1.1)


def persian_rug(rng: Random) -> Mesh:
    wide, long = rng.uniform(2.2, 2.4), rng.uniform(1.8, 2.2)
    border = rng.choice((_NAVY, FABRIC._replace(shade=0.35)))
    bands = ((0, FABRIC), (0.04, _CREAM), (0.06, border), (0.26, _OCHRE), (0.29, _FIELD))
    spots = [(x, side * (long / 2 - 0.16)) for x in spaced(wide - 0.1, 0.22) for side in (-1, 1)]
    spots += [(side * (wide / 2 - 0.16), y) for y in spaced(long - 0.54, 0.22) for side in (-1, 1)]
    flower, heart = flat(star(0.08, rng.choice((4, 8)), 0.6), _CREAM), flat(star(0.035, 4), FABRIC)
    corner = flat([(0, 0), (-0.42, 0), (-0.3, -0.12), (-0.14, -0.14), (0, -0.36)], border)
    corner = corner.at(wide / 2 - 0.29, long / 2 - 0.29)
    return _laid(
        *(flat(rectangle(wide - 2 * by, long - 2 * by), paint) for by, paint in bands),
        join(
            [flower.at(*spot) for spot in spots],
            [corner.scaled(x, y, 1) for x in (-1, 1) for y in (-1, 1)],
            _fringe(wide, long),
        ),
        join(heart.at(*spot) for spot in spots),
        *(layer.scaled(1.25, 1, 1) for layer in _medallion(rng, long * 0.26, border)),
    )


def round_rug(rng: Random) -> Mesh:
    across, petals = rng.uniform(2.2, 2.5), rng.choice((20, 24, 28))
    border = rng.choice((_NAVY, Paint("wall", WEAVE, gloss=0, shade=0.45)))
    bands = ((0, border), (0.08, _OCHRE), (0.13, _FIELD), (0.55, _CREAM), (0.6, border))
    return _laid(
        *(flat(oval(across - by, across - by, 48), paint) for by, paint in bands),
        wheeled(flat(star(0.08, 4), _CREAM).at(y=across / 2 - 0.17), petals),
        *_medallion(rng, across / 2 - 0.38, FABRIC),
    )


def _medallion(rng: Random, radius: float, ground: Paint) -> list[Mesh]:
    lobes = rng.choice((8, 12))
    edge = [polar(1 + 0.1 * abs(polar(1, n * 45)[1]), n * 90 / lobes) for n in range(4 * lobes)]
    return [
        flat(edge, _CREAM).scaled(radius * 0.9),
        flat(edge, ground).scaled(radius * 0.84),
        flat(star(radius * 0.72, lobes, 0.6), _OCHRE),
        flat(star(radius * 0.4, lobes, 0.7), FABRIC),
    ]


def _fringe(wide: float, long: float) -> Mesh:
    tassel = flat([(0, -0.016), (0.08, -0.008), (0.08, 0.008), (0, 0.016)], _CREAM)
    return wheeled(join(tassel.at(wide / 2, y) for y in spaced(long, 0.05)), 2)


def _laid(*layers: Mesh) -> Mesh:
    """On the floor, each just above the last."""
    step = 0.007 / len(layers)
    return join(layer.at(z=0.002 + step * n) for n, layer in enumerate(layers)).turned(x=-90)
