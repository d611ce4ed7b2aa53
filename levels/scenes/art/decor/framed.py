"""Hangings that are pictures: paintings, maps, charts and mirrors."""

from collections.abc import Callable
from random import Random

from PIL import Image

from levels.scenes.art.decor import pictures, scenery
from levels.scenes.art.decor.architecture import pole
from levels.scenes.art.decor.materials import GILT
from levels.scenes.art.decor.relief import (
    arch,
    flat,
    hung,
    moulding,
    ogee,
    paired,
    plaque,
    rectangle,
    ridge,
    stud,
    wheeled,
)
from levels.scenes.art.paints import BRASS, DARK_WOOD, MOTTLE, PAPER, STEEL, WOOD
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import Outline, oval, sheet
from levels.scenes.textures import Texture


def landscape_painting(rng: Random) -> Mesh:
    return _painting(rng, _picture(rng, scenery.countryside, 3), 1.35)


def sea_painting(rng: Random) -> Mesh:
    return _painting(rng, _picture(rng, scenery.seascape, 3), 1.3)


def mountain_painting(rng: Random) -> Mesh:
    high = rng.uniform(0.5, 0.62)
    picture = _picture(rng, rng.choice((scenery.mountains, scenery.countryside)), 3)
    across, up = pole(high * 1.3 + 0.12, 0.028, DARK_WOOD), pole(high + 0.12, 0.028, DARK_WOOD)
    sticks = join(across.at(0, high / 2, 0.035), up.turned(z=90).at(high * 0.65, 0, 0.02))
    return hung(sheet(high * 1.3, high, picture), wheeled(sticks, 2))


def still_life(rng: Random) -> Mesh:
    return _painting(rng, _picture(rng, pictures.flowers, 2), 0.85)


def portrait(rng: Random) -> Mesh:
    high, picture = rng.uniform(0.62, 0.76), _picture(rng, pictures.sitter, 2)
    return hung(_framed(oval(high * 0.8, high, 28), picture, ogee(0.065, 0.045), GILT))


def mirror(rng: Random) -> Mesh:
    wide, high = rng.uniform(0.46, 0.6), 0.68
    pointed = [(x, y - high / 2) for x, y in arch(wide, high, 0.22, rng.random())]
    outline = rng.choice((oval(wide, high, 28), pointed))
    glass = Paint(texture=Texture(pictures.reflection), gloss=0.8, glow=0.3)
    petal = plaque(oval(0.035, 0.1, 8), 0.05, 0.01, GILT).at(y=0.06)
    crest = paired(join(petal.turned(z=lean) for lean in (14, 44, 76)))
    return hung(_framed(outline, glass, ogee(0.055, 0.04), GILT), crest.at(y=high / 2 - 0.02))


def sea_chart(rng: Random) -> Mesh:
    return _scroll(rng.uniform(0.8, 0.98), 0.7, _picture(rng, pictures.coasts, 2), WOOD)


def star_chart(rng: Random) -> Mesh:
    return _poster(rng.uniform(0.6, 0.74), _picture(rng, pictures.planets, 2))


def cell_chart(rng: Random) -> Mesh:
    side = rng.uniform(0.6, 0.72)
    return _scroll(side, side, _picture(rng, pictures.cell, 2), DARK_WOOD)


def prism_poster(rng: Random) -> Mesh:
    return _poster(rng.uniform(0.5, 0.66), _picture(rng, pictures.prism, 2))


def picture_group(rng: Random) -> Mesh:
    """Three small pictures in odd frames."""
    side = rng.choice((-1, 1))
    places = (
        (oval(0.27, 0.35, 20), _picture(rng, pictures.sitter, 2), -0.22, rng.uniform(-0.05, 0.08)),
        (rectangle(0.36, 0.27), _picture(rng, scenery.countryside, 3), 0.15, 0.17),
        (rectangle(0.22, 0.26), _picture(rng, pictures.flowers, 2), rng.uniform(0.08, 0.2), -0.15),
    )
    return hung(
        [
            _framed(outline, picture, ogee(0.035, 0.03), rng.choice((GILT, DARK_WOOD)))
            .turned(z=rng.uniform(-3, 3))
            .at(side * x, y)
            for outline, picture, x, y in places
        ]
    )


def pinned_sketches(rng: Random) -> Mesh:
    return _pinboard(rng, (pictures.coasts, scenery.seascape, pictures.sitter))


def pinned_plates(rng: Random) -> Mesh:
    return _pinboard(rng, (pictures.cell, pictures.planets, scenery.countryside))


def _pinboard(rng: Random, draws: tuple[Callable[[int], Image.Image], ...]) -> Mesh:
    def leaf(draw: Callable[[int], Image.Image]) -> Mesh:
        picture = sheet(0.19, 0.19, _picture(rng, draw, 2)).at(z=0.002)
        pinned = join(sheet(0.22, 0.24, PAPER), picture, stud(0.01, BRASS).at(0, 0.107, 0.001))
        return pinned.turned(z=rng.uniform(-7, 7)).at(0, rng.uniform(-0.07, 0.07), 0.018)

    leaves = [leaf(draw).at((n - 1) * 0.255) for n, draw in enumerate(rng.sample(draws, 3))]
    cork = Paint("#9c7448", MOTTLE, gloss=0)
    return hung(_framed(rectangle(0.86, 0.52), cork, ridge(0.035, 0.028), DARK_WOOD), leaves)


def _poster(side: float, picture: Paint) -> Mesh:
    return hung(_framed(rectangle(side, side), picture, ridge(0.028, 0.025), STEEL))


def _scroll(width: float, height: float, picture: Paint, wood: Paint) -> Mesh:
    knob = stud(0.026, BRASS, 8).turned(90).at(width / 2 + 0.03)
    roller = join(pole(width + 0.06, 0.02, wood), paired(knob)).at(y=height / 2, z=0.008)
    return hung(sheet(width, height, picture), wheeled(roller, 2))


def _picture(rng: Random, draw: Callable[[int], Image.Image], versions: int) -> Paint:
    """There are few versions of each, to bound the memory that textures take."""
    return Paint("#fff4dc", Texture(draw, (rng.randrange(versions),)), gloss=0.05)


def _painting(rng: Random, picture: Paint, aspect: float) -> Mesh:
    high = rng.uniform(0.58, 0.74)
    outline, paint = rectangle(high * aspect, high), rng.choice((GILT, GILT, DARK_WOOD))
    rosettes = [
        stud(0.035, GILT, 8).at(x, y, 0.04) for x, y in rectangle(high * aspect - 0.06, high - 0.06)
    ]
    return hung(_framed(outline, picture, ogee(rng.uniform(0.06, 0.085), 0.05), paint), rosettes)


def _framed(outline: Outline, picture: Paint, profile: Outline, paint: Paint) -> Mesh:
    # The picture is a little smaller than the frame, which hides its edge.
    inside = flat(outline, picture, fitted=True).scaled(0.93).at(z=0.012)
    return join(moulding(outline, profile, paint), flat(outline, PAPER).at(z=0.011), inside)
