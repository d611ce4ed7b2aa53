"""Published scores rest on these pictures. A change that fails here needs a new suite version."""

from functools import cache

import numpy as np
import pytest
from PIL import Image

from tests.suites.pictures import REDUCTION, SAMPLES, SIZE, pictures, stored_at, thumbnail

# Rasterisers differ a little between releases, so pixels are compared coarsely.
TOLERANCE = 24
released = pytest.mark.parametrize("suite", [f"{name}@1" for name in SAMPLES])


@cache
def drawn(suite):
    return list(pictures(suite))


def changed(suite, images):
    """The places of the pictures that are not as they were released."""
    with Image.open(stored_at(suite)) as strip:
        stored = np.asarray(strip).reshape(-1, SIZE // REDUCTION, SIZE // REDUCTION, 3)
    pairs = enumerate(zip(images, stored, strict=True))
    return [place for place, (new, old) in pairs if np.abs(thumbnail(new) - old).max() > TOLERANCE]


@released
def test_a_released_suite_draws_what_it_drew(suite):
    assert changed(suite, drawn(suite)) == []


@released
def test_a_move_of_three_pixels_in_the_middle_of_any_picture_is_noticed(suite):
    moved = [image.copy() for image in drawn(suite)]
    for image in moved:
        image.paste(image.crop((40, 40, 216, 216)), (43, 43))
    assert changed(suite, moved) == list(range(len(moved)))
