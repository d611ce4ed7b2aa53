"""Boxes with a mark each, and balances that weigh the marks against each other."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from levels.art.text import INK
from levels.puzzles import layout, reading
from levels.puzzles.marks import CENTRE, SHAPES, Mark, Marks, line, shape
from levels.puzzles.mechanism import LABELS, Clue, Design, sequence_mechanism

_SPOTS: dict[int, list[tuple[float, float]]] = {
    1: [(CENTRE, 192)],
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
        scales, zoom = [], 2 if len(pairs) == 1 else 1
        for (light, heavy), (x, y) in zip(pairs, _SPOTS[len(pairs)], strict=True):
            scales += _balance(x, y, light, heavy, rng.choice((-1, 1)), zoom)
        sight = layout.listed(f"the {light} lighter than the {heavy}" for light, heavy in pairs)
        facts = [(light, "lighter than", heavy) for light, heavy in pairs]
        cards.append(Clue(tuple(scales), sight, facts))
    return Design(cards, f"From the lightest, {layout.because(order, answer)}.")


def _balance(x: float, y: float, light: str, heavy: str, down: int, zoom: int) -> list[Mark]:
    def at(across: float, below: float) -> tuple[float, float]:
        return x + zoom * across, y + zoom * below

    ends = {light: (-down * _ARM, -_TILT), heavy: (down * _ARM, _TILT)}
    marks = [
        shape("pivot", *at(0, 22), 26 * zoom, 42 * zoom, colour=INK, backing=True),
        line(at(*ends[light]), at(*ends[heavy]), 5 * zoom),
        line(at(-30, 43), at(30, 43), 4 * zoom),
    ]
    for emblem, (across, height) in ends.items():
        marks += [
            line(at(across, height), at(across, height - 16), 4 * zoom),
            line(at(across - 22, height - 16), at(across + 22, height - 16), 4 * zoom),
            shape(emblem, *at(across, height - 40), 42 * zoom),
        ]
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
