"""Each digit is the hour on a clock. Labels, or the rims and a colour strip, give the order."""

import math
from collections.abc import Iterator, Sequence
from random import Random

from levels.puzzles import layout, reading
from levels.puzzles.marks import (
    CENTRE,
    GREY,
    ORDINALS,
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


def design(answer: str, clues: int, rng: Random) -> Design:
    colours = layout.pick_colours(rng)
    names = ORDINALS if clues == 1 else colours
    groups = layout.scatter(rng, max(1, clues - 1))
    cards = []
    for group in groups:
        marks = []
        for place, (x, y, radius) in zip(group, _spots(len(group)), strict=True):
            marks += _clock(
                x, y, radius, int(answer[place]), GREY if clues == 1 else colours[place]
            )
            if clues == 1:
                marks.append(text(ORDINALS[place], x + math.copysign(94, x - CENTRE), y, 22))
        sight = layout.listed(f"the {names[p]} clock at {answer[p]} o'clock" for p in group)
        cards.append(
            Clue(tuple(marks), sight, [(f"{names[p]} clock", "hour", answer[p]) for p in group])
        )
    if clues > 1:
        cards.append(layout.colour_strip(colours))
    reason = f"Reading the hours in order, {layout.because(names, answer)}."
    return Design(cards, reason, layout.straight_readings(answer, groups))


def _spots(count: int) -> list[tuple[float, float, float]]:
    if count == 4:
        return [(x, y, 62) for y in (96, 223) for x in spread(2, 136)]
    return [(x, 158, 88) for x in spread(count, 188)]


def _clock(x: float, y: float, radius: float, hour: int, rim: str) -> list[Mark]:
    def towards(number: int, share: float) -> tuple[float, float]:
        angle, reach = number * math.pi / 6, share * radius
        return round(x + reach * math.sin(angle), 1), round(y - reach * math.cos(angle), 1)

    return [
        shape("circle", x, y, 2 * radius, colour=rim, backing=True),
        shape("circle", x, y, 1.72 * radius, colour=PALE, backing=True),
        line((x, y), towards(12, 0.54), 2),
        line((x, y), towards(hour, 0.44), radius / 10),
        *(text(str(n), *towards(n, 0.68), radius // 4.1) for n in range(1, 13)),
    ]


def solve(seen: Sequence[Marks]) -> Iterator[str]:
    strip, cards = reading.sort_out(seen, "ORDER")
    order = [tile.colour for tile in reading.shapes(strip, "tile")]
    hours = {}
    for card in cards:
        labels = [mark for mark in card if mark.name in ORDINALS]
        hands = sorted((mark for mark in card if mark.kind == "line"), key=lambda m: -m.weight)
        for rim in (mark for mark in reading.shapes(card, "circle") if mark.colour != PALE):
            thick = next(h for h in hands if math.dist(h[1:3], rim[1:3]) < rim.width / 2)
            tip = thick._replace(x=thick.x + thick.width, y=thick.y + thick.height)
            name = reading.nearest(rim, labels).name if labels else rim.colour
            hours[name] = reading.nearest(tip, reading.numbers(card)).name
    return reading.look_up(ORDINALS if ORDINALS[0] in hours else order, hours)


MECHANISM = Mechanism(
    "clock_faces", design, solve, (1, 2, 3, 4), ("clocks", "hours", "times"), symbols=DIGITS[1:]
)
