"""An object as it stands on furniture, and as it lies in the inventory."""

from PIL import Image

from levels.art import Content, blank
from levels.art.cache import cached
from levels.art.content import SURFACE
from levels.art.sprites import rasterise, sprite
from levels.picture import Picture
from levels.props.catalogue import thing

_SHARE_OF_HEIGHT = 0.94
_SHADOW = (
    '<radialGradient id="shade"><stop stop-color="#2b2230" stop-opacity=".4"/>'
    '<stop offset="1" stop-color="#2b2230" stop-opacity="0"/></radialGradient>'
    '<ellipse cx="50" cy="96" rx="44" ry="3.5" fill="url(#shade)"/>'
)


class Displayed(Content):
    """One object, standing on the shelf of a close-up."""

    name: str

    def paint(self, width: int, height: int) -> Image.Image:
        return _stand(self.name, width, height)


class Icon(Picture):
    """One object on a plain square."""

    name: str

    def draw(self, size: int) -> Image.Image:
        image = Image.new("RGB", (size, size), SURFACE)
        drawing = sprite(thing(self.name).sprite, size, size)
        image.paste(drawing, mask=drawing)
        return image


def icon(name: str) -> Picture:
    """The inventory picture of a catalogued object."""
    return Icon(name=thing(name).name)


@cached
def _shadow(side: int) -> Image.Image:
    return rasterise(_SHADOW, (0, 0, 100, 100), side, side)


@cached
def _stand(name: str, width: int, height: int) -> Image.Image:
    side = max(1, int(min(width, height) * _SHARE_OF_HEIGHT))
    image = blank(width, height)
    for layer in (_shadow(side), sprite(thing(name).sprite, side, side)):
        image.alpha_composite(layer, ((width - side) // 2, height - side))
    return image
