"""Grids whose parts recur, add up and cancel."""

from collections.abc import Callable, Mapping, Set
from random import Random
from typing import Any

from levels.figures.draft import (
    Figure,
    Offer,
    Stem,
    attribute_matrix,
    cell_rows,
    crossed,
    figure,
)
from levels.figures.geometry import CENTRE, middle, regular, sides
from levels.figures.marks import SHAPES, all_cells, chequer, line, shape

# A rule, and the pairs (in the first panel, in the second) that put a part in the third.
Operations = Mapping[str, Set[tuple[int, int]]]
_PAIRS = ((0, 0), (0, 1), (1, 0), (1, 1))

_LINE_OPERATIONS: Operations = {
    "has the lines of [both] others together": {(0, 1), (1, 0), (1, 1)},
    "keeps the lines that are in just [one] of the others": {(0, 1), (1, 0)},
    "keeps the lines that the others [share]": {(1, 1)},
    "is the first [without] the lines of the second": {(1, 0)},
}
_CELL_OPERATIONS: Operations = {
    "is black where the others [differ]": {(0, 1), (1, 0)},
    "is black where the others [agree]": {(0, 0), (1, 1)},
    "is black where [either] other is black": {(0, 1), (1, 0), (1, 1)},
    "is black where [both] others are black": {(1, 1)},
    "is black where [both] others are white": {(0, 0)},
    "is white where [both] others are black": {(0, 0), (0, 1), (1, 0)},
}
_DIAMOND = regular(4, 380)
_STROKES = {
    **dict(zip(("top", "right", "bottom", "left"), sides(regular(4, 537.4, -45)), strict=True)),
    **{
        f"{corner} diagonal": side
        for corner, side in zip(
            ("top-right", "bottom-right", "bottom-left", "top-left"), sides(_DIAMOND), strict=True
        )
    },
    **{
        f"{way} spoke": (CENTRE, tip)
        for way, tip in zip(("up", "right", "down", "left"), _DIAMOND, strict=True)
    },
}


def traversal(rng: Random) -> Offer[Any]:
    """Each row has the same three outer shapes and the same three inner ones."""

    def draw(state: tuple[str, ...]) -> Figure:
        outer = shape(state[0], 420)
        inner = shape(state[1], 150, middle(outer.points), "black")
        return figure([outer, inner], outer_shape=state[0], inner_shape=state[1])

    attributes: dict[str, Any] = {
        "outer shape": (("triangle", "square", "circle", "hexagon"), 2),
        "inner shape": (SHAPES, 2),
    }
    return attribute_matrix(rng, attributes, lambda: rng.sample(("rising", "falling"), 2), draw)


def add_subtract(rng: Random) -> Offer[Any]:
    """The third panel of a row is the first two, overlaid or cancelled."""

    def draw(parts: Set[int]) -> Figure:
        names = [name for place, name in enumerate(_STROKES) if place in parts]
        return figure([line(*_STROKES[name]) for name in names], f"lines: {', '.join(names)}")

    return _overlay(rng, len(_STROKES), _LINE_OPERATIONS, draw)


def black_white_operation(rng: Random) -> Offer[Any]:
    """The colours of a cell in the first two panels of a row give its colour in the third."""

    def draw(parts: Set[int]) -> Figure:
        cells = [all_cells(3)[place] for place in parts]
        return figure(chequer(cells, 3), cell_rows(cells, 3), black_cells=len(cells))

    return _overlay(rng, 9, _CELL_OPERATIONS, draw)


def _overlay(
    rng: Random, parts: int, operations: Operations, draw: Callable[[Set[int]], Figure]
) -> Offer[Any]:
    order = rng.sample(range(parts), parts)
    common = order[4 : 4 + rng.randint(2, parts // 3)]
    options = [frozenset((*common, *extra)) for extra in crossed(order[:2], order[2:4])]

    def row(result: Set[int], giving: Set[tuple[int, int]]) -> list[Set[int]]:
        choices = [[pair for pair in _PAIRS if (pair in giving) == there] for there in (0, 1)]
        while True:
            pairs = [rng.choice(choices[part in result]) for part in range(parts)]
            # Every row shows all four cases, so the rule is never left to a guess.
            if len(set(pairs)) == 4:
                first, second = ({n for n in range(parts) if pairs[n][side]} for side in (0, 1))
                return [first, second, result]

    def pose(last: Set[int]) -> Stem:
        rule = rng.choice(list(operations))
        results = [set(rng.sample(range(parts), rng.randint(4, parts // 2 + 1))) for _ in range(2)]
        panels = [panel for result in (*results, last) for panel in row(result, operations[rule])]
        return Stem(
            [draw(panel) for panel in panels[:8]], [f"In each row, the [third panel] {rule}."]
        )

    return Offer("matrix", options, draw, pose)
