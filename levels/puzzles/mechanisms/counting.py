"""Each digit is a number of shapes: in four trays, or mixed up and ordered by a strip."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, product
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import ORDINALS, PALE, SHAPES, Mark, Marks, shape, spread, text, title
from levels.puzzles.mechanism import Clue, Design, Mechanism
from levels.question import DIGITS

_MOST = 6
_FIELD = [(x, y) for y in (96, 149, 202, 255) for x in spread(6, 61)]


def design(answer: str, clues: int, rng: Random) -> Design:
    kinds = rng.sample(SHAPES, 4)
    counts = dict(zip(kinds, map(int, answer), strict=True))
    reason = f"Counted in order, {layout.because(kinds, answer)}."
    if clues == 1:
        return Design([_trays(counts, rng)], reason)
    groups = layout.scatter(rng, clues - 1)
    cards = []
    for group in groups:
        shown = {kinds[place]: counts[kinds[place]] for place in group}
        heap = zip(Counter(shown).elements(), rng.sample(_FIELD, len(_FIELD)), strict=False)
        cards.append(_clue([shape(kind, x, y, 46) for kind, (x, y) in heap], shown))
    lazy = layout.straight_readings(answer, groups) if clues > 2 else []
    return Design([*cards, layout.shape_strip(kinds)], reason, lazy)


def _trays(counts: dict[str, int], rng: Random) -> Clue:
    marks = []
    for (kind, count), x, ordinal in zip(counts.items(), spread(4, 94), ORDINALS, strict=True):
        marks += [
            shape("tile", x, 160, 88, 160, colour=PALE, backing=True),
            text(ordinal, x, 262, 24),
        ]
        spots = rng.sample(list(product((x - 21, x + 21), (110, 160, 210))), _MOST)
        marks += [shape(kind, *spot, 35) for spot in spots[:count]]
    return _clue(marks, counts)


def _clue(marks: list[Mark], counts: dict[str, int]) -> Clue:
    sight = layout.listed(f"{n} {kind}{'s' * (n > 1)}" for kind, n in counts.items())
    facts = [(kind, "count", str(count)) for kind, count in counts.items()]
    return Clue((title("COUNT EACH SHAPE"), *marks), sight, facts)


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    strip, cards = reading.sort_out(seen, "ORDER")
    things = reading.shapes(chain(*cards), *SHAPES)
    if trays := reading.shapes(chain(*cards), "tile"):
        held = Counter(reading.nearest(thing, trays) for thing in things)
        return reading.codes([str(held[tray]) for tray in trays])
    counts = {kind: str(n) for kind, n in Counter(thing.name for thing in things).items()}
    return reading.look_up([mark.name for mark in reading.shapes(strip, *SHAPES)], counts)


MECHANISM = Mechanism(
    "counting",
    design,
    solve,
    (1, 2, 3, 4),
    ("shapes", "counting", "count", *SHAPES),
    symbols=DIGITS[1 : _MOST + 1],
)
