"""Each digit is a Roman numeral, beside its position in the code."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import ORDINALS, Marks, text
from levels.puzzles.mechanism import Clue, Design, Mechanism
from levels.question import DIGITS

_NUMERALS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def design(answer: str, clues: int, rng: Random) -> Design:
    numerals = [_NUMERALS[int(digit)] for digit in answer]
    groups = layout.scatter(rng, clues) if clues < 4 else [[place] for place in range(4)]
    cards = []
    for group in groups:
        marks, facts = [], []
        for place, y in zip(group, layout.rows(len(group)), strict=True):
            marks += [text(ORDINALS[place], 105, y, 28), text(numerals[place], 240, y, 56)]
            facts.append((f"numeral {numerals[place]}", "position", str(place + 1)))
            facts.append((f"numeral {numerals[place]}", "value", answer[place]))
        sight = layout.listed(f"{numerals[place]} marked {ORDINALS[place]}" for place in group)
        cards.append(Clue(tuple(marks), sight, facts))
    reason = f"From 1st to 4th, {layout.because(numerals, answer)}."
    return Design(cards, reason, layout.straight_readings(answer, groups) if clues < 4 else ())


def _value(numeral: str) -> int:
    worth = [{"I": 1, "V": 5, "X": 10}[letter] for letter in numeral]
    return sum(-this if this < after else this for this, after in pairwise([*worth, 0]))


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    known = reading.by_ordinal(seen)
    return reading.codes([str(_value(mark.name)) if mark else None for mark in known])


MECHANISM = Mechanism(
    "roman_numerals",
    design,
    solve,
    (1, 2, 3, 4),
    ("roman", "numerals", *(numeral for numeral in _NUMERALS if len(numeral) > 1)),
    symbols=DIGITS[1:],
)
