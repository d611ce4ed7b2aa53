"""Fitting pieces together, and how the parts of a figure stand to each other."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from levels.figures.draft import Figure, Offer, Stem, cell_rows, distinct, figure, grown, sharing
from levels.figures.geometry import (
    Cell,
    Point,
    along,
    fit,
    gap,
    mirror,
    regular,
    shift,
    sides,
    turn,
)
from levels.figures.marks import all_cells, cell_corners, chequer, disc, polygon

_RELATIONS = ("are apart", "touch at a point", "share an edge", "overlap", "are nested")
_MARKED = ("sharpest corner", "widest corner", "shortest side", "longest side")


def composition(rng: Random) -> Offer[Any]:
    """Which outline do three pieces make?"""
    size, room = rng.randint(10, 12), all_cells(4)
    core = grown(rng, [(1, 1), (2, 2), (rng.choice(((1, 2), (2, 1))))], size - 3, room)
    options = distinct(lambda: _cornered(grown(rng, core, size, room)), tuple)

    def draw(cells: Sequence[Cell]) -> Figure:
        across, down = ((3 - max(values)) / 2 for values in zip(*cells, strict=True))
        marks = [polygon(cell_corners(x + across, y + down, 4), "light") for x, y in cells]
        return figure(marks, cell_rows(cells, 4), squares=len(cells))

    def pose(whole: Sequence[Cell]) -> Stem | None:
        left, pieces = list(whole), []
        for last in (False, False, True):
            piece = grown(rng, [rng.choice(left)], size if last else rng.randint(3, 4), left)
            left = [cell for cell in left if cell not in piece]
            pieces.append(piece)
            if len(piece) < 3 or last == bool(left):
                return None
        rows = "/".join(
            "".join(str(sum(n * ((x, y) in p) for n, p in enumerate(pieces, 1))) for x in range(4))
            for y in range(4)
        )
        rule = f"The pieces fit together, row by row, as {rows}."
        return Stem([draw(_cornered(piece)) for piece in pieces], [rule])

    return Offer("composition", options, draw, pose, may_fail=True)


def inter_figure(rng: Random) -> Offer[Any]:
    """Two shapes are apart, touch, overlap or nest."""

    def facing(side: int, flat: bool) -> list[Point]:
        """A shape to one side of x = 0, which it meets with an edge or a corner."""
        count = rng.randint(3, 6)
        points = regular(count, rng.uniform(0.8, 1.1), -90 * side + flat * 180 / count, (0, 0))
        return shift(points, -side * min(side * x for x, _ in points), 0)

    def draw(relation: str) -> Figure:
        first = facing(-1, True)
        edge = relation == "share an edge" or (
            relation != "touch at a point" and rng.random() < 0.5
        )
        second = facing(1, edge)
        if relation == "are nested":
            centre = sum(x for x, _ in first) / len(first)
            second = regular(rng.randint(3, 6), -0.62 * centre, rng.randrange(360), (centre, 0))
        elif relation == "overlap":
            second = shift(second, -0.6, rng.choice((-0.3, 0.3)))
        else:
            second = shift(second, 0.45 * (relation == "are apart"), rng.uniform(-0.15, 0.15))
        angle = rng.randrange(0, 360, 15)
        shapes = fit([turn(first, angle), turn(second, angle)], 880)
        if relation == "overlap" and _grazes(*shapes):
            return draw(relation)
        return figure(map(polygon, shapes), two_shapes=relation)

    return sharing(
        rng.sample(_RELATIONS, 4), draw, lambda relation: f"the two [shapes] [{relation}]"
    )


def block_groups(rng: Random) -> Offer[Any]:
    """The black cells of a grid form the same number of groups."""

    def draw(count: int) -> Figure:
        while True:
            free, black = all_cells(5), list[Cell]()
            total = rng.randint(8, 11)
            for left in range(count, 0, -1):
                if not free:
                    break
                group = grown(rng, [rng.choice(free)], (total - len(black)) // left, free)
                black += group
                # Groups do not even meet at a corner, so nobody has to guess whether that joins.
                free = [cell for cell in free if min(math.dist(cell, c) for c in group) > 1.5]
            else:
                if len(black) == total:
                    return figure(chequer(black, 5), black_groups=count)

    rule = "the number of separate [black groups] is [{}]"
    return sharing(range(1, 5), draw, rule.format)


def marker(rng: Random) -> Offer[Any]:
    """A dot marks the same feature of each triangle."""

    def draw(feature: str) -> Figure:
        sharp, medium = (math.radians(rng.randint(*span)) for span in ((20, 27), (44, 54)))
        reach = math.sin(medium) / math.sin(sharp + medium)
        a, b, c = (0.0, 0.0), (1.0, 0.0), (reach * math.cos(sharp), reach * math.sin(sharp))
        dot = (a, c, along((b, c), 0.5), along((a, b), 0.5))[_MARKED.index(feature)]
        points = turn([a, b, c, dot], rng.randrange(360))
        (points,) = fit([mirror(points) if rng.random() < 0.5 else points], 800)
        return figure([polygon(points[:3], "light"), disc(points[3], 46)], dot_on=feature)

    return sharing(_MARKED, draw, lambda feature: f"the [dot] is on the triangle's [{feature}]")


def _grazes(first: Sequence[Point], second: Sequence[Point]) -> bool:
    """Whether a corner is so near the other outline that it seems to touch it."""
    pairs = ((first, second), (second, first))
    return any(gap(at, side) < 60 for one, other in pairs for at in one for side in sides(other))


def _cornered(cells: Sequence[Cell]) -> list[Cell]:
    left, top = map(min, zip(*cells, strict=True))
    return sorted((x - left, y - top) for x, y in cells)
