"""What a statement can count in one box, such as "small yellow circles touching a wall"."""

import random
from collections.abc import Callable
from typing import NamedTuple

from levels.sentences.scenes import COLOURS, SHAPES, SIDE, SIZES, Box, ImageType

NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
ENDS = ("at the base", "at the top")

Place = Callable[[Box, int], bool]


class Measure(NamedTuple):
    one: str
    many: str
    count: Callable[[Box], int]

    def named(self, number: int) -> str:
        return self.one if number == 1 else self.many


def _touches(box: Box, at: int) -> bool:
    thing = box[at]
    return not {thing.x, thing.y}.isdisjoint((0, SIDE - thing.side))


def _next_to(step: int, colour: str) -> Place:
    return lambda box, at: 0 <= at + step < len(box) and box[at + step].colour == colour


_PLACES: dict[ImageType, dict[str, Place]] = {
    "scatter": {
        "touching a wall": _touches,
        "not touching a wall": lambda box, at: not _touches(box, at),
        "touching the bottom wall": lambda box, at: box[at].y + box[at].side == SIDE,
    },
    "tower": {
        "at the base": lambda box, at: at == 0,
        "at the top": lambda box, at: at == len(box) - 1,
        **{f"directly above a {colour} block": _next_to(-1, colour) for colour in COLOURS},
        **{f"directly below a {colour} block": _next_to(1, colour) for colour in COLOURS},
    },
}


def things(
    noun: str, size: str = "", colour: str = "", place: str = "", where: Place | None = None
) -> Measure:
    def count(box: Box) -> int:
        return sum(
            (noun not in SHAPES or thing.shape == noun)
            and (not size or thing.side == SIZES[size])
            and colour in ("", thing.colour)
            and (where is None or where(box, at))
            for at, thing in enumerate(box)
        )

    one, many = (" ".join(filter(None, (size, colour, name, place))) for name in (noun, f"{noun}s"))
    return Measure(one, many, count)


def random_things(rng: random.Random, image_type: ImageType, placed: bool = True) -> Measure:
    def maybe(chance: float, choices: list[str]) -> str:
        return rng.choice(choices) if rng.random() < chance else ""

    places = _PLACES[image_type]
    if image_type == "tower":
        place = maybe(0.6 * placed, [*places, *ENDS, *ENDS])
        colour = maybe(1.0 if place or not placed else 0.7, list(COLOURS))
        return things("block", "", colour, place, places.get(place))
    place, noun = maybe(0.35 * placed, list(places)), maybe(0.55, list(SHAPES)) or "item"
    size = maybe(0.25, list(SIZES))
    colour = maybe(0.65 if placed or size or noun != "item" else 1.0, list(COLOURS))
    return things(noun, size, colour, place, places.get(place))


COLOUR_COUNT = Measure("colour", "colours", lambda box: len({thing.colour for thing in box}))


def describe(box: Box, image_type: ImageType) -> str:
    """Everything in a box that a statement could be about."""
    if image_type == "tower":
        return f"these blocks from the base up: {', '.join(thing.colour for thing in box)}"
    sizes = {side: name for name, side in SIZES.items()}
    phrases = []
    for at, thing in enumerate(box):
        places = [name for name, where in _PLACES["scatter"].items() if where(box, at)]
        phrases.append(f"a {sizes[thing.side]} {thing.colour} {thing.shape} {places[-1]}")
    return ", ".join(phrases)
