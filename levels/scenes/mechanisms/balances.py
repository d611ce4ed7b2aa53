"""Lettered weights, put in order by balances that stand around the room."""

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise, permutations
from random import Random

from levels.puzzles.layout import listed
from levels.question import LETTERS, Shortcut
from levels.scenes.art.lettering import character, character_clue, notice
from levels.scenes.art.locks import dial_places, lock_plate
from levels.scenes.art.paints import BRASS, DARK_WOOD, STEEL
from levels.scenes.ladder import Difficulty
from levels.scenes.mechanism import Design, Mechanism, Prop, Sight, nearest, of_kind, orders
from levels.scenes.mesh import Mesh, Paint, cos_sin, join
from levels.scenes.solids import ball, box, cylinder, extrude, lathe, ring
from levels.scenes.spec import Thing

_ARM, _PIVOT, _PAN, _BLOCK = 0.1, 0.085, 0.03, 0.042
_LEAD = Paint("#4d5560", gloss=0.4)


def balance(rng: Random, tilt: int) -> Mesh:
    """The pans ride above the beam, each with a weight. A positive tilt lowers the left one."""
    beam = box(2 * _ARM + 0.01, 0.008, 0.008, BRASS, 0.002).at(y=-0.004).turned(z=tilt)
    pan = join(
        cylinder(0.004, _PAN - 0.004, BRASS, 8),
        lathe([(0, -0.006), (0.03, -0.004), (0.044, 0.004), (0.03, 0), (0, 0)], BRASS).at(y=_PAN),
        box(_BLOCK, _BLOCK, _BLOCK, _LEAD, 0.004).at(y=_PAN),
        ring(0.008, 0.002, STEEL, 12).turned(x=90).at(y=_PAN + _BLOCK + 0.006),
    )
    return join(
        box(0.16, 0.014, 0.08, DARK_WOOD, 0.004),
        extrude([(-0.022, 0.014), (0.022, 0.014), (0, _PIVOT)], 0.02, BRASS).at(z=-0.01),
        ball(0.008, STEEL).at(y=_PIVOT),
        beam.at(y=_PIVOT),
        [pan.at(*end) for end in _ends(tilt)],
    )


def _ends(tilt: int) -> list[tuple[float, float]]:
    cos, sin = cos_sin(tilt)
    return [(side * _ARM * cos, _PIVOT + side * _ARM * sin) for side in (-1, 1)]


def weight_sign(rng: Random, dials: int, rising: bool) -> Mesh:
    words = ("LIGHT", "HEAVY") if rising else ("HEAVY", "LIGHT")
    ends = dial_places(dials)[0], dial_places(dials)[-1]
    return join(
        notice(rng, (word,), 0.012).at(x, 0, 0.0003) for word, x in zip(words, ends, strict=True)
    )


def design(answer: str, hard: Difficulty, rng: Random) -> Design:
    rising = rng.random() < 0.5
    lightest_first = answer if rising else answer[::-1]
    # Only neighbours in the order settle it. The other pairs follow from those.
    needed = list(pairwise(range(len(answer))))
    spare = [pair for pair in combinations(range(len(answer)), 2) if pair not in needed]
    props = []
    for pair in needed + rng.sample(spare, min(max(hard.lookalikes - 2, 0), len(spare))):
        light, heavy = (lightest_first[place] for place in pair)
        side = rng.choice((1, -1))
        tilt = side * max(16 - 2 * hard.fineness, 7)
        things = [Thing(balance, (tilt,))]
        for letter, (x, y) in zip((heavy, light)[::side], _ends(tilt), strict=True):
            tag = character_clue(letter, hard.lettering(0.018), pair in needed)
            things.append(tag.at(x, y + _PAN + _BLOCK / 2, _BLOCK / 2 + 0.0003))
        fact = (f"weight {heavy}", "heavier than", light)
        props.append(
            Prop(things, [Sight(f"a balance where {heavy} sinks and {light} rises", [fact])])
        )
    way = "from light to heavy" if rising else "from heavy to light"
    sign = Thing(weight_sign, (len(answer), rising), detail=0.012, needed=True)
    return Design(
        props,
        Prop([sign], [Sight(f"a lock that goes {way}", [("lock", "order", way)])]),
        "Order the weights on the balances as the door's lock says, and list their letters.",
        f"Going {way}, the weights are {listed(answer)}.",
        [
            Shortcut(kind="one_source", answer=answer[::-1]),
            Shortcut(kind="echo", answer=LETTERS[: len(answer)]),
        ],
    )


def solve(things: Sequence[Thing]) -> Iterable[str]:
    (count,), scales = of_kind(things, lock_plate)[0].params, of_kind(things, balance)
    on_scale: dict[Thing, list[Thing]] = {}
    for tag in sorted(of_kind(things, character), key=lambda tag: tag.pose.at[1]):
        on_scale.setdefault(nearest(tag, scales), []).append(tag)
    read = [
        (low.params[0], high.params[0])
        for low, high in on_scale.values()
        if low.params and high.params
    ]
    for order in map("".join, permutations(LETTERS[:count])):
        if all(order.index(light) < order.index(heavy) for heavy, light in read):
            for rising in of_kind(things, weight_sign)[0].params[1:] or (True, False):
                yield order if rising else order[::-1]


MECHANISM = Mechanism("balances", design, solve, "balances", orders, "sequence")
