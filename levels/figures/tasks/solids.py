"""Folding nets and cutting solids."""

import math
from collections.abc import Sequence
from itertools import combinations, product
from random import Random
from typing import Any

from levels.figures.draft import Figure, Offer, Stem, crossed, distinct, figure
from levels.figures.geometry import (
    CENTRE,
    Point,
    area,
    fit,
    polar,
    project,
    regular,
    shift,
    sides,
    turn,
)
from levels.figures.marks import Glyph, disc, mark, outline, polygon

# Each looks the same after a quarter turn, so only its place on the cube matters.
_SYMBOLS = tuple(product(("black", "white"), ("circle", "square", "cross")))
# The corners of each cut, in order, on a cube from 0 to 2.
_SECTIONS: dict[str, tuple[tuple[float, ...], ...]] = {
    "triangle": ((2, 0, 0), (0, 2, 0), (0, 0, 2)),
    "rectangle": ((0, 0, 0), (2, 2, 0), (2, 2, 2), (0, 0, 2)),
    "rhombus": ((0, 0, 0), (2, 0, 1), (2, 2, 2), (0, 2, 1)),
    "trapezium": ((2, 0, 0), (0, 2, 0), (0, 1, 2), (1, 0, 2)),
    "pentagon": ((0, 0, 0), (2, 0, 4 / 3), (2, 1, 2), (1, 2, 2), (0, 2, 4 / 3)),
    "hexagon": ((2, 1, 0), (1, 2, 0), (0, 2, 1), (0, 1, 2), (1, 0, 2), (2, 0, 1)),
}
_BASES = {3: "triangular", 4: "square", 5: "pentagonal", 6: "hexagonal"}


def cube_net(rng: Random) -> Offer[Any]:
    """Which cube does the net fold into?"""
    options = distinct(lambda: tuple(rng.sample(_SYMBOLS, 3)), frozenset)

    def draw(seen: tuple[Any, ...]) -> Figure:
        faces = [
            [CENTRE, *(polar(460, start + 60 * n) for n in range(3))] for start in (180, 300, 60)
        ]
        marks = [
            part for face, symbol in zip(faces, seen, strict=True) for part in _face(face, symbol)
        ]
        left, top, right = map(" ".join, seen)
        return figure(marks, left_face=left, top_face=top, right_face=right)

    def pose(seen: tuple[Any, ...]) -> Stem | None:
        rest = rng.sample([symbol for symbol in _SYMBOLS if symbol not in seen], 3)
        ring, up, down = [seen[0], seen[2], *rest[:2]], seen[1], rest[2]
        corners = [(ring[n - 1], up, ring[n]) for n in range(4)]
        corners += [(ring[n], down, ring[n - 1]) for n in range(4)]
        if sum(view[n:] + view[:n] in corners for view in options for n in range(3)) > 1:
            return None
        # Unfold from a random corner, so that the three faces in view can lie anywhere.
        opposite = dict(zip([*ring, up, down], [*ring[2:], *ring[:2], down, up], strict=True))
        corner, start = rng.choice(corners), rng.randrange(3)
        first, top, second = corner[start:] + corner[:start]
        places = [(0, 1), (1, 1), (2, 1), (3, 1), (rng.randrange(4), 0), (rng.randrange(4), 2)]
        if rng.random() < 0.4:
            places[3:] = [(3, 2), (rng.randrange(3), 0), (2, 2)]
        squares = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in places]
        quarter = rng.randrange(0, 360, 90)
        faces = fit([turn(square, quarter) for square in squares], 900)
        symbols = [first, second, opposite[first], opposite[second], top, opposite[top]]
        marks = [part for pair in zip(faces, symbols, strict=True) for part in _face(*pair)]
        pairs = "; ".join(
            f"{' '.join(s)} and {' '.join(opposite[s])}" for s in (first, second, top)
        )
        rules = [
            "[Opposite faces] [cannot] be seen together.",
            f"The {', '.join(map(' '.join, seen))} meet clockwise at one corner.",
        ]
        return Stem([figure(marks, f"opposite faces: {pairs}")], rules)

    return Offer("cube", options, draw, pose, may_fail=True)


