"""A grid of letters, and a row and column for each position of the code."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import ORDINALS, PALE, Marks, shape, text
from levels.puzzles.mechanism import Clue, Design, Mechanism

# With no vowels, a code is never a word to be guessed.
_LETTERS = "BCDFGHJKLMNPRSTVWXZ"
_CELLS = list(product((1, 2, 3), (1, 2, 3, 4)))


def design(answer: str, clues: int, rng: Random) -> Design:
    cells = rng.sample(_CELLS, len(_CELLS))
    letters = dict(zip(cells, [*answer, *layout.spares(rng, _LETTERS, answer, 8)], strict=True))
    spots = [f"row {row}, column {column}" for row, column in cells[:4]]
    cards = [_grid(letters)]
    for group in layout.split(range(4), clues - 1):
        marks = []
        for place, y in zip(group, layout.rows(len(group)), strict=True):
            marks += [text(ORDINALS[place], 48, y, 28), text(spots[place], 232, y, 28, "#1b2f7a")]
        sight = "; ".join(f"{ORDINALS[place]}: {spots[place]}" for place in group)
        facts = [(f"position {place + 1}", "cell", spots[place]) for place in group]
        cards.append(Clue(tuple(marks), sight, facts))
    first_row = "".join(letters[cell] for cell in _CELLS[:4])
    return Design(cards, f"In the grid, {layout.because(spots, answer)}.", [first_row])


def _grid(letters: dict[tuple[int, int], str]) -> Clue:
    marks = [text("column", 232, 46, 18), text("row", 28, 186, 18)]
    marks += [text(str(column), 57 + 70 * column, 73, 24) for column in (1, 2, 3, 4)]
    marks += [text(str(row), 70, 62 + 62 * row, 24) for row in (1, 2, 3)]
    for row, column in _CELLS:
        x, y = 57 + 70 * column, 62 + 62 * row
        marks += [
            shape("tile", x, y, 70, 62, colour=PALE, backing=True),
            text(letters[row, column], x, y, 40),
        ]
    lines = [layout.listed(letters[cell] for cell in row) for row in layout.split(_CELLS, 3)]
    facts = [(f"row {row}", "order", words) for row, words in enumerate(lines, 1)]
    return Clue(tuple(marks), f"a grid of letters with the rows {'; '.join(lines)}", facts)


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    grid, cards = reading.sort_out(seen, "column")
    rows = {mark.y: mark.name for mark in reading.numbers(grid)}
    columns = {mark.x: mark.name for mark in reading.numbers(grid)}
    letters = {
        f"row {rows[mark.y]}, column {columns[mark.x]}": mark.name
        for mark in grid
        if len(mark.name) == 1 and mark.name.isalpha()
    }
    known = [letters.get(spot.name) if spot else None for spot in reading.by_ordinal(cards)]
    return reading.codes(known, "".join(letters.values()) or _LETTERS)


MECHANISM = Mechanism("letter_code", design, solve, (2, 3, 4), ("grid", "table"), symbols=_LETTERS)
