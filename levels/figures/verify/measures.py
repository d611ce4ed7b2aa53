"""What can be read off one panel. A measure gives None where it does not apply."""

import math
from collections.abc import Callable
from typing import Any

from levels.figures.geometry import along, bearing, middle, mirror, same_points, sides, turn
from levels.figures.marks import Glyph, Panel
from levels.figures.verify import space, strokes
from levels.figures.verify.strokes import TOLERANCE

Measure = Callable[[Panel], Any]


def _by_size(panel: Panel) -> list[Glyph]:
    def reach(mark: Glyph) -> float:
        centre = middle(mark.points)
        return mark.size + max(math.dist(point, centre) for point in mark.points)

    return sorted((mark for mark in panel if mark.kind != "guide"), key=reach, reverse=True)


def _of_part(place: int, read: Callable[[Glyph], Any]) -> Measure:
    """Read the largest or the smallest mark of a figure that has few."""
    return lambda panel: read(_by_size(panel)[place]) if 0 < len(panel) <= 3 else None


def _dots(fill: str) -> Measure:
    return lambda panel: sum(mark.kind == "disc" and mark.fill == fill for mark in panel) or None


def _dots_less_sides(panel: Panel) -> int | None:
    borders = [mark for mark in panel if mark.kind != "disc"]
    if len(borders) != 1 or len(panel) == 1:
        return None
    return len(panel) - 1 - len(borders[0].segments())


def _letter(panel: Panel) -> int | None:
    return next((ord(mark.text[0]) for mark in panel if mark.text.isalpha()), None)


def _number(panel: Panel) -> int | None:
    return next((int(mark.text) for mark in panel if mark.text.isdecimal()), None)


def _black_cells(panel: Panel) -> list[Glyph]:
    if any(mark.kind != "polygon" or len(mark.points) != 4 for mark in panel):
        return []
    return [mark for mark in panel if mark.fill == "black"]


def _black_groups(panel: Panel) -> int | None:
    corners = [set(mark.points) for mark in _black_cells(panel)]
    return strokes.clusters(corners, lambda one, other: len(one & other) == 2) or None


def _axes(panel: Panel) -> list[int] | None:
    """The mirror axes of a lone outline, in degrees from upright."""
    if len(panel) != 1 or panel[0].kind not in ("polygon", "loop"):
        return None
    points = panel[0].points
    centre = middle(points)
    # An axis takes the furthest corner to itself, or to another that is as far.
    far = max(points, key=lambda point: math.dist(point, centre))
    axes = [
        (bearing(centre, far) + bearing(centre, point)) / 2
        for point in points
        if math.dist(far, centre) - math.dist(point, centre) <= TOLERANCE
    ]
    return [
        round(axis) % 180
        for axis in axes
        if same_points(points, mirror(points, axis, centre), TOLERANCE)
    ]


def axis(panel: Panel) -> int | None:
    """The only mirror axis, in eighths of a turn."""
    axes = _axes(panel)
    return round(axes[0] / 45) % 4 if axes and len(axes) == 1 else None


def _symmetry(panel: Panel) -> tuple[int, bool] | None:
    if (axes := _axes(panel)) is None:
        return None
    points = panel[0].points
    return len(axes), same_points(points, turn(points, 180, middle(points)), TOLERANCE)


def _marked(panel: Panel) -> tuple[str, int] | None:
    """The side or corner of a triangle that has a dot, ranked by length or by angle."""
    if sorted((mark.kind, len(mark.points)) for mark in panel) != [("disc", 1), ("polygon", 3)]:
        return None
    dot, triangle = sorted(panel)
    for rank, side in enumerate(sorted(sides(triangle.points), key=lambda s: math.dist(*s))):
        (facing,) = set(triangle.points) - set(side)
        for name, place in (("side", along(side, 0.5)), ("corner", facing)):
            if math.dist(place, dot.points[0]) <= TOLERANCE:
                return name, rank
    return None


COUNTS: dict[str, Measure] = {
    "marks": len,
    "lines": strokes.lines,
    "horizontals": strokes.horizontals,
    "verticals": strokes.verticals,
    "crossings": strokes.crossings,
    "regions": strokes.regions,
    "black dots": _dots("black"),
    "white dots": _dots("white"),
    "dots less sides": _dots_less_sides,
    "letter": _letter,
    "number": _number,
    "black cells": lambda panel: len(_black_cells(panel)) or None,
    "black groups": _black_groups,
    "cubes": lambda panel: len(space.read_stack(panel)) or None,
}
QUALITIES: dict[str, Measure] = {
    "outer shape": _of_part(0, lambda mark: len(mark.points)),
    "inner shape": _of_part(-1, lambda mark: len(mark.points)),
    # Open, closed and straight, or closed and curved.
    "outer outline": _of_part(0, lambda mark: mark.kind),
    "inner outline": _of_part(-1, lambda mark: mark.kind),
    "shade": _of_part(0, lambda mark: mark.fill),
    "symmetry": _symmetry,
    "axis": axis,
    "relation": strokes.relation,
    "marked": _marked,
}
MEASURES = COUNTS | QUALITIES
