import hashlib
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.stats import chisquare

from levels.suite import SPLITS, load_suite

FINGERPRINT = "797daa5328bab2d7d334"
THUMBNAILS = Path(__file__).with_name("starter-1.png")


def thumbnails():
    views = [view for level in load_suite("starter", "train")[:4] for view in level.views]
    return np.hstack([np.asarray(view.picture.draw(256).reduce(8)) for view in views])


def fingerprint():
    levels = [level for split in SPLITS for level in load_suite("starter", split)[:100]]
    return hashlib.sha256("".join(level.fingerprint() for level in levels).encode()).hexdigest()[
        :20
    ]


def test_version_1_specs_are_frozen():
    assert fingerprint() == FINGERPRINT


def test_version_1_looks_the_same():
    # Rasterisers differ a little between releases, so pixels are compared coarsely.
    with Image.open(THUMBNAILS) as stored:
        assert np.abs(thumbnails().astype(int) - np.asarray(stored)).max() <= 24


def test_one_close_up_at_a_uniform_position_shows_a_uniform_code():
    positions, digits = Counter(), Counter()
    for level in load_suite("starter", "train")[:1000]:
        solution = level.exit.solution
        showing = [
            view for view in level.views if any(solution.answer in f.value for f in view.facts)
        ]
        assert solution.evidence == (tuple(view.name for view in showing),)
        assert [view.picture.content.code for view in showing] == [solution.answer]
        positions[len(level.views) - 1, level.views.index(showing[0])] += 1
        digits.update(enumerate(solution.answer))
    assert {count for count, _ in positions} == {4, 5, 6}
    for count in (4, 5, 6):
        assert chisquare([positions[count, n + 1] for n in range(count)]).pvalue > 0.001
    assert len(digits) == 40
    assert chisquare(list(digits.values())).pvalue > 0.001
