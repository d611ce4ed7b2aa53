"""Lettered jars or candles, put in order by level or height, the way that the lock shows."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from random import Random

from levels.puzzles.layout import listed, split
from levels.question import LETTERS, Shortcut
from levels.scenes.art.lettering import CREAM, character, character_clue
from levels.scenes.art.locks import dial_places, lock_plate
from levels.scenes.art.paints import BRASS, DARK_WOOD, FLAME
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop, Sight, nearest, of_kind, orders
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, cylinder, lathe, sheet
from levels.scenes.spec import Thing

_MARKS, _STEP, _BASE, _PITCH = 7, 0.024, 0.045, 0.095
_SAMPLE = 0.14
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
    return join(measure(rng, what, level).scaled(0.36, _SAMPLE, 0.1).at(x) for level, x in row)


def plinth(rng: Random) -> Mesh:
    return join(
        box(0.072, _BASE - 0.004, 0.072, DARK_WOOD, 0.004),
        cylinder(0.033, 0.004, BRASS, 18).at(y=_BASE - 0.004),
        sheet(0.04, 0.031, Paint(CREAM, gloss=0)).at(0, 0.0205, 0.0363),
    )


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    (what, other), count, rising = rng.sample(("jar", "candle"), 2), len(answer), rng.random() < 0.5
    levels = sorted(rng.sample(range(1, _MARKS + 1), count), reverse=not rising)
    lettered = rng.sample(list(zip(answer, levels, strict=True)), count)
    groups = split(lettered, 1 if hard.clues == 1 else count // 2)
    props = [_prop(hard, what, group, True) for group in groups]
    for _ in range(max(hard.lookalikes - 3, 0)):
        pair = zip(rng.sample(LETTERS[:count], 2), rng.sample(range(1, _MARKS + 1), 2), strict=True)
        props.append(_prop(hard, other, list(pair), False))
    row = Thing(samples, (what, count, rising), detail=0.017, needed=True).at(0, -0.02, 0.003)
    way = "from lowest to highest" if rising else "from highest to lowest"
    wrong = [
        Shortcut(kind="one_source", answer=answer[::-1]),
        Shortcut(kind="echo", answer=LETTERS[:count]),
    ]
    return Design(
        props,
        Prop([row], [Sight(f"a lock with {what}s that go {way}", [("lock", "order", way)])]),
        f"Order the {what}s as the small ones on the door's lock are, and list their letters.",
        f"Going {way}, the {what}s are {listed(answer)}.",
        wrong,
    )


def _prop(hard: Difficulty, what: str, group: Sequence[tuple[str, int]], needed: bool) -> Prop:
    things = []
    for place, (letter, level) in enumerate(group):
        # Its height shows from afar. What cannot be read from there is its letter.
        shown = Thing(measure, (what, level), detail=0.7 * _STEP, gist=1, needed=needed).at(y=_BASE)
        tag = character_clue(letter, hard.lettering(0.018), needed).at(0, 0.0205, 0.0366)
        x = round((place - (len(group) - 1) / 2) * _PITCH, 4)
        things += [thing.at(x, 0, 0.01) for thing in (Thing(plinth), shown, tag)]
    facts = [(f"{what} {letter}", "level", str(level)) for letter, level in group]
    return Prop(things, [Sight(listed(f"{name} at level {n}" for name, _, n in facts), facts)])


def solve(things: Sequence[Thing]) -> Iterable[str]:
    (count,) = of_kind(things, lock_plate)[0].params
    what, _, rising = of_kind(things, samples)[0].params or (None, count, True)
    ranked = [thing for thing in of_kind(things, measure) if thing.params[:1] == (what,)]
    ranked.sort(key=lambda thing: thing.params[1], reverse=not rising)
    letters = of_kind(things, character)
    read = [nearest(thing, letters).params[:1] for thing in ranked] if len(ranked) == count else []
    for order in permutations(LETTERS[:count]):
        if all(seen in ((), (letter,)) for seen, letter in zip(read, order, strict=False)):
            yield "".join(order)


MECHANISM = Mechanism("ranking", design, solve, "lettered things", orders, "sequence")
