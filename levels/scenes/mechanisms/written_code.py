"""A code written on an object. Higher up it comes in parts, each under an emblem of the lock."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from math import comb
from random import Random

from levels.puzzles.layout import listed, split
from levels.question import DIGITS, Shortcut
from levels.scenes.art.carriers import on_carrier
from levels.scenes.art.lettering import EMBLEMS, emblems, label
from levels.scenes.art.locks import dial_places, lock_plate
from levels.scenes.art.paints import BRASS
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop, Sight, codes, of_kind
from levels.scenes.mesh import Mesh
from levels.scenes.solids import box
from levels.scenes.spec import Thing

Mark = tuple[str, ...]

_HEIGHT, _FIELD = 0.018, 0.36
# An emblem's size on the lock, by how many make one mark.
_SIZES = {1: 0.018, 2: 0.018, 3: 0.015}
_WORDS = ("SALT", "TEA", "HOME", "INK", "MAPS", "OIL", "SOAP", "WAX", "RUM", "MINT", "DUST", "PINS")


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    if hard.clues == 1:
        words = rng.sample(_WORDS, min(hard.lookalikes, len(_WORDS)))
        return Design([_prop(rng, hard, text, (), text == answer) for text in (answer, *words)])
    texts = list(map("".join, split(answer, min((hard.clues + 1) // 2, len(answer)))))
    parts, count = len(texts), len(texts) + hard.lookalikes
    each = min(3, max(1 + hard.fineness // 2, 1 + (count > len(EMBLEMS)) + (count > comb(8, 2))))
    every = list(combinations(EMBLEMS, each))
    marks = rng.sample(every, min(count, len(every)))
    texts += [
        "".join(rng.choices(DIGITS, k=len(texts[n % parts]))) for n in range(len(marks) - parts)
    ]
    props = [_prop(rng, hard, texts[n], mark, n < parts) for n, mark in enumerate(marks)]
    because = listed(f"{_told(mark)} gives {texts[n]}" for n, mark in enumerate(marks[:parts]))
    wrong = [
        Shortcut(kind="decoy", answer=text + answer[len(text) :]) for text in texts[parts::parts]
    ]
    wrong.append(Shortcut(kind="one_source", answer="".join(reversed(texts[:parts]))))
    rule = "It is written in the room, under the emblems that the door's lock shows."
    lock = _lock(marks[:parts], len(answer))
    return Design(props, lock, rule, f"In the lock's order, {because}.", wrong)


def bracket(rng: Random, width: float) -> Mesh:
    """Gathers the dials that one mark stands for."""
    return box(width, 0.004, 0.002, BRASS).at(z=0.001)


def _told(mark: Mark) -> str:
    return " and ".join(mark)


def _lock(marks: Sequence[Mark], length: int) -> Prop:
    things = []
    for mark, dials in zip(marks, split(dial_places(length), len(marks)), strict=True):
        size, middle = _SIZES[len(mark)], (dials[0] + dials[-1]) / 2
        line = Thing(bracket, (round(dials[-1] - dials[0] + 0.044, 3),)).at(middle, -0.04)
        things += [Thing(emblems, (mark, size), detail=size, needed=True).at(middle), line]
    order = listed(map(_told, marks))
    return Prop(things, [Sight(f"a lock with the emblems {order}", [("emblems", "order", order)])])


def _prop(rng: Random, hard: Difficulty, text: str, mark: Mark, needed: bool) -> Prop:
    height, heading = hard.lettering(_HEIGHT), "CODE" if needed and not mark else ""
    writing = Thing(label, (text, height, heading, mark), detail=height, needed=needed)
    things = on_carrier(rng, writing)
    words = f"{text} under {_told(mark)}" if mark else f"the {'code' if needed else 'word'} {text}"
    fact = (_told(mark) or things[0].name, "text", text)
    return Prop(things, [Sight(f"{words}, on a {things[0].name}", [fact])])


def solve(things: Sequence[Thing]) -> Iterable[str]:
    labels = [thing.params for thing in of_kind(things, label) if thing.params]
    marks = [thing.params[0] if thing.params else None for thing in of_kind(things, emblems)]
    (dials,), marks = of_kind(things, lock_plate)[0].params, marks or ["CODE"]
    parts = [
        [text for text, _, heading, under in labels if mark in (heading, under)] or codes(blank)
        for mark, blank in zip(marks, split([None] * dials, len(marks)), strict=True)
    ]
    return map("".join, product(*parts))


MECHANISM = Mechanism("written_code", design, solve, "labels", field=_FIELD)
