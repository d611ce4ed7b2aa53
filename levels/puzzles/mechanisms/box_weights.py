"""Boxes with a mark each, and balances that weigh the marks against each other."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from levels.art import INK
from levels.puzzles import layout, reading
from levels.puzzles.marks import CENTRE, SHAPES, Mark, Marks, line, shape
from levels.puzzles.mechanism import LABELS, Clue, Design, sequence_mechanism

_SPOTS = {
    1: [(CENTRE, 180)],
    2: [(98, 180), (286, 180)],
    3: [(82, 114), (302, 114), (CENTRE, 240)],
}
_ARM, _TILT = 50, 17


def design(answer: str, clues: int, rng: Random) -> Design:
    emblems = rng.sample(SHAPES, 4)
    order = [emblems[LABELS.index(label)] for label in answer]
    marks = layout.shelf(
        lambda index, x: [
            shape("tile", x, 194, 84, colour="#d8b079", backing=True),
            shape(emblems[index], x, 194, 58),
        ]
    )
    cards = [layout.shelf_clue(marks, "box", "shape", emblems)]
    for pairs in layout.split(rng.sample(list(pairwise(order)), 3), clues - 1):
        scales = []
        for (light, heavy), (x, y) in zip(pairs, _SPOTS[len(pairs)], strict=True):
            scales += _balance(x, y, light, heavy, rng.choice((-1, 1)))
        sight = layout.listed(f"the {light} lighter than the {heavy}" for light, heavy in pairs)
        facts = [(light, "lighter than", heavy) for light, heavy in pairs]
        cards.append(Clue(tuple(scales), sight, facts))
    return Design(cards, f"From the lightest, {layout.because(order, answer)}.")


def _balance(x: float, y: float, light: str, heavy: str, down: int) -> list[Mark]:
    ends = {light: (x - down * _ARM, y - _TILT), heavy: (x + down * _ARM, y + _TILT)}
    marks = [
        shape("pivot", x, y + 22, 26, 42, colour=INK, backing=True),
        line(ends[light], ends[heavy], 5),
    ]
    marks.append(line((x - 30, y + 43), (x + 30, y + 43), 4))
    for emblem, (across, height) in ends.items():
        marks.append(line((across, height), (across, height - 16), 4))
        marks.append(line((across - 22, height - 16), (across + 22, height - 16), 4))
        marks.append(shape(emblem, across, height - 40, 42))
    return marks


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    shelf, cards = reading.sort_out(seen, "A")
    boxes = reading.labelled(shelf, reading.shapes(shelf, *SHAPES))
    lighter = []
    for card in cards:
        pivots = reading.shapes(card, "pivot")
        for pivot in pivots:
            loads = [
                m
                for m in reading.shapes(card, *SHAPES)
                if reading.nearest(m._replace(y=m.y + 60), pivots) == pivot
            ]
            high, low = sorted(loads, key=lambda load: load.y)
            lighter.append((high.name, low.name))
    return reading.ranked({emblem.name: label for label, emblem in boxes.items()}, lighter)


MECHANISM = sequence_mechanism(
    "box_weights",
    design,
    solve,
    (2, 3, 4),
    "boxes",
    "in order from lightest to heaviest",
    ("scales", "balances"),
)
