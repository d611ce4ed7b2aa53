"""Thumbnails of a suite's pictures. `python -m tests.suites.pictures NAME@VERSION` stores them."""

import sys
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from levels import load_suite, render
from levels.scenes.mechanisms import BUILT_IN
from levels.scenes.theme import built_in_themes

SIZE, REDUCTION = 256, 4
# The dials, and how many train levels: every task, and every kind of picture.
SAMPLES = {
    "starter": [("", 2)],
    "cvqa": [
        (f",task={task},distractors=1", 1)
        for task in ("prop_collection", "prop_usage", "password_clue")
    ],
    "cpvqa": [(f",task={task},decoys=1,distractors=0", 2) for task in ("password", "sequence")],
    "figures": [("", 10), (",format=separated", 1)],
    "rooms": [(",depth=3,distractors=0", 2)],
    "sentences": [(",image_type=tower", 2), (",image_type=scatter", 2)],
    "perception": [(",kind=read", 2), (",kind=count", 1)],
    "scenes": [
        (f",rung=2,mechanism={name},theme={theme}", 1)
        for name, theme in zip(BUILT_IN, cycle(built_in_themes()))
    ],
}


def sampled(level):
    """Of a three-dimensional room's many views: a wall, and the last of the evidence."""
    if not level.pointing:
        return level.views
    return level.views[0], level.view(level.exit.solution.evidence[0][-1])


def pictures(suite):
    for dials, count in SAMPLES[suite.partition("@")[0]]:
        for level in load_suite(suite + dials, "train", count):
            shown = [form.picture for view in sampled(level) for form in view.forms()]
            for picture in (*shown, *(item.icon for item in level.items if item.icon)):
                yield render(picture, SIZE)


def thumbnail(image):
    return np.asarray(image.reduce(REDUCTION), dtype=int)


def stored_at(suite):
    return Path(__file__).with_name("pictures") / f"{suite}.png"


if __name__ == "__main__":
    strip = np.vstack([thumbnail(image) for image in pictures(sys.argv[1])])
    Image.fromarray(strip.astype(np.uint8)).save(stored_at(sys.argv[1]), optimize=True)
