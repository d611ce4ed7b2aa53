"""Bottles filled to four levels, ordered by a caption or by a chart of levels."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import PALE, Mark, Marks, shape, title
from levels.puzzles.mechanism import LABELS, Clue, Design, sequence_mechanism

_LEVELS = ("emptiest", "second emptiest", "second fullest", "fullest")
_RULES = {"EMPTIEST FIRST": [0, 1, 2, 3], "FULLEST FIRST": [3, 2, 1, 0]}
_LIQUIDS = ("#58a6e8", "#e89a3c", "#6cc08b", "#b583d8")


def design(answer: str, clues: int, rng: Random) -> Design:
    liquid, rule = rng.choice(_LIQUIDS), rng.choice(list(_RULES))
    if clues == 1:
        order = _RULES[rule]
        ranks = [order[answer.index(label)] for label in LABELS]
    else:
        ranks = rng.sample(range(4), 4)
        order = [ranks[LABELS.index(label)] for label in answer]
    marks = layout.shelf(lambda index, x: _bottle(x, 236, ranks[index], liquid))
    bottles = layout.shelf_clue(marks, "bottle", "level", [_LEVELS[rank] for rank in ranks])
    names = [_LEVELS[rank] for rank in order]
    reason = f"By how full they are, {layout.because(names, answer)}."
    if clues == 1:
        facts = [*bottles.triples, ("caption", "text", rule)]
        return Design(
            [Clue((title(rule), *marks), f"{bottles.sight}, marked {rule}", facts)], reason
        )
    chart = layout.strip(lambda place, x: _bottle(x, 220, order[place], liquid), names, "levels")
    rising = "".join(LABELS[ranks.index(rank)] for rank in range(4))
    return Design([bottles, chart], reason, [rising, rising[::-1]])


def _bottle(x: float, floor: float, rank: int, liquid: str) -> list[Mark]:
    depth = 18 + 30 * rank
    return [
        shape("bottle", x, floor - 74, 60, 148, colour=PALE, backing=True),
        shape("tile", x, floor - depth / 2, 60, depth, colour=liquid),
    ]


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    chart, others = reading.sort_out(seen, "ORDER")
    shelf = tuple(chain(*others))
    bottles = reading.labelled(shelf, reading.shapes(shelf, "tile"))
    rising = sorted(bottles, key=lambda label: bottles[label].height)
    levels = [liquid.height for liquid in reading.shapes(chart, "tile")]
    order = reading.ranks(levels) or reading.stated_ranks(shelf, "EMPTIEST", "FULLEST")
    return reading.ranked(dict(enumerate(rising)), pairwise(order))


MECHANISM = sequence_mechanism(
    "bottle_levels",
    design,
    solve,
    (1, 2),
    "bottles",
    "in the order that the clues give",
    ("levels", "liquid", "emptiest", "fullest", "filled"),
)
