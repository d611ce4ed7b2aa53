"""Letters and numbers in series, and grids of counts and attributes."""

from random import Random
from typing import Any

from levels.figures.draft import (
    SPREADS,
    Figure,
    Offer,
    Stem,
    attribute_matrix,
    crossed,
    figure,
    leading_to,
    stepping,
)
from levels.figures.geometry import CENTRE, regular
from levels.figures.marks import SHAPES, disc, line, mark, shape
from levels.question import LETTERS

_MOST_DOTS = 5


def alphanumeric(rng: Random) -> Offer[Any]:
    """A letter steps through the alphabet while a number rises or falls."""
    letter, number = rng.randrange(24), rng.randint(10, 80)

    def draw(state: tuple[int, ...]) -> Figure:
        texts = ((LETTERS[state[0]], 290), (str(state[1]), 710))
        marks = [mark("text", [(500, y)], size=400, text=text) for text, y in texts]
        return figure(marks, letter=texts[0][0], number=state[1])

    def pose(last: tuple[int, ...]) -> Stem | None:
        steps = [rng.choice((-1, 1)) * rng.randint(*span) for span in ((1, 4), (2, 9))]
        letters, numbers = map(leading_to, last, steps)
        if not (0 <= letters[0] < len(LETTERS) and 0 < numbers[0] < 100):
            return None
        rules = map(stepping, ("letter", "number"), steps)
        return Stem([draw(state) for state in zip(letters, numbers, strict=True)], list(rules))

    options = crossed(*((first, first + rng.randint(1, 2)) for first in (letter, number)))
    return Offer("sequence", options, draw, pose)


def mensa_arithmetic(rng: Random) -> Offer[Any]:
    """Along each row, black dots and white dots are each added or subtracted."""

    def draw(state: tuple[int, ...]) -> Figure:
        marks = [
            disc((500 + 184 * (n - (count - 1) / 2), y), 68, "black" if y < 500 else "white")
            for count, y in zip(state, (330, 670), strict=True)
            for n in range(count)
        ]
        return figure(marks, black_dots=state[0], white_dots=state[1])

    def pose(last: tuple[int, ...]) -> Stem | None:
        tracks, rules = [], []
        counts = range(1, _MOST_DOTS + 1)
        for colour, result in zip(("black", "white"), last, strict=True):
            sign = rng.choice((1, -1))
            rows = [(a, b, a + sign * b) for a in counts for b in counts if a + sign * b in counts]
            if not (endings := [row for row in rows if row[2] == result]):
                return None
            ending = rng.choice(endings)
            others = rng.sample([row for row in rows if row != ending], 2)
            tracks.append([*others[0], *others[1], *ending[:2]])
            word = "plus" if sign > 0 else "minus"
            rules.append(
                f"In each row, the third count of [{colour} dots] is the first [{word}] the second."
            )
        return Stem([draw(state) for state in zip(*tracks, strict=True)], rules)

    values = [rng.sample(range(1, _MOST_DOTS + 1), count) for count in rng.sample((4, 2), 2)]
    return Offer("matrix", crossed(*values), draw, pose)


def raven_pattern(rng: Random) -> Offer[Any]:
    """A weave whose numbers of horizontal and vertical lines each follow the grid."""

    def draw(state: tuple[int, ...]) -> Figure:
        rows, columns = ([500 + 170 * (n - (k - 1) / 2) for n in range(k)] for k in state)
        marks = [line((90, y), (910, y)) for y in rows] + [line((x, 90), (x, 910)) for x in columns]
        return figure(marks, horizontal_lines=state[0], vertical_lines=state[1])

    many, few = rng.sample((3, 2), 2)
    attributes: dict[str, Any] = {
        "number of horizontal lines": (range(1, 5), many),
        "number of vertical lines": (range(1, 5), few),
    }
    return attribute_matrix(rng, attributes, lambda: rng.sample(list(SPREADS), 2), draw)


def raven_attributes(rng: Random) -> Offer[Any]:
    """Shape, shade and number each follow the grid in a way of their own."""

    def draw(state: tuple[Any, ...]) -> Figure:
        name, fill, count = state
        places = [[CENTRE], regular(2, 240, 90), regular(3, 275, 0, (500, 550))][count - 1]
        marks = [shape(name, 190, at, fill) for at in places]
        return figure(marks, shape=name, shade=fill, number=count)

    attributes: dict[str, Any] = {
        "shape": (SHAPES, 2),
        "shade": (("white", "grey", "black"), 2),
        "number of shapes": ((1, 2, 3), 2),
    }
    return attribute_matrix(rng, attributes, lambda: rng.sample(list(SPREADS), 3), draw)
