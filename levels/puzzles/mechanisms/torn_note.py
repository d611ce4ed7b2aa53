"""A note torn into pieces. Its words and edges show how they join."""

from collections.abc import Iterator, Sequence
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import CENTRE, PALE, Marks, shape, text
from levels.puzzles.mechanism import Clue, Design, Mechanism

_WORDS = ("THE", "SECRET", "CODE", "IS")
_PAPERS = ("#fff3b8", "#dcecff", "#e2f5d8", "#ffe3d6", PALE)


def design(answer: str, clues: int, rng: Random) -> Design:
    paper = rng.choice(_PAPERS)
    cards, pieces = [], []
    for index, places in enumerate(layout.split(range(4), clues)):
        side = "left" if index == 0 else "right" if index == clues - 1 else "middle"
        words = " ".join(_WORDS[place] for place in places)
        digits = "".join(answer[place] for place in places)
        marks = (
            shape(
                f"{side} scrap",
                CENTRE,
                160,
                70 + 100 * len(places),
                220,
                colour=paper,
                backing=True,
            ),
            text(words, CENTRE, 96, 26),
            text(digits, CENTRE, 186, 104),
        )
        sight = f"a {side} piece of a note that reads {words} above {digits}"
        piece = f"{side} piece"
        cards.append(Clue(marks, sight, [(piece, "words", words), (piece, "text", digits)]))
        pieces.append(digits)
    reason = f"Joined to read {' '.join(_WORDS)}, the pieces give {layout.listed(pieces)}."
    return Design(cards, reason, pieces)


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    under: dict[str, str] = {}
    for piece in seen:
        words, digits = sorted((mark for mark in piece if mark.kind == "text"), key=lambda m: m.y)
        under.update(zip(words.name.split(), digits.name, strict=True))
    return reading.look_up(_WORDS, under)


MECHANISM = Mechanism("torn_note", design, solve, (2, 3, 4), ("torn", "pieces", "scraps"))
