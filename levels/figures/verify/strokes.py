"""Measures of line drawings."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations, pairwise
from typing import TypeVar

from levels.figures.geometry import Point, Segment, area, crossing, gap, offset, sides
from levels.figures.marks import Panel

T = TypeVar("T")

# Rounding moves a point by less than this, and anything meant to be apart is much further.
TOLERANCE = 4


def strokes(panel: Panel) -> list[Segment]:
    """The straight strokes of a drawing that has nothing else, and no shading."""
    if any(mark.kind not in ("line", "polygon") or mark.fill != "none" for mark in panel):
        return []
    return [segment for mark in panel for segment in mark.segments()]


def lines(panel: Panel) -> int | None:
    return len(strokes(panel)) or None


def horizontals(panel: Panel) -> int | None:
    return sum(a[1] == b[1] for a, b in strokes(panel)) or None


def verticals(panel: Panel) -> int | None:
    return sum(a[0] == b[0] for a, b in strokes(panel)) or None


def crossings(panel: Panel) -> int | None:
    drawn = strokes(panel)
    return len(_crossing_points(drawn)) if drawn else None


def regions(panel: Panel) -> int | None:
    """Euler's formula: enclosed regions = edges - nodes + separate parts."""
    if not (drawn := strokes(panel)):
        return None
    nodes = _merged([*(end for stroke in drawn for end in stroke), *_crossing_points(drawn)])
    on = [frozenset(node for node in nodes if gap(node, stroke) <= TOLERANCE) for stroke in drawn]
    parts = clusters(on, lambda one, other: not one.isdisjoint(other))
    # Where two strokes lie on each other, their edge counts once.
    edges = {
        frozenset(pair)
        for stroke, stops in zip(drawn, on, strict=True)
        for pair in pairwise(sorted(stops, key=partial(math.dist, stroke[0])))
    }
    return len(edges) - len(nodes) + parts


def relation(panel: Panel) -> str | None:
    """How two convex outlines stand to each other."""
    if len(panel) != 2 or any(mark.kind != "polygon" for mark in panel):
        return None
    first, second = (m.points if area(m.points) > 0 else m.points[::-1] for m in panel)
    pairs = ((first, second), (second, first))
    depths = [[[offset(p, side) for p in other] for side in sides(one)] for one, other in pairs]
    if any(all(min(side) > TOLERANCE for side in shape) for shape in depths):
        return "nested"
    if all(max(side) > TOLERANCE for shape in depths for side in shape):
        return "overlapping"
    contacts = _merged(
        point
        for one, other in pairs
        for point in other
        if any(gap(point, side) <= TOLERANCE for side in sides(one))
    )
    return ("apart", "point", "edge")[min(2, len(contacts))]


def clusters(things: Iterable[T], touch: Callable[[T, T], bool]) -> int:
    """The number of connected groups."""
    left, count = list(things), 0
    while left:
        count += 1
        group = [left.pop()]
        for member in group:
            group += [thing for thing in left if touch(member, thing)]
            left = [thing for thing in left if not touch(member, thing)]
    return count


def _crossing_points(drawn: list[Segment]) -> list[Point]:
    return _merged(at for pair in combinations(drawn, 2) if (at := crossing(*pair, TOLERANCE)))


def _merged(points: Iterable[Point]) -> list[Point]:
    kept: list[Point] = []
    for point in points:
        if all(math.dist(point, other) > TOLERANCE for other in kept):
            kept.append(point)
    return kept
