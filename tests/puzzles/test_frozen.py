"""Published scores rest on these levels. A change that fails here needs a new suite version."""

import hashlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from levels.puzzles.mechanism import built_in_mechanisms
from levels.suite import load_suite

FINGERPRINTS = {
    "cpvqa": "ce4ca7818e37e997b2f6",
    "cvqa": "0b231c607195e7212a8c",
}
THUMBNAILS = Path(__file__).with_name("thumbnails-1.png")


def fingerprint(suite):
    levels = [
        *load_suite(suite, "test"),
        *load_suite(suite, "train", 30),
        *load_suite(suite, "calibration", 30),
        *load_suite(suite, "test", 30, variant="all"),
        *load_suite(suite, "test", 30, clues=3, decoys=2, distractors=1),
    ]
    text = "".join(level.id + level.fingerprint() for level in levels)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def thumbnails():
    levels = [
        load_suite("cpvqa", "train", mechanism=kind.name, decoys=1, distractors=0, theme="study")[0]
        for kind in built_in_mechanisms()
    ]
    levels += load_suite("cvqa", "train", 3, task="prop_collection", theme="study")
    views = [view for level in levels for view in level.views[1:]]
    return np.hstack([np.asarray(view.picture.draw(256).reduce(8)) for view in views])


@pytest.mark.parametrize("suite", FINGERPRINTS)
def test_version_1_specs_are_frozen(suite):
    assert fingerprint(suite) == FINGERPRINTS[suite]


def test_version_1_looks_the_same():
    # Rasterisers differ a little between releases, so pixels are compared coarsely.
    with Image.open(THUMBNAILS) as stored:
        assert np.abs(thumbnails().astype(int) - np.asarray(stored)).max() <= 24
