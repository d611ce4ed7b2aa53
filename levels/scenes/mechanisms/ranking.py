"""Lettered jars or candles, put in order by level or height, the way that the lock shows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from random import Random

from levels.puzzles.layout import listed, split
from levels.question import LETTERS, Shortcut
from levels.scenes.art.lettering import CREAM, character, character_clue
from levels.scenes.art.locks import dial_places
from levels.scenes.art.paints import BRASS, DARK_WOOD, FLAME
from levels.scenes.ladder import Rung
from levels.scenes.mechanism import Answers, Design, Mechanism, Prop, Sight, nearest, of_kind
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder, lathe, sheet
from levels.scenes.spec import Pose, Thing

_MARKS, _STEP, _BASE, _PITCH = 7, 0.024, 0.045, 0.095
_SAMPLE = 0.22
_LINE, _GLASS = Paint("#1d2230"), Paint("#dfeef0", gloss=0.8)


def measure(rng: Random, what: str, level: int) -> Mesh:
    """A jar that is filled to one of its marks, or a candle that is so many bands high."""
    top = level * _STEP
    if what == "candle":
        wax = Paint("#f4ead0", glow=0.15), Paint("#c0392b", glow=0.15)
        bands = [cylinder(0.015, _STEP, wax[n % 2]).at(y=n * _STEP) for n in range(level)]
        return join(bands, ball(0.005, FLAME, 8).scaled(1, 2.2, 1).at(y=top + 0.01))
    radius, full = 0.028, (_MARKS + 0.5) * _STEP
    mark = lathe([(radius + 0.0004, -0.001), (radius + 0.0004, 0.001)], _LINE, 4, 80)
    return join(
        cylinder(radius, top, Paint("#1f6fd0", gloss=0.7, glow=0.2), 18),
        lathe([(radius, top), (radius, full), (radius + 0.004, full + 0.004)], _GLASS, 18),
        [mark.at(y=n * _STEP) for n in range(1, _MARKS + 1)],
    )


def samples(rng: Random, what: str, count: int, rising: bool) -> Mesh:
    """Small ones in a row over the lock's dials."""
    levels = [round(2 + (_MARKS - 2) * n / (count - 1)) for n in range(count)]
    row = zip(levels if rising else levels[::-1], dial_places(count), strict=True)
    return join(measure(rng, what, level).scaled(0.42, _SAMPLE, 0.1).at(x) for level, x in row)


def plinth(rng: Random) -> Mesh:
    return join(
        box(0.072, _BASE - 0.004, 0.072, DARK_WOOD, 0.004),
        cylinder(0.033, 0.004, BRASS, 18).at(y=_BASE - 0.004),
        sheet(0.04, 0.031, Paint(CREAM, gloss=0)).at(0, 0.0205, 0.0363),
    )


def answers(rung: Rung) -> Answers:
    count = 6 if rung.number >= 4 else 4
    return Answers(LETTERS[:count], count)


def design(answer: str, rung: Rung, rng: Random) -> Design:
    what, count, rising = rng.choice(("jar", "candle")), len(answer), rng.random() < 0.5
    levels = sorted(rng.sample(range(1, _MARKS + 1), count), reverse=not rising)
    order, props = rng.sample(range(count), count), []
    for group in split(order, 1 if rung.number == 1 else count // 2):
        things = []
        for place, n in enumerate(group):
            # Its height shows from afar. What cannot be read from there is its letter.
            shown = Thing(measure, (what, levels[n]), detail=_STEP, gist=1, needed=True)
            letter = character_clue(answer[n], rung.lettering(0.019), True).at(0, 0.0205, 0.0366)
            pose = Pose((round((place - (len(group) - 1) / 2) * _PITCH, 4), 0, 0.01))
            things += [thing.within(pose) for thing in (Thing(plinth), shown.at(y=_BASE), letter)]
        facts = [(f"{what} {answer[n]}", "level", str(levels[n])) for n in group]
        props.append(
            Prop(things, [Sight(listed(f"{name} at level {n}" for name, _, n in facts), facts)])
        )
    row = Thing(samples, (what, count, rising), detail=0.028, needed=True).at(0, -0.02, 0.003)
    way = "from lowest to highest" if rising else "from highest to lowest"
    return Design(
        props,
        Prop([row], [Sight(f"a lock with {what}s that go {way}", [("lock", "order", way)])]),
        f"Order the {what}s as the small ones on the door's lock are, and list their letters.",
        f"Going {way}, the {what}s are {listed(answer)}.",
        [
            Shortcut(kind="one_source", answer=answer[::-1]),
            Shortcut(kind="echo", answer=LETTERS[:count]),
        ],
    )


def solve(things: Sequence[Thing]) -> Iterable[str]:
    letters, real = of_kind(things, character), of_kind(things, measure)
    ways = of_kind(things, samples)[0].params[2:] or (False, True)

    def fits(order: Sequence[str]) -> Iterator[bool]:
        """`order` goes from the lowest up."""
        for thing, letter in zip(sorted(real, key=lambda t: t.params[1:2]), order, strict=True):
            yield nearest(thing, letters).params[:1] in ((), (letter,))

    readable = all(thing.params for thing in real)
    orders = (o for o in permutations(LETTERS[: len(real)]) if not readable or all(fits(o)))
    return ("".join(order if rising else order[::-1]) for order in orders for rising in ways)


MECHANISM = Mechanism("ranking", design, solve, answers, "sequence")
