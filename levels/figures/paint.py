"""Marks as pixels: drawn large in shades of grey, then averaged down."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from levels.art import draw_text
from levels.figures.geometry import SIDE, Point, along
from levels.figures.marks import Fill, Glyph, Panel

_INK, _GUIDE, _DASH = 16, 185, 105
_SHADES: dict[Fill, int | None] = {
    "none": None,
    "white": 255,
    "light": 214,
    "grey": 150,
    "black": 40,
}
_DASH_LENGTH = 34
_CURVE_STEPS = 12


def paint(panel: Panel, size: int) -> Image.Image:
    """One panel on white, in mode L."""
    zoom = 4 if size <= 160 else 3
    image = Image.new("L", (size * zoom, size * zoom), 255)
    pen = ImageDraw.Draw(image)
    scale = size * zoom / SIDE
    # Pillow centres a line only if its width is odd.
    width = round(zoom * (0.7 + size / 110)) | 1
    for mark in panel:
        points = [(x * scale, y * scale) for x, y in _path(mark)]
        fill = _SHADES[mark.fill]
        if mark.kind == "text":
            draw_text(image, points[0], mark.text, mark.size * scale)
        elif mark.kind == "disc":
            pen.circle(points[0], mark.size * scale + width / 2, fill, _INK, width)
        elif mark.kind == "guide":
            pen.line(points, _GUIDE, max(zoom, round(0.6 * width)))
        elif mark.kind == "dash":
            for dash in zip(points[::2], points[1::2], strict=True):
                pen.line(dash, _DASH, max(zoom, round(0.8 * width)))
        elif mark.kind == "line":
            _stroke(pen, points, width)
        else:
            if fill is not None:
                pen.polygon(points, fill)
            _stroke(pen, [*points, points[0]], width)
    return image.reduce(zoom)


def _stroke(pen: ImageDraw.ImageDraw, points: Sequence[Point], width: int) -> None:
    pen.line(points, _INK, width)
    for point in points:
        pen.circle(point, (width - 1) / 2, _INK)


def _path(mark: Glyph) -> Sequence[Point]:
    if mark.kind == "loop":
        return _smooth(mark.points)
    if mark.kind != "dash":
        return mark.points
    ends = []
    for segment in pairwise(mark.points):
        parts = 2 * round(math.dist(*segment) / _DASH_LENGTH / 2) + 1
        ends += [along(segment, n / parts) for n in range(parts + 1)]
    return ends


def _smooth(points: Sequence[Point]) -> list[Point]:
    """A closed quadratic B-spline: it has no corner, and keeps every symmetry of its points."""
    curve = []
    for place, corner in enumerate(points):
        start = along((points[place - 1], corner), 0.5)
        end = along((corner, points[(place + 1) % len(points)]), 0.5)
        for step in range(_CURVE_STEPS):
            share = step / _CURVE_STEPS
            curve.append(along((along((start, corner), share), along((corner, end), share)), share))
    return curve
