"""Keys with numbered tags, matched by their teeth to the keyholes on the lock."""

import math
from collections.abc import Iterable, Sequence
from random import Random

from levels.puzzles.layout import listed, split
from levels.question import DIGITS, Shortcut
from levels.scenes.art.lettering import CREAM, character, character_clue
from levels.scenes.art.locks import dial_places
from levels.scenes.art.paints import BRASS, DARK_WOOD, WEAVE
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop, Sight, codes, nearest, of_kind
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import ball, box, extrude, oval, ring, sheet
from levels.scenes.spec import Thing

# A tooth is `_TOOTH` along the shaft, and stands out by one to three times `_CUT`.
_TOOTH, _CUT, _SHAFT = 0.011, 0.008, 0.007
_DETAIL = 2 * _CUT
_HOOK, _TAG, _PITCH = 0.175, 0.208, 0.085
_METAL = Paint("#e8bd58", gloss=0.5, metal=0.4, glow=0.1)

Teeth = tuple[int, ...]


def _bit(teeth: Teeth, top: float) -> list[tuple[float, float]]:
    """A shaft that hangs from `top`, with teeth from y = 0 down on its right."""
    edge = [
        (_SHAFT / 2 + cut * _CUT, -(number + end) * _TOOTH)
        for number, cut in enumerate(teeth)
        for end in (0, 1)
    ]
    tip, half = -len(teeth) * _TOOTH - 0.006, _SHAFT / 2
    outline = [
        (-half, top),
        (half, top),
        (half, 0),
        *edge,
        (half, tip + 0.006),
        (half, tip),
        (-half, tip),
    ]
    return list(dict.fromkeys(outline))


def key(rng: Random, teeth: Teeth, side: int) -> Mesh:
    """It hangs by its bow from the origin, with its teeth to the right, or at -1 the left."""
    bow = ring(0.015, 0.0035, _METAL, 18).turned(x=90).at(0, -0.008, 0.0015)
    return join(bow, extrude(_bit(teeth, 0.046), 0.003, _METAL).scaled(side, 1, 1).at(y=-0.07))


def keyhole(rng: Random, teeth: Teeth) -> Mesh:
    dark = Paint("#101014", gloss=0)
    hole = join(
        extrude(_bit(teeth, 0.012), 0.0003, dark),
        extrude(oval(0.013, 0.013), 0.0004, dark).at(y=0.013),
    )
    return join(
        sheet(0.052, 0.094, Paint("#e8cf8c", gloss=0)).at(z=0.0005), hole.at(-0.011, 0.02, 0.0007)
    )


def key_board(rng: Random, hooks: int) -> Mesh:
    width = hooks * _PITCH + 0.03
    return join(
        box(width, 0.235, 0.012, DARK_WOOD, 0.004).at(0, 0.005, -0.008),
        box(width - 0.02, 0.215, 0.002, Paint("#1f3a32", WEAVE, gloss=0)).at(0, 0.015, -0.0015),
        box(width * 0.7, 0.014, 0.08, DARK_WOOD, 0.004).at(z=-0.015),
        [ball(0.0036, BRASS, 8).at(x, _HOOK, 0.002) for x in _hooks(hooks)],
        [sheet(0.032, 0.03, Paint(CREAM, gloss=0)).at(x, _TAG, -0.0003) for x in _hooks(hooks)],
    )


def _hooks(count: int) -> list[float]:
    return [round((hook - (count - 1) / 2) * _PITCH, 4) for hook in range(count)]


def _cuts(rng: Random, hard: Difficulty, fitting: int, count: int) -> list[Teeth]:
    """Each differs from those that fit in two teeth, but the finer, the more differ in one."""
    found: list[Teeth] = []
    while len(found) < count:
        teeth = rng.choices((1, 2, 3), k=4 if hard.clues <= 2 else 5)
        twin = len(found) >= fitting and rng.random() < hard.fineness / (hard.fineness + 2)
        if twin:
            tooth, model = rng.randrange(len(teeth)), rng.choice(found[:fitting])
            teeth = [teeth[n] if n == tooth else cut for n, cut in enumerate(model)]
        apart = [sum(a != b for a, b in zip(teeth, fit, strict=True)) for fit in found[:fitting]]
        if len(set(teeth)) > 1 and min(apart, default=2) >= (1 if twin else 2):
            found.append(tuple(teeth))
    return found


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    length, hooks = len(answer), min(4, 2 + hard.clues // 4)
    count = hooks * (math.ceil(length / 2) + max(hard.lookalikes - 2, 0))
    cuts = _cuts(rng, hard, length, count)
    digits = [*answer, *rng.choices(DIGITS, k=count - length)]
    order, props = rng.sample(range(count), count), []
    for group in split(order, count // hooks):
        things = [Thing(key_board, (hooks,))]
        for x, n in zip(_hooks(hooks), group, strict=True):
            side = rng.choice((1, -1)) if hard.fineness >= 3 else 1
            things.append(
                Thing(key, (cuts[n], side), detail=_DETAIL, needed=n < length).at(x, _HOOK)
            )
            things.append(character_clue(digits[n], hard.lettering(0.018), n < length).at(x, _TAG))
        facts = [(f"key {digits[n]}", "teeth", _told(cuts[n])) for n in group]
        text = listed(f"{name} with teeth {teeth}" for name, _, teeth in facts)
        props.append(Prop([thing.at(z=0.01) for thing in things], [Sight(text, facts)]))
    holes = [
        Thing(keyhole, (cuts[n],), detail=_DETAIL, needed=True).at(x, 0.012)
        for n, x in enumerate(dial_places(length))
    ]
    facts = [(f"keyhole {n + 1}", "teeth", _told(cuts[n])) for n in range(length)]
    fits = listed(f"keyhole {n} takes key {digit}" for n, digit in enumerate(answer, 1))
    wrong = [Shortcut(kind="one_source", answer="".join(digits[n] for n in order if n < length))]
    wrong += [
        Shortcut(kind="decoy", answer=answer[:n] + digit + answer[n + 1 :])
        for teeth, digit in zip(cuts[length:], digits[length:], strict=True)
        for n in range(length)
        if sum(a != b for a, b in zip(teeth, cuts[n], strict=True)) == 1
    ]
    return Design(
        props,
        Prop(holes, [Sight(f"keyholes for the teeth {listed(f[2] for f in facts)}", facts)]),
        "Each digit is the number over the key that fits that keyhole of the door's lock.",
        f"By their teeth, {fits}.",
        wrong,
    )


def _told(teeth: Teeth) -> str:
    return "-".join(("short", "medium", "long")[cut - 1] for cut in teeth)


def solve(things: Sequence[Thing]) -> Iterable[str]:
    tags, holes = of_kind(things, character), of_kind(things, keyhole)
    tagged = [(thing.params[:1], nearest(thing, tags).params) for thing in of_kind(things, key)]
    fitting = [
        [tag[0] for teeth, tag in tagged if tag and teeth and teeth == h.params] for h in holes
    ]
    return codes([digits[0] if len(digits) == 1 else None for digits in fitting])


MECHANISM = Mechanism("keys", design, solve, "keys")
