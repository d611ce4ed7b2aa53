"""The code is written out. It tests finding and reading, with nothing to combine."""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

from levels.art.text import INK
from levels.puzzles import reading
from levels.puzzles.marks import CENTRE, Marks, text, title
from levels.puzzles.mechanism import Clue, Design, Mechanism

_INKS = (INK, "#1b2f7a", "#5c1620", "#16452c")


def design(answer: str, clues: int, rng: Random) -> Design:
    code = text(answer, CENTRE, 160, rng.randrange(88, 116, 4), rng.choice(_INKS))
    return Design([Clue((title("CODE"), code), f"the number {answer}", [("note", "text", answer)])])


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    written = reading.numbers(chain(*seen))
    return reading.codes(written[0].name if written else [None] * 4)


MECHANISM = Mechanism("plain_code", design, solve, (1,), ("number", "numbers", "digits"))
