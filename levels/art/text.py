"""Lettering from cached glyphs, in the DejaVu fonts that come in matplotlib's wheel."""

import math
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from PIL import Image, ImageDraw, ImageFont

from levels.art.cache import cached

Face = Literal["bold", "regular", "serif", "mono"]
INK = "#1d2230"

_FILES: dict[Face, str] = {
    "bold": "DejaVuSans-Bold.ttf",
    "regular": "DejaVuSans.ttf",
    "serif": "DejaVuSerif-Bold.ttf",
    "mono": "DejaVuSansMono-Bold.ttf",
}
_CAPITAL_HEIGHT = 0.73


@lru_cache(maxsize=128)
def _font(face: Face, size: int) -> ImageFont.FreeTypeFont:
    # Finding the package does not import it, which would take most of a second.
    package = find_spec("matplotlib")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("matplotlib is needed for its fonts")
    path = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / _FILES[face]
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _advance(character: str, face: Face) -> float:
    return _font(face, 1000).getlength(character) / 1000


@lru_cache(maxsize=16384)
def _bounds(character: str, face: Face, size: int) -> tuple[int, ...]:
    return tuple(map(math.ceil, _font(face, size).getbbox(character, anchor="ls")))


@cached
def _glyph(character: str, face: Face, size: int) -> Image.Image:
    left, top, right, bottom = _bounds(character, face, size)
    mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, _font(face, size), anchor="ls")
    return mask


def has_glyph(character: str, face: Face) -> bool:
    """False where the font would draw its box. U+FFFF is in no font."""
    return _glyph(character, face, 32).tobytes() != _glyph("\uffff", face, 32).tobytes()


def text_width(text: str, size: float, face: Face = "bold") -> float:
    """The width in pixels of one line at a font size in pixels."""
    return size * sum(_advance(character, face) for character in text)


def draw_text(
    image: Image.Image,
    at: tuple[float, float],
    text: str,
    size: float,
    colour: str = INK,
    *,
    face: Face = "bold",
    align: Literal["left", "centre", "right"] = "centre",
    max_width: float | None = None,
) -> None:
    """Write one line, its capitals centred on the height of `at`, shrunk to fit `max_width`."""
    if max_width is not None and text:
        size = min(size, max_width / text_width(text, 1, face))
    size = max(1, int(size))
    x = at[0] - text_width(text, size, face) * {"left": 0, "centre": 0.5, "right": 1}[align]
    baseline = round(at[1] + size * _CAPITAL_HEIGHT / 2)
    for character in text:
        if character != " ":
            left, top, _, _ = _bounds(character, face, size)
            image.paste(colour, (round(x) + left, baseline + top), _glyph(character, face, size))
        x += size * _advance(character, face)
