"""A long board that runs through several views, and a grid of cells on it."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from levels.puzzles.layout import listed
from levels.scenes.art.lettering import character_clue
from levels.scenes.art.locks import dial_places
from levels.scenes.art.paints import BRASS, DARK_WOOD, MOTTLE
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Prop, Sight, reading_order
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box
from levels.scenes.spec import Thing
from levels.scenes.stages import STRIDE, view_centres

MIDDLE, TALL = 0.125, 0.216
# Letters that no digit resembles.
LETTERS = "AEFHKMRTX"

# A column from the left of the whole board, and a row from the top.
Cell = tuple[int, int]


def long_views(hard: Difficulty) -> int:
    return 3 if hard.clues >= 4 else 2


def long_board(rng: Random, views: int) -> Mesh:
    """Its face is at z = 0. A brass knob and a faint bar mark where a view's stretch ends."""
    width, joints = STRIDE * views + 0.03, [x + STRIDE / 2 for x in view_centres(views)[:-1]]
    foot = box(0.03, 0.012, 0.11, DARK_WOOD, 0.004)
    return join(
        box(width, 0.24, 0.014, DARK_WOOD, 0.004).at(0, 0.005, -0.009),
        box(width - 0.02, 0.222, 0.002, Paint("#26343c", MOTTLE)).at(0, 0.014, -0.0015),
        [foot.at(side * (width / 2 - 0.08), 0, -0.01) for side in (-1, 1)],
        [box(0.008, 0.222, 0.0002, Paint("#35495a")).at(x, 0.014, -0.0004) for x in joints],
        [ball(0.007, BRASS).at(x, 0.251, -0.009) for x in joints],
    )


def lettered(letters: Sequence[str]) -> Prop:
    """A lock that names a letter of the board over each dial."""
    row = zip(letters, dial_places(len(letters)), strict=True)
    marks = [character_clue(letter, 0.018, True).at(x, 0, 0.0003) for letter, x in row]
    order = listed(letters)
    return Prop(marks, [Sight(f"a lock with the letters {order}", [("lock", "order", order)])])


class Grid(NamedTuple):
    views: int
    across: int
    """The columns of one view."""

    @property
    def pitch(self) -> float:
        return STRIDE / self.across

    @property
    def rows(self) -> int:
        return int(TALL / self.pitch + 1e-6)

    @property
    def columns(self) -> int:
        return self.views * self.across

    def offset(self, column: float, row: float) -> tuple[float, float]:
        """Of a cell's middle, from that of the first view's stretch."""
        x, y = column - (self.across - 1) / 2, (self.rows - 1) / 2 - row
        return x * self.pitch, y * self.pitch

    def put(self, thing: Thing, cell: Cell) -> Thing:
        x, y = self.offset(*cell)
        return thing.at(view_centres(self.views)[0] + x, MIDDLE + y)

    def cell_of(self, thing: Thing, stretches: Sequence[Thing]) -> Cell:
        """Where something lies in a room whose stretches of board are these."""
        (x, down), (left, middle) = reading_order(thing), reading_order(stretches[0])
        column = (x - left) / self.pitch + (self.across - 1) / 2
        return round(column), round((down - middle) / self.pitch + (self.rows - 1) / 2)
