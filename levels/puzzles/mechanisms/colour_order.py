"""Coloured digits, put in order by a strip of colours."""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import Marks, spread, text
from levels.puzzles.mechanism import Clue, Design, Mechanism


def design(answer: str, clues: int, rng: Random) -> Design:
    colours = layout.pick_colours(rng)
    groups = layout.scatter(rng, clues - 1)
    cards = [_digits([(answer[place], colours[place]) for place in group]) for group in groups]
    return Design(
        [*cards, layout.colour_strip(colours)],
        f"In the order of the strip, {layout.because(colours, answer)}.",
        layout.straight_readings(answer, groups),
    )


def _digits(shown: list[tuple[str, str]]) -> Clue:
    places = zip(shown, spread(len(shown)), strict=True)
    return Clue(
        tuple(text(digit, x, 152, 120, colour) for (digit, colour), x in places),
        layout.listed(f"a {colour} {digit}" for digit, colour in shown),
        layout.digit_facts(shown, "colour"),
    )


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    strip, cards = reading.sort_out(seen, "ORDER")
    digits = {mark.colour: mark.name for mark in reading.numbers(chain(*cards))}
    return reading.look_up([tile.colour for tile in reading.shapes(strip, "tile")], digits)


MECHANISM = Mechanism("colour_order", design, solve, (2, 3, 4), ("colours", "colors", "digits"))
