"""Gauges with coloured rims, read in the order of the colours on the lock."""

from collections.abc import Iterable, Sequence
from random import Random

from levels.puzzles.layout import because, listed
from levels.puzzles.marks import COLOURS
from levels.question import Shortcut
from levels.scenes.art.lettering import CREAM, character
from levels.scenes.art.locks import dial_places
from levels.scenes.art.paints import BRASS, DARK_WOOD
from levels.scenes.ladder import Rung
from levels.scenes.mechanism import Answers, Design, Mechanism, Prop, Sight, codes, of_kind
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import ball, box, cylinder, extrude, lathe, oval, ring
from levels.scenes.spec import Thing

_RADIUS, _MIDDLE, _NUMERALS, _SWATCH = 0.068, 0.125, 0.0135, 0.03
_STEP = 36
_INK = Paint("#1d2230")


def gauge(rng: Random, colour: str, zero: int, needle: int, every: int, lettering: float) -> Mesh:
    """Angles run clockwise from the top. Of the ten marks, each `every`th has its numeral."""
    reach = 0.052 - lettering * 0.8
    tick = box(0.0022, 0.008, 0.0004, _INK).at(y=0.054)
    parts = [
        extrude(oval(2 * _RADIUS, 2 * _RADIUS, 32), 0.0005, Paint(CREAM, gloss=0)).at(z=-0.0008),
        ring(_RADIUS, 0.0075, Paint(COLOURS[colour], gloss=0.4, glow=0.2), 32).turned(x=90),
        ball(0.0055, BRASS, 10).at(z=0.001),
    ]
    tip = reach - lettering * 0.7
    hand = extrude([(0, tip), (-0.0026, 0), (0, -0.01), (0.0026, 0)], 0.001, Paint("#b01818"))
    parts.append(hand.turned(z=-needle).at(z=0.0008))
    for digit in range(10):
        cos, sin = cos_sin(zero + _STEP * digit)
        parts.append(tick.turned(z=-zero - _STEP * digit))
        if digit % every == 0:
            parts.append(
                character(rng, str(digit), lettering).at(reach * sin, reach * cos, digit * 2e-5)
            )
    return join(parts)


def gauge_stand(rng: Random) -> Mesh:
    stem = [(0.02, 0.012), (0.009, 0.022), (0.007, 0.04), (0.012, 0.048), (0.008, 0.06)]
    case = cylinder(_RADIUS + 0.002, 0.028, BRASS, 24).turned(x=-90).at(0, _MIDDLE, -0.002)
    return join(case, join(cylinder(0.04, 0.012, DARK_WOOD, 20), lathe(stem, BRASS)).at(z=-0.016))


def swatch(rng: Random, colour: str) -> Mesh:
    """A small gauge with no scale, which stands for the real one."""
    face = extrude(oval(_SWATCH + 0.01, _SWATCH + 0.01), 0.001, Paint(CREAM, gloss=0))
    rim = ring(_SWATCH / 2, 0.0042, Paint(COLOURS[colour], gloss=0.4, glow=0.2), 20).turned(x=90)
    return join(face, rim.at(z=0.002), character(rng, "?", 0.011).at(z=0.0013))


def design(answer: str, rung: Rung, rng: Random) -> Design:
    colours = rng.sample(list(COLOURS), 4 if rung.number == 1 else 6)
    digits = [*map(int, answer), *rng.choices(range(10), k=len(colours) - 4)]
    every, lettering = 2 if rung.number in (3, 5) else 1, rung.lettering(_NUMERALS)
    # The scale starts anywhere, so that a needle seen from afar tells nothing.
    zeros = [rng.randrange(0, 360, 6) for _ in colours]
    order = rng.sample(range(len(colours)), len(colours))
    size = 1 if rung.number >= 4 else 2
    props = []
    for start in range(0, len(order), size):
        group, things = order[start : start + size], []
        for x, n in zip((0,) if size == 1 else (-0.09, 0.09), group, strict=True):
            params = colours[n], zeros[n], (zeros[n] + _STEP * digits[n]) % 360, every, lettering
            dial = Thing(gauge, params, detail=lettering, needed=n < 4)
            things += [Thing(gauge_stand).at(x, 0, 0.02), dial.at(x, _MIDDLE, 0.02)]
        text = listed(f"a {colours[n]} gauge at {digits[n]}" for n in group)
        facts = [(f"{colours[n]} gauge", "reading", str(digits[n])) for n in group]
        props.append(Prop(things, [Sight(text, facts)]))
    marks = [Thing(swatch, (colour,), detail=_SWATCH, needed=True) for colour in colours[:4]]
    sight = Sight(
        f"a lock with gauges in the order {listed(colours[:4])}",
        [("colours", "order", listed(colours[:4]))],
    )
    return Design(
        props,
        Prop([mark.at(x) for mark, x in zip(marks, dial_places(4), strict=True)], [sight]),
        "Read the gauges whose rims have the colours on the door's lock, in that order.",
        f"In the lock's order, {because(colours[:4], answer)}.",
        [Shortcut(kind="one_source", answer="".join(answer[n] for n in order if n < 4))],
    )


def solve(things: Sequence[Thing]) -> Iterable[str]:
    dials = [thing.params for thing in of_kind(things, gauge) if thing.params]
    readings = {
        (colour,): str((needle - zero) % 360 // _STEP) for colour, zero, needle, *_ in dials
    }
    return codes([readings.get(thing.params) for thing in of_kind(things, swatch)])


MECHANISM = Mechanism("gauges", design, solve, lambda rung: Answers(repeats=True))
