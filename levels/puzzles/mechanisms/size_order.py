"""Digits of four sizes, put in order by a caption or by a row of discs."""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import Marks, shape, text, title
from levels.puzzles.mechanism import Clue, Design, Mechanism

_FONTS = (36, 66, 108, 164)
_DISCS = (18, 38, 60, 86)
_RULES = {"SMALLEST PRINT FIRST": [0, 1, 2, 3], "LARGEST PRINT FIRST": [3, 2, 1, 0]}


def design(answer: str, clues: int, rng: Random) -> Design:
    rule = rng.choice(list(_RULES))
    ranks = _RULES[rule] if clues == 1 else rng.sample(range(4), 4)
    sizes = [layout.SIZES[rank] for rank in ranks]
    (group,) = groups = layout.scatter(rng, 1)
    marks = [title(rule)] if clues == 1 else []
    left = 22.0
    for place in group:
        font = _FONTS[ranks[place]]
        digit = text(answer[place], 0, 0, font)
        marks.append(digit._replace(x=left + digit.width / 2, y=220 - digit.height / 2))
        left += digit.width + 26
    shown = [(answer[place], sizes[place]) for place in group]
    sight = "the digits " + layout.listed(f"{digit} ({size})" for digit, size in shown)
    facts = layout.digit_facts(shown, "size")
    if clues == 1:
        cards = [Clue(tuple(marks), f"{sight}, marked {rule}", [*facts, ("caption", "text", rule)])]
    else:
        discs = layout.strip(
            lambda place, x: [shape("circle", x, 160, _DISCS[ranks[place]])], sizes, "discs"
        )
        cards = [Clue(tuple(marks), sight, facts), discs]
    reason = f"By printed size, {layout.because(sizes, answer)}."
    return Design(cards, reason, layout.straight_readings(answer, groups))


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    marks = tuple(chain(*seen))
    digits = sorted(reading.numbers(marks), key=lambda digit: digit.height)
    discs = [disc.width for disc in reading.shapes(marks, "circle")]
    order = reading.ranks(discs) or reading.stated_ranks(marks, "SMALLEST", "LARGEST")
    return reading.look_up(order, {rank: digit.name for rank, digit in enumerate(digits)})


MECHANISM = Mechanism("size_order", design, solve, (1, 2), ("sizes", "size", "digits", "numbers"))
