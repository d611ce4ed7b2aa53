"""Books with an emblem each, and a catalogue that dates the emblems."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from levels.art.text import INK
from levels.puzzles import layout, reading
from levels.puzzles.marks import PALE, SHAPES, Marks, shape, text, title
from levels.puzzles.mechanism import LABELS, Clue, Design, sequence_mechanism

_COVERS = ("#9c5b3c", "#3f6f7d", "#6d5488", "#66763e")


def design(answer: str, clues: int, rng: Random) -> Design:
    emblems, cover = rng.sample(SHAPES, 4), rng.choice(_COVERS)
    years = [str(year) for year in sorted(rng.sample(range(1810, 1990, 7), 4))]
    dated = [
        (emblems[LABELS.index(label)], year) for label, year in zip(answer, years, strict=True)
    ]
    marks = layout.shelf(
        lambda index, x: [
            shape("tile", x, 166, 82, 140, colour=cover, backing=True),
            shape("tile", x - 36, 166, 10, 140, colour=INK, backing=True),
            shape(emblems[index], x + 5, 158, 56, colour=PALE),
        ]
    )
    cards = [layout.shelf_clue(marks, "book", "shape", emblems)]
    for group in layout.split(rng.sample(emblems, 4), clues - 1):
        entries = [(emblem, dict(dated)[emblem]) for emblem in group]
        page = [title("YEAR PRINTED")]
        for (emblem, year), y in zip(entries, (98, 150, 202, 254), strict=False):
            page += [shape(emblem, 112, y, 44, colour=PALE), text(year, 226, y, 42)]
        sight = layout.listed(f"the year {year} for the {emblem}" for emblem, year in entries)
        cards.append(Clue(tuple(page), sight, [(emblem, "year", year) for emblem, year in entries]))
    return Design(cards, f"From the oldest, {layout.because(years, answer)}.")


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    shelf, pages = reading.sort_out(seen, "A")
    books = reading.labelled(shelf, reading.shapes(shelf, *SHAPES))
    dated = sorted(
        (int(year.name), reading.nearest(year, reading.shapes(page, *SHAPES)).name)
        for page in pages
        for year in reading.numbers(page)
    )
    labels = {emblem.name: label for label, emblem in books.items()}
    return reading.ranked(labels, pairwise(emblem for _, emblem in dated))


MECHANISM = sequence_mechanism(
    "book_years",
    design,
    solve,
    (2, 3, 4),
    "books",
    "in order from oldest to newest",
    ("years", "dates"),
)
