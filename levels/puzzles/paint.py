"""Marks as pixels. Each mark is one cached sprite, so a clue is a handful of pastes."""

import math
import re
from itertools import cycle

from PIL import Image, ImageFilter

from levels.art import Content, blank, draw_text
from levels.art.cache import cached
from levels.art.sprites import rasterise
from levels.art.text import INK
from levels.errors import LevelError
from levels.puzzles.marks import COLOURS, HEIGHT, PALE, WIDTH, Mark, Marks, shape, text

# Paths in a box of 100 by 100, which is stretched to the mark.
_OUTLINES = {
    "circle": "M0 50A50 50 0 1 1 100 50A50 50 0 1 1 0 50Z",
    "square": "M7 7H93V93H7Z",
    "tile": "M0 0H100V100H0Z",
    "triangle": "M50 0L100 88H0Z",
    "star": "M50 0L66 31L100 37L76 62L81 97L50 81L19 97L24 62L0 37L34 31Z",
    "heart": "M50 98C20 72 0 54 0 30C0 0 40-4 50 22C60-4 100 0 100 30C100 54 80 72 50 98Z",
    "diamond": "M50 0L88 50L50 100L12 50Z",
    "trophy": "M20 0H80V8H100C100 32 92 42 74 46Q68 58 57 61V78H70V86H80V100H20V86H30V78H43V61"
    "Q32 58 26 46C8 42 0 32 0 8H20ZM80 15V28L78 37Q90 33 91 15ZM20 15H9Q10 33 22 37L20 28Z",
    "bottle": "M32 0H68V12L100 22V100H0V22L32 12Z",
    "pivot": "M50 0L100 100H0Z",
    "left scrap": "M0 0H92L100 12L88 26L99 41L87 55L100 72L89 86L96 100H0Z",
    "middle scrap": "M5 0H92L100 12L88 26L99 41L87 55L100 72L89 86L96 100H9L2 86L13 72L0 55"
    "L12 41L1 26L13 12Z",
    "right scrap": "M5 0H100V100H9L2 86L13 72L0 55L12 41L1 26L13 12Z",
}
_STROKE = 2.5
_MARGIN = 14


class Card(Content):
    """A clue as it hangs in the room."""

    marks: Marks
    badge: str = ""
    """Names the lock that the clue belongs to, where a room has several."""
    void: bool = False
    """Stamped as a decoy."""

    def all_marks(self) -> Marks:
        marks = self.marks
        if self.badge:
            width = text(self.badge.upper(), 0, 0, 18).width + 16
            plate = shape("tile", 4 + width / 2, 16, width, 27, colour=INK, backing=True)
            marks += (plate, text(self.badge.upper(), plate.x, 16, 18, PALE))
        if self.void:
            stamp = shape("tile", WIDTH - 54, 17, 100, 29, colour="#a30f0f", backing=True)
            marks += (stamp, text("VOID", stamp.x, 17, 27, PALE))
        return marks

    def paint(self, width: int, height: int) -> Image.Image:
        image = blank(width, height)
        for mark in self.all_marks():
            image.alpha_composite(*place(mark, width, height))
        return image


def place(mark: Mark, width: int, height: int) -> tuple[Image.Image, tuple[int, int]]:
    """A mark's sprite, and where its top left corner goes on a card of this many pixels."""
    scale = min(width / WIDTH, height / HEIGHT)
    sprite = _sprite(mark._replace(x=0, y=0), scale)
    x = width / 2 + (mark.x - WIDTH / 2) * scale
    y = height / 2 + (mark.y - HEIGHT / 2) * scale
    return sprite, (round(x - sprite.width / 2), round(y - sprite.height / 2))


@cached
def _sprite(mark: Mark, scale: float) -> Image.Image:
    margin = _MARGIN + (mark.weight / 6 if mark.kind == "text" else 0)
    across, down = abs(mark.width) + 2 * margin, abs(mark.height) + 2 * margin
    size = math.ceil(across * scale), math.ceil(down * scale)
    colour = COLOURS.get(mark.colour, mark.colour)
    if mark.kind == "text":
        return _lettering(mark, size, scale, colour)
    markup = _outline(mark, colour) if mark.kind == "shape" else _stroke(mark, colour)
    return rasterise(markup, (-across / 2, -down / 2, across, down), *size)


def _lettering(mark: Mark, size: tuple[int, int], scale: float, colour: str) -> Image.Image:
    mask = Image.new("L", size)
    draw_text(mask, (size[0] / 2, size[1] / 2), mark.name, mark.weight * scale, "#ffffff")
    if mark.colour not in COLOURS:
        image = Image.new("RGBA", size, colour)
        image.putalpha(mask)
        return image
    image = Image.new("RGBA", size, INK)
    image.paste(colour, mask=mask)
    image.putalpha(mask.filter(ImageFilter.MaxFilter(1 + 2 * max(1, round(2 * scale)))))
    return image


def _outline(mark: Mark, colour: str) -> str:
    if mark.name not in _OUTLINES:
        raise LevelError(f"unknown shape {mark.name!r}; choose {', '.join(_OUTLINES)}")
    # A transform would stretch the stroke too, so the points are moved instead.
    path = _stretch(_OUTLINES[mark.name], mark.width / 100, mark.height / 100)
    return (
        f'<path transform="translate({-mark.width / 2} {-mark.height / 2})" d="{path}" '
        f'fill="{colour}" fill-rule="evenodd" stroke="{INK}" stroke-width="{_STROKE}" '
        'stroke-linejoin="round"/>'
    )


def _stretch(path: str, across: float, down: float) -> str:
    steps = []
    for command, numbers in re.findall(r"([A-Z])([^A-Z]*)", path):
        arc = (across, down, 1, 1, 1, across, down)
        factors = {"H": (across,), "V": (down,), "A": arc}.get(command, (across, down))
        values = zip(re.findall(r"-?\d+", numbers), cycle(factors))
        steps.append(command + " ".join(f"{int(value) * factor:g}" for value, factor in values))
    return "".join(steps)


def _stroke(mark: Mark, colour: str) -> str:
    tip = math.hypot(mark.width, mark.height) / 2
    angle = math.degrees(math.atan2(mark.height, mark.width))
    end, head = tip, ""
    if mark.kind == "arrow":
        end = tip - 16
        head = f'<path d="M{tip} 0L{end} -10V10Z" fill="{colour}"/>'
    return (
        f'<g transform="rotate({angle})"><path d="M{-tip} 0H{end}" stroke="{colour}" '
        f'stroke-width="{mark.weight}" stroke-linecap="round"/>{head}</g>'
    )
