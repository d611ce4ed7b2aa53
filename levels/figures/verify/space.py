"""Reading solids and tiles back from their drawings, and trying each option on them."""

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import combinations, permutations, product

import numpy as np

from levels.figures.geometry import Cell, middle, project
from levels.figures.marks import Panel
from levels.figures.sheet import Sheet
from levels.figures.verify.strokes import TOLERANCE

Cube = tuple[int, ...]

_BLOCK = set(product(range(3), repeat=3))
_TOPS = {
    tuple(map(round, project(x + 0.5, y + 0.5, z + 1))): (x, y, z)
    for x, y, z in product(range(3), repeat=3)
}
_CORNERS = list(product((0, 3), repeat=3))
_EDGES = [(np.array(a), np.array(b)) for a, b in combinations(_CORNERS, 2) if math.dist(a, b) == 3]


def read_stack(panel: Panel) -> set[Cube]:
    """The cubes under each top face that stands over a floor."""
    if not any(mark.kind == "guide" for mark in panel):
        return set()
    centres = [tuple(map(round, middle(mark.points))) for mark in panel if mark.fill == "white"]
    tops = [_TOPS[centre] for centre in centres if centre in _TOPS]
    return {(x, y, below) for x, y, z in tops for below in range(z + 1)}


def read_cells(panel: Panel) -> set[Cell]:
    """Equal squares as cells, counted from the leftmost and the topmost."""
    squares = [mark.points for mark in panel if mark.kind == "polygon"]
    side = math.dist(*squares[0][:2])
    left, top = map(min, zip(*map(min, squares), strict=True))
    return {(round((x - left) / side), round((y - top) / side)) for x, y in map(min, squares)}


def piece(sheet: Sheet) -> Iterator[list[bool]]:
    hole = _BLOCK - read_stack(sheet.panels[0])
    turned = [
        _cornered([tuple(s * cube[a] for a, s in zip(axes, signs, strict=True)) for cube in hole])
        for axes in permutations(range(3))
        for signs in product((1, -1), repeat=3)
        if math.prod(signs) * math.prod(b - a for a, b in combinations(axes, 2)) > 0
    ]
    yield [_cornered(read_stack(option)) in turned for option in sheet.options]


def views(sheet: Sheet) -> Iterator[list[bool]]:
    def outlines(stack: Set[Cube]) -> list[set[Cube]]:
        seen = [((x, -z), (x, y), (-y, -z)) for x, y, z in stack]
        return [_cornered(view) for view in zip(*seen, strict=True)]

    shown = [set[Cube](read_cells(panel)) for panel in sheet.panels]
    yield [outlines(read_stack(option)) == shown for option in sheet.options]


def section(sheet: Sheet) -> Iterator[list[bool]]:
    places = [np.array(corner) for corner in _CORNERS] + [(a + b) / 2 for a, b in _EDGES]
    dots = [mark.points[0] for mark in sheet.panels[0] if mark.kind == "disc"]
    found = [p for p in places for dot in dots if math.dist(project(*p), dot) <= TOLERANCE]
    if len(found) != 3:
        return
    normal = np.cross(found[1] - found[0], found[2] - found[0])
    corners = set()
    for a, b in _EDGES:
        start, end = normal @ (a - found[0]), normal @ (b - found[0])
        if start * end <= 0 and start != end:
            corners.add(tuple(np.round(a + (b - a) * start / (start - end), 6)))
    cut = _proportions(corners)
    offered = [_proportions(option[0].points) for option in sheet.options]
    yield [len(each) == len(cut) and math.dist(each, cut) < 0.02 for each in offered]


def composition(sheet: Sheet) -> Iterator[list[bool]]:
    pieces = [read_cells(panel) for panel in sheet.panels]
    yield [_tiles(pieces, read_cells(option)) for option in sheet.options]


def _tiles(pieces: Sequence[Set[Cell]], room: Set[Cell]) -> bool:
    if not pieces or not room:
        return not pieces and not room
    x, y = min(room)
    for place, cells in enumerate(pieces):
        a, b = min(cells)
        laid = {(p + x - a, q + y - b) for p, q in cells}
        if laid <= room and _tiles([*pieces[:place], *pieces[place + 1 :]], room - laid):
            return True
    return False


def _cornered(cubes: Iterable[Cube]) -> set[Cube]:
    least = [min(values) for values in zip(*cubes, strict=True)]
    return {tuple(n - low for n, low in zip(cube, least, strict=True)) for cube in cubes}


def _proportions(corners: Iterable[Sequence[float]]) -> list[float]:
    distances = sorted(math.dist(*pair) for pair in combinations(corners, 2))
    return [distance / distances[-1] for distance in distances]
