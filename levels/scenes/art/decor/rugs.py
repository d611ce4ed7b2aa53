"""Rugs, made of flat layers so that their colours are the room's own."""

from random import Random

from levels.scenes.art.decor.materials import ROPE, SHADOW, STRIPED
from levels.scenes.art.decor.patterns import ROUGH, TWIST, WALLPAPERS
from levels.scenes.art.decor.relief import (
    chamfered,
    flat,
    moulding,
    paired,
    polar,
    rectangle,
    spaced,
    star,
    symmetric,
    wheeled,
)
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


def compass_rug(rng: Random) -> Mesh:
    across, field = rng.uniform(2.1, 2.5), rng.choice((_NAVY, FABRIC))
    bands = ((0, ROPE), (0.16, field), (0.5, _CREAM), (0.55, field))
    layers = [flat(oval(across - by, across - by, 48), paint) for by, paint in bands]
    for points, reach, start in ((8, 0.26, 22.5), (4, 0.34, 45), (4, 0.46, 0)):
        half = [(0, 0), (0.13, 0.13), (0, across * reach)]
        point = join(flat(half, _CREAM), flat(half, _OCHRE).scaled(-1, 1, 1))
        layers.append(wheeled(point, points, start))
    return _laid(*layers)


def braided_rug(rng: Random) -> Mesh:
    wide, long = rng.uniform(2.3, 2.55), rng.uniform(1.9, 2.3)
    wools = ("fabric", "fabric", "painted", "#dcc9a0", "#a8895c", "dark wood")
    coils, colour = [], "fabric"
    for coil in range(int(long / 0.14)):
        wool = Paint(colour, TWIST._replace(metres=0.16), gloss=0, shade=rng.uniform(0.9, 1.3))
        outline = oval(wide - coil * 0.14, long - coil * 0.14, 36)
        coils.append(moulding(outline, [(0, 0), (0.035, 0.005), (0.07, 0)], wool))
        colour = rng.choice((colour, *wools))
    return join(_laid(flat(oval(wide, long, 36), FABRIC)), join(coils).at(z=0.003).turned(x=-90))


def kilim(rng: Random) -> Mesh:
    wide, long = rng.uniform(2.2, 2.4), rng.uniform(1.7, 2.0)
    field, dark = rng.sample((FABRIC, Paint("painted", WEAVE, gloss=0)), 2)
    steps = [(0.2 * (1 - abs(n // 2 - 4) / 5), ((n + 1) // 2 - 4.5) / 9) for n in range(18)]
    lozenges = [
        join(
            flat(symmetric(steps), paint).scaled(size * 1.2, size * long * 0.8, 1).at(x)
            for x in (-0.55, 0, 0.55)
        )
        for size, paint in ((1, _CREAM), (0.75, dark), (0.4, _OCHRE))
    ]
    teeth = [flat(star(0.075, 2, 0.9), _CREAM).at(wide / 2 - 0.17, y) for y in spaced(long, 0.15)]
    return _laid(
        join(flat(rectangle(wide, long), field), _fringe(wide, long)),
        paired(flat(rectangle(0.22, long), dark).at(wide / 2 - 0.17)),
        paired(join(teeth)),
        *lozenges,
    )


def rubber_mat(rng: Random) -> Mesh:
    wide, long, cut = rng.uniform(2, 2.4), rng.uniform(1.8, 2.2), rng.uniform(0.05, 0.4)
    rubber = Paint("#4d565e", gloss=0.25)
    rib = flat(rectangle(0.035, long - 0.3 - cut), rubber._replace(shade=1.6))
    return _laid(
        flat(chamfered(wide, long, cut), STRIPED),
        flat(chamfered(wide - 0.2, long - 0.2, cut * 0.85), rubber),
        join(rib.at(x) for x in spaced(wide - 0.3 - cut, 0.1)),
    )


def floor_drain(rng: Random) -> Mesh:
    across, sides = rng.uniform(2, 2.4), rng.choice((8, 32))
    plate = Paint("#9aa4ab", ROUGH, gloss=0.5, metal=0.3)
    bands = ((0, Paint("painted", gloss=0.3)), (0.16, SHADOW), (0.2, plate))
    slots = [
        wheeled(flat(rectangle(0.04, 0.17), SHADOW).at(y=across * out), round(out * 90))
        for out in (0.13, 0.24, 0.35)
    ]
    return _laid(
        *(flat(oval(across - by, across - by, sides), paint) for by, paint in bands), join(slots)
    )


def mosaic(rng: Random) -> Mesh:
    radius, rays = rng.uniform(1.1, 1.28), rng.choice((8, 12))
    stones = [Paint(colour, ROUGH) for colour in ("trim", "fabric", "#b8975a", "painted")]
    tesserae = []
    for band, (out, count) in enumerate(((1, 32), (0.88, 48), (0.76, 24))):
        for n in range(count):
            start, end = 360 * n / count + 0.4, 360 * (n + 1) / count - 0.4
            corners = ((out, start), (out, end), (out - 0.11, end), (out - 0.11, start))
            stone = stones[1 + n % 2 if band == 1 else 0]._replace(shade=rng.uniform(0.7, 1.1))
            tesserae.append(flat([polar(radius * far, way) for far, way in corners], stone))
    return _laid(
        flat(oval(2 * radius + 0.03, 2 * radius + 0.03, 32), stones[0]._replace(shade=0.25)),
        join(tesserae, flat(oval(1.27 * radius, 1.27 * radius, 24), stones[3])),
        flat(star(radius * 0.62, rays), stones[2]),
        flat(oval(0.4, 0.4), stones[1]),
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
