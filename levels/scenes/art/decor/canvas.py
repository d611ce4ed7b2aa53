"""A picture to paint on, with x and y from 0 to 1 and y running down."""

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from levels.scenes.art.paints import noise

Spot = tuple[float, float]
_FINE = 2


def mix(first: str, second: str, share: float) -> str:
    """The colour that is `share` of the way to the second."""
    pairs = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


class Canvas:
    """It is painted at twice its size, for smooth edges. Its ground is a gradient, top down."""

    def __init__(self, *ground: str, size: int = 256) -> None:
        self._side = size * _FINE
        stops = np.array([[ImageColor.getrgb(colour)] for colour in ground], np.uint8)
        column = Image.fromarray(stops).resize((1, self._side), Image.Resampling.BILINEAR)
        self._image = column.resize((self._side, self._side), Image.Resampling.NEAREST)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def shape(self, spots: Iterable[Spot], colour: str) -> None:
        self._draw.polygon(self._pixels(spots), colour)

    def line(self, spots: Iterable[Spot], colour: str, width: float = 0.005) -> None:
        self._draw.line(self._pixels(spots), colour, max(1, round(width * self._side)))

    def block(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def blob(self, x: float, y: float, wide: float, colour: str, high: float = 0) -> None:
        """An ellipse with these radii."""
        high = high or wide
        self._draw.ellipse(self._pixels([(x - wide, y - high), (x + wide, y + high)]), colour)

    def hoop(self, x: float, y: float, radius: float, colour: str, width: float = 0.005) -> None:
        corners = self._pixels([(x - radius, y - radius), (x + radius, y + radius)])
        self._draw.ellipse(corners, None, colour, max(1, round(width * self._side)))

    def halo(self, x: float, y: float, radius: float, colour: str) -> None:
        for step in range(10):
            self.blob(x, y, radius * (1 - step / 11), colour + "16")

    def leaf(self, stem: Spot, tip: Spot, width: float, colour: str, bend: float = 0) -> None:
        """`width` and `bend` are shares of its length."""
        along = np.linspace(0, 1, 10)[:, None]
        way, swell = np.subtract(tip, stem), np.sin(np.pi * along)
        sides = [
            stem + along * way + swell * (bend + side * width) * way[::-1] * (1, -1)
            for side in (1, -1)
        ]
        self.shape(np.concatenate([sides[0], sides[1][::-1]]).tolist(), colour)

    def hills(self, heights: Sequence[float], colour: str) -> None:
        """Everything below a skyline."""
        line = [(step / (len(heights) - 1), y) for step, y in enumerate(heights)]
        self.shape([*line, (1, 1), (0, 1)], colour)

    def image(self, wear: float = 0) -> Image.Image:
        """`wear` mottles it, like brushwork or old paper."""
        image = self._image.reduce(_FINE)
        if not wear:
            return image
        marks = noise(11, 5, size=image.width) + noise(12, 40, 90, image.width)
        worn = np.asarray(image) * (1 - wear * (marks[..., None] + 1) / 2)
        return Image.fromarray(worn.clip(0, 255).astype(np.uint8))

    def _pixels(self, spots: Iterable[Spot]) -> list[Spot]:
        return [(x * self._side, y * self._side) for x, y in spots]
