"""Boards and plinths that show several things, each with a number."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from levels.scenes.art.lettering import CREAM
from levels.scenes.art.paints import BRASS, DARK_WOOD, WEAVE
from levels.scenes.mesh import Mesh, Paint, Point, join, rounded
from levels.scenes.solids import box, sheet
from levels.scenes.spec import Thing

CARD, _FELT = Paint(CREAM, gloss=0), Paint("#232b38", WEAVE, gloss=0)
# The strip at the foot of a card that holds its number.
_STRIP, _GAP, _FOOT, _PLINTH = 0.02, 0.004, 0.02, 0.04


class Display(NamedTuple):
    stands: Sequence[Thing]
    slots: Sequence[tuple[Point, Point]]
    """In reading order: where a thing goes, and where its number does."""


def board(columns: int, rows: int, width: float, height: float) -> Display:
    """A board of cards, on each of which a picture of this size is centred."""
    slots = [
        (rounded((x, y + _STRIP / 2, 0.0115)), rounded((x, y - height / 2, 0.0112)))
        for x, y in _cards(columns, rows, width, height)
    ]
    return Display([Thing(card_board, (columns, rows, width, height)).at(z=0.01)], slots)


def plinths(count: int, pitch: float, height: float) -> Display:
    """Before a plain screen, so that things of this height stand out from the clutter."""
    xs = [round((n - (count - 1) / 2) * pitch, 4) for n in range(count)]
    stands = [Thing(numbered_plinth, (round(pitch - 0.012, 4),)).at(x) for x in xs]
    stands.append(Thing(backdrop, (round(count * pitch, 4), height)).at(z=-0.066))
    return Display(stands, [((x, _PLINTH, 0), (x, 0.019, 0.0358)) for x in xs])


def card_board(rng: Random, columns: int, rows: int, width: float, height: float) -> Mesh:
    wide, high = columns * (width + _GAP) + 0.008, rows * (height + _STRIP + _GAP) + 0.006
    cards = _cards(columns, rows, width, height)
    return join(
        box(wide + 0.016, high + 0.018, 0.012, DARK_WOOD, 0.004).at(0, 0.007, -0.008),
        box(wide, high, 0.002, _FELT).at(0, _FOOT - 0.003, -0.0015),
        box(wide * 0.7, 0.012, 0.07, DARK_WOOD, 0.004).at(z=-0.02),
        [sheet(width, height + _STRIP, CARD).at(x, y, 0.0006) for x, y in cards],
    )


def backdrop(rng: Random, width: float, height: float) -> Mesh:
    return join(
        box(width, _PLINTH + height, 0.01, DARK_WOOD, 0.003),
        box(width - 0.014, _PLINTH + height - 0.014, 0.002, _FELT).at(0, 0.007, 0.005),
        box(width, 0.004, 0.11, _FELT).at(z=0.045),
    )


def numbered_plinth(rng: Random, width: float) -> Mesh:
    return join(
        box(width, _PLINTH - 0.003, 0.07, DARK_WOOD, 0.003),
        box(width - 0.008, 0.003, 0.062, BRASS).at(y=_PLINTH - 0.003),
        sheet(0.034, 0.026, CARD).at(0, 0.019, 0.0354),
    )


def _cards(columns: int, rows: int, width: float, height: float) -> list[tuple[float, float]]:
    across, down = width + _GAP, height + _STRIP + _GAP
    return [
        ((column - (columns - 1) / 2) * across, _FOOT + (rows - row - 0.5) * down)
        for row in range(rows)
        for column in range(columns)
    ]
