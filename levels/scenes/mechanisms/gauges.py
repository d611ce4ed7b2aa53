"""Gauges with coloured rims, read in the order of the colours on the lock."""

from collections.abc import Iterable, Sequence
from itertools import product
from random import Random

from levels.puzzles.layout import because, listed
from levels.puzzles.marks import COLOURS
from levels.question import DIGITS, Shortcut
from levels.scenes.art.lettering import CREAM, character
from levels.scenes.art.locks import dial_places
from levels.scenes.art.paints import BRASS, DARK_WOOD
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop, Sight, codes, of_kind
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import ball, box, cylinder, extrude, lathe, oval, tube
from levels.scenes.spec import Thing

_RADIUS, _MIDDLE, _NUMERALS, _SWATCH = 0.068, 0.125, 0.0135, 0.018
_INK = Paint("#1d2230")

# The colours of the upper and the lower half.
Rim = tuple[str, ...]


def _rim(colours: Rim, radius: float, thickness: float) -> Mesh:
    halves = [
        [(radius * x, radius * y, 0) for x, y in map(cos_sin, range(start, start + 181, 12))]
        for start in (0, 180)
    ]
    return join(
        tube(half, thickness, Paint(COLOURS[colour], gloss=0.4, glow=0.2))
        for half, colour in zip(halves, colours, strict=True)
    )


def gauge(
    rng: Random, rim: Rim, zero: int, step: int, needle: int, shown: str, lettering: float
) -> Mesh:
    """Angles run clockwise from the top. Of the ten marks, those in `shown` have a numeral."""
    scale = _scale(lettering)
    lettering /= scale
    reach = 0.052 - lettering * 0.8
    tick = box(0.0022, 0.008, 0.0004, _INK).at(y=0.054)
    tip = reach - lettering * 0.7
    hand = extrude([(0, tip), (-0.0026, 0), (0, -0.01), (0.0026, 0)], 0.001, Paint("#b01818"))
    parts = [
        extrude(oval(2 * _RADIUS, 2 * _RADIUS, 30), 0.0005, Paint(CREAM, gloss=0)).at(z=-0.0008),
        _rim(rim, _RADIUS, 0.0075),
        ball(0.0055, BRASS, 10).at(z=0.001),
        hand.turned(z=-needle).at(z=0.0008),
    ]
    for digit in range(10):
        cos, sin = cos_sin(zero + step * digit)
        parts.append(tick.turned(z=-zero - step * digit))
        if str(digit) in shown:
            numeral = character(rng, str(digit), lettering)
            parts.append(numeral.at(reach * sin, reach * cos, digit * 2e-5))
    return join(parts).scaled(scale)


def _scale(lettering: float) -> float:
    """One in small print is as small as a watch, so that a single zoom takes it in."""
    return 1 if lettering == _NUMERALS else 0.4


def gauge_stand(rng: Random, scale: float) -> Mesh:
    stem = [(0.02, 0.012), (0.009, 0.022), (0.007, 0.04), (0.012, 0.048), (0.008, 0.06)]
    case = cylinder(_RADIUS + 0.002, 0.028, BRASS, 24).turned(x=-90).at(0, _MIDDLE, -0.002)
    return join(
        case, join(cylinder(0.04, 0.012, DARK_WOOD, 20), lathe(stem, BRASS)).at(z=-0.016)
    ).scaled(scale)


def swatch(rng: Random, rim: Rim) -> Mesh:
    """A small gauge with no scale, which stands for the real one."""
    face = extrude(oval(_SWATCH + 0.016, _SWATCH + 0.016), 0.001, Paint(CREAM, gloss=0))
    mark = character(rng, "?", 0.006).at(z=0.0013)
    return join(face, _rim(rim, _SWATCH / 2, 0.0035).at(z=0.002), mark)


def _told(rim: Rim) -> str:
    return "-over-".join(dict.fromkeys(rim))


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    length = len(answer)
    count = length + max(hard.lookalikes - 1, 0)
    every = list(
        product(COLOURS, repeat=2) if count > len(COLOURS) else zip(COLOURS, COLOURS, strict=True)
    )
    rims = rng.sample(every, min(count, len(every)))
    digits = [*map(int, answer), *rng.choices(range(10), k=len(rims) - length)]
    shown = DIGITS if hard.clues <= 2 else "02468" if hard.clues <= 9 else "01"
    lettering, order = hard.lettering(_NUMERALS), rng.sample(range(len(rims)), len(rims))
    props, scale = [], _scale(lettering)
    for start in range(0, len(order), 2):
        group, things = order[start : start + 2], []
        for x, n in zip((0,) if len(group) == 1 else (-0.09, 0.09), group, strict=True):
            # The scale starts anywhere, so that a needle seen from afar tells nothing.
            zero, step = (
                rng.randrange(0, 360, 6),
                rng.choice((36, -36)) if hard.fineness >= 2 else 36,
            )
            params = rims[n], zero, step, (zero + step * digits[n]) % 360, shown, lettering
            dial = Thing(gauge, params, detail=lettering, needed=n < length)
            things += [
                Thing(gauge_stand, (scale,)).at(x, 0, 0.02),
                dial.at(x, _MIDDLE * scale, 0.02),
            ]
        facts = [(f"{_told(rims[n])} gauge", "reading", str(digits[n])) for n in group]
        props.append(
            Prop(things, [Sight(listed(f"a {name} at {n}" for name, _, n in facts), facts)])
        )
    names = [_told(rim) for rim in rims[:length]]
    marks = [
        Thing(swatch, (rim,), detail=_SWATCH, needed=True).at(x)
        for rim, x in zip(rims, dial_places(length), strict=False)
    ]
    text, fact = (
        f"a lock with gauges in the order {listed(names)}",
        ("colours", "order", listed(names)),
    )
    return Design(
        props,
        Prop(marks, [Sight(text, [fact])]),
        "Read the gauges whose rims have the colours on the door's lock, in that order.",
        f"In the lock's order, {because(names, answer)}.",
        [Shortcut(kind="one_source", answer="".join(answer[n] for n in order if n < length))],
    )


def solve(things: Sequence[Thing]) -> Iterable[str]:
    dials = [thing.params for thing in of_kind(things, gauge) if thing.params]
    readings = {(rim,): str((needle - zero) // step % 10) for rim, zero, step, needle, *_ in dials}
    return codes([readings.get(thing.params) for thing in of_kind(things, swatch)])


MECHANISM = Mechanism("gauges", design, solve, "gauges")
