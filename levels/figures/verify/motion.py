"""Rules that move each part of a figure the same way from one panel to the next."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, product

from levels.figures.geometry import CENTRE, Point, bearing, middle, same_points, shift, turn
from levels.figures.marks import Panel
from levels.figures.sheet import Sheet
from levels.figures.verify.patterns import LINES
from levels.figures.verify.strokes import TOLERANCE

Move = Callable[[list[Point]], list[Point]]


def moved(sheet: Sheet) -> Iterator[list[bool]]:
    panels, options = ([_parts(p) for p in group] for group in (sheet.panels, sheet.options))
    runs = LINES if sheet.ask == "matrix" else ((tuple(range(len(panels) + 1)),),)
    moves = list(_moves(sheet.panels[0]))
    for look, lines in product(panels[0], runs):
        if not all(look in parts for parts in panels):
            continue
        *steps, (last, _) = (pair for line in lines for pair in pairwise(line))
        for move in moves:
            if all(
                same_points(move(panels[a][look]), panels[b][look], TOLERANCE) for a, b in steps
            ):
                expected = move(panels[last][look])
                yield [same_points(expected, parts.get(look, []), TOLERANCE) for parts in options]


def _parts(panel: Panel) -> dict[object, list[Point]]:
    """The points of the marks that look alike."""
    parts: defaultdict[object, list[Point]] = defaultdict(list)
    for mark in panel:
        if mark.kind not in ("guide", "text"):
            parts[mark.kind, mark.fill, mark.size, len(mark.points)] += mark.points
    return parts


def _moves(panel: Panel) -> Iterator[Move]:
    for degrees in range(0, 360, 45):
        yield partial(turn, degrees=degrees)
    rules = sorted({m.points[0][0] for m in panel if m.kind == "guide" and _upright(m.points)})
    middles = [(a + b) / 2 for a, b in pairwise(rules)]
    border = [(x, y) for x, y in product(middles, repeat=2) if {x, y} & {middles[0], middles[-1]}]
    border.sort(key=partial(bearing, CENTRE))
    for step in range(1, len(border)):
        yield partial(_walk, border, step)


def _upright(points: tuple[Point, ...]) -> bool:
    return points[0][0] == points[-1][0]


def _walk(border: list[Point], step: int, points: list[Point]) -> list[Point]:
    centre = middle(points)
    start = min(border, key=lambda cell: math.dist(cell, centre))
    end = border[(border.index(start) + step) % len(border)]
    return shift(points, end[0] - start[0], end[1] - start[1])
