"""The task types, by dimension."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from levels.errors import LevelError
from levels.figures.draft import Offer
from levels.figures.tasks import (
    attribute,
    positional,
    quantitative,
    series,
    solids,
    special,
    stacks,
    stylistic,
)

Make = Callable[[Random], Offer[Any]]


class TaskType(NamedTuple):
    name: str
    dimension: str
    options: int
    make: Make


_MAKERS: dict[str, tuple[Make, ...]] = {
    "positional": (positional.translation, positional.rotation, positional.position_mix),
    "stylistic": (stylistic.traversal, stylistic.add_subtract, stylistic.black_white_operation),
    "attribute": (attribute.symmetry, attribute.open_closed, attribute.attribute_mix),
    "quantitative": (
        quantitative.lines,
        quantitative.surfaces,
        quantitative.points,
        quantitative.elements,
        quantitative.quantity_mix,
    ),
    "spatial": (
        solids.cube_net,
        stacks.assembly,
        solids.polyhedron,
        stacks.three_views,
        solids.section,
        stacks.cube_count,
    ),
    "special": (special.composition, special.inter_figure),
    "alphanumeric": (series.alphanumeric,),
    "black_white_blocks": (special.block_groups,),
    "miscellaneous": (special.marker,),
    "mensa": (positional.mensa_motion, series.mensa_arithmetic),
    "raven": (series.raven_pattern, series.raven_attributes),
}
_OPTIONS = {"mensa_motion": 6, "mensa_arithmetic": 8, "raven_pattern": 6, "raven_attributes": 8}

DIMENSIONS = tuple(_MAKERS)
TASK_TYPES = {
    make.__name__: TaskType(make.__name__, dimension, _OPTIONS.get(make.__name__, 4), make)
    for dimension, makers in _MAKERS.items()
    for make in makers
}


def task_type(name: str) -> TaskType:
    if name not in TASK_TYPES:
        raise LevelError(f"unknown figure mechanism {name!r}; choose {', '.join(TASK_TYPES)}")
    return TASK_TYPES[name]
