"""A row of symbols, and a legend that gives each symbol a digit."""

from collections.abc import Iterator, Sequence
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import SHAPES, Marks, shape, spread, text, title
from levels.puzzles.mechanism import Clue, Design, Mechanism
from levels.question import DIGITS


def design(answer: str, clues: int, rng: Random) -> Design:
    symbols = rng.sample(SHAPES, 6)
    digits = [*answer, *layout.spares(rng, DIGITS, answer, 2)]
    groups = [list(group) for group in layout.scatter(rng, clues - 1)]
    for spare in (4, 5):
        group = groups[-spare % len(groups)]
        group.insert(rng.randint(0, len(group)), spare)
    cards = [_legend([(symbols[index], digits[index]) for index in group]) for group in groups]
    return Design(
        [layout.shape_strip(symbols[:4]), *cards],
        f"By the legend, {layout.because(symbols[:4], answer)}.",
        [lazy[:4] for lazy in layout.straight_readings("".join(digits), groups)],
    )


def _legend(entries: list[tuple[str, str]]) -> Clue:
    marks = [title("LEGEND")]
    columns = 2 if len(entries) > 3 else 1
    for index, (symbol, digit) in enumerate(entries):
        x, y = spread(columns, 190)[index % columns], 108 + index // columns * 70
        marks += [shape(symbol, x - 48, y, 56), text("=", x + 4, y, 32), text(digit, x + 48, y, 52)]
    sight = "the legend " + layout.listed(f"{symbol} = {digit}" for symbol, digit in entries)
    return Clue(tuple(marks), sight, [(symbol, "digit", digit) for symbol, digit in entries])


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    strip, cards = reading.sort_out(seen, "ORDER")
    legend = {}
    for card in cards:
        for symbol in reading.shapes(card, *SHAPES):
            after = [
                mark for mark in reading.numbers(card) if mark.y == symbol.y and mark.x > symbol.x
            ]
            legend[symbol.name] = after[0].name
    return reading.look_up([mark.name for mark in reading.shapes(strip, *SHAPES)], legend)


MECHANISM = Mechanism("symbol_legend", design, solve, (2, 3, 4), ("legend", "symbols", "shapes"))
