"""Counting lines, regions, crossings and shapes."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise
from random import Random
from typing import Any

from levels.figures.draft import Figure, Offer, Stem, counting, figure
from levels.figures.geometry import (
    CENTRE,
    Point,
    Segment,
    along,
    angle_between,
    area,
    crossing,
    gap,
    middle,
    offset,
    polar,
    regular,
    sides,
)
from levels.figures.marks import SHAPES, all_cells, disc, grid_point, line, polygon, shape

# What must be told apart is this far apart: over 7 px in an option of a 384 px sheet.
_CLEAR = 85


def lines(rng: Random) -> Offer[Any]:
    def draw(count: int) -> Figure:
        while not (paths := _zigzags(rng, count)):
            pass
        return figure([line(*path) for path in paths], straight_lines=count)

    return counting(rng, "straight lines", 1, draw)


def surfaces(rng: Random) -> Offer[Any]:
    def draw(count: int) -> Figure:
        while True:
            corners = rng.randint(4, 7)
            border = (
                regular(4, 600, 45) if corners == 4 else regular(corners, 465, rng.randrange(90))
            )
            if (cuts := _cuts(rng, border, count - 1)) is not None:
                return figure([polygon(border), *(line(*cut) for cut in cuts)], regions=count)

    return counting(rng, "enclosed regions", 1, draw)


def points(rng: Random) -> Offer[Any]:
    def draw(count: int) -> Figure:
        while not (strokes := _crossed_strokes(rng, count)):
            pass
        return figure([line(*stroke) for stroke in strokes], crossings=count)

    return counting(rng, "crossing points", 0, draw)


def elements(rng: Random) -> Offer[Any]:
    def draw(count: int) -> Figure:
        marks = []
        for x, y in sorted(rng.sample(all_cells(3), count)):
            at = grid_point(x + rng.uniform(0.44, 0.56), y + rng.uniform(0.44, 0.56), 3)
            marks.append(shape(rng.choice(SHAPES), 105, at, rng.choice(("white", "grey", "black"))))
        return figure(marks, shapes=count)

    return counting(rng, "shapes", 1, draw)


def quantity_mix(rng: Random) -> Offer[Any]:
    """The number of dots is tied to the number of sides around them."""
    offered, *shown = rng.sample(range(3, 8), 5)

    def draw(extra: int, corners: int = offered) -> Figure:
        count = corners + extra
        ring = regular(count, 115 if count < 5 else 190, rng.randrange(360))
        dots = [disc(at, 50) for at in (ring if count > 1 else [CENTRE])]
        border = polygon(regular(corners, 455, rng.randrange(0, 360, 15)))
        return figure([border, *dots], sides=corners, dots=count)

    def pose(extra: int) -> Stem:
        order = rng.sample([*shown, *rng.sample(shown, 2)], 6)
        tie = f" {'plus' if extra > 0 else 'minus'} {abs(extra)}" if extra else ""
        rule = f"In every panel, the [number of dots] is the [number of sides{tie}]."
        return Stem([draw(extra, corners) for corners in order], [rule])

    return Offer("set", (-2, -1, 0, 1), draw, pose)


def _anywhere(rng: Random) -> Point:
    return rng.randrange(90, 911, 10), rng.randrange(90, 911, 10)


def _apart(first: Segment, second: Segment) -> bool:
    """Whether each end keeps clear of the other segment, unless the two are joined there."""
    return all(
        gap(end, other) >= _CLEAR
        for one, other in ((first, second), (second, first))
        for end in one
        if end not in other
    )


def _zigzags(rng: Random, count: int) -> list[list[Point]]:
    paths: list[list[Point]] = [[_anywhere(rng)]]
    strokes: list[Segment] = []
    for _ in range(25 * count):
        fresh = len(paths[-1]) > 2 and rng.random() < 0.2
        new = (_anywhere(rng) if fresh else paths[-1][-1], _anywhere(rng))
        if math.dist(*new) < 240 or any(
            crossing(new, old) or not _apart(new, old) for old in strokes
        ):
            continue
        if any(angle_between(new, old) < 30 for old in strokes if set(new) & set(old)):
            continue
        if any(end in old for old in strokes for end in new[not fresh :]):
            continue
        if fresh:
            paths.append([new[0]])
        paths[-1].append(new[1])
        strokes = [stroke for path in paths for stroke in pairwise(path)]
        if len(strokes) == count:
            return paths
    return []


def _crossed_strokes(rng: Random, count: int) -> list[Segment]:
    wanted = rng.randint(3, 5) if count < 4 else rng.randint(5, 6)
    strokes: list[Segment] = []
    found: list[Point] = []
    for _ in range(150):
        start = rng.randrange(360)
        new = polar(460, start), polar(460, start + rng.randrange(80, 280))
        met = [(old, at) for old in strokes if (at := crossing(new, old))]
        total, left = len(found) + len(met), wanted - len(strokes) - 1
        # Keep pace, so that the last stroke is not left with too many crossings to make.
        if total > count or total < count - sum(range(wanted - left, wanted)) * 0.8:
            continue
        if any(angle_between(new, old) < 28 for old, _ in met):
            continue
        if any(gap(at, new) < _CLEAR for at in found):
            continue
        if any(math.dist(a, b) < _CLEAR for (_, a), (_, b) in combinations(met, 2)):
            continue
        if all(_apart(new, old) and not set(new) & set(old) for old in strokes):
            strokes.append(new)
            found += [at for _, at in met]
            if not left:
                return strokes
    return []


def _cuts(rng: Random, border: list[Point], count: int) -> list[Segment] | None:
    """Split the largest region, again and again."""
    regions, cuts, corners = [border], list[Segment](), list(border)
    for _ in range(12 * count):
        largest = max(regions, key=area)
        through = polar(rng.randrange(50), rng.randrange(360), middle(largest))
        halves, ends = _split(largest, (through, polar(100, rng.randrange(180), through)))
        if len(ends) != 2 or any(math.dist(a, b) < 50 for a in ends for b in corners):
            continue
        if all(area(half) > 39 * sum(math.dist(*side) for side in sides(half)) for half in halves):
            regions = [region for region in regions if region is not largest] + halves
            cuts.append((ends[0], ends[1]))
            corners += ends
            if len(cuts) == count:
                break
    return cuts if len(cuts) == count else None


def _split(region: Sequence[Point], knife: Segment) -> tuple[list[list[Point]], list[Point]]:
    halves: list[list[Point]] = [[], []]
    ends = []
    for side in sides(region):
        start, end = offset(side[0], knife), offset(side[1], knife)
        halves[start > 0].append(side[0])
        if (start > 0) != (end > 0):
            ends.append(along(side, start / (start - end)))
            for half in halves:
                half.append(ends[-1])
    return halves, ends
