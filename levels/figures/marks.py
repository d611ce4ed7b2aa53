"""The drawing primitives. A mark holds geometry and shade, and nothing about what it means."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, NamedTuple

from levels.figures.geometry import CENTRE, Cell, Point, Segment, polar, regular, shift, sides

# A loop is a closed curve through its points. A guide is a faint line, and a dash a hidden edge.
Kind = Literal["line", "polygon", "loop", "disc", "text", "guide", "dash"]
Fill = Literal["none", "white", "light", "grey", "black"]

SHAPES = ("triangle", "square", "circle", "star", "cross")
_GRID = 880
_ARM = ((-0.3, -0.9), (0.3, -0.9), (0.3, -0.3))


class Glyph(NamedTuple):
    kind: Kind
    points: tuple[tuple[int, int], ...]
    fill: Fill = "none"
    size: int = 0
    """A disc's radius, or the size of text."""
    text: str = ""

    def segments(self) -> list[Segment]:
        """Its straight strokes."""
        if self.kind == "polygon":
            return sides(self.points)
        return list(pairwise(self.points)) if self.kind in ("line", "dash") else []


Panel = tuple[Glyph, ...]


def mark(
    kind: Kind, points: Iterable[Point], fill: Fill = "none", size: float = 0, text: str = ""
) -> Glyph:
    # The nudge keeps exact halves from rounding by the last bit of a platform's sine.
    whole = tuple((round(x + 1e-6), round(y + 1e-6)) for x, y in points)
    return Glyph(kind, whole, fill, round(size), text)


def line(*points: Point) -> Glyph:
    return mark("line", points)


def polygon(points: Iterable[Point], fill: Fill = "none") -> Glyph:
    return mark("polygon", points, fill)


def disc(centre: Point, radius: float, fill: Fill = "black") -> Glyph:
    return mark("disc", [centre], fill, radius)


def outline(name: str, radius: float, about: Point = CENTRE) -> list[Point]:
    """The corners of a named shape that fills about the same room as a circle of `radius`."""
    if name == "star":
        return [polar(radius * (0.48 if n % 2 else 1.08), 36 * n, about) for n in range(10)]
    if name == "cross":
        turns = ((1, 0), (0, 1), (-1, 0), (0, -1))
        arms = [(x * cos - y * sin, x * sin + y * cos) for cos, sin in turns for x, y in _ARM]
        return shift([(radius * x, radius * y) for x, y in arms], *about)
    if name == "triangle":
        return shift(regular(3, 1.1 * radius, 0, about), 0, 0.2 * radius)
    if name == "square":
        return regular(4, 1.12 * radius, 45, about)
    return regular({"hexagon": 6, "circle": 32}[name], radius, 0, about)


def shape(name: str, radius: float, about: Point = CENTRE, fill: Fill = "none") -> Glyph:
    if name == "circle":
        return disc(about, 0.92 * radius, fill)
    return polygon(outline(name, radius, about), fill)


def grid_point(x: float, y: float, count: float) -> Point:
    """A place on a centred grid of `count` by `count` cells."""
    return 500 + _GRID * (x / count - 0.5), 500 + _GRID * (y / count - 0.5)


def cell_corners(x: float, y: float, count: float) -> list[Point]:
    return [grid_point(x + a, y + b, count) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]


def guides(count: int) -> list[Glyph]:
    across = [[grid_point(0, n, count), grid_point(count, n, count)] for n in range(count + 1)]
    return [mark("guide", ends) for pair in across for ends in (pair, [p[::-1] for p in pair])]


def all_cells(count: int) -> list[Cell]:
    return [(x, y) for y in range(count) for x in range(count)]


def chequer(black: Iterable[Cell], count: int) -> list[Glyph]:
    """A full grid of black and white cells."""
    dark = set(black)
    return [
        polygon(cell_corners(*cell, count), "black" if cell in dark else "white")
        for cell in all_cells(count)
    ]
