"""Figures that differ in everything but a property: symmetry, closure, curvature."""

import math
from random import Random
from typing import Any

from levels.figures.draft import Figure, Offer, Stem, crossed, figure, leading_to, sharing, turning
from levels.figures.geometry import (
    CENTRE,
    Point,
    angle_between,
    mirror,
    offset,
    polar,
    regular,
    same_points,
    sides,
    turn,
)
from levels.figures.marks import Glyph, line, mark, polygon

_AXES = ("vertical", "rising diagonal", "horizontal", "falling diagonal")
# A figure misses each symmetry that it should lack by at least this much.
_LOPSIDED = 120


def symmetry(rng: Random) -> Offer[Any]:
    """Each figure has one mirror axis, and the axis turns."""

    def draw(eighths: int) -> Figure:
        points = turn(_mirrored(rng), 45 * eighths + rng.choice((0, 180)))
        return figure([polygon(points, "light")], mirror_axis=_AXES[eighths % 4])

    def pose(last: int) -> Stem:
        step = rng.choice((-1, 1))
        figures = [draw(eighths) for eighths in leading_to(last, step)]
        return Stem(figures, [turning("mirror axis", 45 * step)])

    return Offer("sequence", range(4), draw, pose)


def open_closed(rng: Random) -> Offer[Any]:
    """An outer and an inner outline are each open or closed."""

    def ring(state: str, count: int, radius: float) -> Glyph:
        corners = regular(count, radius, rng.randrange(0, 360, 15))
        return polygon(corners) if state == "closed" else line(*corners)

    def draw(state: tuple[str, ...]) -> Figure:
        # The two never match, or matching would look like the rule when six panels agree.
        outer, inner = rng.sample((4, 5, 6), 2)
        marks = [ring(state[0], outer, 440), ring(state[1], inner, 205)]
        return figure(marks, outer_outline=state[0], inner_outline=state[1])

    states = ("open", "closed")
    rule = "the [outer outline] is [{}] and the [inner outline] is [{}]"
    return sharing(crossed(states, states), draw, lambda state: rule.format(*state))


def attribute_mix(rng: Random) -> Offer[Any]:
    """An outline is straight or curved, and has mirror or half-turn symmetry."""

    def draw(state: tuple[str, ...]) -> Figure:
        edges, kind = state
        points = _mirrored(rng) if kind == "mirror" else _half_turned(rng)
        points = turn(points, rng.randrange(0, 360, 90))
        outline = mark("loop" if edges == "curved" else "polygon", points, "light")
        return figure([outline], outline=edges, symmetry=kind)

    classes = crossed(("straight", "curved"), ("mirror", "half-turn"))
    rule = "the [outline] is [{}] and its [symmetry] is of the [{}] kind"
    return sharing(classes, draw, lambda state: rule.format(*state))


def _mirrored(rng: Random) -> list[Point]:
    while True:
        angles = [0, *(45 * n + rng.randint(-16, 16) for n in (1, 2, 3)), 180]
        half = [polar(rng.choice((130, 280, 450, 450)), angle) for angle in angles]
        points = [*half, *mirror(half[-2:0:-1])]
        rivals = [mirror(points, axis) for axis in range(30, 151, 15)]
        # Ends that are alike would make it look as if it had half-turn symmetry.
        ends = [math.dist(half[place], CENTRE) for place in (0, -1)]
        if abs(ends[0] - ends[1]) > _LOPSIDED and _is_clear(points, rivals):
            return points


def _half_turned(rng: Random) -> list[Point]:
    while True:
        half = [
            polar(rng.choice((130, 280, 450, 450)), 45 * n + rng.randint(-16, 16)) for n in range(4)
        ]
        points = [*half, *turn(half, 180)]
        if _is_clear(points, [mirror(points, axis) for axis in range(0, 90, 5)]):
            return points


def _is_clear(points: list[Point], rivals: list[list[Point]]) -> bool:
    edges = sides(points)
    if any(angle_between(edge, edges[place - 1]) < 22 for place, edge in enumerate(edges)):
        return False
    # Without a notch, a figure is too nearly round for its axis to stand out.
    if all(offset(edge[1], edges[place - 1]) > -100 for place, edge in enumerate(edges)):
        return False
    xs, ys = zip(*points, strict=True)
    return min(max(xs) - min(xs), max(ys) - min(ys)) > 520 and not any(
        same_points(points, rival, _LOPSIDED) for rival in rivals
    )
