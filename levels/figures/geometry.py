"""Plane geometry on a panel: 1,000 units square, y down, angles clockwise from straight up."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

Point = tuple[float, float]
Segment = tuple[Point, Point]
Cell = tuple[int, int]

SIDE = 1000
CENTRE: Point = (500, 500)


def polar(radius: float, degrees: float, about: Point = CENTRE) -> Point:
    angle = math.radians(degrees)
    return about[0] + radius * math.sin(angle), about[1] - radius * math.cos(angle)


def regular(sides: int, radius: float, degrees: float = 0, about: Point = CENTRE) -> list[Point]:
    return [polar(radius, degrees + 360 * corner / sides, about) for corner in range(sides)]


def turn(points: Iterable[Point], degrees: float, about: Point = CENTRE) -> list[Point]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    a, b = about
    return [
        (a + (x - a) * cos - (y - b) * sin, b + (x - a) * sin + (y - b) * cos) for x, y in points
    ]


def mirror(points: Iterable[Point], axis: float = 0, about: Point = CENTRE) -> list[Point]:
    return turn([(2 * about[0] - x, y) for x, y in points], 2 * axis, about)


def shift(points: Iterable[Point], across: float, down: float) -> list[Point]:
    return [(x + across, y + down) for x, y in points]


def fit(shapes: Sequence[Sequence[Point]], size: float = 840) -> list[list[Point]]:
    """Scale and move shapes together, so that they are centred and `size` across."""
    xs, ys = zip(*(point for shape in shapes for point in shape), strict=True)
    scale = size / max(max(xs) - min(xs), max(ys) - min(ys))
    a, b = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    return [[(500 + scale * (x - a), 500 + scale * (y - b)) for x, y in shape] for shape in shapes]


def middle(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1])) % 360


def angle_between(first: Segment, second: Segment) -> float:
    """From 0 for parallel lines to 90."""
    difference = (bearing(*first) - bearing(*second)) % 180
    return min(difference, 180 - difference)


def sides(points: Sequence[Point]) -> list[Segment]:
    return list(pairwise([*points, points[0]]))


def area(points: Sequence[Point]) -> float:
    """Positive if the corners run clockwise."""
    return sum(a * d - b * c for (a, b), (c, d) in sides(points)) / 2


def offset(point: Point, line: Segment) -> float:
    """The distance from an endless line, positive on its right."""
    (a, b), (c, d) = line
    return ((c - a) * (point[1] - b) - (d - b) * (point[0] - a)) / math.hypot(c - a, d - b)


def along(segment: Segment, share: float) -> Point:
    (a, b), (c, d) = segment
    return a + share * (c - a), b + share * (d - b)


def gap(point: Point, segment: Segment) -> float:
    (a, b), (c, d) = segment
    share = ((point[0] - a) * (c - a) + (point[1] - b) * (d - b)) / ((c - a) ** 2 + (d - b) ** 2)
    share = 0 if share < 0 else 1 if share > 1 else share
    return math.hypot(a + share * (c - a) - point[0], b + share * (d - b) - point[1])


def crossing(first: Segment, second: Segment, margin: float = 0) -> Point | None:
    """Where two segments cross, if each reaches more than `margin` past the other."""
    for one, other in ((second, first), (first, second)):
        start, end = offset(one[0], other), offset(one[1], other)
        if start * end >= 0 or min(abs(start), abs(end)) <= margin:
            return None
    return along(first, start / (start - end))


def same_points(first: Sequence[Point], second: Sequence[Point], tolerance: float) -> bool:
    """Whether each point has a partner in the other set."""
    return all(
        any(math.dist(point, partner) <= tolerance for partner in others)
        for points, others in ((first, second), (second, first))
        for point in points
    )


def neighbours(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]


def project(x: float, y: float, z: float) -> Point:
    """The camera for a space 3 units wide: x runs right, y towards the viewer and z up."""
    return 59 + 210 * x + 84 * (3 - y), 941 - 210 * z - 84 * (3 - y)
