"""A starting number, and amounts to add to each digit or take from it."""

from collections.abc import Iterator, Sequence
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import PALE, Marks, shape, spread, text, title
from levels.puzzles.mechanism import Clue, Design, Mechanism

_MINUS = "\N{MINUS SIGN}"


def design(answer: str, clues: int, rng: Random) -> Design:
    digits = [int(digit) for digit in answer]
    cards = []
    # Working back from the answer keeps every digit on the way between 0 and 9.
    for number in range(clues - 1, 0, -1):
        amounts = [rng.choice((-3, -2, -1, 1, 2, 3)) for _ in digits]
        amounts = [a if 0 <= d - a <= 9 else -a for d, a in zip(digits, amounts, strict=True)]
        digits = [digit - amount for digit, amount in zip(digits, amounts, strict=True)]
        words = [f"{amount:+d}" for amount in amounts]
        count = f" ({number} OF {clues - 1})" if clues > 2 else ""
        marks = _boxes(f"THEN APPLY{count}", [word.replace("-", _MINUS) for word in words], 44)
        facts = [(f"change {number}", "order", layout.listed(words))]
        cards.append(Clue(marks, f"the changes {layout.listed(words)}", facts))
    start = "".join(map(str, digits))
    marks = _boxes("START WITH", start, 72)
    first = Clue(marks, f"the starting digits {start}", [("digits", "order", layout.listed(start))])
    reason = f"Changing each digit of {start} by its amounts gives {layout.listed(answer)}."
    return Design([first, *reversed(cards)], reason, [start])


def _boxes(heading: str, entries: Sequence[str], size: float) -> Marks:
    marks = [title(heading)]
    for entry, x in zip(entries, spread(4), strict=True):
        marks += [
            shape("tile", x, 165, 84, 110, colour=PALE, backing=True),
            text(entry, x, 165, size),
        ]
    return tuple(marks)


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    start, changes = reading.sort_out(seen, "START WITH")
    headings = [mark.name for marks in changes for mark in marks if " OF " in mark.name]
    if not start or len(changes) < (int(headings[0][-2]) if headings else 1):
        return reading.codes([None] * 4)
    totals = [int(mark.name) for mark in reading.numbers(start)]
    for marks in changes:
        amounts = reading.row(mark for mark in marks if mark.name[0] in ("+", _MINUS))
        for place, amount in enumerate(amounts):
            totals[place] += int(amount.name.replace(_MINUS, "-"))
    return iter(["".join(map(str, totals))] if all(0 <= total <= 9 for total in totals) else [])


MECHANISM = Mechanism("digit_shift", design, solve, (2, 3, 4), ("changes", "offsets", "digits"))
