"""Guessers that see only the options. In RAVEN, the most typical option is usually right."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from levels.figures.marks import Panel
from levels.figures.paint import paint
from levels.figures.verify.measures import MEASURES

_THUMBNAIL = 24


def guesses(options: Sequence[Panel]) -> dict[str, int]:
    """The place that each guesser picks."""
    pixels = np.array([np.asarray(paint(option, _THUMBNAIL)).ravel() for option in options], float)
    marks = [set(option) for option in options]
    values = [{(name, read(option)) for name, read in MEASURES.items()} for option in options]
    picks = {f"always place {place + 1}": place for place in range(len(options))}
    for highest, lowest, scores in (
        ("the most typical marks", "the oddest marks", _likeness(marks)),
        ("the most typical measures", "the oddest measures", _likeness(values)),
        (
            "the most typical pixels",
            "the oddest pixels",
            -abs(pixels[:, None] - pixels).sum((1, 2)),
        ),
        ("the least ink", "the most ink", pixels.sum(1)),
        ("the most marks", "the fewest marks", np.array([len(option) for option in options])),
    ):
        picks |= {highest: int(scores.argmax()), lowest: int(scores.argmin())}
    return picks


def _likeness(traits: Sequence[set[Any]]) -> np.ndarray:
    """Minus the number of differences between each option and all the others."""
    return np.array([-sum(len(own ^ other) for other in traits) for own in traits])