def polyhedron(rng: Random) -> Offer[Any]:
    """Which prism or pyramid does the net fold into? Its base has sides of 1."""
    height, least = rng.uniform(1.3, 1.9), rng.randint(3, 5)

    def draw(solid: tuple[Any, ...]) -> Figure:
        while not (marks := _wireframe(solid[0], solid[1], height, rng.randrange(360))):
            pass
        return figure(marks, solid=f"{_BASES[solid[1]]} {solid[0]}")

    def pose(solid: tuple[Any, ...]) -> Stem:
        kind, count = solid
        radius, apothem = 0.5 / math.sin(math.pi / count), 0.5 / math.tan(math.pi / count)
        if kind == "prism":
            faces = [
                shift([(-0.5, 0), (0.5, 0), (0.5, height), (-0.5, height)], n, 0)
                for n in range(count)
            ]
            for y, angle in ((-apothem, 180), (height + apothem, 0)):
                faces.append(regular(count, radius, angle + 180 / count, (rng.randrange(count), y)))
        else:
            base = regular(count, radius, 0, (0, 0))
            tips = regular(count, apothem + math.hypot(height, apothem), 180 / count, (0, 0))
            faces = [base, *([*side, tip] for side, tip in zip(sides(base), tips, strict=True))]
        angle = rng.randrange(0, 360, 15)
        marks = [polygon(face, "light") for face in fit([turn(f, angle) for f in faces], 900)]
        walls = f"{count} {'rectangles' if kind == 'prism' else 'triangles'}"
        rule = f"With its {walls}, the [net] folds into a [{_BASES[count]} {kind}]."
        return Stem([figure(marks, faces=len(faces))], [rule])

    return Offer("net", crossed(("prism", "pyramid"), (least, least + 1)), draw, pose)


def section(rng: Random) -> Offer[Any]:
    """What shape is the cut through three dots on a cube?"""

    def draw(name: str) -> Figure:
        corners = _SECTIONS[name]
        base = math.dist(*corners[:2])
        flat = []
        for corner in corners:
            near, far = math.dist(corner, corners[0]), math.dist(corner, corners[1])
            x = (near**2 - far**2 + base**2) / (2 * base)
            flat.append((x, math.sqrt(max(0, round(near**2 - x**2, 9)))))
        (face,) = fit([turn(flat, rng.randrange(0, 360, 90))], 780)
        return figure([polygon(face, "grey")], shape=name)

    def pose(name: str) -> Stem:
        axes, flips = rng.sample(range(3), 3), [rng.random() < 0.5 for _ in range(3)]
        whole = [corner for corner in _SECTIONS[name] if all(n == int(n) for n in corner)]
        dots = [
            [2 - dot[axis] if flip else dot[axis] for axis, flip in zip(axes, flips, strict=True)]
            for dot in rng.sample(whole, 3)
        ]
        marks = [
            mark("dash" if start == (0, 0, 0) else "line", [project(*start), project(*end)])
            for start, end in combinations(product((0, 3), repeat=3), 2)
            if math.dist(start, end) == 3
        ]
        marks += [disc(project(*(1.5 * n for n in dot)), 24) for dot in sorted(dots)]
        rule = f"The [cut] meets {len(_SECTIONS[name])} faces of the cube, and is a [{name}]."
        return Stem(
            [figure(marks, f"{sum(1 not in dot for dot in dots)} of its 3 dots on corners")], [rule]
        )

    return Offer("section", rng.sample(list(_SECTIONS), 4), draw, pose)


def _face(corners: Sequence[Point], symbol: tuple[Any, ...]) -> list[Glyph]:
    """A parallelogram with a symbol on it."""
    (a, b), (c, d), _, (e, f) = corners
    flat = outline(symbol[1], 0.33, (0.5, 0.5))
    drawn = [(a + x * (c - a) + y * (e - a), b + x * (d - b) + y * (f - b)) for x, y in flat]
    return [polygon(corners, "light"), polygon(drawn, symbol[0])]


def _wireframe(kind: str, count: int, height: float, angle: float) -> list[Glyph]:
    """The solid seen from a little above, or nothing if a face or an edge would be hard to see."""
    ring = regular(count, 0.5 / math.sin(math.pi / count), angle, (0, 0))
    bottom = [(x, 0.42 * y) for x, y in ring]
    top = shift(bottom if kind == "prism" else [(0, 0)], 0, -0.91 * height)
    bottom, top = fit([bottom, top])
    faces = [bottom[::-1], *([top] if kind == "prism" else [])]
    for n in range(count):
        upper = [top[n], top[n - 1]] if kind == "prism" else top
        faces.append([bottom[n - 1], bottom[n], *upper])
    xs = sorted(x for x, _ in bottom)
    if min(abs(area(face)) for face in faces) < 9000 or min(map(float.__sub__, xs[1:], xs)) < 45:
        return []
    edges: dict[tuple[Point, ...], bool] = {}
    for face in faces:
        for side in sides(face):
            key = tuple(sorted(side))
            edges[key] = edges.get(key, False) or area(face) > 0
    return [mark("line" if seen else "dash", ends) for ends, seen in edges.items()]
