"""A path of arrows over a keypad whose keys are shuffled."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import (
    PALE,
    Mark,
    Marks,
    line,
    shape,
    spread,
    text,
)
from levels.puzzles.mechanism import Clue, Design, Mechanism
from levels.question import DIGITS

_KEYS = [(x, y) for y in (66, 160, 254) for x in spread(3, 112)]
_RADIUS = 28


def _walks(length: int) -> list[tuple[int, ...]]:
    if length == 1:
        return [(key,) for key in range(9)]
    return [
        (*walk, key)
        for walk in _walks(length - 1)
        for key in range(9)
        if key not in walk and abs(key // 3 - walk[-1] // 3) + abs(key % 3 - walk[-1] % 3) == 1
    ]


_PATHS = _walks(4)
_PLACES = [
    "centre" if row + side == "middlecentre" else f"{row} {side}"
    for row in ("top", "middle", "bottom")
    for side in ("left", "centre", "right")
]


def design(answer: str, clues: int, rng: Random) -> Design:
    path = rng.choice(_PATHS)
    others = iter(layout.spares(rng, DIGITS[1:], answer, 5))
    digits = [answer[path.index(key)] if key in path else next(others) for key in range(9)]
    blanks = [shape("circle", x, y, 2 * _RADIUS, colour=PALE, backing=True) for x, y in _KEYS]
    faces = [text(digit, x, y, 38) for digit, (x, y) in zip(digits, _KEYS, strict=True)]
    arrows = [_arrow(_KEYS[start], _KEYS[end]) for start, end in pairwise(path)]
    lines = [layout.listed(row) for row in layout.split(digits, 3)]
    places = [_PLACES[key] for key in path]
    keypad = Clue(
        (*blanks, *faces),
        f"a keypad with the rows {'; '.join(lines)}",
        [(f"row {row}", "order", words) for row, words in enumerate(lines, 1)],
    )
    route = Clue(
        (*blanks, *arrows),
        f"a path over the keys {layout.listed(places)}",
        [("path", "order", layout.listed(places))],
    )
    reason = f"Along the path, {layout.because(places, answer)}."
    if clues == 1:
        sight = f"{keypad.sight}, and {route.sight}"
        both = Clue((*keypad.marks, *arrows), sight, [*keypad.triples, *route.triples])
        return Design([both], reason)
    on_a_telephone = "".join(str(key + 1) for key in path)
    return Design([keypad, route], reason, [on_a_telephone])


def _arrow(start: tuple[float, float], end: tuple[float, float]) -> Mark:
    share = (_RADIUS + 4) / math.dist(start, end)
    across, down = (end[0] - start[0]) * share, (end[1] - start[1]) * share
    return line(
        (start[0] + across, start[1] + down), (end[0] - across, end[1] - down), 6, head=True
    )


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    marks = tuple(chain(*seen))
    keys = reading.shapes(marks, "circle")

    def key_at(arrow: Mark, way: float) -> tuple[float, float]:
        end = arrow._replace(x=arrow.x + way * arrow.width, y=arrow.y + way * arrow.height)
        return reading.nearest(end, keys)[1:3]

    step = {key_at(mark, -0.5): key_at(mark, 0.5) for mark in marks if mark.kind == "arrow"}
    path = [key for key in step if key not in step.values()]
    while path and path[-1] in step:
        path.append(step[path[-1]])
    return reading.look_up(path, {(mark.x, mark.y): mark.name for mark in reading.numbers(marks)})


MECHANISM = Mechanism(
    "keypad_path", design, solve, (1, 2), ("arrows", "path", "arrow"), symbols=DIGITS[1:]
)
