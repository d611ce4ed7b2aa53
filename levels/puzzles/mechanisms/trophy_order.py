"""Coloured trophies, ordered by one poster or by several that each give a part."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import Marks, line, shape, spread, text, title
from levels.puzzles.mechanism import LABELS, Clue, Design, sequence_mechanism


def design(answer: str, clues: int, rng: Random) -> Design:
    colours = layout.pick_colours(rng)
    order = [colours[LABELS.index(label)] for label in answer]
    marks = layout.shelf(lambda index, x: [shape("trophy", x, 176, 84, 120, colour=colours[index])])
    runs = [
        [pairs[0][0], *(b for _, b in pairs)]
        for pairs in layout.split(list(pairwise(order)), clues - 1)
    ]
    posters = [layout.colour_strip(order)] if clues == 2 else [_part(run) for run in runs]
    reason = f"The order is {layout.listed(order)}, and {layout.because(order, answer)}."
    return Design([layout.shelf_clue(marks, "trophy", "colour", colours), *posters], reason)


def _part(colours: list[str]) -> Clue:
    places = zip(colours, spread(len(colours), 112), strict=True)
    marks = (
        title("PART OF THE ORDER"),
        *(shape("tile", x, 150, 82, 110, colour=colour) for colour, x in places),
        text("earlier", 62, 250, 22),
        line((116, 250), (284, 250), head=True),
        text("later", 326, 250, 22),
    )
    facts = [(first, "before", second) for first, second in pairwise(colours)]
    return Clue(marks, " before ".join(colours), facts)


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    shelf, posters = reading.sort_out(seen, "A")
    trophies = reading.labelled(shelf, reading.shapes(shelf, "trophy"))
    before = [
        pair
        for poster in posters
        for pair in pairwise(tile.colour for tile in reading.shapes(poster, "tile"))
    ]
    return reading.ranked({trophy.colour: label for label, trophy in trophies.items()}, before)


MECHANISM = sequence_mechanism(
    "trophy_order",
    design,
    solve,
    (2, 3, 4),
    "trophies",
    "in the order that the clues give",
    ("colours", "colors"),
)
