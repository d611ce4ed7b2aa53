"""Corrections that are known only by their wax seals, on boards full of forgeries."""

import math
from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from levels.puzzles.layout import split
from levels.scenes import blots
from levels.scenes.art.displays import CARD, Display, board
from levels.scenes.art.lettering import notice
from levels.scenes.ladder import MAX_PLACES, SMALL_PRINT, Difficulty
from levels.scenes.mechanism import Prop, Sight, nearest, of_kind
from levels.scenes.mesh import Mesh, Paint, join
from levels.scenes.solids import sheet
from levels.scenes.spec import Thing
from levels.scenes.stages import FIELD, view_centres
from levels.scenes.swaps import Corrections, Swap, places_of

_WAX = Paint("#9c1f1a", gloss=0)
_RULE = (
    "Then, from left to right, make the swap filed",
    "under each seal (turned, but not mirrored):",
)
_CARD, _ROW, _HEIGHT = 0.056, 0.44, 0.0115


class _Slip(NamedTuple):
    shape: blots.Reaches
    swap: Swap
    needed: bool = False


def seal(rng: Random, shape: blots.Reaches, turn: int) -> Mesh:
    return blots.outline(shape, turn, _WAX)


def seal_sample(rng: Random, shape: blots.Reaches, scale: float) -> Mesh:
    card = sheet(_CARD - 0.002, _CARD - 0.002, CARD)
    return join(card, seal(rng, shape, 0).at(z=0.0005)).scaled(scale)


def seals_tag(rng: Random, lines: tuple[str, ...]) -> Mesh:
    return notice(rng, lines, _HEIGHT)


def filed_swap(rng: Random, swap: Swap, height: float) -> Mesh:
    return notice(rng, ("swap the", places_of(swap)), height)


def sealed(
    swaps: Sequence[Swap], length: int, hard: Difficulty, views: int, field: float, rng: Random
) -> Corrections:
    """Twins stand on boards of their own, so that one who stops at the first likeness is wrong."""
    every = list(combinations(range(length), 2))
    # Narrow where a close-up is, or where its neighbour would see a part.
    display = board(5 if views == 1 and field >= FIELD else 3, 3, 0.058, 0.053)
    shapes, unlike = blots.samples(rng, len(swaps))
    near = [blots.twins(shapes, shape, hard.fineness) or unlike for shape in shapes]
    real = [_Slip(shape, swap, True) for shape, swap in zip(shapes, swaps, strict=True)]
    groups = [list(g) for g in split(rng.sample(real, len(real)), math.ceil(len(real) / 2))]
    mistaken, forged = [], 0
    for _ in range(min(hard.lookalikes, MAX_PLACES)):
        groups.append([])
        for _ in range(min(1 + hard.more_twins, len(display.slots) // 2)):
            place, forged = forged % len(swaps), forged + 1
            swap = rng.choice([each for each in every if each != swaps[place]])
            groups[-1].append(_Slip(rng.choice(near[place]), swap))
            mistaken.append([*swaps[:place], swap, *swaps[place + 1 :]])
    for group in groups:
        fillers = rng.sample(unlike, len(display.slots) - len(group))
        group += [_Slip(shape, rng.choice(every)) for shape in fillers]
        rng.shuffle(group)
    # A narrow close-up magnifies, and would bring the print to the edge of legibility.
    height, props = SMALL_PRINT if field >= FIELD else 0.0016, []
    for first in range(0, len(groups), views):
        boards = rng.sample(groups[first : first + views], len(groups[first : first + views]))
        shown = [_board(group, display, height, rng) for group in boards]
        centres = zip(shown, view_centres(views), strict=False)
        things = [thing.at(x) for (things, _), x in centres for thing in things]
        props.append(Prop(things, [sight for _, sight in shown]))
    return Corrections(props, *_tag(shapes), mistaken)


def read_seals(things: Sequence[Thing]) -> list[Swap | None]:
    """For each seal under the lock: its swap, or None if that cannot be made out."""
    seals, notes = [t for t in of_kind(things, seal) if t.params], of_kind(things, filed_swap)

    def swap(sample: Thing) -> Swap | None:
        fitting = [s for s in seals if sample.params and blots.same(sample.params[0], s.params[0])]
        found = nearest(fitting[0], notes).params if len(fitting) == 1 else ()
        return found[0] if found else None

    return [swap(sample) for sample in of_kind(things, seal_sample)]


def _board(
    slips: Sequence[_Slip], display: Display, height: float, rng: Random
) -> tuple[list[Thing], Sight]:
    things, facts = list(display.stands), []
    for (shape, swap, needed), (spot, foot) in zip(slips, display.slots, strict=True):
        turn = rng.randrange(360)
        things.append(Thing(seal, (shape, turn), detail=blots.DETAIL, needed=needed).at(*spot))
        things.append(Thing(filed_swap, (swap, height), detail=height, needed=needed).at(*foot))
        facts.append((f"seal {blots.told(shape, turn)}", "text", f"swap the {places_of(swap)}"))
    text = "; ".join(f"{name}: {told}" for name, _, told in facts)
    return things, Sight(f"sealed slips ({blots.KEY}): {text}", facts)


def _tag(shapes: Sequence[blots.Reaches]) -> tuple[list[Thing], Sight]:
    scale = round(min(0.9, _ROW / len(shapes) / _CARD), 3)
    things = [Thing(seals_tag, (_RULE,), detail=_HEIGHT, needed=True).at(0, -0.211, -0.015)]
    for number, shape in enumerate(shapes):
        x = round((number - (len(shapes) - 1) / 2) * _CARD * scale, 4)
        sample = Thing(seal_sample, (shape, scale), detail=blots.DETAIL * scale, needed=True)
        things.append(sample.at(x, -0.26, -0.015))
    facts = [(f"correction {n}", "seal", blots.told(s, 0)) for n, s in enumerate(shapes, 1)]
    text = "; ".join(told for _, _, told in facts)
    return things, Sight(f"a tag that asks for the swaps under these seals, in turn: {text}", facts)
