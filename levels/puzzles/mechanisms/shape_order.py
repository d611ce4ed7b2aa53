"""Digits inside shapes, put in order by a row of shapes."""

from collections.abc import Iterator, Sequence
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import PALE, SHAPES, Marks, shape, spread, text
from levels.puzzles.mechanism import Clue, Design, Mechanism


def design(answer: str, clues: int, rng: Random) -> Design:
    shapes = rng.sample(SHAPES, 4)
    groups = layout.scatter(rng, clues - 1)
    cards = [_digits([(answer[place], shapes[place]) for place in group]) for group in groups]
    return Design(
        [*cards, layout.shape_strip(shapes)],
        f"In the order of the strip, {layout.because(shapes, answer)}.",
        layout.straight_readings(answer, groups),
    )


def _digits(shown: list[tuple[str, str]]) -> Clue:
    marks = []
    for (digit, name), x in zip(shown, spread(len(shown), 94), strict=True):
        low = {"triangle": 11, "star": 3, "heart": -2}.get(name, 0)
        outline = shape(name, x, 152, 90, colour=PALE, backing=True)
        marks += [outline, text(digit, x, 152 + low, 42)]
    sight = layout.listed(f"{digit} in a {name}" for digit, name in shown)
    return Clue(tuple(marks), sight, layout.digit_facts(shown, "shape"))


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    strip, cards = reading.sort_out(seen, "ORDER")
    digits = {
        reading.nearest(digit, reading.shapes(card, *SHAPES)).name: digit.name
        for card in cards
        for digit in reading.numbers(card)
    }
    return reading.look_up([mark.name for mark in reading.shapes(strip, *SHAPES)], digits)


MECHANISM = Mechanism("shape_order", design, solve, (2, 3, 4), ("shapes", "symbols", "digits"))
