"""Stacks of cubes. They step down to the front and right, so every column's top is in view."""

from collections.abc import Sequence
from itertools import permutations, product
from random import Random
from typing import Any

from levels.figures.draft import Figure, Offer, Stem, cell_rows, counting, distinct, figure
from levels.figures.geometry import Cell, project
from levels.figures.marks import Fill, all_cells, cell_corners, guides, mark, polygon

Cube = tuple[int, ...]
Stack = frozenset[Cube]

_BLOCK: list[Cube] = list(product(range(3), repeat=3))
# The faces towards the right, the front and the top: each one's shade and corners.
_FACES: tuple[tuple[Fill, tuple[Cube, ...]], ...] = (
    ("grey", ((1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1))),
    ("light", ((0, 1, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1))),
    ("white", ((0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1))),
)
_FLOOR = [
    mark("guide", ends)
    for n in range(4)
    for ends in ((project(n, 0, 0), project(n, 3, 0)), (project(0, n, 0), project(3, n, 0)))
]


def assembly(rng: Random) -> Offer[Any]:
    """Which piece completes a cube?"""
    size = rng.randint(6, 8)

    def form(stack: Stack) -> object:
        return frozenset(frozenset(_swapped(stack, axes)) for axes in permutations(range(3)))

    def pose(piece: Stack) -> Stem:
        # Reversing every axis mirrors the piece, and swapping two of them mirrors it back.
        axes = rng.choice(((1, 0, 2), (2, 1, 0), (0, 2, 1)))
        hole = {tuple(2 - n for n in cube) for cube in _swapped(piece, axes)}
        rule = (
            f"The [gap] holds [{size}] cubes, and the piece must have its shape when turned over."
        )
        return Stem([_draw(frozenset(_BLOCK) - hole)], [rule])

    return Offer("piece", distinct(lambda: _pile(rng, size), form), _draw, pose)


def three_views(rng: Random) -> Offer[Any]:
    """Which stack has these three views?"""
    size = rng.randint(8, 12)

    def pose(stack: Stack) -> Stem:
        figures = [
            figure(
                [*guides(3), *(polygon(cell_corners(*cell, 3), "light") for cell in view)],
                cell_rows(view, 3),
                squares=len(view),
            )
            for view in _views(stack)
        ]
        rule = "The top view gives the footprint, and the other views the tallest column in line."
        return Stem(figures, [rule])

    return Offer("views", distinct(lambda: _pile(rng, size), _views), _draw, pose)


def cube_count(rng: Random) -> Offer[Any]:
    """The number of cubes, hidden ones included, rises or falls."""
    return counting(rng, "cubes", rng.randint(3, 5), lambda size: _draw(_pile(rng, size)))


def _pile(rng: Random, size: int) -> Stack:
    cubes: set[Cube] = set()
    while len(cubes) < size:
        held = [
            cube
            for cube in _BLOCK
            if cube not in cubes
            and all(not cube[axis] or _next(cube, axis, -1) in cubes for axis in range(3))
        ]
        cubes.add(rng.choice(held))
    return frozenset(cubes)


def _next(cube: Cube, axis: int, step: int) -> Cube:
    return (*cube[:axis], cube[axis] + step, *cube[axis + 1 :])


def _swapped(stack: Stack, axes: Sequence[int]) -> list[Cube]:
    return [tuple(cube[axis] for axis in axes) for cube in stack]


def _views(stack: Stack) -> tuple[tuple[Cell, ...], ...]:
    front = {(x, 2 - z) for x, _, z in stack}
    top = {(x, y) for x, y, _ in stack}
    right = {(2 - y, 2 - z) for _, y, z in stack}
    return tuple(tuple(sorted(view)) for view in (front, top, right))


def _draw(stack: Stack) -> Figure:
    faces = [
        polygon([project(x + a, y + b, z + c) for a, b, c in corners], fill)
        for x, y, z in sorted(stack)
        for axis, (fill, corners) in enumerate(_FACES)
        if _next((x, y, z), axis, 1) not in stack
    ]
    heights = "".join(str(sum(cube[:2] == cell for cube in stack)) for cell in all_cells(3))
    rows = "/".join(heights[start : start + 3] for start in (0, 3, 6))
    return figure([*_FLOOR, *faces], f"heights from the back row: {rows}", cubes=len(stack))
