"""Writing and emblems on things."""

from random import Random

from PIL import Image, ImageDraw

from levels.art.text import INK, draw_text, text_width
from levels.scenes.art.paints import BRASS
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import extrude, oval, sheet
from levels.scenes.spec import Thing
from levels.scenes.textures import Texture

CREAM, _RED = "#f7f1df", "#a8402f"
_CAPITAL = 0.73


def _star() -> list[tuple[float, float]]:
    points = [(cos_sin(90 + 36 * n), 0.24 if n % 2 else 0.56) for n in range(10)]
    return [(x * reach, y * reach - 0.05) for (x, y), reach in points]


def _heart() -> list[tuple[float, float]]:
    lobe = [(0.25 + 0.26 * x, 0.2 + 0.27 * y) for x, y in map(cos_sin, range(-40, 160, 32))]
    return [(0, -0.5), *lobe, (0, 0.26), *((-x, y) for x, y in reversed(lobe))]


def _moon() -> list[tuple[float, float]]:
    outer = [(0.1 + 0.5 * x, 0.5 * y) for x, y in map(cos_sin, range(60, 301, 20))]
    return outer + [(0.35 + 0.43 * x, 0.42 * y) for x, y in map(cos_sin, range(250, 109, -20))]


_ARM = ((0.17, 0.17), (0.5, 0.17), (0.5, -0.17))
# Outlines of about unit size.
EMBLEMS: dict[str, list[tuple[float, float]]] = {
    "circle": oval(0.92, 0.92),
    "square": [(-0.42, -0.42), (0.42, -0.42), (0.42, 0.42), (-0.42, 0.42)],
    "triangle": [(-0.52, -0.44), (0.52, -0.44), (0, 0.5)],
    "diamond": [(0, -0.52), (0.36, 0), (0, 0.52), (-0.36, 0)],
    "star": _star(),
    "heart": _heart(),
    "moon": _moon(),
    "cross": [
        (x * c + y * s, y * c - x * s) for c, s in map(cos_sin, (0, 90, 180, 270)) for x, y in _ARM
    ],
}


def emblems(rng: Random, names: tuple[str, ...], size: float) -> Mesh:
    """A row of brass ones."""
    return join(
        extrude(
            [(x * size, y * size) for x, y in EMBLEMS[name]], 0.003, BRASS._replace(metal=0.4)
        ).at(size * 1.1 * (number - (len(names) - 1) / 2))
        for number, name in enumerate(names)
    )


def character(rng: Random, text: str, height: float) -> Mesh:
    """One capital or digit, `height` high, in the middle of a small cream square."""
    return sheet(height * 1.45, height * 1.45, Paint(texture=Texture(_character, (text,)), gloss=0))


def character_clue(text: str, height: float, needed: bool) -> Thing:
    return Thing(character, (text, height), detail=height, needed=needed)


def label(rng: Random, text: str, height: float, heading: str, marks: tuple[str, ...]) -> Mesh:
    """A line of `height` under a heading or some emblems, on a cream rectangle."""
    paint = Paint(texture=Texture(_label, (text, heading, marks)), gloss=0)
    return sheet(height * 5.2, height * 3.4, paint)


def notice(rng: Random, lines: tuple[str, ...], height: float) -> Mesh:
    """A few lines of about a dozen letters, the first in red."""
    wide = max(text_width(line, 1 / _CAPITAL) for line in lines) + 0.8
    paint = Paint(texture=Texture(_notice, (lines, wide)), gloss=0)
    return sheet(height * wide, height * (1.7 * len(lines) + 0.5), paint)


def _notice(lines: tuple[str, ...], wide: float) -> Image.Image:
    unit = 512 / wide
    image = Image.new("RGB", (512, round(unit * (1.7 * len(lines) + 0.5))), CREAM)
    for row, line in enumerate(lines):
        draw_text(
            image, (256, unit * (1.05 + 1.7 * row)), line, unit / _CAPITAL, INK if row else _RED
        )
    return image.resize((512, 256), Image.Resampling.BICUBIC)


def _character(text: str) -> Image.Image:
    image = Image.new("RGB", (128, 128), CREAM)
    draw_text(image, (64, 64), text, 128 / 1.45 / _CAPITAL)
    return image


def _label(text: str, heading: str, marks: tuple[str, ...]) -> Image.Image:
    unit = 256 / 5.2
    image = Image.new("RGB", (256, round(3.4 * unit)), CREAM)
    size = min(unit / _CAPITAL, 232 / text_width(text, 1))
    draw_text(image, (128, unit * (2.35 if heading or marks else 1.7)), text, size)
    draw_text(image, (128, unit * 0.95), heading, 0.68 * unit / _CAPITAL, _RED)
    for number, mark in enumerate(marks):
        # Pillow's polygons have hard edges, so this one is drawn large and reduced.
        mask = Image.new("L", (256, 256))
        ImageDraw.Draw(mask).polygon(
            [(128 + 220 * x, 128 - 220 * y) for x, y in EMBLEMS[mark]], 255
        )
        image.paste(
            INK, (128 + 64 * number - 32 * len(marks), round(unit * 0.95) - 32), mask.reduce(4)
        )
    return image.resize((256, 256), Image.Resampling.BICUBIC)
