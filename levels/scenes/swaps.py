"""Corrections to an answer, each of which swaps two of its symbols."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from levels.scenes.mechanism import Prop, Sight
from levels.scenes.spec import Thing

Swap = tuple[int, int]

_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")


class Corrections(NamedTuple):
    """As things in a room."""

    props: Sequence[Prop]
    tag: Sequence[Thing]
    """What announces them, under the lock."""
    told: Sight
    """The tag in words."""
    mistaken: Sequence[Sequence[Swap]] = ()
    """What one look-alike, taken for the real thing, makes of them."""


def draw_swaps(rng: Random, length: int, count: int) -> list[Swap]:
    """None comes again while another is unused, since two alike may cancel."""
    every = list(combinations(range(length), 2))
    swaps: list[Swap] = []
    for _ in range(count):
        swaps.append(rng.choice([s for s in every if s not in swaps[1 - len(every) :]]))
    return swaps


def swapped(answer: str, swaps: Iterable[Swap]) -> str:
    symbols = list(answer)
    for first, second in swaps:
        symbols[first], symbols[second] = symbols[second], symbols[first]
    return "".join(symbols)


def places_of(swap: Swap) -> str:
    return " and ".join(_ORDINALS[place] for place in swap)
