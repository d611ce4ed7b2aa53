"""Zoom and click: from a player's coordinates to parts of a view, and back.

Coordinates are in the square picture, from its top left, bars included. A view is enlarged 256
times at most. `scenes` draws the part anew, flat art is cut from a drawing of up to 2048 px, and a
user's picture from its own pixels.
"""

import math
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from escape_env.actions import USAGE, Action, Refused
from levels.boxes import SLACK, WHOLE, Box, centred, longer_side, overlap, relative_to, within

Coordinates = Literal["thousandths", "pixels", "unit"]

DEFAULT_COORDINATES: Coordinates = "thousandths"
DEFAULT_EXTENT = 1000
MAX_DEPTH = 3
MAX_MAGNIFICATION = 256
_SEPARATORS = re.compile(r"[\s,;()\[\]]+")


class Look(NamedTuple):
    """A part of a view that was in front of the player."""

    view: str
    window: Box = WHOLE


def extent_of(coordinates: Coordinates, image_size: int) -> int:
    """What the right and bottom edges of a picture are called."""
    return {"thousandths": DEFAULT_EXTENT, "pixels": int(image_size), "unit": 1}[coordinates]


def numbers_in(action: Action) -> tuple[float, ...]:
    """The numbers of a zoom or a click, as written."""
    usage = USAGE[action.verb]
    count = len(usage.split()) - 1
    words = _SEPARATORS.split(action.thing.removesuffix("."), maxsplit=count + 1)
    try:
        numbers = tuple(float(word) for word in words if word)
    except ValueError:
        numbers = ()
    if len(numbers) != count:
        back = " To zoom out, inspect the scene again." * (action.verb == "zoom")
        raise Refused(f"Write it with {count} numbers: {usage}.{back}")
    return numbers


def zoomed_window(window: Box, action: Action, extent: int) -> Box:
    """The window on the view after a zoom from `window`."""
    left, top, right, bottom = _fractions(action, extent)
    if left > right or top > bottom:
        raise Refused("That box is reversed: LEFT must be less than RIGHT, and TOP than BOTTOM.")
    if left == right or top == bottom:
        raise Refused("That box is empty: LEFT must be less than RIGHT, and TOP than BOTTOM.")
    box = within(_square(window), (left, top, right, bottom))
    if longer_side(box) * MAX_MAGNIFICATION < 1 - SLACK:
        raise Refused(
            f"That box is too small: a view is enlarged {MAX_MAGNIFICATION} times at most."
        )
    shown = overlap(box, window)
    if shown is None or min(shown[2] - shown[0], shown[3] - shown[1]) < SLACK:
        raise Refused("That box is empty: it holds nothing of the picture.")
    if longer_side(shown) * MAX_MAGNIFICATION < 1 - SLACK:
        raise Refused("That box holds too little of the picture.")
    return shown


def clicked_point(window: Box, action: Action, extent: int) -> tuple[float, float]:
    """The point as fractions of the whole view."""
    x, y = _fractions(action, extent)
    x, y, _, _ = within(_square(window), (x, y, x, y))
    return x, y


def on_screen(window: Box, box: Box) -> Box | None:
    """Where a box of the view lies in the picture that shows `window`. None if outside it."""
    shown = overlap(box, window)
    return shown and relative_to(_square(window), shown)


def in_coordinates(box: Box, extent: int, decimals: int | None = None) -> tuple[float, ...]:
    """Rounded outwards, so that a box never loses what it holds."""
    if decimals is None:
        decimals = 3 if extent == 1 else 0
    steps = extent * 10**decimals
    edges = [math.floor((edge + SLACK / 2) * steps) for edge in box[:2]]
    edges += [math.ceil((edge - SLACK / 2) * steps) for edge in box[2:]]
    return tuple(edge / 10**decimals if decimals else edge for edge in edges)


def spelled(numbers: Sequence[float]) -> str:
    return " ".join(f"{number:.12g}" for number in numbers)


def _square(window: Box) -> Box:
    """The picture that shows a window is square, with bars beside the shorter side."""
    return centred(window, longer_side(window), longer_side(window))


def _fractions(action: Action, extent: int) -> list[float]:
    numbers = numbers_in(action)
    for number in numbers:
        # Written this way round, the test also fails for NaN.
        if not 0 <= number <= extent:
            raise Refused(f"{number:g} is out of range: coordinates run from 0 to {extent}.")
    return [number / extent for number in numbers]
