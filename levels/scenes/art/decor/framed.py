"""Hangings that are pictures: paintings, maps, charts and mirrors."""

from collections.abc import Callable
from random import Random

from PIL import Image

from levels.scenes.art.decor import scenery
from levels.scenes.art.decor.relief import flat, hung, moulding, ogee, rectangle, stud
from levels.scenes.art.paints import BRASS, DARK_WOOD, PAPER
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import Outline
from levels.scenes.textures import Texture

_GILT = BRASS._replace(gloss=0.45, metal=0.7)


def landscape_painting(rng: Random) -> Mesh:
    return _painting(rng, _picture(rng, scenery.countryside, 3), 1.35)


def sea_painting(rng: Random) -> Mesh:
    return _painting(rng, _picture(rng, scenery.seascape, 3), 1.3)


def _picture(rng: Random, draw: Callable[[int], Image.Image], versions: int) -> Paint:
    """There are few versions of each, to bound the memory that textures take."""
    return Paint("#fff4dc", Texture(draw, (rng.randrange(versions),)), gloss=0.05)


def _painting(rng: Random, picture: Paint, aspect: float) -> Mesh:
    high = rng.uniform(0.58, 0.74)
    outline, paint = rectangle(high * aspect, high), rng.choice((_GILT, _GILT, DARK_WOOD))
    rosettes = [
        stud(0.035, _GILT, 8).at(x, y, 0.04)
        for x, y in rectangle(high * aspect - 0.06, high - 0.06)
    ]
    return hung(_framed(outline, picture, ogee(rng.uniform(0.06, 0.085), 0.05), paint), rosettes)


def _framed(outline: Outline, picture: Paint, profile: Outline, paint: Paint) -> Mesh:
    # The picture is a little smaller than the frame, which hides its edge.
    inside = flat(outline, picture, fitted=True).scaled(0.93).at(z=0.012)
    return join(moulding(outline, profile, paint), flat(outline, PAPER).at(z=0.011), inside)
